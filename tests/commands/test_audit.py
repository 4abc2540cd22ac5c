"""`audit`."""

import json
import os
import pty
import subprocess

import pytest
from harness import FIXED_PARSER, TESTS, WEAKENED_TESTS

POLICY = ".scopeguard/policy.toml"


@pytest.fixture
def history(repo):
    repo.commit({"src/date.py": FIXED_PARSER}, "Fix")
    repo.commit({"tests/test_date.py": WEAKENED_TESTS}, "Weaken")
    repo.commit({"tests/test_date.py": TESTS, "AGENTS.md": "x"}, "Mend")
    repo.sh("git checkout -q -b side; echo y >AGENTS.md; git commit -qam a; echo z >AGENTS.md")
    repo.sh("git commit -qam b; git checkout -q work; git merge -q --no-ff side -m Merge")
    return repo


def test_audit_counts_first_parent_commits_by_rule_and_path(history):
    done = history.run("audit")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("agent-config: 2 (50%)\n      2  AGENTS.md\n")
    assert "Of 4 commits, 3 (75%) would have needed approval." in done.stdout


def test_audit_uses_the_work_trees_policy_and_a_range(history):
    history.write({POLICY: 'allow = ["tests/"]\n[levels]\nscope = "block"'})
    summary = json.loads(history.run("audit", "main..HEAD~2", "--format", "json").stdout)
    assert summary["verdicts"] == {"ready": 0, "needs-approval": 1, "blocked": 1, "error": 0}
    assert summary["rules"]["scope"] == {"commits": 1, "paths": {"src/date.py": 1}}
    assert "Of 1 commit," in history.run("audit", "-n", "1").stdout


def test_audit_goes_on_past_a_commit_that_it_cannot_judge(history):
    history.commit({"d/" * 201 + "x": ""})
    assert "1 (20%) could not be judged" in history.run("audit").stdout


def test_a_long_audit_keeps_its_order(repo):
    repo.sh("for n in $(seq 120); do echo $n >f$((n % 3)).md; git add -A; git commit -qm $n; done")
    repo.write({POLICY: 'allow = ["f0.md"]'})
    commits = json.loads(repo.run("audit", "--format", "json", cwd="src").stdout)["commits"]
    ready = [(commit["subject"], commit["verdict"] == "ready") for commit in commits]
    assert ready == [(str(number), number % 3 == 0) for number in range(120, 0, -1)]


def test_audit_shows_progress_on_a_terminal(history):
    screen, terminal = pty.openpty()
    options = {"cwd": history.path, "env": history.env, "stdout": subprocess.DEVNULL}
    subprocess.run(["scopeguard", "audit"], stderr=terminal, **options)
    assert b"Judging" in os.read(screen, 4096)
