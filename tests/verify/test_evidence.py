"""`diff --evidence`."""

import json

import pytest
from harness import WEAKENED_TESTS

pytestmark = pytest.mark.usefixtures("verified")


@pytest.fixture
def judged(repo, evidence):
    return lambda *options: repo.diff("main..HEAD", "--evidence", evidence, *options)


def test_good_evidence_passes_and_none_is_said_to_be_none(repo, judged, evidence):
    assert repo.diff().json["tests"] == "not-verified"
    assert (judged().verdict, judged().json["tests"]) == ("ready", "passed")
    assert repo.diff("main", "--evidence", evidence).json["tests"] == "passed"


def test_tests_do_not_make_up_for_scope(judged):
    report = judged("--allow", "docs/")
    assert (report.failing, report.json["tests"]) == ({"scope:src/date.py"}, "passed")


def test_evidence_binds_to_content_and_not_to_a_commit(repo, judged):
    repo.git("commit", "-q", "--amend", "-m", "reworded")
    assert judged().verdict == "ready"


@pytest.mark.parametrize("moved", ["candidate", "baseline", "policy"])
def test_stale_evidence_blocks(repo, judged, tmp_path, moved):
    options = []
    if moved == "policy":
        (tmp_path / "other.toml").write_text("[check.unit]\nrun = 'true'\n")
        options = ["--policy", tmp_path / "other.toml"]
    else:
        (repo.commit if moved == "candidate" else repo.on_main)({"README.md": "more"})
    report = judged(*options)
    assert (report.verdict, report.json["tests"]) == ("blocked", "failed")
    assert "stale" in report.messages


def test_evidence_is_stale_once_a_change_that_was_put_back_may_stay(repo, verify, judged):
    repo.on_main({".scopeguard/tasks/relax.toml": 'intent = "x"\nunprotect = ["tests/"]\n'})
    repo.commit({"tests/test_date.py": WEAKENED_TESTS})
    verify(0)
    assert judged().failing == {"tests:tests/test_date.py"}
    assert "stale" in judged("--task", "relax").messages


def test_failed_evidence_blocks(repo, verify, judged):
    repo.commit({"report.xml": "<testsuite/>"})
    verify(1)
    report = judged()
    assert report.failing == {"evidence:None"}
    assert "test_leap did not run" in report.messages


@pytest.mark.parametrize(
    "edit",
    [
        {"tests": []},
        {"tests": [{"suite": "dates", "name": "test_leap", "outcome": "skipped"}]},
        {"exit_code": 1},
        {"exit_code": None},
        {"step": "setup"},
        {"command": "true"},
        {"check": "other"},
        {"tree": "0" * 40},
        None,
    ],
    ids=str,
)
def test_the_verdict_is_derived_from_the_record(judged, evidence, edit):
    record = json.loads(evidence.read_text())
    record["runs"][1:] = [record["runs"][1] | edit] if edit else []
    evidence.write_text(json.dumps(record))
    assert judged().verdict == "blocked"


def test_a_lowered_level_still_says_that_tests_failed(repo, judged):
    repo.baseline(policy='[levels]\nevidence = "off"\n')
    report = judged()
    assert (report.findings, report.json["tests"]) == ([], "failed")


def test_at_level_review_no_approval_is_offered(repo, evidence):
    repo.baseline(policy='[levels]\nevidence = "review"\n')
    done = repo.run("diff", "main..HEAD", "--evidence", evidence)
    assert (done.returncode, "Needs approval" in done.stdout) == (1, True)
    assert "scopeguard verify" in done.stdout
    assert "to approve" not in done.stdout


def test_malformed_or_missing_evidence_is_refused(repo, evidence):
    command = ("diff", "main..HEAD", "--evidence", evidence)
    evidence.write_text(evidence.read_text().replace("{", '{"verdict": "passed",', 1))
    assert "verdict is not a known key" in repo.refusal(*command)
    evidence.unlink()
    assert "No such file" in repo.refusal(*command)


def test_evidence_is_not_read_from_the_candidate(repo, evidence):
    repo.write({"proof.json": evidence.read_text()})
    assert repo.diff("main..HEAD", "--evidence", "proof.json").verdict == "ready"
    repo.commit()
    assert "part of the candidate" in repo.refusal("diff", "main..HEAD", "--evidence", "proof.json")


def test_a_plain_diff_does_not_pay_for_importing_any_of_this(repo):
    imports = repo.run("diff", "main..HEAD", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "scopeguard.judge" in imports
    assert "scopeguard.verify" not in imports
    assert "scopeguard.packets" not in imports
