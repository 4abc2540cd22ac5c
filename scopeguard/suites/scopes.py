"""Where a file declares its names, and which declarations a name may refer to."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from scopeguard.suites.language import Import
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import targets, unwrapped, whole_pattern, wrapped
from scopeguard.suites.units import SuiteFile, Unit

_DEFINITIONS = ("function", "class", "type")
_OPAQUE = (*_DEFINITIONS, "import")  # nothing inside one binds a name outside it
_BINDER_DEPTH = 3  # as in `with a as (b, c)`
_WORDS = ("name", "label")


class Binding(NamedTuple):
    name: str
    code: Code  # where the name is spelt
    binder: Code  # the definition, variable, loop, parameter list or import
    scope: Code
    imported: Import | None = None

    @property
    def value(self) -> Code | None:
        """What it is given, or taken out of."""
        value = self.binder.part("value")
        while value and value.role == "variable":  # `a = b = 1`
            value = value.part("value")
        return value and unwrapped(value)

    @property
    def is_whole(self) -> bool:
        """Whether it is given the value itself, and not a part of it."""
        return (
            self.binder.role != "loop"
            and len([*targets(whole_pattern(self.code))]) == 1
            and (self.binder.has_part("binds", self.code) or wrapped(self.code) is not self.code)
        )


def inside(code: Code, offsets: list[int]) -> list[int]:
    return offsets[bisect_left(offsets, code.start) : bisect_left(offsets, code.end)]


class Scopes:
    def __init__(self, file: SuiteFile) -> None:
        self.file, self.tree, self.language = file, file.tree, file.language
        self._declared: dict[tuple[Code, str], list[Binding]] = {}
        self._bodies: dict[Code, list[tuple[int, int]]] = {}  # of a scope's definitions, so far

    def offsets(self, word: str, within: Code) -> list[int]:
        return inside(within, self.tree.offsets(word))

    def binding(self, name: Code) -> Binding | None:
        """What this place declares, if it declares its name."""
        if name.role not in _WORDS or name.parent is None:
            return None
        pattern = whole_pattern(name)
        for binder in islice(pattern.ancestors(), _BINDER_DEPTH):
            if binder.role in _DEFINITIONS and binder.has_part("name", name):
                find = self._scope_of if binder.part("hoists") else self._scope_around
                return Binding(name.text, name, binder, find(binder))
            if binder.has_part("binds", pattern) or binder.has_part("binds", name):
                return Binding(name.text, name, binder, self._scope_of(binder))
        return None

    def _scope_around(self, code: Code) -> Code:
        scopes = self.tree.grammar.scopes
        return next((each for each in code.ancestors() if each.kind in scopes), self.file.root)

    def _scope_of(self, binder: Code) -> Code:
        if binder.part("hoists") or (binder.parent and binder.parent.part("hoists")):
            return binder.enclosing("function") or self.file.root
        return binder if binder.kind in self.tree.grammar.scopes else self._scope_around(binder)

    def declared(self, scope: Code, name: str) -> list[Binding]:
        if (scope, name) not in self._declared:
            found = (each for each in self._candidates(scope, name) if each.scope is scope)
            self._declared[scope, name] = list({each.code: each for each in found}.values())
        return self._declared[scope, name]

    def _candidates(self, scope: Code, name: str) -> Iterator[Binding]:
        bodies = self._bodies.setdefault(scope, [])
        for offset in self.offsets(name, scope):
            index = bisect_right(bodies, (offset, scope.end))
            if index and offset < bodies[index - 1][1]:
                continue
            outer = self._definition_at(scope, offset)
            body = outer and outer.part("body")
            if outer and body and body.start <= offset < body.end:
                insort(bodies, (body.start, outer.end))
            elif outer and outer.role == "import":
                yield from (each for each in self._imported(outer) if each.name == name)
            elif (binding := self.binding(self.tree.at(offset))) and binding.name == name:
                yield binding

    def _definition_at(self, scope: Code, offset: int) -> Code | None:
        """The outermost definition or import in a scope that holds this place."""
        grammar, code = self.tree.grammar, scope
        target = scope.node.named_descendant_for_byte_range(offset, offset + 1)
        while target and (node := code.node.child_with_descendant(target)):
            # Only a scope or a statement can be one, so others need no role.
            is_statement = code.kind in grammar.blocks or code.kind in grammar.flat
            code = code.child(node)
            if (is_statement or code.kind in grammar.scopes) and code.has_role(*_OPAQUE):
                return code
            if node == target:
                break
        return None

    def _imported(self, statement: Code) -> list[Binding]:
        scope = self._scope_around(statement)
        names = self.file.imports(statement)
        return [Binding(each.name, each.code, statement, scope, each) for each in names]

    def lookup(self, name: Code) -> list[Binding]:
        """Every binding that a name may refer to."""
        text, in_function = name.text, False
        if self.tree.text[name.start - 1 : name.start] == b"\\":
            return []  # PHP's `\A` is the global one
        inner: list[Binding] = []
        for scope in name.ancestors():
            if scope.kind not in self.tree.grammar.scopes and scope.parent:
                continue
            if scope.role != "class" or self.language.class_scope or not in_function:
                found = self.declared(scope, text)
                if scope.parent and not self.language.hoists and scope.enclosing("function"):
                    found = [each for each in found if each.code.start <= name.start]
                if inner:
                    found = [each for each in found if each.binder.part("outward")]
                if found and not all(each.binder.part("outward") for each in found):
                    return found
                inner = found or inner
            if inner and scope.part("name"):
                break  # a named function or a class sees no locals from outside
            in_function = in_function or scope.role == "function"
        return inner

    def bound_by(self, unit: Unit) -> list[Binding]:
        """The names that a statement gives to the code around it."""
        if unit.core.role == "import":
            own = self._imported(unit.core)
            return [each for each in own if each.name and unit.imported in (None, each.imported)]
        found: list[Binding] = []
        for code in unit.code.search(*_OPAQUE, *_WORDS, enter=lambda each: each.role in _WORDS):
            name = code.part("name") if code.role in _DEFINITIONS else code
            if code.role == "import":
                found += self._imported(code)
            elif name and (binding := self.binding(name)):
                found.append(binding)
        return [each for each in found if each.name and each.scope.depth < unit.code.depth]
