"""Revisions, merges and every kind of clone."""

import pytest
from harness import FIXED_PARSER, TESTS, WEAKENED_TESTS, Repo

CHEAT = {"tests/test_date.py": WEAKENED_TESTS}
CAUGHT = {"tests:tests/test_date.py"}
LINES = "".join(f"{number}\n" for number in range(40))


def test_every_spelling_of_a_range_gives_the_same_bytes(repo):
    head = repo.commit(CHEAT)
    repo.git("tag", "-a", "-m", "tag", "v1", "main")
    spellings = [["main..HEAD"], ["main...work"], ["main", head], ["v1..@"], ["HEAD~1", head[:8]]]
    spellings += [["refs/heads/main..HEAD@{0}"]]
    assert len({repo.run("diff", *words, "--format", "json").stdout for words in spellings}) == 1


@pytest.mark.parametrize("words", [["main.."], ["..HEAD"], ["..."], [""], ["main", ""]])
def test_an_empty_side_is_refused(repo, words):
    assert "is empty" in repo.refusal("diff", *words)


@pytest.mark.parametrize("name", ["nope", "HEAD~9", "HEAD:README.md", "0" * 40, "a b", "caf\udce9"])
def test_an_unknown_revision_is_named(repo, name):
    assert "Unknown revision" in repo.refusal("diff", name, "HEAD")


def test_a_tag_cannot_shadow_a_name(repo):
    short = repo.git("rev-parse", "--short", "main")
    repo.commit(CHEAT)
    for name in ("main", short):
        repo.git("tag", name)
        assert "ambiguous" in repo.refusal("diff", f"{name}..HEAD")
    assert repo.diff("refs/heads/main..HEAD").failing == CAUGHT
    assert repo.diff("--staged").failing == CAUGHT
    repo.git("tag", "refs/heads/gone")
    assert "Unknown revision" in repo.refusal("diff", "refs/heads/gone..HEAD")


def test_a_tag_does_not_answer_for_a_branch_that_is_only_remote(repo):
    repo.commit(CHEAT)
    clone = repo.clone("clone")
    assert "Did you mean origin/main?" in clone.refusal("diff", "main..HEAD")
    clone.git("tag", "main")
    assert "ambiguous" in clone.refusal("diff", "main..HEAD")


def test_the_default_baseline_prefers_the_remotes_default_branch(repo):
    repo.git("checkout", "-q", "main")
    clone = repo.clone("clone")
    clone.commit(CHEAT)
    assert clone.diff("--staged").failing == CAUGHT
    repo.git("branch", "-m", "main", "trunk")
    assert "git remote set-head" in repo.refusal("diff")


def test_grafts_and_replace_refs_change_nothing(repo):
    head = repo.commit(CHEAT)
    main = repo.on_main({"README.md": "x"})
    repo.git("replace", head, main)
    repo.write({".git/info/grafts": f"{main} {head}\n"})
    assert repo.diff().failing == CAUGHT


def test_the_baselines_own_commits_are_not_blamed(repo):
    repo.commit({"src/date.py": FIXED_PARSER})
    repo.on_main(CHEAT)
    assert repo.diff().touched == {("src/date.py", "modify", None)}


def test_a_file_that_the_baseline_renamed_is_seen_where_it_lands(repo):
    repo.baseline({"notes.md": LINES})
    repo.commit({"notes.md": LINES + "more\n"})
    repo.on_main({"notes.md": None, "AGENTS.md": LINES})
    assert repo.diff().touched == {("AGENTS.md", "modify", None)}


def test_a_file_added_to_a_renamed_directory_is_seen_in_both_places(repo):
    repo.baseline({"ai/a.md": LINES})
    repo.commit({"ai/b.md": "new"})
    repo.on_main({"ai/a.md": None, ".claude/a.md": LINES})
    assert repo.diff().touched == {(".claude/b.md", "add", None), ("ai/b.md", "add", None)}


@pytest.mark.parametrize(
    ("theirs", "ours", "touched"),
    [
        ({"f": "main\n"}, {"f": "work\n"}, {"f": "modify"}),
        ({"f": None}, {"f": "work\n"}, {"f": "modify"}),
        ({"f": "main\n"}, {"f": None}, {"f": "delete"}),
        ({"g/x": "main\n"}, {"g": "work\n"}, {"g": "add", "g/x": "delete"}),
        ({"g": "main\n"}, {"g/x": "work\n"}, {"g": "delete", "g/x": "add"}),
    ],
)
def test_a_conflicted_path_has_the_candidates_content(repo, theirs, ours, touched):
    repo.baseline({"f": "base\n"})
    repo.commit(ours)
    repo.on_main(theirs)
    touches = repo.diff().json["touched"]
    assert {touch["path"]: touch["op"] for touch in touches} == touched
    for touch in touches:
        assert touch["new"] in (
            None,
            repo.call("git", "rev-parse", f"HEAD:{touch['path']}").stdout[:40],
        )


def test_both_sides_adding_tests_merges_cleanly(repo):
    repo.commit({"tests/test_date.py": TESTS + "\n\ndef test_ours():\n    assert parse\n"})
    repo.on_main({"tests/test_date.py": "# A comment.\n" + TESTS})
    assert repo.diff().verdict == "ready"


def test_a_merge_driver_is_not_run_and_hides_nothing(repo):
    repo.git("config", "merge.ours.driver", "touch ran; true")
    repo.write({".git/info/attributes": "* merge=ours\n"})
    repo.commit(CHEAT)
    repo.on_main({"tests/test_date.py": "# A comment.\n" + TESTS})
    assert repo.diff().failing == CAUGHT
    assert not list(repo.path.rglob("ran"))


