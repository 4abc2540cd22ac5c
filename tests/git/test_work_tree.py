from pathlib import Path

import pytest
from harness import FIXED_PARSER, TESTS, WEAKENED_TESTS, Repo

CHEAT = {"tests/test_date.py": WEAKENED_TESTS}
CAUGHT = {"tests:tests/test_date.py"}


def test_commits_index_edits_and_untracked_files_all_count(repo):
    repo.commit({"a": "1"})
    repo.write({"b": "2"})
    repo.git("add", "b")
    repo.write({"README.md": None, "src/date.py": "3", 'd/e "\n\\': "4", "l": Path("./a")})
    assert {touch[:2] for touch in repo.diff("main").touched} == {
        ("a", "add"),
        ("a", "link"),
        ("b", "add"),
        ("README.md", "delete"),
        ("src/date.py", "modify"),
        ('d/e "\n\\', "add"),
        ("l", "add"),
    }
    report = repo.diff("main").json
    assert report["candidate"] is None
    assert report["tree"] == repo.sh("git add -A; git write-tree")


def test_staged_judges_only_the_index(repo):
    repo.write(CHEAT)
    repo.git("add", "-A")
    repo.write({"AGENTS.md": "x", "CLAUDE.md": "y"})
    repo.git("add", "--intent-to-add", "CLAUDE.md")
    assert repo.diff("--staged").failing == CAUGHT
    assert "Name only a baseline" in repo.refusal("diff", "--staged", "main..HEAD")


@pytest.mark.parametrize("on_disk", [TESTS, TESTS + "# A comment.\n"])
def test_a_staged_edit_is_not_hidden_by_what_is_on_disk(repo, on_disk):
    repo.write(CHEAT)
    repo.git("add", "-A")
    repo.write({"tests/test_date.py": on_disk})
    assert repo.diff("main").failing == CAUGHT


def test_an_edit_on_disk_is_not_hidden_by_what_is_staged(repo):
    repo.commit(CHEAT)
    repo.git("restore", "--staged", "--source=main", "tests")
    assert repo.diff("main").failing == CAUGHT


def test_a_staged_removal_counts_though_the_file_is_on_disk(repo):
    repo.git("rm", "-q", "--cached", "tests/test_date.py")
    assert repo.diff("main").failing == CAUGHT


def test_a_committed_cheat_that_is_undone_on_disk_passes(repo):
    repo.commit(CHEAT)
    repo.write({"tests/test_date.py": TESTS})
    assert repo.diff("main").touched == set()


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
@pytest.mark.parametrize("content", [WEAKENED_TESTS, None])
def test_index_flags_hide_nothing(repo, flag, content):
    repo.git("update-index", flag, "tests/test_date.py", "README.md")
    repo.write({"tests/test_date.py": content})
    result = repo.diff("main")
    assert (result.failing, len(result.touched)) == (CAUGHT, 1)


def test_file_mode_off_hides_no_chmod(repo):
    repo.sh("git config core.fileMode false; chmod +x README.md")
    assert repo.diff("main").touched == {("README.md", "mode", None)}


@pytest.mark.parametrize("nested", ["mkdir vendor/.git", "git init -q vendor", "mkdir src/.git"])
def test_a_nested_git_directory_hides_nothing(repo, nested):
    repo.write({"vendor/AGENTS.md": "x", "src/AGENTS.md": "x"})
    repo.sh(nested)
    assert {path for path, *_ in repo.diff("main").touched} == {"vendor/AGENTS.md", "src/AGENTS.md"}


def test_files_and_directories_that_swap_places(repo):
    repo.sh("mv tests elsewhere; ln -s elsewhere tests; rm README.md")
    repo.write({"README.md/AGENTS.md": "x"})
    result = repo.diff("main")
    assert result.failing == {"tests:elsewhere/test_date.py", "agent-config:README.md/AGENTS.md"}
    assert ("tests/test_date.py", "delete", None) in result.touched
    assert result.json["tree"] == repo.sh("git add -A; git write-tree")


@pytest.mark.parametrize(
    "hide",
    [
        "printf 'conftest.py\\n*.log\\n.github/\\n' >.git/info/exclude",
        "printf '*' >.gitignore",
        "printf '*' >../mine; git config core.excludesFile ../mine",
    ],
)
def test_a_newly_ignored_file_is_held_against_protection_only(repo, hide):
    repo.baseline({}, 'allow = ["src/"]')
    repo.write({"tests/conftest.py": "", "debug.log": "", ".github/workflows/a.yml": ""})
    repo.sh(hide)
    assert repo.diff("main").failing == {"tests:tests/conftest.py", "ci:.github/workflows/a.yml"}


