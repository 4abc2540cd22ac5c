"""The Action's install step, and its pins."""

import re
import tomllib

from gates.github.hub import FIX
from gates.github.runner import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PINS = (ROOT / "action/requirements.txt").read_text()


def test_the_pins_cover_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    versions = dict(re.findall(r"(?m)^([\w-]+)==(\S+)", PINS))
    for text in project["project"]["dependencies"]:
        wanted = Requirement(text)
        version = versions.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"{text} is not pinned. Run: action/pin"


def test_each_pin_has_hashes_and_none_names_an_index():
    pin = r"[\w-]+==\S+( ; [^\\\n]+)?( \\\n +--hash=sha256:[0-9a-f]{64})+\n"
    assert re.fullmatch(rf"(#.*\n)*({pin})+", PINS)
    assert "://" not in PINS


def test_a_python_that_cannot_start_withdraws_an_earlier_pass(hub, runner):
    pull = hub.open(FIX)
    hub.statuses[pull.head].append({"state": "success"})
    run = runner.on_pull(pull, install=True, python="/bin/false")
    assert (run.code, hub.state(pull.head)) == (1, "error")
