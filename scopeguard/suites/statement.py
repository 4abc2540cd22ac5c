"""What a statement is by its syntax alone."""

import re
from functools import cached_property

from scopeguard.model import Lines
from scopeguard.suites.globs import Globs
from scopeguard.suites.language import Import
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.expressions import arguments, last_word, spelt, unwrapped
from scopeguard.suites.syntax.fingerprint import Fingerprint, digest, fingerprint


class Statement:
    """One statement with the marks on it, one name of an import, or one row of a table."""

    __slots__ = ("block", "code", "codes", "end", "imported", "start")  # a file may hold 50,000

    def __init__(self, block: Code, codes: list[Code], imported: Import | None) -> None:
        self.block, self.codes, self.imported = block, codes, imported
        self.code = codes[-1]
        self.start, self.end = codes[0].start, self.code.end

    @property
    def raw(self) -> bytes:
        return self.code.tree.text[self.start : self.end]

    @property
    def lines(self) -> Lines:
        if self.imported:
            return self.imported.code.lines
        return Lines(self.codes[0].lines.first, self.code.lines.last)

    @cached_property
    def core(self) -> Code:
        return unwrapped(self.code)

    @cached_property
    def marks(self) -> list[Code]:
        return [*self.codes[:-1], *self.core.parts("mark")]

    def is_marked(self, names: Globs) -> bool:
        return any(word in names for mark in self.marks for word in _mark_words(mark))

    def marks_match(self, pattern: str) -> bool:
        return bool(pattern) and any(re.search(pattern, mark.text, re.S) for mark in self.marks)

    @cached_property
    def callback(self) -> Code | None:
        given = arguments(self.core) if self.core.role == "call" else []
        return next((code for code in reversed(given) if code.role == "function"), None)

    @cached_property
    def body(self) -> Code | None:
        body = (self.callback or self.core).part("body")
        return body if body and body.role == "block" else None

    @cached_property
    def blocks(self) -> list[Code]:
        """The outermost blocks in it: its body, its branches, its callbacks."""
        return [c for code in self.codes for c in code.search("block", enter=lambda _: False)]

    @property
    def head(self) -> str:
        """Its text up to its body."""
        end = self.body.start if self.body else self.end
        return self.code.tree.text[self.code.start : end].decode(errors="replace")

    @property
    def is_import(self) -> bool:
        return self.code.has_role("import", "wrapper") and self.core.role == "import"

    @property
    def is_member(self) -> bool:
        """Of a class, and not of a mere namespace."""
        owner = self.block.parent
        return owner is not None and owner.role == "class" and not owner.part("namespace")

    @cached_property
    def fingerprint(self) -> Fingerprint:
        if self.imported:
            name, module, member, path, *_ = self.imported
            return ("import", name, module, member, path, *fingerprint(self.codes[:-1]))
        return digest(fingerprint(self.codes))


def _mark_words(mark: Code) -> list[str]:
    if mark.kind in mark.tree.grammar.comments:  # `/** @test */`
        return re.findall(r"@(\w+)", mark.text)
    return [last_word(spelt(mark))]
