"""Globs as runners and shells write them, which are not gitignore patterns."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import re2

_TOKEN = r"\*\*/|\*\*|[?*+@]\(|\[!?[\w.-]+\]|."
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def matches(glob: str, path: str) -> bool:
    return bool(_compile(glob)(path.encode(errors="replace")))


def search(regex: str, text: str) -> bool:
    """A regular expression from a project's settings. One that RE2 refuses matches nothing."""
    return bool(_searcher(regex)(text.encode(errors="replace")))


def fixed_directory(glob: str) -> str:
    """The directory above the first wildcard."""
    return re.split(r"[*?]", glob)[0].rpartition("/")[0]


@lru_cache(maxsize=1024)
def _compile(glob: str) -> Callable[[bytes], Any]:
    # Brackets and braces may be syntax, or part of a real name such as `app/[id]/`.
    plain = "".join(_WILDCARDS.get(t) or re2.escape(t) for t in re.findall(r"(?s)\*\*/?|.", glob))
    return _searcher(f"(?s)^(?:{plain}|{_extended(glob) or plain})$")


def _extended(glob: str) -> str | None:
    """With `{a,b}`, `[ab]` and `+(a|b)`. None if they are not closed."""
    parts: list[str] = []
    closers: list[tuple[str, str]] = []
    for token in re.findall(_TOKEN, glob, re.DOTALL):
        if token == "{" or token.endswith("("):
            closers.append(("}", "") if token == "{" else (")", token.strip("@(")))
            parts.append("(?:")
        elif closers and token == closers[-1][0]:
            parts.append(")" + closers.pop()[1])
        elif closers and token in ",|":
            parts.append("|")
        elif len(token) > 2 and token[0] == "[" and not re.search(r"\w-\w", token):
            parts.append(token.replace("[!", "[^/").replace("-", r"\-"))
        elif re.fullmatch(r"\[(a-z|A-Z|0-9)+\]", token):
            parts.append(token)
        else:
            parts.append(_WILDCARDS.get(token) or re2.escape(token))
    return None if closers else "".join(parts)


@lru_cache(maxsize=1024)
def _searcher(regex: str) -> Callable[[bytes], Any]:
    options = re2.Options()
    options.log_errors = False
    try:
        found: Callable[[bytes], Any] = re2.compile(regex.encode(errors="replace"), options).search
    except re2.error:
        return lambda text: None
    return found
