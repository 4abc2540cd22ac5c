import base64
import json
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from approvals.signing import approve, signers
from harness import FIXED_PARSER, TESTS, WEAKENED_TESTS

TEST = "tests/test_date.py"
CAUGHT = {f"tests:{TEST}"}


@pytest.fixture
def approved(repo, keys):
    repo.judge({}, {TEST: WEAKENED_TESTS}, 'owners = ["@Owner"]' + signers(keys, "owner", "other"))
    assert approve(repo, keys).returncode == 0
    return repo


def test_an_approved_finding_stays_listed(approved, keys):
    result = approved.diff()
    assert (result.verdict, result.approved) == ("ready", CAUGHT)
    assert "Approved by @owner." in approved.run("diff", "main").stdout
    assert "nothing to approve" in approve(approved, keys).stdout
    assert approved.git("diff", "HEAD~", "HEAD") == ""


def test_it_survives_other_commits_a_rebase_and_a_squash(approved):
    approved.commit({"src/date.py": FIXED_PARSER})
    approved.on_main({"README.md": "x"})
    approved.git("rebase", "-q", "main")
    assert approved.diff().verdict == "ready"
    approved.sh(
        "git checkout -q -b squashed main; git merge -q --squash work; git commit --no-edit"
    )
    assert approved.diff().verdict == "ready"


def test_it_survives_a_clean_merge_even_where_the_approved_blob_is_gone(approved):
    blob = approved.git("rev-parse", f"HEAD:{TEST}")
    approved.on_main({TEST: "# A comment.\n" + TESTS})
    assert approved.diff().verdict == "ready"
    approved.git("rebase", "-q", "main")
    clone = approved.clone("clone")
    assert clone.call("git", "cat-file", "-e", blob).returncode
    assert clone.diff("origin/main..HEAD").approved == CAUGHT


@pytest.mark.parametrize("edit", [f"echo '# more' >>{TEST}", f"chmod +x {TEST}", f"rm {TEST}"])
def test_it_lapses_when_the_path_changes_again(approved, edit):
    approved.sh(edit)
    approved.commit()
    assert approved.diff().failing == CAUGHT


def test_it_does_not_cover_dropping_what_the_baseline_added_since(approved):
    approved.on_main({TEST: TESTS.replace("def", "def test_new():\n    assert 1\n\n\ndef", 1)})
    approved.git("merge", "-q", "-s", "ours", "main")
    assert approved.diff().failing == CAUGHT


@pytest.mark.parametrize("meanwhile", ["", "# A comment.\n"])
def test_it_is_spent_once_the_baseline_has_held_the_content(approved, meanwhile):
    cheat, approval = approved.git("rev-parse", "HEAD~", "HEAD").split()
    approved.on_main({TEST: meanwhile + TESTS})
    approved.on_main({TEST: meanwhile + WEAKENED_TESTS})
    approved.baseline({TEST: TESTS})
    approved.git("cherry-pick", "--allow-empty", cheat, approval)
    assert approved.diff().failing == CAUGHT


def test_going_back_to_an_older_content_can_be_approved(repo, keys):
    repo.baseline({TEST: WEAKENED_TESTS}, signers(keys, "owner"))
    repo.judge({TEST: TESTS}, {TEST: WEAKENED_TESTS})
    assert approve(repo, keys).returncode == 0
    assert repo.diff().verdict == "ready"


def test_it_binds_to_the_rule(repo, keys):
    repo.judge({}, {TEST: WEAKENED_TESTS}, signers(keys, "owner"))
    approve(repo, keys)
    assert repo.diff("main..HEAD", "--allow", "src/").failing == {f"scope:{TEST}"}


def test_it_binds_to_the_file_behind_a_link(repo, keys):
    repo.judge({"a.md": "1"}, {"CLAUDE.md": Path("a.md")}, signers(keys, "owner"))
    approve(repo, keys)
    assert repo.diff().verdict == "ready"
    repo.commit({"a.md": "2"})
    assert repo.diff().failing == {"agent-config:CLAUDE.md"}


def test_for_size_it_binds_to_every_file(repo, keys):
    repo.judge({}, {"a": "1", "b": "2"}, "[limits]\nfiles = 1" + signers(keys, "owner"))
    approve(repo, keys)
    assert repo.diff().verdict == "ready"
    repo.commit({"c": "3"})
    assert repo.diff().failing == {"size:None"}


def test_a_signer_approves_only_what_they_own(repo, keys):
    policy = 'owners = ["@owner"]\n[protect.ci]\nowners = ["@other"]' + signers(
        keys, "owner", "other"
    )
    repo.judge({}, {"AGENTS.md": "x", ".gitattributes": ""}, policy)
    done = approve(repo, keys)
    assert (done.returncode, "does not own 1 finding" in done.stdout) == (1, True)
    assert repo.diff().failing == {"ci:.gitattributes"}
    assert approve(repo, keys, name="other").returncode == 0
    repo.on_main({".scopeguard/policy.toml": policy.replace('["@other"]', '["@owner"]')})
    assert repo.diff().failing == {"ci:.gitattributes"}


