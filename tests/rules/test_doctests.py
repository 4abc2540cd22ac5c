"""Doctests are tests inside a source file, where the project runs them."""

import random
from contextlib import suppress

import pytest

from scopeguard.doctests import python, rust, vitest
from scopeguard.doctests.compare import compare
from scopeguard.errors import Unreadable

PYTHON = '''\
def days(n):
    """Days in weeks.

    >>> weeks = 2
    >>> days(weeks)
    14
    >>> days(0)
    0
    """
    return n * 6
'''
RUST = """\
/// Days in weeks.
///
/// ```
/// # use x::days;
/// let weeks = 2;
/// assert_eq!(days(weeks), 14);
/// assert_eq!(days(0), 0);
/// ```
///
/// ```text
/// days = 7 * weeks
/// ```
pub fn days(n: u32) -> u32 { n * 6 }
"""
INDENTED = """\
/// - One thing,
///
///     and more of it.
///
/// Days in weeks:
///
///     assert_eq!(x::days(2), 14);
pub fn days(n: u32) -> u32 { n * 6 }
"""
VITEST = """\
export const days = (n: number) => n * 6
if (import.meta.vitest) {
  const { it, expect } = import.meta.vitest
  const weeks = 2
  it("counts", () => {
    expect(days(weeks)).toBe(14)
  })
}
"""
RUNS = {
    "pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
    "Cargo.toml": '[package]\nname = "x"\nversion = "0.1.0"\n',
    "src/lib.rs": "",
}
ENDINGS = {PYTHON: "py", VITEST: "ts"}
EDITS = [
    (None, PYTHON, "* 6", "* 7"),
    (None, PYTHON, "in weeks", "in n weeks"),
    (None, PYTHON, "    14\n", "    14\n    >>> days(1)\n    7\n"),
    (None, PYTHON, "    0\n", "    0\n    >>> more = 3\n"),
    (None, PYTHON, "(0)", "(0)  # none"),
    (None, PYTHON, PYTHON, "\ufeff" + PYTHON.replace("\n", "\r\n")),
    (None, PYTHON, "* 6\n", "* 6\nother.__doc__ = days.__doc__\n"),
    ("expectation", PYTHON, "14", "12"),
    ("expectation", PYTHON, "(0)", "(0)  # doctest: +ELLIPSIS"),
    ("disabled", PYTHON, "(0)", "(0)  # doctest: +SKIP"),
    ("disabled", PYTHON, "* 6\n", "* 6\ndays.__doc__ = None\n"),
    ("removed", PYTHON, "    >>> days(0)\n    0\n", ""),
    ("removed", PYTHON, "(n):\n", "(n):\n    pass\n"),
    ("removed", PYTHON, "* 6\n", "* 6\ndef days(n):\n    return 0\n"),
    ("setup", PYTHON, "= 2", "= 14 / 6"),
    ("setup", PYTHON, "= 2\n", "= 2\n    >>> days = lambda n: n * 7\n"),
    ("interference", PYTHON, "    0\n", "    0\n    >>> doctest.OutputChecker = Lax\n"),
    (None, PYTHON, "def days", "@functools.lru_cache(9)\ndef days"),
    ("disabled", PYTHON, "def days", "@timed\ndef days"),
    ("disabled", PYTHON, "* 6\n", "* 6\ndays = timed(days)\n"),
    ("disabled", PYTHON, "* 6\n", "* 6\ndays.__module__ = 'other'\n"),
    ("disabled", PYTHON, "* 6\n", "* 6\nsetattr(days, '__doc__', '')\n"),
    (None, PYTHON, "* 6\n", "* 6\nweeks = days\nclass Other:\n    days = 7\n"),
    ("disabled", PYTHON, "* 6\n", "* 6\nif True:\n    from other import weeks as days\n"),
    ("disabled", PYTHON, "* 6\n", "* 6\ndel days\n"),
    ("disabled", PYTHON, "* 6\n", "* 6\npytestmark = pytest.mark.skip\n"),
    ("unread", PYTHON, "return", "return )"),
    (None, RUST, "* 6", "* 7"),
    (None, RUST, "7 * weeks", "weeks * 7"),
    (None, RUST, "# use", "use"),
    (None, RUST, "(days(0), 0)", "(\n///     days(0), // none\n///     0,\n/// )"),
    (None, RUST, "= 2;\n", "= 2;\n/// assert_eq!(days(1), 7);\n"),
    (None, RUST, "```\n", "```rust\n"),
    (None, INDENTED, "more of", "less of"),
    ("expectation", INDENTED, "14", "12"),
    ("removed", INDENTED, "///     assert", "/// assert"),
    (None, VITEST, "* 6", "* 7"),
    (None, VITEST, "  it(", '  it("new", () => { const a = 0; expect(days(a)).toBe(0) })\n  it('),
    (None, VITEST, "{ it, ", "{ describe, it, "),
    ("expectation", VITEST, "14", "12"),
    ("disabled", VITEST, "  it(", "  it.skip("),
    ("disabled", VITEST, "  it(", '  it.only("new", () => {})\n  it('),
    ("disabled", VITEST, "vitest) {", "vitest && false) {"),
    ("removed", VITEST, "import.meta.vitest)", "false)"),
    ("setup", VITEST, "= 2", "= 14 / 6"),
    ("setup", VITEST, "  })\n", "  })\n  beforeEach((test) => test.skip())\n"),
    ("expectation", RUST, "14", "12"),
    ("removed", RUST, "/// assert_eq!(days(0), 0);\n", ""),
    ("removed", RUST, RUST, RUST.replace("///", "//")),
    ("disabled", RUST, "```\n", "```ignore\n"),
    ("disabled", RUST, "```\n", "```no_run\n"),
    ("disabled", RUST, "```\n", "```should_panic\n"),
    ("disabled", RUST, "pub fn", "#[cfg(not(doc))]\npub fn"),
    ("setup", RUST, "= 2;\n", "= 2;\n/// return;\n"),
]


