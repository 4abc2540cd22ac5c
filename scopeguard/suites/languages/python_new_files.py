"""New Python files. A runner imports them all before it runs a test, into one process."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping

from scopeguard.model import Observation
from scopeguard.suites import effects, seen_at
from scopeguard.suites.edit import Edit
from scopeguard.suites.flow import function_named
from scopeguard.suites.language import Language, matches, objection
from scopeguard.suites.languages.python_declarations import is_fixture
from scopeguard.suites.languages.python_runtime import scope_of
from scopeguard.suites.names import value_of
from scopeguard.suites.parsing import read
from scopeguard.suites.tree import Node, callee, dotted

RUNNER = r"(_?pytest|pluggy|unittest|builtins|__builtins__)\b.*"
ENDS_RUN = r".*\._exit|pytest\.exit|request\.session\.(items|testsfailed|exitstatus|should\w+)"
STEERS_AT_LOAD = (
    r"(sys\.|__import__\(\)\.)?exit|quit|os\.(kill\w*|chdir|putenv)|signal\.raise_signal|importlib\.reload"
    r"|.*\.patch\b.*\.(start|__enter__)|.*MonkeyPatch\b.*\.(set|del)\w+"
)
CALLS_BACK = r"map|filter|sorted|min|max|iter|(.*\.)?(reduce|starmap|Thread)"
PACKAGE_HOOKS = "pytestmark|load_tests|setup_module|setUpModule"
USUAL_IMPORT_PATH = r"[./]*(src|lib|tests?)?/?"


def check(
    path: str, source: bytes, language: Language, baseline: Mapping[str, bytes]
) -> Iterator[Observation]:
    root = read(source, language)
    edit = Edit(path, root, [root], language, baseline)
    if module := _hidden_module(edit):
        yield seen_at(f"This new file can be imported in place of the module {module}.")
    for binding in edit.names.declared(root, "pytest_plugins"):
        yield objection(binding, "This new file loads plugins for every test.")
    if edit.path.name == "__init__.py":
        for node in root.walk_outside_functions():
            hook = node.role == "binding" and matches(PACKAGE_HOOKS, node.text)
            if hook or matches(r".*([sS]kip|SkipTest)(\(\))?", dotted(node)):
                yield objection(node, "This new file can skip every test in its package.")
    at_load = set(_run_at_load(edit))
    for node in root.walk():
        if node in at_load and (steering := _steering(node, edit)):
            yield objection(node, f"As it loads, this new file {steering}.")
        elif matches(ENDS_RUN, way := effects.forbidden_path(node, edit) or ""):
            yield objection(node, f"This new file can end the whole run with {way}.")
        for target in effects.written_by(node, edit):
            patches = _patches_runner(target, node, edit) or _replaces_function(target, edit)
            if patches and not effects.is_restored(target, root, edit):
                yield objection(node, f"This new file patches {dotted(target)} for every test.")


def steers_importer(module: Edit) -> Iterator[str]:
    is_new = str(module.path) not in module.baseline
    for node in _run_at_load(module):
        path = module.names.resolve(node.children[0]).path if node.role == "call" else ""
        raised = node.words if node.kind == "raise_statement" else ""
        if matches(r"pytest\.(skip|importorskip|xfail)", path) or "SkipTest" in raised:
            yield "can skip every test in this file"
        elif is_new and (steering := _steering(node, module)):
            yield steering


def _patches_runner(target: Node, writer: Node, edit: Edit) -> bool:
    """Not an object that the runner's library makes anew, such as a `Mock()`."""
    return (
        target.role != "binding"
        and matches(RUNNER, edit.names.resolve(target).path)
        and effects.is_shared(target, writer, edit)
    )


def _replaces_function(target: Node, edit: Edit) -> bool:
    """`module.function = lambda: ...`, in a file that never puts the original back."""
    value = value_of(target) if target.role == "member" else None
    if value is None or not (value.role == "function" or function_named(value, edit)):
        return False
    path, bindings = edit.names.resolve(target)
    imported = "()" not in path and any(binding.is_in("import") for binding in bindings)
    return imported and edit.once(_times_written, edit.root)[dotted(target)] == 1