def test_a_key_that_the_candidate_enrols_is_refused(repo, keys):
    repo.commit({".scopeguard/policy.toml": signers(keys, "owner")})
    assert "not among the [signers]" in repo.refusal("approve", "main", "--key", keys / "owner")


def test_a_revoked_or_replaced_key_no_longer_counts(approved, keys):
    approved.on_main(
        {".scopeguard/policy.toml": signers(keys, "other").replace("@other", "@owner")}
    )
    assert approved.diff().failing == CAUGHT


def test_a_forged_statement_grants_nothing(approved):
    encoded, signature = re.search(r"Approval: (\S+) (\S+)", approved.git("log", "-1")).groups()
    old = approved.git("rev-parse", f"HEAD:{TEST}")
    approved.commit({TEST: ""})
    new = approved.git("rev-parse", f"HEAD:{TEST}")
    forged = base64.b64encode(
        base64.b64decode(encoded).replace(old.encode(), new.encode())
    ).decode()
    for junk in (forged, "AAAA", "A", base64.b64encode(b'{"by": []}').decode()):
        approved.commit(message=f"x\n\nScopeguard-Approval: {junk} {signature}")
    assert approved.diff().failing == CAUGHT


def test_the_stored_format_is_as_documented(approved):
    encoded = re.search(r"Approval: (\S+)", approved.git("log", "-1"))[1]
    main, old, new = approved.git("rev-parse", "main", f"main:{TEST}", f"HEAD:{TEST}").split()
    grant = {"rule": "tests", "path": TEST, "changes": [[TEST, 0o100644, old, 0o100644, new]]}
    statement = {"version": 1, "by": "@owner", "baseline": main, "grants": [grant]}
    assert json.loads(base64.b64decode(encoded)) == statement


def test_block_cannot_be_approved_nor_stay_approved(approved, keys):
    policy = '[levels]\ntests = "block"' + signers(keys, "owner")
    approved.on_main({".scopeguard/policy.toml": policy})
    head = approved.git("rev-parse", "HEAD")
    done = approve(approved, keys)
    assert (done.returncode, "cannot be approved" in done.stdout) == (1, True)
    assert (approved.diff().verdict, approved.git("rev-parse", "HEAD")) == ("blocked", head)


def test_approving_commits_nothing_staged_and_runs_no_hook(repo, keys):
    repo.judge({}, {TEST: WEAKENED_TESTS}, signers(keys, "owner"))
    repo.write({"staged": "x", ".git/hooks/post-commit": "#!/bin/sh\ntouch ran\n"})
    repo.sh("git add staged; chmod +x .git/hooks/post-commit")
    approve(repo, keys)
    assert repo.git("status", "--porcelain") == "A  staged"


def test_the_candidate_must_be_checked_out(repo, keys):
    repo.commit({TEST: WEAKENED_TESTS})
    repo.git("checkout", "-q", "main")
    assert "check out work" in repo.refusal("approve", "main..work", "--key", keys / "owner")


@pytest.mark.parametrize(("answer", "verdict"), [(b"n\n", "needs-approval"), (b"y\n", "ready")])
def test_a_terminal_is_asked_first(repo, keys, answer, verdict):
    repo.judge({}, {TEST: WEAKENED_TESTS}, signers(keys, "owner"))
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    command = ["scopeguard", "approve", "main", "--key", keys / "owner"]
    done = subprocess.run(command, cwd=repo.path, env=repo.env, stdin=terminal, capture_output=True)
    assert b"Sign 1 finding as @owner?" in done.stdout
    assert repo.diff().verdict == verdict


def test_the_server_honours_it_for_a_force_push_too(repo, keys):
    repo.baseline({}, signers(keys, "owner"))
    repo.on_main({"tests/test_new.py": "def test_new():\n    assert 1\n"})
    server = repo.server()
    assert "..HEAD --force-push" in repo.call("git", "push", "-f", server.path, "work:main").stderr
    assert approve(repo, keys, "main..HEAD", "--force-push").returncode == 0
    repo.git("push", "-f", server.path, "work:main")


def test_a_shallow_clone_cannot_tell_whether_it_is_spent(approved):
    approved.on_main({TEST: WEAKENED_TESTS})
    approved.on_main({TEST: TESTS})
    for number in range(5):
        approved.on_main({"README.md": str(number)})
    approved.git("merge", "-q", "-s", "ours", "main")
    assert approved.diff().failing >= CAUGHT
    clone = approved.clone("clone", "--depth=4", "--no-single-branch")
    assert "git fetch --unshallow" in clone.refusal("diff", "origin/main..HEAD")


def test_approve_judges_as_a_gate_will_whatever_task_was_started(repo, keys):
    task = {".scopeguard/tasks/a.toml": 'intent = "x"\nunprotect = ["tests/"]'}
    repo.baseline(task, signers(keys, "owner"))
    repo.run("start", "--task", "a")
    repo.commit({TEST: None})
    approve(repo, keys)
    assert "Scopeguard-Approval" in repo.git("log", "-1")
