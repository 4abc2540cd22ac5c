"""The files that a check runs or loads, such as `tools/run-tests.js` in a `test` script."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from scopeguard.content import Unreadable
from scopeguard.content.keys import selected_values

# Keys whose value is run or loaded. Others, such as a linter's `exclude`, list what is checked.
LOADING_KEYS = {
    *("scripts", "tasks", "commands", "targets", "variables", "settings"),
    *("extends", "extend", "setupFiles", "setupFilesAfterEnv", "globalSetup", "require"),
}
INTERPRETER = (
    r"node|tsx|ts-node|bun|(?:deno|uv|go) run|python[\d.]*|(?:ba|z)?sh|ruby|perl|pwsh|source"
    r"|-?s?include|\$[({](?:\w{0,20}PYTHON\w?|PY|NODE|SHELL|BASH)[)}]"
)
OPTION = r"-[cr]|--(?:config(?:-file)?|rcfile|require|import)"
LOADED = (
    r"(?m)(?:(?:^|[;&|(])[ \t@+-]*+(?:\w++=\S*+ ++)*+"  # a command's first word
    r"|= *+(?=\./)"
    rf"|(?<![\w./-])(?:(?:{INTERPRETER})(?: ++-[\w=-]++)*+ |(?:{OPTION})[= ]))"
    r"""(?= *+["']?([\w./-]++))"""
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
    text = "\n".join(_commands(path, data, keys)).replace("\v", " ")
    text = re.sub(r"(?:\$[({]\w++[)}]|<rootDir>|\{tox\w++\})/", "./", text)
    words = re.findall(LOADED, text)
    for module in re.findall(r" -m ([\w.]++)", text):
        words += [module.replace(".", "/") + ending for ending in (".py", "/__main__.py")]
    return frozenset(
        posixpath.normpath(posixpath.join(posixpath.dirname(path), word))
        for word in words
        if re.search(TOOLING, word) and not re.search(PRODUCT, word)
    )


def _commands(path: str, data: bytes, keys: tuple[str, ...]) -> Iterator[str]:
    try:
        if keys:
            values = selected_values(path, data, keys)
            yield from (str(value) for key, value in values if LOADING_KEYS.intersection(key))
            return
    except Unreadable:
        pass  # then any of its lines may be a check
    yield data.decode(errors="replace")
