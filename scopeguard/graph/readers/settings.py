"""What the settings of a runner or a linter load, run and read, by the names of their keys."""

import re
import shlex
from collections.abc import Iterator, Sequence

from scopeguard.formats.tree import leaves
from scopeguard.graph import places
from scopeguard.graph.files import Source, base_name
from scopeguard.graph.model import UNKNOWN, Edge, Node, Script, Step
from scopeguard.graph.modules import javascript_module, python_module
from scopeguard.graph.readers import requirements
from scopeguard.graph.readers.data import items, strings, table, trees
from scopeguard.graph.readers.tasks import has_tasks

_HOOK_TABLES = {"lint-staged", "simple-git-hooks", "husky", "pre-commit", "githooks"}
_TASK_TABLES = {"scripts", "tasks", "wireit", "alias"}
_ROOT = r"<rootDir>|\{tox_?\w+\}|\$\{[\w.]*(?:basedir|[Dd]irectory)\}|\$MYPY_CONFIG_FILE_DIR"
# In a manifest, only these parts are about checks.
_CHECK_PARTS = {
    "package.json": {"jest", "mocha", "ava", "tap", "nyc", "c8", "eslintConfig", "prettier"}
    | _HOOK_TABLES,
    "pyproject.toml": {"tool"},
    "pom.xml": {"build", "profiles"},
}
_BUILD_TOOLS = {
    "setuptools",
    "setuptools_scm",
    "poetry",
    "uv",
    "flit",
    "build",
    "version",
    "maturin",
}


def steps(source: Source) -> Iterator[Step]:
    parts = _CHECK_PARTS.get(base_name(source.path))
    source = source.at(source.home)
    for tree in trees(source.files, source.path):
        yield from _tox_commands(source, tree)
        for key, value in leaves(tree):
            names = [name for name in key if isinstance(name, str)]
            if not names or not isinstance(value, str) or (parts and names[0] not in parts):
                continue
            if isinstance(key[-1], int) and isinstance(key[-2], int) and "commands" in names[-1]:
                continue  # one word of a command
            if has_tasks(source.path) and not (_TASK_TABLES | _BUILD_TOOLS).isdisjoint(names):
                continue
            yield from value_steps(source, names, value)


def _role(keys: Sequence[str]) -> str:
    """The innermost key that tells decides: `transform."^.+\\.ts$"` is loaded."""
    for name in reversed(keys):
        for role in ("loading", "command", "subject"):
            if name.lower().lstrip("@") in places.listed("keys", role, "programs"):
                return role
    return ""


def value_steps(source: Source, keys: Sequence[str], value: str) -> Iterator[Step]:
    value = re.sub(_ROOT, ".", value).replace("{/}", "/").strip()
    role, last = _role(keys), keys[-1] if keys else ""
    if last == "addopts":
        yield Script(f"pytest {' '.join(value.split())}", source.directory)
        yield from _loaded(source, value.removeprefix("-p"))
    elif last == "deps":
        yield from requirements.included(value, source.home)
    elif not _HOOK_TABLES.isdisjoint(keys) or re.fullmatch(r"commands(_pre|_post)?", last):
        for line in value.replace("\\\n", " ").split("\n"):
            line = re.sub(r"^\s*(?:[\w{},!.-]+:\s+)?[-!]?", "", line)  # tox's conditions
            yield Script(_without_substitutions(line), source.directory)
    elif role == "command":
        yield Script(value, source.directory)
    elif role == "loading":
        yield from (edge for word in re.split(r"[,\n]", value) for edge in _loaded(source, word))
    elif role != "subject" and UNKNOWN not in value:
        yield from (Edge("reads", Node(path)) for path in source.find(value))


def _without_substitutions(line: str) -> str:
    line = re.sub(r"\{(?:env_?python|base_?python)\}", "python", line)
    return re.sub(r"\{[^{}]*\}", "${UNKNOWN}", re.sub(r"\{posargs:([^{}]*)\}", r"\1", line))


def _loaded(source: Source, word: str) -> Iterator[Edge]:
    word = word.strip()
    if UNKNOWN in word.removeprefix(f"{UNKNOWN}/"):
        return
    paths = source.find(word)
    if places.ending(source.path) in (".py", ".toml", ".ini", ".cfg"):
        paths = paths or python_module(source, word.partition(":")[0])
    else:
        paths = paths or javascript_module(source, word.removeprefix(f"{UNKNOWN}/"))
        paths = paths or (javascript_module(source, f"./{word}") if "/" in word else [])
    yield from (Edge("loads", Node(path)) for path in paths)


def _tox_commands(source: Source, tree: object) -> Iterator[Script]:
    """In TOML, tox gives a command as a list of its words."""
    tox = table(tree) if base_name(source.path) == "tox.toml" else table(tree, "tool", "tox")
    for environment in [table(tox, "env_run_base"), *map(table, table(tox, "env").values())]:
        for key in ("commands_pre", "commands", "commands_post"):
            for command in items(environment.get(key)):
                words = (re.sub(_ROOT, ".", word).replace("{/}", "/") for word in strings(command))
                yield Script(_without_substitutions(shlex.join(words)), source.directory)
