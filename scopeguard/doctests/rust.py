"""The examples in Rust's documentation comments, as rustdoc runs them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from scopeguard.doctests.model import Doctest, DoctestStep
from scopeguard.formats.syntax import lines_of, parse
from scopeguard.formats.text import decode
from scopeguard.model import Lines

FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)")
LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]|\[\^\w+\]:)\s")
INCLUDES = re.compile(r'\bdoc=include_str!\("([^"]+)')
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|//.*|\w+|\S')
NEUTRAL = re.compile(r"rust|edition\d+|test_harness|standalone_crate|E\d+")
CONDITIONS = re.compile(r"ignore[\w-]*|no_run|should_panic|compile_fail")
ASSERTS = re.compile(r"\b(?:\w*assert\w*|panic|unreachable) !|\. (?:unwrap|expect)\w* \(|\) \?")
# A check that is a whole statement, and can neither bind a name nor leave early.
ONLY_ASSERTS = re.compile(r"assert\w* ! \((?!.*(?: ; |\b(?:return|exit|mut)\b)).*\) ;")


class DocLine(NamedTuple):
    number: int
    text: str


def doctests_of_text(data: bytes) -> list[Doctest]:
    """Of a Markdown file that a crate includes as documentation."""
    lines = [DocLine(*each) for each in enumerate(decode(data).split("\n"), 1)]
    return list(_examples("examples", lines, frozenset()))


def doctests_of_module(data: bytes) -> list[Doctest]:
    found: list[Doctest] = []
    pending = [(parse("rust", decode(data).encode()), "", frozenset[str]())]
    while pending:
        holder, path, conditions = pending.pop()
        inner = [line for node in holder.named_children for line in _doc_lines(node, "!")]
        conditions |= _switches([node for node in holder.named_children if "inner" in node.type])
        found += _examples(path or "module", inner, conditions)
        above: list[Node] = []
        for node in holder.named_children:
            if node.type.endswith(("comment", "attribute_item")):
                if node.type.endswith("attribute_item"):
                    found += _included(node, conditions | _switches(above))
                above.append(node)
                continue
            name = _text(node.child_by_field_name("name") or node.child_by_field_name("type"))
            name = "::".join(filter(None, [path, name]))
            own = conditions | _switches(above)
            found += _examples(name, [line for each in above for line in _doc_lines(each, "")], own)
            above = []
            if (body := node.child_by_field_name("body")) and node.type != "function_item":
                pending.append((body, name, own))
    return sorted(found, key=lambda doctest: doctest.lines)


def declares(data: bytes, module: str) -> bool:
    """Whether a file has `mod NAME;` with no attribute that could switch it off."""
    return any(
        node.type == "mod_item"
        and _text(node).endswith(f"mod {module};")
        and not _text(node.prev_named_sibling).startswith("#[")
        for node in parse("rust", data).named_children
    )


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _included(node: Node, conditions: frozenset[str]) -> Iterator[Doctest]:
    """A page's examples run only while an attribute includes it."""
    code = "".join(_text(node).split())
    if page := INCLUDES.search(code):
        step = DoctestStep(code, "", lines_of(node), asserts=True, binds=False)
        yield Doctest(page[1], (step,), step.lines, conditions)


def _switches(nodes: list[Node]) -> set[str]:
    texts = ("".join(_text(node).split()) for node in nodes if "attribute" in node.type)
    return {text for text in texts if re.match(r"#!?\[cfg\(", text)}


def _doc_lines(node: Node, inner: str) -> list[DocLine]:
    """`inner` is "!" for what documents the enclosing item, and empty for the next item."""
    if not node.type.endswith(("comment", "attribute_item")):
        return []
    text = _text(node).rstrip("\n")
    line_sign, block_sign = ("!", "!") if inner else ("/(?!/)", r"\*(?!\*)")
    match = re.fullmatch(
        rf'//{line_sign}(.*)|/\*{block_sign}(.*)\*/|#{inner}\[doc\s*=\s*r?#*"(.*)"#*\]', text, re.S
    )
    content = match[match.lastindex or 0].split("\n") if match else []
    if text.startswith("/*"):
        content = [re.sub(r"^\s*\*", "", line) for line in content]
    return [DocLine(*each) for each in enumerate(content, lines_of(node).first)]


def _examples(name: str, lines: list[DocLine], conditions: frozenset[str]) -> Iterator[Doctest]:
    for words, code in [*_fenced_blocks(lines), *_indented_blocks(lines)]:
        own = {word for word in words if not NEUTRAL.fullmatch(word)}
        if "rust" in words:  # then rustdoc passes over words that it does not know
            own = set(filter(CONDITIONS.fullmatch, own))
        steps = tuple(_steps(code))
        if steps:
            span = Lines(code[0].number - 1, code[-1].number)
            runs = own <= {"should_panic", "compile_fail"}
            steps = tuple(step._replace(skipped=not runs) for step in steps)
            yield Doctest(name, steps, span, conditions | own)


def _fenced_blocks(lines: list[DocLine]) -> Iterator[tuple[list[str], list[DocLine]]]:
    """Each fenced block, with the words after its fence."""
    fence, words, code = "", list[str](), list[DocLine]()
    for line in lines:
        match = FENCE.fullmatch(line.text)
        if match and not fence:
            fence, words, code = match[1], re.findall(r"[\w-]+", match[2]), []
        elif match and match[1].startswith(fence) and not match[2].strip():
            yield words, code
            fence = ""
        elif fence:
            code.append(line)
    if fence:
        yield words, code


def _indented_blocks(lines: list[DocLine]) -> Iterator[tuple[list[str], list[DocLine]]]:
    """Lines that stand four spaces in after a blank one, and go on with no list item."""
    fenced = {line.number for _, code in _fenced_blocks(lines) for line in code}
    indents = [len(text) - len(text.lstrip()) for _, text in lines]
    margin = min(
        (n for n, line in zip(indents, lines, strict=True) if line.text.strip()), default=0
    )
    code: list[DocLine] = []
    after_blank, in_list = True, False
    for indent, line in zip(indents, lines, strict=True):
        if not line.text.strip() or line.number in fenced:
            after_blank = True
            continue
        is_deep = indent >= margin + 4 or line.text.lstrip(" ").startswith("\t")
        if is_deep and (code or after_blank) and not in_list and not FENCE.fullmatch(line.text):
            code.append(line)
        else:
            yield [], code
            goes_on = in_list and (indent > margin or not after_blank)
            code, in_list = [], goes_on or bool(LIST_ITEM.match(line.text))
        after_blank = False
    yield [], code


def _steps(code: list[DocLine]) -> Iterator[DoctestStep]:
    """Split at each `;` that no bracket holds, and at the braces of `fn main`."""
    tokens: list[str] = []
    depth = first = 0
    for number, text in code:
        for token in TOKEN.findall(re.sub(r"^\s*#(?:\s|$)", "", text)):  # `# ` only hides a line
            if token.startswith("//"):
                continue
            first = first if tokens else number
            if token in (")", "]", "}") and tokens[-1:] == [","]:
                tokens.pop()
            tokens.append(token)
            depth += (token in ("(", "[")) - (token in (")", "]"))
            if depth <= 0 and token in (";", "{", "}"):
                yield _step(" ".join(tokens), Lines(first, number))
                tokens = []
    if tokens:
        yield _step(" ".join(tokens), Lines(first, code[-1].number))


def _step(code: str, lines: Lines) -> DoctestStep:
    asserts = bool(ASSERTS.search(code))
    return DoctestStep(code, "", lines, asserts, binds=not ONLY_ASSERTS.fullmatch(code))
