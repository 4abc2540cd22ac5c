"""One policy or task file: its TOML, its mistakes, and the line on which a thing is written."""

import json
import pkgutil
import re
from collections.abc import Callable, Sequence
from typing import Any

import rtoml

from scopeguard import schema
from scopeguard.errors import CannotJudge
from scopeguard.patterns import Pattern
from scopeguard.patterns.spelling import PatternError
from scopeguard.schema import Key

MAX_BYTES = 1 << 20
MAX_PATTERNS = 25_000
_MISTAKES_LISTED = 20


class InvalidPolicy(CannotJudge):
    """Every mistake in one file, a line each."""


def shipped(name: str) -> bytes:
    """A file of `policies/`."""
    data = pkgutil.get_data("scopeguard.policies", name)
    assert data is not None  # an empty policy must never stand in for a built-in one
    return data


def shipped_table(name: str) -> dict[str, Any]:
    return rtoml.loads(shipped(f"{name}.toml").decode())


def _strict_toml(text: str) -> dict[str, Any]:
    """TOML 1.0, in which the backslash of "src\\x86" is a mistake and no escape."""
    import tomllib  # with no policy of the user's, a run never needs it

    return tomllib.loads(text)


class Source:
    def __init__(
        self, name: str, data: bytes, parse: Callable[[str], dict[str, Any]] = _strict_toml
    ) -> None:
        self.name = name
        self._mistakes: list[str] = []
        self._globs = 0
        self._lines: dict[tuple[Key, str], int | None] = {}
        if len(data) > MAX_BYTES:
            raise InvalidPolicy(f"{name} is larger than {MAX_BYTES >> 20} MiB, the limit.")
        try:
            self.text = data.decode("utf-8-sig")
            self.document = parse(self.text)
        except UnicodeDecodeError as error:
            raise InvalidPolicy(f"{name} is not UTF-8. Save it with that encoding.") from error
        except (ValueError, RecursionError) as error:
            raise InvalidPolicy(f"{name} is not valid TOML: {error}.", *self._hints()) from error

    @classmethod
    def built_in(cls, group: str) -> "Source":
        return cls(f"built-in {group}.toml", shipped(f"{group}.toml"), rtoml.loads)

    def _hints(self) -> list[str]:
        hints = {
            r"\0": "It looks like UTF-16. Save it as UTF-8.",
            r"\r(?!\n)": "Its lines end in a bare carriage return. Save it with LF or CRLF.",
            r"[\u2018\u2019\u201c\u201d]": 'It holds curly quotes. Write straight ones: "src/"',
            r"[\u00a0\u200b-\u200f\u202f\u3000\ufeff]": "It holds an invisible or no-break space.",
            r'"[^"\n]*\\[^"\n]*"': "A backslash is an escape in TOML. Separate directories with /.",
            r"(?m)^```": "It holds a Markdown code fence. Remove the lines of backticks.",
            r"(?m)^<<<<<<< ": "It holds the markers of a merge conflict.",
        }
        return [hint for sign, hint in hints.items() if re.search(sign, self.text)][:1]

    def validate(self, kind: str) -> None:
        for key, fault in schema.problems(
            self.document, json.loads(shipped(f"{kind}.schema.json"))
        ):
            self.complain(key, fault)
        self.raise_mistakes()

    def complain(self, key: Key, fault: str, value: str = "") -> None:
        self._mistakes.append(f"{self.place(key, value)}: {'.'.join(key)} {fault}")
        if len(self._mistakes) == _MISTAKES_LISTED:
            self.raise_mistakes()

    def raise_mistakes(self) -> None:
        if self._mistakes:
            raise InvalidPolicy(*self._mistakes)

    def patterns(
        self,
        parse: Callable[[str, str, Key], Pattern],
        key: Key,
        texts: Sequence[str],
        before: Sequence[Pattern] = (),
    ) -> tuple[Pattern, ...]:
        """`before`, and then these. One that could never match is a mistake."""
        parsed = list(before)
        for position, text in enumerate(texts):
            try:
                if text.startswith("!") and not before and not position:
                    raise PatternError("there is nothing before it to subtract from")
                parsed.append(parse(text, self.name, key))
                self._globs += len(parsed[-1].alternatives)
                if self._globs > MAX_PATTERNS:
                    limit = f"more than {MAX_PATTERNS:,} patterns, the limit, with braces expanded"
                    raise InvalidPolicy(f"{self.name} holds {limit}.")
            except PatternError as error:
                self.complain(key, f"cannot use '{text}': {error}.", text)
        return tuple(parsed)

    def place(self, key: Key, value: str = "") -> str:
        """`name:line`, or just the name. TOML parsers keep no positions, so this searches."""
        if (key, value) not in self._lines and len(self._lines) < 1000:
            self._lines[key, value] = self._search(key, value)
        line = self._lines.get((key, value))
        return f"{self.name}:{line}" if line else self.name

    def _search(self, key: Key, value: str) -> int | None:
        code = re.sub(r"(?m)^[ \t]*#.*", "", self.text)
        steps = [rf"(?<![\w/*-]){re.escape(name)}[\"']?[ \t]*[].=]" for name in key]
        steps += [rf"[\"']{re.escape(value)}[\"']"] if value else []
        position = None
        for step in steps:
            if found := re.compile(step).search(code, position or 0):
                position = found.start()
        return None if position is None else code.count("\n", 0, position) + 1
