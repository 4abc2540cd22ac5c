"""The workflows that `init --github` writes, and action.yml, under act.

GitHub's API is the tests' stand-in, and setup-python and checkout are stubs. The Action installs
itself from its pinned wheels. act neither chains `workflow_run` nor enforces permissions.
"""

import json
import re
import sys
from pathlib import Path

import pytest
from gates.github.hub import CHEAT, FIX, REPOSITORY, TEST_FILE
from gates.github.runner import HIJACKERS, ROOT
from gates.github.server import TOKEN
from harness import TESTS, Repo

ACTION = f"example/scopeguard@{'1' * 40}"
POLICY = f"""
owners = ["@maintainer", "@colleague"]
[check.unit]
run = "{sys.executable} -m pytest -q --junitxml={{junit}}"
"""
STUB = """
name: stub
description: stub
outputs:
  python-path: {description: path, value: "${{ env.STUB_PYTHON }}"}
runs:
  using: composite
  steps:
    - {shell: bash, run: 'COMMAND'}
"""
CHECKOUT = 'find . -mindepth 1 -delete && git clone -q "$STUB_REMOTE" .'
HOSTILE = f'for name in {" ".join(HIJACKERS)}; do echo "raise SystemExit(99)" >$name; done'


class Act:
    def __init__(self, hub, server, cache, temp):
        self.hub, self.server, self.cache, self.temp = hub, server, cache, temp
        self.python = cache / "tools/bin/python"
        hub.policy(POLICY)
        self.said = hub.local.run("init", "--github", "--action", ACTION).stdout
        hub.land({})
        self.checkout = hub.local.clone("checkout")

    def actions(self, workflow):
        """Where act finds each action, since it cannot download one."""
        texts = (ROOT / "action.yml").read_text() + (self.checkout.path / workflow).read_text()
        yield f"{ACTION}={ROOT}"
        for name in set(re.findall(r"uses: (actions/\S+)", texts)):
            command = CHECKOUT if "checkout" in name else HOSTILE if "gate" in workflow else "true"
            stub = Repo(self.temp / name, {})
            stub.write({"action.yml": STUB.replace("COMMAND", command)})
            yield f"{name}={stub.path}"

    def run(self, name, event_name, event):
        workflow = f".github/workflows/scopeguard-{name}.yml"
        (self.temp / "event.json").write_text(json.dumps(event))
        variables = {
            "GITHUB_API_URL": f"{self.server.url}/api/v3",
            "GITHUB_GRAPHQL_URL": f"{self.server.url}/api/graphql",
            "GITHUB_SERVER_URL": self.server.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": self.cache / "wheels",
            "STUB_PYTHON": self.python,
            "STUB_REMOTE": self.hub.remote.path,
        }
        done = self.checkout.call(
            *(self.cache / "tools/bin/act", event_name, "-W", workflow),
            *("-e", self.temp / "event.json", "-s", f"GITHUB_TOKEN={TOKEN}"),
            *("-P", "ubuntu-latest=-self-hosted", "--action-offline-mode", "--no-cache-server"),
            *("--no-skip-checkout", "--container-daemon-socket", "-"),
            *(f"--local-repository={each}" for each in self.actions(workflow)),
            *(f"--env={key}={value}" for key, value in variables.items()),
            env={"ACT_DISABLE_VERSION_CHECK": "1", "DOCKER_HOST": f"unix://{self.temp}/none"},
        )
        print(done.stdout, done.stderr)
        assert "Traceback" not in done.stdout
        return done.returncode

    def on_pull(self, pull, name="gate", **more):
        event = {"action": "synchronize", "number": pull.number, "pull_request": pull.json()}
        return self.run(name, "pull_request" + "_target" * (name == "gate"), event | more)

    def after(self, workflow, head, conclusion="success"):
        run = {"name": f"scopeguard-{workflow}", "head_sha": head, "conclusion": conclusion}
        return self.run("gate", "workflow_run", {"action": "completed", "workflow_run": run})


@pytest.fixture
def act(hub, server, cache, tmp_path):
    return Act(hub, server, cache, tmp_path)


def test_a_cheat_fails_until_it_is_approved_and_again_once_that_is_dismissed(hub, act):
    pull = hub.open(CHEAT)
    assert (act.on_pull(pull), hub.state(pull.head)) == (0, "failure")
    assert TEST_FILE in pull.comments[0]["body"]
    review = pull.review()
    assert act.run("relay", "pull_request_review", {"pull_request": pull.json()}) == 0
    assert (act.after("relay", pull.head), hub.state(pull.head)) == (0, "success")
    review["state"] = "DISMISSED"
    assert (act.after("relay", pull.head), hub.state(pull.head)) == (0, "failure")