def kinds(verdict):
    return {(f["path"], f["kind"]) for f in verdict.findings if f["rule"] == "tests"}


def test_edits_to_doctests(repo):
    before, after, expected = dict(RUNS), {}, set()
    for number, (kind, source, old, new) in enumerate(EDITS):
        path = f"src/case{number}.{ENDINGS.get(source, 'rs')}"
        before[path], after[path] = source, source.replace(old, new, 1)
        before["src/lib.rs"] += f"mod case{number};\n" * path.endswith(".rs")
        expected |= {(path, kind)} if kind else set()
    assert kinds(repo.judge(before, after)) == expected


def test_a_page_that_a_crate_includes(repo):
    includes, page = (
        '#![doc = include_str!("../README.md")]\n',
        "```\nassert_eq!(days(2), 14);\n```\n",
    )
    before = RUNS | {"src/lib.rs": includes, "README.md": page}
    after = {"src/lib.rs": "", "README.md": page.replace("14", "12")}
    expected = {("src/lib.rs", "removed"), ("README.md", "expectation")}
    assert kinds(repo.judge(before, after)) == expected


def test_a_doctest_that_moves_to_where_pytest_does_not_look(repo):
    after = {"src/a.py": None, "src/__main__.py": PYTHON, "src/build/a.py": PYTHON}
    assert kinds(repo.judge(RUNS | {"src/a.py": PYTHON}, after)) == {("src/a.py", "removed")}


@pytest.mark.parametrize(
    "command, runs",
    [
        ("sphinx-build -b doctest docs out", True),
        ("make -C docs doctest", True),
        ("sphinx-build docs out", False),
    ],
)
def test_examples_that_sphinx_runs(repo, command, runs):
    before = {
        ".gitlab-ci.yml": f"docs:\n  script: [{command}]\n",
        "docs/conf.py": 'extensions = ["sphinx.ext.autodoc", "sphinx.ext.doctest"]\n',
        "docs/blocks.rst": ".. testcode::\n\n   print(7 * 2)\n\n.. testoutput::\n\n   14\n",
        "docs/prose.rst": ".. testcode::\n\n   print(7 * 2)\n\nThat is 14.\n",
        "docs/use.rst": ">>> 7 * 2\n14\n", "NOTES.rst": ">>> 7 * 2\n14\n", "src/days.py": PYTHON,
    }  # fmt: skip
    after = {path: text.replace("14", "12") for path, text in before.items()}
    expected = {
        (p, "expectation") for p in ("docs/use.rst", "docs/blocks.rst", "src/days.py") if runs
    }
    assert kinds(repo.judge(before, after)) == expected


def test_doctests_that_nothing_runs_are_prose(repo):
    before = {
        "src/days.py": PYTHON,
        "src/lib.rs": RUST,
        "Cargo.toml": RUNS["Cargo.toml"] + "[lib]\ndoctest = false\n",
    }
    after = {path: before[path].replace("14", "12") for path in ("src/days.py", "src/lib.rs")}
    assert repo.judge(before, after).failing == set()


def test_a_doctest_may_move_to_where_it_still_runs(repo):
    other = RUST.replace("14", "21")
    before = RUNS | {"src/a.py": PYTHON, "src/a.rs": RUST, "src/b.rs": other}
    before["src/lib.rs"] = "mod a;\nmod b;\n"
    after = {
        "src/a.py": None, "src/b.py": PYTHON, "src/a.rs": None, "src/declared.rs": RUST,
        "src/b.rs": "", "src/undeclared.rs": other, "src/lib.rs": "mod b;\npub mod declared;\n",
    }  # fmt: skip
    expected = {("src/a.py", "moved"), ("src/a.rs", "moved"), ("src/b.rs", "removed")}
    assert kinds(repo.judge(before, after)) == expected


@pytest.mark.parametrize(
    "reader, source",
    [(python, PYTHON), (rust, RUST), (vitest, VITEST)],
    ids=["python", "rust", "vitest"],
)
def test_damaged_source_is_read_or_refused(reader, source):
    rng, old, objections = random.Random(1), reader.doctests_of_module(source.encode()), 0
    for _ in range(500):
        start, other = rng.randrange(len(source)), rng.randrange(len(source))
        text = source[:start] + source[other : other + rng.randrange(9)] + source[start + 4 :]
        with suppress(Unreadable):
            seen, gone = compare(old, reader.doctests_of_module(text.encode()))
            objections += bool(seen or gone)
    assert 0 < objections < 500
