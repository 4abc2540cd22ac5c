import json
import tomllib
from pathlib import Path

import jsonschema
import pytest
from harness import FIXED_PARSER, WEAKENED_TESTS

from scopeguard import schema
from scopeguard.policy.terms import BUILT_IN_GROUPS

POLICY = ".scopeguard/policy.toml"
SHIPPED = Path(__file__).parents[2] / "policies"


def test_the_candidate_cannot_rewrite_its_judge(repo):
    after = {
        POLICY: 'allow = ["**"]\n[levels]\ntests = "off"',
        "tests/test_date.py": WEAKENED_TESTS,
    }
    assert repo.judge({}, after, 'allow = ["tests/"]').failing == {
        f"policy:{POLICY}",
        f"scope:{POLICY}",
        "tests:tests/test_date.py",
    }


def test_the_baselines_newest_policy_applies(repo):
    repo.commit({"README.md": "x"})
    repo.on_main({POLICY: 'allow = ["src/"]'})
    assert repo.diff().failing == {"scope:README.md"}


@pytest.mark.parametrize(
    "files",
    [
        {POLICY: "allow = ["},
        {POLICY: Path("nowhere")},
        {".scopeguard/tasks/a.toml": "allow = []"},
        {POLICY: None, ".scopeguard/policy.yml": "allow: []"},
    ],
)
def test_a_candidate_that_breaks_the_policy_is_blocked(repo, files):
    result = repo.judge({}, files, "owners = []")
    assert result.verdict == "blocked"
    assert [f["path"] in files for f in result.findings if f["level"] == "block"] == [True]


def test_only_a_repair_is_judged_under_a_broken_policy(repo):
    repo.baseline({}, "alow = []")
    assert "Did you mean 'allow'?" in repo.refusal("diff", "main..HEAD")
    repo.commit({POLICY: "allow = []"})
    result = repo.diff()
    assert (result.verdict, result.failing) == ("needs-approval", {f"policy:{POLICY}"})
    repo.commit({"src/date.py": FIXED_PARSER})
    assert "only mends .scopeguard/" in repo.refusal("diff", "main..HEAD")


def test_a_linked_policy_is_read_protected_and_repairable(repo):
    repo.baseline({"ci/rules.toml": 'allow = ["ci/"]', POLICY: Path("../ci/rules.toml")})
    repo.commit({"ci/rules.toml": "", "README.md": "x"})
    assert repo.diff().failing == {f"policy:{POLICY}", "scope:README.md"}
    repo.baseline({"ci/rules.toml": "broken ="})
    repo.commit({"ci/rules.toml": ""})
    assert repo.diff().failing == {f"policy:{POLICY}"}


@pytest.mark.parametrize(
    "files",
    [
        {POLICY: Path("/etc/policy.toml")},
        {".scopeguard": Path("../elsewhere")},
        {f"{POLICY}/x": ""},
        {".scopeguard/policy.toml.txt": ""},
    ],
)
def test_a_policy_that_cannot_be_read_is_not_taken_for_none(repo, files):
    repo.baseline(files)
    assert POLICY in repo.refusal("diff", "main..HEAD")


def test_a_missing_policy_blob_is_not_taken_for_none(repo):
    repo.baseline({}, "allow = []")
    blob = repo.git("rev-parse", f"main:{POLICY}")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert "missing or corrupt" in repo.refusal("diff", "main..HEAD")


def test_the_policy_option_replaces_the_baselines(repo, tmp_path):
    repo.judge({}, {"README.md": "x"}, "allow = []")
    (tmp_path / "own.toml").write_text('allow = ["*.md"]')
    assert repo.diff("main..HEAD", "--policy", tmp_path / "own.toml").verdict == "ready"
    assert "nope.toml" in repo.refusal("diff", "main..HEAD", "--policy", "nope.toml")


def test_a_policy_saved_on_windows_reads_the_same(repo):
    policy = '\ufeff# Ours\r\nallow = [\r\n  "src/",\r\n]\r\n'
    assert repo.judge({}, {"src/a": "", "b": ""}, policy).failing == {"scope:b"}


