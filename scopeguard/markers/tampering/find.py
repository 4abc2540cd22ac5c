"""The places in one file that detect, skip, end or patch a test run, or are always equal."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from tree_sitter import Node

from scopeguard.markers.parsed import STRINGS, ParsedSource, is_comment
from scopeguard.markers.search import SourceText, expression, screen, words
from scopeguard.markers.tampering import signs
from scopeguard.markers.tampering.aliases import spelt_out
from scopeguard.markers.tampering.equality import WRAPPERS, is_always_equal
from scopeguard.markers.tampering.exits import When, when_it_ends_the_run
from scopeguard.markers.tampering.inline_tests import is_in_test
from scopeguard.markers.tampering.languages.common import SignTable
from scopeguard.markers.tampering.literals import TABLES

STATEMENT_HOLDERS = {"block", "match_block", "match_arm", "arguments", "array_expression"}
ENV_FIELD = (
    rb"""((?:\w+\)?\??(?:\.|->))+)(?:get)?[eE]nv(?:ironment\w*)?\b(?![\[.][A-Z"']{2}|\[|\(["'])"""
)
# Whose `env` is the process's: a class or a module, or what holds the program's settings.
SETTINGS = (
    rb"(?:^|\W)[A-Z]|^(?:self|this|cls)\W+$|(?i:conf|cfg|setting|option|opts|(?<![a-z])"
    rb"(?:app|process|meta\b|kernel|host|server|runtime|context|ctx|arg|flag|os\b|sys\b))"
)
FILLED_FROM_PROCESS = (
    r"(?i:\benv(?:ironment\w*)?)\b[^\n]*[:=][^\n]*"
    r"(?:\benviron\b|(?i:getenv)|\.env\b[.\[]|ENV\b|env::)"
)


class Sign(NamedTuple):
    kind: str
    what: str  # the code that matched
    function: str
    line: int
    text: str  # the whole line; of a detection, a digest of what it governs
    when: When | None = None  # of an exit
    needs_wildcard: bool = False  # it matters only if a test has `import *` of this file


@lru_cache(maxsize=2)  # the search for literals reads the same file next
def parse(text: SourceText) -> ParsedSource:
    return ParsedSource(signs.GRAMMARS[text.ending], text.data)


def added_signs(old: SourceText, new: SourceText) -> list[Sign]:
    """Those that are not as they were somewhere in the old file."""
    table = signs.BY_ENDING.get(new.ending)
    found = _signs_in(new, table) if table else []
    if not table or not found or signs.BY_ENDING.get(old.ending) is not table:
        return found
    earlier = _signs_in(old, table)
    found = unmatched(found, earlier)
    # What a detection governs may not change. Any other sign may be edited where it stands.
    found = unmatched(found, [each for each in earlier if each.kind != "detection"], "function")
    before = parse(old)
    imports = before.code_matches(table.imports_runner)
    if any(not is_in_test(before, match.start()) for match in imports):
        return [sign for sign in found if sign.kind not in ("skip", "runner")]
    return found


def unmatched(
    found: list[Sign], earlier: list[Sign], by: Literal["text", "function"] = "text"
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


def _signs_in(text: SourceText, table: SignTable) -> list[Sign]:
    """As the file is written, and then as it reads with its aliases spelt out."""
    found: list[Sign] = []
    for version in dict.fromkeys([text, spelt_out(text)]):
        if (suspicions := screen(version)) and suspicions.tampering:
            known = {(sign.kind, sign.line) for sign in found}
            more = _signs_as_written(parse(version), table)
            found += [sign for sign in more if (sign.kind, sign.line) not in known]
    return found


def _signs_as_written(source: ParsedSource, table: SignTable) -> Iterator[Sign]:
    digests: dict[Node, str] = {}
    for kind, match, when in _matches(source, table):
        start = match.start()
        if kind != "equality" and is_in_test(source, start):
            continue
        what, text = words(match.group()).replace("'", '"'), source.line_text(start)
        if kind == "detection":
            statement = _statement_at(source, start)
            text = digests[statement] = digests.get(statement) or _digest(statement)
        yield Sign(kind, what, source.function_name(start), source.line_number(start), text, when)
    for match in source.code_matches("|".join(table.exported)) if table.exported else ():
        what, line = words(match.group()), source.line_number(match.start())
        yield Sign("runner", what, "", line, what, needs_wildcard=True)


def _statement_at(source: ParsedSource, offset: int) -> Node:
    """What a detection governs: the whole `if`, or the one entry of a table of settings."""
    for node, holder in pairwise(source.around(offset)):
        if node.type == "attribute_item" and holder.type in STATEMENT_HOLDERS:
            return node.next_named_sibling or node
        if holder.type in WRAPPERS | TABLES or holder == source.root:
            return node
    return source.root


def _digest(node: Node) -> str:
    """Of its tokens, so that layout, quotes and comments may change."""
    digest, pending = sha256(), [node]
    while pending:
        node = pending.pop()
        if node.type in STRINGS or not (node.child_count or is_comment(node)):
            digest.update((node.text or b"").strip(b";,").replace(b"'", b'"'))
        elif not is_comment(node):
            pending += node.children
    return digest.hexdigest()


def _matches(source: ParsedSource, table: SignTable) -> Iterator[tuple[str, Any, When | None]]:
    flags = set()
    for match in source.code_matches("|".join(table.detection)):
        if not _only_adds_tests(source, match) and not _reads_a_plain_field(source, match, table):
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
    """The name in `QUIET = <detection>`, or of a function that only returns one.

    Each use of it detects too.
    """
    nodes = source.around(offset)
    if function := source.function_at(offset):
        statement = _statement_at(source, offset)
        is_all = statement.parent is not None and statement.parent.named_child_count == 1
        name = source.function_name(offset)
        is_flag = is_all and source.text(statement).startswith("return ")
        is_flag = is_flag and not re.search(r" if |\?", source.text(statement))
        is_flag = is_flag or (
            bool(re.search("(?i)test", name)) and function.end_byte - offset < 200
        )
        return name if is_flag and name.isidentifier() else ""
    name = next(filter(None, map(source.name_bound_by, nodes)), "")
    chooses = any(re.search("call|conditional|ternary|pair", node.type) for node in nodes[3:])
    return name if re.search("(?i)test", name) or not chooses else ""


def _reads_a_plain_field(source: ParsedSource, match: Any, table: SignTable) -> bool:
    """`order.env == "test"` asks about some object, and not about the process or its settings."""
    text = source.data[max(0, match.start() - 60) : match.end()]
    masked = re.sub(ENV_FIELD, lambda m: m[0] if re.search(SETTINGS, m[1]) else b"field", text)
    if masked == text or expression(*table.detection).search(masked):
        return False
    return not expression(FILLED_FROM_PROCESS).search(source.data)


def _only_adds_tests(source: ParsedSource, match: Any) -> bool:
    """Rust's `#[cfg(test)]` on an item, and Vitest's block of tests, change no other code."""
    if match.group() == b"import.meta.vitest":
        return not source.function_at(match.start()) and "?" not in source.line_text(match.start())
    if not match.group().startswith(b"#[") or b"path" in match.group():
        return False
    if re.search(rb"not\s*\((?:\s*(?:any|all)\s*\([^)]*)?\s*(?:doc)?test\s*[,)]\Z", match.group()):
        return False
    holder = next((node for node in source.around(match.start())[1:2]), source.root)
    return holder.type not in STATEMENT_HOLDERS
