"""`--org-policy`: what it states, a repository can tighten and never loosen."""

import json

import pytest
from approvals.signing import approve, signers
from harness import FIXED_PARSER, WEAKENED_TESTS

TEST = "tests/test_date.py"
CHEAT = {TEST: WEAKENED_TESTS}
FLOOR = '[levels]\ntests = "block"\n[protect.infra]\npaths = ["infra/"]\n'


@pytest.fixture
def org(tmp_path):
    def write(text):
        (tmp_path / "org.toml").write_text(text)
        return "--org-policy", tmp_path / "org.toml"

    return write


@pytest.fixture
def keys(repo, tmp_path):
    repo.sh(f"for n in dev sec; do ssh-keygen -q -t ed25519 -N '' -f {tmp_path}/$n; done")
    return tmp_path


def levels(result):
    return {(f["rule"], f["path"]): f["level"] for f in result.findings if f["level"] != "note"}


@pytest.mark.parametrize(
    "policy",
    [
        "# Nothing.",
        '[levels]\ntests = "off"',
        '[levels]\n"tests.removed" = "note"\n"tests.expectation" = "note"',
        '[protect.tests]\npaths = ["!tests/"]\n[protect.infra]\npaths = ["infra/", "!infra/a.tf"]',
        '[protect.tests]\npermit = ["modify"]\n[protect.infra]\npaths = ["x"]\npermit = ["add"]',
        "enforce = false",
    ],
)
def test_no_policy_loosens_it(repo, org, policy):
    repo.baseline({}, policy)
    repo.commit(CHEAT | {"infra/a.tf": "x"})
    expected = {("tests", TEST): "block", ("infra", "infra/a.tf"): "review"}
    assert levels(repo.diff("main..HEAD", *org(FLOOR))) == expected


def test_no_task_loosens_it(repo, org):
    task = 'intent = "x"\nunprotect = ["infra/", "tests/"]\nwaive = ["agent-config.added"]'
    repo.baseline({".scopeguard/tasks/a.toml": task})
    repo.commit(CHEAT | {"infra/a.tf": "x", "AGENTS.md": "x"})
    assert repo.diff("main..HEAD", "--task", "a").verdict == "ready"
    result = repo.diff("main..HEAD", "--task", "a", *org(FLOOR + "[protect.agent-config]\n"))
    assert result.failing == {f"tests:{TEST}", "infra:infra/a.tf", "agent-config:AGENTS.md"}


def test_what_it_does_not_state_is_the_repositorys_to_choose(repo, org):
    policy = 'allow = ["*.md", "tests/"]\n[levels]\nagent-config = "off"\nscope = "note"\n'
    repo.baseline({}, policy + 'tests = "block"')
    repo.commit(CHEAT | {"AGENTS.md": "x", "src/date.py": FIXED_PARSER})
    alone = repo.diff()
    assert repo.diff("main..HEAD", *org('[levels]\ntests = "review"')).findings == alone.findings
    raised = repo.diff("main..HEAD", *org('[levels]\nscope = "block"'))
    assert levels(raised) == {("tests", TEST): "block", ("scope", "src/date.py"): "block"}


def test_its_scope_and_limits_hold(repo, org):
    repo.baseline({}, '[levels]\nscope = "off"\nsize = "off"\n[limits]\nfiles = 9')
    repo.commit({"a.md": "x", "b.txt": "x"})
    result = repo.diff("main..HEAD", *org('allow = ["*.md"]\n[limits]\nfiles = 1'))
    assert result.failing == {"scope:b.txt", "size:None"}


@pytest.mark.parametrize("stated", ['owners = ["@sec"]', '[protect.tests]\nowners = ["@sec"]'])
def test_its_owners_approve_as_well_as_the_repositorys(repo, org, keys, stated):
    repo.judge({}, CHEAT, 'owners = ["@dev"]' + signers(keys, "dev"))
    words = "main..HEAD", *org(stated + signers(keys, "sec"))
    assert approve(repo, keys, *words, name="dev").returncode == 1
    assert approve(repo, keys, *words, name="sec").returncode == 0
    assert repo.diff(*words).findings[0]["approved_by"] == ["@dev", "@sec"]


