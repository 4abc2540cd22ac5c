"""The words of a text, and where each is spelt."""

import re
import unicodedata
from functools import cached_property

_WORD_BYTES = frozenset(b for b in range(256) if b > 127 or chr(b).isalnum() or chr(b) == "_")
_MANY_WORDS = 300
_SPACE = ord(" ")
_SPACE_OUT = bytes(b if b in _WORD_BYTES else _SPACE for b in range(256))


def words_in(text: bytes) -> set[str]:
    spaced = text.translate(_SPACE_OUT).decode(errors="replace")
    return set((spaced if text.isascii() else unicodedata.normalize("NFKC", spaced)).split())


class Words:
    def __init__(self, text: bytes, normal_names: bool) -> None:
        self.text, self._normal_names = text, normal_names
        self._offsets: dict[str, list[int]] = {}
        self._phrases: dict[bytes, list[int]] = {}

    @cached_property
    def words(self) -> set[str]:
        return words_in(self.text)

    def offsets(self, word: str) -> list[int]:
        """Where a word is spelt. Searching the bytes is far cheaper than walking the tree."""
        if word and not _WORD_BYTES.issuperset(spelt := word.encode(errors="replace")):
            return self._offsets_of_phrase(spelt)
        if len(self._offsets) >= _MANY_WORDS:
            return self._every_word.get(word, [])
        if word not in self._offsets:
            found = self._offsets[word] = list(self._odd_spellings.get(word, ()))
            sought, spaced = word.encode(), self._spaced
            at = spaced.find(sought) if sought else -1
            while at >= 0:
                end = at + len(sought)
                if spaced[at - 1] == spaced[end] == _SPACE:
                    found.append(at - 1)
                at = spaced.find(sought, end)
            found.sort()
        return self._offsets[word]

    @cached_property
    def _every_word(self) -> dict[str, list[int]]:
        """One pass for all words, where a search for each would take quadratic time."""
        index = {word: list(found) for word, found in self._odd_spellings.items()}
        for word in re.finditer(rb"[^ ]+", self._spaced):
            index.setdefault(word[0].decode(errors="replace"), []).append(word.start() - 1)
        return {word: sorted(found) for word, found in index.items()}

    def _offsets_of_phrase(self, phrase: bytes) -> list[int]:
        """For a name that is more than a word, such as `$a`, `valid?` or `my-helper`."""
        if phrase not in self._phrases:
            found = (
                each.start() for each in re.finditer(re.escape(phrase) + rb"(?!\w)", self.text)
            )
            joins = phrase[0] in _WORD_BYTES
            self._phrases[phrase] = [at for at in found if not joins or self._spaced[at] == _SPACE]
        return self._phrases[phrase]

    @cached_property
    def _spaced(self) -> bytes:
        return b" " + self.text.translate(_SPACE_OUT)

    @cached_property
    def _odd_spellings(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        if self._normal_names and not self.text.isascii():
            for rest in re.finditer(rb"[\x80-\xff][^ ]*", self._spaced):
                start = self._spaced.rindex(_SPACE, 0, rest.start())
                spelt = self._spaced[start + 1 : rest.end()].decode(errors="replace")
                if (normal := unicodedata.normalize("NFKC", spelt)) != spelt:
                    found.setdefault(normal, []).append(start)
        return found