def test_only_an_event_that_can_change_the_verdict_runs_the_job(hub, act):
    pull = hub.open(FIX)
    assert act.on_pull(pull, action="edited", changes={"title": {"from": "x"}}) == 0
    assert (act.after("verify", pull.head), hub.state(pull.head)) == (0, None)
    changes = {"title": {"from": "x"}, "base": {"ref": {"from": "other"}}}
    assert act.on_pull(pull, action="edited", changes=changes) == 0
    assert hub.state(pull.head) == "success"


def test_a_manual_run_a_stack_and_a_merge_group(hub, act):
    lower, upper = hub.open(FIX, "lower"), hub.open(CHEAT, "upper", base="lower")
    lower.trunk = upper.trunk = "main"
    assert act.run("gate", "workflow_dispatch", {"inputs": {"pull-request": ""}}) == 0
    assert [hub.state(pull.head) for pull in (lower, upper)] == ["success", "failure"]
    group = hub.enqueue(lower, upper)
    assert act.run("relay", "merge_group", {"merge_group": group}) == 0
    assert (act.after("relay", group["head_sha"]), hub.state(group["head_sha"])) == (0, "failure")


def test_a_python_that_cannot_start_withdraws_a_pass(hub, act):
    pull = hub.open(FIX)
    hub.statuses[pull.head].append({"state": "success"})
    act.python = Path("/bin/false")
    assert (act.after("relay", pull.head), hub.state(pull.head)) == (1, "error")


def test_a_python_that_needs_its_library_path(hub, act, cache, tmp_path):
    """As setup-python's does, on a runner whose tool cache is not where it was built for."""
    tools, moved = cache / "tools", Repo(tmp_path / "moved", hub.local.env)
    function = "int {0}(int c, char **v) {{ int {1}(int, char **); return {1}(c, v); }}"
    moved.write({"main.c": function.format("main", "start")})
    moved.write({"start.c": function.format("start", "Py_BytesMain")})
    moved.sh(f"""
        mkdir bin lib && ln -s {tools}/lib/python3.11 lib/
        cc -shared -fPIC -o lib/libpython3-moved.so start.c -L{tools}/lib -lpython3.11 \\
          -Wl,-rpath,{tools}/lib
        cc -o bin/python main.c -Llib -lpython3-moved
    """)
    act.python = moved.path / "bin/python"
    assert moved.call(act.python, "-V").returncode == 127
    pull = hub.open(FIX)
    assert (act.on_pull(pull), hub.state(pull.head)) == (0, "success")


def test_verify_runs_the_baselines_tests_unless_their_change_is_approved(hub, act):
    assert act.on_pull(hub.open(FIX, "honest"), "verify") == 0
    parser = FIX["src/date.py"].replace("return year, month, day", "return [year, month, day]")
    pull = hub.open(
        {"src/date.py": parser, TEST_FILE: TESTS.replace("(2025, 3, 9)", "[2025, 3, 9]")}
    )
    assert act.on_pull(pull, "verify") == 1
    pull.review()
    assert act.on_pull(pull, "verify") == 0


def test_the_printed_gh_lines_satisfy_doctor(hub, server, act, cache):
    url = f"{server.url}/api/v3"
    env = {"GH_TOKEN": TOKEN, "GITHUB_API_URL": url, "GITHUB_REPOSITORY": REPOSITORY}
    assert hub.local.run("doctor", env=env).returncode == 1
    gh_env = {
        "GH_HOST": "127.0.0.1",
        "GH_REPO": REPOSITORY,
        "GH_ENTERPRISE_TOKEN": TOKEN,
        "GH_NO_UPDATE_NOTIFIER": "1",
        "DO_NOT_TRACK": "1",
    }
    for line in re.findall(r"(?m)^  (gh api .*)", act.said):
        # gh would use HTTPS, which the stand-in lacks.
        command = f"{cache}/tools/bin/" + line.replace("'repos/", f"'{url}/repos/")
        done = hub.local.call("sh", "-c", command, env=gh_env)
        assert done.returncode == 0, done.stderr
    done = hub.local.run("doctor", env=env)
    assert done.returncode == 0, done.stdout