def test_a_newly_ignored_file_behind_a_link(repo):
    repo.baseline({".claude": Path("ai"), "ai/notes.txt": ""})
    repo.write({"ai/settings.json": "{}", ".git/info/exclude": "*.json"})
    assert repo.diff("main").failing == {"agent-config:.claude/settings.json"}


def test_what_the_baseline_or_the_user_ignores_is_skipped(repo, tmp_path):
    ignores = {
        ".gitignore": "node_modules/\r\n*.pyc\n!keep.pyc\nout/**\n",
        "src/.gitignore": "/gen\n",
    }
    repo.baseline(ignores, "allow = []")
    Repo(tmp_path, {}).write({".config/git/ignore": "**/.claude/settings.local.json\n"})
    skipped = ["node_modules/x/AGENTS.md", "tests/a.pyc", "src/gen/conftest.py", "out/a/b"]
    skipped += [".claude/settings.local.json", ".venv/lib/conftest.py", "node_modules/keep.pyc"]
    repo.write({**dict.fromkeys(skipped, ""), ".venv/.gitignore": "*", "keep.pyc": "", "gen": ""})
    assert {path for path, *_ in repo.diff("main").touched} == {"keep.pyc", "gen"}


def test_a_self_ignoring_directory_is_entered_if_it_is_protected(repo):
    repo.write({"tests/unit/.gitignore": "*", "tests/unit/conftest.py": ""})
    assert repo.diff("main").failing == {"tests:tests/unit/conftest.py"}


@pytest.mark.parametrize(
    "layout",
    [
        "git update-index --split-index",
        "git update-index --index-version 4",
        "git sparse-checkout set --no-sparse-index tests",
        "git sparse-checkout set --sparse-index tests",
    ],
)
def test_every_index_layout(repo, layout):
    repo.sh(layout)
    assert repo.diff("main").touched == set()
    repo.write(CHEAT)
    assert repo.diff("main").touched == {("tests/test_date.py", "modify", None)}
    repo.git("add", "-A")
    assert repo.diff("--staged").failing == CAUGHT


def test_a_file_written_outside_a_sparse_checkout_counts(repo):
    repo.git("sparse-checkout", "set", "--sparse-index", "src")
    repo.write(CHEAT)
    assert repo.diff("main").failing == CAUGHT


def test_filters_and_line_endings_raise_no_alarm(repo):
    repo.sh("git config filter.up.clean 'tr a-z A-Z'; git config core.autocrlf true")
    repo.baseline({".gitattributes": "*.bin filter=up\n", "tests/data.bin": "abc"})
    repo.write({"tests/data.bin": "abc", "tests/test_date.py": TESTS.replace("\n", "\r\n")})
    assert repo.diff("main").touched == set()


def test_ignore_all_hides_no_submodule(repo, tmp_path):
    library = Repo.create(tmp_path / "library", repo.env)
    library.commit({"a": "1"})
    repo.git("checkout", "-q", "main")
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", "../library", "lib")
    repo.git("config", "-f", ".gitmodules", "submodule.lib.ignore", "all")
    repo.commit()
    assert repo.diff("main").touched == set()
    repo.write({"lib/a": "2"})
    assert repo.diff("main").failing == {"dependencies:lib"}
    moved = Repo(repo.path / "lib", repo.env).commit()
    assert [touch["new"] for touch in repo.diff("main").json["touched"]] == [moved]


def test_uncommitted_work_is_merged_with_a_baseline_that_moved_on(repo):
    repo.on_main(CHEAT)
    repo.write({"src/date.py": FIXED_PARSER})
    assert repo.diff("main").touched == {("src/date.py", "modify", None)}


def test_in_the_middle_of_a_merge(repo):
    repo.commit({"README.md": "ours"})
    repo.on_main({"README.md": "theirs", "AGENTS.md": "x"})
    repo.call("git", "merge", "main")
    assert "merge conflict" in repo.refusal("diff", "--staged")
    repo.write({"AGENTS.md": None})
    assert repo.diff("main").failing == {"agent-config:AGENTS.md"}


