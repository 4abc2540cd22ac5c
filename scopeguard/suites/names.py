"""What the names in a file refer to, and which of its code is new."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import Import
from scopeguard.suites.scopes import Binding, Scopes, inside
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import (
    UNKNOWN,
    arguments,
    call_of,
    chain,
    is_label,
    key_of,
    unwrapped,
    whole_pattern,
)
from scopeguard.suites.units import SuiteFile, Unit

_MAX_ALIASES = 8


class Ref(NamedTuple):
    path: str  # dotted, with imports and aliases resolved; a call's is that of what it calls
    bindings: list[Binding]  # of the name that the path starts from; none if it is not this file's

    @property
    def imported(self) -> Import | None:
        return next((each.imported for each in self.bindings if each.imported), None)

    def is_among(self, table: Globs) -> bool:
        """`*.split` stands for a method of any value, and not for a module's own `split`."""
        imported = self.imported
        is_function = imported and self.path.rpartition(".")[0] == imported.path
        if is_function and imported and not imported.name.isupper():
            return any(glob.rpartition(".")[0] != "*" for glob in table.matching(self.path))
        return self.path in table


class Names(Scopes):
    def __init__(self, file: SuiteFile, new: Iterable[Unit] | None = ()) -> None:
        """`new` is what the patch adds to the file: None for all of it."""
        super().__init__(file)
        self.all_new = new is None
        units = list(new or ())
        self._new_imports = {(unit.code, unit.name) for unit in units if unit.imported}
        self._spans = sorted((unit.start, unit.end) for unit in units if not unit.imported)
        self._by_age: dict[str, dict[bool, list[int]]] = {}
        self.called_at_load: dict[tuple[Code, int], bool] = {}  # what timing.py has found

    def is_new(self, code: Code) -> bool:
        return self.is_new_at(code.start)

    def is_new_at(self, offset: int) -> bool:
        index = bisect_right(self._spans, offset, key=lambda span: span[0]) - 1
        return self.all_new or (index >= 0 and offset < self._spans[index][1])

    def is_new_binding(self, binding: Binding) -> bool:
        return self.is_new(binding.code) or (binding.binder, binding.name) in self._new_imports

    def has_new_import(self, statement: Code) -> bool:
        return any(code is statement for code, _ in self._new_imports)

    def is_bare_call(self, code: Code) -> bool:
        """A name that is no variable, where a call needs no parentheses."""
        if not (self.language.bare_calls and code.role == "name" and code.text[:1].islower()):
            return False
        if is_label(code) or call_of(code) or self.binding(code):
            return False
        return all(each.binder.role == "function" for each in self.lookup(code))

    def mentions(self, word: str, within: Code, new: bool | None = None) -> Iterator[Code]:
        """The names, labels and strings that spell a word: all, or the new ones, or the old."""
        found = self.tree.offsets(word) if new is None else self._offsets_by_age(word)[new]
        for code in map(self.tree.at, inside(within, found)):
            if code.kind not in self.tree.grammar.comments:
                yield code

    def is_old_word(self, word: str) -> bool:
        return bool(self._offsets_by_age(word)[False])

    def _offsets_by_age(self, word: str) -> dict[bool, list[int]]:
        """Those in new code under True, and the others under False."""
        if word not in self._by_age:
            found = self._by_age[word] = {False: [], True: []}
            for offset in self.tree.offsets(word):
                found[self.is_new_at(offset)].append(offset)
        return self._by_age[word]

    def resolve(self, code: Code, aliases: int = _MAX_ALIASES) -> Ref:
        path, bindings = self._resolve(code, aliases)
        return Ref(path.removesuffix("()") if unwrapped(code).role == "call" else path, bindings)

    def _resolve(self, code: Code, aliases: int) -> Ref:
        code = unwrapped(code)
        start, rest = chain(code)
        if aliases and start.text in self.language.selves and (field := _first_access(start)):
            values = self.values_of(field)
            path, further = (
                self._resolve(values[0], aliases - 1) if len(values) == 1 else (UNKNOWN, [])
            )
            if not path.startswith(UNKNOWN):
                return Ref(path + rest.removeprefix(f".{key_of(field)}"), further)
        if start.role != "name":
            return Ref((start.text if start.role == "label" else UNKNOWN) + rest, [])
        if rest.startswith("()") and start.text in self.language.hazards.getters and aliases:
            return self._through_getter(start, rest, aliases)
        bindings = self.lookup(start)
        only = bindings[-1] if bindings else None
        if only and only.imported:
            return Ref(only.imported.path + rest, bindings)
        value = only.value if only and only.binder.role != "loop" else None
        if only and value and aliases and not value.holds(start) and len(bindings) == 1:
            path, further = self._resolve(value, aliases - 1)
            if not path.startswith(UNKNOWN):
                return Ref(path + ("" if only.is_whole else f".{_key(only)}") + rest, further)
        return Ref(start.text + rest, bindings)

    def _through_getter(self, getter: Code, rest: str, aliases: int) -> Ref:
        call = getter.enclosing("call")
        given = arguments(call) if call else []
        if not given:
            return Ref(getter.text + rest, [])
        path, bindings = self._resolve(given[0], aliases - 1)
        member = given[1].unquoted if given[1:] and given[1].role == "string" else UNKNOWN
        return Ref(f"{path}.{member}{rest.removeprefix('()')}", bindings)

    def uses(self, binding: Binding, new: bool | None = None) -> Iterator[Code]:
        """The places that refer to a binding's name in its scope, or declare it there again."""
        for code in self.mentions(binding.name, binding.scope, new):
            if code is binding.code or code.role != "name" or is_label(code):
                continue
            found = [] if code.enclosing("import") else self.lookup(code)
            if found and found[0].scope is binding.scope:
                yield code

    def references(self, function: Code) -> list[Code]:
        """A function where it is written, and each place that names it."""
        name = function.part("name") or (function.parent and function.parent.part("binds"))
        binding = name and self.binding(name)
        return [function, *(self.uses(binding) if binding else ())]

    def values_of(self, holder: Code) -> list[Code]:
        """All that is assigned to a variable, or to a field of the test's own object."""
        owner = holder.part("object") if holder.role == "member" else None
        if owner and owner.text in self.language.selves:
            scope = holder.enclosing("class") or self.file.root
            mentions = (code.parent for code in self.mentions(key_of(holder), scope))
            places = [code for code in mentions if code and code.text == holder.text]
        elif holder.role == "name":
            places = [c for b in self.lookup(holder)[:1] for c in (b.code, *self.uses(b))]
        else:
            return []
        writers = ((place, whole_pattern(place).parent) for place in places)
        return [
            value
            for place, writer in writers
            if writer and writer.role in ("variable", "assign")
            for value in writer.parts("value")
            if not value.holds(place)
        ]


def _first_access(start: Code) -> Code | None:
    parent = start.parent
    return (
        parent if parent and parent.role == "member" and parent.has_part("object", start) else None
    )


def _key(binding: Binding) -> str:
    """The member that `{a}` or `{a: b}` takes."""
    key = binding.code.parent and binding.code.parent.part("key")
    return key.unquoted if key else binding.name
