"""What new code does as its file loads, before the file's old tests have been collected."""

import posixpath
import re
from collections.abc import Iterator

from scopeguard.suites.changes import Doubt
from scopeguard.suites.edit import Edit
from scopeguard.suites.names import Names, Ref
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import (
    UNKNOWN,
    arguments,
    call_of,
    chain,
    is_label,
    last_word,
    receiver,
    spelt,
    unwrapped,
)
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import Unit

_KINDS = ("interference",)


def loading_doubts(unit: Unit, edit: Edit) -> Iterator[Doubt]:
    """New code may build values and declare tests. It may do nothing else."""
    loading = _Loading(unit, edit)
    for code in unit.codes:
        yield from loading.run(code)


def declarer_doubts(test: Unit, names: Names) -> Iterator[Doubt]:
    """The patch may give any function the name of one that declares tests."""
    start, _ = chain(test.core)
    for binding in names.lookup(start) if start.role == "name" else ():
        member = binding.imported.member if binding.imported else UNKNOWN
        if names.is_new_binding(binding) and member not in ("", "default", binding.name):
            yield Doubt(f"The new {binding.name} may not declare a test.", start, _KINDS)


class _Loading:
    def __init__(self, unit: Unit, edit: Edit) -> None:
        self.unit, self.names, self.flow = unit, edit.names, edit.flow
        self.file, self.language, self.project = edit.new, edit.language, edit.project
        self.running: list[Code] = []
        self.seen: set[Code] = set()
        self.seen_running: set[Code] = set()

    def run(self, region: Code) -> Iterator[Doubt]:
        for code in region.walk(self._runs):
            if code.role in ("function", "class"):
                yield from self._definition(code)
            elif code.kind in self.language.grammar.marks:
                yield from self._mark(code)
            elif not self.language.runs_at_load or not self._runs(code):
                continue
            elif code.role == "call":
                yield from self._call(code)
            elif self.names.is_bare_call(code):
                yield from self._bare_call(code)
            elif code.role in ("name", "member") and not is_label(code):
                yield from self._value(code)
            elif code.part("leaks") and not self.running:
                yield Doubt("New code binds a name from inside an expression.", code, _KINDS)
            elif code.role == "context" or self._leaves(code):
                yield Doubt("New code can stop this file as it loads.", code, _KINDS)

    def _runs(self, code: Code) -> bool:
        """Whether what is in this node runs with it."""
        parent = code.parent
        if code.role in ("script", "import", "type") or code.part("constant"):
            return False
        if code.kind in self.language.grammar.marks:
            return False
        if parent is None or not parent.has_part("body", code) or parent in self.running:
            return True
        if parent.role == "class":
            return not self.language.lazy_classes
        if parent.role != "function":
            return True
        unit = self.file.unit_at(parent)
        if unit and unit.callback is parent and unit.role == "group":
            return True
        call = parent.enclosing("call")
        if not (call and parent in arguments(call)):
            return False
        return self._is_loop(call) or call.part("runs") is not None

    def _is_the_group(self, code: Code) -> bool:
        """As a Ruby file loads, `self` is the class that holds the old tests."""
        return self.language.bare_calls and chain(code)[0].text in self.language.selves

    def _is_loop(self, call: Code) -> bool:
        return last_word(spelt(call)) in self.language.loops

    def _leaves(self, code: Code) -> bool:
        if code.role != "exit" or code.text.startswith(("break", "continue")):
            return False
        function = code.enclosing("function")
        is_own = function is not None and (self.names.is_new(function) or function in self.running)
        return not is_own or code.part("throws") is not None

    def _definition(self, code: Code) -> Iterator[Doubt]:
        for base in code.parts("base") if self.language.runs_at_load else ():
            yield from self._construct(base)

    def _mark(self, mark: Code) -> Iterator[Doubt]:
        language, inner = self.language, unwrapped(mark)
        ref = self.names.resolve(inner)
        known = any(ref.path in marks for marks in (language.marks, language.tests.marks))
        is_own = any(each.binder.role in ("function", "class") for each in ref.bindings)
        if language.unsafe_marks and re.search(language.unsafe_marks, mark.text, re.S):
            yield Doubt("A new mark acts beyond what it stands on.", mark, _KINDS)
        elif (
            last_word(ref.path) != last_word(spelt(inner))
            and ref.bindings
            and not is_own
            and (last_word(ref.path) in language.tests.fixture_marks + language.tests.hook_marks)
        ):
            yield Doubt(f"Under another name, {ref.path} may reach old tests.", mark, _KINDS)
        elif is_own and (function := self.flow.function_named(chain(inner)[0])):
            yield from self._enter(function, mark)
        elif not (known or self._is_lazy_class() or self._marks_old_code(mark)):
            yield Doubt(f"New code is marked with {ref.path}, which may run anything.", mark)
        for given in arguments(inner) if inner.role == "call" else ():
            yield from self.run(given)
            yield from self._handed_on(given)

    def _is_lazy_class(self) -> bool:
        """Where a class runs only when it is used, so does whatever its marks ask for."""
        return self.unit.core.role == "class" and self.language.lazy_classes

    def _marks_old_code(self, mark: Code) -> bool:
        path, marks = spelt(mark), self.language.grammar.marks
        for code in self.names.mentions(last_word(path), self.file.root, new=False):
            old = next((each for each in code.ancestors() if each.kind in marks), None)
            unit = old and self.file.unit_at(old)
            if old and unit and spelt(old) == path and unit.role == self.unit.role != "hook":
                return True
        return False

    def _value(self, code: Code) -> Iterator[Doubt]:
        """Whoever is given a function may call it."""
        parent = code.parent
        if self.language.lazy_classes and not self.names.binding(code):
            yield from self._construct(code)
        if call_of(code) or (parent and parent.has_part("object", code)):
            return
        if not self.names.binding(code) and self._can_abort(self.names.resolve(code).path):
            yield Doubt(f"New code hands on {code.text} as this file loads.", code, _KINDS)

    def _can_abort(self, path: str) -> bool:
        aborts = self.language.hazards.aborts
        return re.sub(r"\.(__call__|call|apply|bind)$", "", path) in aborts

    def _handed_on(self, given: Code) -> Iterator[Doubt]:
        """Callbacks, and the file's own definitions, that a call may run."""
        aborts = self.language.hazards.aborts.last_words
        if aborts.isdisjoint(self.names.tree.words):
            return
        pending = [given]
        while pending:
            for code in pending.pop().walk():
                if code.role in ("name", "member") and not is_label(code):
                    if code.enclosing("function") and self.names.resolve(code).path in (
                        self.language.hazards.aborts
                    ):
                        yield Doubt(f"New code can call {code.text} as it loads.", code, _KINDS)
                    binders = self.names.lookup(code) if code.role == "name" else []
                    fresh = {each.binder for each in binders if not each.imported} - self.seen
                    self.seen |= fresh
                    pending += sorted(fresh, key=lambda binder: binder.start)

    def _call(self, call: Code) -> Iterator[Doubt]:
        unit = self.file.unit_at(call)
        if unit and unit.core is call and unit.role in ("test", "group", "hook"):
            yield from self._declaration(unit)
            return
        ref = self.names.resolve(call)
        for given in (*arguments(call), chain(call)[0]):
            yield from self._handed_on(given)
        roles = {each.binder.role for each in ref.bindings}
        if function := self.flow.function_called(call):
            yield from self._enter(function, call)
        elif "class" in roles and "." not in spelt(call):
            yield from self._construct(chain(call)[0])
        elif "type" not in roles and (self._can_abort(ref.path) or not self._only_builds(call)):
            yield Doubt(f"New code calls {spelt(call)} as this file loads.", call, _KINDS)

    def _bare_call(self, name: Code) -> Iterator[Doubt]:
        unit = self.file.unit_at(name)
        is_alone = unit is not None and unit.core is name  # as `private` is
        if function := self.flow.function_named(name):
            yield from self._enter(function, name)
        elif name.text not in self.language.pure and not (is_alone and self._in_new_group(name)):
            yield Doubt(f"New code calls {name.text} as this file loads.", name, _KINDS)

    def _only_builds(self, call: Code) -> bool:
        language, ref = self.language, self.names.resolve(call)
        if self._is_loop(call):
            given = arguments(call)[:1]
            return all(each.role == "function" or each.text in language.pure for each in given)
        if ref.is_among(language.pure) or ref.path in language.tests.pure:
            return True
        owner = receiver(call)
        if owner is not None and not self._is_the_group(owner) and self._is_own(owner):
            return True
        if ref.imported and ref.imported.module not in language.tests.signs:
            builds = call.part("new") or re.fullmatch(r"[A-Z]\w*[a-z]\w*", last_word(ref.path))
            unit = self.file.unit_at(call)
            is_used = unit is not None and unit.core is not call
            if builds or (is_used and (self._in_new_group(call) or self.unit.role == "row")):
                return True
        is_conversion = [each.text for each in arguments(call)] == ["nil"]
        return is_conversion or self._is_called_at_load_already(call) or self._is_package_type(ref)

    def _is_own(self, value: Code) -> bool:
        """Built by new code. An old field is not, even if each test has its own."""
        start, _ = chain(value)
        if start.role in ("name", "label") and not self.running:
            bindings = self.names.lookup(start)
            if not bindings or not all(map(self.names.is_new_binding, bindings)):
                is_result = unwrapped(value).role == "call"  # that call is checked in its turn
                return is_result and self.flow.shared_origin(value) is None
        return self.flow.shared_origin(value) is None

    def _is_package_type(self, ref: Ref) -> bool:
        """A conversion to a type that a test file beside this one declares."""
        if ref.bindings or not self.language.package_scope or not ref.path.isidentifier():
            return False
        directory, version = posixpath.dirname(self.file.path), self.project.new
        paths = (p for p in version.tests_mentioning(ref.path) if posixpath.dirname(p) == directory)
        files = filter(None, map(version.open, paths))
        return any(u.role == "type" and u.name == ref.path for file in files for u in file.top)

    def _is_called_at_load_already(self, call: Code) -> bool:
        """To build a value: what an old statement calls for its effect is no precedent."""
        path, own = spelt(call), self.file.unit_at(call)
        if path.startswith(UNKNOWN) or (own and own.core is call):
            return False
        for code in self.names.mentions(last_word(path), self.file.root, new=False):
            old, unit = code.enclosing("call"), self.file.unit_at(code)
            builds = (
                unit and not unit.routine and unit.role in ("variable", "test", "group", "loop")
            )
            if old and builds and spelt(old) == path:
                return True
        return False

    def _in_new_group(self, code: Code) -> bool:
        unit = self.file.unit_at(code)
        around = unit.lineage() if unit else ()
        return any(
            each is not unit and each.role == "group" and self.names.is_new(each.code)
            for each in around
        )

    def _declaration(self, unit: Unit) -> Iterator[Doubt]:
        """A call that declares a test, a group or a hook."""
        if unit.role == "hook":
            if not self._in_new_group(unit.core):
                yield Doubt("A new hook runs around old tests.", unit.core, ("setup", "disabled"))
            return
        yield from declarer_doubts(unit, self.names)
        if unit.has_unsafe_title:
            yield Doubt("This title may leave other tests out.", unit.title, ("disabled",))
        for options in arguments(unit.core):
            if options not in (unit.title, unit.callback) and self._may_focus(options):
                yield Doubt("These options may leave other tests out.", options, ("disabled",))
        if unit.title is None and spelt(unit.core) in self.language.tests.hook_calls:
            yield Doubt("This can skip other tests.", unit.core, ("disabled",))

    def _may_focus(self, options: Code) -> bool:
        for binding in self.names.lookup(options) if options.role == "name" else ():
            options = binding.value or options
        if options.role != "map":
            return False
        keys = [each.part("key") or each for each in options.children]
        return "only" in words_in(options.raw) or any(
            key.role not in ("name", "label", "string") for key in keys
        )

    def _construct(self, name: Code) -> Iterator[Doubt]:
        """Using one of the file's own classes runs its constructors."""
        for binding in self.names.lookup(name) if name.role == "name" else ():
            body = binding.binder.part("body") if binding.binder.role == "class" else None
            for member in self.file.units(body) if body else ():
                if member.core.role == "function" and member.name in self.language.constructors:
                    yield from self._enter(member.core, name)
                elif self._initialises(member) and member.code not in self.seen_running:
                    self.seen_running.add(member.code)
                    yield from (each._replace(code=name) for each in self.run(member.code))

    def _initialises(self, member: Unit) -> bool:
        """A constructor, an initialiser or a field, in a class that has not run yet."""
        return self.language.lazy_classes and member.role in ("statement", "variable")

    def _enter(self, function: Code, caller: Code) -> Iterator[Doubt]:
        if function in self.running or function.holds(caller):
            yield Doubt("New code calls a function that cannot be followed.", caller, _KINDS)
        elif function not in self.seen_running:
            self.running.append(function)
            doubts = [doubt for body in function.parts("body") for doubt in self.run(body)]
            self.running.pop()
            self.seen_running.add(function)
            yield from (doubt._replace(code=caller) for doubt in doubts[:1])
