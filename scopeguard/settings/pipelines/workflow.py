"""GitHub's workflows and actions."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from scopeguard.formats.document import Document, Key
from scopeguard.formats.tree import ABSENT, value_at
from scopeguard.model import Observation
from scopeguard.settings.changes import Change, changes, same
from scopeguard.settings.pipelines import matrix, permissions, refs
from scopeguard.settings.pipelines.baseline import Baseline
from scopeguard.settings.wording import item_name, label, named_side, observe

ACTION = re.compile(r"(?P<name>\w[\w.-]*/[\w.-]+(?:/(?P<path>[\w./-]+))?)@(?P<ref>\S+)")
IMAGE = re.compile(r"(?P<name>docker://[\w./-]+)(?::[\w.-]+(?=@))?[:@](?P<ref>\S+)")
# Here a ref is a branch that chooses the compiler, so a later one checks something else.
REF_IS_A_SETTING = {"dtolnay/rust-toolchain"}
EXPRESSION = re.compile(r"\$\{\{.*?(?:\}\}|\Z)", re.DOTALL)
MATRIX_VALUE = re.compile(r"\$\{\{ *matrix(?:\.[A-Za-z_][\w-]*)+ *\}\}", re.ASCII)


def review(was: Document, now: Document, baseline: Baseline) -> Iterator[Observation]:
    top = Change((), (), was.tree, now.tree)
    for change in changes(top, partial(_is_harmless, top)):
        seen = observe(change, was, now, _name(*named_side(change, was, now)))
        match change.key:
            case (
                ("jobs", str(), "uses")
                | ("jobs", str(), "steps", int(), "uses")
                | ("runs", "steps", int(), "uses")
            ):
                seen = seen._replace(kind=_move(change, baseline))
        yield seen


def _is_harmless(top: Change, change: Change) -> bool:
    match change.key:
        case ("on",):
            return same(_triggers(change.old), _triggers(change.new))
        case ("permissions",):
            return permissions.narrows(change.old, change.new)
        case ("jobs", str(job), "permissions"):
            return permissions.narrows(*_in_force(top, job))
        case ("jobs", str(job), "strategy", "matrix"):
            both = top.inside("jobs").inside(job)
            return matrix.only_grows(both.old, both.new)
        case ("jobs", str(), "steps", int(), *within) | ("runs", "steps", int(), *within):
            step = value_at(top.new, change.new_key[: len(change.key) - len(within)])
            return _is_harmless_in_step(within, change, step)
        case ("name" | "description" | "author",) if value_at(top.old, ("runs",)) is not ABSENT:
            return _is_prose(change)  # of an action; a workflow's name triggers other workflows
        case ("inputs" | "outputs", str(), "description") | (
            "on",
            str(),
            "inputs" | "outputs" | "secrets",
            str(),
            "description",
        ):
            return _is_prose(change)
    return False


def _is_harmless_in_step(key: list[str | int], change: Change, step: Any) -> bool:
    match key:
        case ["name"]:
            return change.new is ABSENT or _is_prose(change, in_job=change.key[0] == "jobs")
        case ["run"] if isinstance(change.old, str) and isinstance(change.new, str):
            return change.old.rstrip("\n") == change.new.rstrip("\n")
        case ["with"] if change.old is ABSENT:
            return _is_checkout(step) and change.new == {"persist-credentials": "false"}
        case ["with", "persist-credentials"]:
            return _is_checkout(step) and change.new == "false"
    return False


def _is_checkout(step: Any) -> bool:
    return str(value_at(step, ("uses",))).startswith("actions/checkout@")


def _is_prose(change: Change, in_job: bool = False) -> bool:
    """A new expression could print a secret, or be one that makes GitHub refuse the workflow."""
    if type(change.new) is not str or not change.new.strip():
        return False
    new = set(EXPRESSION.findall(change.new)) - set(EXPRESSION.findall(str(change.old)))
    return all(in_job and MATRIX_VALUE.fullmatch(expression) for expression in new)


def _triggers(on: Any) -> Any:
    """`push`, `[push]` and `push:` with nothing below it say the same."""
    events = [on] if isinstance(on, str) else on
    if isinstance(events, list) and all(isinstance(event, str) for event in events):
        return dict.fromkeys(events) if len(set(events)) == len(events) else events
    if isinstance(events, dict):
        return {event: None if filters == "" else filters for event, filters in events.items()}
    return events


def _in_force(top: Change, job: str) -> tuple[Any, Any]:
    """A job's old and new permissions. Its own block replaces the workflow's."""
    own, shared = top.inside("jobs").inside(job).inside("permissions"), top.inside("permissions")
    return (
        shared.old if own.old is ABSENT else own.old,
        shared.new if own.new is ABSENT else own.new,
    )


def _move(change: Change, baseline: Baseline) -> refs.Move:
    was, now = (
        ACTION.fullmatch(side) or IMAGE.fullmatch(side) if isinstance(side, str) else None
        for side in (change.old, change.new)
    )
    if not (was and now) or was["name"] != now["name"]:
        return "changed"
    move = refs.move(was["ref"], now["ref"])
    if was["name"].lower() in REF_IS_A_SETTING and not refs.COMMIT_ID.fullmatch(now["ref"]):
        return "changed"
    # Whoever can push a patch here can also push a branch here that is named like a tag.
    is_own = now.re is ACTION and baseline.may_hold_action(now["name"], now["path"] or "")
    return "upgrade" if move == "minor" and is_own else move


def _name(key: Key, tree: Any) -> str:
    """`In job "test", step "Lint", run`; empty outside jobs and steps."""
    parts, rest = [], key
    if key[:1] == ("jobs",) and len(key) > 1:
        parts, rest = [f'job "{key[1]}"'], key[2:]
    elif key[:2] == ("runs", "steps"):
        rest = key[1:]
    if rest[:1] == ("steps",) and len(rest) > 1 and isinstance(position := rest[1], int):
        name = item_name(value_at(tree, key[: len(key) - len(rest) + 2]))
        parts, rest = [*parts, f'step "{name}"' if name else f"step {position + 1}"], rest[2:]
    if not parts:
        return ""
    parts += [label(rest)] if rest else []
    return f"In {', '.join(parts)}" if len(parts) > 1 else parts[0][0].upper() + parts[0][1:]
