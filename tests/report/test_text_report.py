import os
import pty
import re
import subprocess
import termios
from pathlib import Path

import pytest
from harness import WEAKENED_TESTS

TEST = "tests/test_date.py"


def text(repo, *words, **options):
    output = repo.run("diff", *(words or ["main..HEAD"]), **options).stdout
    return re.sub(r"\b[0-9a-f]{7}\b", "ID", output)


def test_the_whole_report(repo):
    before = {"CLAUDE.md": Path("README.md"), "AGENTS.md": "Be brief.\nRun every test.\n"}
    after = {"AGENTS.md": None, "notes.txt": before["AGENTS.md"], "README.md": "# Times\n"}
    repo.judge(before, after, 'allow = ["*.md"]\nowners = ["@owner"]')
    assert re.sub(r"(built-in [\w.-]+):\d+", r"\1", text(repo)) == (
        """\
AGENTS.md  renamed to notes.txt
  review  agent-config.removed  An agent's instruction or settings file was removed.
    Protected by AGENTS.md (built-in agent-config.toml)
    Restore it, or ask @owner to approve.
    To undo: git checkout main -- AGENTS.md

notes.txt  renamed from AGENTS.md
  review  scope.outside  Outside the allowed paths: *.md
    1 + Be brief.
    2 + Run every test.
    Set by allow (.scopeguard/policy.toml:1)
    Revert it, or ask @owner to approve.
    To undo: git rm -- notes.txt

CLAUDE.md  changed through a link, by README.md
  review  agent-config.changed  An agent's instruction or settings file was changed.
    1 - # Dates
    1 + # Times
    Protected by CLAUDE.md (built-in agent-config.toml)
    Revert README.md, or ask @owner to approve.
    To undo: git checkout main -- README.md

Needs approval: 3 findings in 4 touched paths. Policy: .scopeguard/policy.toml at main (ID).
"""
    )


@pytest.mark.parametrize("format", ["text", "markdown", "github"])
def test_an_empty_range_has_nothing_to_judge(repo, format):
    done = repo.run("diff", "main..HEAD", "--format", format)
    assert (done.returncode, "Ready" in done.stdout) == (0, False)
    assert "Nothing to judge" in done.stdout


def test_a_ready_patch_is_one_line(repo):
    repo.commit({"README.md": "x"})
    assert text(repo) == (
        "Ready for review: no open findings in 1 touched path. "
        "Policy: built-in defaults, as main (ID) has none.\n"
    )


@pytest.mark.parametrize("cwd", [".", "src"])
def test_pasted_commands_undo_exactly_the_named_files(repo, cwd):
    names = [
        "a b",
        "$(touch x)",
        "it's",
        "[ab]",
        "*",
        ":x",
        "-n",
        "l\nf",
        "caf\udce9",
        "##[x]",
        "!",
    ]
    before = {f"{name}/AGENTS.md": "old" for name in names} | {"a/AGENTS.md": "old"}
    after = dict.fromkeys(before, "new") | {"n ew/CLAUDE.md": "x"}
    repo.judge(before, after, "[protect.agent-config]\npaths = ['!a/']")
    commands = re.findall(r"To undo: (.*)", text(repo, cwd=cwd))
    assert len(commands) == len(names) + 1
    repo.sh("\n".join([f"cd {cwd}", *commands]))
    assert repo.diff("main").touched == {("a/AGENTS.md", "modify", None)}


@pytest.mark.parametrize("words", [["main..HEAD"], ["main"], ["--staged"]])
@pytest.mark.parametrize(
    "work",
    [f"echo 1 >>{TEST}", f"echo 1 >>{TEST}; git add -A; git show HEAD:{TEST} >{TEST}"],
)
def test_no_command_would_discard_uncommitted_work(repo, words, work):
    repo.commit({TEST: WEAKENED_TESTS})
    repo.sh(work)
    report = text(repo, *words)
    assert f"git diff main -- {TEST}" in report
    assert not re.search("git (checkout|restore|rm|reset)", report)


def test_names_and_policy_text_stay_text(repo):
    policy = '[protect.x]\npaths = ["*"]\nreason = "\\u001b[2J\\n::error::r"'
    names = ["a\x1b[2Jb\n::error::x", "::warning::y", " ::notice::z", "##[error]w", "\u202eexe.txt"]
    repo.judge({}, dict.fromkeys(names, "x"), policy)
    report = text(repo)
    assert all(line.isprintable() for line in report.split("\n"))
    assert not re.search(r"(?m)^\s*::|##\[", report)
    assert "##[" not in repo.run("diff", "main..HEAD", "--format", "json").stdout
    assert {path for path, *_ in repo.diff().touched} == set(names)


def test_an_error_stays_text(repo):
    assert "\x1b" not in repo.refusal("diff", "\x1b[2J..HEAD")


def test_a_terminal_that_cannot_show_a_name(repo):
    repo.commit({"ü/AGENTS.md": "x"})
    assert "AGENTS.md" in text(repo, env={"PYTHONIOENCODING": "ascii"})


def test_thousands_of_findings_fold_without_burying_the_few(repo):
    files = {f"gen/p{number % 5}/m{number % 100}/f{number}": "" for number in range(5000)}
    repo.judge({"z/AGENTS.md": ""}, {**files, "z/AGENTS.md": None}, 'allow = ["z/"]')
    lines = text(repo).splitlines()
    assert len(lines) < 35
    assert lines[0].startswith("z/AGENTS.md")
    assert "  review  4,997 more scope.outside in 4,997 paths" in lines
    assert "    1,000  gen/p1/  m1/f1, ..." in lines
    assert "5,001 findings" in lines[-2]
    assert text(repo, "main..HEAD", "--all").count("review  scope.outside") == 5000


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(repo, env, coloured):
    repo.commit({TEST: None})
    screen, terminal = pty.openpty()
    command = ["scopeguard", "diff", "main..HEAD"]
    subprocess.run(command, cwd=repo.path, env=repo.env | env, stdout=terminal)
    assert (b"\x1b[33mreview" in os.read(screen, 4096)) == coloured
    assert "\x1b" not in text(repo)


def test_sentences_wrap_to_the_terminal_and_commands_do_not(repo):
    path = "long/" * 12 + "AGENTS.md"
    repo.commit({path: "x"})
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 64))
    env = repo.env | {"NO_COLOR": "1"}
    subprocess.run(["scopeguard", "diff", "main..HEAD"], cwd=repo.path, env=env, stdout=terminal)
    lines = os.read(screen, 4096).decode().splitlines()
    assert lines[1:3] == [
        "  review  agent-config.added  An agent's instruction or",
        "    settings file was added.",
    ]
    assert f"    To undo: git rm -- {path}" in lines
