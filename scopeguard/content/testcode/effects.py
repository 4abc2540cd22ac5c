"""New code that changes, for good, what other tests share: modules, globals, the process."""

from collections.abc import Iterator

from scopeguard.content import Observation
from scopeguard.content.testcode.edit import Edit
from scopeguard.content.testcode.language import matches, objection
from scopeguard.content.testcode.names import value_of
from scopeguard.content.testcode.tree import Node, callee, dotted, spine

CONTAINERS = r"sys\.\w+|os\.environ|.*\.[A-Z_]+"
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
    if node.role not in PATHS:
        return None
    path = edit.names.resolve(node).path
    return path if matches(edit.language.forbidden, path) else None


def written_by(node: Node, edit: Edit) -> Iterator[Node]:
    """The variables, attributes and objects that this one node changes."""
    language = edit.language
    if node.role in ("assign", "update"):
        for side in node.children if node.role == "update" else node.children[:1]:
            parts = side.walk(lambda part: part.role not in PATHS)
            yield from (part for part in parts if part.role in (*PATHS, "binding"))
    elif node.role == "call":
        function = node.children[0]
        if matches(language.setters, edit.names.resolve(function).path):
            yield from node.under("arguments")[:1]
        elif function.role == "member" and matches(language.mutators, function.children[-1].text):
            owner = function.children[0]
            # `os.remove(...)` is a function of a module; `sys.path.remove(...)` is a method.
            if not _is_import(owner, edit) or matches(CONTAINERS, edit.names.resolve(owner).path):
                yield owner


def is_shared(target: Node, writer: Node, edit: Edit) -> bool:
    """Whether an existing test could see a change to the target."""
    root = spine(target)[0]
    if target.role in ("name", "binding") and writer.role != "call" and not target.is_in("wrapper"):
        path, bindings = target.text, edit.names.lookup(target)  # an alias itself is not shared
    else:
        path, bindings = edit.names.resolve(target)
    if matches(edit.language.lookups, path):
        return True
    if "()" in dotted(target) or root.role not in ("name", "binding") or root.text == "_":
        return False
    if not bindings:  # a global, unless it is a `window.__flag` of the new code's own
        flag = path.rpartition(".")[2]
        own = matches(r"(window|global(This)?)\.__\w+", path) and flag not in edit.old_words
        return not own and edit.language.is_shared(root)
    if target.role == "name" and writer.role == "assign" and _is_scratch(bindings[0], edit):
        return False
    ends = (bindings[0], bindings[-1])
    return not all(_is_private(binding, target, edit) for binding in ends)


def _is_scratch(binding: Node, edit: Edit) -> bool:
    """A bare `let server`, which tests set for themselves and hooks only clean up."""
    return binding.is_in("variable") and not value_of(binding) and edit.once(_set_by_tests, binding)


def _set_by_tests(binding: Node, edit: Edit) -> bool:
    """Whether old tests use the variable, and each starts by assigning it."""
    first_uses: dict[Node, Node] = {}
    for use in edit.names.uses(binding):
        test = next((node for node in use.ancestors() if edit.test_of(node)), None)
        if test and test.role == "function":
            first_uses.setdefault(test, use)
    return bool(first_uses) and all(use.field == "left" for use in first_uses.values())


def _is_private(binding: Node, target: Node, edit: Edit) -> bool:
    if binding.is_in("import") or (target.role != "binding" and edit.once(_holds_import, binding)):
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


def _holds_import(binding: Node, edit: Edit) -> bool:
    """Whether a loop or a call puts an imported module into this variable."""
    if binding.parent and binding.is_in("loop"):
        return any(_is_import(row, edit) for row in binding.parent.under("right"))
    function = binding.enclosing("function")
    if function is None or binding.parent is None or binding.parent.field != "parameters":
        return False
    return binding.parent.children.index(binding) in edit.once(_imports_passed, function)


def _imports_passed(function: Node, edit: Edit) -> set[int]:
    """The positions at which some call of the function passes an imported name."""
    calls = (use.parent for use in edit.names.occurrences[function.name] if use.is_in("call"))
    passed = (pair for call in calls if call for pair in enumerate(call.under("arguments")))
    return {index for index, argument in passed if _is_import(argument, edit)}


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
    for node in addition.walk():
        value = value_of(node) if node.role in PATHS and node.field != "right" else None
        bindings = edit.names.lookup(value) if value and value.role == "name" else []
        saved = value_of(bindings[0]) if len(bindings) == 1 else None
        if saved and dotted(saved) == dotted(node) and _is_cleanup(node, edit):
            restored.add(dotted(node))
    return restored


def _is_cleanup(node: Node, edit: Edit) -> bool:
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
    hooks = (node for node in edit.old(root) if matches(edit.language.hook_calls, callee(node)))
    return {word for hook in hooks for word in _leaves(hook, edit)}
