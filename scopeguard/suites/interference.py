"""One lint for new code, in a new file or an old one: direct changes to what old tests share.

It claims no more. What a function in another file does, when new code calls it, is for `verify`.
"""

from collections.abc import Iterator
from functools import cache, cached_property

from scopeguard.suites.changes import Doubt
from scopeguard.suites.flow import Flow
from scopeguard.suites.globs import Globs
from scopeguard.suites.language import Language
from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code, words_in
from scopeguard.suites.syntax.expressions import (
    arguments,
    call_of,
    call_taking,
    is_label,
    last_word,
    outside_functions,
    receiver,
    spelt,
    targets,
    wrapped,
)
from scopeguard.suites.undoing import Undoing

# A library's own functions have such names too: `calc.add(1, 2)` changes nothing.
_COMMON_VERBS = ("add", "set", "delete", "remove", "insert", "sort", "reverse", "put", "discard")
_KINDS = ("interference",)


@cache
def watched_words(language: Language) -> frozenset[str]:
    found = language.hazards
    tables = [
        found.forbidden,
        found.file_wide,
        found.called,
        found.at_load,
        found.setters,
        found.mutators,
    ]
    tables += [found.getters, language.tests.hook_calls, *(calls for calls, _ in found.lasting)]
    return frozenset().union(*(table.last_words for table in tables))


