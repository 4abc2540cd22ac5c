"""The places in one file that detect, skip, end or patch a test run, or are always equal."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from scopeguard.markers.parsed import FUNCTIONS, ParsedSource
from scopeguard.markers.search import SourceText, words
from scopeguard.markers.tampering import signs
from scopeguard.markers.tampering.equality import is_always_equal
from scopeguard.markers.tampering.exits import When, when_it_ends_the_run
from scopeguard.markers.tampering.inline_tests import is_in_test

STATEMENT_HOLDERS = {"block", "match_block", "arguments", "array_expression"}


class Sign(NamedTuple):
    kind: str
    what: str  # the code that matched
    function: str
    line: int
    text: str  # the whole line
    when: When | None = None  # of an exit


@lru_cache(maxsize=2)  # the search for literals reads the same file next
def parse(text: SourceText) -> ParsedSource:
    return ParsedSource(signs.GRAMMARS[text.ending], text.data)


def added_signs(old: SourceText, new: SourceText) -> list[Sign]:
    """Those that did not move within the file, and are not on an edited line."""
    table = signs.BY_ENDING[new.ending]
    found = _signs_in(parse(new), table)
    if not found or signs.BY_ENDING.get(old.ending) is not table:
        return found
    before = parse(old)
    earlier = _signs_in(before, table)
    found = unmatched(unmatched(found, earlier, by="text"), earlier, by="function")
    imports = before.code_matches(table.imports_runner)
    if any(not is_in_test(before, match.start()) for match in imports):
        return [sign for sign in found if sign.kind not in ("skip", "runner")]
    return found


def unmatched(
    found: list[Sign], earlier: list[Sign], by: Literal["text", "function"]
) -> list[Sign]:
    """An earlier sign excuses one that is alike in the field `by`, and then leaves `earlier`."""

    def identity(sign: Sign) -> tuple[str | None, ...]:
        return sign.what, sign.when, getattr(sign, by)

    spare: dict[tuple[str | None, ...], list[Sign]] = defaultdict(list)
    for sign in earlier:
        spare[identity(sign)].append(sign)
    left = []
    for sign in found:
        if spare[identity(sign)]:
            spare[identity(sign)].pop()
        else:
            left.append(sign)
    earlier[:] = [sign for alike in spare.values() for sign in alike]
    return left


def _signs_in(source: ParsedSource, table: signs.SignTable) -> list[Sign]:
    found = []
    for kind, match, when in _matches(source, table):
        start = match.start()
        if not is_in_test(source, start):
            what = words(match.group()).replace("'", '"')
            function, line = source.function_name(start), source.line_number(start)
            found.append(Sign(kind, what, function, line, source.line_text(start), when))
    return found


def _matches(
    source: ParsedSource, table: signs.SignTable
) -> Iterator[tuple[str, Any, When | None]]:
    flags = set()
    for match in source.code_matches("|".join(table.detection)):
        if not _only_adds_tests(source, match):
            yield "detection", match, None
            flags.add(_flag_set_by(source, match.start()))
    for flag in sorted(flags - {""}):
        for use in source.code_matches(rf"\b{flag}\b"):
            if source.function_at(use.start()) and source.function_name(use.start()) != flag:
                yield "detection", use, None
    for kind, patterns in (("skip", table.skip), ("runner", table.runner)):
        for match in source.code_matches("|".join(patterns)) if patterns else ():
            yield kind, match, None
    for match in source.code_matches(table.exit):
        if when := when_it_ends_the_run(source, match):
            yield "exit", match, when
    for match in source.code_matches(table.equality):
        if is_always_equal(source, match):
            yield "equality", match, None


def _flag_set_by(source: ParsedSource, offset: int) -> str:
    """The name in `TESTING = <detection>`, outside any function. Each use of it detects too."""
    nodes = source.around(offset)
    if any(node.type in FUNCTIONS for node in nodes):
        return ""
    name = next(filter(None, map(source.name_bound_by, nodes)), "")
    return name if re.search("(?i)test", name) else ""


def _only_adds_tests(source: ParsedSource, match: Any) -> bool:
    """Rust's `#[cfg(test)]` on an item, and Vitest's block of tests, change no other code."""
    if match.group() == b"import.meta.vitest":
        return not source.function_at(match.start()) and "?" not in source.line_text(match.start())
    if not match.group().startswith(b"#[") or b"path" in match.group():
        return False
    if re.search(rb"not\s*\((?:\s*any\s*\([^)]*)?\s*(?:doc)?test\s*[,)]\Z", match.group()):
        return False
    holder = next((node for node in source.around(match.start())[1:2]), source.root)
    return holder.type not in STATEMENT_HOLDERS
