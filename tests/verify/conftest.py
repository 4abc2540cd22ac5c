import json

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