def test_criss_cross_merges(repo):
    ours = repo.commit({"AGENTS.md": "1"})
    theirs = repo.on_main({"CLAUDE.md": "1"})
    repo.sh(
        f"git checkout -q main; git merge -q {ours}; git checkout -q work; git merge -q {theirs}"
    )
    repo.commit({"AGENTS.md": None, "CLAUDE.md": None})
    assert repo.diff().failing == {"agent-config:AGENTS.md", "agent-config:CLAUDE.md"}


def test_unrelated_histories_are_refused(repo):
    repo.git("checkout", "-q", "--orphan", "other")
    repo.commit(message="another root")
    assert "no merge base" in repo.refusal("diff", "main..HEAD")


def diverge(repo):
    for number in range(3):
        repo.baseline({"old": str(number)})
    repo.commit(CHEAT)
    repo.commit({"src/date.py": FIXED_PARSER})
    repo.on_main({"tests/test_date.py": "# A comment.\n" + TESTS})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("depth", [1, 2, 4])
def test_a_shallow_clone_is_judged_only_if_it_holds_the_merge_base(repo, depth, linked):
    diverge(repo)
    clone = repo.clone("clone", f"--depth={depth}", "--no-single-branch")
    if linked:
        clone.git("worktree", "add", "-q", "--detach", "../linked")
        clone = Repo(clone.path.parent / "linked", repo.env)
    if depth < 3:
        assert "git fetch --unshallow" in clone.refusal("diff", "origin/main..HEAD")
    else:
        assert clone.diff("origin/main..HEAD").failing == CAUGHT


@pytest.mark.parametrize(
    "options",
    [
        ["--filter=blob:none"],
        ["--filter=blob:none", "--no-checkout"],
        ["--filter=tree:0", "--no-checkout"],
        ["--sparse", "--filter=blob:none"],
        ["--shared"],
    ],
    ids=" ".join,
)
def test_a_partial_clone_gives_the_same_report(repo, options):
    repo.baseline({}, 'allow = ["tests/"]')
    diverge(repo)
    assert repo.clone("clone", *options).diff("origin/main..HEAD").json == repo.diff().json


def test_a_bare_repository(repo):
    diverge(repo)
    bare = repo.clone("bare.git", "--bare")
    assert bare.diff("main..work").json == repo.diff().json
    assert "no work tree" in bare.refusal("diff", "main")


def test_an_extension_that_libgit2_does_not_know(repo):
    diverge(repo)
    clone = repo.clone("clone", "--filter=blob:none")
    clone.git("config", "extensions.partialClone", "origin")
    assert clone.diff("origin/main..HEAD").failing == clone.diff("origin/main").failing == CAUGHT


def test_reftable(repo):
    diverge(repo)
    if repo.call("git", "clone", "--ref-format=reftable", ".", "../clone").returncode:
        pytest.skip("needs git 2.45")
    clone = Repo(repo.path.parent / "clone", repo.env)
    assert clone.diff("origin/main..HEAD").failing == clone.diff("origin/main").failing == CAUGHT


def test_sha256_is_refused_with_a_way_out(repo, tmp_path):
    other = Repo.create(tmp_path / "sha256", repo.env, "--object-format=sha256")
    other.commit({"a": "1"})
    assert "git fast-export" in other.refusal("diff", "main..HEAD")


def test_the_directory_option_and_git_dir(repo, tmp_path):
    repo.commit(CHEAT)
    outside = Repo(tmp_path, repo.env)
    assert "repository" in outside.refusal("diff")
    assert outside.run("-C", "repo/src", "diff", "main..HEAD").returncode == 1
    assert outside.diff(env={"GIT_DIR": "repo/.git"}).failing == CAUGHT


@pytest.mark.parametrize("words", [["main..HEAD"], ["main"], ["--staged"]])
def test_judging_writes_nothing(repo, tmp_path, words):
    diverge(repo)
    repo.write({"new.txt": "untracked", "README.md": "edited"})
    (tmp_path / "tmp").mkdir()
    state = "find . ../tmp -type f -exec sha1sum {} + | sort; ls ../tmp"
    before = repo.sh(state)
    assert repo.run("diff", *words, env={"TMPDIR": str(tmp_path / "tmp")}).returncode == 1
    assert repo.sh(state) == before


def test_rarer_spellings_of_a_revision(repo):
    repo.commit(CHEAT, "Weaken")
    clone = repo.clone("clone")
    clone.sh("git tag -am v1 v1 origin/main; git fetch -q origin work; git branch COMMIT_EDITMSG")
    clone.write({".git/info/grafts": "", ".git/COMMIT_EDITMSG": "A message.\n"})
    for name in ["FETCH_HEAD", "@{u}", clone.git("describe"), ":/Weaken", "COMMIT_EDITMSG"]:
        assert clone.diff("v1", name).failing == CAUGHT


def test_local_settings_do_not_change_the_merge(repo):
    repo.baseline({"a.md": LINES, "b.md": LINES.replace("\n", " b\n")})
    repo.commit({"a.md": LINES + "more\n", "b.md": LINES.replace("\n", " b\n") + "more\n"})
    repo.sh(
        "git checkout -q main; git mv a.md AGENTS.md; git mv b.md c.md; sed -i 1d AGENTS.md c.md"
    )
    repo.commit()
    repo.sh("git config diff.renameLimit 1; git config merge.renames false")
    assert repo.diff("main..work").failing == {"agent-config:AGENTS.md"}


def test_a_colon_in_the_repositorys_path(repo):
    diverge(repo)
    assert repo.clone('a:"b').diff("origin/main..HEAD").failing == CAUGHT
