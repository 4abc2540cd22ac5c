"""`init`, `explain` and `audit`."""

import json
import os
import pty
import re
import subprocess
import tomllib
from pathlib import Path

import pytest
from harness import FIXED_PARSER, TESTS, WEAKENED_TESTS

POLICY = ".scopeguard/policy.toml"
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA"


def test_the_starter_changes_nothing_and_its_examples_are_valid(repo):
    repo.run("init", cwd="src")
    text = (repo.path / POLICY).read_text()
    assert tomllib.loads(text) == {}
    repo.write({POLICY: re.sub(r"(?m)^# (\[|\w+ = )", r"\1", text)})
    assert "migrations" in repo.run("explain").stdout


@pytest.mark.parametrize(
    "policy",
    [
        '\ufeff# Ours\r\nowners = ["@acme/all", "@lead"]\r\n[limits]\r\nfiles = 1',
        'owners = ["@lead"]\n[signers] # keys\n"@old" = "ssh-rsa AAAAB"\n[limits]\nfiles = 1\n',
    ],
)
def test_enrolling_a_signer_keeps_every_line(repo, policy):
    repo.write({POLICY: policy})
    for _ in range(2):
        assert repo.run("init", "--signer", f"{KEY} a comment").returncode == 0
    text = (repo.path / POLICY).read_bytes().decode()
    assert set(policy.splitlines()) < set(text.splitlines())
    assert text.count(KEY) == 1
    assert tomllib.loads(text.lstrip("\ufeff"))["signers"]["@lead"] == KEY
    assert "another key" in repo.refusal("init", "--signer", KEY + "A", "--signer-name", "lead")


def test_a_lone_maintainer_from_init_to_approval(repo):
    repo.sh("ssh-keygen -q -t ed25519 -N '' -f ~/key; rm ~/key.pub; scopeguard init --signer ~/key")
    repo.commit()
    repo.git("branch", "-f", "main")
    repo.commit({"AGENTS.md": "x"})
    assert repo.run("approve", "--key", "../key").returncode == 0
    assert repo.diff().approved == {"agent-config:AGENTS.md"}
    assert "no key at" in repo.refusal("init", "--signer", "missing")


def test_explain_names_the_rule_and_line_for_each_path(repo):
    policy = (
        'allow = ["src/", "!src/gen/"]\n\n[protect.tests]\npaths = ["src/gold/", "!tests/tmp/"]'
    )
    files = {"CLAUDE.md": "@src/rules.md", "AGENTS.md": Path("src/date.py"), "src/rules.md": ""}
    repo.commit({POLICY: policy, **files})
    paths = ["gold/a", "gen/a", "../tests/tmp/a", "rules.md", "date.py"]
    output = repo.run("explain", *paths, cwd="src").stdout
    assert re.sub(r"(built-in [\w.-]+):\d+", r"\1", output).replace(POLICY, "P") == (
        """\
src/gold/a
  allowed by src/ (P:1)
  review  tests  Protected by src/gold/ (P:4)
    Permitted without approval: add.
    Edits that only add tests pass.
src/gen/a
  review  scope  Excluded from the allowed paths. Set by !src/gen/ (P:1)
  not protected
tests/tmp/a
  review  scope  Outside the allowed paths: src/, !src/gen/. Set by allow (P:1)
  excepted from tests by !tests/tmp/ (P:4)
src/rules.md
  allowed by src/ (P:1)
  review  agent-config  Named by CLAUDE.md
src/date.py
  allowed by src/ (P:1)
  review  agent-config  As AGENTS.md, through a link. Protected by AGENTS.md (built-in agent-config.toml)
P:1: '!src/gen/' matches no tracked file.
P:4: 'src/gold/' matches no tracked file.
P:4: '!tests/tmp/' matches no tracked file.
"""  # noqa: E501
    )
    assert "not a path inside" in repo.refusal("explain", "../elsewhere")


def test_explain_checks_tasks_too(repo):
    repo.write({".scopeguard/tasks/a.toml": 'intent = "Fix"\nallow = ["scr/"]'})
    assert "tasks/a.toml:2: 'scr/' matches no tracked file." in repo.run("explain").stdout
    repo.write({".scopeguard/tasks/a.toml": 'intnet = "Fix"'})
    assert "Did you mean 'intent'?" in repo.refusal("explain")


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


def test_help_lists_commands_that_all_load(repo):
    names = re.findall(r"(?m)^  (\w+)  ", repo.run("--help").stdout.partition("Commands:")[2])
    assert len(names) == 10
    for name in names:
        assert repo.run(name, "--help").stdout.startswith(f"Usage: scopeguard {name}")
    assert "No such command" in repo.refusal("dif")
