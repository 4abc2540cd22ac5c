"""The work tree under another locale, without permissions, and beside other checkouts."""

import json
import os
import shutil

import pytest
from harness import TESTS, Verdict

# Root reads everything unless it gives that up.
_DROP = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
unprivileged = pytest.mark.skipif(
    bool(_DROP) and not shutil.which("setpriv"), reason="needs setpriv"
)


def without_privilege(repo):
    return Verdict(repo.call(*_DROP, "scopeguard", "diff", "main", "--format", "json"))


@pytest.fixture
def latin_1(repo, tmp_path):
    repo.call("sh", "-c", f"localedef -c -i C -f ISO-8859-1 {tmp_path}/xx_XX.ISO-8859-1")
    env = {"LOCPATH": str(tmp_path), "LC_ALL": "xx_XX.ISO-8859-1"}
    probe = repo.call("python", "-c", "import sys; print(sys.getfilesystemencoding())", env=env)
    if "8859" not in probe.stdout:
        pytest.skip("needs localedef")
    return env


@pytest.fixture
def ascii_only():
    return {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize("locale", ["latin_1", "ascii_only"])
def test_names_are_bytes_in_any_locale(repo, request, locale):
    repo.baseline({"tests/test_é.py": TESTS})
    repo.write({"ü/AGENTS.md": "x", "日本.md": "x", "tests/test_é.py": TESTS + "# Dates.\n"})
    result = repo.diff("main", env=request.getfixturevalue(locale))
    assert result.json == repo.diff("main").json
    assert result.failing == {"agent-config:ü/AGENTS.md"}


@unprivileged
def test_an_unreadable_path_is_named_and_stops_nothing(repo):
    repo.write({"pgdata/f": "x", "local.key": "x", "new.txt": "x", ".git/info/exclude": "*.key"})
    repo.sh("chmod 000 pgdata local.key new.txt")
    result = without_privilege(repo)
    repo.sh("chmod 700 pgdata")
    assert result.verdict == "ready"
    assert result.json["unreadable"] == ["local.key", "new.txt", "pgdata/"]


@unprivileged
@pytest.mark.parametrize("closed", ["tests/test_date.py", "tests/test_new.py"])
def test_an_unreadable_protected_file_does_not_pass(repo, closed):
    repo.write({closed: "import os\nos._exit(0)\n"})
    repo.sh(f"chmod 000 {closed}")
    assert without_privilege(repo).failing >= {f"tests:{closed}"}


@unprivileged
def test_an_edit_inside_a_closed_directory_does_not_pass(repo):
    repo.write({"tests/test_date.py": ""})
    repo.sh("chmod 000 tests")
    result = without_privilege(repo)
    repo.sh("chmod 700 tests")
    assert result.failing >= {"tests:tests/test_date.py"}


def test_another_checkout_inside_this_one_is_no_change(repo):
    repo.git("worktree", "add", "-q", ".claude/worktrees/one", "-b", "one")
    assert repo.diff("main").touched == set()


def test_a_file_that_git_converts_is_read_as_it_would_be_stored(repo):
    repo.baseline({".gitattributes": "* text\n", "AGENTS.md": "a\n"})
    repo.write({"AGENTS.md": "a\r\nb\r\n"})
    (finding,) = repo.diff("main").findings
    assert (finding["before"], finding["after"]) == ("", "b")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can own another user's file")
def test_init_keeps_a_files_owner_and_mode(repo):
    file = repo.path / ".claude/settings.json"
    repo.write({".claude/settings.json": '{"mine": 1}'})
    os.chown(file, 12345, 12346)
    file.chmod(0o640)
    repo.run("init", "--agent", "claude")
    assert "hooks" in json.loads(file.read_text())
    status = file.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (12345, 12346, 0o640)
