"""A full disk, a closed pipe and Ctrl-C end cleanly, and never with exit 0."""

import os
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest


def start(repo, *words, **options):
    options = {"stderr": subprocess.PIPE, "env": repo.env} | options
    # A shell starts background jobs, such as this test run, deaf to Ctrl-C.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(["scopeguard", *words], cwd=repo.path, preexec_fn=hear, **options)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_the_report(repo):
    done = repo.call("bash", "-c", "scopeguard diff main..HEAD >/dev/full")
    assert (done.returncode, done.stderr) == (2, "scopeguard: No space left on device.\n")


def test_a_full_disk_leaves_the_policy_as_it_was(repo):
    policy = "# Ours.\n" * 1000
    repo.write({".scopeguard/policy.toml": policy})
    done = repo.call("bash", "-c", "ulimit -f 1; scopeguard init --signer 'ssh-ed25519 AAAAkey'")
    assert (done.returncode, "Cannot write" in done.stderr) == (2, True)
    assert [f.read_text() for f in (repo.path / ".scopeguard").iterdir()] == [policy]


def test_no_room_for_scratch_objects(repo):
    repo.write({"AGENTS.md": "x"})
    done = repo.call("bash", "-c", "ulimit -f 0; scopeguard diff main")
    assert (done.returncode, "internal error" in done.stderr) == (2, False)


def test_a_closed_pipe(repo):
    repo.commit({"AGENTS.md": "x"})
    reading, writing = os.pipe()
    os.close(reading)
    process = start(repo, "diff", "main..HEAD", stdout=writing)
    assert (process.wait(60), process.stderr.read()) == (2, b"")


def test_closed_output(repo):
    assert repo.call("bash", "-c", "scopeguard diff main..HEAD >&- 2>&-").returncode == 2


def test_without_git_the_cause_is_named(repo):
    scripts = repo.env["PATH"].split(os.pathsep)[0]
    repo.commit({"README.md": "x"})
    assert repo.diff(env={"PATH": scripts}).verdict == "ready"  # commits need only libgit2
    assert "Install git" in repo.refusal("diff", "main", env={"PATH": scripts})


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_removes_the_scratch_directory(repo, tmp_path, interrupt):
    scratch = tmp_path / "tmp"
    scratch.mkdir()
    repo.write({".git/info/grafts": ""})  # so that a scratch directory is made at once
    os.mkfifo(tmp_path / "policy")
    env = repo.env | {"TMPDIR": str(scratch)}
    process = start(repo, "diff", "main..HEAD", "--policy", tmp_path / "policy", env=env)
    with (tmp_path / "policy").open("w"):  # returns once the command is reading
        time.sleep(0.1)
        assert list(scratch.iterdir())
        process.send_signal(interrupt)
        assert (process.wait(60), process.stderr.read()) == (130, b"scopeguard: Interrupted.\n")
    assert not list(scratch.iterdir())
