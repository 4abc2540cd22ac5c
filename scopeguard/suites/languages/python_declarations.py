"""How a new Python declaration reaches old tests without their naming it."""

import re
import sys
from collections.abc import Iterator

from scopeguard.model import Observation
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import matches, objection
from scopeguard.suites.languages.python_imports import is_unasked_fixture
from scopeguard.suites.tree import (
    Node,
    call_taking,
    callee,
    decorator_name,
    decorators,
    dotted,
    origin,
)

RUNNER_FIXTURES = (
    r"cache|cap(fd|sys|teesys)(binary)?|caplog|doctest_namespace|monkeypatch|pytestconfig|recwarn"
    r"|record_\w+|request|subtests|tmp_path\w*|tmpdir\w*|event_loop\w*|anyio_backend|django_db\w+"
)
CLASS_HOOKS = "__(init_subclass|class_getitem|set_name)__"
PLAIN_BASES = r"object|(unittest|django\.test|rest_framework\.test)\.\w*TestCase"


def check(statement: Node, edit: Edit) -> Iterator[Observation]:
    # A function's decorators run with its definition; only its body waits.
    for node in statement.walk(lambda node: node.field != "body" or not node.is_in("function")):
        owner = node.enclosing("class")
        if node.kind == "keyword_argument" and node.name == "metaclass":
            if dotted(node.children[-1]).rpartition(".")[2] != "ABCMeta":
                yield objection(node, "A new metaclass runs before existing tests do.")
        elif node.role == "function" and matches(CLASS_HOOKS, node.name):
            yield objection(node, f"The new {node.name} can run before existing tests do.")
        elif node.kind == "string" and "(" in node.words and _is_condition(node):
            yield objection(node, "A new condition is code in a string, which cannot be read.")
        elif owner in edit.added:
            continue
        elif node.role == "import":
            yield from _check_import(node, edit)
        elif node.role == "function" and is_fixture(node, edit):
            yield from _check_fixture(node, edit)
    for node in statement.walk():
        scope = edit.names.home(node) if node.role == "binding" else statement
        if scope in edit.added:
            continue
        if not node.is_in("function") and node.text in edit.once(_requested, edit.root):
            yield objection(node, f"The new {node.text} can replace a fixture that tests request.")
        if scope.role == "class":
            yield from _check_member(node, scope, edit)
        elif _crosses_wildcard(node.text, edit):
            yield objection(node, f"The new {node.text} can replace a name behind `import *`.")


def is_fixture(function: Node, edit: Edit | None = None) -> bool:
    spell = edit.names.applied if edit else decorator_name
    return any("fixture" in re.split(r"\W", spell(mark)) for mark in decorators(function))


def is_in_main_guard(call: Node, edit: Edit) -> bool:
    """A closing `if __name__ == "__main__": unittest.main()` does nothing under a runner."""
    guard = next((node for node in call.ancestors() if node.parent is edit.root), call)
    condition = guard.child("condition")
    return (
        condition is not None
        and (condition.words, condition.text) == ("__name__ __main__", "1:== ")
        and guard in edit.added
        and guard is edit.root.children[-1]
        and guard.child("alternative") is None
        and callee(call) in ("unittest.main", "pytest.main", "sys.exit")
    )


def _is_condition(string: Node) -> bool:
    call = call_taking(string)
    if string.field == "value" and string.parent and string.parent.name != "condition":
        return False
    return call is not None and matches(r".*\.(skipif|xfail)", callee(call))


def _check_import(node: Node, edit: Edit) -> Iterator[Observation]:
    package = origin(node).partition(".")[0]
    if package == "__future__":
        if node.name != "annotations" or any(old.kind == "type" for old in edit.old(edit.root)):
            yield objection(node, "A new `__future__` import changes how existing code compiles.")
    elif package in sys.stdlib_module_names or package == "pytest" or _is_for_types(node, edit):
        return
    elif is_unasked_fixture(node, edit):
        yield objection(node, f"The new fixture {node.name} may be autouse.")
    elif node.name:
        uses = edit.names.occurrences(node.name)
        used = any(use.role == "name" and use in edit.added for use in uses)
        if not used and origin(node).rpartition(".")[0] not in edit.once(_subjects, edit.root):
            # It is there for what importing does, or it is a fixture, which may be autouse.
            yield objection(node, f"No new code uses the new import {node.name}.")


def _is_for_types(statement: Node, edit: Edit) -> bool:
    block = statement.parent
    if block is None or block.parent is None or block.field != "consequence":
        return False
    return edit.names.resolve(block.parent.children[0]).path == "typing.TYPE_CHECKING"


def _subjects(root: Node, edit: Edit) -> set[str]:
    """The modules that old code imports from, other than those that may hold fixtures."""
    imports = (node for node in edit.old_children(root) if node.role == "import")
    modules = {origin(node).rpartition(".")[0] for node in imports}
    return {name for name in modules if not re.search(r"^\.|^$|test|fixture|helper|util", name)}


