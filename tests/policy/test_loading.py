"""Finding a policy, its tasks and a started task."""

from pathlib import Path

import pytest

POLICY = ".scopeguard/policy.toml"
TASK = ".scopeguard/tasks/a.toml"


def test_a_misnamed_policy_in_the_work_tree(repo):
    repo.write({".scopeguard/Policy.yaml": ""})
    assert "would not be read" in repo.refusal("explain")


def test_a_baseline_given_by_id_is_named_once(repo):
    main = repo.git("rev-parse", "main")
    assert f"as {main[:7]} has none" in repo.run("diff", main, "HEAD").stdout


def test_a_linked_policy_directory_without_a_policy_is_no_policy(repo):
    assert repo.judge({".scopeguard": Path("ci"), "ci/x": ""}, {"a": ""}).verdict == "ready"


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        (TASK, 'intent = "x"\nallow = ["a["]', "a.toml:2: allow cannot use 'a['"),
        (TASK, 'intent = "x"\n[levels]\ntets = "block"', "Did you mean 'tests'?"),
        (POLICY, '[protect.a.keys]\n"!a.json" = ["x"]', "must be a file pattern"),
    ],
)
def test_more_mistakes(repo, file, text, cause):
    repo.write({file: text})
    assert cause in repo.refusal("explain")


def test_one_exclusion_may_be_a_plain_string_and_start_adds_to_it(repo):
    repo.baseline({TASK: 'intent = "Stored"\nexclusions = "No more"'})
    repo.run("start", "--task", "a", "--intent", "Mine", "--exclude", "No less")
    brief = {"name": "a", "intent": "Mine", "exclusions": ["No more", "No less"]}
    assert repo.diff("--staged").json["task"] == brief


def test_a_start_with_no_scope_on_record_is_damaged(repo):
    record = f'{{"version": 1, "baseline": "{"0" * 40}", "branch": null, "starts": []}}'
    repo.write({".git/scopeguard/task.json": record})
    assert "damaged" in repo.refusal("diff")


def test_a_stored_group_may_have_the_name_of_a_later_rule(repo):
    policy = '[protect.tampering]\npaths = ["seals/"]\n[levels]\ntampering = "block"'
    repo.baseline(
        {".scopeguard/tasks/a.toml": 'intent = "x"\n[levels]\ntampering = "block"'}, policy
    )
    repo.commit(
        {"seals/a": "x", "src/b.py": 'import os\nX = "PYTEST_CURRENT_TEST" in os.environ\n'}
    )
    result = repo.diff("main..HEAD", "--task", "a")
    assert (result.verdict, result.failing) == (
        "blocked",
        {"tampering:seals/a", "tampering:src/b.py"},
    )
    assert repo.run("explain", "seals/a").returncode == 0
    renamed = {".scopeguard/policy.toml": policy.replace("protect.tampering", "protect.seals")}
    repo.git("reset", "-q", "--hard", "main")
    assert repo.judge({}, renamed).verdict == "needs-approval"


def test_a_shell_variable_called_report_is_no_placeholder(repo):
    repo.baseline({}, '[check.unit]\nrun = "pytest ${report}"\nrequire = ["test_a"]')
    assert "check.unit.run" in repo.refusal("diff", "main..HEAD")
