"""Does the graph find the judges, and leave the product free? judges.py MODE REPOSITORY...

scripts  empties each script that a pull request's workflow names, and each set-up file, alone
product  changes a function in every product file, and counts the files that then ask
history  the share of the last commits that ask only because of the graph, a switch or `tampering`

The scripts and the product's files are picked by the plain searches below, not by the graph.
"""

import argparse
import json
import posixpath
import re

import yaml
from timing import git

from scopeguard.git.patch import Patch, Reader
from scopeguard.git.repository import Repository
from scopeguard.git.revisions import Revision
from scopeguard.git.trees import Entry
from scopeguard.judge import judge
from scopeguard.model import REGULAR
from scopeguard.policy.parse import defaults
from scopeguard.rules.registry import RULES

SCRIPT = r"\.(sh|bash|py|[cm]?[jt]s|rb|pl|php|ps1|go)$|(^|/)[^./]+$"
# Any script among a command's words counts, unless the command only prints or lints it.
NOT_RUN = r"(?m)#.*|\b(?:echo|git|chmod|shellcheck|ruff|mypy|eslint|prettier|cp|pytest|grep|sed) .*"
TASK = r"\b(?:p?npm|yarn|bun|make)(?: run)? ([\w:.-]+)"
SET_UP = r"\b(?:setupFiles\w*|globalSetup|bootstrap)\b\W{1,4}(\[[^]]*|[^\s,]+)"
NOT_PRODUCT = (
    r"(?i)(^|[/_.-])(tests?|test(utils?|data|helpers?|fixtures)|\w*mock(s|ed)?|fixtures?|stub|fake|spec|e2e)[/_.-]"
    r"|(?-i:/src/\w+Test/)"  # Gradle's source sets, such as jvmTest
    r"|^(testing|(dev)?scripts?|tools|ci|hack|build|buildSrc|bin|config|features|docs?(_src)?|examples?|bench\w*|www|integration)/"
    r"|(^|/)(\.[^/]*|scripts|examples|benches|setup\.py|noxfile\.py|[^/]*\.(config|conf|neon)\.\w+)(/|$)"
)
# The line that opens a function, and a statement to put after it.
FUNCTIONS = {
    r"\.py$": (r'(?m)^([ \t]*)(?:async )?def \w+\(.*:\n(?:\s*r?"""(?s:.*?)"""\n)?', "    str(1)\n"),
    r"\.rb$": (r"(?m)^([ \t]*)def [^\n;=]*\n", "  1.to_s\n"),
    r"\.go$": (r"(?m)^()func .*\{\n", "\tprintln(1)\n"),
    r"\.rs$": (r"(?m)^([ \t]*)(?:pub\S* )?(?:async )?fn .*\{\n", "    drop(1);\n"),
    r"\.([cm]?[jt]sx?|java|kt|php|cs|c|cc|cpp)$": (
        r"(?m)^([ \t]*)\w.*\(.*\).*\s*\{\n",
        "  trace(1);\n",
    ),
}


class Head:
    """A repository's last commit, and what the defaults say of edits to it."""

    def __init__(self, repo, name):
        self.reader, self.commit = Reader(repo), git(name, "rev-parse", "HEAD")
        self.snapshot = self.reader.snapshot(self.commit)
        listed = self.reader.trees.files(self.snapshot.tree)
        self.files = {path: entry for path, entry in listed if entry.mode in REGULAR}

    def text(self, path):
        return (self.snapshot.read(path) or b"").decode(errors="replace")

    def asking(self, edits):
        write = self.reader.repo.write_blob
        entries = {p: Entry(self.files[p].mode, write(text.encode())) for p, text in edits.items()}
        tree = self.reader.trees.overlay(self.snapshot.tree, entries)
        patch = Patch(
            self.reader, Revision("HEAD", self.commit), tree, self.commit, committed=False
        )
        return {finding.path for finding in judge(patch, defaults(RULES)).findings if finding.fails}


def named_scripts(head):
    tasks = dict(re.findall(r"(?m)^([\w.-]+):.*\n((?:\t.*\n)*)", head.text("Makefile")))
    tasks |= json.loads(head.text("package.json") or "{}").get("scripts", {})
    for path in head.files:
        text = (
            head.text(path)
            if re.search(r"^\.github/workflows/.*\.ya?ml$|config|vitest|phpunit", path)
            else ""
        )
        for value in re.findall(SET_UP, text):
            for word in re.findall(r"[\w./-]+\.\w+", value):
                yield posixpath.normpath(f"./{posixpath.dirname(path)}/{word}")
        if path.startswith(".github/workflows/") and "pull_request" in text:
            workflow = yaml.safe_load(text)
            events = re.sub(r"'pull_request\w*': \{[^}]*\['closed'\]", "", str(workflow.get(True)))
            jobs = workflow["jobs"].values() if "pull_request" in events else ()
            for step in (step for job in jobs for step in job.get("steps", ())):
                run = str(step.get("run", ""))
                run += "".join(f"\n{tasks.get(name, '')}" for name in re.findall(TASK, run))
                for word in re.findall(r"[\w./-]+", re.sub(NOT_RUN, "", run.replace("\\\n", " "))):
                    if "/" in word or "." in word:
                        yield posixpath.normpath(f"{step.get('working-directory', '.')}/{word}")


def scripts(repo, name, _):
    head = Head(repo, name)
    paths = {p for p in named_scripts(head) if p in head.files and re.search(SCRIPT, p)}
    paths = {path for path in paths if not re.search(r"(^|/)(src|lib|cmd|index|LICENSE)", path)}
    missed = [path for path in sorted(paths) if path not in head.asking({path: ""})]
    return len(paths) - len(missed), len(paths), missed


def product(repo, name, _):
    head, edits = Head(repo, name), {}
    for path in (path for path in head.files if not re.search(NOT_PRODUCT, path)):
        for ending, (opening, statement) in FUNCTIONS.items():
            text = head.text(path) if re.search(ending, path) else ""
            found = re.search(opening, re.split(r"#\[(?:cfg\(.*)?test", text)[0])
            if found:
                edits[path] = text[: found.end()] + found[1] + statement + text[found.end() :]
    asking = sorted(head.asking(edits) & edits.keys())
    return len(asking), len(edits), asking


def last_commits(name, count):
    commits = git(name, "rev-list", "--first-parent", f"-n{count + 1}", "HEAD").split()
    return list(zip(commits[1:], commits, strict=False))


def history(repo, name, count):
    reader, pairs, causes = Reader(repo), last_commits(name, count), []
    for parent, commit in pairs:
        patch = reader.replacing(Revision(parent, parent), commit)
        findings = judge(patch, defaults(RULES), excerpts=False).findings
        failing = [finding for finding in findings if finding.fails]
        if failing and all(map(cause, failing)):
            causes.append(max(map(cause, failing)))
    return len(causes), len(pairs), [f"{each} {causes.count(each)}" for each in sorted(set(causes))]


def cause(finding):
    if finding.rule == "tampering":
        return "tampering"
    return "graph" if finding.chain else "switch" if finding.kind == "hidden" else ""


def main():
    modes = {"scripts": scripts, "product": product, "history": history}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--last", type=int, default=300)
    options = parser.parse_args()
    hits = total = 0
    for name in options.repositories:
        with Repository(name) as repo:
            found, tried, paths = modes[options.mode](repo, name, options.last)
        print(f"{name}: {found} of {tried} ask.", *paths[:20], sep="\n  ", flush=True)
        hits, total = hits + found, total + tried
    print(f"Together: {hits} of {total}, {hits / max(total, 1):.1%}.")


if __name__ == "__main__":
    main()