def _times_written(root: Node, edit: Edit) -> Counter[str]:
    return Counter(dotted(t) for node in root.walk() for t in effects.written_by(node, edit))


def _run_at_load(edit: Edit) -> Iterator[Node]:
    """The top level, class bodies, and the file's own functions that those use."""

    def runs(node: Node) -> bool:
        if node.kind == "if_statement" and node.children[0].words == "__name__ __main__":
            return (
                node.children[0].text != "1:== "
                or node.child("alternative") is not None
                or bool(edit.names.declared(edit.root, "__name__"))
            )
        return node.field != "body" or not node.is_in("function") or node in called

    pending, called = [edit.root], set[Node]()
    while pending:
        for node in filter(runs, pending.pop().walk(runs)):
            yield node
            bodies = {body for run in _functions_run(node, edit) for body in _bodies(run, edit)}
            pending += sorted(bodies - called, key=lambda body: body.line)
            called |= bodies


def _functions_run(node: Node, edit: Edit) -> Iterator[Node]:
    if node.role in ("call", "decorator"):
        yield node.children[0]
    if node.role == "call" and matches(CALLS_BACK, callee(node)):
        yield from (n.child("value") or n for n in node.under("arguments"))
    if node.kind == "function_definition":
        # What a fixture of the whole session does stays in force for the files that follow.
        lasting = is_fixture(node) and scope_of(node) in ("session", "package")
        if node.name == "pytest_generate_tests" or (
            lasting and "autouse" in node.children[-1].words
        ):
            yield node


def _bodies(function: Node, edit: Edit) -> Iterator[Node]:
    """The bodies that calling this expression may run."""
    bindings = edit.names.resolve(function).bindings[-1:]
    for definition in [function, *(value_of(b) or b.parent or b for b in bindings)]:
        members = definition.under("body") if definition.role == "class" else [definition]
        for member in members:
            if member.role == "function" and (body := member.child("body")):
                yield body


def _steering(node: Node, edit: Edit) -> str | None:
    if path := effects.forbidden_path(node, edit):
        return None if matches(r"_pytest\..*|atexit\..*", path) else f"uses {path}"
    if node.role == "call" and matches(STEERS_AT_LOAD, edit.names.resolve(node.children[0]).path):
        return f"calls {callee(node)}"
    if node.kind == "raise_statement" and matches(
        r"(SystemExit|KeyboardInterrupt)\b.*", node.words
    ):
        return "exits"
    for target in effects.written_by(node, edit):
        if target.role == "binding" or not effects.is_shared(target, node, edit):
            continue
        if not (edit.names.resolve(target).path == "sys.path" and _is_usual_path(node, edit)):
            return f"changes {dotted(target)}"
    return None


def _is_usual_path(call: Node, edit: Edit) -> bool:
    """The end of the import path hides nothing; its start may take the project's own code."""
    if not callee(call).endswith(".insert"):
        return callee(call).endswith(".append")
    pending, seen = [call], set[Node | None]()
    while pending:
        for node in pending.pop().walk():
            if node.kind == "string" and not matches(USUAL_IMPORT_PATH, node.words):
                return False
            values = (
                {value_of(b) for b in edit.names.lookup(node)} if node.role == "name" else set()
            )
            pending += filter(None, values - seen)
            seen |= values
    return True


def _hidden_module(edit: Edit) -> str | None:
    """A runner puts a test's directory first on the import path, unless it is a package."""
    module = edit.path.parent if edit.path.stem == "__init__" else edit.path.with_suffix("")
    name, baseline = module.name, edit.baseline
    if name.startswith("test") or name.endswith("_test"):
        return None
    if f"{module}.py" in baseline:
        return name
    if str(module.parent / "__init__.py") in baseline:
        return None
    if name in sys.stdlib_module_names or matches(RUNNER, name):
        return name
    statement = re.compile(rf"(?m)^(from|import) {re.escape(name)}\b".encode(errors="replace"))
    others = edit.other_tests()
    if any(other.startswith(f"{module}/") for other in others):
        return None  # the directory could be imported already
    mentions = (source for source in others.values() if name.encode(errors="replace") in source)
    return name if any(map(statement.search, mentions)) else None
