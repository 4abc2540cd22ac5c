"""CODEOWNERS, as GitHub or GitLab reads it.

Both hosts skip a line that they cannot read, which hands its paths to an earlier line's owners.
Here such a line keeps its paths, even if it then names nobody who can approve.
"""

import codecs
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Literal, NamedTuple

from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Quorum
from scopeguard.patterns import Matcher, Pattern
from scopeguard.patterns.pattern import Alternative, codeowners_pattern
from scopeguard.patterns.spelling import PatternError

_GITHUB_PLACE, _GITLAB_PLACE = ".github/CODEOWNERS", ".gitlab/CODEOWNERS"
_PLACES = (_GITHUB_PLACE, "CODEOWNERS", "docs/CODEOWNERS", _GITLAB_PLACE)
_OWNER = r"@@\w+|@[\w.-]+(?:/[\w.-]+)*|[^@\s]+@[^@\s]+"  # a role, a login or team, an address
_HEADING = r"(?P<optional>\^?)\[(?P<name>[^]]*)\](?:\[\s*(?P<needed>\d{0,6})\s*\])?(?P<rest>.*)"
_ANY_HEADING = r"(?m)^[ \t]*\^?\[[^]\n]+\](?:\[\d+\])?(?:\s|$)"
_ANY_ROLE = r"(?m)^[^#\n]*[ \t]@@\w"
_GLOB_TOKEN = r"(?<=/)\*\*/|\*+|\\.|\[[!^]?(?:a-z|A-Z|0-9|[\w.])+\]|."


class OwnersLine(NamedTuple):
    number: int
    glob: str
    owners: tuple[str, ...]
    section: str = ""
    needed: int = 1
    optional: bool = False


class CodeOwners:
    def __init__(self, snapshot: Snapshot, places: Sequence[str] = _PLACES) -> None:
        found = ((place, data) for place in places if (data := snapshot.read(place)) is not None)
        self.path, data = next(found, ("", b""))
        # As PowerShell saves it, it would otherwise name no owner, and so let anyone approve.
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_wide else "utf-8-sig", "replace")
        self.doubts: list[int] = []  # the numbers of the lines that a host would not read in full
        self._host = _host(self.path, text, snapshot)
        self.lines = list(self._read(text))
        self._required = {line.section for line in self.lines if not line.optional}
        # GitLab never reads GitHub's file, which must not leave GitLab's paths to anyone.
        has_both = self.path == _GITHUB_PLACE and snapshot.read(_GITLAB_PLACE) is not None
        self._gitlabs = CodeOwners(snapshot, _PLACES[1:]) if has_both else None

    def quorums(self, path: str) -> list[Quorum]:
        """One for each section that claims the path. In a section, the last line to match wins."""
        if not self.lines and not self._gitlabs:
            return []
        matched = self._matcher.match(path)
        lines = [
            self.lines[int(pattern.source)]
            for (section, reading), pattern in matched.items()
            if reading != "excluded" and (section, "excluded") not in matched
        ]
        owned = sorted(line for line in set(lines) if line.owners)
        if required := [line for line in owned if line.section in self._required]:
            return list(dict.fromkeys(Quorum(line.owners, line.needed) for line in required))
        optional = tuple(dict.fromkeys(owner for line in owned for owner in line.owners))
        if optional:
            return [Quorum(optional)]
        return self._gitlabs.quorums(path) if self._gitlabs else []

    def _read(self, text: str) -> Iterator[OwnersLine]:
        heading = OwnersLine(0, "", ())
        for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
            if not line or line.startswith("#"):
                continue
            if self._host == "gitlab" and line.startswith(("[", "^[")):
                heading = self._heading(number, line)
                if heading.glob:
                    yield heading
                continue
            glob, *rest = re.split(r"(?<!\\)\s+", line, maxsplit=1)
            owners = self._owners(number, "".join(rest)) or heading.owners
            for each in (glob, *_stray_globs(line)):
                yield heading._replace(number=number, glob=each, owners=owners)

    def _heading(self, number: int, line: str) -> OwnersLine:
        """What a section's lines inherit. It has a glob only if it may be meant as a path."""
        found = re.fullmatch(_HEADING, line)
        if found and not found["rest"][:1].strip(" \t#"):
            owners, name = self._owners(number, found["rest"]), found["name"].casefold()
            needed = max(int(found["needed"] or 1), 1)
            return OwnersLine(number, "", owners, f"[{name}]", needed, bool(found["optional"]))
        # `[Infra @infra` or `[Dd]ocs/ @writer`. The lines below must not go to the section above.
        self.doubts.append(number)
        glob, *words = line.split()
        owners = tuple(word for word in words if re.fullmatch(_OWNER, word))
        return OwnersLine(number, glob, owners or (line,), line)

    def _owners(self, number: int, text: str) -> tuple[str, ...]:
        before, comment = re.split(r"(?:^|\s)#|\Z", text, maxsplit=1)
        words = before.replace(",", " ").split()
        owners = [word for word in words if re.fullmatch(_OWNER, word)]
        if owners != before.split():
            self.doubts.append(number)
        if self._host == "gitlab" and not words:  # it has no inline comments
            owners = [word for word in comment.split() if re.fullmatch(_OWNER, word)]
        return tuple(owners or words)

    @cached_property
    def _matcher(self) -> Matcher[tuple[str, str]]:
        """Its lists are by section and reading. A pattern's source is the index of its line."""
        lists: dict[tuple[str, str], list[Pattern]] = {}
        readings = _READINGS[self._host]
        for index, line in enumerate(self.lines):
            for reading, regex in readings(line.glob).items():
                pattern = Pattern(line.glob, False, (Alternative(regex),), source=str(index))
                lists.setdefault((line.section, reading), []).append(pattern)
        return Matcher(lists)


