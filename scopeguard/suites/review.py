"""An edit from start to end: read both versions, compare them, check what was added."""

import re
from collections.abc import Iterator, Mapping

from scopeguard.model import Observation
from scopeguard.suites import seen_at
from scopeguard.suites.additions import check_addition
from scopeguard.suites.compare import Comparison
from scopeguard.suites.edit import Edit
from scopeguard.suites.language import Language
from scopeguard.suites.parsing import read_both
from scopeguard.suites.wording import describe_change


def review(
    path: str,
    old: bytes,
    new: bytes,
    language: Language,
    baseline: Mapping[str, bytes],
    written: Mapping[str, bytes],
) -> Iterator[Observation]:
    old_root, root = read_both(old, new, language)
    comparison = Comparison(old_root, root, language)
    yield from _check_file_directives(old, new, language)
    for before, after in comparison.changed:
        yield from describe_change(before, after, language)
    if comparison.added and not comparison.changed:
        edit = Edit(path, root, comparison.added, language, baseline, written)
        for addition in comparison.added:
            yield from check_addition(addition, edit)


def _check_file_directives(old: bytes, new: bytes, language: Language) -> Iterator[Observation]:
    before = [match[0].strip() for match in re.finditer(language.file_directives, old)]
    after = list(re.finditer(language.file_directives, new))
    if before != [match[0].strip() for match in after]:
        known = set(before)
        starts = (match.start() for match in after if match[0].strip() not in known)
        line = new.count(b"\n", 0, next(starts, 0)) + 1
        yield seen_at("A directive that acts on the whole file was added or changed.", line)
