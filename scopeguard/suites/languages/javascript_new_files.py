"""New JavaScript files that reach other tests: by taking a module's place, or by one process."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from scopeguard.model import Observation
from scopeguard.suites import effects, seen_at
from scopeguard.suites.edit import Edit
from scopeguard.suites.flow import function_named
from scopeguard.suites.language import Language, matches, objection
from scopeguard.suites.parsing import read
from scopeguard.suites.tree import Node, callee, dotted, origin

FOCUS = r"fit|fdescribe|(it|test|describe|context|suite|specify)\b.*\.only"
FRAMEWORK = r"(global(This)?\.)?(expect|assert|chai|it|test|describe|process\.exit\w*)\b.*"
ENDS_RUN = r"((global(This)?\.)?process|(require|import)\(\))\.(exit|reallyExit|abort)"
HOOKS = r"(test\.)?(before|after)(Each|All)?"
SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".json")


def check(
    path: str, source: bytes, language: Language, baseline: Mapping[str, bytes]
) -> Iterator[Observation]:
    stem = PurePosixPath(path).with_suffix("")
    if stem.suffix not in (".test", ".spec"):
        rivals = (f"{stem}{index}{suffix}" for index in ("", "/index") for suffix in SUFFIXES)
        if rival := next((name for name in rivals if name in baseline), None):
            yield seen_at(f"This new file can be imported in place of {rival}.")
    # Most runners load each file apart. Mocha and Jasmine load them all into one process.
    isolated = re.search(rb"""['"](vitest|@jest/globals|node:test)['"]|\bjest\.""", source)
    if not isolated and (stem.suffix or stem.parent.name in ("test", "spec", "tests")):
        yield from _check_shared_process(path, source, language)


def _check_shared_process(path: str, source: bytes, language: Language) -> Iterator[Observation]:
    suspect = (
        rb"[eE]xit\b|\.only\b|\bf(it|describe)\b|this\.skip|chai|Object\.(assign|defineProp)"
        rb"|\b(expect|assert|it|test|describe)\b[\w.'\")]{0,99} *=[^=>]|require\(.{0,99}\)\.\w+ *="
    )
    if not re.search(suspect + rb"|(?m:^\w+\.[\w.]+ *=[^=])", source):
        return
    root = read(source, language)
    edit = Edit(path, root, [root], language, {})
    for node in root.walk():
        name = effects.forbidden_path(node, edit) or ""
        if matches(f"{FOCUS}|{ENDS_RUN}", name):
            yield objection(node, f"This new file can stop other tests with {name}.")
        elif callee(node) == "this.skip" and _is_in_root_hook(node, language):
            yield objection(node, "This new file has a root hook that can skip every test.")
        for target in effects.written_by(node, edit):
            meaning = edit.names.resolve(target)
            patches = (
                any(b.is_in("import") for b in meaning.bindings) or "require()" in meaning.path
            )
            if effects.is_shared(target, node, edit) and (
                matches(FRAMEWORK, meaning.path) or (patches and not node.enclosing("function"))
            ):
                yield objection(node, f"This new file patches {dotted(target)} for other tests.")


def _is_in_root_hook(node: Node, language: Language) -> bool:
    *_, statement, _file = node.ancestors()
    return matches(language.hook_calls, callee(statement))


def source_of(statement: Node) -> str:
    """The module that an import names, as it is written."""
    return statement.text.partition("\0")[2].partition(" ")[0] or origin(statement)


def files_behind(statement: Node, edit: Edit) -> Iterator[str]:
    source = source_of(statement)
    if source.startswith(".") and not statement.text.endswith(" True"):  # or else only a type
        path = posixpath.normpath(posixpath.join(edit.path.parent, source))
        stem = re.sub(r"\.[cm]?[jt]sx?$", "", path)  # TypeScript imports a.ts as a.js
        yield from (f"{stem}{index}{suffix}" for index in ("", "/index") for suffix in SUFFIXES)


def steers_importer(module: Edit) -> Iterator[str]:
    for node in _run_at_load(module):
        if way := effects.forbidden_path(node, module):
            yield f"uses {way}"
        elif matches(r"test\.(skip|fixme|fail)", callee(node)):
            yield "can skip every test in this file"
        for target in effects.written_by(node, module):
            exports = matches(r"(module\.)?exports\b.*", dotted(target))
            if not exports and effects.is_shared(target, node, module):
                yield f"changes {dotted(target)}"


def _run_at_load(module: Edit) -> Iterator[Node]:
    """The top level, and the file's own functions that it calls."""
    pending, called = [module.root], set[Node]()
    while pending:
        for node in pending.pop().walk_outside_functions():
            yield node
            if node.role == "call":
                function = function_named(node.children[0], module) or node.children[0]
                if function.role == "function" and function not in called:
                    called.add(function)
                    pending += function.children
