"""A JSON file of hooks: finds ours in it, adds and upgrades them, and keeps all else."""

import copy
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from scopeguard.errors import CannotJudge, Unreadable

_BOM = "\ufeff"
_COMMAND_KEYS = ("command", "bash", "powershell")

JsonObject = dict[str, Any]


class Hook(NamedTuple):
    """A hook that we want."""

    event: str
    matcher: str = ""
    ending: str = ""  # follows `scopeguard hook AGENT`
    options: Mapping[str, Any] = {}


class Handler(NamedTuple):
    """A hook of ours, as a file has it."""

    event: str
    matcher: Any
    fields: JsonObject
    command: str
    position: tuple[int, int]  # of its group in the event's list, and within that group


class HookFile(NamedTuple):
    agent: str
    path: str
    hooks: tuple[Hook, ...]
    nested: bool = True  # handlers lie in a "hooks" list under each matcher
    common: Mapping[str, Any] = {"type": "command"}
    command_keys: tuple[str, ...] = ("command",)
    comments: bool = False  # the agent allows them
    upgrades: bool = True  # add the endings to commands that lack them

    def read(self, root: Path) -> JsonObject | None:
        return read_settings(root / self.path, self.comments)

    def install(self, root: Path, program: str | None = None) -> str | None:
        """Says what was done; None if there was nothing to do."""
        from scopeguard.files import write_atomically  # no hook needs it

        file = root / self.path
        try:
            text = file.read_bytes().decode() if file.exists() else ""
            document = _parse(text)
            merged = self._merged(document, program)
        except (ValueError, RecursionError) as error:
            raise CannotJudge(
                f"{self.path} was left as it is, since rewriting it could lose something: {error}.",
                "Merge this into it by hand:",
                *json.dumps(self._merged({}, program), indent=2).splitlines(),
            ) from error
        if merged == document:
            return None
        file.resolve().parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, _in_the_style_of(text, merged))
        if any(handlers(document, self.agent)):
            return f"Upgraded the hooks in {self.path}."
        return f"{'Added the hooks to' if text else 'Wrote'} {self.path}."

    def mentions_us(self, root: Path) -> bool:
        try:
            return bool(_ours(self.agent).search((root / self.path).read_text(errors="replace")))
        except OSError:
            return False

    def is_current(self, document: JsonObject) -> bool:
        try:
            return self._merged(document, None) == document
        except ValueError:
            return False

    def program_in(self, document: JsonObject) -> str:
        """How the file's hooks start scopeguard, such as `uv run scopeguard`."""
        commands = (handler.command for handler in handlers(document, self.agent))
        return next(commands, "scopeguard").partition(f" hook {self.agent}")[0]

    def _merged(self, document: JsonObject, program: str | None) -> JsonObject:
        """A command to which the user has given an ending of their own stays as it is."""
        merged = copy.deepcopy(document)
        if not self.nested:
            merged.setdefault("version", 1)
        events, ours = merged.setdefault("hooks", {}), list(handlers(merged, self.agent))
        for hook in self.hooks:
            if not isinstance(events, dict) or not isinstance(events.get(hook.event, []), list):
                raise ValueError(f"hooks.{hook.event} is not a list")
            present = [handler.fields for handler in ours if handler.event == hook.event]
            if not present:
                entry = self._entry(hook, program or self.program_in(document))
                events.setdefault(hook.event, []).append(entry)
            for fields in present if self.upgrades else ():
                for key in self.command_keys:
                    if str(fields.get(key)).endswith(f" hook {self.agent}"):
                        fields[key] += hook.ending
        return merged

    def _entry(self, hook: Hook, program: str) -> JsonObject:
        command = f"{program} hook {self.agent}{hook.ending}"
        handler = {**self.common, **dict.fromkeys(self.command_keys, command), **hook.options}
        matcher = {"matcher": hook.matcher} if hook.matcher else {}
        return matcher | ({"hooks": [handler]} if self.nested else handler)


def handlers(document: JsonObject, agent: str) -> Iterator[Handler]:
    for event, groups in table(document, "hooks").items():
        for outer, group in _objects(groups):
            for inner, fields in _objects(group.get("hooks", [group])):
                commands = (str(fields.get(key)) for key in _COMMAND_KEYS)
                if command := next(filter(_ours(agent).search, commands), None):
                    yield Handler(event, group.get("matcher"), fields, command, (outer, inner))


def read_settings(file: Path, comments: bool = False) -> JsonObject | None:
    """Empty if there is no such file; None if it cannot be read."""
    try:
        text = file.read_text(encoding="utf-8-sig") if file.is_file() else "{}"
        document = json.loads(re.sub(r"(?m)^\s*//.*", "", text) if comments else text)
    except (OSError, ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None


def table(document: Mapping[str, Any], *keys: str) -> JsonObject:
    """The object under these keys; empty if there is anything else."""
    found: Any = document
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, dict) else {}


def _ours(agent: str) -> re.Pattern[str]:
    return re.compile(rf"scopeguard\S* hook {agent}\b")


def _objects(items: Any) -> list[tuple[int, JsonObject]]:
    numbered = enumerate(items) if isinstance(items, list) else ()
    return [(number, item) for number, item in numbered if isinstance(item, dict)]


def _parse(text: str) -> JsonObject:
    from scopeguard.formats.json_file import without_repeats  # no hook needs it

    text = text.removeprefix(_BOM)
    try:
        document = json.loads(text if text.strip() else "{}", object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} has a comment, or is not valid JSON") from error
    except Unreadable as error:
        raise ValueError("it gives a key twice") from error
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    return document


def _in_the_style_of(original: str, document: JsonObject) -> str:
    indented = re.search(r'^[ \t]+(?=")', original, re.MULTILINE)
    text = json.dumps(document, indent=indented[0] if indented else 2, ensure_ascii=False) + "\n"
    text = text.encode(errors="backslashreplace").decode()  # half a surrogate pair stays escaped
    text = text.replace("\n", "\r\n") if "\r\n" in original else text
    return _BOM + text if original.startswith(_BOM) else text
