"""Which runs collect a path as a test. What is known of each runner is in policies/runners.toml."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from scopeguard.errors import Unreadable
from scopeguard.formats.tree import leaves
from scopeguard.graph import globs
from scopeguard.graph.files import Files, base_name, child, is_below, join, parent, upward
from scopeguard.graph.model import UNKNOWN, RunnerCall
from scopeguard.graph.modules import package
from scopeguard.graph.options import Words, values_of, without_options
from scopeguard.graph.places import ending, table
from scopeguard.graph.readers import LANGUAGES
from scopeguard.graph.readers.data import trees

# To these, a word on the command line is a goal or a part of a name, and no path.
_NO_PATHS = ("junit", "dotnet", "cargo")
_FILTERS = ("jest", "vitest", "playwright", "bun")
_OTHER_TOOLS = {"coverage", "benchmark", "deps", "optimizeDeps", "server", "typecheck", "source"}


class Run(NamedTuple):
    """One way in which a runner is started: by its settings alone, or by a command."""

    runner: str
    directory: str
    origin: str = ""  # the file of settings or the manifest
    settings: tuple[tuple[str, str], ...] = ()  # each name with each of its values
    arguments: Words = ()

    @property
    def name(self) -> str:
        return " ".join([self.runner, f"({self.origin or self.directory or '.'})", *self.arguments])

    def fact(self, name: str) -> list[str]:
        value = table("runners")[self.runner].get(name, [])
        return value.split() if isinstance(value, str) else list(value)

    def setting(self, role: str) -> list[str]:
        values = [value for name, value in self.settings if name in self.fact(role)]
        if self.runner == "pytest":
            return [word.strip("\"'") for value in values for word in value.split()]
        return [re.sub(r"^(?:<rootDir>|\$\{[\w.]*\}|\*)/|^\./", "", value) for value in values]

    @property
    def words(self) -> Words:
        return (*self.setting("options"), *self.arguments)

    @property
    def targets(self) -> list[str]:
        """The paths on the command line."""
        if self.runner in _NO_PATHS:
            return []
        ignoring = ("--ignore", "--ignore-glob", "--exclude")
        given = without_options(
            self.arguments, [*self.fact("valued"), *self.fact("selectors"), *ignoring]
        )
        named = [
            word.partition("::")[0] for word in given if word.strip("*") and not word.isdigit()
        ]
        if self.runner == "go":
            return [
                w.replace("...", "**") if "..." in w else f"{w}/*" for w in named if w[0] == "."
            ]
        return named + values_of(self.arguments, ["-s"] if self.runner == "unittest" else [])

    @property
    def roots(self) -> list[str]:
        found = (join(self.directory, word) for word in self.targets or self.setting("roots"))
        return [root for root in found if root is not None]

    @property
    def selectors(self) -> list[str]:
        found = [word for word in self.words if word.partition("=")[0] in self.fact("selectors")]
        found += [word for word in self.words if "::" in word or re.match(r"-k\S", word)]
        found += [name for name, _ in self.settings if name in ("testNamePattern", "grep")]
        if self.runner == "cargo":
            found += without_options(self.arguments, self.fact("valued"))
        return [word for word in found if word.strip("*+")]

    def collects(self, path: str) -> bool:
        if not is_below(path, self.directory) and not self.roots:
            return False
        relative = path.removeprefix(child(self.directory, ""))
        if ending(path) not in self.fact("endings") or self._ignores(relative):
            return False
        if self.targets and self.runner not in _FILTERS:
            is_given = any(globs.matches(root, path) for root in self.roots if root)
            if is_given and self.runner != "go":
                return True
            is_inside = is_given or any(is_below(path, root) for root in self.roots)
            return is_inside and (self.runner in ("mocha", "node") or self._fits(relative))
        if self.targets and not any(word.removeprefix("./") in path for word in self.targets):
            return False
        roots = self._replace(arguments=()).roots
        is_inside = any(is_below(path, r) or globs.matches(f"{r}/**", path) for r in roots)
        return (is_inside or not roots) and self._fits(relative)

    def _fits(self, relative: str) -> bool:
        patterns, regexes = self.setting("patterns"), self.setting("regexes")
        patterns += values_of(self.arguments, ["-p", "--pattern"] * (self.runner == "unittest"))
        if self.runner == "junit" and (self.roots or not self.origin.endswith("pom.xml")):
            return bool(self.roots) or globs.matches("src/{test,*Test}/**", relative)
        if not patterns and not regexes:
            return any(globs.matches(glob, relative) for glob in self.fact("default"))
        is_match = any(_matches_end(glob, relative) for glob in patterns if glob[:1] != "!")
        return is_match or any(globs.search(regex, f"/{relative}") for regex in regexes)

    def _ignores(self, relative: str) -> bool:
        ignored = [
            *self.setting("ignored"),
            *values_of(self.words, ["--ignore", "--ignore-glob", "--exclude"]),
        ]
        ignored += [glob[1:] for glob in self.setting("patterns") if glob.startswith("!")]
        spellings = (g for each in ignored for g in (each, f"{each.rstrip('/')}/**"))
        return (
            any(_matches_end(glob.removeprefix("./"), relative) for glob in spellings)
            or any(globs.matches(glob, relative) for glob in self.fact("never"))
            or any(globs.search(regex, f"/{relative}") for regex in self.setting("ignored-regexes"))
        )


def _matches_end(glob: str, path: str) -> bool:
    return globs.matches(glob, path) or (
        "**" not in glob[:2]
        and globs.matches(f"**/{glob}", path)
        and "/" not in glob.removesuffix("/**")
    )


class Collection:
    def __init__(self, files: Files) -> None:
        self.files = files
        self._configured: dict[tuple[str, str], list[Run]] = {}

    def configured(self, path: str) -> list[Run]:
        """The runs that settings and manifests above a path define, nearest first."""
        runners = [
            name
            for name, facts in table("runners").items()
            if ending(path) in facts["endings"].split()
        ]
        runs = [
            run for place in upward(parent(path)) for r in runners for run in self._in(place, r)
        ]
        projects = [run for run in runs if run.fact("manifests")]
        return projects[:1] or runs

    def _in(self, directory: str, runner: str) -> list[Run]:
        if (directory, runner) not in self._configured:
            facts, runs = table("runners")[runner], []
            names = sorted(self.files.names(directory))
            for glob, key in facts.get("settings", {}).items():
                for path in (child(directory, name) for name in names if globs.matches(glob, name)):
                    settings = self._settings(path, key)
                    is_own = runner in base_name(path) or base_name(path).startswith("phpunit")
                    runs += [Run(runner, directory, path, settings)] if settings or is_own else []
            for glob in facts.get("manifests", "").split() if not runs else ():
                runs += [
                    Run(runner, directory, child(directory, n))
                    for n in names
                    if globs.matches(glob, n)
                ]
            self._configured[directory, runner] = runs[:1] if runner == "pytest" else runs
        return self._configured[directory, runner]

    def _settings(self, path: str, key: str) -> tuple[tuple[str, str], ...]:
        found: list[tuple[Sequence[Any], Any]] = []
        with suppress(Unreadable):  # the walk reports it
            if language := LANGUAGES.get(ending(path)):
                from scopeguard.graph.readers.literals import literals

                for words, keys, callee in self.files.parsed(path, literals, language):
                    found += [
                        (keys, w) for w in words if keys and w != UNKNOWN and callee != "import"
                    ]
            else:
                found += [pair for tree in trees(self.files, path) for pair in leaves(tree)]
        named = (
            ([name for name in keys if isinstance(name, str) and name != "#text"], v)
            for keys, v in found
        )
        return tuple(
            (names[-1], str(value))
            for names, value in named
            if names
            and {*filter(None, key.split("."))} <= {*names}
            and _OTHER_TOOLS.isdisjoint(names)
        )

    def called(self, call: RunnerCall) -> list[Run]:
        """A command, with the settings that it finds."""
        places = (self._in(place, call.runner) for place in upward(call.directory))
        runs = next(filter(None, places), [Run(call.runner, call.directory)])
        for word in values_of(call.arguments, ["-c", "--config", "--configuration"]):
            if (path := join(call.directory, word)) and self.files.is_file(path):
                key = next(iter(table("runners")[call.runner].get("settings", {}).values()), "")
                runs = [Run(call.runner, parent(path), path, self._settings(path, key))]
        run = runs[0]._replace(arguments=call.arguments)
        return [run._replace(directory=call.directory) if run.targets else run]

    def default(self, path: str) -> Run | None:
        """The run that a person would start, in a project with no settings for any."""
        runners = [
            name
            for name, facts in table("runners").items()
            if ending(path) in facts["endings"].split()
        ]
        if ending(path) == ".rb":
            runner = "rspec" if "spec" in path.split("/") else "minitest"
            return Run(runner, re.sub(r"(?:^|/)(?:spec|test)/.*|/?[^/]*$", "", path, count=1))
        if "jest" not in runners:
            return Run(runners[0], "") if runners else None
        for directory in upward(parent(path)):
            manifest = package(self.files, child(directory, "package.json"))
            scripts = str(manifest.get("scripts", ""))
            tools = str(manifest.get("devDependencies", ""))
            for runner in runners:
                if any(
                    re.search(rf"\b{c}\b", scripts) for c in table("runners")[runner]["commands"]
                ):
                    return Run(runner, directory)
            if runner := next((r for r in runners if f"'{r}'" in tools), ""):
                return Run(runner, directory)
        return None
