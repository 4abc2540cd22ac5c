"""Levels for single kinds, and tasks that waive them."""

from pathlib import Path

import pytest

BEFORE = {"AGENTS.md": "1", "CLAUDE.md": "2"}
AFTER = {"AGENTS.md": None, "CLAUDE.md": "3"}
TASK = ".scopeguard/tasks/a.toml"


def levels(result):
    return {finding["kind"]: finding["level"] for finding in result.findings}


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ('[levels]\n"agent-config.removed" = "block"', {"removed": "block", "changed": "review"}),
        ('[levels]\nagent-config.removed = "block"', {"removed": "block", "changed": "review"}),
        ('[levels.agent-config]\nchanged = "off"', {"removed": "review"}),
        ('[levels]\nagent-config = "off"\n"agent-config.changed" = "note"', {"changed": "note"}),
    ],
)
def test_a_kind_takes_its_own_level(repo, table, expected):
    assert levels(repo.judge(BEFORE, AFTER, table)) == expected


def test_a_change_that_fits_two_kinds_has_the_worse(repo):
    policy = '[levels]\n"agent-config.changed" = "note"'
    assert levels(repo.judge(BEFORE, {"AGENTS.md": Path("x")}, policy)) == {"removed": "review"}


def test_a_task_waives_only_its_kinds_and_only_tightens_levels(repo):
    task = (
        'intent = "x"\nwaive = ["agent-config.changed"]\n[levels]\n"agent-config.removed" = "off"'
    )
    assert levels(repo.judge({**BEFORE, TASK: task}, AFTER))["changed"] == "review"
    assert levels(repo.diff("main..HEAD", "--task", "a")) == {
        "removed": "review",
        "changed": "note",
    }


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("policy.toml", '[levels]\ntests.remvoed = "block"', "policy.toml:2: levels.tests.remvoed"),
        ("policy.toml", '[levels]\n"tests.remvoed" = "block"', "Did you mean 'tests.removed'?"),
        ("policy.toml", '[levels]\ntests.removed = "blok"', "Did you mean 'block'?"),
        ("policy.toml", '[levels]\n"policy.changed" = "off"', "is fixed"),
        ("policy.toml", '[levels]\nci.upgrade = "off"\n"ci.upgrade" = "block"', "given twice"),
        ("tasks/a.toml", 'intent = "x"\nwaive = ["policy.changed"]', "is fixed"),
        ("tasks/a.toml", 'intent = "x"\nwaive = ["ci"]', "whole rule"),
    ],
)
def test_mistakes(repo, file, text, cause):
    repo.write({f".scopeguard/{file}": text})
    assert cause in repo.refusal("explain")
