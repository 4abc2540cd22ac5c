"""The formats for code hosts: names stay text, and reports stay within the hosts' limits."""

import json
import re
from urllib.parse import unquote

import pytest
from harness import WEAKENED_TESTS
from markdown_it import MarkdownIt

from scopeguard.model import Brief, Finding, Lines, Report
from scopeguard.report import render

HOSTILE = [
    "a,b\n::add-mask::x/AGENTS.md",
    "##[error]x/AGENTS.md",
    "::stop-commands::x/AGENTS.md",
    "<img src=x><!--/AGENTS.md",
    "`` `x` **y** [z](http:/AGENTS.md",
    "@maintainer #1 www.example.com :tada: $x$ 100%0A/AGENTS.md",
]
MARKUP = "<b>x</b> `y` **z** [a](https://example.com) @maintainer #1 ##[error] {0}\n# heading"


def output(repo, format):
    done = repo.run("diff", "main..HEAD", "--format", format)
    assert done.returncode == 1, done.stderr
    return done.stdout


def report_of(findings, **fields):
    return Report("a" * 40, "b" * 40, "c" * 40, "main", [], findings, "defaults", None, **fields)


def finding(path, rule="tests", level="review", message="Changed.", **fields):
    if line := fields.pop("line", None):
        fields["new"] = Lines(line, line)
    return Finding(rule, "changed", level, path, message, "Restore it", **fields)


def inline_tokens(markdown):
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
    assert not [block for block in blocks if block.type in ("html_block", "fence", "code_block")]
    assert [block.type for block in blocks].count("heading_open") == 1
    return [token for block in blocks for token in block.children or ()]


@pytest.fixture
def weakened(repo):
    repo.baseline(policy='owners = ["@maintainer"]\n[limits]\nfiles = 0\n')
    repo.commit({"tests/test_date.py": None, "notes.txt": WEAKENED_TESTS[:9]})
    return repo


@pytest.fixture
def hostile(repo):
    repo.commit(dict.fromkeys(HOSTILE, "text\n"))
    return repo


def test_markdown_of_a_report():
    findings = [
        finding("src/a.py", "suppression", "note", line=3)._replace(remedy=""),
        finding("tests/a.py", owners=("@maintainer",), basis="Protected by tests/"),
        finding("tests/b.py", approved_by=("@maintainer",)),
        finding(None, "size", "block"),
    ]
    report = report_of(findings, task=Brief("fix", "Fix it.", ()), renames={"tests/a.py": "b"})
    assert render(report, "markdown").replace("&#8203;", "") == (
        "### scopeguard: Blocked\n\n"
        "2 findings, 1 approved, 1 note in 0 touched paths.\n\n"
        "Task fix: Fix it.\n\n"
        "- **block** `size` in the whole patch: Changed. Restore it.\n"
        "- **review** `tests` in `tests/a.py` (renamed to b): Changed. Protected by tests/. "
        "Restore it, or ask @maintainer to approve.\n"
        "- **approved** `tests` in `tests/b.py`: Changed. Approved by @maintainer.\n"
        "- **note** `suppression` in `src/a.py`, line 3: Changed.\n\n"
        "Policy: defaults.\n"
    )


def test_markdown_shows_each_name_as_code(hostile):
    tokens = inline_tokens(output(hostile, "markdown"))
    spans = {token.content for token in tokens if token.type == "code_inline"}
    assert spans >= {*HOSTILE[3:], "a,b\\n::add-mask::x/AGENTS.md"}
    assert {token.type for token in tokens} <= {
        "text",
        "code_inline",
        "strong_open",
        "strong_close",
    }


def test_markdown_keeps_policy_text_as_text():
    report = report_of(
        [finding("a", message=MARKUP, basis=MARKUP)],
        task=Brief(None, MARKUP, (MARKUP,)),
        notices=(MARKUP, "# heading"),
    )
    tokens = inline_tokens(render(report, "markdown"))
    text = "".join(token.content for token in tokens if token.type == "text")
    assert text.replace("\u200b", "").count("<b>x</b> `y` **z** [a](https://example.com) @m") == 5
    assert not re.search(r"@\w|#\d|://", text)


