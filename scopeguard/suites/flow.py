"""Follows a value back through variables, containers, helpers, rows and fixtures, to learn
whether old tests can see it too."""

import re
from collections.abc import Iterator
from functools import cached_property

from scopeguard.suites.names import Names
from scopeguard.suites.scopes import Binding
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import (
    UNKNOWN,
    arguments,
    call_of,
    call_taking,
    key_of,
    last_word,
    outside_functions,
    receiver,
    spelt,
    targets,
    unwrapped,
    whole_pattern,
    wrapped,
)
from scopeguard.suites.units import Unit

Keys = tuple[str, ...]  # the members or items that are yet to be taken from a value
Value = tuple[Code, Keys]

_MAX_KEYS = 6


class Flow:
    def __init__(self, names: Names) -> None:
        self.names, self.file, self.language = names, names.file, names.language
        self._own: set[Value] = set()
        self._followed: set[Value] = set()  # variables that have led to nothing shared, so far

    def shared_origin(self, code: Code) -> Code | None:
        """The place where the object that this stands for comes from old tests' reach, if any."""
        pending: list[Value] = [(code, ())]
        seen: set[Value] = set()
        while pending:
            value = pending.pop()
            if value in seen or value in self._own:
                continue
            seen.add(value)
            code, keys = unwrapped(value[0]), value[1][:_MAX_KEYS]
            if self._is_shared(code):
                self._followed.clear()
                return code
            pending += self._sources(code, keys)
        self._own |= seen
        return None

    def _is_shared(self, code: Code) -> bool:
        hazards = self.language.hazards
        if code.role in ("member", "call") and spelt(code) in hazards.shared:
            return not self._is_new_class(code)
        if code.role == "member" and code.part("static"):
            owner = code.enclosing("class")
            bindings = self.names.declared(owner, key_of(code)) if owner else []
            return not (bindings and all(map(self.names.is_new_binding, bindings)))
        if code.role == "call":
            # The class of a test's own object is that of the old tests beside it.
            given = arguments(code)[:1] if spelt(code) in hazards.views else []
            return any(each.text in self.language.selves for each in given)
        if code.role != "name" or code.text in self.language.selves:
            return False
        bindings = self.names.lookup(code)
        if code.text in hazards.shared:
            return True
        if not bindings:
            return code.text not in hazards.private
        if (bindings[0].code, ()) in self._followed and self.names.is_new(bindings[0].code):
            return False
        return any(self.is_shared_binding(binding, code) for binding in bindings)

    def is_shared_binding(self, binding: Binding, use: Code) -> bool:
        if binding.imported:
            return True
        if binding.binder.role == "parameters":
            return self._is_lasting_fixture(binding)
        if self.names.is_new(binding.code):
            return False
        unit = self.file.unit_at(binding.code)
        if unit is None or unit.routine is None:
            return not (unit and self._is_instance_field(binding, unit))
        if not self.names.is_new(use):
            return False  # a helper's own, made anew by each call
        # An old local is shared with the old subtests and callbacks that use it.
        home = binding.code.enclosing("function")
        users = self.names.uses(binding, new=False)
        return any(
            code.enclosing("function") is not home or code.start > use.start for code in users
        )

    def _is_new_class(self, code: Code) -> bool:
        """Ruby's `self.class`, in a class or a group that the patch adds."""
        unit = self.file.unit_at(code) if code.text == "self.class" else None
        owner = unit and unit.routine and unit.routine.parent
        return owner is not None and self.names.is_new(owner.code)

    def _is_instance_field(self, binding: Binding, unit: Unit) -> bool:
        """Of an object that the runner makes anew for each test."""
        language, owner = self.language, binding.code.enclosing("class", "companion")
        if not (language.instance_fields and binding.binder.role == "variable"):
            return False
        is_static = owner is None or owner.part("static") or binding.binder.part("outward")
        return not (is_static or self._has_one_instance or re.search(rb"\bstatic\b", unit.raw))

    @cached_property
    def _has_one_instance(self) -> bool:
        """By a word that says so, or because a constructor declares the tests."""
        language, tests = self.language, self.file.tests()
        is_spec = language.lazy_classes and any(test.core.role == "call" for test in tests)
        return is_spec or not language.one_instance.last_words.isdisjoint(self.names.tree.words)

    def _sources(self, code: Code, keys: Keys) -> Iterator[Value]:
        if code.role == "name":
            bindings = self.names.lookup(code)
            if bindings and (bindings[0].code, keys) not in self._followed:
                self._followed.add((bindings[0].code, keys))
                yield from (value for each in bindings for value in self._given(each, keys))
                yield from self._assigned(bindings[0], keys)
        elif code.role in ("member", "index"):
            yield from ((value, keys) for value in self.names.values_of(code))
            yield from ((inner, (key_of(code), *keys)) for inner in code.parts("object"))
        elif code.role in ("wrapper", "choice") or (code.role == "copy" and keys):
            yield from ((inner, keys) for inner in code.parts("inner"))
        elif code.role in ("variable", "assign"):
            yield from ((inner, keys) for inner in code.parts("value"))
        elif code.role in ("list", "map") and keys:
            yield from _items(code, keys)
        elif code.kind in code.tree.grammar.patterns:  # `return a, b`
            yield from ((inner, keys[1:]) for inner in code.children)
        elif code.role == "call":
            yield from self._results(code, keys)

    def _results(self, call: Code, keys: Keys) -> Iterator[Value]:
        if spelt(call) in self.language.hazards.views:
            inner = next(iter(arguments(call)), receiver(call))
            yield from [(inner, keys)] if inner else []
        elif function := self.function_called(call):
            yield from ((result, keys) for result in _returned(function))

    def function_called(self, call: Code) -> Code | None:
        """If it is one of this file's."""
        callee = call.part("callee") or (None if call.part("object") else call.part("name"))
        return self.function_named(callee) if callee else None

    def function_named(self, code: Code) -> Code | None:
        code = unwrapped(code)
        for binding in self.names.lookup(code)[-1:] if code.role == "name" else ():
            code = binding.binder if binding.binder.role == "function" else binding.value or code
        return code if code.role == "function" else None

    def _given(self, binding: Binding, keys: Keys) -> Iterator[Value]:
        if binding.binder.role == "parameters" or (
            binding.binder.has_part("binds", binding.code) and (binding.binder.role == "function")
        ):
            yield from self._passed(binding, keys)
        elif value := binding.value:
            yield from _taken(binding.code, binding.binder, value, keys)

    def _assigned(self, binding: Binding, keys: Keys) -> Iterator[Value]:
        for use in self.names.uses(binding):
            pattern = whole_pattern(use)
            writer = pattern.parent
            if writer and writer.role == "assign" and writer.has_part("writes", pattern):
                for value in writer.parts("value"):
                    yield from _taken(use, writer, value, keys)

    def _passed(self, parameter: Binding, keys: Keys) -> Iterator[Value]:
        """What the file's own calls, rows and fixtures give to a parameter."""
        function = parameter.scope
        listed = [t.text for each in parameter.binder.parts("binds") for t in targets(each)]
        position = listed.index(parameter.name) if parameter.name in listed else 0
        for use in self.names.references(function):
            if call := call_of(use):
                for index, given in enumerate(arguments(call)):
                    if given.role == "pair" and key_of(given) == parameter.name:
                        yield from ((value, keys) for value in given.parts("value"))
                    elif index == position or given.role == "copy":
                        yield given, keys
            elif (call := call_taking(use)) and last_word(spelt(call)) in self.language.loops:
                yield from ((each, (UNKNOWN, *keys)) for each in [receiver(call)] if each)
        unit = self.file.unit_at(function)
        if unit and unit.core is function and unit.role in ("test", "fixture", "hook"):
            yield from self._from_rows(unit, parameter.name, keys)
            if fixture := self._fixture(parameter):
                yield from ((result, keys) for result in _returned(fixture.core))

    def _from_rows(self, test: Unit, name: str, keys: Keys) -> Iterator[Value]:
        for mark in map(unwrapped, test.marks):
            given = arguments(mark) if mark.role == "call" else []
            columns = re.findall(r"\w+", given[0].text) if len(given) > 1 else []
            if name in columns:
                column = (str(columns.index(name)),) if len(columns) > 1 else ()
                yield given[1], (UNKNOWN, *column, *keys)

    def _fixture(self, parameter: Binding) -> Unit | None:
        for scope in parameter.scope.ancestors():
            if scope.role == "class" or scope.parent is None:
                for binding in self.names.declared(scope, parameter.name)[-1:]:
                    unit = self.file.unit_at(binding.code)
                    return unit if unit and unit.role in ("fixture", "hook") else None
        return None

    def _is_lasting_fixture(self, parameter: Binding) -> bool:
        """One value serves old tests and new."""
        fixture = None if self.names.all_new else self._fixture(parameter)
        if fixture is None or self.names.is_new(fixture.code):
            return False
        return fixture.marks_match(self.language.long_lived)


