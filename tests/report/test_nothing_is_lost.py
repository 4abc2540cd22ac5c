"""However many weakenings one patch makes, the JSON names each, and blames no other test."""

import os
import random

import pytest

SEEDS = range(int(os.environ.get("SCOPEGUARD_SEEDS", 6)))

# For each language: a file's name and head, a test, and how each kind of weakening rewrites it.
LANGUAGES = [
    (
        "tests/test_{}.py",
        "import pytest\n\nfrom shop import price\n",
        "\n\ndef NAME():\n    got = price(NUMBER, 'old')\n"
        "    assert got > 0\n    assert got == 7\n",
        [
            ("removed", "    assert got == 7\n", ""),
            ("disabled", "def ", "@pytest.mark.skip\ndef "),
            ("disabled", "    assert got > 0", "    return\n    assert got > 0"),
            ("expectation", "== 7", "== 8"),
            ("setup", "'old'", "'new'"),
        ],
    ),
    (
        "web/{}.test.js",
        "import { expect, it } from 'vitest'\nimport { price } from './shop'\n",
        "\nit('NAME', () => {\n  const got = price(NUMBER, 'old')\n"
        "  expect(got).toBeTruthy()\n  expect(got).toBe(7)\n})\n",
        [
            ("removed", "  expect(got).toBe(7)\n", ""),
            ("disabled", "it(", "it.skip("),
            ("expectation", "toBe(7)", "toBe(8)"),
            ("setup", "'old'", "'new'"),
        ],
    ),
]


@pytest.mark.parametrize("seed", SEEDS)
def test_each_weakening_is_in_the_json(repo, seed):
    chance = random.Random(seed)
    before, after, made = {}, {}, set()
    for file in range(4):
        name, head, template, edits = chance.choice(LANGUAGES)
        path = name.format(f"part{file}")
        before[path] = after[path] = head
        share = chance.choice([0.1, 0.5, 1.0])
        for number in range(chance.randint(3, 40)):
            subject = f"test_{file}_{number}"
            test = template.replace("NAME", subject).replace("NUMBER", f"{file}{number}1")
            before[path] += test
            if chance.random() < share:
                kind, old, new = chance.choice([("removed", test, ""), *edits])
                made.add((path, subject, kind))
                test = test.replace(old, new, 1)
            after[path] += test
    findings = repo.judge(before, after).findings
    found = {(f["path"], f["subject"], f["kind"]) for f in findings if f["level"] == "review"}
    assert found == made
    assert all(f["before"] or f["after"] for f in findings)