@pytest.mark.parametrize("name", ["@sec", "@SEC"])
@pytest.mark.parametrize("enrolled", [(), ("sec",)])
def test_a_repository_cannot_enrol_a_key_for_its_owners(repo, org, keys, name, enrolled):
    repo.judge({}, CHEAT, signers(keys, "dev").replace("@dev", name))
    assert approve(repo, keys, name="dev").returncode == 0
    floor = org('owners = ["@sec"]' + signers(keys, *enrolled))
    assert repo.diff("main..HEAD", *floor).failing == {f"tests:{TEST}"}


def test_its_number_of_approvals_holds(repo, org, keys):
    repo.judge({}, CHEAT, "[protect.tests]\napprovals = 1" + signers(keys, "dev", "sec"))
    words = "main..HEAD", *org("approvals = 2")
    assert [approve(repo, keys, *words, name=n).returncode for n in ("dev", "sec")] == [1, 0]


def test_audit_takes_it(repo, org):
    repo.commit({"infra/a.tf": "x"})
    audit = json.loads(repo.run("audit", "--format", "json", *org(FLOOR)).stdout)
    assert audit["verdicts"]["needs-approval"] == 1


def test_a_floor_that_cannot_be_used_is_no_pass(repo, org, tmp_path):
    assert "org.toml:1" in repo.refusal("diff", *org("alow = []"))
    assert "check" in repo.refusal("diff", *org('[check.unit]\nrun = "true"'))
    assert "gone.toml" in repo.refusal("diff", "--org-policy", tmp_path / "gone.toml")


@pytest.mark.parametrize(
    ("own", "stated", "change", "accepted"),
    [
        ("enforce = false", FLOOR, CHEAT, False),
        ("enforce = false", FLOOR, {"AGENTS.md": "x"}, True),
        ("enforce = false", "enforce = true", {"AGENTS.md": "x"}, False),
        ("enforce = false", "enforce = false\n" + FLOOR, CHEAT, True),
        ("# Enforced.", "enforce = false\n" + FLOOR, {"infra/a.tf": "x"}, True),
        ("# Enforced.", "enforce = false\n" + FLOOR, CHEAT, False),
    ],
)
def test_each_policy_decides_on_its_own_trial(repo, org, own, stated, change, accepted):
    repo.baseline({}, own)
    server = repo.server(" ".join(map(str, org(stated))))
    repo.commit(change)
    done = repo.call("git", "push", server.path, "work:main")
    assert (done.returncode == 0) == accepted
    assert next(iter(change)) in done.stderr


@pytest.mark.parametrize("stated", ["", 'checks = "note"'])
def test_a_check_does_not_take_a_script_out_of_its_ci(repo, org, stated):
    workflow = (
        "on: push\njobs:\n  unit:\n    runs-on: x\n    steps:\n      - run: sh scripts/qa.sh\n"
    )
    before = {".github/workflows/ci.yml": workflow, "scripts/qa.sh": "pytest\n"}
    repo.baseline(before, '[levels]\nchecks = "off"\n[check.unit]\nrun = "sh scripts/qa.sh"')
    repo.commit({"scripts/qa.sh": "true\n"})
    result = repo.diff("main..HEAD", *org(f'[levels]\nci = "block"\n{stated}'))
    assert levels(result) == {("ci", "scripts/qa.sh"): "block"}


def test_a_file_that_cannot_be_read_does_not_slip_past_a_kind(repo, org):
    path = ".github/workflows/ci.yml"
    repo.judge({path: "on: push\n"}, {path: "on: [\n"}, '[levels]\nci = "off"')
    result = repo.diff("main..HEAD", *org('[levels]\n"ci.changed" = "block"'))
    assert levels(result)["ci", path] == "block"


def test_its_number_of_approvals_counts_only_owners(repo, org, keys):
    repo.judge({}, CHEAT, 'owners = ["@dev", "@lead"]' + signers(keys, "dev", "sec"))
    words = "main..HEAD", *org("approvals = 2")
    assert [approve(repo, keys, *words, name=n).returncode for n in ("dev", "sec")] == [1, 1]


def test_audit_suggests_no_line_that_it_would_overrule(repo, org):
    for name in "ab":
        repo.commit({f"infra/{name}.tf": "x"})
    audit = json.loads(repo.run("audit", "--format", "json", *org(FLOOR)).stdout)
    assert (audit["verdicts"]["needs-approval"], audit["suggestions"]) == (2, [])