def _check_fixture(function: Node, edit: Edit) -> Iterator[Observation]:
    names = [function.name]
    for mark in decorators(function):
        if "fixture" not in re.split(r"\W", edit.names.applied(mark)):
            continue
        if edit.names.resolve(mark.children[0]).path.count("(") > dotted(mark.children[0]).count(
            "("
        ):
            yield objection(function, f"The new fixture {function.name} has unseen options.")
        for argument in mark.children[0].under("arguments"):
            value = argument.child("value") or argument
            if argument.name == "name" and value.kind == "string" and not value.text:
                names.append(value.words if matches(r"\w+", value.words) else "request")
            elif argument.name not in ("scope", "loop_scope", "params", "ids") and (
                value.kind != "false"
            ):
                yield objection(function, f"The new fixture {function.name} may be autouse.")
    for name in names:
        taken = name in edit.once(_requested, edit.root) or matches(RUNNER_FIXTURES, name)
        if taken or name in edit.once(_conftest_fixtures, edit.root):
            yield objection(function, f"The new fixture {name} replaces one that tests can use.")


def _requested(root: Node, edit: Edit) -> set[str]:
    """The fixtures that old code may ask for, as a parameter or by a string."""
    names = set()
    for node in edit.old(root, holding=rb"fixture|\blf\b"):
        if node.role == "function" and not node.enclosing("function"):
            parameters = (n for parameter in node.under("parameters") for n in parameter.walk())
            names |= {leaf.text for leaf in parameters if leaf.role == "binding"}
        elif node.role == "call" and matches(
            r".*(usefixtures|getfixturevalue|lazy_fixture)|lf", callee(node)
        ):
            literal = all(argument.kind == "string" for argument in node.under("arguments"))
            names |= set(node.words.split()) if literal else edit.old_words
    return names


def _conftest_fixtures(_root: Node, edit: Edit) -> set[str]:
    """Fixtures request each other, so replacing any that a `conftest.py` knows can reach a test."""
    paths = (str(directory / "conftest.py") for directory in edit.path.parents)
    text = b"\n".join(edit.baseline.get(path, b"") for path in paths).decode(errors="replace")
    signatures = re.findall(r"\bdef (\w+\([^)]{0,999})|\bname=(.\w+)|\bimport (.*)", text)
    return set(re.findall(r"\w+", " ".join(map(" ".join, signatures))))


def _check_member(binding: Node, owner: Node, edit: Edit) -> Iterator[Observation]:
    name = binding.text
    is_test = binding.parent is not None and edit.language.test_title(binding.parent) is not None
    related, foreign = edit.once(_family, owner)
    if not edit.once(_is_test_class, owner):
        yield objection(binding, f"{owner.name}, which tests use, gains {name}.")
    elif any(edit.names.declared(relative, name) for relative in related) or (
        foreign and edit.is_defined_elsewhere(name)
    ):
        yield objection(binding, f"The new {owner.name}.{name} can override an inherited one.")
    elif not is_test:
        import unittest  # slow to load, and seldom needed

        private = name.startswith("_") or name.isupper()
        inherited = hasattr(unittest.TestCase(), name) or (foreign and not private)
        if name in edit.old_words or inherited:
            yield objection(binding, f"The new {owner.name}.{name} can override what tests use.")


def _is_test_class(owner: Node, edit: Edit) -> bool:
    members = (node for node in owner.under("body") if node not in edit.added)
    bases = " ".join(base.words for base in owner.under("superclasses"))
    return "Test" in owner.name + bases or any(map(edit.language.test_title, members))


def _family(owner: Node, edit: Edit) -> tuple[set[Node], bool]:
    """The classes that can stand behind this one, and whether some are in other files."""
    heirs = (use.parent for use in edit.names.occurrences(owner.name))
    mixed = [n.parent for n in heirs if n and n.field == "superclasses" and len(n.children) > 1]
    pending, related, foreign = [owner, *filter(None, mixed)], set[Node](), False
    while pending:
        for base in pending.pop().under("superclasses"):
            path, bindings = edit.names.resolve(base)
            classes = {b.parent for b in bindings if b.parent and b.is_in("class")}
            foreign |= not classes and not matches(PLAIN_BASES, path)
            pending += classes - related
            related |= classes
    return related - {owner}, foreign


def _crosses_wildcard(name: str, edit: Edit) -> bool:
    if edit.once(_has_wildcard, edit.root) and edit.is_defined_elsewhere(name):
        return True
    return not edit.path.name.startswith("test_") and name in edit.once(_importers_words, edit.root)


def _has_wildcard(root: Node, _edit: Edit) -> bool:
    return any(node.role == "import" and not node.name for node in root.children)


def _importers_words(_root: Node, edit: Edit) -> set[str]:
    module = edit.path.parent.name if edit.path.stem == "__init__" else edit.path.stem
    wildcard = re.compile(rf"(\b{re.escape(module)}|\.) +import +\*".encode(errors="replace"))
    sources = (
        text for text in edit.other_tests().values() if b"*" in text and wildcard.search(text)
    )
    return {word.decode() for source in sources for word in re.findall(rb"\w+", source)}
