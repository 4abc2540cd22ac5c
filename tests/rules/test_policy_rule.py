"""The rule `policy`."""

from pathlib import Path

POLICY = ".scopeguard/policy.toml"
TASK = ".scopeguard/tasks/a.toml"


def test_a_mistake_is_blamed_on_its_own_file(repo):
    policy = '[protect.own]\npaths = ["a"]'
    repo.baseline({TASK: 'intent = "x"\n[levels]\nown = "block"'}, policy)
    repo.commit({POLICY: "", ".scopeguard/a": "", ".scopeguard/tasks/b.toml": "intent = 1"})
    blocked = [
        (f["path"], f["message"].split()[6]) for f in repo.diff().findings if f["level"] == "block"
    ]
    assert blocked == [
        (POLICY, f"{TASK}:3:"),
        (".scopeguard/tasks/b.toml", ".scopeguard/tasks/b.toml:1:"),
    ]


def test_the_policy_group_takes_owners(repo):
    result = repo.judge({}, {".scopeguard/a": ""}, '[protect.policy]\nowners = ["@lead"]')
    assert result.findings[0]["owners"] == ["@lead"]


def test_removing_a_linked_policy_that_a_task_needs_is_blocked(repo):
    task = 'intent = "x"\n[levels]\nown = "block"'
    before = {".scopeguard": Path("ci"), "ci/policy.toml": '[protect.own]\npaths = ["a"]'}
    result = repo.judge({**before, "ci/tasks/a.toml": task}, {"ci/policy.toml": None})
    assert result.verdict == "blocked"
