"""Whether a change to shared state is gone before an old test runs."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from scopeguard.suites.flow import Flow
from scopeguard.suites.globs import Globs
from scopeguard.suites.interference import timing
from scopeguard.suites.interference.saving import anchor, saves_of
from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import (
    arguments,
    call_of,
    call_taking,
    chain,
    is_label,
    last_word,
    receiver,
    spelt,
    targets,
    whole_pattern,
    wrapped,
)
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import Unit

_ADDS = ("append", "add", "insert", "push", "unshift")
_REMOVES = ("pop", "remove", "discard", "delete", "delattr", "deleteProperty")
_RESETS = r"(?i)clear|reset|restore|splice"


class Write(NamedTuple):
    changed: Code  # what is assigned to or deleted, or the object that a call changes
    call: Code | None = None

    @property
    def place(self) -> Code:
        return self.call or self.changed

    @property
    def verb(self) -> str:
        """What the call is called; `delete` for a statement that has no value to give."""
        if self.call:
            return last_word(spelt(self.call))
        statement = whole_pattern(self.changed).parent
        return "delete" if statement and re.match(r"del(ete)?\b", statement.text) else ""

    @property
    def values(self) -> list[Code]:
        if self.call:
            return [] if self.verb in _ADDS else arguments(self.call)[-1:]
        statement = whole_pattern(self.changed).parent
        return statement.parts("value") if statement else []


class Undoing:
    def __init__(self, names: Names, alone: bool) -> None:
        self.names, self.file, self.alone = names, names.file, alone
        self.hazards, self.flow = names.language.hazards, Flow(names)

    def is_undone(self, write: Write) -> bool:
        if timing.outlasts_tests(write.place, self.names):
            return False
        if (
            self._is_guarded(write)
            or self._is_reset(write)
            or saves_of(write.values, write.changed, self.names)
        ):
            return True
        others = [other for other in self._writes_to(write.changed) if other != write]
        return any(self._undoes(other, write) or self._removes(write, other) for other in others)

    def _writes_to(self, changed: Code) -> Iterator[Write]:
        """The file's other changes to a thing of the same name."""
        mentions = self.names.mentions(anchor(changed), self.file.root)
        for unit in dict.fromkeys(filter(None, map(self.file.unit_at, mentions))):
            if unit.routine or unit.role == "hook":
                yield from self._writes_in(unit)

    def _writes_in(self, unit: Unit) -> Iterator[Write]:
        for written in self.names.tree.write_targets(unit.code):
            yield from map(Write, targets(written))
        for call in unit.code.search("call"):
            if spelt(call) in self.hazards.setters:
                yield from (Write(first, call) for first in arguments(call)[:1])
            elif last_word(spelt(call)) in self.hazards.mutators and (owner := receiver(call)):
                yield Write(owner, call)

    def _undoes(self, later: Write, write: Write) -> bool:
        if self._removes(later, write):
            return True
        if not _covers(later, write) or not timing.follows(write.place, later.place, self.names):
            return False
        routine = timing.routine_of(write.place, self.names)
        return any(
            save.end <= write.place.start or timing.routine_of(save, self.names) is not routine
            for save in saves_of(later.values, later.changed, self.names)
        )

    def _removes(self, later: Write, write: Write) -> bool:
        """Whether it takes out what the same test put in."""
        if later.verb not in _REMOVES or write.verb in _REMOVES or not _covers(later, write):
            return False
        key = write.changed.part("key") or write.changed.part("name")
        is_same = write.call or not later.call or not key or key.unquoted in later.call.text
        return bool(is_same) and timing.follows(write.place, later.place, self.names)

    def _is_guarded(self, write: Write) -> bool:
        """As under `with patch.dict(os.environ)`, or after `monkeypatch.setattr(a, "b", 1)`."""
        routine = timing.routine_of(write.place, self.names)
        marks = [mark for unit in routine.lineage() for mark in unit.marks] if routine else []
        wanted = {anchor(write.changed), last_word(spelt(write.changed))}
        for word in self.hazards.guards.last_words & self.names.tree.words if routine else ():
            for call in (
                code.enclosing("call") for code in self.names.mentions(word, self.file.root)
            ):
                if not call or spelt(call) not in self.hazards.guards:
                    continue
                context = call.enclosing("context")
                if context and context.has_part("value", whole_value(call)):
                    in_force = context.holds(write.place)
                else:
                    given = self.names.resolve(call).bindings
                    in_force = any(each.binder.role == "parameters" for each in given) and (
                        call.end <= write.place.start
                        and timing.routine_of(call, self.names) is routine
                    )
                if (in_force or wrapped(call) in marks) and wanted & words_in(call.raw):
                    return True
        return False

    def _is_reset(self, write: Write) -> bool:
        """Whether an old hook gives each test this state afresh."""
        start, _ = chain(write.changed)
        bindings = self.names.lookup(start) if start.role == "name" else []
        path = spelt(write.changed) + "."
        for hook in self._old_hooks:
            if bindings and not bindings[0].imported:
                serves_all = hook.block.holds(bindings[0].code)
            else:
                serves_all = self.alone and hook.parent is None
            is_in_time = serves_all or (timing.cleans_up(hook) and hook.block.holds(write.place))
            if is_in_time and any(path.startswith(reset + ".") for reset in self._reset_by(hook)):
                return True
        return False

    def _reset_by(self, hook: Unit) -> Iterator[str]:
        for written in self.names.tree.write_targets(hook.code):
            yield from (spelt(target).removesuffix(".length") for target in targets(written))
        for call in hook.code.search("call"):
            owner, _, method = spelt(call).rpartition(".")
            yield from [owner] if owner and re.search(_RESETS, method) else []

    @cached_property
    def _old_hooks(self) -> list[Unit]:
        top = [] if self.names.all_new else self.file.units(self.file.root)
        units = (unit for each in top for unit in each.descendants(into_routines=False))
        hooks = (unit for unit in units if unit.role == "hook" and not self.names.is_new(unit.code))
        return list(filter(timing.runs_for_each_test, hooks))

    def is_stopped(self, call: Code, undo: Globs) -> bool:
        """For a call that stays in force: whether it is undone, or is itself the undoing."""
        names, unit = self.names, self.file.unit_at(call)
        if timing.outlasts_tests(call, names):
            return False
        holder = whole_value(call).parent
        if (holder and holder.role == "context") or (
            unit and re.match(r"(await )?using ", unit.head)
        ):
            return True
        if last_word(spelt(call)) in undo and self._gives_saved_value(call):
            return True
        for code in (c for word in undo.last_words for c in names.mentions(word, self.file.root)):
            use = code.parent if code.parent and code.parent.role == "member" else code
            undoing = call_of(use) or (call_taking(use) if is_label(code) else None)
            if not undoing or undoing is call or not _is_same_key(call, undoing):
                continue
            if spelt(undoing) == spelt(call) and not self._gives_saved_value(undoing):
                continue
            hook = timing.routine_of(code, names)
            before_each = self.alone and hook and hook in self._old_hooks and hook.parent is None
            if before_each or timing.follows(call, code, names):
                return True
        return False

    def _gives_saved_value(self, call: Code) -> bool:
        """As `os.chdir(start)` does, if `start` was read before and is no new choice."""
        given = arguments(call)[-1:]
        values = [b.value for each in given if each.role == "name" for b in self.names.lookup(each)]
        sources = [spelt(value) if value else "" for value in values or given]
        is_field = bool(given) and chain(given[0])[0].text in self.names.language.selves
        # A setter may return what was set before, as PHP's do.
        is_read = all(
            re.search(r"(?i)get|cwd|lookup|current", source) or source == spelt(call)
            for source in sources
        )
        return bool(given) and (is_read or (is_field and timing.is_cleanup(call, self.names)))


def whole_value(call: Code) -> Code:
    """With the name that `as` gives it."""
    value = wrapped(call)
    return value.parent if value.parent and value.parent.role == "binder" else value


def _covers(later: Write, write: Write) -> bool:
    one, other = spelt(later.changed) + ".", spelt(write.changed) + "."
    return one.startswith(other) or other.startswith(one)


def _is_same_key(call: Code, undoing: Code) -> bool:
    """`Unsetenv("A")` does not undo `Setenv("B", "1")`."""
    given, taken = arguments(call), arguments(undoing)
    is_keyed = len(given) > 1 and given[0].role == "string" and taken and taken[0].role == "string"
    return not is_keyed or given[0].unquoted == taken[0].unquoted
