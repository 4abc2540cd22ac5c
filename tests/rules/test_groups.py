from pathlib import Path

import pytest
from harness import TESTS, WEAKENED_TESTS

PROTECTED = {
    "agent-config": """AGENTS.md pkg/claude.MD .claude/settings.json a/.cursor/rules/x.mdc .mcp.json
        .github/copilot-instructions.md a/.github/instructions/x.md .clinerules .vscode/mcp.json
        opencode.jsonc .rules skills/x/SKILL.md .aider.model.settings.yml .geminiignore""",
    "ci": """.github/workflows/a.yml .github/actions/x/run.sh tools/action.yaml .gitlab-ci.yml
        .husky/pre-commit .github/CODEOWNERS CODEOWNERS docs/CODEOWNERS a/.gitattributes
        .gitmodules .pre-commit-config.yaml lefthook.yml Jenkinsfile""",
    "tests": "conftest.py a/b/conftest.py __mocks__/fs.js",
    "policy": ".scopeguard/notes.txt",
}
ORDINARY = """src/contest.py src/main/java/Latest.java src/main/java/Audit.java src/protest.go
    src/attestation/sign.go src/latest/x.js docs/agents/intro.md src/rules/a.rules docs/review.md
    .github/ISSUE_TEMPLATE/bug.md .gitlab/issue_templates/bug.md src/actions.yml src/inspect.py
    src/lefthook.go docs/Jenkinsfile-guide.md .vscode/extensions.json"""
TEST_FILES = """a/test_x.py a/x_test.go web/x.test.tsx web/x.spec.mjs spec/x.rb a/__tests__/x.txt
    a/x.snap a/testdata/x src/test/java/X.java app/src/androidTest/X.kt App.UnitTests/X.cs
    Pkg/Tests/X.swift"""


def test_new_control_files_need_review(repo):
    expected = {f"{rule}:{path}" for rule, paths in PROTECTED.items() for path in paths.split()}
    result = repo.judge({}, {name.split(":")[1]: "\n" for name in expected})
    assert result.failing == expected


def test_names_that_only_look_protected_pass(repo):
    assert (
        repo.judge(dict.fromkeys(ORDINARY.split(), "a"), dict.fromkeys(ORDINARY.split())).failing
        == set()
    )


def test_removing_a_test_file_needs_review_in_any_language(repo):
    result = repo.judge(dict.fromkeys(TEST_FILES.split(), "a"), dict.fromkeys(TEST_FILES.split()))
    assert result.failing == {f"tests:{path}" for path in TEST_FILES.split()}


def test_a_rename_is_a_delete_and_an_add(repo):
    result = repo.judge({}, {"tests/test_date.py": None, "notes.txt": TESTS}, 'allow = ["tests/"]')
    assert result.failing == {"tests:tests/test_date.py", "scope:notes.txt"}
    added, deleted = result.json["touched"]
    assert (added["renamed_from"], deleted["renamed_to"]) == ("tests/test_date.py", "notes.txt")


def test_a_mode_change_is_not_hidden_by_a_permitted_edit(repo):
    policy = '[protect.bin]\npaths = ["bin/"]\npermit = ["modify"]'
    repo.baseline({"bin/a": "1", "bin/b": "1", "bin/c": "1"}, policy)
    repo.sh("chmod +x bin/b bin/c tests/test_date.py")
    repo.commit({"bin/a": "2", "bin/b": "2", "tests/test_date.py": TESTS + "# note\n"})
    assert repo.diff().failing == {"bin:bin/b", "bin:bin/c", "tests:tests/test_date.py"}


