"""Corners of the policy and the rules that the broader tests pass over."""

from pathlib import Path

import pytest
from harness import TESTS

POLICY = ".scopeguard/policy.toml"
TASK = ".scopeguard/tasks/a.toml"
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA"


def add_submodules(repo, *paths):
    for path in paths:
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{path}")
    repo.git("commit", "-qm", "submodules")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f'\n[signers]\n"@a" = "{KEY}"\n'),
        ("# x\n", f'# x\n\n[signers]\n"@a" = "{KEY}"\n'),
        ("# x\r\n# y", f'# x\r\n# y\r\n\r\n[signers]\r\n"@a" = "{KEY}"\r\n'),
    ],
)
def test_enrolling_keeps_the_files_line_endings(repo, before, after):
    repo.write({POLICY: before})
    repo.run("init", "--signer", KEY, "--signer-name", "a")
    assert (repo.path / POLICY).read_bytes().decode() == after


def test_an_enrolment_that_would_break_the_policy_is_not_written(repo):
    repo.write({POLICY: "signers = {}\n"})
    assert "by hand" in repo.refusal("init", "--signer", KEY)
    assert (repo.path / POLICY).read_text() == "signers = {}\n"


def test_a_misnamed_policy_in_the_work_tree(repo):
    repo.write({".scopeguard/Policy.yaml": ""})
    assert "would not be read" in repo.refusal("explain")


def test_a_baseline_given_by_id_is_named_once(repo):
    main = repo.git("rev-parse", "main")
    assert f"as {main[:7]} has none" in repo.run("diff", main, "HEAD").stdout


def test_a_linked_policy_directory_without_a_policy_is_no_policy(repo):
    assert repo.judge({".scopeguard": Path("ci"), "ci/x": ""}, {"a": ""}).verdict == "ready"


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        (TASK, 'intent = "x"\nallow = ["a["]', "a.toml:2: allow cannot use 'a['"),
        (TASK, 'intent = "x"\n[levels]\ntets = "block"', "Did you mean 'tests'?"),
        (POLICY, '[protect.a.keys]\n"!a.json" = ["x"]', "must be a file pattern"),
    ],
)
def test_more_mistakes(repo, file, text, cause):
    repo.write({file: text})
    assert cause in repo.refusal("explain")


def test_one_exclusion_may_be_a_plain_string_and_start_adds_to_it(repo):
    repo.baseline({TASK: 'intent = "Stored"\nexclusions = "No more"'})
    repo.run("start", "--task", "a", "--intent", "Mine", "--exclude", "No less")
    brief = {"name": "a", "intent": "Mine", "exclusions": ["No more", "No less"]}
    assert repo.diff("--staged").json["task"] == brief


def test_the_allow_option_can_subtract(repo):
    repo.commit({"src/a": "", "src/b": ""})
    (finding,) = repo.diff("main..HEAD", "--allow", "src/", "--allow", "!src/b").findings
    assert (finding["path"], finding["basis"]) == ("src/b", "Set by !src/b (--allow)")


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


def test_a_start_with_no_scope_on_record_is_damaged(repo):
    record = f'{{"version": 1, "baseline": "{"0" * 40}", "branch": null, "starts": []}}'
    repo.write({".git/scopeguard/task.json": record})
    assert "damaged" in repo.refusal("diff")


RUST = "pub fn f() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { assert!(true); }\n}\n"
# Files that a group finds by other means than its patterns: the rule, the baseline, an edit.
FOUND = {
    "rules.txt": ("agent-config", {"CLAUDE.md": "@rules.txt", "rules.txt": "1"}, "2"),
    "act/run.sh": ("ci", {".github/workflows/a.yml": "uses: ./act", "act/run.sh": "1"}, "2"),
    "tools/t.js": (
        "checks",
        {"package.json": '{"scripts": {"test": "node tools/t.js"}}', "tools/t.js": "1"},
        "2",
    ),
    "base.txt": ("dependencies", {"requirements.txt": "-r base.txt", "base.txt": ""}, "click"),
    "src/a.rs": ("tests", {"src/a.rs": RUST}, RUST.replace("true", "false")),
}


