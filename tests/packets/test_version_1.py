"""Files that the first release wrote. Never make them again: they stand for stored ones."""

import json
from pathlib import Path

import pytest

from scopeguard.packets.packet import digest

SAMPLES = Path(__file__).parent / "samples"
MORE = SAMPLES / "version-1"


@pytest.fixture
def history(repo):
    repo.sh("command -v ssh-keygen")
    repo.git("fast-import", "--quiet", input=(MORE / "history.txt").read_text())
    return repo


def test_the_first_samples(repo):
    repo.git("fast-import", "--quiet", input=(SAMPLES / "history-v1.txt").read_text())
    assert "Tests: verified" in repo.run("replay", SAMPLES / "packet-v1.json").stdout
    report = repo.diff("sample~1..sample", "--evidence", SAMPLES / "evidence-v1.json")
    assert (report.verdict, report.json["tests"]) == ("ready", "passed")


@pytest.mark.parametrize(
    ("name", "verdict", "tests", "code"),
    [
        ("new-test", "ready", "passed", 0),
        ("approved", "ready", "passed", 0),
        ("many-rules", "needs-approval", "passed", 0),
        ("failing", "blocked", "failed", 0),
        ("renamed-test", "ready", "passed", 0),  # it needed approval then
        ("test-data", "needs-approval", "passed", 1),  # these two were ready then
        ("knows-of-tests", "needs-approval", "passed", 1),
    ],
)
def test_they_hold_and_todays_rules_give_the_verdict(history, name, verdict, tests, code):
    report = history.diff(f"trunk..{name}", "--evidence", MORE / f"{name}.evidence.json")
    assert (report.verdict, report.json["tests"]) == (verdict, tests)
    assert "version 1" in report.json["notices"][0]
    done = history.run("replay", MORE / f"{name}.packet.json")
    assert done.returncode == code, done.stdout
    assert ("Today's stop the patch" if code else "version 1") in done.stdout
    assert ("Ready" in done.stdout) == (verdict == "ready")


def without(rule):
    return lambda packet: {"findings": [f for f in packet["findings"] if f["rule"] != rule]}


def every(**fields):
    return lambda packet: {"findings": [finding | fields for finding in packet["findings"]]}


@pytest.mark.parametrize(
    ("name", "forge"),
    [
        ("many-rules", lambda p: {"verdict": "ready"}),
        ("many-rules", lambda p: {"verdict": "ready", "findings": []}),
        ("many-rules", lambda p: every(level="note")(p) | {"verdict": "ready"}),
        ("many-rules", lambda p: every(approved_by=["@maintainer"])(p) | {"verdict": "ready"}),
        ("many-rules", without("scope")),
        ("many-rules", lambda p: {"touched": p["touched"][1:]}),
        ("approved", every(approved_by=["@other"])),
        ("failing", lambda p: {"verdict": "ready", "findings": [], "tests": "passed"}),
        ("failing", lambda p: {"tests": "passed"}),
        ("new-test", lambda p: {"evidence": None}),
        ("new-test", lambda p: {"evidence": p["evidence"] | {"put_back": ["src/date.py"]}}),
    ],
)
def test_a_forgery_with_a_fresh_digest(history, tmp_path, name, forge):
    packet = json.loads((MORE / f"{name}.packet.json").read_text())
    packet |= forge(packet)
    (file := tmp_path / "forged.json").write_text(json.dumps(packet | {"digest": digest(packet)}))
    done = history.run("replay", file)
    assert (done.returncode, "Ready" in done.stdout) == (1, False), done.stdout


def test_a_new_packet_can_carry_such_evidence(history, tmp_path):
    evidence, packet = MORE / "new-test.evidence.json", tmp_path / "packet.json"
    history.diff("trunk..new-test", "--evidence", evidence, "--packet", packet)
    assert json.loads(packet.read_text())["evidence"] == json.loads(evidence.read_text())
    assert history.run("replay", packet).returncode == 0


def test_new_evidence_gains_nothing_by_claiming_to_be_old(repo, reported, verify, evidence):
    reported({"a": "passed", "b": "passed"})
    reported.now({"a": "passed"})
    verify(1)
    evidence.write_text(json.dumps(json.loads(evidence.read_text()) | {"version": 1}))
    assert repo.diff("main..HEAD", "--evidence", evidence).json["tests"] == "failed"
