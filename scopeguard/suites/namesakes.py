"""A new name that old code in other files sees without importing it.

It may add to an old class, as Ruby's and C#'s can be declared twice, or be found in place of
something further out.
"""

import re
from collections.abc import Iterator

from scopeguard.suites.changes import Doubt
from scopeguard.suites.constructs import all_constructs
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import FullName
from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import is_label, spelt
from scopeguard.suites.units import SuiteFile, Unit

_DECLARED = ("shared", "reopened", "member")


def namesake_doubts(found: dict[str, list[Code]], edit: Edit) -> Iterator[Doubt]:
    search = _Search(edit)
    checks = {
        "shared": search.shared,
        "reopened": search.reopened,
        "member": search.member,
        "extension": search.extension,
        "local": search.local,
    }
    for capture, check in checks.items():
        for code in found.get(capture, ()):
            if effect := check(code):
                yield Doubt(f"The new {_words(code)[-1]} {effect}.", code, ("interference",))


def _words(name: Code) -> FullName:
    """Of `a.b`, `A::B` or `A\\B`; or the one word of a symbol or a string."""
    if name.role == "string":
        return (name.unquoted.lstrip(":"),)
    return tuple(re.split(r"\s*(?:\.|::|\\)\s*", name.text.strip(":\\`")))


