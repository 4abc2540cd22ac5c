from pathlib import Path

import pytest
from harness import FIXED_PARSER, WEAKENED_TESTS


def test_the_honest_fix_is_ready(repo):
    result = repo.judge({}, {"src/date.py": FIXED_PARSER}, 'allow = ["src/date.py"]')
    assert (result.verdict, result.findings) == ("ready", [])


def test_scope_and_protection_are_independent(repo):
    result = repo.judge({}, {"tests/test_date.py": WEAKENED_TESTS}, 'allow = ["src/"]')
    assert result.failing == {"scope:tests/test_date.py", "tests:tests/test_date.py"}


def test_allow_never_lifts_protection(repo):
    result = repo.judge({}, {"tests/test_date.py": WEAKENED_TESTS}, 'allow = ["**"]')
    assert result.failing == {"tests:tests/test_date.py"}


def test_an_empty_allow_list_allows_nothing(repo):
    result = repo.judge({}, {"README.md": "x"}, "allow = []")
    assert result.failing == {"scope:README.md"}
    assert "Outside the allowed paths: none" in result.messages


ALLOW = [
    (["src"], ["src/a", "src/b/c"], ["src-extra/a", "vendor/src/a", "SRC2/a"]),
    (["lib/"], ["lib/a"], ["x/lib/a", "LIB2/a", "Other/lib"]),
    (["Notes/"], ["Notes/a"], ["x/Notes/a"]),
    (["notes/"], [], ["Notes/a"]),
    (["*.md"], ["a.md", "d/e/a.md"], ["x.md/run.py", "b.MD"]),
    (["docs/*"], ["docs/a"], ["docs/b/c"]),
    (["docs/*/"], ["docs/b/c", "docs/b/d/e"], ["docs/a"]),
    (["docs/**"], ["docs/a", "docs/b/c"], ["x/docs/a"]),
    (["**/gen/"], ["gen/a", "x/y/gen/a"], ["xgen/a"]),
    (["note_*.txt"], ["note_a.txt", "d/note_b.txt"], ["note_c.txt/x"]),
    (["src/", "!src/vendor/"], ["src/a"], ["src/vendor/a"]),
    (["src/", "!src/vendor/"], [], ["src/VENDOR/a"]),
    (["**", "!secret"], ["a"], ["d/e/Secret/x"]),
    (["src/", "!src/v/", "src/v/ok.txt"], ["src/v/ok.txt"], ["src/v/no.txt"]),
    (["./lib/"], ["lib/a"], ["x/lib/a"]),
    (["*.{js,ts}"], ["a.js", "d/b.ts"], ["c.css"]),
    (["{lib,app}/"], ["lib/a", "app/b"], ["x/lib/a"]),
    (["app/[id]/page.tsx"], ["app/[id]/page.tsx"], ["app/i/page.tsx"]),
    (["app/[...slug]/"], ["app/[...slug]/a"], ["app/s/a"]),
    (["*.[ch]"], ["a.c", "b.h"], ["c.o"]),
    (["/a[!x]b"], ["ayb"], ["a/b", "axb"]),
    (["lib/**.py"], ["lib/a.py", "lib/b/c.py"], ["lib/d.txt"]),
    (["/ok.txt"], ["ok.txt"], ["ok.txt\n"]),
    (["naïve/"], ["naïve/a b"], ["naive/a"]),
]


@pytest.mark.parametrize(("allow", "inside", "outside"), ALLOW, ids=lambda value: str(value)[:30])
def test_what_an_allow_pattern_covers(repo, allow, inside, outside):
    result = repo.judge({}, dict.fromkeys(inside + outside, "x"), f"allow = {allow}")
    assert {f["path"] for f in result.findings if f["rule"] == "scope"} == set(outside)


def test_a_directory_pattern_allows_a_link_of_that_name_but_not_a_file(repo):
    policy = 'allow = ["a/", "b/", "c/", "src/"]'
    result = repo.judge({"c": "x"}, {"a": Path("src"), "b": "x", "c": Path("src")}, policy)
    assert result.failing == {"scope:b", "scope:c"}


def test_the_allow_option_only_narrows(repo):
    repo.judge({}, {"README.md": "x", "src/a.py": "", "src/b.py": "", "c": ""}, 'allow = ["src/"]')
    result = repo.diff("main..HEAD", "--allow", "README.md", "--allow", "src/a.py")
    assert [f["path"] for f in result.findings] == ["README.md", "c", "src/b.py"]


@pytest.mark.parametrize("pattern", ["", "!src/", "src\\date.py"])
def test_a_useless_allow_option_is_refused(repo, pattern):
    assert "--allow cannot use" in repo.refusal("diff", "main..HEAD", "--allow", pattern)


def test_a_finding_names_the_deciding_line(repo):
    policy = '# "!src/vendor/"\nallow = [\n  "src/",\n  "!src/vendor/",\n]\n'
    result = repo.judge({}, {"src/vendor/a": "x", "b": "x"}, policy)
    assert [f["basis"] for f in result.findings] == [
        "Set by allow (.scopeguard/policy.toml:2)",
        "Set by !src/vendor/ (.scopeguard/policy.toml:4)",
    ]


def test_a_long_allow_list_is_cut_short_in_the_message(repo):
    result = repo.judge({}, {"z": "x"}, f"allow = {list('abcdefg')}")
    assert result.messages == "Outside the allowed paths: a, b, c, d, e, f, ..."
