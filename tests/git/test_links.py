from pathlib import Path

import pytest


def test_a_new_link_touches_its_target_through_a_chain(repo):
    before = {"t": Path("tests"), "CLAUDE.md": Path("t/test_date.py")}
    result = repo.judge(before, {"src/a": Path("../CLAUDE.md")}, 'allow = ["src/", "t", "*.md"]')
    assert ("tests/test_date.py", "link", "src/a") in result.touched
    assert result.failing == {
        "agent-config:CLAUDE.md",
        "scope:tests/test_date.py",
        "tests:t/test_date.py",
        "tests:tests/test_date.py",
    }


def test_a_link_to_a_directory_touches_all_that_it_reaches(repo):
    before = {"docs/a/AGENTS.md": "x", "docs/t": Path("../tests/test_date.py")}
    result = repo.judge(before, {"src/d": Path("../docs")})
    assert result.failing >= {"agent-config:docs/a/AGENTS.md", "tests:tests/test_date.py"}


def test_a_dangling_link_touches_the_path_it_would_create(repo):
    assert repo.judge({}, {"a": Path("x/conftest.py")}).failing == {"tests:x/conftest.py"}


@pytest.mark.parametrize("target", ["docs/a.md", "./docs//a.md", "src/../docs/a.md", "DOCS/A.md"])
def test_an_edit_is_touched_under_every_name_that_links_to_it(repo, target):
    result = repo.judge({"docs/a.md": "1", "CLAUDE.md": Path(target)}, {"docs/a.md": "2"})
    assert result.touched == {("docs/a.md", "modify", None), ("CLAUDE.md", "modify", "docs/a.md")}
    assert result.failing == {"agent-config:CLAUDE.md"}


def test_other_names_are_not_held_against_allow(repo):
    before = {"docs/index.md": Path("../README.md")}
    assert repo.judge(before, {"README.md": "x"}, 'allow = ["README.md"]').findings == []


def test_adds_and_deletes_behind_nested_directory_links(repo):
    before = {".claude": Path("ai"), "ai/skills": Path("../s"), "s/old": "1", "s/kept": "2"}
    result = repo.judge(before, {"s/old": None, "s/new": "3"})
    assert {touch for touch in result.touched if touch[0].startswith(".claude")} == {
        (".claude/skills/old", "delete", "s/old"),
        (".claude/skills/new", "add", "s/new"),
    }


def test_dot_dot_is_taken_after_the_link_is_followed(repo):
    before = {"d": Path("x/y"), "x/y/keep": "", "x/a": "1", "a": "1", "AGENTS.md": Path("d/../a")}
    assert repo.judge(before, {"a": "2"}).failing == set()
    assert repo.judge({}, {"x/a": "2"}).failing == {"agent-config:AGENTS.md"}


def test_filling_or_emptying_a_link_target(repo):
    before = {"CLAUDE.md": Path("a"), "AGENTS.md": Path("b"), "b": "x"}
    result = repo.judge(before, {"a": "y", "b": None})
    assert result.touched >= {("CLAUDE.md", "add", "a"), ("AGENTS.md", "delete", "b")}


def test_retargeting_the_middle_of_a_chain(repo):
    before = {"CLAUDE.md": Path("current"), "current": Path("a"), "a": "1", "b": "2"}
    result = repo.judge(before, {"current": Path("b")})
    assert ("CLAUDE.md", "modify", "current") in result.touched


def test_a_directory_link_gives_and_takes_protected_names(repo):
    caught = {"ci:.github/workflows/a.yml"}
    assert repo.judge({"gh/workflows/a.yml": ""}, {".github": Path("gh")}).failing == caught
    assert repo.judge({".github": Path("gh")}, {".github": None}).failing == caught


def test_a_link_that_the_baseline_added_since_counts(repo):
    repo.commit({"README.md": "x"})
    repo.on_main({"CLAUDE.md": Path("README.md")})
    assert repo.diff().failing == {"agent-config:CLAUDE.md"}


def test_a_link_into_a_submodule_changes_with_it(repo):
    repo.git("checkout", "-q", "main")
    repo.sh("ln -s lib/rules.md CLAUDE.md; git add -A")
    for commit, branch in (("1", "main"), ("2", "work")):
        repo.git("checkout", "-q", "-B", branch)
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit * 40},lib")
        repo.git("commit", "-qm", "submodule")
    assert repo.diff().failing == {"agent-config:CLAUDE.md", "dependencies:lib"}


def test_a_manifest_behind_a_link_is_read_and_one_that_becomes_a_link_is_not(repo):
    before = {"a/package.json": Path("../x.json"), "x.json": '{"scripts": {"test": "jest"}}'}
    before["b/package.json"] = "{}"
    result = repo.judge(before, {"x.json": "{}", "b/package.json": Path("../y.json")})
    assert result.failing >= {"checks:a/package.json", "checks:b/package.json"}


