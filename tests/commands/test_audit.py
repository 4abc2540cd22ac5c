"""`audit`."""

import json
import os
import pty
import subprocess
from pathlib import Path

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


def test_audit_counts_first_parent_commits_by_kind_and_path(history):
    done = history.run("audit")
    assert (done.returncode, done.stderr) == (0, "")
    assert "agent-config.changed: 1 (25%)\n      1  AGENTS.md\n" in done.stdout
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


def audited(repo, *words):
    return json.loads(repo.run("audit", "--format", "json", *words).stdout)


def test_each_suggested_line_saves_what_it_claims(repo):
    repo.commit({"AGENTS.md": "", "CLAUDE.md": "", ".gitattributes": ""})
    for number in range(3):
        repo.commit({"AGENTS.md": str(number)})
        repo.commit({".gitattributes": f"*.{number} -diff", "AGENTS.md": f"{number}!"})
    repo.commit({"CLAUDE.md": "x"})
    summary = audited(repo, "-n", "7")
    assert [(s["table"], s["line"], s["saves"]) for s in summary["suggestions"]] == [
        ("levels", '"agent-config.changed" = "note"', 4),
        ("protect.ci", 'paths = ["!/.gitattributes"]', 3),
    ]
    policy, ready = "", 0
    for suggestion in summary["suggestions"]:
        policy += f"[{suggestion['table']}]\n{suggestion['line']}\n"
        ready += suggestion["saves"]
        repo.write({POLICY: policy})
        assert audited(repo, "-n", "7")["verdicts"]["ready"] == ready


def test_no_suggestion_lets_tests_be_removed(repo):
    repo.commit({f"tests/test_{number}.py": TESTS for number in range(3)})
    for number in range(3):
        repo.commit({f"tests/test_{number}.py": None})
    summary = audited(repo, "-n", "3")
    assert (summary["kinds"]["tests.removed"]["commits"], summary["suggestions"]) == (3, [])


def test_bots_are_counted_apart_and_their_task_is_estimated(repo):
    def upgrade(version, author):
        workflow = f"on: push\njobs:\n  a:\n    steps:\n      - uses: example/tool@v{version}\n"
        repo.write({".github/workflows/a.yml": workflow})
        repo.sh(f"git add -A; git commit -qm {version} --author '{author} <a@example.com>'")

    upgrade(1, "Test")
    upgrade(2, "Test")
    upgrade(3, "dependabot[bot]")
    repo.sh("git checkout -qb side")
    upgrade(4, "dependabot[bot]")
    repo.sh("git checkout -q work; git merge -q --no-ff side -m Merge")
    summary = audited(repo)
    assert summary["authors"] == {name: {"commits": 2, "stopped": 2} for name in ("people", "bots")}
    assert summary["tasks"] == {"bot-upgrades": 2}
    assert "estimate" in repo.run("audit").stdout


def test_workers_end_with_a_killed_parent(repo):
    commit = "commit refs/heads/long\ncommitter T <t@example.com> 1 +0000\ndata 0\n"
    commits = (f"{commit}M 100644 inline tests/a.txt\ndata 5\n{n:05}\n" for n in range(3000))
    repo.git("fast-import", "--quiet", input="".join(commits))
    command = ["scopeguard", "audit", "long", "-n", "3000"]
    parent = subprocess.Popen(command, cwd=repo.path, env=repo.env, stdout=subprocess.PIPE)
    children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
    if not children.exists():
        parent.kill()
        pytest.skip("needs Linux")
    while len(children.read_text().split()) < min(os.cpu_count(), 2):
        assert parent.poll() is None
    parent.kill()
    assert parent.communicate(timeout=60)[0] == b""  # it returns once no worker holds the pipe
