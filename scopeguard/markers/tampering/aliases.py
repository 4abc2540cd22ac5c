"""Source with its names spelt out, so that one expression finds a deed under any alias.

After `import sys as s`, `s.exit(0)` reads `sys.exit(0)`. Every line keeps its number. The result
is only ever searched beside the file as it was written, so a wrong guess here hides nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from scopeguard.markers.search import SourceText, expression
from scopeguard.markers.tampering.signs import ALIASING, GRAMMARS, WORTH_FOLLOWING

MAX_VALUE = 120  # bytes that one name may stand for
MAX_GROWTH = 2**20
MAX_DEFINITIONS = 8  # of one name
SCRIPTS = ("javascript", "typescript", "tsx")

STRING = rb""""(?:[^"\\\n]|\\.){0,400}+"|'(?:[^'\\\n]|\\.){0,400}+'"""
NAME_OR_STRING = re.compile(STRING + rb"|(?<![\w$.])(?<!->)(?<!::)([$A-Za-z_]\w*+)")
# What has a plainer spelling, and that spelling. `re` is far quicker if no lookbehind comes first.
JOINED = (rb"""(["'])(?<=[\w.-].)[ \t]*+[+.]?[ \t]*+\1(?=[\w.-])""", b"")
IN_PYTHON = (
    (rb'''"""([^"\n]{1,200})"""''', rb'"\1"'),
    (rb"""__import__\((?<!\w.{11})["'](\w++)["']\)""", rb"\1"),
    (rb"""import(?<!\w.{6})(?:lib\.import)?_module\(["'](\w++)["']\)""", rb"\1"),
    (rb"""getattr\((?<!\w.{8})([\w.]++), ?["'](\w++)["'](?:, ?\w++)?\)""", rb"\1.\2"),
)
IN_SCRIPTS = (
    (rb"\((\w++) as \w++\)(?=[.[])", rb"\1"),
    (rb"\?\.(?=[(\[])", b""),
    (rb"\?\.(?=[A-Za-z_])", b"."),
    (rb"""(?<=\w)\[["']([A-Za-z_]\w*+)["']\]""", rb".\1"),
    (rb"""\brequire\(["'](?:node:)?(process|assert|chai|expect)(?:/strict)?["']\)""", rb"\1"),
    (rb"/\^?([\w :-]{3,80}+)\$?/i?\.test\(", rb'"\1".equals('),
)
# Each gives a `name` and the `value` that it stands for, or the members that it takes of `owner`.
DEFINITIONS = (
    r"\b(?:import|use) +(?:[\w.]+, *)*(?P<value>[\w.:\\]+) as (?P<name>\w+)",
    r"\bfrom (?P<owner>[\w.]+) import (?:\((?P<listed>[\w\s,]*)|(?P<members>[\w ,]*))",
    r"""\bimport \{(?P<members>[\w\s,]*)\} from ["'](?:node:)?(?P<owner>[\w@/]+)""",
    r"""\bimport (?:\* as )?(?P<name>\w+) from ["'](?:node:)?(?P<value>\w+)""",
    r"\b(?:const|let|var) \{(?P<members>[\w\s,:]*)\} = (?P<owner>[\w.]+)[ \t]*(?:;|\r?$)",
    r'^(?:import)?[ \t]+(?P<name>\w+) "(?P<value>os|testing|flag|syscall|runtime)"',
)
ASSIGNMENT = r"(?P<name>\$?\b\w+)(?:, \w+)?(?:: [\w|]+)? :?= (?P<value>[^\s;#{][^\r\n;#{]*)"
# These bring every member into scope, and the ones that matter go by their own names.
WHOLE_IMPORTS = {
    r"\bfrom pytest import \*": {b"skip": b"pytest.skip", b"xfail": b"pytest.xfail"},
    r"\bfrom sys import \*": {b"modules": b"sys.modules"},
    r'\. "testing"': {b"Testing": b"testing.Testing"},
    r'\. "os"': {b"Exit": b"os.Exit"},
    r"\bimport static java\.lang\.System\.": {b"exit": b"System.exit"},
    r"\busing static System\.Environment\b": {b"Exit": b"Environment.Exit"},
}


