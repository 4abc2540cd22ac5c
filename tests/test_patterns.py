"""Matching a few paths compiles only some patterns, and gives what the whole set gives."""

import random
import re

import pytest

from scopeguard.patterns import Matcher
from scopeguard.policy.parse import defaults
from scopeguard.rules.registry import RULES


@pytest.mark.parametrize("seed", range(3))
def test_a_fresh_matcher_agrees_with_one_that_has_compiled_everything(seed):
    chance = random.Random(seed)
    lists = {name: group.paths + group.always for name, group in defaults(RULES).groups.items()}
    globs = [
        one.spelling for each in lists.values() for p in each for one in p.alternatives if one.needs
    ]
    whole = Matcher(lists)
    whole.restricted(["a"] * 1000)
    whole.permitted(["a"] * 1000)
    matches = 0
    for glob in chance.sample(globs, 150):
        path = re.sub(r"\*+", lambda _: chance.choice(["x", "Ü", "a/b", "\n"]), glob).strip("/")
        path = chance.choice(["", "", "sub/"]) + chance.choice([str, str.upper])(path)
        path += chance.choice(["", "/f"])
        assert Matcher(lists).match(path, True) == whole.match(path, True), path
        assert Matcher(lists).restricted([path, "b"]) == whole.restricted([path, "b"]), path
        matches += bool(whole.match(path, True))
    assert matches > 75
