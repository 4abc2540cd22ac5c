"""`approvals = N`, a reason, and what `approve` shows before it signs."""

import base64
import re

from approvals.signing import approve, signers
from harness import WEAKENED_TESTS

TEST = "tests/test_date.py"
CHEAT = {TEST: WEAKENED_TESTS}


def test_two_different_owners_must_sign(repo, keys):
    policy = "approvals = 2\n[protect.agent-config]\napprovals = 1"
    repo.judge({}, CHEAT | {"AGENTS.md": "x"}, policy + signers(keys, "owner", "other"))
    assert approve(repo, keys).returncode == 1
    head = repo.git("rev-parse", "HEAD")
    assert (approve(repo, keys).returncode, repo.git("rev-parse", "HEAD")) == (1, head)
    result = repo.diff()
    assert (result.failing, result.approved) == ({f"tests:{TEST}"}, {"agent-config:AGENTS.md"})
    assert result.findings[-1]["quorums"] == [{"owners": [], "needed": 2, "given": ["@owner"]}]
    assert approve(repo, keys, name="other").returncode == 0
    assert repo.diff().findings[-1]["approved_by"] == ["@other", "@owner"]


def test_one_key_under_two_names_is_one_person(repo, keys):
    enrolled = signers(keys, "owner")
    alias = enrolled.replace("@owner", "@alias")
    repo.judge({}, CHEAT, "approvals = 2" + enrolled)
    approve(repo, keys)
    repo.on_main({".scopeguard/policy.toml": "approvals = 2" + alias})
    approve(repo, keys)
    both = enrolled + alias.replace("[signers]", "")
    repo.on_main({".scopeguard/policy.toml": "approvals = 2" + both})
    assert repo.git("log").count("Scopeguard-Approval") == 2
    assert repo.diff().failing == {f"tests:{TEST}"}


def test_the_number_holds_for_code_owners_and_for_the_policy_itself(repo):
    policy = "[protect.policy]\napprovals = 2\n"
    after = {".scopeguard/policy.toml": "# None.\n"}
    findings = repo.judge({"CODEOWNERS": "* @a @b @c\n"}, after, policy).findings
    assert findings[0]["quorums"] == [{"owners": ["@a", "@b", "@c"], "needed": 2, "given": []}]


def test_a_reason_is_signed_and_shown(repo, keys):
    repo.judge({}, CHEAT, signers(keys, "owner"))
    approve(repo, keys, "main..HEAD", "--reason", "The check\nmoved to the caller.")
    assert repo.diff().findings[0]["reasons"] == ["@owner: The check moved to the caller."]
    message = repo.git("log", "-1", "--format=%B")
    assert "The check moved to the caller." in message
    encoded = re.search(r"Approval: (\S+)", message)[1]
    forged = base64.b64encode(base64.b64decode(encoded).replace(b"caller", b"seller")).decode()
    repo.git("commit", "--amend", "--allow-empty", "-m", message.replace(encoded, forged))
    assert repo.diff().failing == {f"tests:{TEST}"}


def test_approve_shows_each_finding_with_its_change(repo, keys):
    def suite(numbers, shift):
        return "".join(f"def test_n{n}():\n    assert f({n}) == {n + shift}\n\n\n" for n in numbers)

    notes = {f"part{n}/AGENTS.md": f"Rule number {n}.\n" for n in range(60)}
    after = {TEST: suite(range(60), 500), **notes}
    repo.judge({TEST: suite(range(61), 100)}, after, signers(keys, "owner"))
    shown = approve(repo, keys).stdout
    expected = [*(f"f({n}) == {n + 500}" for n in range(60)), *notes.values(), "test_n60"]
    assert [text for text in expected if text not in shown] == []


def test_one_key_is_one_person_behind_a_name_in_another_case(repo, keys):
    twice = signers(keys, "other").removeprefix("\n[signers]")
    policy = "approvals = 2" + signers(keys, "owner") + twice + twice.replace("@other", "@OWNER")
    repo.judge({}, {"AGENTS.md": "x"}, policy)
    assert [approve(repo, keys, name="other").returncode for _ in range(2)] == [1, 1]
