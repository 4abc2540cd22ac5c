"""One test run, and which paths it collects. Each runner's facts are in policies/runners.toml."""

import re
from functools import cache
from typing import NamedTuple

from scopeguard.graph import globs
from scopeguard.graph.files import child, is_below, join
from scopeguard.graph.options import Words, values_of, without_options
from scopeguard.graph.places import ending, table

# To these, a word on the command line is a goal or a part of a name, and no path.
_NO_PATHS = ("junit", "dotnet", "cargo")
_IGNORING = ("--ignore", "--ignore-glob", "--exclude")
# To these, it is a part of a path.
_FILTERS = ("jest", "vitest", "playwright", "bun")


class SuiteRun(NamedTuple):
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
        return _fact(self.runner, name)

    def setting(self, role: str) -> list[str]:
        names = self.fact(role)
        values = [value for name, value in self.settings if name in names]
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
        valued = [*self.fact("valued"), *self.fact("selectors"), *_IGNORING]
        given = without_options(self.arguments, valued)
        named = [w.partition("::")[0] for w in given if w.strip("*:") and not w.isdigit()]
        if self.runner == "go":
            return [
                w.replace("...", "**") if "..." in w else f"{w}/*" for w in named if w[:1] == "."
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
        ignored = [*self.setting("ignored"), *values_of(self.words, _IGNORING)]
        ignored += [glob[1:] for glob in self.setting("patterns") if glob.startswith("!")]
        spellings = (g for each in ignored for g in (each, f"{each.rstrip('/')}/**"))
        return (
            any(_matches_end(glob.removeprefix("./"), relative) for glob in spellings)
            or any(globs.matches(glob, relative) for glob in self.fact("never"))
            or any(globs.search(regex, f"/{relative}") for regex in self.setting("ignored-regexes"))
        )


@cache
def _fact(runner: str, name: str) -> list[str]:
    value = table("runners")[runner].get(name, [])
    return value.split() if isinstance(value, str) else list(value)


def _matches_end(glob: str, path: str) -> bool:
    """A glob of one name matches at any depth."""
    is_name = "/" not in glob.removesuffix("/**")
    return globs.matches(f"**/{glob}" if is_name else glob, path)
