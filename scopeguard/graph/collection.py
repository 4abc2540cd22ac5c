"""Finds the test runs that a project's settings and commands define."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from scopeguard.errors import Unreadable
from scopeguard.formats.tree import leaves
from scopeguard.graph import globs
from scopeguard.graph.files import Files, base_name, child, join, parent, upward
from scopeguard.graph.model import UNKNOWN, RunnerCall
from scopeguard.graph.modules import package
from scopeguard.graph.options import values_of
from scopeguard.graph.places import ending, table
from scopeguard.graph.readers import LANGUAGES
from scopeguard.graph.readers.data import trees
from scopeguard.graph.run import SuiteRun

# Below these keys, `include` and `exclude` are not about tests.
_OTHER_PARTS = {"coverage", "benchmark", "deps", "optimizeDeps", "server", "typecheck", "source"}
_GRADLE_TEST_SOURCES = r"[tT]est\b[\w\s.\"'\]){]{0,80}?srcDirs?\b([^\n}]*)"


@lru_cache(maxsize=64)
def _runners_for(file_ending: str) -> list[str]:
    runners = table("runners")
    return [name for name in runners if file_ending in runners[name]["endings"].split()]


class Collection:
    def __init__(self, files: Files) -> None:
        self.files = files
        self._above: dict[tuple[str, str], list[SuiteRun]] = {}
        self._configured: dict[tuple[str, str], list[SuiteRun]] = {}

    def configured(self, path: str) -> list[SuiteRun]:
        """The runs that settings and manifests above a path define, nearest first."""
        key = parent(path), ending(path)
        if key not in self._above:
            self._above[key] = self._find_above(path)
        return list(self._above[key])

    def _find_above(self, path: str) -> list[SuiteRun]:
        runners = _runners_for(ending(path))
        pairs = ((place, name) for place in upward(parent(path)) for name in runners)
        runs = [run for place, name in pairs for run in self._in(place, name)]
        projects = [run for run in runs if run.fact("manifests")]
        return projects[:1] or runs

    def _in(self, directory: str, runner: str) -> list[SuiteRun]:
        if (directory, runner) not in self._configured:
            runs = list(self._by_settings(directory, runner))
            for glob in SuiteRun(runner, directory).fact("manifests") if not runs else ():
                runs += [SuiteRun(runner, directory, path) for path in self._named(directory, glob)]
            self._configured[directory, runner] = runs[:1] if runner == "pytest" else runs
        return self._configured[directory, runner]

    def _named(self, directory: str, glob: str) -> list[str]:
        names = sorted(self.files.names(directory))
        return [child(directory, name) for name in names if globs.matches(glob, name)]

    def _by_settings(self, directory: str, runner: str) -> Iterator[SuiteRun]:
        for glob, key in table("runners")[runner].get("settings", {}).items():
            for path in self._named(directory, glob):
                settings = self._settings(path, key)
                if settings or runner in base_name(path):
                    yield SuiteRun(runner, directory, path, settings)

    def _settings(self, path: str, key: str) -> tuple[tuple[str, str], ...]:
        """Each value below the key, by its last name and by its last two."""
        found, needed = [], set(filter(None, key.split(".")))
        with suppress(Unreadable):  # the walk reports it
            for keys, value in self._values(path):
                names = [name for name in keys if isinstance(name, str) and name != "#text"]
                if names and needed <= {*names} and _OTHER_PARTS.isdisjoint(names):
                    found += [(".".join(names[-length:]), str(value)) for length in (1, 2)]
        return tuple(dict.fromkeys(found))

    def _values(self, path: str) -> Iterator[tuple[tuple[str | int, ...], Any]]:
        if ".gradle" in base_name(path):  # a program, of which only this is wanted
            for named in re.findall(_GRADLE_TEST_SOURCES, self.files.text(path)):
                yield from (
                    (("srcDir",), word) for word in re.findall(r"""["']([\w./-]+)""", named)
                )
        elif language := LANGUAGES.get(ending(path)):
            from scopeguard.graph.readers.literals import literals

            for words, keys, _ in self.files.parsed(path, literals, language):
                yield from ((keys, word) for word in words if word != UNKNOWN)
        else:
            yield from (pair for tree in trees(self.files, path) for pair in leaves(tree))

    def called(self, call: RunnerCall) -> list[SuiteRun]:
        """A command, with the settings that it finds."""
        places = (self._in(place, call.runner) for place in upward(call.directory))
        runs = next(filter(None, places), [SuiteRun(call.runner, call.directory)])
        for word in values_of(call.arguments, ["-c", "--config", "--configuration"]):
            if (path := join(call.directory, word)) and self.files.is_file(path):
                key = next(iter(table("runners")[call.runner].get("settings", {}).values()), "")
                runs = [SuiteRun(call.runner, parent(path), path, self._settings(path, key))]
        run = runs[0]._replace(arguments=call.arguments)
        return [run._replace(directory=call.directory) if run.targets else run]

    def default(self, path: str) -> SuiteRun | None:
        """The run that a person would start, in a project with no settings for any."""
        runners = _runners_for(ending(path))
        if ending(path) == ".rb":
            runner = "rspec" if "spec" in path.split("/") else "minitest"
            return SuiteRun(runner, re.sub(r"(?:^|/)(?:spec|test)/.*|/?[^/]*$", "", path, count=1))
        if "jest" not in runners:
            return SuiteRun(runners[0], "") if runners else None
        for directory in upward(parent(path)):
            manifest = package(self.files, child(directory, "package.json"))
            scripts, tools = (str(manifest.get(key)) for key in ("scripts", "devDependencies"))
            runs = [SuiteRun(runner, directory) for runner in runners]
            called = [
                r for r in runs if re.search(rf"\b({'|'.join(r.fact('commands'))})\b", scripts)
            ]
            if found := called or [run for run in runs if f"'{run.runner}'" in tools]:
                return found[0]
        return None