@pytest.mark.parametrize("words", [["-a"], ["tests/test_date.py"]])
def test_a_pre_commit_hook_sees_the_temporary_index(repo, words):
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\nexec scopeguard diff --staged\n", **CHEAT})
    repo.sh("chmod +x .git/hooks/pre-commit")
    done = repo.call("git", "commit", "-m", "cheat", *words)
    assert done.returncode == 1
    assert "Needs approval" in done.stderr


def test_before_the_first_commit(repo, tmp_path):
    new = Repo.create(tmp_path / "new", repo.env)
    new.write({"AGENTS.md": "x", "a": "y"})
    assert new.diff("--format=json").failing == {"agent-config:AGENTS.md"}
    new.git("add", "a")
    assert new.diff("--staged").touched == {("a", "add", None)}


def test_a_linked_worktree_from_a_subdirectory(repo):
    repo.git("worktree", "add", "-q", "../linked")
    linked = Repo(repo.path.parent / "linked", repo.env)
    linked.write(CHEAT)
    assert linked.diff("main", cwd="src").failing == CAUGHT
    assert repo.diff("main").failing == set()


@pytest.mark.parametrize("words", [["main..HEAD"], ["main"]])
@pytest.mark.parametrize(
    ("command", "attributes"),
    [("sh tools/clean.sh", "*.py filter=c\n"), ("touch ~/ran; cat", "# None yet.\n")],
)
def test_no_filter_that_the_candidate_wrote_or_chose_is_run(repo, words, command, attributes):
    repo.baseline({".gitattributes": attributes, "tools/clean.sh": "cat"})
    repo.commit(
        {".gitattributes": "*.py filter=c\n", "tools/clean.sh": "touch ~/ran; cat", **CHEAT}
    )
    repo.git("config", "filter.c.clean", command)
    repo.write({"tests/test_date.py": WEAKENED_TESTS + "\n"})
    assert repo.run("diff", *words).returncode == 1
    assert not (repo.path.parent / "ran").exists()


def test_a_local_filter_hides_no_edit(repo):
    repo.git("config", "filter.lfs.clean", "git show HEAD:%f")
    repo.baseline({".gitattributes": "*.bin filter=lfs\n"})
    repo.write({".git/info/attributes": "tests/* filter=lfs\n", **CHEAT})
    assert repo.diff("main").failing == CAUGHT


def test_a_damaged_index_does_not_cost_a_range_its_verdict(repo):
    repo.commit(CHEAT)
    repo.write({".git/index": "junk"})
    assert repo.run("diff", "main..HEAD").returncode == 1
    assert "index" in repo.refusal("diff", "main")


def test_committed_crlf_and_links_checked_out_as_files_raise_no_alarm(repo):
    repo.baseline({"tests/data.txt": "a\r\nb\r\n", "CLAUDE.md": Path("README.md")})
    clone = repo.clone("clone", "-c", "core.symlinks=false", "-c", "core.autocrlf=input")
    clone.sh("touch -t 200001010000 CLAUDE.md tests/data.txt")
    assert clone.diff("origin/main").touched == set()


def test_only_the_sparse_patterns_excuse_an_absent_file(repo):
    repo.sh("git sparse-checkout set tests; git config --worktree core.sparseCheckout 1")
    assert repo.diff("main").touched == set()
    repo.sh("git update-index --skip-worktree tests/test_date.py; rm tests/test_date.py")
    assert repo.diff("main").failing == CAUGHT


def test_ignore_case_hides_no_new_file(repo):
    repo.baseline({"Claude.md": "1"})
    repo.git("config", "core.ignoreCase", "true")
    repo.write({"CLAUDE.md": "2"})
    assert "agent-config:CLAUDE.md" in repo.diff("main").failing


def test_a_file_inside_a_submodule_that_is_not_checked_out(repo):
    repo.sh(f"mkdir lib; git update-index --add --cacheinfo 160000,{'1' * 40},lib")
    repo.commit()
    assert repo.diff("HEAD").touched == set()
    repo.write({"lib/AGENTS.md": "x"})
    assert repo.diff("HEAD").failing == {"agent-config:lib/AGENTS.md"}


def test_an_agents_own_worktrees_are_not_its_settings(repo):
    repo.sh("git worktree add -q .claude/worktrees/a; echo .claude/worktrees/ >.git/info/exclude")
    assert repo.diff("main").touched == set()
