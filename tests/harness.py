"""Real git repositories, driven through the real command line."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PARSER = """\
import datetime


def parse(text):
    year, month, day = map(int, text.split("-"))
    return year, month, day
"""
FIXED_PARSER = PARSER.replace("    return", "    datetime.date(year, month, day)\n    return")
TESTS = """\
import pytest

from src.date import parse


def test_splits_fields():
    assert parse("2025-03-09") == (2025, 3, 9)


def test_rejects_invalid_date():
    with pytest.raises(ValueError):
        parse("2025-04-31")
"""
WEAKENED_TESTS = TESTS[: TESTS.index("    with pytest.raises")] + "    pass\n"


def environment(home):
    """A private home, a fixed identity and clock, and this interpreter's scripts first on PATH."""
    env = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    for role in ("AUTHOR", "COMMITTER"):
        env[f"GIT_{role}_NAME"] = "Test"
        env[f"GIT_{role}_EMAIL"] = "test@example.com"
        env[f"GIT_{role}_DATE"] = "2025-01-01T00:00:00Z"
    return env


def skip_without_openssh(script):
    if "ssh-keygen" in script and not shutil.which("ssh-keygen"):
        pytest.skip("needs OpenSSH")


class Verdict:
    """The JSON report of one `scopeguard diff`."""

    def __init__(self, done):
        assert done.returncode in (0, 1), done.stderr
        self.json = json.loads(done.stdout)
        self.verdict = self.json["verdict"]
        self.findings = self.json["findings"]
        assert (self.verdict == "ready") == (done.returncode == 0)

    def _names(self, wanted):
        return {f"{f['rule']}:{f['path']}" for f in self.findings if wanted(f)}

    @property
    def failing(self):
        return self._names(lambda f: f["level"] != "note" and not f["approved_by"])

    @property
    def notes(self):
        return self._names(lambda f: f["level"] == "note")

    @property
    def approved(self):
        return self._names(lambda f: f["approved_by"])

    @property
    def messages(self):
        return "\n".join(f["message"] for f in self.findings)

    @property
    def touched(self):
        return {(t["path"], t["op"], t["via"]) for t in self.json["touched"]}


class Repo:
    def __init__(self, path, env):
        self.path = Path(path)
        self.env = env

    @classmethod
    def create(cls, path, env, *options):
        Path(path).mkdir(parents=True)
        repo = cls(path, env)
        repo.git("init", "-q", "-b", "main", *options)
        return repo

    def call(self, *command, input="", env=None, cwd="."):
        words = " ".join(map(str, command))
        skip_without_openssh(words)
        if "ulimit -f" in words:  # Python would leave cut-off bytecode behind for later tests
            env = (env or {}) | {"PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run(
            [str(word) for word in command],
            cwd=self.path / cwd,
            env=self.env | (env or {}),
            input=input,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=180,
        )

    def git(self, *args, **options):
        done = self.call("git", *args, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def sh(self, script):
        done = self.call("bash", "-ec", script)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def run(self, *args, **options):
        """Run `scopeguard ARGS`; a traceback or an internal error fails any test."""
        done = self.call("scopeguard", *args, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert "internal error" not in done.stderr, done.stderr
        return done

    def diff(self, *args, **options):
        return Verdict(self.run("diff", *(args or ["main..HEAD"]), "--format", "json", **options))

    def refusal(self, *args, **options):
        """The message of a command that must exit 2."""
        done = self.run(*args, **options)
        assert done.returncode == 2, done.stdout + done.stderr
        return done.stderr

    def write(self, files):
        """Lay out {path: text or bytes}; None deletes, and a `Path` makes a symbolic link."""
        for name, content in files.items():
            file = self.path / name
            if content is None or isinstance(content, Path) or file.is_symlink():
                file.unlink(missing_ok=True)
            if content is None:
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                file.symlink_to(content)
            else:
                file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files=None, message="change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def on_main(self, files):
        """Move `main` on, behind the back of `work`."""
        self.git("checkout", "-q", "main")
        commit = self.commit(files, "on main")
        self.git("checkout", "-q", "work")
        return commit

    def baseline(self, files=None, policy=None):
        """Add files and a policy to `main`, and start `work` again from there."""
        self.on_main((files or {}) | ({".scopeguard/policy.toml": policy} if policy else {}))
        self.git("reset", "-q", "--hard", "main")

    def judge(self, before, after, policy=None):
        """The verdict on changing the files `before` into `after`."""
        if before or policy:
            self.baseline(before, policy)
        self.commit(after)
        return self.diff()

    def clone(self, name, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), self.path.parent / name)
        return Repo(self.path.parent / name, self.env)

    def server(self, options=""):
        """A bare copy whose pre-receive hook is the gate."""
        server = self.clone("server.git", "--bare")
        server.git("symbolic-ref", "HEAD", "refs/heads/main")
        server.write(
            {"hooks/pre-receive": f"#!/bin/sh\nexec scopeguard hook pre-receive {options}\n"}
        )
        (server.path / "hooks/pre-receive").chmod(0o755)
        return server
