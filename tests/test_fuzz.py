"""Seeded fuzzing of patterns, policies and link targets: a clear refusal, or the right answer."""

import os
import random
import re

import pytest

from scopeguard.git.ignore import IgnoreRules
from scopeguard.patterns import Matcher, permitting, restricting
from scopeguard.patterns.spelling import PatternError
from scopeguard.policy.parse import defaults, parse_policy, parse_task
from scopeguard.policy.protection import protection
from scopeguard.policy.source import InvalidPolicy, shipped
from scopeguard.rules.registry import RULES

SEEDS = range(int(os.environ.get("SCOPEGUARD_SEEDS", 3)))
PIECES = [
    *"abA./*?[]!^-{},\\ #$()|+é\n\0",
    "**",
    "[!a]",
    "[a-z]",
    "[id]",
    "{a,b}",
    ".git",
    "\udce9",
]
NAMES = ["a", "b", "A", "ab", "a.b", ".a"]
PATHS = [
    f"{a}{b}{c}" for a in ["", "a/", "b/"] for b in ["", "a/", "ab/"] for c in ["A", "a.b", "x"]
]


def junk(rng, pieces, most):
    return "".join(rng.choices(pieces, k=rng.randint(0, most)))


@pytest.mark.parametrize("seed", SEEDS)
def test_any_pattern_is_refused_or_matches_alike_one_by_one_and_in_batches(seed):
    rng = random.Random(seed)
    for _ in range(1500):
        text = junk(rng, PIECES, 6)
        paths = [*PATHS, *(f"p{junk(rng, PIECES, 5)}q".replace("\0", "") for _ in range(5))]
        try:
            protects, allows = (Matcher({"": [parse(text)]}) for parse in (restricting, permitting))
        except PatternError:
            continue
        if not text.startswith("!"):
            assert protects.restricted(paths) == [bool(protects.match(p, True)) for p in paths], (
                text
            )
            assert allows.permitted(paths) == [bool(allows.match(p)) for p in paths], text


def plain_pattern(rng):
    names = rng.choices([*NAMES, "*", "**", "*.b", "a*", "?", "[ab]x"], k=rng.randint(1, 3))
    return rng.choice(["", "", "/"]) + "/".join(names) + rng.choice(["", "", "/"])


@pytest.mark.parametrize("seed", SEEDS)
def test_patterns_held_against_gits_own_reading(repo, seed):
    rng = random.Random(seed)
    repo.write(dict.fromkeys(PATHS, ""))
    for _ in range(60):
        lines = [rng.choice(["", "", "!"]) + plain_pattern(rng) for _ in range(rng.randint(1, 3))]
        repo.write({".gitignore": "\n".join(lines)})
        answer = repo.call("git", "check-ignore", "--stdin", input="\n".join(PATHS))
        ignored = set(answer.stdout.split())
        rules = IgnoreRules({".gitignore": "\n".join(lines).encode()}.get, [])
        assert {path for path in PATHS if rules.ignores(path, False)} == ignored, lines
        if not any(line.startswith("!") for line in lines):
            protects = Matcher({"": list(map(restricting, lines))})
            allows = Matcher({"": list(map(permitting, lines))})
            assert set(filter(allows.match, PATHS)) <= ignored <= set(filter(protects.match, PATHS))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_policy_or_task_is_refused_or_usable(seed):
    rng = random.Random(seed)
    policy = re.sub(r"(?m)^# (\[|\w+ = )|^#.*\n", r"\1", shipped("starter.toml").decode())
    policy += '[protect.k]\nkeys = { "a.json" = ["x.*"] }\n[check.u]\nrun = "t"\nrequire = []\n'
    task = 'intent = "x"\nallow = ["a/"]\nunprotect = ["b"]\n[levels]\nci = "block"\n'
    values = ["1", "true", "[]", "{}", '""', "[[1]]", "1979-05-27", "nan", '["!"]', "{ a = 1 }"]
    for _ in range(400):
        original = rng.choice([policy, task])
        spot = rng.choice(list(re.finditer(r'\[".*\]|".*?"|\w+|.', original)))
        damage = rng.choice([rng.choice(values), junk(rng, PIECES, 3), f"'{junk(rng, PIECES, 5)}'"])
        text = original[: spot.start()] + damage + original[spot.end() :]
        data = text.encode(errors="surrogateescape")
        try:
            if original is policy:
                parsed = parse_policy("p", data, "p", RULES)
            else:
                parsed = defaults(RULES).under(
                    parse_task("t", "t", data, defaults(RULES)), may_widen=True
                )
        except InvalidPolicy:
            continue
        assert "policy" in protection(parsed).covers(".scopeguard/policy.toml"), text
        assert parsed.levels["policy"] == "review"


@pytest.mark.parametrize("seed", SEEDS)
def test_any_link_that_really_escapes_is_flagged(repo, seed):
    rng = random.Random(seed)
    pieces = [
        "..",
        "..",
        "/",
        "/",
        "/",
        ".",
        "src",
        "tests",
        "l1",
        "l2",
        ".git",
        "\\",
        " ",
        "\udce9",
    ]
    links = {repo.path / f"src/l{n}": junk(rng, pieces, 9) or "x" for n in range(100)}
    for link, target in links.items():
        link.symlink_to(target)
    repo.commit()
    failing = repo.diff().failing
    for link in links:
        real = link.resolve() if link.exists() else None
        if real and (repo.path not in real.parents or ".git" in real.parts):
            assert f"unsafe-link:src/{link.name}" in failing, links[link]
