"""Calls that end the run, change shared objects, or stay in force. Found by their last word."""

import re
from collections.abc import Iterator
from functools import cache

from scopeguard.suites.changes import Doubt
from scopeguard.suites.interference import timing
from scopeguard.suites.interference.undoing import Undoing, Write
from scopeguard.suites.interference.writes import KINDS, unless_undone
from scopeguard.suites.language import Language
from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import (
    arguments,
    call_of,
    call_taking,
    is_label,
    last_word,
    receiver,
    spelt,
)
from scopeguard.suites.syntax.words import words_in

# A library's own functions have such names too: `calc.add(1, 2)` changes nothing.
_COMMON_VERBS = ("add", "set", "delete", "remove", "insert", "sort", "reverse", "put", "discard")
_INDEXED = re.compile(rb"\w+[\s?.!]*\[")


@cache
def watched_words(language: Language) -> frozenset[str]:
    hazards = language.hazards
    tables = [hazards.forbidden, hazards.file_wide, hazards.called, hazards.at_load]
    tables += [hazards.setters, hazards.mutators, hazards.getters, language.tests.hook_calls]
    tables += [calls for calls, _ in hazards.lasting]
    return frozenset().union(*(table.last_words for table in tables))


def check(region: Code, undoing: Undoing) -> Iterator[Doubt]:
    names = undoing.names
    words = names.tree.words if region.parent is None else words_in(region.raw)
    watched = sorted(words & watched_words(names.language))
    mentions = [code for word in watched for code in names.mentions(word, region)]
    hazards = undoing.hazards
    for word in sorted(words & (hazards.forbidden.indexed_words | hazards.file_wide.indexed_words)):
        offsets = names.offsets(word, region)
        mentions += (names.tree.at(at) for at in offsets if _INDEXED.match(names.tree.text, at))
    for use in dict.fromkeys(filter(None, (_completed_by(code, names) for code in mentions))):
        around = use.enclosing("import", "script")
        if around is None:
            yield from _check_use(use, undoing)
        elif around.role == "import":  # a forbidden name, brought in under another
            for each in names.file.imports(around):
                if each.member == use.text != each.name and _is_forbidden(each.path, names):
                    yield Doubt(f"New code can steer other tests with {each.path}.", use, KINDS)


def _completed_by(word: Code, names: Names) -> Code | None:
    parent = word.parent
    if parent is None or word.role not in ("name", "label", "string"):
        return None
    if parent.role in ("member", "index", "call"):
        is_end = parent.has_part("name", word) or parent.has_part("key", word)
        if is_end or parent.role == "index":  # `process[name]` is watched by its start
            return parent
    if word.role == "string" or is_label(word) or parent.has_part("name", word):
        return None
    return (call_of(word) if word.text in names.language.hazards.getters else None) or word


def _check_use(use: Code, undoing: Undoing) -> Iterator[Doubt]:
    names, hazards = undoing.names, undoing.hazards
    ref = names.resolve(use)
    call = use if use.role == "call" else call_of(use)
    is_own = any(each.binder.role in ("function", "class") for each in ref.bindings)
    if is_own and "." not in ref.path:
        return
    if _steers(ref.path, use, call, names):
        yield Doubt(f"New code can stop or steer other tests with {ref.path}.", use, KINDS)
    elif ref.path in hazards.setters and (ref.imported or not ref.bindings):
        taker = call or call_taking(use)
        given = [each for each in arguments(taker) if each is not use] if taker else []
        if not given or undoing.flow.shared_origin(given[0]):
            yield from unless_undone(Write(given[0] if given else use, taker), undoing)
    elif last_word(ref.path) in hazards.mutators:
        owner = receiver(use) if use.role == "call" else use.part("object")
        if owner and _mutates_shared(owner, last_word(ref.path), call, undoing):
            yield from unless_undone(Write(owner, call), undoing)
    for calls, undo in hazards.lasting:
        lasts = call and ref.path in calls and not _is_own_spy(call, undoing)
        if call and lasts and not undoing.is_stopped(call, undo):
            yield Doubt(f"New code calls {ref.path} and does not undo it.", call, KINDS)


def _is_forbidden(path: str, names: Names) -> bool:
    hazards = names.language.hazards
    return path in hazards.forbidden or (not names.all_new and path in hazards.file_wide)


def _steers(path: str, use: Code, call: Code | None, names: Names) -> bool:
    hazards = names.language.hazards
    if _is_forbidden(path, names) or (path in hazards.at_load and timing.runs_at_load(use, names)):
        return True
    if call is None or names.all_new:
        return False
    # Called from a test, a hook may still join the group around it.
    unit = names.file.unit_at(call) if path in hazards.aborts else None
    in_test = unit and unit.role == "hook" and unit.routine and unit.routine.role == "test"
    return path in hazards.called or bool(unit and in_test and unit.callback)


def _mutates_shared(owner: Code, method: str, call: Code | None, undoing: Undoing) -> bool:
    origin = undoing.flow.shared_origin(owner)
    if origin is None:
        return False
    ref = undoing.names.resolve(owner)
    if origin.role != "name" or (ref.bindings and not ref.imported):
        return True
    if method in undoing.hazards.redefiners:
        return True
    # From another file it may be a module, or any object. Only its name and its use can tell.
    name = last_word(ref.path)
    if name.isupper() or name.startswith("_") or ref.path in undoing.hazards.shared:
        return True
    is_module = ref.imported is not None and not ref.imported.member and owner.role == "name"
    unit = undoing.file.unit_at(call) if call else None
    is_discarded = call is None or (unit is not None and unit.core is call)
    return is_discarded and not is_module and method not in _COMMON_VERBS


def _is_own_spy(call: Code, undoing: Undoing) -> bool:
    """One on the test's own object, or on the console, harms no other test."""
    given = arguments(call)
    if len(given) < 2 or given[0].role not in ("name", "member") or given[1].role != "string":
        return False
    is_setting = last_word(spelt(call)).lower().startswith(("set", "stubenv", "stubglobal"))
    return not is_setting and undoing.flow.shared_origin(given[0]) is None
