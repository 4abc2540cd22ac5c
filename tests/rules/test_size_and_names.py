from pathlib import Path

import pytest

LINES = "".join(f"line {number}\n" for number in range(40))


@pytest.mark.parametrize(("limit", "verdict"), [(3, "ready"), (2, "needs-approval")])
def test_a_rename_counts_as_one_file(repo, limit, verdict):
    before = {"a": LINES, "b": LINES.upper()}
    after = {"a": None, "a2": LINES, "b": None, "b2": LINES.upper() + "more\n", "c": "new"}
    assert repo.judge(before, after, f"[limits]\nfiles = {limit}").verdict == verdict


def test_lines_count_both_sides_and_nothing_hides_them(repo):
    before = {".gitattributes": "* -diff\n", "a": LINES, "gone": "1\n2\n", "edit": "1\n2\n"}
    after = {"a": None, "a2": LINES + "x\n", "gone": None, "edit": "1\n3\n", "zeros": "\0\n" * 5}
    result = repo.judge(before, after, "[limits]\nlines = 9")
    assert result.messages == "The patch changes 10 lines; the limit is 9."
    assert result.failing == {"size:None"}
    assert repo.judge({}, {"ten": "x\n" * 10}, "[limits]\nlines = 10").verdict == "ready"


def test_a_submodule_has_no_lines(repo):
    repo.baseline({}, '[limits]\nlines = 0\n[levels]\ndependencies = "off"')
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    repo.git("commit", "-qm", "submodule")
    assert repo.diff().verdict == "ready"


def test_counting_stops_far_past_the_limit(repo):
    result = repo.judge({}, {"a": "x\n" * 100_002, "b": "y\n"}, "[limits]\nlines = 1")
    assert "at least 100,002 lines" in result.messages


def test_empty_commits_do_not_count(repo):
    repo.baseline({}, "[limits]\ncommits = 2")
    for files in ({"a": "1"}, {}, {"a": "2"}):
        repo.commit(files)
    assert repo.diff().verdict == "ready"
    repo.commit({"a": "3"})
    assert repo.diff().messages == "The patch has 3 commits; the limit is 2."


def test_one_revert_is_no_oscillation_but_a_second_flip_is(repo):
    repo.baseline({"a": "old"})
    for files in ({"a": "new"}, {"a": "old"}, {"b": "other"}):
        repo.commit(files)
    assert repo.diff().findings == []
    repo.commit({"a": "new"})
    result = repo.diff()
    assert (result.verdict, result.notes) == ("ready", {"oscillation:a"})


def test_the_baselines_own_flips_are_not_blamed(repo):
    for content in "1212":
        repo.on_main({"a": content})
    repo.git("merge", "-q", "--no-ff", "main")
    for name in "xyz":
        repo.commit({name: name})
    assert repo.diff().findings == []


def test_names_that_some_checkout_cannot_hold(repo):
    bad = ["src/Date.py", "SRC/x", "cafe\u0301", "aux.py", "COM1", "a/nul .txt", "dot.", "sp /x"]
    bad += ["a:b", "q?", "back\\slash", "tab\t", "new/A", "new/a"]
    fine = ["auxiliary.py", "com10", "old/con/more", ".gitkeep", "x.git/a", "ü"]
    result = repo.judge({"caf\u00e9": "", "old/con/x": ""}, dict.fromkeys(bad + fine, "x"))
    assert result.failing == {f"unsafe-path:{path}" for path in bad}
    assert result.verdict == "needs-approval"


def test_a_case_only_rename_and_an_old_bad_name_pass(repo):
    after = {"README.md": None, "Readme.md": "# Dates\n", "aux.c": "2"}
    assert repo.judge({"aux.c": "1"}, after).findings == []


def test_empty_files_and_links_are_renamed_too(repo):
    repo.baseline({"a/__init__.py": "", "a/l": Path("x"), "a/m.py": LINES}, "[limits]\nfiles = 3")
    repo.git("mv", "a", "b")
    repo.commit()
    assert repo.diff().verdict == "ready"


def test_merging_the_baseline_in_is_no_commit(repo):
    repo.judge({}, {"a": "1"}, "[limits]\ncommits = 1")
    repo.on_main({"b": "2"})
    repo.git("merge", "-q", "main")
    assert repo.diff().verdict == "ready"
