"""The Action's install step, and its pins."""

import os
import re
import shutil
import tomllib

from gates.github.hub import CHEAT, FIX, TEST_FILE
from gates.github.runner import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PINS = (ROOT / "action/requirements.txt").read_text()


def download_action(destination):
    ignore = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "tests", "docs")
    return shutil.copytree(ROOT, destination, ignore=ignore)


def test_the_pins_cover_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    versions = dict(re.findall(r"(?m)^([\w-]+)==(\S+)", PINS))
    for text in [*project["project"]["dependencies"], *project["build-system"]["requires"]]:
        wanted = Requirement(text)
        version = versions.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"{text} is not pinned. Run: action/pin"


def test_each_pin_has_hashes_and_none_names_an_index():
    pin = r"[\w-]+==\S+( ; [^\\\n]+)?( \\\n +--hash=sha256:[0-9a-f]{64})+\n"
    assert re.fullmatch(rf"(#.*\n)*({pin})+", PINS)
    assert "://" not in PINS


def test_installs_and_judges_from_a_hostile_workspace(hub, runner, tmp_path):
    """The one test that downloads: it uses pip as this machine has configured it."""
    wanted = r"PIP_.*|SSL_.*|HOME|XDG_.*|(?i:https?_proxy)"
    env = {name: value for name, value in os.environ.items() if re.fullmatch(wanted, name)}
    env |= {
        "GITHUB_ACTION_PATH": str(download_action(tmp_path / "action")),
        "no_proxy": "127.0.0.1",
    }
    run = runner.on_pull(hub.open(CHEAT), install=True, env=env)
    assert (run.verdict, run.failing) == ("needs-approval", {TEST_FILE}), run.log
    assert run.values["steps.install.outputs.python"].startswith(str(tmp_path))


def test_a_failed_install_withdraws_an_earlier_pass(hub, runner, tmp_path):
    pull = hub.open(FIX)
    hub.statuses[pull.head].append({"state": "success"})
    run = runner.on_pull(pull, install=True, env={"RUNNER_TEMP": str(tmp_path / "missing")})
    assert (run.code, hub.state(pull.head)) == (1, "error")
