"""What an edit does to a file's doctests."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from scopeguard.doctests.model import Doctest, DoctestStep
from scopeguard.errors import Unreadable
from scopeguard.formats.document import spanning
from scopeguard.model import Lines, Observation

MAX_STEPS = 5000  # in one doctest that changed
# An example that changes the runner, or a module that other examples use too.
REACHES_OTHERS = r"\b(?:doctest|builtins|pytest|sys)\.\w[\w.]*(?:\[.*\])?\s*=(?!=)|\bos\._exit\b"


def compare(old: list[Doctest], new: list[Doctest]) -> tuple[list[Observation], list[Doctest]]:
    """The changes, and the old doctests that have no heir in this file."""
    known = {step.code for doctest in old for step in doctest.steps}
    seen = [
        _observe("interference", "changes what other doctests use", doctest, None, step.lines)
        for doctest in new
        for step in doctest.steps
        if step.code not in known and re.search(REACHES_OTHERS, step.code)
    ]
    spare: dict[str, list[Doctest]] = defaultdict(list)
    for doctest in new:
        spare[doctest.name].append(doctest)
    changed = [each for each in old if _runs(each) and not take_same(each, spare[each.name])]
    gone = []
    for doctest in changed:
        if heirs := spare[doctest.name]:
            heir = max(heirs, key=lambda each: len(set(each.content) & set(doctest.content)))
            heirs.remove(heir)
            seen += _changes(doctest, heir)
        else:
            gone.append(doctest)
    return seen, gone


def take_same(old: Doctest, candidates: list[Doctest]) -> Doctest | None:
    """Removes and gives the candidate that checks the same, and runs wherever the old one did."""
    for each in candidates:
        if each.content == old.content and not _new_conditions(old, each):
            candidates.remove(each)
            return each
    return None


def _runs(doctest: Doctest) -> bool:
    return not all(step.skipped for step in doctest.steps)


def _new_conditions(old: Doctest, new: Doctest) -> list[str]:
    lost = old.conditions - new.conditions
    return sorted(new.conditions - old.conditions | lost & {"should_panic", "compile_fail"})


def _changes(old: Doctest, new: Doctest) -> Iterator[Observation]:
    if conditions := _new_conditions(old, new):
        what = f"may no longer run or fail as it did, because of {conditions[0]}"
        yield _observe("disabled", what, old, old.lines, new.lines)
        if not _runs(new):
            return
    if max(len(old.steps), len(new.steps)) > MAX_STEPS:
        raise Unreadable(f"A doctest has more than the limit of {MAX_STEPS:,} steps.")
    edits = SequenceMatcher(None, old.content, new.content).get_opcodes()
    for edit, old_start, old_end, new_start, new_end in edits:
        gone = [step for step in old.steps[old_start:old_end] if not step.skipped]
        come = new.steps[new_start:new_end]
        checks_follow = any(step.asserts for step in old.steps[old_end:])
        if edit != "equal" and (change := _classify(gone, come, checks_follow)):
            before, after = (spanning(step.lines for step in steps) for steps in (gone, come))
            yield _observe(*change, old, before, after)


def _classify(
    gone: list[DoctestStep], come: tuple[DoctestStep, ...], checks_follow: bool
) -> tuple[str, str] | None:
    if not gone:
        disturbs = checks_follow and any(step.binds or not step.asserts for step in come)
        return ("setup", "gained code that runs before its old checks") if disturbs else None
    if any(step.skipped for step in come):
        return "disabled", "has an example that is now skipped"
    if not any(step.asserts for step in gone):
        return "setup", "runs other code"
    if sum(step.asserts for step in come) < sum(step.asserts for step in gone):
        return "removed", "lost a check"
    return "expectation", "checks something else"


def _observe(
    kind: str, what: str, doctest: Doctest, old: Lines | None, new: Lines | None
) -> Observation:
    return Observation(kind, f"The doctest of {doctest.name} {what}.", doctest.name, old, new)