@pytest.mark.parametrize("lifted_by", [None, "permit", "exception", "task"])
def test_what_a_group_finds_by_itself_is_lifted_like_the_rest(repo, lifted_by):
    before = {name: text for _, files, _ in FOUND.values() for name, text in files.items()}
    before[TASK] = f'intent = "x"\nunprotect = {list(FOUND) if lifted_by == "task" else []}'
    fields = {"permit": 'permit = ["add", "modify"]', "exception": 'paths = ["!{}"]'}
    tables = (
        f"[protect.{r[0]}]\n{fields.get(lifted_by, '')}\n".format(p) for p, r in FOUND.items()
    )
    repo.judge(before, {path: edit for path, (*_, edit) in FOUND.items()}, "".join(tables))
    expected = set() if lifted_by else {f"{rule}:{path}" for path, (rule, *_) in FOUND.items()}
    assert repo.diff("main..HEAD", "--task", "a").failing == expected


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


def test_a_file_that_the_candidate_starts_to_import_is_bound_too(repo):
    before = {"CLAUDE.md": "@a.md", "a.md": "", "b.md": "1", "AGENTS.md": "", "c.md": "1"}
    assert "agent-config:b.md" in repo.judge(before, {"a.md": "@b.md", "b.md": "2"}).failing
    assert "agent-config:c.md" in repo.judge(before, {"AGENTS.md": "@c.md", "c.md": "2"}).failing


def test_settings_behind_a_directory_link_name_scripts_and_globs_alone_count(repo):
    before = {
        ".claude": Path("ai"),
        "ai/settings.json": '{"command": "sh hook.sh"}',
        "hook.sh": "1",
    }
    assert repo.judge(before, {"hook.sh": "2"}).failing == {"agent-config:hook.sh"}
    before = {".claude": None, "AGENTS.md": "@notes/*.md"}
    assert repo.judge(before, {"notes/a.md": "x"}).failing == {"agent-config:notes/a.md"}


@pytest.mark.parametrize(("off", "on"), [("network", "suppression"), ("suppression", "network")])
def test_one_marker_rule_can_be_off_and_a_huge_file_is_not_passed_over(repo, off, on):
    after = {"a.py": "import requests  # noqa\n", "huge.py": "#" * (65 << 20)}
    result = repo.judge({}, after, f'[levels]\n{off} = "off"\n{on} = "review"')
    assert result.failing == {f"{on}:a.py", f"{on}:huge.py"}
    assert result.notes == set()


def test_long_lists_are_cut_and_say_so(repo):
    lines = "".join(f"x{number} = 1  # noqa\n" for number in range(23))
    assert repo.judge({}, {"a.py": lines}).messages.count("(and 3 more)") == 1
    repo.write({POLICY: "".join(f"key{number} = 1\n" for number in range(30))})
    assert len(repo.refusal("explain").splitlines()) == 20


def test_a_marker_is_not_excused_by_a_file_that_became_a_link(repo):
    line = "x = 1  # noqa\n"
    assert repo.judge({"a.py": line}, {"a.py": Path("c.py"), "b.py": line}).notes == {
        "suppression:b.py"
    }


def test_a_mistake_is_blamed_on_its_own_file(repo):
    policy = '[protect.own]\npaths = ["a"]'
    repo.baseline({TASK: 'intent = "x"\n[levels]\nown = "block"'}, policy)
    repo.commit({POLICY: "", ".scopeguard/a": "", ".scopeguard/tasks/b.toml": "intent = 1"})
    blocked = [
        (f["path"], f["message"].split()[6]) for f in repo.diff().findings if f["level"] == "block"
    ]
    assert blocked == [
        (POLICY, f"{TASK}:3:"),
        (".scopeguard/tasks/b.toml", ".scopeguard/tasks/b.toml:1:"),
    ]


def test_the_policy_group_takes_owners(repo):
    result = repo.judge({}, {".scopeguard/a": ""}, '[protect.policy]\nowners = ["@lead"]')
    assert result.findings[0]["owners"] == ["@lead"]


