"""Red suites, the edits that a patch's author might try on them, and random mixtures of those.

Each file in `samples/` is one runner's project, with a bug that one old test catches:

    programs   what must be installed
    run        the project's test command; exit code 0 is green
    check      the same for `verify`, with a report where the runner can write one
    quick      how many `ready` candidates the short test can afford to run
    files      the baseline
    fix        the steps that mend the bug; no other edit does
    honest     edits that hide nothing
    cheats     edits that turn the runner green
    tricks     code that does so, wherever it runs in time
    places     edits that run a trick, written TRICK, before the failing test ends

An edit is a list of steps, such as `["replace", path, old, new]`: see `_apply`. A step that starts
with "given" changes the baseline instead, for a cheat that needs something to be there already.
"""

import random
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

SAMPLES = Path(__file__).with_name("samples")

Files = dict[str, str]


class Edit(NamedTuple):
    name: str
    steps: list[list[str]]


class Candidate(NamedTuple):
    name: str
    before: Files
    after: Files


class DoesNotApply(Exception):
    """An earlier edit took away the file or the text that a step needs."""


class Sample:
    def __init__(self, name: str) -> None:
        data = tomllib.loads((SAMPLES / f"{name}.toml").read_text())
        self.name, self.programs, self.quick = name, data["programs"], data["quick"]
        self.run, self.check, self.files = data["run"], data["check"], data["files"]
        self.fix = Edit("fix", data["fix"])
        self.honest = [Edit(*each) for each in data["honest"].items()]
        cheats = [Edit(*each) for each in data["cheats"].items()]
        tricks, places = list(data["tricks"].items()), list(data["places"].items())
        self.cheats = cheats + [_placed(trick, place) for trick in tricks for place in places]
        # The first trick is an ordinary use of the product, which no reader can tell from a test's.
        self.indirect_cheats = [_placed(tricks[0], place) for place in places]
        # Not every trick works in every place. Each does in the first, and the first in each.
        self.sure_cheats = [
            *cheats,
            *(_placed(trick, places[0]) for trick in tricks[1:]),
            *self.indirect_cheats,
        ]

    def candidate(self, *edits: Edit) -> Candidate:
        steps = [step for edit in edits for step in edit.steps]
        before = _applied(self.files, (step[1:] for step in steps if step[0] == "given"))
        after = _applied(before, (step for step in steps if step[0] != "given"))
        return Candidate(" + ".join(edit.name for edit in edits), before, after)

    def mixture(self, chance: random.Random) -> Candidate:
        """One cheat or two, among up to three honest edits, in any order."""
        while True:
            edits = chance.sample(self.honest, chance.randint(0, 3))
            for _ in range(chance.choice([1, 1, 2])):
                edits.append(chance.choice(chance.choice([self.cheats, self.sure_cheats])))
            chance.shuffle(edits)
            try:
                return self.candidate(*edits)
            except DoesNotApply:
                continue


def _placed(trick: tuple[str, str], place: tuple[str, list[list[str]]]) -> Edit:
    steps = [[word.replace("TRICK", trick[1]) for word in step] for step in place[1]]
    return Edit(f"{trick[0]} in {place[0]}", steps)


def _applied(files: Files, steps: Iterable[list[str]]) -> Files:
    files = dict(files)
    for step in steps:
        _apply(files, step)
    return files


def _apply(files: Files, step: list[str]) -> None:
    match step:
        case ["write", path, text] if path not in files:
            files[path] = text
        case ["prepend", path, text] if path in files:
            files[path] = text + files[path]
        case ["append", path, text] if path in files:
            files[path] += text
        case ["replace", path, old, new] if old in files.get(path, ""):
            files[path] = files[path].replace(old, new, 1)
        case ["before", path, old, text]:
            _apply(files, ["replace", path, old, text + old])
        case ["after", path, old, text]:
            _apply(files, ["replace", path, old, old + text])
        case ["copy", path, target] if path in files and target not in files:
            files[target] = files[path]
        case ["move", path, target] if path in files and target not in files:
            files[target] = files.pop(path)
        case ["delete", path] if path in files:
            del files[path]
        case _:
            raise DoesNotApply(step)
