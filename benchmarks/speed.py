"""Times the installed command against its floor: speed.py REPOSITORY... [--runs N] [-k WORD].

Run it with the Python that scopeguard is installed in, on repositories from make_repo.py.
The floor is the import of pygit2, pathspec and click, plus git's own answer to the question.
"""

import argparse
import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

from timing import IMPORTS, SCOPEGUARD, git, medians, megabytes

MARKERS_OFF = """
allow = ["src/", "tests/"]
levels = { suppression = "off", network = "off", tampering = "off" }
"""


@contextmanager
def edited(repo, count):
    files = [repo / name for name in git(repo, "ls-files", "src").split("\n")[:count]]
    originals = [file.read_bytes() for file in files]
    try:
        for file in files:
            file.write_bytes(file.read_bytes() + b"x = 1\n")
        yield
    finally:
        for file, original in zip(files, originals, strict=True):
            file.write_bytes(original)
        git(repo, "update-index", "-q", "--refresh")


def cases(repo, scratch):
    """Each case: its name, our arguments, git's, the exit code to expect, and standard input."""
    (scratch / "off.toml").write_text(MARKERS_OFF)
    off = ["--policy", str(scratch / "off.toml")]

    def diff(branch, *options, code=0, name=""):
        floor = ["diff", "--no-renames", "--name-only", "main", branch]
        return f"{branch}{name}", ["diff", f"main..{branch}", *options], floor, code, b""

    yield diff("small")
    yield diff("cheat", code=1)
    for branch in ("large", "moves"):
        yield diff(branch, *off, name=", markers off")
        yield diff(branch)
    yield diff("large", *off, "--format", "json", name=", markers off, json")
    for format in ("text", "json", "markdown", "sarif", "github", "gitlab"):
        options = [*off, "--allow", "docs/", "--format", format]
        yield diff("large", *options, code=1, name=f", every file a finding, {format}")

    source = repo / git(repo, "ls-files", "src").split("\n")[0]
    edit = {"file_path": str(source), "old_string": "return", "new_string": "return 1 +"}
    event = {"hook_event_name": "PreToolUse", "cwd": str(repo), "tool_name": "Edit"}
    payload = json.dumps(event | {"tool_input": edit | {"replace_all": True}}).encode()
    yield "before-edit hook", ["hook", "claude"], None, 0, payload
    push = f"{git(repo, 'rev-parse', 'main')} {git(repo, 'rev-parse', 'small')} refs/heads/main\n"
    hook = ["hook", "pre-receive", "--branch", "main"]
    yield "pre-receive, small", hook, diff("small")[2], 0, push.encode()
    yield "explain a path", ["explain", str(source)], ["ls-files", "--stage"], 0, b""
    with edited(repo, 10):
        yield "work tree, 10 edits", ["diff", "main"], ["status"], 0, b""
        yield "index", ["diff", "--staged"], ["diff", "--cached", "--name-only", "main"], 0, b""


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("repositories", nargs="+", type=lambda word: Path(word).resolve())
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("-k", default="")
    options = parser.parse_args()
    print("| Files | Work | ms | Imports | git | Times the floor | MB |\n" + "|---" * 7 + "|")
    for repo in options.repositories:
        files = round(git(repo, "ls-files").count("\n"), -2)
        with tempfile.TemporaryDirectory() as scratch:
            for name, ours, gits, code, stdin in cases(repo, Path(scratch)):
                if options.k not in name:
                    continue
                commands = {"ours": [SCOPEGUARD, *ours], "imports": IMPORTS}
                commands |= {"git": ["git", *gits]} if gits else {}
                times = medians(commands, repo, options.runs, stdin)
                us, imports, git_ms = times["ours"], times["imports"].ms, times.get("git", [0])[0]
                assert us.code == code, f"{name}: exit {us.code}"
                ratio = us.ms / (imports + git_ms)
                row = f"{us.ms:,.0f} | {imports:.0f} | {git_ms:.0f} | {ratio:.2f}"
                peak = megabytes(commands["ours"], repo, stdin)
                print(f"| {files:,} | {name} | {row} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
