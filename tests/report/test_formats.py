"""The formats for code hosts: names stay text, and reports stay within the hosts' limits."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from scopeguard.model import Brief, Finding, Lines, Report
from scopeguard.report import render
from scopeguard.report.view import View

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
    html = [block.content.strip() for block in blocks if block.type == "html_block"]
    assert all(re.fullmatch(r"<details><summary>[\w ,]+</summary>|</details>", h) for h in html)
    assert {block.tag for block in blocks if block.type == "heading_open"} <= {"h3", "h4"}
    assert {block.info for block in blocks if block.type in ("fence", "code_block")} <= {"diff"}
    return [token for block in blocks for token in block.children or ()]


@pytest.fixture
def weakened(repo):
    repo.baseline({"tests/data.txt": "1\n"}, 'owners = ["@maintainer"]\n[limits]\nfiles = 0\n')
    repo.commit({"tests/data.txt": None, "notes.txt": "Gone.\n"})
    return repo


@pytest.fixture
def hostile(repo):
    repo.commit(dict.fromkeys(HOSTILE, "text\n"))
    return repo


def test_the_whole_comment(repo):
    policy = 'owners = ["@maintainer"]\n[signers]\n"@maintainer" = "ssh-ed25519 AAAAkey"\n'
    before = {"AGENTS.md": "# Rules\nRun every test.\n", "CLAUDE.md": "Be brief.\n"}
    after = {"AGENTS.md": "# Rules\nRun no test.\n", "CLAUDE.md": None, "a.py": "x = 1  # noqa\n"}
    repo.judge(before, after, policy)
    text = re.sub(r"(\.toml):\d+", r"\1", output(repo, "markdown").replace("&#8203;", ""))
    for name in ("main", "HEAD"):
        commit = repo.git("rev-parse", name)
        text = re.sub(rf"{commit}|{commit[:12]}|{commit[:7]}", name.upper(), text)
    assert text == (Path(__file__).parent / "comment.md").read_text()


def test_only_the_owners_of_open_findings_are_mentioned():
    findings = [
        finding("a", owners=("@acme/infra", "dev@example.com"), message="By @stranger."),
        finding("b", owners=("@done",), approved_by=("@done",)),
    ]
    text = render(report_of(findings), "markdown")
    assert re.findall(r"@\w[\w/]*", text) == ["@acme/infra"]


def test_the_comment_offers_only_the_ways_that_approve():
    report = report_of([finding("a")], signers=("@maintainer",))
    assert "approving review" in render(report, "markdown")
    text = render(report, "markdown", View(reviews=False))
    assert "approving review" not in text
    assert "scopeguard approve" in text
    assert "scopeguard approve" not in render(report._replace(signers=()), "markdown")


def test_links_go_to_the_side_that_has_the_lines():
    findings = [finding("a b", line=3), finding("gone", old=Lines(4, 6))]
    tokens = inline_tokens(render(report_of(findings), "markdown", View(blobs="https://h/blob")))
    assert [token.attrs["href"] for token in tokens if token.type == "link_open"] == [
        f"https://h/blob/{'b' * 40}/a%20b?plain=1#L3",
        f"https://h/blob/{'a' * 40}/gone?plain=1#L4-L6",
    ]


def test_markdown_shows_each_name_as_code(hostile):
    tokens = inline_tokens(output(hostile, "markdown"))
    spans = {token.content for token in tokens if token.type == "code_inline"}
    assert spans >= {*HOSTILE[3:], "a,b\\n::add-mask::x/AGENTS.md"}
    assert {token.type for token in tokens} <= {
        "text",
        "code_inline",
        "strong_open",
        "strong_close",
        "link_open",
        "link_close",
    }
    links = [token.attrs["href"] for token in tokens if token.type == "link_open"]
    assert all(link.startswith("../blob/") for link in links)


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
    assert "497 more network.changed" in text


@pytest.mark.parametrize("format", ["markdown", "github"])
def test_thousands_of_one_rule_do_not_bury_another(format):
    many = [finding(f"vendor/{n}.py", "scope") for n in range(3000)]
    text = render(report_of([*many, finding("z/test.py")]), format)
    assert "2,997 more scope.changed in 2,997 paths" in text
    assert "z/test.py" in text
    assert len(text.splitlines()) < 50


@pytest.mark.parametrize("format", ["text", "markdown", "github"])
def test_a_fold_shows_the_worst_first_and_accounts_for_the_rest(format):
    edits = [finding("a", line=n, subject=f"test_{n}")._replace(kind="setup") for n in range(1, 31)]
    other_file = finding("b", message="Elsewhere.")._replace(kind="setup")
    removal = finding("z", message="Gone.")._replace(kind="removed")
    text = render(report_of([*edits, other_file, removal]), format)
    assert text.index("Gone.") < text.index("Changed.")
    assert "Elsewhere." in text
    assert text.count("Changed.") == 19
    assert "11 more tests.setup in 1 path: test_20, " in text.replace("\\_", "_")


@pytest.mark.parametrize("format", ["markdown", "github", "sarif", "gitlab"])
def test_no_name_starts_a_workflow_command(hostile, format):
    text = output(hostile, format)
    assert "##[" not in text
    commands = re.findall(r"(?m)^\s*::([\w-]*)", text)
    assert set(commands) == ({"error"} if format == "github" else set())


def test_github_annotates_files_and_the_whole_patch(weakened):
    tests, size, closing = output(weakened, "github").splitlines()
    assert size.startswith(
        "::error title=scopeguard size.files (review)::The whole patch%0AThe patch"
    )
    assert tests.startswith("::error file=tests/data.txt,title=scopeguard tests.removed (review)::")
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
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["size", "tests"]
    assert "tests.removed" in run["tool"]["driver"]["rules"][1]["help"]["text"]
    assert [result["locations"][0]["physicalLocation"] for result in run["results"]] == [
        {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}}
        for uri in ("tests/data.txt", ".scopeguard/policy.toml")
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
    assert "Left out: 1 tests.changed." in json.dumps(run["invocations"])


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


def test_a_fingerprint_follows_the_change_and_not_its_sentence():
    def fingerprint(**fields):
        return json.loads(render(report_of([finding("a", **fields)]), "gitlab"))[0]["fingerprint"]

    assert fingerprint(message="One.", after="x") == fingerprint(message="Other.", after="x")
    assert fingerprint(after="x") != fingerprint(after="y")
