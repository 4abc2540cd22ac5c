"""The server hook on Gitea, for pushes and for merges in its own interface."""

import base64
import json
import subprocess
import time
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

import pytest
from harness import FIXED_PARSER, WEAKENED_TESTS, Repo

ADDRESS, USER, PASSWORD = "127.0.0.1:3000", "keeper", "only-for-this-test"
PROJECT = f"/repos/{USER}/project"
CHEAT = {"tests/test_date.py": WEAKENED_TESTS}
SETTINGS = """
WORK_PATH = {home}
[server]
HTTP_ADDR = 127.0.0.1
ROOT_URL = http://{address}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[repository]
ROOT = {home}/repositories
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


def api(method, path, body=None):
    secret = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
    headers = {"Authorization": f"Basic {secret}", "Content-Type": "application/json"}
    data = body and json.dumps(body).encode()
    try:
        reply = urlopen(Request(f"http://{ADDRESS}/api/v1{path}", data, headers, method=method))
    except HTTPError as refusal:
        reply = refusal
    except URLError:
        return None, ""
    return reply.status, reply.read().decode()


def eventually(attempt, is_done):
    for _ in range(150):
        if is_done(answer := attempt()):
            return answer
        time.sleep(0.2)
    pytest.fail(f"Gitea still answers {answer}")


@pytest.fixture
def server(repo, cache, tmp_path):
    """The bare repository behind a running Gitea, with the hook installed."""
    home = Repo(tmp_path / "gitea", repo.env | {"USER": "nobody"})
    home.write({"app.ini": SETTINGS.format(home=home.path, address=ADDRESS)})
    gitea = f"{cache}/tools/bin/gitea --config {home.path}/app.ini"
    home.sh(f"{gitea} migrate")
    account = f"--username {USER} --password {PASSWORD} --email keeper@example.com"
    home.sh(f"{gitea} admin user create --admin {account} --must-change-password=false")
    with subprocess.Popen([*gitea.split(), "web"], env=home.env, cwd=home.path) as process:
        try:
            eventually(lambda: api("GET", "/version"), lambda answer: answer[0] == 200)
            assert api("POST", "/user/repos", {"name": "project"})[0] == 201
            repo.sh(f"ssh-keygen -q -t ed25519 -N '' -f {tmp_path}/key")
            key = (tmp_path / "key.pub").read_text().strip()
            repo.baseline({}, f'[signers]\n"@{USER}" = "{key}"\n')
            url = f"http://{USER}:{PASSWORD}@{ADDRESS}/{USER}/project.git"
            repo.git("remote", "add", "origin", url)
            repo.git("push", "origin", "main", "main:locked")
            bare = Repo(home.path / f"repositories/{USER}/project.git", repo.env)
            assert "pre-receive.d" in bare.run("hook", "pre-receive", "--install").stdout
            bare.gitea = gitea
            yield bare
        finally:
            process.kill()


def push(repo, refspec):
    done = repo.call("git", "push", "origin", refspec)
    return done.stderr if done.returncode else None


def test_pushes_are_judged(repo, server, tmp_path):
    repo.commit({"src/date.py": FIXED_PARSER})
    assert push(repo, "work:main") is None
    assert (
        server.call(
            *server.gitea.split(), "admin", "regenerate", "hooks", env={"USER": "nobody"}
        ).returncode
        == 0
    )
    repo.commit(CHEAT)
    assert "tests/test_date.py" in push(repo, "work:main")
    assert repo.run("approve", "origin/main..HEAD", "--key", tmp_path / "key").returncode == 0
    assert push(repo, "work:main") is None


def test_branch_protection_stays_on_and_doctor_sees_it_turned_off(repo, server):
    assert api("POST", f"{PROJECT}/branch_protections", {"rule_name": "locked"})[0] == 201
    repo.commit({"src/date.py": FIXED_PARSER})
    assert "protected branch" in push(repo, "work:locked")
    assert "hook" not in server.run("doctor").stdout
    server.sh("cp hooks/pre-receive.d/scopeguard hooks/pre-receive")
    assert push(repo, "work:locked") is None
    assert "hooks-replaced" in server.run("doctor").stdout


def test_a_merge_in_the_interface_is_judged(repo, server, tmp_path):
    def merge():
        attempt = lambda: api("POST", f"{PROJECT}/pulls/1/merge", {"Do": "merge"})  # noqa: E731
        return eventually(attempt, lambda answer: answer[0] != 405)  # it is still checking

    before = server.git("rev-parse", "main")
    repo.commit(CHEAT)
    assert push(repo, "work") is None
    pull = {"title": "Change", "head": "work", "base": "main"}
    eventually(lambda: api("POST", f"{PROJECT}/pulls", pull), lambda answer: answer[0] == 201)
    assert "tests/test_date.py" in merge()[1]
    assert server.git("rev-parse", "main") == before
    repo.run("approve", "origin/main..HEAD", "--key", tmp_path / "key")
    assert push(repo, "work") is None
    assert merge()[0] == 200
    assert server.git("rev-parse", "main") != before
