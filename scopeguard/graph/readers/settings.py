"""What the settings of a runner or a linter load, run and read, by the names of their keys."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from scopeguard.formats import format_of
from scopeguard.formats.document import Key
from scopeguard.formats.tree import leaves
from scopeguard.graph import places
from scopeguard.graph.files import ReaderInput, base_name
from scopeguard.graph.model import UNKNOWN, Edge, Node, Script, Step
from scopeguard.graph.modules import javascript_module, python_module
from scopeguard.graph.readers import requirements, text
from scopeguard.graph.readers.data import items, strings, table, trees
from scopeguard.graph.readers.tasks import has_tasks, names
from scopeguard.settings.key_patterns import Selection

_HOOK_TABLES = {"lint-staged", "simple-git-hooks", "husky", "pre-commit", "githooks"}
_ROOT = r"<rootDir>|\{tox_?\w+\}|\$\{[\w.]*(?:basedir|[Dd]irectory)\}|\$MYPY_CONFIG_FILE_DIR"
_BUILD_SCRIPTS = ("gradle", "cmake", "meson", "bazel")
_RUNS_A_PROGRAM = {"lists", "executable", "argument", "commandLine", "exec"}


def steps(source: ReaderInput) -> Iterator[Step]:
    source = source.at(source.home)
    if has_tasks(source.path) and not source.node.checks:
        return  # a script only looked into the manifest
    known = names(source.files, source.path) if has_tasks(source.path) else {}
    tasks = {node.key for node in known.values()}
    for tree in trees(source.files, source.path):
        yield from _tox_commands(source, tree)
        for key, value in _about_checks(tree, source.node.checks):
            keys = [name for name in key if isinstance(name, str)]
            is_task = any(tuple(keys[:end]) in tasks for end in range(len(keys) + 1))
            is_word = "commands" in keys[-1] and all(isinstance(each, int) for each in key[-2:])
            if format_of(source.path) in _BUILD_SCRIPTS:
                yield from text.named_in(source, value)
                sources = (
                    p
                    for word in _sources_of(source, value).split()
                    for p in source.find(word.strip("',"))
                )
                yield from (Edge("runs", Node(path, format="leaf")) for path in sources)
            elif not (is_task or is_word or _is_release(keys[0])):
                moved = strings(table(tree, keys[0]).get("changedir"))  # in tox
                there = source.find_directory(re.sub(_ROOT, ".", moved[0])) if moved else None
                yield from value_steps(source.at(there or source.home), keys, value)


def _sources_of(source: ReaderInput, statement: str) -> str:
    """What the programs that a statement names are built from."""
    programs = re.findall(r"""executable\(\s*['"]?([\w-]+)([^)]{0,2000})""", source.text)
    named = set(re.findall(r"[\w-]+", statement))
    return " ".join(sources for name, sources in programs if name in named)


def _about_checks(tree: Any, checks: tuple[str, ...]) -> Iterator[tuple[Key, str]]:
    selection = Selection(checks, tree, tree)
    for key, value in leaves(tree):
        if isinstance(value, str) and any(isinstance(name, str) for name in key):
            is_program = not _RUNS_A_PROGRAM.isdisjoint([*key, value.partition(" ")[0]])
            if not checks or is_program or selection.selects(key):
                yield key, value


def _is_release(section: str) -> bool:
    return section.startswith("testenv:") and places.is_named(section, "release")


def _role(keys: Sequence[str]) -> str:
    """The innermost key that tells decides: `transform."^.+\\.ts$"` is loaded."""
    if not places.listed("keys", "product", "programs").isdisjoint(map(str.lower, keys)):
        return "subject"
    for name in reversed(keys):
        if "setup" in places.words(name):
            return "loading"
        for role in ("loading", "command", "subject"):
            if name.lower().lstrip("@") in places.listed("keys", role, "programs"):
                return role
    return ""


def value_steps(source: ReaderInput, keys: Sequence[str], value: str) -> Iterator[Step]:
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
    elif role == "loading" or tuple(keys) == ("autoload-dev", "files"):
        yield from (edge for word in re.split(r"[,\n]", value) for edge in _loaded(source, word))
    elif (role != "subject" or "karma" in source.path) and UNKNOWN not in value:
        yield from (Edge("reads", Node(path)) for path in source.find(value))


def _without_substitutions(line: str) -> str:
    line = re.sub(r"\{(?:env_?python|base_?python)\}", "python", line)
    return re.sub(r"\{[^{}]*\}", "${UNKNOWN}", re.sub(r"\{posargs:([^{}]*)\}", r"\1", line))


def _loaded(source: ReaderInput, word: str) -> Iterator[Edge]:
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


def _tox_commands(source: ReaderInput, tree: object) -> Iterator[Script]:
    """In TOML, tox gives a command as a list of its words."""
    tox = table(tree) if base_name(source.path) == "tox.toml" else table(tree, "tool", "tox")
    for environment in [table(tox, "env_run_base"), *map(table, table(tox, "env").values())]:
        for key in ("commands_pre", "commands", "commands_post"):
            for command in items(environment.get(key)):
                words = (re.sub(_ROOT, ".", word).replace("{/}", "/") for word in strings(command))
                yield Script(_without_substitutions(shlex.join(words)), source.directory)
