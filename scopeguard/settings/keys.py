"""Which of a file's protected keys an edit changes."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile, zip_longest
from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats import READABLE, format_of, read_documents
from scopeguard.formats.document import STATEMENTS, Document, Key
from scopeguard.formats.text import decode, file_name, line_of, shorten
from scopeguard.formats.tree import ABSENT, differences, leaves, value_at
from scopeguard.model import Observation
from scopeguard.settings.key_patterns import Selection, syntax_problem

NO_DOCUMENT = Document({})
MAX_DIFFERENCES = 20_000
TOP_KEYS = {"makefile": ["targets", "variables", "settings"], "vite_config": ["test"]}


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
    before, after = ([] if data is None else read_documents(path, data) for data in (old, new))
    text = decode(new or b"")
    observations: dict[str, Observation] = {}
    for was, now in zip_longest(before, after, fillvalue=NO_DOCUMENT):
        for key, remark in _changes(was, now, keys):
            change = _describe(value_at(was.tree, key), value_at(now.tree, key))
            message = f"{_label(key) or 'The content'} {change}.{remark}"
            line = line_of(text, _names(key)) or line_of(text, _names(key)[-1:])
            observations[message] = Observation("changed", message, _label(key), new=line)
    return list(observations.values())


def selected_values(path: str, data: bytes, keys: Sequence[str]) -> Iterator[tuple[Key, Any]]:
    """The values of the selected keys, and of the entries that those use."""
    for document in read_documents(path, data):
        selection = Selection(keys, document.tree, document.tree)
        yield from (leaf for leaf in leaves(document.tree) if selection.selects(leaf[0]))
        for used in _used_by(document, set(filter(selection.selects, document.entries))):
            yield from leaves(value_at(document.tree, used), used)


def _changes(was: Document, now: Document, keys: Sequence[str]) -> Iterator[tuple[Key, str]]:
    """Each changed key that is selected, or is related to one that is, with a remark on how."""
    changed = list(islice(differences(was.tree, now.tree), MAX_DIFFERENCES + 1))
    if len(changed) > MAX_DIFFERENCES:
        raise Unreadable(f"The edit changes more than the limit of {MAX_DIFFERENCES:,} values.")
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
        if selected or (selected is None and remarks):
            reported.add(whole)
            yield whole, "" if selected else remarks[0]


def _related(was: Document, now: Document, selection: Selection) -> dict[Key, str]:
    """What the selected entries use, to any depth, and the entries that run them."""
    related: dict[Key, str] = {}
    for document in (was, now):
        chosen = {entry for entry in document.entries if selection.selects(entry)}
        used_by = _used_by(document, chosen)
        for used, root in used_by.items():
            related.setdefault(used, f" It is used by {_label(root)}.")
        if document is was and chosen:
            for entry in set(was.entries) - chosen - used_by.keys():
                if value_at(was.tree, entry) != value_at(now.tree, entry):
                    at_risk = chosen.intersection(was.uses(entry)).difference(now.needs(entry))
                    for used in sorted(at_risk, key=str):
                        related.setdefault(entry, f" It uses {_label(used)}.")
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


def _names(key: Key) -> list[str]:
    return [str(name) for name in key if name != STATEMENTS]


def _label(key: Key) -> str:
    return shorten(".".join(_names(key)))


def _describe(old: Any, new: Any) -> str:
    if old is ABSENT:
        return f"was added: {shorten(_show(new))}"
    if new is ABSENT:
        return "was removed"
    before, after = _show(old), _show(new)
    if before == after:
        return "changed in type or order"
    # In long values, start near the first difference.
    same = sum(
        1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False))
    )
    if same > 60:
        before, after = "..." + before[same - 30 :], "..." + after[same - 30 :]
    return f"changed from {shorten(before)} to {shorten(after)}"


def _show(value: Any) -> str:
    if isinstance(value, dict | list) and value:
        return "[" + ", ".join(_show(leaf) for _, leaf in leaves(value)) + "]"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return f'"{value}"' if type(value) is str else str(value)
