"""Whether Gradle scripts use a variable as a version and as nothing else."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from scopeguard.dependencies.model import MAX_COPIES, Role, combined
from scopeguard.dependencies.project import ProjectSides
from scopeguard.formats.gradle import pieces

SCRIPTS = r"\.gradle(?:\.kts)?$|(?:^|/)(?:buildSrc|build-logic)/.*\.(?:kt|groovy|java)$"
FORMATTERS = "ktlint|ktfmt|googleJavaFormat|palantirJavaFormat"
MAX_CODE = 20_000  # characters of a statement that uses a variable
# What stands around a variable's name when it is read: `libs.versions.NAME.get()`, `extra[NAME]`.
OPENING = r"(?:\w++\.|(?:extra|ext|properties)\[|(?:\w*[pP]roperty|get)\()*"
CLOSING = r"(?:[\])]|\.(?:get|toString)\(\)|\.requiredVersion|!!| ?as String)*+"
TAKES_VERSION = rf"\b(?:version|toolVersion|useVersion|strictly|require|prefer|{FORMATTERS})"
AS_VERSION = rf"{TAKES_VERSION}(?:[=: ]|(?:\.set)?\(){OPENING}$"
DECLARATION = r"(?:(?:const )?(?:def|val|var|String) |(?:project\.)?ext\.)"
AS_VARIABLE = rf'{DECLARATION}(\w++)(?::String)?=(?:System\.getenv\(""\)\?:)?{OPENING}'
# Where it is given a value, with `@` for its name.
DEFINITION = rf"(?:{DECLARATION}|extra\[)?@\]?(?::String)?(?:=(?!=)| by )|set\(@,"
# These are matched against tokens with spaces between them.
READ = r"(?<!\w)(?:@)\b(?! (?::|= [^=]|[\"'(]))"
COPY = r"(?:\w+ (?:\. )?)*?(\w+) (?:: \w+ )?(?:=|by) (?!=)"
TESTS = r"\b(?:\w*Test|test|check)\b|^(?:if|when)\b.*\binclude\b"
SWITCH = (
    r"\b(?:if|when|switch|onlyIf|(?:is|set)?[eE]nabled|(?:ex|in)clude\w*|ignoreFailures)\b| \? "
)
INTERPOLATION = r"\$\{([^{}]*+)\}|\$([\w.]++)"


def code_of(tokens: list[str]) -> str:
    """A statement with no spaces but those that keep two words, or two signs, apart."""
    parts = []
    for before, token in zip(["(", *tokens], tokens, strict=False):
        are_words = re.match(r"\w\w", before[-1] + token[0])
        parts += [" ", token] if are_words or (before == token and token in "+-") else [token]
    return "".join(parts)


@lru_cache(maxsize=256)
def variable_role(name: str, project: ProjectSides) -> Role:
    return combined(uses(name, project))


@lru_cache(maxsize=8)
def own_version_role(name: str, project: ProjectSides) -> Role:
    """The project's version is a dependency's too, if some coordinates end in it."""
    if _steers_tests({name, "version"}, project):
        return "other"
    taken = rb"""["'][\w.-]++:[\w.-]++:\$\{?(?:(?:rootP|p)roject\.)?version\}?["':@]"""
    scripts = project.new.matching(SCRIPTS, holding=":$")
    return "dependency" if any(re.search(taken, data) for _, data in scripts) else "own"


def _steers_tests(names: set[str], project: ProjectSides) -> bool:
    """Whether a script makes a test or a check depend on these variables, or on copies of them."""
    found = [
        piece for _, data in project.new.matching(SCRIPTS, holding="") for piece in pieces(data)
    ]
    places = [(" ".join(each.blocks), " ".join(map(_as_code, each.tokens))) for each in found]
    for _ in range(MAX_COPIES):
        reads = re.compile(READ.replace("@", "|".join(map(re.escape, names))))
        copies = (re.match(COPY, code) for _, code in places if reads.search(code))
        names = names | {copy[1] for copy in copies if copy}
    statements = (f"{blocks} {code}" for blocks, code in places)
    return any(reads.search(s) and re.search(TESTS, s) and re.search(SWITCH, s) for s in statements)


def _as_code(token: str) -> str:
    """Of a string, only what can name a variable or a test task."""
    if not token.startswith(("'", '"')) or re.fullmatch(r".\w+.", token):
        return token
    kept = re.finditer(rf"{INTERPOLATION}|\b(?:\w*Test|test|check)\b", token)
    return f'"{" ".join(each[0] for each in kept)}"'


def uses(
    name: str, project: ProjectSides, copies: int = 0, namesakes: Iterable[str] = ()
) -> Iterator[Role]:
    """One role for each place that reads it, in any script: subprojects inherit variables.

    `namesakes` are other variables whose names may begin with this one's.
    """
    if copies > MAX_COPIES:
        yield "other"
        return
    words = re.split(r"[-_.]", name)
    longer = "".join(f"(?!{_spellings(other)})" for other in namesakes if len(other) > len(name))
    mention = re.compile(rf"(?<!\w){longer}{_spellings(name)}")
    for _, data in project.new.matching(SCRIPTS, holding=words[-1]):
        for piece in pieces(data):
            if not any(words[-1] in token for token in piece.tokens):
                continue
            code = code_of([_unquoted(token, name) for token in piece.tokens])
            code = code.replace("findVersion(", "versions[")  # as a convention plugin asks
            if len(code) > MAX_CODE:
                yield "other"
                return
            for match in mention.finditer(code):
                before, after = code[: match.start()], code[match.end() :]
                if not re.match(DEFINITION, f"{before}@{after}"):
                    yield _use(before, after, project, copies)


def _spellings(name: str) -> str:
    """A catalog's `a-b` is `a.b` in a script."""
    return r"(?:[-_.]|\[)".join(map(re.escape, re.split(r"[-_.]", name))) + r"(?!\w)"


def _use(before: str, after: str, project: ProjectSides, copies: int) -> Role:
    if not re.match(rf"{CLOSING}(?:$|,| ?apply\b|\.\w*Style\(\))", after):
        return "other"
    if re.fullmatch(rf"links\(?text\({OPENING}", before):
        return "own"  # a link in the API documentation
    if re.search(AS_VERSION, before[-200:]):
        return "dependency"
    if copy := re.fullmatch(AS_VARIABLE, before):
        return combined(uses(copy[1], project, copies + 1))
    return "other"


def _unquoted(token: str, name: str) -> str:
    """A string as the code inside it: `"a:b:$v"` is `version(v)`, and `"lib/$v"` is `text(v)`."""
    if token[0] not in "\"'":
        return token
    text = token.strip("\"'")
    if text in (name, name.partition(".")[2]):
        return text
    inside = [re.sub("[\"']", "", a or b) for a, b in re.findall(INTERPOLATION, text)]
    shape = re.sub(INTERPOLATION, "$", text)
    if inside and shape == "$":
        return inside[0] or '""'
    calls = [f"text({code})" for code in inside]
    if inside and re.fullmatch(r"[\w.$-]++:[\w.$-]++:\$(?::[\w-]++)?(?:@\w++)?", shape):
        calls[-1] = f"version({inside[-1]})"
    return ",".join(calls) or '""'
