"""`start` from a subdirectory and several at once, and the setting for the default baseline."""

import json

import pytest
from harness import WEAKENED_TESTS

PATHS = {"top.py", "app/[id]/a.py", "app/[id]/b.md", "app/[id]/deep/c.py", "app/d.py", "app/i/a.py"}


@pytest.mark.parametrize(
    ("patterns", "allowed"),
    [
        (["a.py"], {"app/[id]/a.py"}),
        (["./deep/", "../d.py", "/top.py"], {"app/[id]/deep/c.py", "app/d.py", "top.py"}),
        (["*.py"], {"app/[id]/a.py", "app/[id]/deep/c.py"}),
        ([".", "!deep/"], {"app/[id]/a.py", "app/[id]/b.md"}),
        (["../..", "!../../top.py"], PATHS - {"top.py"}),
    ],
)
def test_allow_is_relative_to_the_current_directory(repo, patterns, allowed):
    repo.write(dict.fromkeys(PATHS, "x = 1\n"))
    options = [f"--allow={pattern}" for pattern in patterns]
    assert repo.run("start", "--intent", "x", *options, cwd="app/[id]").returncode == 0
    assert repo.diff("main").failing == {f"scope:{path}" for path in PATHS - allowed}


def test_allow_cannot_leave_the_repository(repo):
    assert "../../x" in repo.refusal("start", "--intent", "x", "--allow", "../../x", cwd="src")


def test_concurrent_starts_lose_nothing(repo):
    repo.sh("for n in $(seq 8); do scopeguard start --intent job$n --allow src/ & done; wait")
    starts = json.loads((repo.path / ".git/scopeguard/task.json").read_text())["starts"]
    assert sorted(start["intent"] for start in starts) == [f"job{n}" for n in range(1, 9)]


def test_a_git_setting_names_the_default_baseline(repo):
    repo.commit({"tests/test_date.py": WEAKENED_TESTS})
    repo.git("branch", "develop")
    assert repo.run("diff").returncode == 1
    repo.git("config", "scopeguard.baseline", "develop")
    assert (repo.run("diff").returncode, repo.run("diff", "main").returncode) == (0, 1)
    repo.git("config", "scopeguard.baseline", "gone")
    assert "scopeguard.baseline" in repo.refusal("diff")


def test_a_lock_that_cannot_be_taken_is_named(repo):
    repo.write({".git/scopeguard/task.lock/x": ""})
    assert "task.lock" in repo.refusal("start", "--intent", "x", "--allow", "src/")
