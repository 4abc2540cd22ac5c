"""Corners of the policy and the rules that the broader tests pass over."""

from pathlib import Path

import pytest
from harness import TESTS

POLICY = ".scopeguard/policy.toml"
TASK = ".scopeguard/tasks/a.toml"
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA"


def add_submodules(repo, *paths):
    for path in paths:
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{path}")
    repo.git("commit", "-qm", "submodules")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f'\n[signers]\n"@a" = "{KEY}"\n'),
        ("# x\n", f'# x\n\n[signers]\n"@a" = "{KEY}"\n'),
        ("# x\r\n# y", f'# x\r\n# y\r\n\r\n[signers]\r\n"@a" = "{KEY}"\r\n'),
    ],
)
def test_enrolling_keeps_the_files_line_endings(repo, before, after):
    repo.write({POLICY: before})
    repo.run("init", "--signer", KEY, "--signer-name", "a")
    assert (repo.path / POLICY).read_bytes().decode() == after


def test_an_enrolment_that_would_break_the_policy_is_not_written(repo):
    repo.write({POLICY: "signers = {}\n"})
    assert "by hand" in repo.refusal("init", "--signer", KEY)
    assert (repo.path / POLICY).read_text() == "signers = {}\n"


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


def test_the_allow_option_can_subtract(repo):
    repo.commit({"src/a": "", "src/b": ""})
    (finding,) = repo.diff("main..HEAD", "--allow", "src/", "--allow", "!src/b").findings
    assert (finding["path"], finding["basis"]) == ("src/b", "Set by !src/b (--allow)")


def test_an_exception_may_start_an_extension_and_always_takes_its_own(repo):
    policy = "[protect.tests]\npaths = ['!a/', '!b/']\nalways = ['!b/conftest.py']"
    result = repo.judge({}, {"a/conftest.py": "", "b/conftest.py": ""}, policy)
    assert result.failing == {"tests:a/conftest.py"}


def test_keys_belong_to_their_own_group_and_obey_permit(repo):
    policy = """
        [protect.one]
        keys = { "a.json" = ["x"] }
        [protect.two]
        keys = { "*.json" = ["y"] }
        permit = ["add"]
    """
    before = {"a.json": '{"x": 1, "y": 1}', "c.json": '{"y": 1}'}
    repo.baseline(before, policy)
    repo.sh("chmod +x c.json")
    repo.commit({"a.json": '{"x": 1, "y": 2}', "b.json": '{"y": 1}', "l": Path("c.json")})
    assert repo.diff().failing == {"two:a.json"}


def test_submodules_and_manifests_obey_permit_and_unprotect(repo):
    policy = '[protect.dependencies]\npaths = ["named/"]'
    repo.baseline({TASK: 'intent = "x"\nunprotect = ["lifted"]'}, policy)
    add_submodules(repo, "named", "lifted", "plain")
    findings = repo.diff("main..HEAD", "--task", "a").findings
    assert [(f["path"], f["message"][:22]) for f in findings] == [
        ("named", "A submodule was added."),
        ("plain", "A submodule was added."),
    ]
    repo.baseline({}, '[protect.dependencies]\npermit = ["add"]')
    repo.commit({"requirements.txt": "click==8\n"})
    add_submodules(repo, "plain")
    assert repo.diff().findings == []


def test_messages_and_remedies_say_how_a_path_was_reached(repo):
    repo.sh("chmod +x tests/test_date.py")
    repo.commit({"tests/test_date.py": TESTS + "#\n", "l": Path("AGENTS.md"), "CLAUDE.md": ""})
    repo.write({"GEMINI.md": "", ".git/info/exclude": "GEMINI.md"})
    said = {
        f["path"]: (f["message"].split("file ")[1], f["remedy"]) for f in repo.diff("main").findings
    }
    assert said == {
        "AGENTS.md": ("is the target of a new or changed link.", "Revert l"),
        "CLAUDE.md": ("was added.", "Remove it"),
        "GEMINI.md": ("was added.", "Undo that change"),
        "tests/test_date.py": ("was changed, and so was its executable bit.", "Restore it"),
    }


def test_a_start_with_no_scope_on_record_is_damaged(repo):
    record = f'{{"version": 1, "baseline": "{"0" * 40}", "branch": null, "starts": []}}'
    repo.write({".git/scopeguard/task.json": record})
    assert "damaged" in repo.refusal("diff")
