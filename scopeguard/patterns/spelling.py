"""Patterns as people type them: each becomes the globs its author meant, or is refused."""

import re

MAX_LENGTH = 1024
MAX_ALTERNATIVES = 256

_BRACES = r"(?<!\\)\{([^{}]*,[^{}]*)\}"
_SURELY_A_NAME = (
    r"(?<!\\)(\[\[|\[\.\.\.|\[[a-z]{2,}[-=][a-z]{2,}\])"  # [[lang]], [...slug], [user-id]
)
_LIKELY_A_NAME = r"(^|/)\[[A-Za-z_]\w+\](/|\.|$)"  # [id]/, [id].tsx
# Most patterns are this plain, which spares compiling the list of mistakes.
_PLAIN = re.compile(r"(?i)/?(?:(?!\.git(?:/|$))\.?(?:[\w*?@+-]|\[\w+\])[][\w.*?@+-]*+(?:/|\Z))+")
_BACKSLASH = "a backslash is an escape here; separate directories with /"
_MISTAKES = {
    r"^\s*$": "it is empty",
    r"[\x00-\x1f\x7f]": f"it holds a control character; {_BACKSLASH}",
    r"\\(?![][{}#!, ])": f"{_BACKSLASH}, and write a literal * as [*]",
    r"[\xa0\u200b-\u200f\u2060\ufeff]": "it holds an invisible character",
    r"^(['\"]).*\1$": "it holds its own quotes",
    r"(?<![\\{])\{[^{}]*\}(?!\})": "braces need commas, or a backslash before them",
    r"^\s": "it starts with a space",
    r"^#": r"# starts a comment; write \# for a name that starts with it",
    r"^\.?/?$": "it names only the root; write ** for everything",
    r"^~/|^[A-Za-z]:/": "patterns start at the repository's root, not at a home or drive",
    r"//": "it holds an empty name between two slashes",
    r"(^|/)\.\.(/|$)|/\.(/|$)": "paths never hold . or .. as a name",
    r"(?i)(^|/)\.git(/|$)": "git never tracks anything in .git",
    r"\[:\w+:\]": "POSIX classes are not supported; write a range such as [0-9]",
    r"^\^|\$$|\|": "it looks like a regular expression; write a gitignore pattern",
    r"(?<!\\)(,|; | [*#])|/ +\S": r"it looks like several patterns; a literal comma is \,",
}


class PatternError(ValueError):
    """A pattern that could never match what it seems to name. The message says why."""


def readings(text: str, restricts: bool) -> list[str]:
    """Plain gitignore globs that together mean `text`."""
    if len(text) > MAX_LENGTH:
        raise PatternError(f"it is longer than {MAX_LENGTH} characters")
    globs = []
    for glob in _expand_braces(text):
        if not _PLAIN.fullmatch(glob):
            _refuse_mistakes(glob)
        if glob.startswith("./"):
            glob = glob[1:]
        if "**" in glob:
            glob = re.sub(r"(^|/)\*\*(?=[^/*])", r"\1**/*", glob)  # src/**.py, as in Actions
        globs += _bracket_readings(glob, restricts) if "[" in glob else [glob]
    return globs


def _refuse_mistakes(glob: str) -> None:
    for mistake, reason in _MISTAKES.items():
        if re.search(mistake, glob):
            raise PatternError(reason)
    if glob.count("{") - glob.count("\\{") != glob.count("}") - glob.count("\\}"):
        raise PatternError(r"its braces do not pair up; write a literal brace as \{")


def _expand_braces(text: str) -> list[str]:
    done, pending = [], [text]
    while pending:
        glob = pending.pop()
        braces = "{" in glob and re.search(_BRACES, glob)
        if not braces:
            done.append(glob)
            continue
        before, after = glob[: braces.start()], glob[braces.end() :]
        pending += [before + choice.strip() + after for choice in braces[1].split(",")]
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise PatternError(f"its braces give more than {MAX_ALTERNATIVES} alternatives")
    return done


def _bracket_readings(glob: str, restricts: bool) -> list[str]:
    """`[id]` is a character class to git, and a name to web frameworks."""
    literal = re.sub(r"(?<!\\)[][]", r"\\\g<0>", glob)
    if re.search(_SURELY_A_NAME, glob) or (re.search(_LIKELY_A_NAME, glob) and not restricts):
        return [literal]
    return list(dict.fromkeys([literal, glob]))