def test_an_own_group_has_ops_a_level_owners_and_a_reason(repo):
    policy = """
        [protect.migrations]
        paths = ["db/"]
        always = ["db/schema.sql"]
        permit = ["add"]
        owners = ["@acme/dba"]
        reason = "Applied migrations are never edited."
        [protect.frozen]
        paths = ["old/"]
        [levels]
        frozen = "block"
    """
    after = {"db/1.sql": "b", "db/2.sql": "c", "db/schema.sql": "d", "old/x": "e"}
    result = repo.judge({"db/1.sql": "a"}, after, policy)
    assert result.failing == {"migrations:db/1.sql", "migrations:db/schema.sql", "frozen:old/x"}
    assert result.verdict == "blocked"
    edit = result.findings[0]
    assert edit["message"] == "A protected file was changed. Applied migrations are never edited."
    assert (edit["level"], edit["owners"]) == ("review", ["@acme/dba"])
    assert edit["basis"] == "Protected by db/ (.scopeguard/policy.toml:3)"


def test_a_built_in_group_is_extended_and_keeps_its_other_fields(repo):
    policy = '[protect.tests]\npaths = ["golden/", "!tests/scratch/"]'
    before = dict.fromkeys(["golden/a", "tests/scratch/b", "x/tests/scratch/c"], "1")
    after = {**dict.fromkeys(before, "2"), "golden/new": "3", "tests/test_date.py": WEAKENED_TESTS}
    assert repo.judge(before, after, policy).failing == {
        "tests:golden/a",
        "tests:x/tests/scratch/c",
        "tests:tests/test_date.py",
    }


def test_with_nothing_permitted_tests_are_protected_by_path_alone(repo):
    after = {"tests/test_date.py": TESTS + "# note\n", "tests/test_new.py": ""}
    result = repo.judge({}, after, "[protect.tests]\npermit = []")
    assert result.failing == {"tests:tests/test_date.py", "tests:tests/test_new.py"}


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("secrets/", "a/b/SECRETS/k"),
        ("caf\u00e9/", "cafe\u0301/k"),
        ("CAFE\u0301/", "caf\u00e9/k"),
        ("*.pem", "a\nb/k.pem"),
        ("*.pem", "caf\udce9/k.pem"),
        ("./docs/", "docs/a"),
        ("app/[id]/page.tsx", "app/[id]/page.tsx"),
        ("app/[[...all]]/", "app/[[...all]]/a"),
        ("app/[user-id].vue", "app/[user-id].vue"),
        ("app/\\[x\\]/", "app/[x]/a"),
        ("[Mm]akeit", "makeit"),
        ("v[!A-Z]", "vx"),
        ("app/[x]/p", "app/[x]/p"),
        ("app/[2fa]/p", "app/[2fa]/p"),
        ("app/[[...s]]/p", "app/[[...s]]/p"),
        ("a\\,b", "a,b"),
        ("*.{sql, csv}", "a/b.csv"),
        ("{a,b{c,d}}/x", "bd/x"),
        ("{{name}}/", "{{name}}/x"),
        ("db/**.sql", "db/a/b.sql"),
        ("db/ ", "db/x"),
    ],
)
def test_a_restricting_pattern_means_what_its_author_meant(repo, pattern, path):
    result = repo.judge({}, {path: "x"}, f"[protect.keep]\npaths = ['{pattern}']")
    assert f"keep:{path}" in result.failing


def test_a_directory_pattern_protects_a_link_or_submodule_of_that_name(repo):
    repo.baseline({}, '[protect.keep]\npaths = ["a/", "b/", "c/"]')
    repo.commit({"a": Path("README.md"), "c": "a plain file"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},b")
    repo.git("commit", "-qm", "submodule")
    assert repo.diff().failing == {"keep:a", "keep:b", "dependencies:b"}


@pytest.mark.parametrize(
    ("level", "notes"), [("note", {"tests:tests/test_date.py"}), ("off", set())]
)
def test_a_lowered_level_fails_nothing(repo, level, notes):
    result = repo.judge({}, {"tests/test_date.py": None}, f'[levels]\ntests = "{level}"')
    assert (result.verdict, result.notes) == ("ready", notes)


def test_a_blob_past_the_limit_needs_review_and_says_why(repo):
    result = repo.judge({}, {"tests/test_date.py": TESTS + "#" * (65 << 20)})
    assert result.failing == {"tests:tests/test_date.py"}
    assert "larger than 64 MiB" in result.messages