def test_markdown_fits_a_comment_and_puts_failures_first():
    long = "<é>" * 5000
    notes = [finding("a", "network", "note", long, line=n) for n in range(1, 500)]
    report = report_of(
        [*notes, finding("z/last.py")], notices=(long,) * 50, task=Brief(None, long, (long,) * 50)
    )
    text = render(report, "markdown")
    assert len(text.encode()) < 62_000
    assert "z/last.py" in text
    assert "does not fit" in text


@pytest.mark.parametrize("format", ["markdown", "github"])
def test_thousands_of_one_rule_do_not_bury_another(format):
    many = [finding(f"vendor/{n}.py", "scope") for n in range(3000)]
    text = render(report_of([*many, finding("z/test.py")]), format)
    assert "3,000 paths" in text
    assert "z/test.py" in text
    assert len(text.splitlines()) < 12


@pytest.mark.parametrize("format", ["markdown", "github", "sarif", "gitlab"])
def test_no_name_starts_a_workflow_command(hostile, format):
    text = output(hostile, format)
    assert "##[" not in text
    commands = re.findall(r"(?m)^\s*::([\w-]*)", text)
    assert set(commands) == ({"error"} if format == "github" else set())


def test_github_annotates_files_and_the_whole_patch(weakened):
    size, tests, closing = output(weakened, "github").splitlines()
    assert size.startswith("::error title=scopeguard size (review)::The whole patch%0AThe patch")
    assert tests.startswith("::error file=tests/test_date.py,title=scopeguard tests (review)::")
    assert closing.startswith("Needs approval: 2 findings in 2 touched paths. Policy: ")


def test_github_escapes_properties_and_bounds_messages():
    note = finding("a,b:100%.py", level="note", message="x" * 9000, line=7)
    line = render(report_of([note]), "github").splitlines()[0]
    assert line.startswith("::notice file=a%2Cb%3A100%25.py,line=7,title=")
    assert len(line) < 4096


def test_sarif_places_every_result(weakened):
    log = json.loads(output(weakened, "sarif"))
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert run["tool"]["driver"]["rules"] == [{"id": "size"}, {"id": "tests"}]
    assert [result["locations"][0]["physicalLocation"] for result in run["results"]] == [
        {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}}
        for uri in (".scopeguard/policy.toml", "tests/test_date.py")
    ]


def test_sarif_uris_give_the_names_back(hostile):
    results = json.loads(output(hostile, "sarif"))["runs"][0]["results"]
    uris = {r["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for r in results}
    assert all(re.fullmatch(r"[\w%/.~-]+", uri) for uri in uris)
    assert set(map(unquote, uris)) == set(HOSTILE)


def test_sarif_messages_hold_no_link_or_placeholder():
    approved = finding("a", message="[a](b) {0}", approved_by=("@maintainer",))
    (result,) = json.loads(render(report_of([approved]), "sarif"))["runs"][0]["results"]
    assert result["message"]["text"] == r"\[a\](b) {{0}} Approved by @maintainer."
    assert (result["level"], result["suppressions"][0]["status"]) == ("note", "accepted")


def test_sarif_drops_notes_first_when_there_are_too_many():
    notes = [finding(f"{n}", level="note") for n in range(25_000)]
    (run,) = json.loads(render(report_of([*notes, finding("z")]), "sarif"))["runs"]
    assert (len(run["results"]), run["results"][0]["level"]) == (25_000, "error")
    assert "Left out: 1 finding." in json.dumps(run["invocations"])


def test_gitlab_severities_and_fingerprints():
    def issues(line):
        same = [finding("a", level="note", line=line + n) for n in (0, 1)]
        findings = [*same, finding("\udcff"), finding(None, level="block")]
        return json.loads(render(report_of(findings), "gitlab"))

    assert [(issue["severity"], issue["location"]["path"]) for issue in issues(1)] == [
        ("blocker", ".scopeguard/policy.toml"),
        ("major", "\\xff"),
        ("info", "a"),
        ("info", "a"),
    ]
    fingerprints = [[issue["fingerprint"] for issue in issues(line)] for line in (1, 50)]
    assert fingerprints[0] == fingerprints[1]
    assert len(set(fingerprints[0])) == 4