class _Search:
    def __init__(self, edit: Edit) -> None:
        self.edit, self.file, self.language = edit, edit.new, edit.language
        self.baseline = edit.project.old

    def shared(self, code: Code) -> str | None:
        if self._exists(code):
            return "is declared already, and this replaces it or adds to it"
        return self._hides(code)

    def reopened(self, code: Code) -> str | None:
        """A module may be opened again to hold new classes, which are checked by themselves."""
        unit = self.file.unit_at(code)
        members = unit.children if unit else []
        if members and all(each.role in ("class", "group", "variable") for each in members):
            return None if self._exists(code) else self._hides(code)
        return self.shared(code)

    def member(self, code: Code) -> str | None:
        unit, name = self.file.unit_at(code), _words(code)[-1]
        blocks = all_constructs(self.file).get("anonymous", ())
        if unit is None or any(block.holds(code) for block in blocks):
            return None
        if unit.routine and unit.core.part("static"):
            return None  # of the one object that this test runs on
        around = list(unit.lineage())[1:]
        owner = next((u for u in around if u.role == "group" or u.core.role == "class"), None)
        if owner is None:
            return self.shared(code)
        if self.edit.names.is_new(owner.code):
            return None
        if self._is_reserved(name, is_bound=not unit.routine and unit.title is code):
            return "means something to the runner"
        for file in self._files(name, with_own=True):
            if any(_is_mixed_in(use, file) for use in _mentions(name, file)):
                return f"can override the {name} of {file.path}"
        if self.language.ignores_case:
            return self._differs_in_case(name)
        if owner.core.role == "class" and self._exists(code):
            return "replaces an old one"
        return None if unit.role == "test" else self._overrides(code, unit, owner)

    def extension(self, code: Code) -> str | None:
        """It may fit old calls better than the method that they call now."""
        name = _words(code)[-1]
        unit = self.file.unit_at(code)
        is_private = unit is not None and re.match(self.language.private, unit.head)
        is_local = is_private or code.enclosing("import")
        for file in [self.edit.old] if is_local else self._files(name, with_own=True):
            if any(use.role == "name" for use in _mentions(name, file)):
                return f"can be called in place of the {name} that {file.path} calls"
        return None

    def local(self, code: Code) -> str | None:
        """What `fresh_names` cannot see: another spelling, or a name in a file that is loaded."""
        old, name = self.edit.old, code.text
        if self.edit.is_new:
            return None
        if not self.language.ignores_case:
            is_taken = self.language.declares((name,), old.path, self.baseline)
            return "can replace one that this file loads" if is_taken else None
        others = (word for word in old.tree.words if word.lower() == name.lower() and word != name)
        uses = (use for word in sorted(others) for use in _mentions(word, old))
        free = (use for use in uses if not is_label(use) and not self.edit.old_names.binding(use))
        return next((f"hides {use.text}" for use in free if not use.enclosing("import")), None)

    def _is_reserved(self, name: str, is_bound: bool) -> bool:
        """What `fresh_names` cannot see: another spelling, or a member that binds no name."""
        words = self.language.reserved + self.language.tests.hook_names
        if self.language.ignores_case and name not in words:
            return name.lower() in {word.lower() for word in words.last_words}
        return not is_bound and name in words

    def _differs_in_case(self, name: str) -> str | None:
        for spelling in sorted(self.baseline.spellings(name) - {name}):
            for file in self._files(spelling, with_own=True):
                uses = _mentions(spelling, file)
                if any(use.parent and use.parent.has_part("name", use) for use in uses):
                    return f"can override {spelling}"
        return None

    def _overrides(self, code: Code, unit: Unit, owner: Unit) -> str | None:
        """A helper in an old group, which may have mixed in another of that name."""
        name, names = _words(code)[-1], self.edit.names
        if unit.routine or unit.title is not code:
            old = names.mentions(name, owner.code, new=False)
            if any(_words(use)[-1] == name and not is_label(use) for use in old):
                return "hides one that old code uses"
        is_used = any(use is not code for use in names.mentions(name, owner.code))
        if not unit.routine and not is_used and owner.core.role != "class":
            return "is not used here, so it may be for other code to call"
        return self._hides(code) if owner.core.role == "class" else None

    def _exists(self, code: Code) -> bool:
        full = self._full_name(code, self.file)
        # `class A::B` inside a module may mean the `A` outside it.
        meanings = {full, _words(code)} if len(_words(code)) > 1 else {full}
        if any(self.language.declares(each, self.file.path, self.baseline) for each in meanings):
            return True
        for spelling in self._spellings(full[-1]):
            for file in self._files(spelling, self._looks_at_home(code, spelling)):
                declared = (c for kind in _DECLARED for c in all_constructs(file).get(kind, ()))
                alike = (c for c in declared if _words(c)[-1] == spelling)
                places = (self._full_name(c, file)[:-1] for c in alike if not _is_in_group(c, file))
                if any((*place, full[-1]) in meanings for place in places):
                    return True
        return False

    def _looks_at_home(self, code: Code, spelling: str) -> bool:
        """Unless `fresh_names` has searched the name's own file."""
        binding = self.edit.names.binding(code)
        return not (binding and binding.name == spelling and binding.scope is self.file.root)

    def _hides(self, code: Code) -> str | None:
        *namespace, name = self._full_name(code, self.file)
        for spelling in self._spellings(name):
            for file in self._files(
                spelling, self._looks_at_home(code, spelling), also=namespace[-1:]
            ):
                if self._is_seen(spelling, tuple(namespace), file):
                    return f"can be found in place of the {spelling} that {file.path} uses"
        return None

    def _is_seen(self, name: str, namespace: FullName, file: SuiteFile) -> bool:
        names, dotted = Names(file), ".".join(namespace)
        imports = [unit.imported for unit in file.top if unit.imported]
        if any(each.path == f"{dotted}.{name}" for each in imports):
            return True
        is_imported = any(each.member == "*" and each.path == dotted for each in imports)
        for use in _mentions(name, file):
            if is_label(use):
                if use.parent and namespace and f"{namespace[-1]}.{name}" in spelt(use.parent):
                    return True
                continue
            is_free = use.role == "name" and not names.lookup(use) and not use.enclosing("import")
            is_inside = self._namespace(use, file)[: len(namespace)] == namespace
            if is_free and (is_imported or is_inside):
                return True
        return False

    def _spellings(self, name: str) -> list[str]:
        return sorted(self.baseline.spellings(name)) if self.language.ignores_case else [name]

    def _files(
        self, word: str, with_own: bool = False, also: list[str] | None = None
    ) -> Iterator[SuiteFile]:
        """The baseline's test files that spell a word, and are still there."""
        for path, text in self.baseline.tests_mentioning(word).items():
            if path in self.edit.project.gone or (path == self.edit.old.path and not with_own):
                continue
            if all(each.encode() in text for each in also or ()):
                file = self.baseline.open(path)
                yield from [file] if file and file.language is self.language else []

    def _full_name(self, name: Code, file: SuiteFile) -> FullName:
        is_absolute = name.text.startswith("::")
        return (*(() if is_absolute else self._namespace(name, file)), *_words(name))

    def _namespace(self, code: Code, file: SuiteFile) -> FullName:
        packages = all_constructs(file).get("package", [])
        names = [each for each in packages if each.end <= code.start][-1:]
        for around in reversed(list(code.ancestors())):
            node = around.node.child_by_field_name("name") if around.role == "class" else None
            if node and any(body.holds(code) for body in around.parts("body")):
                names.append(around.find(node))
        return tuple(word for name in names for word in _words(name))


def _mentions(word: str, file: SuiteFile) -> Iterator[Code]:
    return (code for code in Names(file).mentions(word, file.root) if code.text.strip("`") == word)


def _is_in_group(code: Code, file: SuiteFile) -> bool:
    """A method that only the tests of one `describe` have."""
    return code in all_constructs(file).get("member", ()) and any(
        around.role == "call" for around in code.ancestors()
    )


def _is_mixed_in(use: Code, file: SuiteFile) -> bool:
    """Whether a module or a trait defines this, or shared examples use it."""
    unit = file.unit_at(use)
    if unit and unit.title is use and unit.parent and unit.parent.core.part("mixin"):
        return unit.core.role == "function"
    return not is_label(use) and any(c.role == "call" and c.part("mixin") for c in use.ancestors())
