"""Scripts, and settings that are programs: their code, without the comments."""

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.formats.text import decode, file_name, within_size
from scopeguard.model import Lines

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_BYTES = 2**20
# By a file's ending, its whole name, or the program on its `#!` line.
LANGUAGES = {
    **dict.fromkeys(("sh", "bash"), "bash"),
    **dict.fromkeys(("py", "python"), "python"),
    **dict.fromkeys(("js", "cjs", "mjs", "node"), "javascript"),
    **dict.fromkeys(("ts", "cts", "mts"), "typescript"),
    **dict.fromkeys(("rb", "ruby", "simplecov", "dangerfile"), "ruby"),
    "php": "php",
}
# Comments that an interpreter or a runner reads, or that it may end earlier than the parser does.
NOT_ONLY_A_COMMENT = (
    rb"(?i)coding[:=]|frozen.string.literal|^#\s*\[?(?:MISE|SBATCH)\b|^///\s*<"
    rb"|@(?:jest|vitest|jsx|ts-)|\?>|[\0\v\f\r]|\xe2\x80[\xa8\xa9]|\xc2\x85"
)
INLINE_METADATA = b"# ///"  # a Python script lists its dependencies in such comments
# Nodes that are kept whole: layout is content there, or a shell reads `#` in its own way.
KEPT_WHOLE = re.compile(r"string|heredoc|regex|text|uninterpreted|substitution|expansion")


class CodeLine(NamedTuple):
    text: str
    where: Lines  # several, if a string goes on past the line


def language_of(path: str, data: bytes) -> str | None:
    name = file_name(path).removesuffix(".dist")
    shebang = re.match(rb"#! ?\S*/(?:env +)?([a-z]+)", data)
    if shebang and shebang[1].decode() in LANGUAGES:
        return LANGUAGES[shebang[1].decode()]
    is_git_hook = "/.husky/" in f"/{path}" and "." not in name
    return "bash" if is_git_hook else LANGUAGES.get(name.rpartition(".")[2])


class Program:
    def __init__(self, language: str, data: bytes) -> None:
        from scopeguard.formats import syntax

        # To a shell, a carriage return or a byte order mark is part of a word.
        self.source = within_size(data, MAX_BYTES) if language == "bash" else _clean(data)
        self.root = syntax.parse(language, self.source)
        if self.root.has_error:
            raise Unreadable(f"It cannot be parsed as {language}.")

    def code(self, leave_out: Collection["Node"] = ()) -> list[CodeLine]:
        """The texts are the same for two programs that differ only in comments and blank lines."""
        keep_comments = INLINE_METADATA in self.source
        rows: list[list[tuple[bytes, Node]]] = []
        gap, offset = b"\n", 0
        for node in self._tokens(leave_out):
            gap += self.source[offset : node.start_byte]
            offset = node.end_byte
            text = b"{}" if node in leave_out else self.source[node.start_byte : offset]
            if node.type == "comment" and not keep_comments and self._is_plain(text, node):
                gap = _layout(gap + (b"\n" if b"\n" in text else b""))
                continue
            space, gap = _layout(gap), b""
            if space.startswith(b"\n"):
                rows.append([])
            rows[-1].append((space.removeprefix(b"\n") + text, node))
        if (gap + self.source[offset:]).strip():
            raise Unreadable("Its last line cannot be parsed.")
        return [
            CodeLine(
                b"".join(text for text, _ in row).decode(errors="surrogateescape"),
                Lines(row[0][1].start_point[0] + 1, row[-1][1].end_point[0] + 1),
            )
            for row in rows
        ]

    def _tokens(self, leave_out: Collection["Node"]) -> Iterator["Node"]:
        pending = self.root.children[::-1]
        while pending:
            node = pending.pop()
            if node.child_count == 0 or KEPT_WHOLE.search(node.type) or node in leave_out:
                yield node
            else:
                pending += node.children[::-1]

    def _is_plain(self, comment: bytes, node: "Node") -> bool:
        start = node.start_byte
        if start == 0 and comment.startswith(b"#!"):
            return False
        stands_apart = start == 0 or self.source[start - 1] in b" \t\n"
        return stands_apart and not re.search(NOT_ONLY_A_COMMENT, comment)


def _clean(data: bytes) -> bytes:
    return decode(data, MAX_BYTES).encode()


def _layout(gap: bytes) -> bytes:
    """What counts of the space between two tokens: a line break, and the indent after it."""
    if gap.strip(b" \t\n"):
        return gap
    _, line_break, indent = gap.rpartition(b"\n")
    return line_break + indent if line_break else gap[:1]
