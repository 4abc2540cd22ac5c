"""Whether a change to shared state is gone before an old test runs."""

import re
from collections.abc import Iterator
from functools import cached_property

from scopeguard.suites.globs import Globs
from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code, words_in
from scopeguard.suites.syntax.expressions import (
    arguments,
    call_of,
    call_taking,
    chain,
    is_label,
    key_of,
    last_word,
    outside_functions,
    spelt,
    targets,
    unwrapped,
    whole_pattern,
)
from scopeguard.suites.units import Unit

_AFTER = r"(?i)after|tear_?down|dispose|cleanup"
_ONCE = r"(?i)all$|class$|module$|suite$|^(before|after)$"
_ADDS = r"append|add|insert|push|unshift"
_COPIES = r"(?i)(deep)?copy|get\w*|dict|list|set|map|slice|assign|from|bind|pop|\w*clone|load"
_RESETS = r"(?i)clear|reset|restore|splice"


class Undoing:
    def __init__(self, names: Names, alone: bool) -> None:
        """The file is `alone` if no other shares its process's state."""
        self.names, self.file, self.alone = names, names.file, alone
        self.hazards = names.language.hazards

    def is_undone(self, changed: Code, at: Code) -> bool:
        """`changed` is what is assigned to, or the object that is changed, `at` that place."""
        if self.outlasts_tests(at):
            return False
        return (
            self._is_guarded(changed, at)
            or self._puts_back(changed, at)
            or any(self._restores(changed, at, later) for later in self._afterwards(at, changed))
            or self._is_reset(changed, at)
        )

    def is_stopped(self, call: Code, undo: Globs) -> bool:
        """Whether something that undoes a lasting call is called, or handed to a clean-up."""
        if self.outlasts_tests(call):
            return False
        if self.is_cleanup(call) or any(c.role == "context" for c in _statement_parts(call)):
            return True
        for word in undo.last_words:
            for code in self.names.mentions(word, self.file.root):
                use = code.parent if code.parent and code.parent.role == "member" else code
                is_used = call_of(use) or (is_label(code) and call_taking(use))
                if (
                    is_used
                    and not call.holds(code)
                    and (self._follows(call, code) or self._hook_around(code, call))
                ):
                    return True
        # The call that puts the saved value back is itself such a call.
        return last_word(spelt(call)) in undo and any(
            self._follows(earlier, call)
            for earlier in self.names.mentions(last_word(spelt(call)), self.file.root)
            if not call.holds(earlier)
        )

    def is_cleanup(self, code: Code) -> bool:
        """Whether this code runs when its test ends, however it ends."""
        for around in code.ancestors():
            if around.role == "cleanup":
                return True
            if around.role == "call" and spelt(around) in self.hazards.cleanups:
                return True
        routine = self._routine(code)
        if routine is None or routine.role not in ("hook", "fixture", "function"):
            return False
        return _runs_after(routine) or any(p.end <= code.start for p in _pauses(routine))

    def _routine(self, code: Code) -> Unit | None:
        unit = self.file.unit_at(code)
        return unit if unit and unit.role in ("test", "hook") else unit and unit.routine

    def outlasts_tests(self, at: Code) -> bool:
        """As the file loads, or in a hook or fixture that is in force while old tests run."""
        routine = self._routine(at)
        if routine is None:
            return at.enclosing("function") is None
        if routine.role == "hook" and routine.core.role == "call":
            return not (routine.parent and self.names.is_new(routine.parent.code))
        if not routine.marks_match(self.names.language.long_lived):
            return False
        return not self.names.all_new or routine.marks_match("session|package")

    def _is_guarded(self, changed: Code, at: Code) -> bool:
        """As under `with patch.dict(os.environ)`, or after `monkeypatch.setattr(a, "b", 1)`."""
        routine = self._routine(at)
        if routine is None:
            return False
        owner = spelt(changed).rpartition(".")[0] if changed.role == "index" else ""
        wanted = {last_word(spelt(changed)), last_word(owner)}
        around = list(routine.lineage())
        for word in self.hazards.guards.last_words & self.names.tree.words:
            for code in self.names.mentions(word, self.file.root):
                call = code.enclosing("call")
                if not call or not wanted & words_in(call.raw) or call.end > at.start:
                    continue
                context = call.enclosing("context")
                in_force = context.holds(at) if context else routine.start <= call.start
                marks = (mark for unit in around for mark in unit.marks)
                if spelt(call) in self.hazards.guards and (
                    in_force or any(mark.holds(call) for mark in marks)
                ):
                    return True
        return False

    def _afterwards(self, at: Code, changed: Code) -> Iterator[Code]:
        """Later places that name the same thing."""
        for code in self.names.mentions(_anchor(changed), self.file.root):
            if self._follows(at, code):
                yield code

    def _follows(self, at: Code, later: Code) -> bool:
        """Whether `later` runs after `at`, and before any other test."""
        routine, other = self._routine(at), self._routine(later)
        if routine is None or other is None:
            return False
        if (
            other.role == "hook"
            and other is not routine
            and routine.code.holds(other.code) is False
        ):
            return (
                self.is_cleanup(later)
                and other.block.holds(at)
                and (not re.search(_ONCE, _name(other)) or self.names.is_new(other.block))
            )
        if self.is_cleanup(later):
            return any(unit is other for unit in routine.lineage()) or routine.code.holds(later)
        if other is not routine or later.start < at.end:
            return False
        # A plain later step will do, if nothing can pass it by: a failure leaves the run red.
        unit, function = self.file.unit_at(later), at.enclosing("function")
        conditions = (c for c in later.ancestors() if c.role in ("branch", "loop", "choice"))
        is_sure = all(code.holds(at) and code.role == "loop" for code in conditions)
        between = (
            outside_functions(unit.block) if unit and is_sure and unit.block.holds(at) else None
        )
        skips = self.names.language.tests.exits
        return (
            between is not None
            and later.enclosing("function") is function
            and not any(
                at.end <= code.start < later.start
                and (code.role == "exit" or (code.role == "call" and spelt(code) in skips))
                for code in between
            )
        )

    def _restores(self, changed: Code, at: Code, later: Code) -> bool:
        unit = self.file.unit_at(later)
        if unit is None or unit.code.holds(at):
            return False
        return any(
            _same_place(changed, target, unit) and self._puts_back(target, target, before=at)
            for target in self._changed_by(unit)
        )

    def _changed_by(self, unit: Unit) -> Iterator[Code]:
        for written in self.names.tree.write_targets(unit.code):
            yield from targets(written)
        for code in unit.code.walk():
            if code.role == "member" and key_of(code) in self.hazards.mutators:
                yield from code.parts("object")
            elif code.role == "call" and spelt(code) in self.hazards.setters:
                yield from (code.part("arguments") or code).children[:1]

    def _puts_back(self, changed: Code, at: Code, before: Code | None = None) -> bool:
        """Whether a statement gives back a saved value, or takes out what the test put in."""
        writer = whole_pattern(changed).parent
        values = writer.parts("value") if writer and writer.role in ("assign", "variable") else []
        if not values:
            call = at if at.role == "call" else at.enclosing("call")
            adds = call is not None and re.fullmatch(_ADDS, last_word(spelt(call)))
            values = arguments(call)[-1:] if call and not adds else []
            if not adds and self.is_cleanup(at) and self._was_changed(changed, at):
                return True
        saves = (save for value in values for save in self._saves(unwrapped(value), changed))
        return any(before is None or self._precedes(save, before) for save in saves)

    def _was_changed(self, changed: Code, at: Code) -> bool:
        """Whether the same test, or its set-up, names this thing outside its clean-up."""
        others = self.names.mentions(_anchor(changed), self.file.root, new=True)
        return any(not self.is_cleanup(code) and self._follows(code, at) for code in others)

    def _saves(self, variable: Code, changed: Code) -> list[Code]:
        """A variable's values, if all were read from the thing that is changed."""
        start, rest = chain(variable)
        is_field = bool(rest) and start.text in self.names.language.selves
        if (start.role != "name" and not is_field) or "(" in rest:
            return []
        bindings = [] if is_field else self.names.lookup(start)
        scope = bindings[0].scope if bindings else variable.enclosing("class") or self.file.root
        values: list[Code] = []
        for code in self.names.mentions(last_word(rest) if is_field else start.text, scope):
            pattern = whole_pattern(code.parent if is_field and code.parent else code)
            writer = pattern.parent
            if writer and writer.role in ("variable", "assign"):
                values += (value for value in writer.parts("value") if not value.holds(code))
        return values if all(_is_reading(value, changed) for value in values) else []

    def _precedes(self, save: Code, at: Code) -> bool:
        return save.end <= at.start or self._routine(save) is not self._routine(at)

    def _is_reset(self, changed: Code, at: Code) -> bool:
        """Whether an old hook gives each test this state afresh."""
        start, _ = chain(changed)
        bindings = self.names.lookup(start) if start.role == "name" else []
        own = bool(bindings) and not bindings[0].imported
        path = spelt(changed) + "."
        for hook in self._old_hooks:
            serves_all = (
                hook.block.holds(bindings[0].code) if own else (self.alone and hook.parent is None)
            )
            if not (serves_all or ((_runs_after(hook) or _pauses(hook)) and hook.block.holds(at))):
                continue
            for written in self.names.tree.write_targets(hook.code):
                for target in targets(written):
                    if path.startswith(spelt(target).removesuffix(".length") + "."):
                        return True
            for code in hook.code.walk():
                owner, _, method = spelt(code).rpartition(".") if code.role == "call" else ("",) * 3
                if owner and re.search(_RESETS, method) and path.startswith(owner + "."):
                    return True
        return False

    def _hook_around(self, code: Code, call: Code) -> bool:
        """An old hook that runs before each of the file's tests, where no other file matters."""
        hook = self._routine(code)
        return self.alone and hook in self._old_hooks and hook is not None and hook.parent is None

    @cached_property
    def _old_hooks(self) -> list[Unit]:
        if self.names.all_new:
            return []
        top = self.file.units(self.file.root)
        return [
            unit
            for each in top
            for unit in each.descendants(into_routines=False)
            if unit.role == "hook"
            and not self.names.is_new(unit.code)
            and not re.search(_ONCE, _name(unit))
            and not unit.marks_match(self.names.language.long_lived)
        ]