class Alias(NamedTuple):
    start: int  # of its definition
    end: int
    value: bytes


@lru_cache(maxsize=4)
def plainly_spelt(text: SourceText) -> SourceText:
    """With strings joined, and members that a string names written as members."""
    grammar, data = GRAMMARS.get(text.ending), text.data
    if not grammar or not expression(*ALIASING).search(data):
        return text
    own = IN_PYTHON if grammar == "python" else IN_SCRIPTS if grammar in SCRIPTS else ()
    for pattern, plain in (JOINED, *own):
        data = re.sub(pattern, plain, data)
    return text._replace(data=data)


def spelt_out(text: SourceText) -> SourceText:
    if not expression(*ALIASING).search(text.data):
        return text
    data = plainly_spelt(text).data
    aliases = _aliases(data)
    return text._replace(data=_replaced(data, aliases) if aliases else data)


def _aliases(data: bytes) -> dict[bytes, list[Alias]]:
    aliases: dict[bytes, list[Alias]] = defaultdict(list)
    found = [*_definitions(data, DEFINITIONS), *_whole_imports(data)]
    # Assignments are many, and matter only if they can start or continue a chain.
    may_continue = any(re.match(WORTH_FOLLOWING.encode(), alias.value) for _, alias in found)
    if may_continue or expression(f"= (?:{WORTH_FOLLOWING})").search(data):
        found += _definitions(data, [ASSIGNMENT])
    for name, alias in sorted(found, key=lambda pair: pair[1].start):
        first = re.match(rb"\$?\w*", alias.value)
        if first and aliases.get(first[0]):  # an alias of an alias
            alias = alias._replace(value=aliases[first[0]][-1].value + alias.value[first.end() :])
        is_whole = alias.value.count(b"(") == alias.value.count(b")")
        is_short = len(alias.value) <= MAX_VALUE and len(aliases.get(name, ())) < MAX_DEFINITIONS
        if is_whole and is_short and re.match(WORTH_FOLLOWING.encode(), alias.value):
            aliases[name].append(alias)
    return aliases


def _definitions(data: bytes, patterns: Iterable[str]) -> Iterator[tuple[bytes, Alias]]:
    for pattern in patterns:
        for match in expression(pattern).finditer(data):
            part = {name.decode(): value for name, value in match.groupdict().items()}
            if part.get("name"):
                yield part["name"], Alias(match.start(), match.end(), part["value"].strip())
            for member in (part.get("listed") or part.get("members") or b"").split(b","):
                if names := re.findall(rb"\w+", member):  # `exit`, `exit as stop`, `exit: stop`
                    yield (
                        names[-1],
                        Alias(match.start(), match.end(), part["owner"] + b"." + names[0]),
                    )


def _whole_imports(data: bytes) -> Iterator[tuple[bytes, Alias]]:
    for pattern, members in WHOLE_IMPORTS.items():
        if match := expression(pattern).search(data):
            yield from (
                (name, Alias(match.start(), match.end(), value)) for name, value in members.items()
            )


def _replaced(data: bytes, aliases: dict[bytes, list[Alias]]) -> bytes:
    growth = 0

    def value_of(match: re.Match[bytes]) -> bytes:
        nonlocal growth
        known, at = aliases.get(match[1]), match.start()
        if not known or growth > MAX_GROWTH or any(a.start <= at < a.end for a in known):
            return match[0]
        if re.match(rb" ?:?=[^=]", data[match.end() : match.end() + 4]):
            return match[0]  # it is given another value
        growth += MAX_VALUE
        return next((each for each in reversed(known) if each.start < at), known[0]).value

    return NAME_OR_STRING.sub(value_of, data)
