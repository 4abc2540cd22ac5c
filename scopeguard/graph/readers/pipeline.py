"""The other CI services and the managers of git hooks. They differ in little but key names."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from scopeguard.formats.tree import leaves
from scopeguard.graph.files import ReaderInput, base_name, join
from scopeguard.graph.model import Edge, Node, Script, Step
from scopeguard.graph.readers.data import items, strings, table, trees, variables

_COMMANDS = (
    r"(?:\w+[_-])?(?:script|install)|run|commands?|cmd|bash|sh|ps|pwsh|powershell|inlineScript"
    r"|filePath|scriptPath|(?:before|after)_\w+|pre-(?:commit|push)|commit-msg|\..*"
)
_DIRECTORIES = ("working_directory", "workingDirectory", "working-directory", "root", "dir")
_INCLUDES = ("include", "local", "template", "extends", "import", "configuration_path")
_PLACEHOLDER = r"\$\{\{.{0,200}?\}\}|<<.{0,200}?>>|\$\([A-Z]\w*(?:\.\w+)+\)|\{\w+_files\}"


def steps(source: ReaderInput) -> Iterator[Step]:
    for tree in trees(source.files, source.path):
        if re.search("lint-?staged", base_name(source.path)):  # every value is a command
            yield from (Script(text, source.home) for _, v in leaves(tree) for text in strings(v))
        else:
            yield from _visit(source, tree, {})


def _visit(source: ReaderInput, value: Any, environment: dict[str, Any]) -> Iterator[Step]:
    if isinstance(value, list):
        yield from (step for item in value for step in _visit(source, item, environment))
    job = table(value)
    for key in ("variables", "env", "environment"):
        environment = environment | table(job, key)
    for word in (word for key in _DIRECTORIES for word in strings(job.get(key))):
        word = re.sub(r"^~/[^/]*", "*", re.sub(_PLACEHOLDER, "*", word))
        source = source.at(source.find_directory(word) or source.directory)
    # One shell runs all the lines of a job, so a `cd` holds for those that follow.
    lines = [line for key in job if re.fullmatch(_COMMANDS, key) for line in _lines(job[key])]
    if text := "\n".join([*lines, *_hook(job)]):
        text = re.sub(_PLACEHOLDER, "${UNKNOWN}", text)
        yield Script(text, source.directory, variables=variables(environment))
    for key, inner in job.items():
        for word in strings(inner) if key in _INCLUDES else ():
            yield from _included(source, word)
        yield from _visit(source, inner, environment)
    for name in table(job, "scripts"):  # lefthook keeps these in a folder for each hook
        yield from (Edge("runs", Node(path)) for path in source.find(f".lefthook/*/{name}"))


def _lines(value: Any) -> list[str]:
    nested = (line for item in items(value) for line in items(item))
    return [line for line in nested if isinstance(line, str)]


def _hook(job: dict[str, Any]) -> list[str]:
    """pre-commit runs a hook's `entry` with its `args`, and Cloud Build an `entrypoint`."""
    if "entrypoint" in job:
        return [shlex.join([*strings(job["entrypoint"]), *strings(job.get("args"))])]
    if "id" not in job or job.get("language") in ("pygrep", "fail"):
        return []
    return [f"{job.get('entry', job['id'])} {shlex.join(strings(job.get('args')))}"]


def _included(source: ReaderInput, word: str) -> Iterator[Edge]:
    name = re.sub(r"\*\*(?=\.)", "**/*", word.removesuffix("@self").lstrip("/"))
    if name.endswith((".yml", ".yaml")) and ":" not in name:
        for path in filter(None, dict.fromkeys([join("", name), join(source.home, name)])):
            yield Edge("includes", Node(path, format="pipeline", directory=source.directory))
