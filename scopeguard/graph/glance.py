"""The quick look that spares most touched files the walk."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from scopeguard.errors import Unreadable
from scopeguard.git.repository import TooLarge
from scopeguard.git.survey import Survey
from scopeguard.graph.files import Files, base_name, join, parent, upward
from scopeguard.graph.places import (
    Places,
    ending,
    is_inert,
    is_mock,
    is_script,
    listed,
    stem,
    table,
    words,
)
from scopeguard.model import ABSENT, REGULAR, Touch
from scopeguard.parallel import shared_map

# Agents keep their files in Markdown, dot files and dot directories. OpenCode is the exception.
_AGENT_FILES = r"\.[^\0]*+|opencode[^\0]*+|[^\0]++(?<=\.[mM][dD])"
_ACTION = r"action\.ya?ml"
_BATCH = 64
_BATCHES_FOR_A_PROCESS = 16
_FILE_OR_NONE = (ABSENT, *REGULAR)
_MODULE_ENDINGS = ("", ".ts", ".js", ".mjs", ".mts", "/jest-preset.js", "/index.ts", "/index.js")
_PATH = re.compile(r"""[\s"':\[]*+(?:<rootDir>/)?([\w.-]*+[./][\w./-]*+)""")
_CONTEXT = 500  # characters
_NAME = re.compile(r"""^(?:[ ,/]+["'])?([\w-]+)""")  # also in `join("src", "setup")`


def is_agents_kind(path: str) -> bool:
    """Whether the survey found a path as one that may be an agent's."""
    return "/." in f"/{path}" or path.lower().endswith(".md") or "opencode" in path


def _has_telling_name(paths: str) -> bool:
    names = words(paths)
    lists = (
        listed("words", "check"),
        listed("words", "helper"),
        listed("directories", "maybe-tests"),
    )
    return any(names & each for each in lists) or is_mock(names)


