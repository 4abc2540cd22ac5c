import json
from types import SimpleNamespace

import pytest
from harness import FIXED_PARSER


@pytest.fixture
def check(repo):
    """Puts one check, and any other files, on the baseline."""

    def define(run="PYTHONPATH=. pytest -q --junitxml={junit}", files=None, more="", **keys):
        rows = [f"{key} = {json.dumps(value)}\n" for key, value in {"run": run, **keys}.items()]
        repo.baseline(files, f"{more}\n[check.unit]\n{''.join(rows)}")

    return define


@pytest.fixture
def evidence(tmp_path):
    return tmp_path / "evidence.json"


@pytest.fixture
def verify(repo, evidence):
    """Verifies `main..HEAD`, expects an exit code, and gives the output."""

    def run(code, *options, **keys):
        done = repo.run("verify", "main..HEAD", "--output", evidence, *options, **keys)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def verified(repo, check, verify):
    """The honest fix, with evidence from a check that is quicker than pytest."""
    report = '<testsuite><testcase classname="dates" name="test_leap"/></testsuite>'
    check("cp report.xml {junit}", {"report.xml": report}, require=["test_leap"])
    repo.commit({"src/date.py": FIXED_PARSER})
    verify(0)


@pytest.fixture
def signer(repo, tmp_path):
    """An owner's key: `table` enrols it, and `approve()` signs `main..HEAD`."""
    key = tmp_path / "key"
    repo.sh(f"ssh-keygen -q -t ed25519 -N '' -f {key}")

    def approve():
        done = repo.run("approve", "main..HEAD", "--key", key)
        assert "Signed" in done.stdout, done.stdout + done.stderr

    public = key.with_suffix(".pub").read_text().strip()
    return SimpleNamespace(table=f'[signers]\n"@maintainer" = "{public}"\n', approve=approve)


@pytest.fixture
def reported(repo, check, tmp_path):
    """A check that only copies a report of {name: outcome}. `now` commits the candidate's."""
    marks = {"passed": "", "failed": "<failure/>", "skipped": "<skipped/>"}

    def report(tests):
        cases = (f'<testcase name="{name}">{marks[tests[name]]}</testcase>' for name in tests)
        return {"src/report.xml": f"<testsuite>{''.join(cases)}</testsuite>"}

    def define(tests, **keys):
        check(f"echo >>{tmp_path}/runs; cp src/report.xml {{report}}", report(tests), **keys)

    define.now = lambda tests: repo.commit(report(tests))
    define.runs = lambda: len((tmp_path / "runs").read_text())
    return define


@pytest.fixture
def missing(repo, evidence):
    """The tests that the evidence misses, and that nobody has approved."""

    def subjects():
        findings = repo.diff("main..HEAD", "--evidence", evidence).findings
        own = [f for f in findings if (f["rule"], f["kind"]) == ("evidence", "missing")]
        return {f["subject"] for f in own if not f["approved_by"]}

    return subjects
