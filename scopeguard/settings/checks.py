"""What an edit does to the settings of tests, linters and type checkers."""

from collections.abc import Iterator, Sequence

from scopeguard.errors import Unreadable
from scopeguard.formats import format_of
from scopeguard.formats.document import Document
from scopeguard.formats.program import Program, language_of
from scopeguard.formats.text import file_name
from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Observation
from scopeguard.settings.changes import changes, reorderings, same
from scopeguard.settings.files import changed_data, document_pairs, is_data, only_comments_differ
from scopeguard.settings.keys import selected_changes
from scopeguard.settings.stricter import Strictness
from scopeguard.settings.stricter.mypy import why_skipped

TEMPLATE = b"<%"  # RuboCop runs ERB first, in comments too


def review_keys(
    path: str, old: bytes | None, new: bytes | None, keys: Sequence[str], baseline: Snapshot | None
) -> Iterator[Observation]:
    """For a file that holds other things too: the selected keys that change, and do not tighten."""
    for was, now in document_pairs(path, old, new, missing={}):
        is_stricter = Strictness(path, was.tree, now.tree, baseline).is_stricter
        for change, seen in selected_changes(was, now, keys):
            # A file that comes or goes hides another, or shows it, whatever it says itself.
            is_edit = old is not None and new is not None and not same(change.old, change.new)
            if not is_edit or any(changes(change, is_stricter)) or any(reorderings(change)):
                yield seen
        if old is not None and new is not None:
            yield from _hidden_from_mypy(path, old, new, was, now)


def review_file(path: str, old: bytes, new: bytes) -> list[Observation] | None:
    """None if the file changed in a way that cannot be put into keys."""
    if not is_data(path):
        return [] if only_comments_differ(path, old, new) else _eslint_rules(path, old, new)
    if format_of(path) == "yaml" and TEMPLATE in old + new:
        raise Unreadable("It is a template, in which a comment can run code.")
    found: list[Observation] = []
    pairs = document_pairs(path, old, new)
    for was, now in pairs:
        found += changed_data(path, was, now, Strictness(path, was.tree, now.tree).is_stricter)
        found += _hidden_from_mypy(path, old, new, was, now)
    if format_of(path) == "xml" and all(same(was.tree, now.tree) for was, now in pairs):
        return found if found or only_comments_differ(path, old, new) else None
    return found


def _eslint_rules(path: str, old: bytes, new: bytes) -> list[Observation] | None:
    language = language_of(path, old)
    if language is None or not file_name(path).startswith(("eslint.config.", ".eslintrc.")):
        return None
    from scopeguard.formats import eslint_config

    try:
        old_code, was = eslint_config.read(Program(language, old))
        new_code, now = eslint_config.read(Program(language, new))
    except Unreadable:
        return None
    if old_code != new_code:
        return None
    return list(changed_data(path, was, now, Strictness(path, was.tree, now.tree).is_stricter))


def _hidden_from_mypy(
    path: str, old: bytes, new: bytes, was: Document, now: Document
) -> Iterator[Observation]:
    reason = why_skipped(path, new, now.tree)
    if reason and not why_skipped(path, old, was.tree):
        yield Observation("hidden", f"mypy will ignore this file, since {reason}.", "mypy")