class Glance:
    def __init__(self, files: Files, places: Places, survey: Survey, policy_commands: str) -> None:
        self._files, self._places, self._policy_commands = files, places, policy_commands
        self._near = table("places")["near"]
        names = f"{_AGENT_FILES}|{_ACTION}|{self._near['settings']}"
        self._search = survey.search(names.encode(), (b".",))
        self._texts: dict[str, str] = {}
        self._names: dict[str, set[str]] = {}

    @cached_property
    def surveyed(self) -> list[str]:
        """Agents' files, actions, settings and links, wherever they lie."""
        return [path for path, _ in self._search.find(self._files.snapshot.tree)]

    @cached_property
    def _actions(self) -> tuple[str, ...]:
        names = ("/action.yml", "/action.yaml")
        return tuple(f"{parent(path)}/" for path in self.surveyed if path.endswith(names))

    @cached_property
    def _settings(self) -> dict[str, list[str]]:
        """The files of settings that speak for each directory and those below it."""
        found: dict[str, list[str]] = {"": []}
        for path in self.surveyed:
            if path.startswith(tuple(self._near["shared"])):
                found[""].append(path)
            elif not is_agents_kind(path) or base_name(path).startswith(
                tuple(self._near["dotted"])
            ):
                found.setdefault(parent(path), []).append(path)
        return found

    def is_plain(self, path: str) -> bool:
        """Prose, or a file among the product's that shows no sign of being anything else."""
        if self._lies_oddly(path):
            return False
        if is_inert(path):
            return True
        is_included = ending(path) in listed("endings", "included")
        is_among = self._places.of(path) in ("product", "samples")
        return is_among and not is_included and not self._places.is_suspect(path)

    def _lies_oddly(self, path: str) -> bool:
        """In a local action, or where only a build file can have put such a source."""
        if path.endswith((".java", ".kt", ".scala")) and "main/" not in path.lower():
            return True
        return path.startswith(self._actions) or (
            path.endswith((".rs", ".cs")) and "src/" not in path
        )

    def is_named_nearby(self, path: str) -> bool:
        """Whether settings above a file spell it, as in `src/setup`, `src.setup` or `./setup`."""
        return not is_inert(path) and stem(path).partition(".")[0] in self._names_in(parent(path))

    def _names_in(self, directory: str) -> set[str]:
        """The files in a directory that settings name soon after a word such as `setupFiles`."""
        if directory not in self._names:
            name, names = base_name(directory), set[str]()
            for place in (place for place in upward(directory) if place in self._settings):
                text = self._text_of(place)
                marks = [f"{name}/", f"{name}.", f"{name}'", f'{name}"'] if name in text else []
                for mark in [*marks, "./"] if place == directory else marks:
                    names.update(self._loaded_after(mark, text))
            self._names[directory] = names
        return self._names[directory]

    def _loaded_after(self, mark: str, text: str) -> Iterator[str]:
        end = 0
        while (start := text.find(mark, end)) >= 0:
            end, before = start + len(mark), text[max(0, start - _CONTEXT) : start].lower()
            is_whole = before[-1:] != "." and not before[-1:].isalnum()
            if is_whole and any(word in before for word in self._near["loading"]):
                yield from _NAME.findall(text[end : end + 100]) or ("index", "__init__")

    def _text_of(self, directory: str) -> str:
        """The settings in a directory, and the files in which they may go on."""
        if directory not in self._texts:
            texts = [] if directory else [self._policy_commands]
            paths = list(self._settings[directory])
            for path in paths:  # it grows meanwhile
                with suppress(Unreadable):  # reported with any patch that needs the walk
                    texts.append(self._files.text(path))
                    more = [each for each in self._led_to(path, texts[-1]) if each not in paths]
                    paths += more if self._places.of(path) != "product" else []
                    texts += (f"setup {each}" for each in more)
            self._texts[directory] = "\n".join(texts)
        return self._texts[directory]

    def _led_to(self, path: str, text: str) -> Iterator[str]:
        rests = (rest for word in self._near["leading"] for rest in text.split(word)[1:])
        named = {found[1] for rest in rests if (found := _PATH.match(rest))}
        for rest in (
            re.findall(r"(?s)[sS]etup(?=(.{0,300}))", text)
            if is_script(path) or path.endswith(".json")
            else ()
        ):
            rest += re.sub(r"""["'], *["']""", "/", rest)  # `join("src", "setup.ts")`
            named.update(re.findall(r"""["'](?:<rootDir>/)?([\w./-]++)["']""", rest))
        for word in sorted(named):
            places = (join(start, word) for start in (parent(path), ""))
            spellings = (f"{place}{end}" for place in places if place for end in _MODULE_ENDINGS)
            yield from islice(filter(self._files.is_file, spellings), 1)

    def cleared(self, touches: Sequence[Touch]) -> set[str]:
        """Plain code with no doctest, that no settings name. Batches take half the time."""
        if len(touches) < _BATCH:
            return set()
        files = [t for t in touches if t.reach == "direct" and t.old_mode in _FILE_OR_NONE]
        self._files.repo.prefetch(touch.old for touch in files if touch.old)
        _ = self.surveyed  # once, before the work is shared out
        batches = [files[start : start + _BATCH] for start in range(0, len(files), _BATCH)]
        return set().union(*shared_map(self._cleared_in, batches, _BATCHES_FOR_A_PROCESS))

    def _cleared_in(self, batch: Sequence[Touch]) -> list[str]:
        files = [touch for touch in batch if self._lies_unnamed(touch.path)]
        if _has_telling_name(" ".join(touch.path for touch in files)):
            files = [touch for touch in files if not _has_telling_name(touch.path)]
        read = self._files.repo.trusted_blob
        try:
            old = {touch.path: read(touch.old) if touch.old else b"" for touch in files}
        except TooLarge:
            return []
        if not self._shows_a_sign(old):
            return list(old)
        return [path for path, data in old.items() if not self._shows_a_sign({path: data})]

    def _shows_a_sign(self, files: Mapping[str, bytes]) -> bool:
        data = b"\n".join(files.values())
        endings = {path[path.rfind(".") :] for path in files}
        return b">>>" in data or self._places.any_sign(endings, data)

    def _lies_unnamed(self, path: str) -> bool:
        if not path.endswith(self._plain_endings) or self._lies_oddly(path):
            return False
        directory = parent(path)
        is_among = self._places.of_directory(directory, path.endswith(".py")) == "product"
        return is_among and not (self._names_in(directory) and self.is_named_nearby(path))

    @cached_property
    def _plain_endings(self) -> tuple[str, ...]:
        """A Rust file's standing is written in another file."""
        return tuple(listed("endings", "script") | listed("endings", "built") - {".rs"})
