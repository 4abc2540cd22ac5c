"""Reads a tool call as changes to files.

Calls are told apart by their arguments, since one name covers several tools: Cursor reports
every edit as `Write`, and Copilot under Claude's names reports a patch as `Edit`.
"""

import json
from functools import partial
from typing import Any

from scopeguard.agents.edits.changes import FileEdit, Rewrite, keeping_line_ends, unknown
from scopeguard.agents.event import MAX_PAYLOAD_BYTES, Event, text_of
from scopeguard.errors import CannotJudge

# In lower case, without underscores.
_DELETING = {"delete", "deletefile"}
_EDITING = _DELETING | {
    *("write", "writefile", "create", "createfile", "edit", "multiedit", "notebookedit"),
    *("editnotebook", "replace", "strreplace", "strreplaceeditor", "applypatch"),
    "replacestringinfile",
    "patch",
}
_PATH = ("file_path", "path", "notebook_path", "filePath", "target_file", "target_notebook")
_CONTENT = ("content", "contents", "file_text")
_OLD = ("old_string", "old_str", "oldString")
_NEW = ("new_string", "new_str", "newString")
_EVERY_MATCH = ("replace_all", "replaceAll", "allow_multiple")

Arguments = dict[str, Any]


def changes_of(event: Event) -> list[FileEdit]:
    """Nothing for a tool that edits no file, or that we do not know: the stop hook sees those."""
    name = text_of(event.fields, "tool_name", "toolName")
    tool = (name or "").lower().replace("_", "")
    if tool and tool not in _EDITING:
        return []
    arguments = _arguments(event.tool_input)
    path = text_of(arguments, *_PATH)
    patch = text_of(arguments, "command", "input", "patch", "patchText") or ""
    if tool in ("applypatch", "patch") or (not path and "*** " in patch):
        from scopeguard.agents.edits.apply_patch import read_patch

        return read_patch(patch)
    if not path:
        raise CannotJudge(f"The call of {name or 'an unnamed tool'} names no file.")
    if arguments.get("command") == "view":
        return []
    return [FileEdit(path, None if tool in _DELETING else _rewrite(arguments))]


def _arguments(given: Any) -> Arguments:
    """Copilot sends an object, the same as a JSON string, or the bare text of a patch."""
    if isinstance(given, str):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError):
            return {"patch": given}
    if isinstance(given, list):
        return {}
    return given if isinstance(given, dict) else {"patch": given}


def _rewrite(arguments: Arguments) -> Rewrite:
    content, edits = text_of(arguments, *_CONTENT), arguments.get("edits")
    forms = [content is not None, edits is not None, text_of(arguments, *_OLD) is not None]
    if sum(forms) > 1:
        return unknown
    if content is not None:
        return lambda _: content
    if arguments.get("command") == "insert":
        return keeping_line_ends(partial(_insert, arguments))
    if not any(forms):  # such as a notebook's cell
        return unknown
    edits = edits if isinstance(edits, list) and edits else [arguments]
    return keeping_line_ends(partial(_replace_each, edits))


def _replace_each(edits: list[Any], text: str) -> str | None:
    for edit in edits:
        result = _replace(edit, text) if isinstance(edit, dict) else None
        if result is None:
            return None
        text = result
    return text


def _replace(edit: Arguments, text: str) -> str | None:
    """None unless the match is exact: some tools then guess at what was meant."""
    old, new = text_of(edit, *_OLD), text_of(edit, *_NEW)
    if new is None and edit.get("command") == "str_replace":
        new = ""
    if old is None or new is None:
        return None
    if not old:  # this creates a file
        return None if text else new
    if "\r\n" not in text:
        old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    found = text.count(old)
    every = any(edit.get(name) is True for name in _EVERY_MATCH)
    if not found or not (every or found == (edit.get("expected_replacements") or 1)):
        return None
    return text.replace(old, new) if found * len(new) <= MAX_PAYLOAD_BYTES else None


def _insert(arguments: Arguments, text: str) -> str | None:
    after, new = arguments.get("insert_line"), text_of(arguments, *_NEW, "insert_text")
    lines = text.split("\n")
    if new is None or not isinstance(after, int) or not 0 <= after <= len(lines):
        return None
    return "\n".join([*lines[:after], new, *lines[after:]])
