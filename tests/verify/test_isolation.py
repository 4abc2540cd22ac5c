"""The temporary copy is the candidate and nothing else, and a run leaves nothing behind."""

import hashlib
import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

FINDER = """\
import sys
from importlib.util import spec_from_file_location

class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "dates":
            return spec_from_file_location(name, {source!r} + "/dates/__init__.py")

sys.meta_path.append(Finder)
"""


def contents(directory):
    files = (file for file in directory.rglob("*") if file.is_file())
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


def virtual_environment(repo, place):
    """Its site-packages, and the variables that activate it."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", place], check=True)
    path = f"{place / 'bin'}{os.pathsep}{repo.env['PATH']}"
    return next(place.glob("lib/*/site-packages")), {"PATH": path}


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_checkout_is_neither_read_nor_written(repo, check, verify, tmp_path):
    check(
        "test ! -e stray; git tag made; git config a.b c; "
        "grep -q Dates README.md; rm -r src; chmod 500 tests"
    )
    repo.write({"stray": "", "README.md": "edited"})
    (tmp_path / "tmp").mkdir()
    before = contents(repo.path)
    assert "uncommitted changes" in verify(0, env={"TMPDIR": str(tmp_path / "tmp")})
    assert contents(repo.path) == before
    assert not list((tmp_path / "tmp").iterdir())
    assert "TMPDIR" in verify(2, env={"TMPDIR": str(repo.path / "src")})


@pytest.mark.parametrize("clone", [(), ("--depth=2",), ("--filter=blob:none",)], ids=str)
def test_the_copy_is_a_repository_of_its_own(repo, check, clone):
    check(
        "git diff-index --quiet HEAD; git ls-files | grep -q README; git log >/dev/null\n"
        "git describe | grep ^v1-; git rm -q README.md"
    )
    repo.git("tag", "-a", "-m", "One", "v1")
    repo.commit({"tests/test_date.py": None, "notes.md": ""})
    repo.git("config", "uploadpack.allowFilter", "true")
    fresh = repo.clone("fresh", *clone)
    in_a_hook = {"GIT_DIR": f"{fresh.path}/.git", "GIT_INDEX_FILE": f"{fresh.path}/.git/index"}
    done = fresh.run("verify", "v1..HEAD", env=in_a_hook)
    assert done.returncode == 0, done.stdout + done.stderr
    assert fresh.git("status", "--porcelain") == ""


@pytest.mark.parametrize("place", ["{junit}", '"{junit}"', "'{junit}'"])
def test_the_reports_path_may_hold_a_space(repo, check, verify, tmp_path, place):
    check(f"cp report.xml {place}", {"report.xml": '<testsuite><testcase name="a"/></testsuite>'})
    (tmp_path / "a b").mkdir()
    verify(0, env={"TMPDIR": str(tmp_path / "a b")})


def test_the_copy_is_the_merge_byte_for_byte(repo, check, verify):
    check("cmp tests/test_date.py same; test -e newer; test -x tool; test -L link")
    attributes = "tests/* export-ignore eol=crlf filter=empty\n"
    repo.write({"same": (repo.path / "tests/test_date.py").read_text(), "tool": ""})
    (repo.path / "tool").chmod(0o755)
    repo.commit({"link": Path("tool")})
    repo.on_main({"newer": ""})
    repo.commit({".gitattributes": attributes})
    repo.git("config", "filter.empty.smudge", "true")
    verify(0)


def test_a_link_out_of_the_copy_is_not_followed(repo, check, verify):
    check("test -e borrowed/date.py")
    repo.commit({"borrowed": repo.path / "src"})
    assert "Put back as the baseline has it: borrowed" in verify(1)


@pytest.mark.parametrize("name", ["..", ".git", ".GIT"])
def test_an_unsafe_path_is_not_written(repo, check, verify, tmp_path, name):
    check("true")
    rows = f"{repo.git('ls-tree', 'HEAD')}\n040000 tree {repo.git('rev-parse', 'HEAD:src')}\t{name}"
    commit = repo.git("commit-tree", "-p", "HEAD", "-m", "x", repo.git("mktree", input=rows))
    repo.git("update-ref", "HEAD", commit)
    assert "unsafe path" in verify(2)
    assert "unsafe path" in repo.refusal("diff", "main..HEAD", "--packet", tmp_path / "packet")


def test_only_named_variables_are_passed(check, verify, tmp_path):
    check(f'test -z "$SECRET"; test "$WANTED" = 1; test "$HOME" != {tmp_path}', env=["WANTED"])
    verify(0, env={"SECRET": "1", "WANTED": "1"})


def test_the_candidate_cannot_supply_the_runner(repo, check, verify):
    check("grep -q absent README.md")
    repo.write({"grep": "#!/bin/sh\n", "bin/grep": "#!/bin/sh\n"})
    repo.sh("chmod +x grep bin/grep")
    repo.commit()
    verify(1, env={"PATH": f".:{repo.path}/bin:{repo.env['PATH']}"})


@pytest.mark.parametrize(
    "install", ["pth", "finder", "links", "PYTHONPATH", "absolute", "script", "ordinary"]
)
def test_no_install_of_the_checkout_is_tested(repo, check, verify, tmp_path, install):
    venv, source = repo.path / ".venv", repo.path / "src"
    packages, env = virtual_environment(repo, venv)
    (packages / "dependency.py").touch()
    code = "import dependency, dates.kind; print('tested', dates.kind.KIND)"
    run = f'PYTHONPATH=. python -c "{code}"'
    if install == "finder":
        (packages / "finder.py").write_text(FINDER.format(source=str(source)))
        (packages / "dates.pth").write_text("import finder\n")
    elif install == "links":
        (packages / "dates").symlink_to(source / "dates")
    elif install == "ordinary":
        installed = {"dates/__init__.py": "", "dates/kind.py": "KIND = 'installed'\n"}
        about = {"RECORD": "".join(f"{path},,\n" for path in installed)}
        about["direct_url.json"] = json.dumps({"url": repo.path.as_uri(), "dir_info": {}})
        installed |= {f"dates-1.dist-info/{name}": text for name, text in about.items()}
        repo.write({packages / path: text for path, text in installed.items()})
    elif install == "PYTHONPATH":
        env["PYTHONPATH"], run = str(source), f'python -c "{code}"'
    else:
        (packages / "dates.pth").write_text(f"{source}\n")
    if install == "absolute":
        run = f'{venv}/bin/python -c "{code}"'
    elif install == "script":
        (venv / "bin/runner").write_text(f"#!{venv}/bin/python\n{code}\n")
        (venv / "bin/runner").chmod(0o755)
        run = "PYTHONPATH=. runner"
    files = {"src/dates/__init__.py": "", "src/dates/kind.py": "KIND = 'baseline'\n"}
    check(run, files | {".gitignore": ".venv/\n"}, env=["PYTHONPATH"])
    repo.commit({"src/dates/kind.py": "KIND = 'candidate'\n"})
    repo.write({"src/dates/kind.py": "KIND = 'checkout'\n"})
    verify(0, "--logs", tmp_path / "logs", env=env)
    assert (tmp_path / "logs/unit.candidate.log").read_text() == "tested candidate\n"


def test_a_module_that_only_another_work_tree_has_is_not_found(repo, check, tmp_path):
    packages, env = virtual_environment(repo, tmp_path / "venv")
    (packages / "dates.pth").write_text(f"{repo.path}/untracked\n")
    check("python -c 'import extra'")
    repo.write({"untracked/extra.py": ""})
    repo.git("worktree", "add", "-q", tmp_path / "other")
    done = repo.run("-C", tmp_path / "other", "verify", "main..HEAD", env=env)
    assert done.returncode == 1
    assert "only in the checkout" in done.stdout


def test_pip_install_leaves_the_users_environment_alone(repo, check, verify, tmp_path):
    pip = pytest.importorskip("pip")
    packages, env = virtual_environment(repo, tmp_path / "venv")
    (packages / "pip").symlink_to(Path(pip.__file__).parent)
    (packages / "dates.py").write_text("raise SystemExit('the installed release was tested')\n")
    with zipfile.ZipFile(wheel := tmp_path / "dates-1-py3-none-any.whl", "w") as archive:
        archive.writestr("dates.py", "")
        archive.writestr("dates-1.dist-info/METADATA", "Name: dates\nVersion: 1\n")
        archive.writestr("dates-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("dates-1.dist-info/RECORD", "")
    check("python -c 'import dates'", setup=f"pip install --no-index {wheel}")
    before = contents(tmp_path / "venv")
    verify(0, env=env)
    assert contents(tmp_path / "venv") == before


def test_the_logs_hash_is_recorded(check, verify, evidence):
    check("echo two >&2", setup="echo one")
    verify(0)
    [run] = json.loads(evidence.read_text())["runs"]
    assert run["log_sha256"] == hashlib.sha256(b"one\ntwo\n").hexdigest()


@pytest.fixture
def heartbeat(tmp_path):
    """A command whose child beats for half a minute, and a test that the beating has stopped."""
    file = tmp_path / "beats"

    def stopped():
        size = file.stat().st_size
        time.sleep(0.3)
        return file.stat().st_size == size

    loop = f"for n in $(seq 600); do echo >>{file}; sleep 0.05; done"
    return f"(trap '' TERM INT; {loop}) & wait", file, stopped


def test_the_time_limit_ends_every_process(check, verify, heartbeat):
    command, _, stopped = heartbeat
    check(command, timeout=1)
    assert "stopped at the time limit of 1 s" in verify(1)
    assert stopped()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_an_interrupt_ends_every_process(repo, check, heartbeat, evidence, tmp_path, number):
    command, file, stopped = heartbeat
    check(command)
    evidence.write_text("earlier")
    (tmp_path / "tmp").mkdir()
    process = subprocess.Popen(
        ["scopeguard", "verify", "main..HEAD", "--output", evidence],
        cwd=repo.path,
        env=repo.env | {"TMPDIR": str(tmp_path / "tmp")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    eventually(file.exists)
    process.send_signal(number)
    assert process.wait(30) == (-number if number == signal.SIGKILL else 130)
    eventually(lambda: not list((tmp_path / "tmp").glob("*/copy")))
    assert stopped()
    assert evidence.read_text() == "earlier"
    # Nothing can remove the few git objects that a killed process had set aside.
    assert number == signal.SIGKILL or not list((tmp_path / "tmp").iterdir())