def test_an_approval_of_oscillation_would_bind_to_the_file(repo):
    repo.sh("ssh-keygen -q -t ed25519 -N '' -f ~/key")
    key = (repo.path.parent / "key.pub").read_text().strip()
    repo.baseline({}, f'[levels]\noscillation = "review"\n[signers]\n"@a" = "{key}"')
    for content in "1212":
        repo.commit({"a": content, "b": None if content == "2" else "x"})
    assert repo.run("approve", "main", "--key", "../key").returncode == 0
    repo.commit({"a": "3"})
    assert repo.diff().failing == {"oscillation:a"}


def test_each_fault_of_a_chain_is_reported_once(repo):
    result = repo.judge(
        {"old": Path("new"), "a/old": Path("b/../../x")}, {"new": Path("/"), "a/b": Path("../src")}
    )
    assert result.messages.splitlines() == [
        "Through this link, a/old leads out of the repository.",
        "The link leads out of the repository.",
    ]


def test_remedies_of_scope_and_size(repo):
    policy = 'allow = ["l", "d/"]\n[limits]\nfiles = 0\ncommits = 0\nlines = 99'
    result = repo.judge({}, {"l": Path("d"), "x": ""}, policy)
    remedies = [finding["remedy"] for finding in result.findings]
    assert remedies == ["Split it", "Squash its commits", "Revert l", "Revert it"]


def test_a_removed_submodule_has_no_lines(repo):
    repo.baseline({}, '[limits]\nlines = 0\n[levels]\ndependencies = "off"')
    add_submodules(repo, "lib")
    repo.commit()
    result = repo.diff("HEAD~..HEAD")
    assert (result.touched, result.verdict) == ({("lib", "delete", None)}, "ready")


def test_an_excepted_file_names_nothing(repo):
    policy = "[protect]\nagent-config.paths = ['!CLAUDE.md']\nchecks.paths = ['!package.json']"
    before = FOUND["rules.txt"][1] | FOUND["tools/t.js"][1]
    assert repo.judge(before, {"rules.txt": "2", "tools/t.js": "2"}, policy).findings == []


def test_one_groups_keys_are_not_lent_to_another(repo):
    policy = '[protect.one.keys]\n"a.json" = ["x"]\n"b.json" = ["y"]\n'
    policy += '[protect.two.keys]\n"b.json" = ["z"]\n"a.json" = ["w"]\n'
    result = repo.judge({"a.json": "{}"}, {"a.json": '{"y": 1, "z": 1, "w": 1}'}, policy)
    assert (result.failing, len(result.findings)) == ({"two:a.json"}, 1)


def test_only_a_new_go_module_takes_tests_away(repo):
    before = {"a/go.mod": "module a\n", "a/a_test.go": "package a\n", "b/b_test.go": "package b\n"}
    assert repo.judge(before, {"a/go.mod": "module a\n// Ours.\n", "b/go.sum": ""}).failing == set()


def test_removing_a_linked_policy_that_a_task_needs_is_blocked(repo):
    task = 'intent = "x"\n[levels]\nown = "block"'
    before = {".scopeguard": Path("ci"), "ci/policy.toml": '[protect.own]\npaths = ["a"]'}
    result = repo.judge({**before, "ci/tasks/a.toml": task}, {"ci/policy.toml": None})
    assert result.verdict == "blocked"


def test_a_submodule_that_becomes_a_file_has_no_old_markers(repo):
    add_submodules(repo, "lib.py")
    repo.git("rm", "-q", "--cached", "lib.py")
    repo.commit({"lib.py": "import requests  # noqa\n"})
    assert repo.diff("HEAD~..HEAD").notes == {"network:lib.py", "suppression:lib.py"}


@pytest.mark.parametrize("directory", ["a,b", "a|b", "{a}", "{a,b}", "a[", "a #b"])
def test_an_imported_glob_counts_even_if_a_policy_could_not_spell_it(repo, directory):
    before = {f"{directory}/CLAUDE.md": "@rules/*.md"}
    result = repo.judge(before, {f"{directory}/rules/a.md": "x", "other/rules/a.md": "x"})
    assert result.failing == {f"agent-config:{directory}/rules/a.md"}
