"""Assignments and deletions that reach what old tests share."""

from collections.abc import Callable, Iterator

from scopeguard.suites.changes import Doubt
from scopeguard.suites.interference import timing
from scopeguard.suites.interference.undoing import Undoing, Write
from scopeguard.suites.scopes import Binding
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import (
    call_of,
    call_taking,
    is_label,
    last_word,
    outside_functions,
    spelt,
    targets,
)
from scopeguard.suites.syntax.words import words_in

KINDS = ("interference",)


def check(region: Code, undoing: Undoing, counts: Callable[[Code], bool]) -> Iterator[Doubt]:
    names = undoing.names
    for written in names.tree.write_targets(region):
        for target in filter(counts, targets(written)):
            is_shared = _rebinds_shared if target.role == "name" else _is_part_of_shared
            if is_shared(target, undoing):
                yield from unless_undone(Write(target), undoing)
    if names.language.open_functions and not names.all_new:
        words = filter(names.is_old_word, sorted(words_in(region.raw)))
        watched = (word for word in words if _is_old_test_or_iterator(word, undoing))
        for code in (code for word in watched for code in names.mentions(word, region)):
            if code.role == "name" and not is_label(code):
                yield from _check_old_name(code, undoing)
    if names.language.long_lived and b"yield" in region.raw and names.tree.offsets("scope"):
        yield from _check_open_patches(region, undoing)


def unless_undone(write: Write, undoing: Undoing) -> Iterator[Doubt]:
    unit = undoing.file.unit_at(write.place)
    if write.place.enclosing("script") or (unit and undoing.hazards.is_excused(unit.code)):
        return
    if not undoing.is_undone(write):
        what = " ".join(write.changed.text.split())
        yield Doubt(f"New code changes {what}, which other tests share.", write.place, KINDS)


def _rebinds_shared(name: Code, undoing: Undoing) -> bool:
    names, flow, statement = undoing.names, undoing.flow, name.parent or name
    if statement.part("outer"):  # `global a`
        bindings = names.declared(names.file.root, name.text)
        return not names.all_new and not (bindings and all(map(names.is_new_binding, bindings)))
    bindings = names.lookup(name)
    if statement.part("in_place") and bindings:
        # `a += b` changes a list where it is, but makes a new number or string.
        may_be_list = any(
            v.role in ("list", "map", "name", "call") for v in statement.parts("value")
        )
        return may_be_list and flow.shared_origin(name) is not None
    if not bindings:
        return name.text not in undoing.hazards.private
    return any(flow.is_shared_binding(each, name) for each in bindings)


def _is_part_of_shared(target: Code, undoing: Undoing) -> bool:
    names = undoing.names
    owner = target.part("object") or target.part("inner")
    if owner is None:
        return False
    if undoing.flow.shared_origin(target if target.part("static") else owner):
        return True
    # A new member of `window` is the test's own. One that old code names is not.
    is_private = spelt(owner).partition(".")[0] in undoing.hazards.private
    if not is_private or names.language.instance_fields or names.resolve(owner).bindings:
        return False
    return any(names.mentions(last_word(spelt(target)), names.file.root, new=False))


def _is_old_test_or_iterator(word: str, undoing: Undoing) -> bool:
    bindings = undoing.names.declared(undoing.file.root, word)
    return any(_is_iterator(each, undoing) or _is_test(each, undoing) for each in bindings[-1:])


def _is_iterator(binding: Binding, undoing: Undoing) -> bool:
    value = binding.value
    return bool(value and (value.part("lazy") or spelt(value) in undoing.hazards.iterators))


def _is_test(binding: Binding, undoing: Undoing) -> bool:
    unit = undoing.file.unit_at(binding.code)
    return unit is not None and unit.role in ("test", "group")


def _check_old_name(use: Code, undoing: Undoing) -> Iterator[Doubt]:
    """An old test that is handed on can be marked. An old iterator can be used up."""
    names = undoing.names
    bindings = names.lookup(use)
    if not bindings or names.is_new_binding(old := bindings[-1]) or old.scope.parent:
        return
    if _is_iterator(old, undoing):
        yield Doubt(f"New code can use up {old.name}, which old tests read.", use, KINDS)
    if not _is_test(old, undoing):
        return
    if use.parent and use.parent.role == "member":
        use = use.parent
        if last_word(spelt(use)) not in names.language.tests.test_names:
            return
    heir, taker = use.enclosing("class"), call_taking(use)
    is_base = heir is not None and heir.has_part("base", use)
    if not (is_base or call_of(use) or (taker and spelt(taker) == "super")):
        yield Doubt(f"New code hands on {use.text}, so it can be marked.", use, KINDS)


def _check_open_patches(region: Code, undoing: Undoing) -> Iterator[Doubt]:
    """A fixture that outlasts its test waits at its `yield` while later tests run."""
    names, guards = undoing.names, undoing.hazards.guards
    for pause in map(names.tree.at, names.offsets("yield", region)):
        for context in (code for code in pause.ancestors() if code.role == "context"):
            calls = (
                c for value in context.parts("value") for c in outside_functions(value, "call")
            )
            patches = any(spelt(code) in guards for code in calls)
            if patches and timing.outlasts_tests(pause, names):
                yield Doubt("A new fixture keeps a patch on for other tests.", context, KINDS)
