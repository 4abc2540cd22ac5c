"""`#if` lines. The grammar is shown them as comments, so it reads every branch."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scopeguard.suites.changes import Doubt
from scopeguard.suites.names import Names
from scopeguard.suites.syntax.code import Code, CodeTree


class Conditional(NamedTuple):
    lines: list[Code]  # what stands at the `#if`, at each `#elif` and `#else`, and at the `#endif`
    offsets: list[int]
    is_closed: bool


def conditionals(tree: CodeTree) -> list[Conditional]:
    """Found in the text, as the compiler finds them in a branch that it skips."""
    pattern = tree.grammar.conditional
    closed: list[list[int]] = []
    stray: list[list[int]] = []
    still_open: list[list[int]] = []
    for line in re.finditer(pattern, tree.text) if pattern else ():
        if line["word"] == b"if":
            still_open.append([])
        if not still_open:
            stray.append([line.start("sign")])
            continue
        still_open[-1].append(line.start("sign"))
        if line["word"] == b"endif":
            closed.append(still_open.pop())
    return [
        Conditional([tree.at(offset) for offset in offsets], offsets, groups is closed)
        for groups in (closed, stray, still_open)
        for offsets in groups
    ]


def conditions_at(code: Code) -> list[bytes]:
    """The lines that decide whether this code is compiled."""
    return [
        line.raw.strip()
        for each in conditionals(code.tree)
        if each.offsets[0] < code.start < each.offsets[-1]
        for line in each.lines
        if line.start < code.start
    ]


def conditional_doubts(names: Names) -> Iterator[Doubt]:
    """A new `#if` must enclose whole statements, and only new ones."""
    for each in conditionals(names.tree):
        is_touched = any(map(names.is_new_at, each.offsets))
        if is_touched and not (_is_whole(each) and _is_all_new(each, names)):
            message = "A new conditional can leave out other code than its own."
            yield Doubt(message, each.lines[0], ("disabled",))


def _is_whole(conditional: Conditional) -> bool:
    first = conditional.lines[0]
    return conditional.is_closed and all(
        line.kind in first.tree.grammar.comments
        and line.start == offset
        and line.parent is first.parent
        for line, offset in zip(conditional.lines, conditional.offsets, strict=True)
    )


def _is_all_new(conditional: Conditional, names: Names) -> bool:
    first, last = conditional.offsets[0], conditional.offsets[-1]
    block = conditional.lines[0].parent
    inside = [code for code in block.children if first < code.start < last] if block else []
    return all(map(names.is_new_at, conditional.offsets)) and all(
        names.is_new(code) or _is_new_import(code, names) for code in inside
    )


def _is_new_import(code: Code, names: Names) -> bool:
    return code.role == "import" and names.has_new_import(code)
