"""Runs the shell steps of action.yml as GitHub's runner would."""

import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml
from gates.github.hub import REPOSITORY
from gates.github.server import TOKEN
from harness import Repo

ROOT = Path(__file__).resolve().parents[3]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
HIJACKERS = ("pip.py", "json.py", "venv.py", "click.py", "scopeguard.py", "sitecustomize.py")


def flattened(name, value):
    if not isinstance(value, dict):
        yield name, value
        return
    for key, inner in value.items():
        yield from flattened(f"{name}.{key}", inner)


class Run:
    """One run of the Action."""

    def __init__(self, inputs, event):
        self.values = {"github.token": TOKEN}
        self.values |= dict(flattened("github.event", event))
        for name, spec in ACTION["inputs"].items():
            given = inputs.pop(name.replace("-", "_"), spec["default"])
            self.values[f"inputs.{name}"] = self.expand(given)
        assert not inputs
        self.code, self.log, self.summary = 0, "", ""

    def value(self, expression):
        """Only names, joined by `||`."""
        return next(filter(None, map(self.values.get, expression.split(" || "))), "")

    def expand(self, text):
        return re.sub(r"\$\{\{ (.+?) \}\}", lambda found: self.value(found[1]), text)

    def holds(self, condition):
        """Only comparisons with a string, and a test for failure, joined by `&&`."""
        failed = "(failure() || cancelled())"
        terms = condition.split(" && ") if condition else []
        comparisons = [re.fullmatch(r"(\S+) ([=!])= '(.*)'", t) for t in terms if t != failed]
        return (failed in terms) == bool(self.code) and all(
            (self.value(each[1]) == each[3]) == (each[2] == "=") for each in comparisons
        )

    @property
    def verdict(self):
        return self.expand(ACTION["outputs"]["verdict"]["value"])

    @property
    def failing(self):
        """The paths that are annotated as errors."""
        return set(map(unquote, re.findall(r"(?m)^::error file=([^,]+),", self.log)))


class Runner:
    def __init__(self, hub, server):
        self.hub, self.server = hub, server
        self.temp = hub.local.path.parent
        self.workspace = Repo(self.temp / "workspace", hub.local.env)
        self.workspace.write(dict.fromkeys(HIJACKERS, "raise SystemExit('hijacked')\n"))

    def environment(self, name, event):
        file = self.temp / "event.json"
        file.write_text(json.dumps(event))
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": f"{self.server.url}/api/v3",
            "GITHUB_SERVER_URL": self.server.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(file),
            "GITHUB_RUN_ID": "7",
            "GITHUB_ACTION_PATH": str(ROOT),
            "RUNNER_TEMP": str(self.temp),
            "PYTHONPATH": str(self.workspace.path),
        }

    def run(self, name, event, install=False, env=None, python=None, **inputs):
        """Unless asked to `install`, it uses the scopeguard that the tests run under."""
        run, env = Run(inputs, event), self.environment(name, event) | (env or {})
        run.values["steps.python.outputs.python-path"] = python or sys.executable
        for step in ACTION["runs"]["steps"]:
            if step["id"] == "install" and not install:
                run.values["steps.install.outputs.python"] = sys.executable
            elif "run" in step and run.holds(step.get("if")):
                self._step(run, step, env)
        assert "Traceback" not in run.log, run.log
        assert "hijacked" not in run.log, run.log
        assert TOKEN not in run.log + run.summary
        return run

    def _step(self, run, step, env):
        if step["id"] == "withdraw" and not shutil.which("curl"):
            pytest.skip("needs curl")
        files = Path(tempfile.mkdtemp(dir=self.temp))
        env = env | {name: run.expand(value) for name, value in step["env"].items()}
        for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"):
            (files / name).touch()
            env[name] = str(files / name)
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"]
        done = self.workspace.call(*shell, step["run"], env=env)
        run.code = run.code or done.returncode
        run.log += done.stdout + done.stderr
        run.summary += (files / "GITHUB_STEP_SUMMARY").read_text()
        for name, value in re.findall(r"(\w+)=(.*)", (files / "GITHUB_OUTPUT").read_text()):
            run.values[f"steps.{step['id']}.outputs.{name}"] = value

    def on_pull(self, pull, **options):
        event = {"action": "synchronize", "number": pull.number, "pull_request": pull.json()}
        return self.run("pull_request_target", event, **options)

    def on_relay(self, head, **options):
        """As for a fork, the event names no pull request."""
        event = {"action": "completed", "workflow_run": {"head_sha": head, "pull_requests": []}}
        return self.run("workflow_run", event, **options)

    def judge(self, pull, **options):
        """A run after a review. The status, the output and the exit code must agree."""
        run = self.on_relay(pull.head, **options)
        states = {"ready": ("success", 0), "error": ("error", 2)}
        assert (self.hub.state(pull.head), run.code) == states.get(run.verdict, ("failure", 1))
        assert "internal error" not in run.log, run.log
        return run
