"""New code that changes, for good, what other tests share: modules, globals, the process."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from scopeguard.model import Observation
from scopeguard.suites import flow
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import matches, objection
from scopeguard.suites.names import value_of
from scopeguard.suites.tree import Node, callee, dotted, spine

CONTAINERS = r"sys\.\w+|os\.environ|.*\.[A-Z_]+"
MAX_ORIGINS = 300  # a value with more is taken to be shared
GROWN_IN_PLACE = ("list", "set", "dictionary", "list_comprehension")
# Where a loop or a `with` stores its value, which need not be a variable.
STORES = ("for_statement", "for_in_clause")
NOTHING = ("undefined", "nil")
PATHS = ("name", "member", "index")


def check_effects(addition: Node, edit: Edit) -> Iterator[Observation]:
    for node in addition.walk():
        if path := forbidden_path(node, edit):
            yield objection(node, f"New code uses {path}, which can reach other tests.")
        for target in written_by(node, edit):
            if is_shared(target, node, edit) and not is_restored(target, addition, edit):
                yield objection(node, f"New code changes {dotted(target)}, which tests share.")
        if node.role == "call" and _is_left_in_force(node, addition, edit):
            yield objection(node, f"New code calls {callee(node)} and does not undo it.")


def forbidden_path(node: Node, edit: Edit) -> str | None:
    """Even a mention counts: the function can be passed on and called elsewhere."""
    if way := edit.language.reached_by(node, edit):
        return way
    if node.role not in PATHS:
        return None
    path = edit.names.resolve(node).path
    return path if matches(edit.language.forbidden, path) else None


def written_by(node: Node, edit: Edit) -> Iterator[Node]:
    """The variables, attributes and objects that this one node changes."""
    language = edit.language
    if node.role in ("assign", "update"):
        for side in node.children if node.role == "update" else node.children[:1]:
            yield from _places(side)
    elif node.kind == "as_pattern_target" or (
        node.field == "left" and node.parent and node.parent.kind in STORES
    ):
        yield from (place for place in _places(node) if place.role in ("member", "index"))
    elif node.role == "call":
        function, arguments = node.children[0], node.under("arguments")
        # A setter is called, or handed on with its arguments: `partial(setattr, module)`.
        for setter, target in pairwise([function, *arguments]):
            if setter.role in PATHS and matches(language.setters, edit.names.resolve(setter).path):
                yield target
        for alias in edit.names.lookup(function)[-1:] if function.role == "name" else []:
            function = value_of(alias) or function
        if function.role == "member" and matches(language.mutators, function.children[-1].text):
            owner = function.children[0]
            # `os.remove(...)` is a function of a module; `sys.path.remove(...)` is a method.
            if (
                not _is_import(owner, edit)
                or function.children[-1].text.startswith("__")
                or matches(CONTAINERS, edit.names.resolve(owner).path)
            ):
                yield owner


def _places(side: Node) -> Iterator[Node]:
    parts = side.walk(lambda part: part.role not in PATHS)
    return (part for part in parts if part.role in (*PATHS, "binding"))


def is_shared(target: Node, writer: Node, edit: Edit) -> bool:
    """Whether an existing test could see a change to the target."""
    changed: Node | None = target
    if writer.role != "call" and target.role in ("member", "index"):
        changed = target.children[0]
    elif writer.role != "call" and not target.is_in("wrapper") and not _grows_in_place(writer):
        changed = None  # only the variable changes, not what it held
    if _is_own_flag(edit.names.resolve(target).path, edit):
        return False
    if _names_shared(target, changed is not None, edit):
        return not (changed is None and writer.role == "assign" and _is_scratch(target, edit))
    origins = list(islice(flow.origins(changed, edit), MAX_ORIGINS)) if changed else []
    return len(origins) == MAX_ORIGINS or any(
        _names_shared(node, True, edit) for node in origins if _is_reference(node)
    )


def _is_reference(node: Node) -> bool:
    is_copy = node.role == "index" and node.children[-1].kind == "slice"
    return node.role in (*PATHS, "binding") and not is_copy and node.text not in NOTHING


def _is_own_flag(path: str, edit: Edit) -> bool:
    """A `window.__flag` that no old code mentions."""
    found = re.fullmatch(r"(?:window|global(?:This)?)\.(__\w+)", path)
    return found is not None and found[1] != "__proto__" and found[1] not in edit.old_words


def _grows_in_place(writer: Node) -> bool:
    return writer.kind == "augmented_assignment" and writer.children[-1].kind in GROWN_IN_PLACE


def _names_shared(target: Node, through_aliases: bool, edit: Edit) -> bool:
    root = spine(target)[0]
    if through_aliases:
        path, bindings = edit.names.resolve(target)
    else:
        path, bindings = target.text, edit.names.lookup(target)
    if matches(edit.language.lookups, path):
        return True
    if "()" in dotted(target) or root.role not in ("name", "binding") or root.text == "_":
        return False
    if not bindings:
        return not _is_own_flag(path, edit) and edit.language.is_shared(root)
    ends = (bindings[0], bindings[-1])
    return not all(_is_private(binding, target, edit) for binding in ends)


def _is_scratch(target: Node, edit: Edit) -> bool:
    """A bare `let server`, which tests set for themselves and hooks only clean up."""
    return target.role == "name" and any(
        binding.is_in("variable") and not value_of(binding) and edit.once(_set_by_tests, binding)
        for binding in edit.names.lookup(target)[:1]
    )


def _set_by_tests(binding: Node, edit: Edit) -> bool:
    """Whether old tests use the variable, and each starts by assigning it."""
    first_uses: dict[Node, Node] = {}
    for use in edit.names.uses(binding):
        test = next((node for node in use.ancestors() if edit.test_of(node)), None)
        if test and test.role == "function":
            first_uses.setdefault(test, use)
    return bool(first_uses) and all(use.field == "left" for use in first_uses.values())


def _is_private(binding: Node, target: Node, edit: Edit) -> bool:
    if binding.is_in("import"):
        return False
    if binding in edit.added or not edit.language.is_shared(binding):
        return True
    # The variable of a test that new code continues, unless a callback has yet to assert on it.
    function = binding.enclosing("function")
    statement = next(n for n in target.ancestors() if n.parent not in edit.added)
    return (
        function is not None
        and function is statement.enclosing("function")
        and edit.test_of(function) is not None
        and edit.comes_last(statement)
        and binding.text not in edit.once(_awaited_names, function)
    )


def _is_import(node: Node, edit: Edit) -> bool:
    return node.role == "name" and any(b.is_in("import") for b in edit.names.lookup(node)[:1])


def _awaited_names(test: Node, edit: Edit) -> set[str]:
    statements = [node for node in test.under("body") if node not in edit.added]
    inner = (node for top in statements for node in top.walk_outside_functions())
    callbacks = (node for node in inner if node.role == "function" and edit.holds_assertion(node))
    return {node.text for callback in callbacks for node in callback.walk() if node.role == "name"}


def is_restored(target: Node, addition: Node, edit: Edit) -> bool:
    return dotted(target) in edit.once(_restored_paths, addition)


def _restored_paths(addition: Node, edit: Edit) -> set[str]:
    """The `x` of `saved = x`, followed by `x = saved` in code that always runs."""
    restored = set()
    first_change: dict[str, int] = {}
    for node in addition.walk():
        for target in written_by(node, edit):
            first_change.setdefault(dotted(target), target.line)
        value = value_of(node) if node.role in PATHS and node.field != "right" else None
        bindings = edit.names.lookup(value) if value and value.role == "name" else []
        saved = value_of(bindings[0]) if len(bindings) == 1 else None
        if saved is None or dotted(saved) != dotted(node) or not _is_cleanup(node, edit):
            continue
        if saved.line <= first_change.get(dotted(node), saved.line):
            restored.add(dotted(node))
    return restored


def _is_cleanup(node: Node, edit: Edit) -> bool:
    function = node.enclosing("function")
    if function and edit.language.cleans_up_after(function, node):
        return True
    return any(matches(edit.language.cleanups, callee(n) or n.kind) for n in node.ancestors())


def _is_left_in_force(call: Node, addition: Node, edit: Edit) -> bool:
    path = edit.names.resolve(call.children[0]).path
    for lasting, undoing in edit.language.undone_by:
        if matches(lasting, path) and not edit.language.is_confined(call, edit):
            undone = edit.once(_leaves, addition) | edit.once(_old_cleanup_leaves, edit.root)
            return undone.isdisjoint(undoing.split("|"))
    return False


def _leaves(addition: Node, _edit: Edit) -> set[str]:
    return {node.text for node in addition.walk() if node.role != "string"}


def _old_cleanup_leaves(root: Node, edit: Edit) -> set[str]:
    hooks = (
        node
        for node in edit.old(root, holding=rb"[bB]efore|[aA]fter")
        if matches(edit.language.hook_calls, callee(node))
    )
    return {word for hook in hooks for word in _leaves(hook, edit)}
