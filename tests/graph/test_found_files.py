"""Files that are protected because another file names them."""

from pathlib import Path

import pytest

TASK = ".scopeguard/tasks/a.toml"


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


def test_an_excepted_file_names_nothing(repo):
    policy = "[protect]\nagent-config.paths = ['!CLAUDE.md']\nchecks.paths = ['!package.json']"
    before = FOUND["rules.txt"][1] | FOUND["tools/t.js"][1]
    assert repo.judge(before, {"rules.txt": "2", "tools/t.js": "2"}, policy).findings == []


@pytest.mark.parametrize("directory", ["a,b", "a|b", "{a}", "{a,b}", "a[", "a #b"])
def test_an_imported_glob_counts_even_if_a_policy_could_not_spell_it(repo, directory):
    before = {f"{directory}/CLAUDE.md": "@rules/*.md"}
    result = repo.judge(before, {f"{directory}/rules/a.md": "x", "other/rules/a.md": "x"})
    assert result.failing == {f"agent-config:{directory}/rules/a.md"}
