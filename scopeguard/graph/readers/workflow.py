"""GitHub's workflows and actions."""

import re
from collections.abc import Iterator
from typing import Any

from scopeguard.formats.tree import leaves, value_at
from scopeguard.graph import places
from scopeguard.graph.files import ReaderInput, child, join
from scopeguard.graph.model import UNKNOWN, Edge, Node, Script, Step
from scopeguard.graph.readers.data import items, strings, table, tree, variables

# A workflow that only these start, or only a pushed tag, judges no patch.
_AFTERWARDS = {
    *("schedule", "release", "workflow_dispatch", "repository_dispatch", "issues", "issue_comment"),
    *("discussion", "discussion_comment", "label", "milestone", "page_build", "deployment"),
    *("registry_package", "create", "delete", "fork", "watch", "gollum"),
}
_EXPRESSION = r"(?s)\$\{\{\s*+(.{0,500}?)\s*\}\}"
_COMMAND_INPUT = r"(?i).*(?:run|command|cmd|script|args|prepare|build|test)s?"
_PLAIN_INPUT = r"(?i).*(?:version|cache|path|paths|body|template|files)(?:[-_].*)?"
_SHELLS = {"python": "python", "node": "javascript", "ruby": "ruby"}
MAX_VALUES = 50  # of one expression; more than that count as unknown

Values = dict[str, list[str]]


def steps(source: ReaderInput) -> Iterator[Step]:
    workflow = tree(source.files, source.path)
    # Only a caller that judges gives it a directory. Otherwise its own events decide.
    judges = source.node.directory is not None or _judges(source.path, workflow.get("on"))
    for key, value in leaves(workflow):
        if key[-1:] == ("uses",):
            given = variables(table(value_at(workflow, key[:-1]), "with"))
            yield from _local_action(
                str(value), Node("", (), "workflow", "" if judges else None, inputs=given)
            )
    if not judges:
        return
    action = table(workflow, "runs")
    inputs = table(workflow, "inputs") | table(workflow, "on", "workflow_call", "inputs")
    defaults = {f"inputs.{name}": strings(table(e).get("default")) for name, e in inputs.items()}
    defaults |= {f"inputs.{name}": [value] for name, value in source.node.inputs}
    for stage in ("pre", "main", "post"):
        for word in strings(action.get(stage)):
            yield from (Edge("runs", Node(path, directory="")) for path in source.find(word))
    for job in [action, *map(table, table(workflow, "jobs").values())]:
        run = table(workflow, "defaults", "run") | table(job, "defaults", "run")
        for step in [job, *map(table, items(job.get("steps")))]:
            environment = variables(workflow.get("env"), job.get("env"), step.get("env"))
            values = defaults | _matrix(job) | {f"env.{k}": [v] for k, v in environment}
            yield from _step(source.at(""), run | step, values, environment)


def _judges(path: str, on: Any) -> bool:
    events = set(on) if isinstance(on, dict) else set(strings(on))
    push = table(on, "push")
    if "tags" in push and not {"branches", "branches-ignore"} & push.keys():
        events.remove("push")
    events -= {event for event in events if table(on, event).get("types") == ["closed"]}
    name = places.stem(path)
    if places.is_named(name, "release") and not places.is_named(name, "check"):
        events -= {"push", "workflow_run", "workflow_call"}
    return on is None or bool(events - _AFTERWARDS)


def _matrix(job: dict[str, Any]) -> Values:
    matrix = table(job, "strategy", "matrix")
    rows = [*items(matrix.get("include")), *({k: v} for k in matrix for v in items(matrix[k]))]
    values: Values = {}
    for name, value in (pair for row in rows for pair in table(row).items()):
        values.setdefault(f"matrix.{name}", []).extend(strings(value))
        for inner, text in table(value).items():
            values.setdefault(f"matrix.{name}.{inner}", []).extend(strings(text))
    return values


def _local_action(uses: str, called: Node) -> Iterator[Edge]:
    path = join("", uses[2:]) if uses.startswith(("./", "$/")) else None
    if path is None:
        return
    if path.endswith((".yml", ".yaml")):
        yield Edge("includes", called._replace(path=path))
        return
    if path:  # an action in the root is the product
        yield Edge("includes", Node(f"{path}/**", format="leaf"))
    for name in ("action.yml", "action.yaml"):
        yield Edge("includes", called._replace(path=child(path, name)))


def _step(
    source: ReaderInput,
    step: dict[str, Any],
    values: Values,
    environment: tuple[tuple[str, str], ...],
) -> Iterator[Step]:
    inputs = table(step, "with")
    place = step.get("working-directory") or inputs.get("working-directory") or "."
    scripts = [(text, str(step.get("shell", ""))) for text in strings(step.get("run"))]
    for name, text in variables(inputs, keep_unknown=True):
        if "github-script" in str(step.get("uses")) and name == "script":
            scripts.append((text, "node"))
        elif re.fullmatch(_COMMAND_INPUT, name) or places.is_script(text):
            scripts.append((f"env {text}" if text.startswith("-") else text, ""))
        elif not re.fullmatch(_PLAIN_INPUT, name) or "config" in name:
            named = source.find(text) if UNKNOWN not in text else []
            yield from (Edge("reads", Node(path)) for path in named)
    for word in _expanded(str(place), values, UNKNOWN):
        for directory in _directories(source, word):
            for text, shell in scripts:
                language = _SHELLS.get(shell.partition(" ")[0], "shell")
                for each in _expanded(text, values, "${UNKNOWN}"):
                    yield Script(each, directory, language, environment)


def _directories(source: ReaderInput, word: str) -> list[str]:
    """A directory that is not there is most often the checkout itself, under another name."""
    word = word.removeprefix(f"{UNKNOWN}/")
    words = [word, word.partition("/")[2]] if word.strip("*") else []
    paths = filter(None, (join("", each) for each in words))
    found = (list(filter(source.files.is_directory, source.files.glob(path))) for path in paths)
    return next(filter(None, found), [""])


def _expanded(text: str, values: Values, unknown: str) -> list[str]:
    """The text with each value of each expression, one expression varying at a time."""
    parts = re.split(_EXPRESSION, text)
    choices = {name: values.get(name) or [unknown] for name in parts[1::2]}
    choices = {name: v if len(v) <= MAX_VALUES else [unknown] for name, v in choices.items()}
    first = {name: each[0] for name, each in choices.items()}
    variants = [first, *(first | {name: v} for name in choices for v in choices[name][1:])]
    filled = ((chosen[p] if odd % 2 else p for odd, p in enumerate(parts)) for chosen in variants)
    return list(dict.fromkeys(re.sub(_EXPRESSION, unknown, "".join(each)) for each in filled))
