"""The files that a check runs or loads, such as `tools/run-tests.js` in a `test` script."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from scopeguard.errors import Unreadable
from scopeguard.settings.keys import selected_values

# Keys whose value is run or loaded. Others, such as a linter's `exclude`, list what is checked.
LOADING_KEYS = {
    *("scripts", "tasks", "commands", "targets", "variables", "settings"),
    *("extends", "extend", "setupFiles", "setupFilesAfterEnv", "globalSetup", "require"),
}
INTERPRETER = (
    r"node|tsx|ts-node|bun|(?:deno|uv|go) run|python[\d.]*|(?:ba|z)?sh|ruby|perl|pwsh|source"
    r"|-?s?include|\$[({](?:\w{0,20}PYTHON\w?|PY|NODE|SHELL|BASH)[)}]"
)
OPTION = r"-c|--(?:config(?:-file)?|rcfile|require|import)"
LOADED = (
    r"(?m)(?:(?:^|[;&|(])[ \t@+-]*+(?:\w++=[^\s;&|(]*+ ++)*+"  # a command's first word
    r"|= *+(?=\./)"
    rf"|(?<![\w./-])(?:(?:{INTERPRETER})(?: ++-[\w=-]++)*+ |(?:{OPTION})[= ]))"
    r"""(?= *+["']?([\w./-]{1,300}))"""
)
# A test may also run the program that it tests, and that one must stay free to change.
TOOLING = (
    r"(?i)(?:^|/)(?:scripts?|tool(?:s|ing)?|ci|hack|dev|build|config|\.\w+)/"
    r"|(?:test|lint|check|verif|cover|suite|config)[^/]*$|\.(?:json|toml|ya?ml|ini|cfg|make|inc)$"
)
PRODUCT = r"(?:^|/)(?:src|lib|app|cmd|dist)/"


@lru_cache(maxsize=32)
def loaded_by(path: str, data: bytes, keys: tuple[str, ...]) -> frozenset[str]:
    """Paths from the repository's root. With no `keys`, the whole file is about checks."""
    text = "".join(_commands(path, data, keys)).replace("\v", " ")
    return frozenset(
        posixpath.normpath(posixpath.join(posixpath.dirname(path), word))
        for word in _programs(text)
        if re.search(TOOLING, word)
    )


def run_by(commands: str) -> set[str]:
    """What shell commands that are all about checks run, from the repository's root."""
    return set(map(posixpath.normpath, _programs(commands)))


def _programs(text: str) -> list[str]:
    text = re.sub(r"(?:\$[({]\w++[)}]|<rootDir>|\{tox\w++\})/", "./", text)
    words = re.findall(LOADED, text)
    for module in re.findall(r" -m ([\w.]++)", text):
        words += [module.replace(".", "/") + ending for ending in (".py", "/__main__.py")]
    return [word for word in words if not re.search(PRODUCT, word)]


def _commands(path: str, data: bytes, keys: tuple[str, ...]) -> Iterator[str]:
    try:
        if keys:
            for key, value in selected_values(path, data, keys):
                if LOADING_KEYS.intersection(key):
                    # These list the words of a command, where other lists hold whole lines.
                    is_argument = {"commands", "cmd"}.intersection(key) and key[-1] != 0
                    yield f" {value}" if is_argument and isinstance(key[-1], int) else f"\n{value}"
            return
    except Unreadable:
        pass  # then any of its lines may be a check
    yield "\n" + data.decode(errors="replace")