def _taken(target: Code, binder: Code, value: Code, keys: Keys) -> Iterator[Value]:
    pattern = whole_pattern(target)
    looped = binder.role == "loop" or binder.part("looped") is not None
    keys = (UNKNOWN, *keys) if looped else keys
    patterns = target.tree.grammar.patterns
    if pattern is not target and value.kind in patterns:
        # `a, b = c, d`
        pairs = zip(pattern.children, value.children, strict=False)
        yield from ((given, keys) for taken, given in pairs if taken.holds(target))
    elif pattern in (target, wrapped(target)) or (looped and binder.part("looped")):
        yield value, keys
    else:
        yield value, (UNKNOWN, *keys)


def _items(container: Code, keys: Keys) -> Iterator[Value]:
    key, rest = keys[0], keys[1:]
    for index, item in enumerate(map(unwrapped, container.children)):
        if item.role == "copy":
            yield from ((inner, keys) for inner in item.parts("inner"))
        elif item.role == "pair":
            if key in (UNKNOWN, key_of(item)):
                yield from ((value, rest) for value in item.parts("value"))
        elif key in (UNKNOWN, str(index) if container.role == "list" else item.text):
            yield item, rest


def _returned(function: Code) -> Iterator[Code]:
    for body in function.parts("body"):
        if body.role != "block":
            yield body
        for code in outside_functions(body, "exit", "pause"):
            yield from code.children
