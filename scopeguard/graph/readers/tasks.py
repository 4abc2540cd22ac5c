"""Named tasks: which a file has, and what those in JSON, TOML and YAML run."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from scopeguard.graph.files import Files, ReaderInput, base_name, child, join, parent
from scopeguard.graph.model import Edge, Node, Script, Step
from scopeguard.graph.modules import python_module
from scopeguard.graph.readers.data import items, strings, table, tree_or_nothing, variables
from scopeguard.graph.readers.data import tree as read_tree

Key = tuple[str, ...]

# For each file, the tables that hold its tasks, and the command that runs one of them.
_TABLES: dict[str, dict[Key, str]] = {
    r"package\.json": {("scripts",): "npm run"},
    r"composer\.json": {("scripts",): "composer"},
    r"deno\.jsonc?": {("tasks",): "deno task"},
    r"taskfile.*\.ya?ml": {("tasks",): "task"},
    r"\.?mise.*\.toml": {("tasks",): "mise run"},
    r"pixi\.toml": {("tasks",): "pixi run"},
    r"pipfile": {("scripts",): "pipenv run"},
    r"config(\.toml)?": {("alias",): "cargo"},
    r"pyproject\.toml": {
        ("tool", "poe", "tasks"): "poe",
        ("tool", "pdm", "scripts"): "pdm run",
        ("tool", "rye", "scripts"): "rye run",
        ("tool", "taskipy", "tasks"): "task",
        ("tool", "pixi", "tasks"): "pixi run",
    },
}
_RECIPES = {
    "make": r"(gnu)?makefile|.*\.mk",
    "just": r"\.?justfile|.*\.just",
    "rake": r"rakefile|.*\.rake",
}
_COMMAND_KEYS = ("cmd", "cmds", "command", "run", "shell", "script", "call", "sh", "file")
_TASK_KEYS = ("deps", "depends", "depends-on", "dependencies", "sequence", "composite", "chain")
_TEMPLATE = r"\{\{\s*\.?(\w*).{0,200}?\}\}|\{(?:args|root|env:)[^{}]*\}"


def recipe_format(path: str) -> str:
    name = base_name(path).lower()
    return next((format for format, names in _RECIPES.items() if re.fullmatch(names, name)), "")


def has_tasks(path: str) -> bool:
    return bool(recipe_format(path) or _known_tables(path))


def _known_tables(path: str) -> dict[Key, str]:
    name = base_name(path).lower()
    return next((tables for names, tables in _TABLES.items() if re.fullmatch(names, name)), {})


def _tables(path: str, tree: dict[str, Any]) -> dict[Key, str]:
    hatch = table(tree, "tool", "hatch", "envs")
    environments: dict[Key, str] = {
        ("tool", "hatch", "envs", e, "scripts"): "hatch run" for e in hatch
    }
    return (_known_tables(path) or {("tasks",): "task"}) | environments


def task_tables(files: Files, path: str) -> list[Any]:
    """All that the tasks of a manifest are made of."""
    tree = read_tree(files, path)
    return [
        table(tree, *key)
        for key in [*_tables(path, tree), ("config",), ("wireit",), ("vars",), ("env",)]
    ]


def names(files: Files, path: str, format: str = "", depth: int = 0) -> dict[str, Node]:
    """Each task that can be asked of a file. The name "" is the one that runs by default."""
    if format := format or recipe_format(path):
        from scopeguard.graph.readers import make, recipes

        return make.names(files, path) if format == "make" else recipes.names(files, path, format)
    tree = tree_or_nothing(files, path)
    found = {}
    for key in _tables(path, tree):
        for name in table(tree, *key):
            found[name] = Node(path, (*key, name))
            if "hatch" in key:
                found[f"{key[-2]}:{name}"] = found[name]
    for prefix, value in table(tree, "includes").items() if depth < 3 else ():
        for word in strings(table(value).get("taskfile", value)):
            other = join(parent(path), word) or ""
            other = other if files.is_file(other) else child(other, "Taskfile.yml")
            inner = names(files, other, depth=depth + 1)
            found |= {f"{prefix}:{name}": node for name, node in inner.items()}
    return found | ({"": found["default"]} if "default" in found else {})


def steps(source: ReaderInput) -> Iterator[Step]:
    tree, (*key, name) = read_tree(source.files, source.path), source.node.key
    tasks, runner = table(tree, *key), _tables(source.path, tree).get(tuple(key), "task")
    if name not in tasks:
        return
    for hook in (f"pre{name}", f"post{name}", f"pre_{name}", f"post_{name}"):
        if hook in tasks:
            yield Edge("runs", Node(source.path, (*key, hook)))
    task = table(tree, "wireit").get(name) if tasks[name] == "wireit" else tasks[name]
    values = dict(variables(tree.get("vars"), table(task).get("vars")))
    shared = [("env",), *(("vars", each) for each in table(tree, "vars") if each in str(task))]
    for used in shared if runner in ("task", "mise run") and len(key) == 1 else ():
        yield Edge("includes", Node(source.path, used, "leaf"))
    for word in strings(table(task).get("dir") or table(task).get("cwd")):
        source = source.at(source.find_directory(word) or source.directory)
    for line in _lines(task, runner):
        line = re.sub(_TEMPLATE, lambda found: values.get(found[1], "${UNKNOWN}"), line)
        line = line.removeprefix("- ").replace("@php ", "php ")
        first = line.removeprefix("@").partition(" ")[0]
        if runner == "cargo" or (first in tasks and first != name and runner != "npm run"):
            yield Script(f"{runner} {line.removeprefix('@')}", source.directory)
        if function := re.match(r"([\w.]+):\w+(?:\(|$)", line):  # `tools.check:main`
            yield from (Edge("runs", Node(path)) for path in python_module(source, function[1]))
        yield Script(line, source.directory, variables=variables(table(task).get("env")))


def _lines(task: Any, runner: str) -> Iterator[str]:
    if isinstance(task, list):
        yield from (line for item in task for line in _lines(item, runner))
        if not any(" " in word for word in strings(task)):  # the words of one command
            yield shlex.join(strings(task))
    elif isinstance(task, dict):
        for key in (*_COMMAND_KEYS, *_TASK_KEYS, "task", "ref"):
            yield from _lines(task.get(key), runner)
        called = (n for key in (*_TASK_KEYS, "task", "ref") for n in strings(items(task.get(key))))
        yield from (f"{runner} {name}" for name in called)
    elif isinstance(task, str):
        yield task
