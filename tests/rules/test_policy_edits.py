"""An edit to the policy or a task is put into words."""

import pytest

POLICY, TASK = ".scopeguard/policy.toml", ".scopeguard/tasks/a.toml"
OLD = """\
allow = ["src/"]
owners = ["@keeper"]
[protect.db]
paths = ["db/"]
[levels]
db = "block"
[limits]
files = 5
[signers]
"@keeper" = "ssh-ed25519 AAAAone"
"""


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('db = "block"', 'tests = "off"', "db: block → review; tests: review → off"),
        ('"block"', '"block"\ntests.removed = "note"', "tests.removed: review → note"),
        ('["@keeper"]', '["@other"]', "@keeper is no longer an owner; @other is now an owner"),
        ('["db/"]', '["db/", "!db/new/"]', "db no longer protects db/new/"),
        ('allow = ["src/"]', "", "allow is dropped, so it limits nothing"),
        ('["src/"]', "[]", "allow loses src/"),
        ("files = 5", "", "limits.files is no longer set, and was 5"),
        ("AAAAone", "AAAAtwo", "@keeper has another key"),
    ],
)
def test_each_difference_is_named(repo, old, new, words):
    findings = repo.judge({}, {POLICY: OLD.replace(old, new)}, OLD).findings
    (finding,) = [each for each in findings if each["rule"] == "policy"]
    assert finding["message"] == f"The policy was changed: {words}."


def test_a_long_edit_loses_no_phrase(repo):
    owners = [f"@team{number}" for number in range(20)]
    result = repo.judge({}, {POLICY: f"owners = {owners}"})
    assert all(f"{owner} is now an owner" in result.messages for owner in owners)


def test_a_new_task_and_a_comment_both_need_review(repo):
    after = {TASK: 'intent = "x"\nwaive = ["ci.upgrade"]', POLICY: "# Two.\n"}
    result = repo.judge({}, after, "# One.\n")
    assert result.failing == {f"policy:{TASK}", f"policy:{POLICY}"}
    assert "waive gains ci.upgrade" in result.messages