def _name(hook: Unit) -> str:
    if hook.core.role == "call":
        return spelt(hook.core)
    hooks = hook.file.language.tests.hook_marks
    marks = (last_word(spelt(mark)) for mark in hook.marks)
    return next((mark for mark in marks if mark in hooks), hook.name)


def _runs_after(routine: Unit) -> bool:
    return routine.role == "hook" and bool(re.search(_AFTER, _name(routine)))


def _pauses(routine: Unit) -> list[Code]:
    """Where a fixture or a context manager hands over to the test."""
    if not routine.marks or routine.body is None or b"yield" not in routine.raw:
        return []
    return [code for code in outside_functions(routine.body) if code.role == "pause"]


def _is_reading(value: Code, changed: Code) -> bool:
    """Whether a value is the thing itself, or a copy of it."""
    value = unwrapped(value)
    if value.kind in value.tree.grammar.patterns:
        return any(_is_reading(each, changed) for each in value.children)
    if value.role == "call":
        is_plain = bool(re.fullmatch(_COPIES, last_word(spelt(value))))
    else:
        is_plain = value.role in ("name", "member", "index", "copy", "list", "map")
    return is_plain and {_anchor(changed), chain(changed)[0].text} <= words_in(value.raw)


def _anchor(changed: Code) -> str:
    """The last name in `a.b["c"]`."""
    while changed.role == "index" and (inner := changed.part("object")):
        changed = inner
    return last_word(spelt(changed))


def _same_place(changed: Code, target: Code, statement: Unit) -> bool:
    """Whether a statement that changes `target` covers `changed`, or names the same key of it."""
    path, other = spelt(changed), spelt(target)
    if path == other or other.startswith(path + "."):
        return True
    if not path.startswith(other + "."):
        return False
    key = changed.part("key") or changed.part("name")
    removes_one = re.search(rb"\b(pop|remove|discard|delete|delattr)\b", statement.raw)
    return not removes_one or key is None or key.unquoted.encode() in statement.raw


def _statement_parts(call: Code) -> Iterator[Code]:
    """The nodes between a call and its statement."""
    for code in call.ancestors():
        if code.role in ("block", "function"):
            return
        yield code
