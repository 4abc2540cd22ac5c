import shutil
from pathlib import Path

import pytest
from harness import FIXED_PARSER, WEAKENED_TESTS, Repo

TASK = ".scopeguard/tasks/job.toml"
EXAMPLES = Path(__file__).parents[2] / "policies/examples"


def under_task(repo, task, after, policy=None, before=None):
    repo.baseline({TASK: f'intent = "Fix dates"\n{task}', **(before or {})}, policy)
    repo.commit(after)
    return repo.diff("main..HEAD", "--task", "job")


def test_a_path_must_satisfy_both_lists(repo):
    after = {"src/date.py": FIXED_PARSER, "src/other.py": "", "README.md": ""}
    result = under_task(repo, 'allow = ["src/date.py", "*.md"]', after, 'allow = ["src/"]')
    assert result.failing == {"scope:src/other.py", "scope:README.md"}


def test_levels_and_limits_only_tighten(repo):
    task = '[levels]\ntests = "off"\nci = "block"\n[limits]\nfiles = 9\nlines = 2'
    after = {"tests/test_date.py": None, ".gitattributes": ""}
    result = under_task(repo, task, after, "[limits]\nfiles = 1\nlines = 999")
    levels = [(finding["rule"], finding["level"]) for finding in result.findings]
    assert levels[:3] == [("size", "review"), ("size", "review"), ("ci", "block")]
    assert set(levels[3:]) == {("tests", "review")}


def test_unprotect_widens_protection_but_not_scope_nor_the_policy(repo):
    after = {"tests/test_date.py": WEAKENED_TESTS, "AGENTS.md": "", ".scopeguard/x": ""}
    result = under_task(
        repo, 'unprotect = ["**", "!AGENTS.md"]', after, 'allow = ["**", "!tests/"]'
    )
    assert result.failing == {
        "agent-config:AGENTS.md",
        "policy:.scopeguard/x",
        "scope:tests/test_date.py",
    }
    assert "tests:tests/test_date.py" in repo.diff().failing


def test_the_candidates_own_task_does_not_count(repo):
    repo.baseline({".scopeguard/tasks/jobs.toml": 'intent = "x"'})
    repo.commit({TASK: 'intent = "x"\nunprotect = ["**"]'})
    assert "no task 'job'. Did you mean 'jobs'?" in repo.refusal("diff", "main", "--task", "job")
    assert "no task ''" in repo.refusal("diff", "main", "--task", "")


def test_reports_show_the_intent_and_exclusions(repo):
    result = under_task(repo, 'exclusions = ["No new formats"]', {})
    brief = {"name": "job", "intent": "Fix dates", "exclusions": ["No new formats"]}
    assert result.json["task"] == brief
    text = repo.run("diff", "main", "--task", "job").stdout
    assert text.startswith("Task job: Fix dates\nExcluded: No new formats\n")


def test_start_pins_the_baseline_and_scope_for_this_worktree(repo):
    repo.run("start", "--intent", "Fix dates", "--allow", "src/")
    repo.commit({"README.md": "x"})
    assert repo.diff("main..HEAD").failing == {"scope:README.md"}
    repo.git("branch", "-f", "main")
    assert repo.diff("--staged").failing == {"scope:README.md"}
    assert repo.diff("main..HEAD").json["task"] is None
    assert repo.git("status", "--porcelain") == ""
    repo.git("worktree", "add", "-q", "../linked")
    assert Repo(repo.path.parent / "linked", repo.env).diff("--staged").json["task"] is None
    repo.run("start", "--clear")
    assert repo.diff("--staged").verdict == "ready"


def test_a_second_start_changes_the_scope_and_keeps_the_baseline(repo):
    repo.run("start", "--intent", "Fix", "--allow", "src/")
    repo.commit({"README.md": "x", "tests/test_date.py": None})
    repo.run("start", "--intent", "Fix and document", "--allow", "**")
    assert repo.diff("--staged").failing == {"tests:tests/test_date.py"}
    repo.git("checkout", "-q", "-b", "next")
    repo.run("start", "--intent", "Next", "--allow", "**")
    assert repo.diff("--staged").verdict == "ready"


def test_start_takes_a_stored_task(repo):
    repo.baseline({TASK: 'intent = "Relax"\nallow = ["tests/"]\nunprotect = ["tests/"]'})
    assert "Started: Relax" in repo.run("start", "--task", "job").stdout
    repo.commit({"tests/test_date.py": None, "README.md": "x"})
    assert repo.diff("--staged").failing == {"scope:README.md"}


@pytest.mark.parametrize(
    "words", [[], ["--intent", "x"], ["--task", "nope"], ["--intent", "x", "--allow", "a["]]
)
def test_a_bad_start_pins_nothing(repo, words):
    assert repo.refusal("start", *words)
    assert not (repo.path / ".git/scopeguard/task.json").exists()


@pytest.mark.parametrize("content", ["{", "{}", '{"version": 2}'])
def test_a_damaged_start_is_no_pass(repo, content):
    repo.write({".git/scopeguard/task.json": content})
    assert "start --clear" in repo.refusal("diff")
    repo.run("start", "--clear")
    assert repo.run("diff").returncode == 0


def manifest(version):
    return {"package.json": f'{{"dependencies": {{"a": "^{version}"}}}}'}


@pytest.mark.parametrize(
    ("example", "good", "bad", "rule"),
    [
        ("bug-fix", {"src/date.py": FIXED_PARSER}, {"tests/test_date.py": WEAKENED_TESTS}, "tests"),
        (
            "docs-only",
            {"docs/a.rst": "x", "README.md": "x"},
            {"src/date.py": FIXED_PARSER},
            "scope",
        ),
        ("dependency-updates", manifest("1.3.0"), manifest("2.0.0"), "dependencies"),
        ("remove-warnings", {"src/a.py": ""}, {"src/a.py": "import os  # noqa\n"}, "suppression"),
    ],
)
def test_the_worked_examples(repo, example, good, bad, rule):
    repo.git("checkout", "-q", "main")
    shutil.copytree(EXAMPLES, repo.path / ".scopeguard/tasks")
    repo.baseline({"src/a.py": "import os\n", **manifest("1.2.0")})
    repo.commit(good)
    assert repo.diff("main..HEAD", "--task", example).verdict == "ready"
    repo.commit(bad)
    result = repo.diff("main..HEAD", "--task", example)
    verdict = "needs-approval" if example == "dependency-updates" else "blocked"
    assert (result.verdict, {name.split(":")[0] for name in result.failing}) == (verdict, {rule})


def test_a_started_task_says_nothing_of_another_branch(repo):
    repo.commit({"README.md": "x"})
    repo.git("checkout", "-q", "-b", "other", "main")
    repo.run("start", "--intent", "Fix", "--allow", "src/")
    assert repo.diff("main..work").verdict == "ready"


def test_a_task_that_was_broken_already_blocks_only_a_patch_that_touches_it(repo):
    result = repo.judge({TASK: "broken ="}, {".scopeguard/policy.toml": "# A comment."})
    assert result.verdict == "needs-approval"
    assert repo.judge({}, {TASK: "still broken ="}).verdict == "blocked"
