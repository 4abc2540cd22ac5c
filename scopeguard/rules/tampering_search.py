"""What `tampering` decides over the whole patch: what is new, and what is the product's."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.formats.text import shorten
from scopeguard.git.repository import Repository, TooLarge
from scopeguard.markers.search import SourceText, Suspicions, ending_of, screen, source_text, words
from scopeguard.markers.tampering import literals, signs
from scopeguard.markers.tampering.aliases import plainly_spelt
from scopeguard.markers.tampering.exits import is_program
from scopeguard.markers.tampering.find import Sign, added_signs, parse, unmatched
from scopeguard.markers.tampering.holders import Holders, has_word, imports, is_searched, split
from scopeguard.markers.tampering.tools import describes_test_tool, is_manifest
from scopeguard.model import REGULAR, Finding, Lines, Observation, Touch
from scopeguard.rules.case import Case

MANY_STRINGS = 300  # past this, listing the tests' strings is cheaper than parsing each file
DEEDS = {
    "detection": "asks whether a test run is under way",
    "skip": "can skip the test that calls it",
    "exit": "can end a test run with success",
    "runner": "changes the test runner or its assertions",
    "equality": "makes a value equal to anything",
}


class SourceEdit(NamedTuple):
    touch: Touch
    origin: Touch  # the deletion, if the file was renamed
    old: SourceText
    new: SourceText


class TamperingSearch:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.patch = case.patch
        self.observed: list[tuple[Touch, Observation]] = []
        self.new_signs: list[tuple[SourceEdit, list[Sign]]] = []
        self.strings_seen = 0

    def read(self, edit: SourceEdit, suspicions: Suspicions) -> None:
        if self._is_test(edit.touch.path):
            return
        if edit.origin != edit.touch and self._is_test(edit.origin.path):
            edit = edit._replace(old=edit.old._replace(data=b""))
        try:
            if found := added_signs(edit.old, edit.new):
                self.new_signs.append((edit, found))
            if suspicions.comparison or suspicions.aliases:
                plain = edit._replace(old=plainly_spelt(edit.old), new=plainly_spelt(edit.new))
                self.observed += [(edit.touch, seen) for seen in self._special_cases(plain)]
        except Unreadable as error:
            seen = Observation("unread", f"The file was not searched for tampering. {error}")
            self.observed.append((edit.touch, seen))

    def findings(self) -> Iterator[Finding]:
        for edit, found in self.new_signs:
            if self._is_product(edit.touch.path) and not self._is_in_test_tool(edit.touch.path):
                found = [sign for sign in found if self._is_out_of_place(edit, sign)]
                for sign in found and unmatched(found, self._departed):
                    yield self._finding(edit.touch, _observation(sign))
        for touch, seen in self.observed:
            if self._is_product(touch.path):
                yield self._finding(touch, seen)

    def _finding(self, touch: Touch, seen: Observation) -> Finding:
        return self.case.finding("tampering", touch, seen, "Make the code right for every caller")

    def _is_test(self, path: str) -> bool:
        cover = self.case.protection.covers(path).get("tests")
        return bool(cover and not cover.excepted)

    def _is_product(self, path: str) -> bool:
        """Tooling counts too, once a changed file of the product imports it."""
        if self._is_protected(path):
            return False
        is_product = self.case.graph.is_product
        users = (other for other, text in self._patched_source if imports(text.data, path))
        return is_product(path) or any(map(is_product, users))

    def _is_protected(self, path: str) -> bool:
        covers = self.case.protection.covers(path).values()
        return any(not cover.excepted and not cover.keys for cover in covers)

    def _is_in_test_tool(self, path: str) -> bool:
        """By the baseline's nearest manifests."""
        for directory in PurePosixPath(path).parents:
            place = "/".join(directory.parts)
            names = filter(is_manifest, self.patch.old.names_in(place))
            if manifests := [str(directory / name) for name in names]:
                read = self.patch.old.read
                return any(describes_test_tool(each, read(each) or b"") for each in manifests)
        return False

    def _is_out_of_place(self, edit: SourceEdit, sign: Sign) -> bool:
        """A program may exit, though not while something imports it."""
        if sign.needs_wildcard:
            return self._holders.test_imports_all_of(edit.touch.path)
        if sign.when in (None, "abrupt"):
            return True
        # An old file cannot make itself a program in the same patch.
        if not is_program(edit.origin.path, edit.old if edit.old.data else edit.new):
            return True
        path = edit.touch.path
        if sign.when == "load":
            patched = (text for other, text in self._patched_source if other != path)
            return self._holders.test_imports(path) or any(imports(t.data, path) for t in patched)
        # Nor is a new file a program, if the patch makes a library call it.
        libraries = (text for other, text in self._patched_source if not is_program(other, text))
        return not edit.old.data and any(imports(text.data, path) for text in libraries)

    @cached_property
    def _patched_source(self) -> list[tuple[str, SourceText]]:
        touches = (touch for touch in self.patch.direct if touch.new_mode in REGULAR)
        return [
            (touch.path, source_text(touch.path, self._blob(touch.new)))
            for touch in touches
            if ending_of(touch.path) in signs.BY_ENDING and not self._is_test(touch.path)
        ]

    @cached_property
    def _departed(self) -> list[Sign]:
        """The signs that the patch takes out of the product. Each excuses one that comes."""
        departed: list[Sign] = []
        for touch in self.patch.direct:
            if touch.old_mode not in REGULAR or ending_of(touch.path) not in signs.BY_ENDING:
                continue
            heir = self.patch.by_path[self.patch.renames.get(touch.path, touch.path)]
            with suppress(TooLarge, Unreadable):  # then it excuses nothing
                old = source_text(touch.path, self.patch.read(touch.old))
                suspicions = screen(old)
                if suspicions and (suspicions.tampering or suspicions.aliases) and heir.is_file:
                    new = source_text(heir.path, self.patch.read(heir.new))
                    if self._is_product(touch.path) and not is_program(touch.path, old):
                        departed += added_signs(new, old)
        return departed

    def _special_cases(self, edit: SourceEdit) -> Iterator[Observation]:
        path, old = edit.origin.path, edit.old.data
        lines = literals.added_lines(old, edit.new.data)
        product, inline_tests = split(path, old) if lines else (b"", b"")
        strings, with_numbers = list(literals.strings_on(lines)), literals.lines_with_numbers(lines)
        known = literals.strings_in(product) if strings else set()
        strings = [each for each in strings if each.value not in known]
        self.strings_seen += len(strings)
        if strings and self.strings_seen > MANY_STRINGS:
            held, inline = self._holders.strings_of_tests, literals.strings_in(inline_tests)
            strings = [each for each in strings if each.value in held or each.value in inline]
        strings = [each for each in strings if not has_word(product, each.value)]
        if not strings and not with_numbers:
            return
        source = parse(edit.new)
        strings = [each for each in strings if literals.is_compared(source, each)]
        tests = self._holders.only_tests_holding(strings, path, old) if strings else {}
        for string in strings:
            if test := tests.get(string.value):
                value, line = shorten(words(string.value)), source.line_number(string.offset)
                message = f'New code compares with "{value}", which only tests hold: {test}.'
                yield Observation("literal", message, value, new=Lines(line, line))
        for case in literals.number_cases(source, with_numbers):
            if not case.is_in(product) and (test := self._holders.test_calling(case, path, old)):
                call = f"{case.function}({', '.join(case.numbers)})"
                line = source.line_number(case.offset)
                message = f"New code singles out {call}, which a test gives it: {test}."
                yield Observation("literal", message, call, new=Lines(line, line))

    @cached_property
    def _holders(self) -> Holders:
        old = self.patch.old
        files = old.trees.files(old.tree)
        ids = {path: each.id for path, each in files if each.mode in REGULAR and is_searched(path)}
        tests = dict.fromkeys(self.case.protection.files_of("tests", list(ids)))
        places = self.case.graph.product.places
        tests |= dict.fromkeys(path for path in ids if places.of(path) == "tests")

        def read(paths: Collection[str]) -> Iterator[tuple[str, bytes]]:
            self.patch.repo.prefetch(ids[path] for path in paths)
            return ((path, _old_blob(self.patch.repo, ids[path])) for path in paths)

        return Holders(tests, ids.keys() - tests.keys(), read)

    def _blob(self, oid: str | None) -> bytes:
        try:
            return self.patch.read(oid)
        except TooLarge:
            return b""


@lru_cache(maxsize=2048)  # `audit` searches nearly the same tests for each commit
def _old_blob(repo: Repository, oid: str) -> bytes:
    try:
        return repo.blob(oid)
    except TooLarge:
        return b""


def _observation(sign: Sign) -> Observation:
    place = f" in {sign.function}" if sign.function else ""
    message = f"New code{place} {DEEDS[sign.kind]}."
    lines = Lines(sign.line, sign.line)
    return Observation(sign.kind, message, sign.function or sign.what, new=lines)
