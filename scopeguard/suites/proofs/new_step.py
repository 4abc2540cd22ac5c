"""New steps in an old test: an assertion that only looks, a subtest, or checks after its end."""

import re
from collections.abc import Iterator
from itertools import takewhile

from scopeguard.suites.changes import Change, Doubt, Inserted
from scopeguard.suites.edit import Edit
from scopeguard.suites.loading import declarer_doubts
from scopeguard.suites.proofs.new_declaration import title_doubts
from scopeguard.suites.proofs.new_import import import_doubts
from scopeguard.suites.steps import checks, exit_in, is_caught, passes_by_failing, runs_its_callback
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import call_of, chain, is_label, last_word, spelt
from scopeguard.suites.syntax.fingerprint import fingerprint
from scopeguard.suites.syntax.words import words_in
from scopeguard.suites.units import ROUTINES, Unit

# Matchers that call what they are given, or that count their calls.
_ACTIVE = r"(?i)raise|throw|reject|resolve|warn|panic|eventual|satisf|snapshot|poll|timeout|logs"
_ACTIVE += r"|erroras|assertall|condition|never"
_ACTIVE_TOKEN = r"([-+*/%^&|]|<<|>>)?=|\|\|?|[{?]|return|await|mut|break|continue"
_EFFECTS = ("variable", "assign", "binder", "function", "exit", "pause", "loop", "copy", "effect")


def prove(change: Change, edit: Edit) -> list[Doubt] | None:
    step = change.new if isinstance(change, Inserted) else None
    if isinstance(change, Inserted) and _looks_in_a_callback(change, edit):
        return []
    test = step and step.routine
    if not (isinstance(change, Inserted) and step and test and test.role == "test"):
        return None
    if _takes_the_last_place(change, edit):
        return [Doubt("The step before it counts only while it is last.", None, ("disabled",))]
    if step.role == "test" and not is_caught(step, test):
        doubts = [*title_doubts(step, edit), *_subtest_doubts(step, edit)]
    elif step.block is test.body and _is_after(step, change.last_old, edit):
        doubts = list(_closing_doubts(step, edit))
    elif (_only_looks(step, edit) or _only_names(step, edit)) and not is_caught(step, test):
        doubts = []
    else:
        return None
    if not doubts and passes_by_failing(test, edit.names):
        return [Doubt("The test may be meant to fail.", None, ("disabled",))]
    return doubts


def _looks_in_a_callback(change: Inserted, edit: Edit) -> bool:
    """An assertion in a block that a test runs in place."""
    step, last, names = change.new, change.last_old, edit.names
    around = list(takewhile(lambda unit: unit.role not in ROUTINES, step.lineage()))
    test, callers = around and around[-1].parent, [unit for unit in around[1:] if unit.callback]
    if not (test and test.role == "test" and callers):
        return False
    if edit.language.block_results and not (last and (last.start > step.start or checks(last))):
        return False  # the block would give another value
    plain = [unit.callback for unit in callers if runs_its_callback(unit, names)]
    is_sound = not (is_caught(step, test, plain) or passes_by_failing(test, names))
    return is_sound and _only_looks(step, edit)


def _is_after(step: Unit, last_old: Unit | None, edit: Edit) -> bool:
    if last_old is None or last_old.end <= step.start:
        # Where the last expression is a test's result, a step after it would discard that.
        return not (edit.language.closing and step.parent and "->" in step.parent.head)
    later = (unit for unit in edit.new.units(step.block) if unit.start > step.start)
    return last_old.is_closing and all(
        unit is last_old or edit.names.is_new(unit.code) for unit in later
    )


def _subtest_doubts(subtest: Unit, edit: Edit) -> Iterator[Doubt]:
    yield from declarer_doubts(subtest, edit.names)
    for call in subtest.code.search("call"):
        start, _ = chain(call)
        ends = spelt(call) in edit.language.tests.exits and start.role == "name"
        if ends and not all(map(edit.names.is_new_binding, edit.names.lookup(start))):
            yield Doubt("The new subtest can end the test around it.", call, ("disabled",))


def _closing_doubts(step: Unit, edit: Edit) -> Iterator[Doubt]:
    """The old steps have run. What follows them must not change how the test ends."""
    names = edit.names
    if not edit.block(step.block).ends_with_new_check:
        yield Doubt("It checks nothing.")
    if code := exit_in(step, names):
        yield Doubt("It can change how the test ends.", code, ("disabled", "setup"))
    for binding in names.bound_by(step) if edit.language.hoists or step.role != "variable" else ():
        was_local = any(
            not names.is_new_binding(b) for b in names.declared(binding.scope, binding.name)
        )
        is_early = binding.binder.role == "function" and not edit.language.open_functions
        if (is_early or not was_local) and any(names.uses(binding, new=False)):
            yield Doubt(f"Its {binding.name} hides one that the old steps use.", binding.code)
    if step.imported:
        yield from import_doubts(step, edit)


