"""Runs the manual: every ```console block of a page, in order, in one shell.

`$` starts a command and `>` continues it. The lines after are its output, in which `...`
stands for any text. Object ids are masked. A page starts in an empty directory.
"""

import json
import re
from pathlib import Path

import pytest
import yaml
from harness import Repo, environment, skip_without_openssh

from scopeguard.policy.terms import GROUP_KINDS
from scopeguard.rules.registry import RULES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
END = "--- end of command ---"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def steps(page):
    for block in blocks(page, "console"):
        for step in re.split(r"(?m)^\$ ", block)[1:]:
            command, output = re.fullmatch(r"(.*\n(?:>.*\n)*)((?s:.*))", step).groups()
            yield re.sub(r"(?m)^> ?", "", command), output


def masked(text):
    text = re.sub(r"\b[0-9a-f]{7,64}\b", "<id>", text)
    return re.sub(r"(?m)[ \t]+$", "", text).strip()


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_commands_print_what_the_page_shows(page, tmp_path):
    shown = list(steps(page))
    skip_without_openssh(str(shown))
    # The marker keeps each command's exit code, for a following `echo $?`.
    marker = f'code=$?; echo "{END}"; (exit $code)\n'
    (tmp_path / "page.sh").write_text("exec 2>&1\n" + "".join(c + marker for c, _ in shown))
    (tmp_path / "empty").mkdir()
    done = Repo(tmp_path / "empty", environment(tmp_path)).call("bash", tmp_path / "page.sh")
    outputs = done.stdout.split(END + "\n")[:-1]
    assert len(outputs) == len(shown), done.stdout
    for (command, expected), output in zip(shown, outputs, strict=True):
        pattern = ".*".join(map(re.escape, masked(expected).split("...")))
        if not re.fullmatch(pattern, masked(output), re.DOTALL):
            assert masked(output) == masked(expected), command


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "toml")], ids=lambda p: p.name)
def test_policies_and_tasks_shown_are_valid(page, repo):
    for block in blocks(page, "toml"):
        name = "tasks/shown.toml" if re.search(r"(?m)^intent\b", block) else "policy.toml"
        repo.write({f".scopeguard/{name}": block})
        done = repo.run("explain")
        assert done.returncode == 0, done.stderr
        repo.write({f".scopeguard/{name}": None})


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
            assert anchor in anchors, f"{path}#{anchor}"


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert linked == {page.name for page in (ROOT / "docs").glob("*.md")}


def test_each_rule_has_its_kinds_and_an_example():
    page = (ROOT / "docs/rules.md").read_text()
    sections = dict(re.findall(r"^## `(.*?)`\n(.*?)(?=^## |\Z)", page, re.DOTALL | re.MULTILINE))
    assert sections.keys() == RULES.keys()
    for rule, text in sections.items():
        assert re.search(rf"(?m)^  (block|review|note) +{rule}\.", text), rule
        assert "\nReady for review" in text, rule
        linked = re.findall(r"\]\(([\w-]+\.md)", text)
        text += "".join((ROOT / "docs" / name).read_text() for name in linked)
        for kind in RULES[rule].kinds.keys() - GROUP_KINDS.keys():
            assert f"{kind}`" in text, (rule, kind)


@pytest.mark.parametrize(("change", "code"), [({"README.md": "x"}, 0), ({"AGENTS.md": "x"}, 1)])
def test_the_gitlab_job(repo, change, code):
    job = yaml.safe_load(blocks(ROOT / "docs/gates.md", "yaml")[0])["scopeguard"]
    env = {"CI_COMMIT_SHA": repo.commit(change), "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"}
    clone = repo.clone("runner", "--single-branch")
    assert clone.call("bash", "-ec", "\n".join(job["script"]), env=env).returncode == code
    assert len(json.loads((clone.path / "code-quality.json").read_text())) == code
