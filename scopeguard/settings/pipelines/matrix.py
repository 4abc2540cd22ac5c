"""Whether a job's matrix only grows: every old job stays as it was, and no new one is a danger."""

import re
from collections.abc import Callable, Iterator
from itertools import product
from math import prod
from typing import Any

from scopeguard.formats.tree import leaves, value_at

MAX_JOBS = 256  # GitHub refuses a larger matrix, and then runs none of it
HOSTED_RUNNER = re.compile(
    r"(?:ubuntu-(?:latest|slim|\d\d\.04)|windows-(?:latest|20\d\d|11)|macos-(?:latest|\d\d))"
    r"(?:-arm|-intel)?"
)
VERSION = re.compile(
    r"(?:(?:py|pypy|ruby|jruby|truffleruby|net)-?)?"
    r"(?:[0-9]+(?:\.(?:[0-9]+|x))*(?:t|-dev)?|stable|beta|nightly|latest|head)"
)
WORD = re.compile(r"\w[\w.+-]*(?:/\*)?")
# Inputs that choose a release of a language, such as `python-version` or `toolchain`.
CHOOSES_RELEASE = re.compile(r"[\w-]*version|toolchain")

Names = tuple[str, ...]
Job = dict[str, str]  # one combination of values


def only_grows(old_job: Any, new_job: Any) -> bool:
    old, new = (value_at(job, ("strategy", "matrix")) for job in (old_job, new_job))
    if not (_is_literal(old) and _is_literal(new)):
        return False
    if set(map(_exactly, new.get("exclude", []))) - set(map(_exactly, old.get("exclude", []))):
        return False
    # A new job shifts `strategy.job-index`, which picks a shard, and overwrites the job's outputs.
    if "outputs" in new_job or re.search(r"(?i)\bstrategy\s*[.[)]", _text(new_job)):
        return False
    # Jobs that share a concurrency group cancel each other.
    if "concurrency" in new_job and "matrix" not in str(new_job["concurrency"]):
        return False
    # GitHub compares values loosely. The old jobs must survive either reading.
    for spell in (_exactly, _loosely):
        before, after = _jobs(old, spell), _jobs(new, spell)
        if len(after) > MAX_JOBS or any(job not in after for job in before):
            return False
    known = set(_values(old))
    variables = {names for names, _ in known}
    return all(
        names in variables and _is_safe(names, value, known, new_job)
        for names, value in set(_values(new)) - known
    )


def _is_literal(matrix: Any) -> bool:
    """Whether it is written out in lists, and is small enough to expand."""
    if not isinstance(matrix, dict) or not all(isinstance(v, list) for v in matrix.values()):
        return False
    entries = matrix.get("include", []) + matrix.get("exclude", [])
    sizes = [len(values) for values in _axes(matrix).values()]
    return (
        all(isinstance(entry, dict) and entry for entry in entries)
        and max(len(entries), prod(sizes) // 4) <= MAX_JOBS
        and all(sizes)
    )


def _axes(matrix: dict[str, Any]) -> dict[str, list[Any]]:
    return {name: values for name, values in matrix.items() if name not in ("include", "exclude")}


def _jobs(matrix: dict[str, Any], spell: Callable[[Any], str]) -> list[Job]:
    """As GitHub expands it: the product, less `exclude`, then `include`."""

    def entries(name: str) -> list[Job]:
        return [{k: spell(v) for k, v in entry.items()} for entry in matrix.get(name, [])]

    axes = _axes(matrix)
    rows = product(*([spell(value) for value in values] for values in axes.values()))
    jobs = [dict(zip(axes, row, strict=True)) for row in rows if row]
    for entry in entries("exclude"):
        jobs = [job for job in jobs if not entry.items() <= job.items()]
    extra = []
    for entry in entries("include"):
        fitting = [job for job in jobs if all(job[k] == entry[k] for k in entry if k in axes)]
        for job in fitting:
            job.update(entry)
        if not fitting:
            extra.append(entry)
    return jobs + extra


def _exactly(value: Any) -> str:
    """With types, since `3.10` without its quotes is 3.1."""
    return repr([(key, type(leaf), leaf) for key, leaf in leaves(value)])


def _loosely(value: Any) -> str:
    try:
        return str(float(value))
    except (TypeError, ValueError):
        return str(value).lower()


def _values(matrix: dict[str, Any]) -> Iterator[tuple[Names, str]]:
    """Each plain value, with the names that follow `matrix.` where it is used."""
    for part in (_axes(matrix), matrix.get("include", [])):
        for key, value in leaves(part) if part else ():
            yield tuple(name for name in key if isinstance(name, str)), str(value)


def _is_safe(names: Names, value: str, known: set[tuple[Names, str]], job: Any) -> bool:
    """A value may end up in a shell command, or choose whose machine runs the job."""
    siblings = [old for other, old in known if other == names]

    def is_another(kind: re.Pattern[str]) -> bool:
        return bool(kind.fullmatch(value)) and any(map(kind.fullmatch, siblings))

    if is_another(HOSTED_RUNNER):
        return True
    places = set(_places_using(names, job))
    if is_another(VERSION):
        return places.isdisjoint(["runs-on", "environment", "ref", "cancel-in-progress"])
    inert = all(place == "name" or CHOOSES_RELEASE.fullmatch(place) for place in places)
    return inert and bool(WORD.fullmatch(value))


def _places_using(names: Names, job: Any) -> Iterator[str]:
    """The keys whose expressions read that variable, or the whole matrix."""
    wanted = [name.lower() for name in names]
    for key, text in leaves(job):
        if key[:2] == ("strategy", "matrix") or not ("${{" in str(text) or key[-1] == "if"):
            continue
        for reference in re.findall(r"\bmatrix\b((?:\.[\w-]+)*)", str(text).lower()):
            path = reference.split(".")[1:]
            if path[: len(wanted)] == wanted[: len(path)]:
                # A step goes by its own key, or by an input's.
                place = key[2:] if key[0] == "steps" else key
                yield str(place[-1] if place[:1] == ("with",) else (place or key)[0])


def _text(job: Any) -> str:
    return "\n".join(str(value) for _, value in leaves(job))