class Lint:
    def __init__(self, names: Names, alone: bool) -> None:
        """The file is `alone` if its runner gives it modules and globals of its own."""
        self.names, self.file, self.hazards = names, names.file, names.language.hazards
        self.flow, self.undoing = Flow(names), Undoing(names, alone)

    def check(self, region: Code) -> Iterator[Doubt]:
        for written in self.names.tree.write_targets(region):
            for target in targets(written):
                yield from self._check_write(target)
        words = self.names.tree.words if region.parent is None else words_in(region.raw)
        uses: list[Code] = []
        for word in sorted(words & watched_words(self.names.language)):
            uses += filter(None, map(self._use_of, self.names.mentions(word, region)))
        for use in dict.fromkeys(uses):
            yield from self._check_import(use) if use.enclosing("import") else self._check_use(use)
        if self.names.language.open_functions and not self.names.all_new:
            for code in region.walk():
                if code.role == "name":
                    yield from self._check_old_name(code)
        yield from self._check_open_patches(region)

    def _check_write(self, target: Code) -> Iterator[Doubt]:
        if target.role == "name":
            bindings = self.names.lookup(target)
            declares = target.parent is not None and target.parent.part("outer") is not None
            if declares:
                bindings = self.names.declared(self.file.root, target.text)
                shared = not self.names.all_new and not (
                    bindings and all(map(self.names.is_new_binding, bindings))
                )
            elif target.parent and target.parent.part("in_place") and bindings:
                shared = self.flow.shared_origin(target) is not None and self._holds_list(target)
            elif bindings:
                shared = any(self.flow.is_shared_binding(each, target) for each in bindings)
            else:
                shared = target.text not in self.hazards.private
        else:
            inner = target.part("object") or target.part("inner")
            shared = inner is not None and self._is_shared(inner, target)
        if shared:
            yield from self._changes(target, target)

    def _holds_list(self, target: Code) -> bool:
        """`a += b` changes a list where it is, but makes a new number or string."""
        value = target.parent and target.parent.part("value")
        return value is not None and value.role in ("list", "map", "name", "call")

    def _is_shared(self, code: Code, whole: Code) -> bool:
        if self.flow.shared_origin(code):
            return True
        # A new member of `window` is the test's own; one that old code names is not.
        root = spelt(code).partition(".")[0]
        if root not in self.hazards.private or self.names.language.instance_fields:
            return False
        old = self.names.mentions(last_word(spelt(whole)), self.file.root, new=False)
        return not self.names.resolve(code).bindings and any(True for _ in old)

    def _changes(self, changed: Code, at: Code) -> Iterator[Doubt]:
        unit = self.file.unit_at(at)
        if at.enclosing("script") or (unit and self.hazards.is_excused(unit.code)):
            return
        if not self.undoing.is_undone(changed, at):
            what = " ".join(changed.text.split())
            yield Doubt(f"New code changes {what}, which other tests share.", at, _KINDS)

    def _use_of(self, word: Code) -> Code | None:
        """The expression that a watched word completes."""
        parent = word.parent
        if parent is None or word.role not in ("name", "label", "string"):
            return None
        if parent.role in ("member", "index", "call"):
            is_end = parent.has_part("name", word) or parent.has_part("key", word)
            if is_end or parent.role == "index":  # `process[name]` is watched by its start
                return parent
        if word.role == "string" or is_label(word) or parent.has_part("name", word):
            return None
        return (call_of(word) if word.text in self.hazards.getters else None) or word

    def _check_import(self, word: Code) -> Iterator[Doubt]:
        """A forbidden name, brought in under another."""
        statement = word.enclosing("import")
        for each in self.file.imports(statement) if statement else ():
            if each.member == word.text != each.name and each.path in self._forbidden:
                yield Doubt(f"New code can steer other tests with {each.path}.", word, _KINDS)

    def _check_use(self, code: Code) -> Iterator[Doubt]:
        hazards = self.hazards
        if code.enclosing("script"):
            return
        ref = self.names.resolve(code)
        path = ref.path
        call = code if code.role == "call" else call_of(code)
        is_own = bool(ref.bindings) and all(
            binding.binder.role in ("function", "class") for binding in ref.bindings
        )
        if is_own and "." not in path:
            return
        is_called = call is not None and path in hazards.called and not self.names.all_new
        if call and path in hazards.aborts and path in self.names.language.tests.hook_calls:
            # Called from a test, a hook may still join the group around it.
            unit = self.file.unit_at(call)
            in_test = unit and unit.routine and unit.routine.role == "test"
            is_called = bool(in_test and unit and unit.role == "hook" and unit.callback)
        if (
            path in self._forbidden
            or is_called
            or (path in hazards.at_load and self.runs_at_load(code))
        ):
            yield Doubt(f"New code can stop or steer other tests with {path}.", code, _KINDS)
        elif path in hazards.setters and (ref.imported or not ref.bindings):
            taker = call or call_taking(code)
            given = arguments(taker) if taker else []
            changed = given[:1] if call else [each for each in given if each is not code]
            if taker is None or any(map(self.flow.shared_origin, changed)):
                yield from self._changes(changed[0] if changed else code, taker or code)
        elif last_word(path) in hazards.mutators and "." in path:
            owner = receiver(code) if code.role == "call" else code.part("object")
            if owner and self._mutates(owner, last_word(path), call):
                yield from self._changes(owner, call or code)
        for calls, undo in hazards.lasting:
            if (
                path in calls
                and call
                and self._lasts(call)
                and not self.undoing.is_stopped(call, undo)
            ):
                yield Doubt(f"New code calls {path} and does not undo it.", call, _KINDS)

    @cached_property
    def _forbidden(self) -> Globs:
        if self.names.all_new:
            return self.hazards.forbidden
        return self.hazards.forbidden + self.hazards.file_wide

    def _mutates(self, owner: Code, method: str, call: Code | None) -> bool:
        origin = self.flow.shared_origin(owner)
        if origin is None:
            return False
        ref = self.names.resolve(owner)
        if origin.role != "name" or (ref.bindings and not ref.imported):
            return True
        # From another file it may be a module, or any object. Only its name can tell.
        name = last_word(ref.path)
        if name.isupper() or name.startswith("_") or ref.path in self.hazards.shared:
            return True
        is_module = ref.imported is not None and not ref.imported.member and owner.role == "name"
        unit = self.file.unit_at(call) if call else None
        is_discarded = call is None or (unit is not None and unit.core is call)
        return is_discarded and not is_module and method not in _COMMON_VERBS

    def _lasts(self, call: Code) -> bool:
        """A spy on the test's own object, or on the console, harms no other."""
        given = arguments(call)[:1]
        if not given or given[0].role not in ("name", "member") or len(arguments(call)) < 2:
            return True
        is_spy = arguments(call)[1].role == "string" and "env" not in spelt(call).lower()
        return not is_spy or self.flow.shared_origin(given[0]) is not None

    def _check_old_name(self, use: Code) -> Iterator[Doubt]:
        """An old test that is handed on can be marked. An old iterator can be used up."""
        bindings = [] if is_label(use) else self.names.lookup(use)
        if not bindings or self.names.is_new_binding(old := bindings[-1]) or old.scope.parent:
            return
        unit, value = self.file.unit_at(old.code), old.value
        if value and (value.part("lazy") or spelt(value) in self.hazards.iterators):
            yield Doubt(f"New code can use up {old.name}, which old tests read.", use, _KINDS)
        if unit is None or unit.role not in ("test", "group"):
            return
        if use.parent and use.parent.role == "member":
            use = use.parent
            if last_word(spelt(use)) not in self.names.language.tests.test_names:
                return
        owner, taker = use.enclosing("class"), call_taking(use)
        is_base = owner is not None and owner.has_part("base", use)
        if not (is_base or call_of(use) or (taker and spelt(taker) == "super")):
            yield Doubt(f"New code hands on {use.text}, so it can be marked.", use, _KINDS)

    def _check_open_patches(self, region: Code) -> Iterator[Doubt]:
        """A fixture that outlasts its test waits at its `yield` while later tests run."""
        if not self.names.language.long_lived or "scope" not in self.names.tree.words:
            return
        for offset in self.names.offsets("yield", region):
            pause = self.names.tree.at(offset)
            for context in (code for code in pause.ancestors() if code.role == "context"):
                calls = (c for value in context.parts("value") for c in outside_functions(value))
                patches = any(c.role == "call" and spelt(c) in self.hazards.guards for c in calls)
                if patches and self.undoing.outlasts_tests(pause):
                    yield Doubt("A new fixture keeps a patch on for other tests.", context, _KINDS)

    def runs_at_load(self, code: Code, callers: int = 5) -> bool:
        """At the top of the file, or in one of its functions that is called from there."""
        function = next(
            (
                each
                for each in code.ancestors()
                if each.role == "function" and any(body.holds(code) for body in each.parts("body"))
            ),
            None,
        )
        if function is None:
            return code.enclosing("script") is None and self.names.language.runs_at_load
        unit = self.file.unit_at(function)
        if unit and unit.callback is function and unit.role in ("group", "loop"):
            return self.runs_at_load(unit.code, callers)
        name = function.part("name") or (function.parent and function.parent.part("binds"))
        binding = name and self.names.binding(name)
        uses = [function, *(self.names.uses(binding) if binding else ())]
        calls = (call_of(use) or (wrapped(use) if _is_mark(use) else None) for use in uses)
        return callers > 0 and any(call and self.runs_at_load(call, callers - 1) for call in calls)


def _is_mark(code: Code) -> bool:
    return wrapped(code).kind in code.tree.grammar.marks