def _host(path: str, text: str, snapshot: Snapshot) -> Literal["github", "gitlab", "either"]:
    """A patch can add a file to `.github/` or `.gitlab/` unasked, so neither settles it."""
    if path == _GITLAB_PLACE or re.search(_ANY_HEADING, text):
        return "gitlab"
    if path in (_GITHUB_PLACE, ""):
        return "github"
    names = snapshot.names_in(".")
    if re.search(_ANY_ROLE, text) or (".gitlab-ci.yml" in names and ".github" not in names):
        return "gitlab"
    return "either" if ".gitlab-ci.yml" in names or ".gitlab" in names else "github"


def _stray_globs(line: str) -> list[str]:
    """What else `/my docs/ @a` or `/a/ /b/ @a` may mean: one path with spaces, or several."""
    words = re.split(r"(?<!\\)\s+", line)
    globs = list(takewhile(lambda word: "@" not in word and not word.startswith("#"), words))
    if len(globs) < 2 or line.startswith("!"):
        return []
    others = [word for word in globs[1:] if word.startswith(("/", "*"))]
    return others or [" ".join(globs)]


def _github_readings(glob: str) -> dict[str, str]:
    if glob.startswith("!"):  # GitHub has no exclusions, and this claims no path
        return {}
    try:
        return {"host": codeowners_pattern(glob).alternatives[0].regex}
    except PatternError:
        return {"host": _gitlab_readings(glob)["meant"]}


def _gitlab_readings(glob: str) -> dict[str, str]:
    """To GitLab `/docs` is only a file, and `/docs/**` one level. Both are meant as `/docs/`.

    Where the two readings give different owners, both must approve.
    """
    if glob.startswith("!"):
        return {"excluded": _gitlab_readings(glob[1:])["host"]}
    rooted = glob if glob.startswith("/") else f"/**/{glob}"
    start = "^" + "".join(map(_token_regex, re.findall(_GLOB_TOKEN, rooted)[1:]))
    if glob.endswith("/"):
        return {"host": start, "meant": start}
    name = glob.rpartition("/")[2]
    below = "(?:/|$)" if name == "**" or "*" not in name else "$"
    return {"host": start + "$", "meant": start + below}


def _token_regex(token: str) -> str:
    if token == "**/":
        return "(?:[^/]+/)*"
    if token[0] in "*?":
        return "[^/]*" if token[0] == "*" else "[^/]"
    if token[0] == "[" and len(token) > 1:
        return re.sub(r"^\[[!^]", "[^/", token)
    return re.escape(token[-1])


def _either_readings(glob: str) -> dict[str, str]:
    """Where the two hosts would ask different owners, both must approve."""
    if glob.startswith("!"):
        return {}
    return {**_github_readings(glob), "meant": _gitlab_readings(glob)["meant"]}


_READINGS = {"github": _github_readings, "gitlab": _gitlab_readings, "either": _either_readings}