def _only_names(step: Unit, edit: Edit) -> bool:
    """A type, or a plain value, that only new code uses."""
    names = edit.names
    bindings = names.bound_by(step) if step.role in ("variable", "type") else []
    if not bindings or names.tree.write_targets(step.code):
        return False
    for binding in bindings:
        if len(names.declared(binding.scope, binding.name)) > 1:
            return False
        if any(names.uses(binding, new=False)) or not any(names.uses(binding, new=True)):
            return False
    inside = [code for each in bindings if each.value for code in each.value.walk()]
    reads_locals = any(
        found.scope.parent and not names.is_new_binding(found)
        for code in inside
        if code.role == "name" and not is_label(code)
        for found in names.lookup(code)
    )
    return "await" not in words_in(step.raw) and all(
        _is_observer(code, edit)
        or (names.resolve(code).is_among(edit.language.pure) and not reads_locals)
        if code.role == "call"
        else not _may_act(code) and code.role != "generator"
        for code in inside
    )


def _only_looks(step: Unit, edit: Edit) -> bool:
    """An assertion that binds nothing, and calls only matchers and pure built-ins."""
    found = checks(step)
    if not found or (step.role != "assertion" and not _is_guarded_failure(step)):
        return False
    if re.search(rb"\bawait\b|(?i:snapshot)", step.raw) or edit.names.tree.write_targets(step.code):
        return False
    for code in step.code.walk(lambda each: each.role != "tokens"):
        if _may_act(code) or (code.role == "string" and re.match(r"(?is)r?f.*\{.*\(", code.text)):
            return False
        if code.part("lazy") or _is_unknown_call(code, edit):
            return False
        if code.role == "call" and not _is_observer(code, edit):
            return False
        if code.role == "tokens" and not _tokens_only_look(code, edit):
            return False
    return True


def _may_act(code: Code) -> bool:
    """By its role, or for want of one: a channel's `<-` or a pattern that binds has none."""
    if code.role or not code.children:
        return code.role in _EFFECTS
    return code.kind not in code.tree.grammar.computing


def _is_unknown_call(code: Code, edit: Edit) -> bool:
    is_matcher = code.role == "name" and code.text in edit.language.tests.matchers
    return edit.names.is_bare_call(code) and not (is_matcher and not edit.names.lookup(code))


def _takes_the_last_place(change: Inserted, edit: Edit) -> bool:
    """In a shell, `! a` and `a && b` fail a test only as the last step of their block."""
    last = change.last_old
    if not (edit.language.last_step_decides and last and last.end <= change.new.start):
        return False
    return last.core.role not in ("assertion", "call")


def _is_guarded_failure(step: Unit) -> bool:
    """`if got != want { t.Errorf(...) }`"""
    inner = [unit for block in step.blocks for unit in step.file.units(block)]
    return step.role == "branch" and all(unit.role == "assertion" for unit in inner)


def _is_observer(call: Code, edit: Edit) -> bool:
    language, ref, path = edit.language, edit.names.resolve(call), spelt(call)
    own = ("class",) if "." in path else ("function", "class")  # `a.b()` does not call `a`
    if any(binding.binder.role in own for binding in ref.bindings):
        return False
    if ref.is_among(language.observers) or (path in language.observers and not ref.imported):
        return True
    if path not in language.tests.matchers or re.search(_ACTIVE, path):
        return False
    # A matcher that the file defines may do anything.
    words = edit.names.mentions(last_word(path), edit.new.root)
    return not any(word.parent and word.parent.role == "function" for word in words) and (
        call_of(call) is None
    )


def _tokens_only_look(tokens: Code, edit: Edit) -> bool:
    """The same, for a macro's arguments, which the grammar leaves as a list of tokens."""
    texts = [
        each.decode(errors="replace") for each in fingerprint([tokens]) if isinstance(each, bytes)
    ]
    for earlier, before, token in zip(["", "", *texts], ["", *texts], texts, strict=False):
        if re.fullmatch(_ACTIVE_TOKEN, token):
            return False
        # `Some(a)` builds a value. `a.Fix()`, `(fix)(a)` and `fixes[0](a)` call something.
        is_call = token == "(" and (
            earlier == "." or re.fullmatch(r"(?![A-Z])[\w#]+|[])>]", before)
        )
        is_macro = token == "!" and re.fullmatch(r"\w+", before)
        if (is_call or is_macro) and f"?.{before}" not in edit.language.observers:
            return False
    return True