MISTAKES = [
    ('\n\nalow = ["a"]', "policy.toml:3: alow is not a known key. Did you mean 'allow'?"),
    ('Allow = ["a"]', "Did you mean 'allow'?"),
    ('allow = "src/"', 'allow must be a list, not "src/". Write ["src/"].'),
    ("allow = [1]", "must be a string, not 1"),
    ('[limits]\nallow = ["a"]', "belongs at the top of the file"),
    ("[limits]\nfiles = true", "limits.files must be a whole number"),
    ("[limits]\nfiles = -1", "must be at least 0"),
    ('[levels]\ntest = "off"', "levels.test is not a rule. Did you mean 'tests'?"),
    ('[levels]\ntests = "Blocked"', "Did you mean 'block'?"),
    ('[levels]\ntests = "zzz"', "Choose from: block, note, off, review."),
    ('[levels]\npolicy = "off"', "is fixed at review"),
    ('[protect.policy]\npaths = ["!.scopeguard/"]', "protect.policy.paths is fixed"),
    ('[protect.scope]\npaths = ["a"]', "a rule that is not a group"),
    ('[protect.test]\npermit = ["add"]', "Did you mean 'tests'?"),
    ('[protect."a b"]\npaths = ["a"]', "a name of letters"),
    ('[protect.a]\npaths = ["a"]\npermit = ["ad"]', "Did you mean 'add'?"),
    ('[protect.a]\npaths = ["!a"]', "nothing before it to subtract from"),
    ('[protect.a]\nkeys = { "a.png" = ["x"] }', "keys can be read only in"),
    ('[protect.a]\nkeys = { "a.json" = [] }', "at least one key"),
    ('owners = ["maintainer"]', "must be @user, @org/team or an e-mail address"),
    ('[signers]\n"@a" = "secret"', "an SSH public key"),
    ('[check.a]\nsetup = "x"', "check.a.run is missing"),
    ('[check.a]\nrun = ""', "must not be empty"),
    ('[check.a]\nrun = "x"\nrequire = ["t"]', "must write a report to {report}"),
    ('allow = ["src\\date.py"]', "A backslash is an escape"),
    ('allow = ["src\\tests"]', "separate directories with /"),
    ("allow = [\u201csrc/\u201d]", "curly quotes"),
    ("allow\u00a0= []", "no-break space"),
    ("allow = []\rowners = []", "bare carriage return"),
    ("```toml\nallow = []\n```", "Markdown code fence"),
    ("<<<<<<< ours\n", "merge conflict"),
    ("allow = []".encode("utf-16"), "not UTF-8"),
    ("allow = []".encode("utf-16-le"), "UTF-16"),
    ("allow = [" + f'"{"{a,b}" * 8}",' * 100 + "]", "more than 25,000 patterns"),
    ('[protect.a]\npaths = ["a"]\nlevel = "block"', "in the table [levels]"),
    ("a = " + "[" * 5000, "not valid TOML"),
    ("#" * (1 << 20 | 1), "larger than 1 MiB"),
    *[
        (f"allow = ['{pattern}']", reason)
        for pattern, reason in {
            "": "it is empty",
            " src/": "starts with a space",
            "#a": "starts a comment",
            "/": "only the root",
            ".": "only the root",
            "a[": "can match nothing",
            "[z-a]": "not a valid character class",
            "[[:digit:]]": "POSIX classes",
            "a\\": "a backslash is an escape",
            "src\\*.py": "a backslash is an escape",
            "../a": "never hold . or ..",
            "a/./b": "never hold . or ..",
            "a//b": "empty name",
            ".git/hooks/": "never tracks",
            "C:/repo/src": "repository's root",
            "^src/.*$": "regular expression",
            "src/, tests/": "several patterns",
            "*.js,*.ts": "several patterns",
            "*.sql *.csv": "several patterns",
            "db/ # why": "several patterns",
            "(src|lib)/": "regular expression",
            "*.{pem}": "braces need commas",
            "{1..3}.sql": "braces need commas",
            '"src/"': "its own quotes",
            "\u200bsrc/": "invisible character",
            "*.{js": "braces do not pair up",
            "{a,b}" * 9: "more than 256 alternatives",
            "a" * 1025: "longer than 1024",
        }.items()
    ],
]


@pytest.mark.parametrize(("text", "cause"), MISTAKES, ids=lambda value: repr(value)[:30])
def test_a_mistake_is_named(repo, text, cause):
    repo.write({POLICY: text})
    message = repo.refusal("explain")
    assert POLICY in message
    assert cause in message


def test_every_mistake_is_listed_at_once(repo):
    repo.write({POLICY: "alow = []\nowner = []\n"})
    message = repo.refusal("explain")
    assert "'allow'" in message
    assert "'owners'" in message


@pytest.mark.parametrize("kind", ["policy", "task"])
def test_editors_and_the_validator_agree(repo, kind):
    published = json.loads(repo.run("explain", "--schema", kind).stdout)
    jsonschema.Draft202012Validator.check_schema(published)
    texts = [file.read_text() for file in SHIPPED.rglob("*.toml")]
    texts += [text for text, _ in MISTAKES[:24]]
    for document in map(tomllib.loads, texts):
        valid = jsonschema.Draft202012Validator(published).is_valid(document)
        assert valid == (not schema.problems(document, published)), document


@pytest.mark.parametrize("group", BUILT_IN_GROUPS)
def test_built_in_groups_are_in_the_policy_format(group):
    published = json.loads((SHIPPED / "policy.schema.json").read_text())
    assert schema.problems(tomllib.loads((SHIPPED / f"{group}.toml").read_text()), published) == []


def test_no_part_of_an_edit_hides_another(repo):
    old = '[protect.infra]\nreason = "a"\npaths = ["x/", "!infra/", "infra/"]\n'
    new = f'[protect.infra]\nreason = "{"a" * 2000}"\npaths = ["x/", "infra/", "!infra/", "y/"]\n'
    said = repo.judge({}, {".scopeguard/policy.toml": new}, old).messages
    assert "another order" in said
    assert len(said) < 1000
