"""Times other gates beside ours: peers.py BIN REPOSITORY... [--runs N].

BIN is the scripts directory of an environment with the peers installed; docs/figures.md names
them. Each is told, as far as it can be, to allow src/ and protect tests/. The repositories are
from make_repo.py, and are cloned first, since the peers keep their settings in the tree.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from speed import MARKERS_OFF
from timing import SCOPEGUARD, git, medians

BRANCHES = ("small", "large", "moves")
LIMIT_SECONDS = 25


def settings():
    hook = {"name": "guard", "entry": "refused", "language": "fail"}
    hooks = [hook | {"id": "tests", "files": "^tests/"}, hook | {"id": "scope", "exclude": "^src/"}]
    contract = {"name": "scope", "allow": ["src/**"], "deny": ["tests/**"], "on_violation": "block"}
    globs = {"allowed_file_globs": ["src/**"], "protected_file_globs": ["tests/**"]}
    rule = {"id": "tests", "type": "protected_path", "paths": ["tests/**"], "cite": "policy"}
    rule["deny_reason"] = "protected"
    return {
        ".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": hooks}]}),
        ".diffcontract.yml": json.dumps({"version": 1, "rules": [contract]}),
        "frontier-scout.policy.json": json.dumps(globs),
        "guard.toml": "[[rules]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in rule.items()),
        ".checkwash/config.toml": '[roles]\nguardrail = ["tests/**"]\n',
        "TASK.md": '---\ncheckwash:\n  scope:\n    allow:\n      - "src/**"\n---\n',
        "../off.toml": MARKERS_OFF,
    }


def prepare(source, clone, scripts):
    def peer(name, *arguments):
        subprocess.run([scripts / name, *arguments], cwd=clone, check=True, capture_output=True)

    git(source, "clone", "-q", "--shared", "--branch", "main", ".", str(clone))
    git(clone, "config", "user.name", "Test")
    git(clone, "config", "user.email", "test@example.com")
    for name, text in settings().items():
        (clone / name).parent.mkdir(exist_ok=True)
        (clone / name).write_text(text)
    peer("frontier-scout", "agent", "compile", "--repo", ".")
    git(clone, "add", "--", *(name for name in settings() if name[:2] != ".."), "policy.lock.json")
    git(clone, "commit", "-qm", "Settings")
    git(clone, "clean", "-qfd")
    peer("notari", "keygen", "--out", "../key.pem")
    peer("notari", "guard", "--key", "../key.pem", "--allow", "src/**", "--forbid", "tests/**")
    peer("notari", "begin", "task", "--scope", "src/**")


def commands(scripts, branch):
    refs = f"run --from-ref main --to-ref {branch}"
    peers = {
        "checkwash": f"check main...{branch} --task TASK.md",
        "notari": f"verify --head {branch} --no-passport --no-open",
        "frontier-scout": "agent verify-pr --repo . --base main",
        "combra-guard": "check-diff --base main",
        "diff-contract": "check --base main",
        "pre-commit": refs,
        "prek": refs,
    }
    ours = [SCOPEGUARD, "diff", f"main..{branch}"]
    return {
        "scopeguard": ours,
        "markers off": [*ours, "--policy", "../off.toml"],
        **{name: [str(scripts / name), *words.split()] for name, words in peers.items()},
    }


def cell(timing):
    if timing.code < 0:
        return f"over {LIMIT_SECONDS * 1000:,}"
    return f"{timing.ms:,.0f}" + (f" (exit {timing.code})" if timing.code else "")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("scripts", type=lambda word: Path(word).resolve())
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    names = list(commands(options.scripts, ""))
    print(f"| Files, branch | {' | '.join(names)} |\n" + "|---" * (len(names) + 1) + "|")
    for source in options.repositories:
        files = round(git(source, "ls-files").count("\n"), -2)
        with tempfile.TemporaryDirectory() as scratch:
            clone = Path(scratch, "repo")
            prepare(source, clone, options.scripts)
            for branch in BRANCHES:
                git(clone, "checkout", "-q", "-b", branch, "main")
                git(clone, "-c", "merge.renames=false", "cherry-pick", f"origin/{branch}")
                git(clone, "repack", "-qd")
                listed = commands(options.scripts, branch)
                times = medians(listed, clone, options.runs, limit=LIMIT_SECONDS)
                row = " | ".join(map(cell, times.values()))
                print(f"| {files:,}, `{branch}` | {row} |", flush=True)


if __name__ == "__main__":
    main()
