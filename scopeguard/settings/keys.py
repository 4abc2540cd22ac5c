"""Which of a file's protected keys an edit changes."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from typing import Any

from scopeguard.formats import READABLE, format_of
from scopeguard.formats.document import Document, Key
from scopeguard.formats.text import file_name
from scopeguard.formats.tree import differences, leaves, value_at
from scopeguard.model import Observation
from scopeguard.settings.changes import Change, within_limit
from scopeguard.settings.files import document_pairs
from scopeguard.settings.key_patterns import Selection, syntax_problem
from scopeguard.settings.wording import label, observe

TOP_KEYS = {
    **dict.fromkeys(("makefile", "justfile"), ("targets", "variables", "settings", "default")),
    **dict.fromkeys(("cmake", "meson", "bazel"), ("tests", "variables", "lists", "settings")),
    "rake": ("tasks", "variables", "settings"),
    "vite_config": ("test",),
}


_SOURCE_LIST = r"(?i)(?:(?:lib|app|c|cpp|cxx)_?)?(?:srcs?|sources|objs?|objects|hdrs|headers)"
_SOURCE = r"[\w$(){}/-][\w$(){}/.-]*\.(?:c|cc|cpp|cxx|h|hpp|o)"


def key_problem(file_pattern: str, key: str) -> str | None:
    """Why `key` could never match in the files of `file_pattern`, if it could not."""
    ending = file_name(file_pattern).rpartition(".")[2]
    any_type = not ending or any(wildcard in ending for wildcard in "*?[}")
    if not any_type and format_of(file_pattern) is None:
        return f"keys can be read only in {READABLE}; protect this file with `paths`"
    first = key.removeprefix("!").partition(".")[0].partition("~")[0].lower()
    kind = format_of(file_pattern) or ""
    if first.isidentifier() and first not in TOP_KEYS.get(kind, [first]):
        return f"keys in this file start with {' or '.join(TOP_KEYS[kind])}"
    if (kind, first) == ("maven", "project"):
        return "keys in this file start below <project>, as in properties.skipTests"
    return syntax_problem(key)


def changed_keys(
    path: str, old: bytes | None, new: bytes | None, keys: Sequence[str]
) -> list[Observation]:
    """One observation for each selected key that differs."""
    pairs = document_pairs(path, old, new, missing={})
    return [seen for was, now in pairs for _, seen in selected_changes(was, now, keys)]


def selected_changes(
    was: Document, now: Document, keys: Sequence[str]
) -> Iterator[tuple[Change, Observation]]:
    for key, remark in _changes(was, now, keys):
        change = Change(key, key, value_at(was.tree, key), value_at(now.tree, key))
        seen = observe(change, was, now)
        yield change, seen._replace(message=seen.message + remark)


def _changes(was: Document, now: Document, keys: Sequence[str]) -> Iterator[tuple[Key, str]]:
    """Each changed key that is selected, or is related to one that is, with a remark on how."""
    changed = within_limit(chain(differences(was.tree, now.tree), _reordered(was.tree, now.tree)))
    if not changed:
        return
    selection = Selection(keys, was.tree, now.tree)
    related = _related(was, now, selection)
    reported = set()
    for key in changed:
        # A list is reported once, as a whole.
        whole = tuple(takewhile(lambda name: isinstance(name, str), key))
        if whole in reported:
            continue
        selected = selection.selects(key)
        remarks = [related[key[:end]] for end in range(len(key) + 1) if key[:end] in related]
        if selected or (selected is None and remarks and not _gains_sources(was, now, whole)):
            reported.add(whole)
            yield whole, "" if selected else remarks[0]


def _gains_sources(was: Document, now: Document, key: Key) -> bool:
    """Whether a Makefile's list of sources only grows."""
    if len(key) != 2 or key[0] != "variables" or not re.fullmatch(_SOURCE_LIST, str(key[1])):
        return False
    old, new = (
        " ".join(str(text) for _, text in leaves(value_at(each.tree, key))).split()
        for each in (was, now)
    )
    return old == [word for word in new if word in old or not re.fullmatch(_SOURCE, word)]


def _reordered(old: Any, new: Any) -> Iterator[Key]:
    """Among sections like `[mypy-*.tests]` the last that matches wins, so their order counts."""
    if isinstance(old, dict) and isinstance(new, dict):
        before = [name for name in old if "*" in name and name in new]
        after = [name for name in new if "*" in name and name in old]
        for name, other in zip(before, after, strict=True):
            if name != other:
                yield from (key for key, _ in leaves(new[name], (name,)))


def _related(was: Document, now: Document, selection: Selection) -> dict[Key, str]:
    """What the selected entries use, to any depth, and the entries that run them."""
    related: dict[Key, str] = {}
    for document in (was, now):
        chosen = {entry for entry in document.entries if selection.selects(entry)}
        used_by = _used_by(document, chosen)
        for used, root in used_by.items():
            related.setdefault(used, f" It is used by {label(root)}.")
        if document is was and chosen:
            for entry in set(was.entries) - chosen - used_by.keys():
                if value_at(was.tree, entry) != value_at(now.tree, entry):
                    at_risk = chosen.intersection(was.uses(entry)).difference(now.needs(entry))
                    for used in sorted(at_risk, key=str):
                        related.setdefault(entry, f" It uses {label(used)}.")
    return related


def _used_by(document: Document, chosen: set[Key]) -> dict[Key, Key]:
    """Each entry that the chosen ones use, to any depth, with one of those that lead to it."""
    roots: dict[Key, Key] = {}
    pending = [(entry, entry) for entry in sorted(chosen, key=str)]
    while pending:
        entry, root = pending.pop()
        for used in sorted(set(document.uses(entry)) - chosen, key=str):
            if used not in roots:
                roots[used] = root
                pending.append((used, root))
    return roots
