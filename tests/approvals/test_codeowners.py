"""CODEOWNERS: whose approval each path needs."""

import random

import pytest
from approvals.signing import approve, signers

GITLAB, GITHUB = ".gitlab/CODEOWNERS", ".github/CODEOWNERS"


def assert_owners(repo, files, expected):
    """`expected` gives each path's quorums, as in `@a @b + 2 @c @d`."""
    findings = repo.judge(files, dict.fromkeys(expected, "x"), "allow = []").findings
    assert expected == {
        finding["path"]: " + ".join(
            " ".join([str(q["needed"])] * (q["needed"] > 1) + q["owners"])
            for q in finding["quorums"]
        )
        for finding in findings
        if finding["rule"] == "scope"
    }


def test_github(repo):
    text = (
        "\ufeff* @all\r\n/docs/* @docs # not @them\n/docs/free/\n!x @no\n/[a]/ @a @acme/b\n"
        "lib/api/ @api\n/typo/ nobody\n/part/ nobody @some\n/role/ @@maintainer\n/comma/ @a, @b\n"
        "/odd\\ name/ @odd\n/my docs/ @spaced\n/one/ /two/ @both\n"
    )
    expected = {
        "x": "@all",
        "docs/a": "@docs",
        "docs/d/a": "@all",
        "docs/free/a": "",
        "[a]/a": "@a @acme/b",
        "lib/api/a": "@api",
        "deep/lib/api/a": "@all",
        "typo/a": "nobody",
        "part/a": "@some",
        "role/a": "@@maintainer",
        "comma/a": "@a @b",
        "odd name/a": "@odd",
        "my docs/a": "@spaced",
        "two/a": "@both",
    }
    assert_owners(repo, {GITHUB: text, "CODEOWNERS": "* @root"}, expected)


def test_gitlab_sections(repo):
    text = """
/shared/ @all
[Docs] @writer
docs/
!/docs/generated/
/docs/generated/keep @keeper
/docs/api/ @api
  [Infra team][2] @infra ops@example.com @@maintainer # and @nobody
  infra/
  /shared/infra @one @two
^[Advice] @adviser
/docs/
/tips/
[DOCS]
/docs/late @late
[Broken @broken
/below/
[Bare
/further/
"""
    infra = "2 @infra ops@example.com @@maintainer"
    expected = {
        "shared/a": "@all",
        "docs/a": "@writer",
        "docs/api/a": "@api",
        "docs/late": "@late",
        "docs/generated/keep": "@adviser",
        "deep/infra/a": infra,
        "shared/infra": "@all + 2 @one @two",
        "docs/infra/a": f"@writer + {infra}",
        "tips/a": "@adviser",
        "below/a": "@broken",
        "further/a": "[Bare",
        "other": "",
    }
    assert_owners(repo, {GITLAB: text}, expected)


@pytest.mark.parametrize("files", [{".gitlab-ci.yml": "a: {script: make}\n"}, {}])
def test_gitlab_paths_in_a_file_at_the_root(repo, files):
    text = (
        "* @all\nlib/api/ @api\n/one/*.md @one\n/any/**/i.md @any\n/bare @bare\n/stars/** @stars\n"
        "\\#hash @hash\n/v[0-9]/ @versions\n/said/ # @said\n/typo/ nobody\n"
    )
    expected = {
        "deep/lib/api/a": "@api",
        "one/a.md": "@one",
        "one/b/a.md": "@all",
        "any/i.md": "@any",
        "any/b/c/i.md": "@any",
        "bare/a": "@all + @bare",
        "stars/a": "@stars",
        "stars/b/a": "@all + @stars",
        "#hash": "@hash",
        "v1/a": "@versions",
        "said/a": "@said",
        "typo/a": "nobody",
    }
    assert_owners(repo, {"CODEOWNERS": text + ("" if files else "[Empty]\n"), **files}, expected)


@pytest.mark.parametrize(
    "data",
    [
        "* @a\n".encode("utf-16"),
        "* @a\n# A comment\u2028* @b\n".encode(),
        b"[Section] @a\n*\n",
    ],
)
def test_odd_files_keep_their_owners(repo, data):
    assert_owners(repo, {GITHUB: data}, {"x": "@a"})


def test_each_section_must_approve(repo, keys):
    before = {GITLAB: "* @owner\n[Agents] @other\nAGENTS.md\n"}
    repo.judge(before, {"AGENTS.md": "x"}, signers(keys, "owner", "other"))
    assert approve(repo, keys).returncode == 1
    assert approve(repo, keys, name="other").returncode == 0


def test_the_candidates_own_file_has_no_say_and_any_owner_of_a_part_owns_the_whole(repo):
    after = {"a": "", "b": "", GITHUB: "* @me\n"}
    result = repo.judge({GITHUB: "* @all\n/a @a\n"}, after, "[limits]\nfiles = 1")
    owners = {finding["rule"]: finding["owners"] for finding in result.findings}
    assert owners == {"size": ["@all", "@a"], "ci": ["@all"]}


@pytest.mark.parametrize("place", [GITHUB, GITLAB])
def test_no_line_breaks_the_reader_or_outranks_the_last(repo, place):
    chance = random.Random(14)
    pieces = [*"[]^!*?/\\#@-{},( \t\0é", "**", "[a-z]", "[z-a]", "[!a]", "@a", "@@", "[9]", "a"]
    lines = ["".join(chance.choices(pieces, k=chance.randint(1, 7))) for _ in range(1500)]
    text = "\n".join([*lines, "[Last]", "/AGENTS.md @last", ""])
    [finding] = repo.judge({place: text}, {"AGENTS.md": "x"}).findings
    assert "@last" in finding["owners"]


@pytest.mark.parametrize("files", [(".gitlab-ci.yml", ".github/notes.md"), (".gitlab/notes.md",)])
def test_where_either_host_may_read_it_both_readings_hold(repo, files):
    before = {"CODEOWNERS": "* @all\nlib/api/ @api\n/bare @bare\n!/x\n", **dict.fromkeys(files, "")}
    expected = {"deep/lib/api/a": "@all + @api", "lib/api/a": "@api", "bare/a": "@bare"}
    assert_owners(repo, before, expected | {"x": "@all"})


def test_githubs_file_does_not_leave_gitlabs_paths_to_anyone(repo):
    files = {GITHUB: "/a @hub\n", GITLAB: "* @lab\n"}
    assert_owners(repo, files, {"a": "@hub", "b": "@lab"})
