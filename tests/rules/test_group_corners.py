"""Groups with exceptions, keys, submodules and links."""

from pathlib import Path

from harness import TESTS

TASK = ".scopeguard/tasks/a.toml"


def add_submodules(repo, *paths):
    for path in paths:
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{path}")
    repo.git("commit", "-qm", "submodules")


RUST = "pub fn f() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { assert!(true); }\n}\n"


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


def test_a_protected_file_that_becomes_a_link_is_not_read_as_text(repo):
    before = {"a.json": "{}", "src/a.rs": RUST, "tests/l.py": Path("a"), "tests/m.py": "a\n"}
    before |= {"requirements.txt": "-r b.txt\n", "b.txt": "-r requirements.txt\n"}
    after = {"a.json": Path("{}"), "src/a.rs": Path(RUST), "tests/l.py": Path("a#b")}
    after |= {"tests/m.py": Path("a\n"), "b.txt": Path("#")}
    result = repo.judge(before, after, '[protect.k]\nkeys = { "a.json" = ["x"] }')
    caught = {"k:a.json", "tests:src/a.rs", "tests:tests/l.py", "tests:tests/m.py"}
    assert result.failing >= caught | {"dependencies:b.txt"}


def test_a_permitted_edit_to_a_test_or_manifest_is_not_read(repo):
    policy = (
        '[protect.tests]\npermit = ["add", "modify"]\n[protect.dependencies]\npermit = ["modify"]'
    )
    after = {"tests/test_date.py": "", "requirements.txt": "click"}
    assert repo.judge({"requirements.txt": ""}, after, policy).findings == []


def test_one_groups_keys_are_not_lent_to_another(repo):
    policy = '[protect.one.keys]\n"a.json" = ["x"]\n"b.json" = ["y"]\n'
    policy += '[protect.two.keys]\n"b.json" = ["z"]\n"a.json" = ["w"]\n'
    result = repo.judge({"a.json": "{}"}, {"a.json": '{"y": 1, "z": 1, "w": 1}'}, policy)
    assert (result.failing, len(result.findings)) == ({"two:a.json"}, 1)


def test_only_a_new_go_module_takes_tests_away(repo):
    before = {"a/go.mod": "module a\n", "a/a_test.go": "package a\n", "b/b_test.go": "package b\n"}
    assert repo.judge(before, {"a/go.mod": "module a\n// Ours.\n", "b/go.sum": ""}).failing == set()
