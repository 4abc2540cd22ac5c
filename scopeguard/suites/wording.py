"""Says what a change did, for the reviewer. Nothing here decides a verdict."""

import re
from collections.abc import Iterator

from scopeguard.model import Observation
from scopeguard.suites import seen_at
from scopeguard.suites.language import Language
from scopeguard.suites.tree import Node, origin

VALUE = r".*(string|number|integer|float|literal|true|false|none|null|nil|tuple|list|array).*"


def subject(node: Node, language: Language) -> str:
    """The test that a node belongs to, or else its group or function."""
    around = [node, *node.ancestors()]
    for title in map(language.test_title, around):
        if title:
            return f"test {_short(title)}"
    for place in around:
        if title := language.group_title(place) or (place.name if place.role == "function" else ""):
            return _short(title)
    return "the file"


def describe_change(old: Node, new: Node | None, language: Language) -> Iterator[Observation]:
    if new is None:
        yield from _describe_removal(old, language)
        return
    where = subject(old, language)
    if _skips(new, language) - _skips(old, language):
        message = f"A marker was put on {where}: it is now skipped, focused or allowed to fail."
    elif not _is_in_assertion(old, language):
        message = f"Existing code changed in {where}."
    elif re.fullmatch(VALUE, old.kind) and re.fullmatch(VALUE, new.kind):
        message = f"Expected value changed in {where}: {_short(old.words)} to {_short(new.words)}."
    else:
        message = f"Assertion changed in {where}."
    yield seen_at(message, new.line)


def describe_insertion(node: Node, language: Language) -> Observation:
    where = subject(node.parent or node, language)
    if _skips(node, language):
        message = f"New code can cause {where} to be skipped."
    elif node.is_in("list") and _is_in_assertion(node, language):
        message = f"Expected value changed in {where}."
    elif node.kind == "return_statement":
        message = f"An early return was added to {where}."
    else:
        message = f"New code was put inside {where}, where it can change the outcome."
    return seen_at(message, node.line)


def _describe_removal(old: Node, language: Language) -> Iterator[Observation]:
    def is_test(node: Node) -> bool:
        return language.test_title(node) is not None

    tests = [node for node in old.walk(lambda node: not is_test(node)) if is_test(node)]
    for test in tests:
        yield seen_at(f"T{subject(test, language)[1:]} was removed, renamed or moved.", test.line)
    if tests:
        return
    where = subject(old.parent or old, language)
    if old.role == "import":
        message = f"The import of {origin(old)} was removed or moved."
    elif any(map(language.is_assertion, old.walk())):
        message = f"Assertion removed from {where}."
    elif old.is_in("list"):
        in_assertion = _is_in_assertion(old, language)
        message = f"{'Expected value changed in' if in_assertion else 'Row removed from'} {where}."
    else:
        message = f"Existing code was removed from {where}."
    yield seen_at(message, old.line)


def _is_in_assertion(node: Node, language: Language) -> bool:
    for place in (node, *node.ancestors()):
        if language.is_assertion(place):
            return True
        if place.is_in("block"):
            break
    return False


def _skips(node: Node, language: Language) -> set[str]:
    return set(re.findall(rf"\b(?:{language.skips})\b", node.words))


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 80 else text[:77] + "..."