def test_unsafe_links(repo):
    targets = ["/etc/hostname", "../../up", "../.git/config", "../.GIT", "..", "../src/..", "l6"]
    targets += ["C:\\Windows", "..\\..\\up", "../../repo/README.md"]
    links = {f"src/l{number}": Path(target) for number, target in enumerate(targets)}
    result = repo.judge({"old": Path("/usr")}, {**links, "src/fine": Path("date.py")})
    assert result.failing == {f"unsafe-link:{path}" for path in links}
    for words in ("out of the repository", "into .git", "repository's root", "loops"):
        assert words in result.messages


@pytest.mark.parametrize(("hops", "failing"), [(40, set()), (41, {"unsafe-link:new"})])
def test_the_limit_on_a_chain(repo, hops, failing):
    chain = {f"l{number}": Path(f"l{number + 1}") for number in range(1, hops)}
    assert repo.judge({**chain, f"l{hops}": "end"}, {"new": Path("l1")}).failing == failing


def test_a_safe_link_that_makes_an_old_one_escape(repo):
    result = repo.judge({"a/old": Path("b/../../x")}, {"a/b": Path("../src")})
    assert result.failing == {"unsafe-link:a/b"}


def test_a_link_to_its_own_directory_ends(repo):
    result = repo.judge({"docs/self": Path(), "docs/a": "1"}, {"docs/a": "2"})
    assert {path for path, *_ in result.touched} == {"docs/a", "docs/self/a", "docs/self/self/a"}


def test_links_that_name_billions_of_paths_are_refused(repo):
    links = {f"d{n}/{name}": Path(f"../d{n + 1}") for n in range(12) for name in "abcdefgh"}
    repo.baseline({**links, "d12/f": "1"})
    repo.commit({"d12/f": "2"})
    assert "the limit" in repo.refusal("diff", "main..HEAD")


def test_an_old_link_to_the_root_gives_every_file_another_name(repo):
    result = repo.judge({".claude": Path(), "docs/up": Path("..")}, {"settings.json": "{}"})
    assert "agent-config:.claude/settings.json" in result.failing
    assert ("docs/up/settings.json", "add", "settings.json") in result.touched


def test_a_change_behind_a_chain_of_directory_links(repo):
    before = {".claude": Path("a"), "a/b": Path("../b"), "b/c": Path("../c.txt"), "c.txt": "1"}
    assert repo.judge(before, {"c.txt": "2"}).failing == {"agent-config:.claude/b/c"}


def test_a_new_link_to_the_root_is_one_finding(repo):
    result = repo.judge({}, {"docs/up": Path("..")})
    assert (result.failing, len(result.touched)) == ({"unsafe-link:docs/up"}, 1)


def test_an_old_link_to_the_root_shows_the_links_in_it(repo):
    before = {".claude": Path(), "settings.json": Path("a.txt"), "a.txt": "1"}
    assert "agent-config:.claude/settings.json" in repo.judge(before, {"a.txt": "2"}).failing


def test_unchanged_links_that_name_billions_of_paths_cost_nothing(repo):
    links = {f"d{n}/{name}": Path(f"../d{n + 1}") for n in range(12) for name in "abcdefgh"}
    assert repo.judge({**links, "d12/f": "1"}, {"README.md": "x"}).verdict == "ready"


@pytest.mark.parametrize("links_are", ["new", "old"])
def test_many_links_to_a_large_directory_are_refused(repo, links_are):
    links = {f"l{number}": Path("big") for number in range(401)}
    files = {f"big/{number}": "" for number in range(500)}
    repo.baseline(files if links_are == "new" else links)
    repo.commit(links if links_are == "new" else files)
    assert "more than 200,000 paths" in repo.refusal("diff", "main..HEAD")


def test_an_exact_name_wins_over_one_that_differs_in_case(repo):
    before = {"A.md": "1", "a.md": "2", "CLAUDE.md": Path("A.md")}
    assert repo.judge(before, {"A.md": "3"}).failing == {"agent-config:CLAUDE.md"}


def test_retargeting_to_an_equal_directory_whose_links_lead_elsewhere(repo):
    before = {".claude": Path("now"), "now": Path("a/d"), "a/f": "1", "b/f": "2"}
    before |= {"a/d/settings.json": Path("../f"), "b/d/settings.json": Path("../f")}
    assert "agent-config:.claude/settings.json" in repo.judge(before, {"now": Path("b/d")}).failing


def test_a_link_to_its_own_directory_does_not_touch_itself_twice(repo):
    result = repo.judge({"docs/a": "1"}, {"docs/self": Path()})
    assert {op for path, op, _ in result.touched if path == "docs/self"} == {"add"}
