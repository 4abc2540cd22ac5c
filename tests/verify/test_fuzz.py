"""Seeded damage to the files that are read without trust: no crash, and no wrong pass."""

import copy
import json
import random
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from scopeguard.cli import scopeguard
from scopeguard.errors import CannotJudge
from scopeguard.verify.reports.junit import parse
from scopeguard.verify.results import BadReport

ODD_VALUES = [None, True, 0, 1, -1, 1.5, 10**30, "", "..", "\0", "\ud800", "!", "[", "0" * 40]
ODD_VALUES += ["passed", "link", "candidate", [], [[]], [""], ["\udcff"], ["\ud800"], {}, {"": 1}]
REPORT = b"""<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="s" failures="0">
<testcase classname="m" name="a"/><testcase name="b"><failure>&lt;</failure></testcase>
<testcase name="c"><skipped/></testcase></testsuite></testsuites>"""


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from slots(value[key])


def damaged(document, rng):
    document = copy.deepcopy(document)
    holder, key = rng.choice(list(slots(document)))
    if rng.random() < 0.15:
        del holder[key]
    elif rng.random() < 0.15 and isinstance(holder, list):
        holder.append(holder[key])
    else:
        holder[key] = rng.choice(ODD_VALUES)
    return document


@pytest.fixture
def exit_code(repo, monkeypatch):
    """In this process, for speed. Any error but the one that users are shown is raised."""
    monkeypatch.chdir(repo.path)

    def run(*words):
        runner = CliRunner(env=repo.env, catch_exceptions=False)
        try:
            return runner.invoke(scopeguard, [*map(str, words)], standalone_mode=False).return_value
        except CannotJudge:
            return 2

    return run


def test_no_damaged_packet_holds(repo, verified, evidence, exit_code, tmp_path):
    repo.run("start", "main", "--intent", "Dates", "--allow", "docs/")
    file, rng = tmp_path / "packet.json", random.Random(1)
    repo.diff("--evidence", evidence, "--packet", file, "--allow", "src/", "--decision", "Why?")
    packet, codes = json.loads(file.read_text()), set()
    for _ in range(400):
        file.write_text(text := json.dumps(damaged(packet, rng)))
        codes.add(code := exit_code("replay", file))
        assert (code == 0) == (text == json.dumps(packet)), text
    assert {1, 2} <= codes


def test_no_damage_makes_failed_evidence_pass(repo, verified, verify, evidence, exit_code):
    cases = '<testcase name="test_leap"><failure/></testcase><testcase name="other"/>'
    repo.commit({"report.xml": f"<testsuite>{cases}</testsuite>"})
    verify(1)
    record, rng, codes = json.loads(evidence.read_text()), random.Random(2), set()
    for _ in range(300):
        evidence.write_text(text := json.dumps(damaged(record, rng)))
        if '"test_leap", "outcome": "passed"' not in text:  # the supplier's word is taken
            codes.add(exit_code("diff", "main..HEAD", "--evidence", evidence))
    assert codes == {1, 2}


@pytest.mark.parametrize("text", ["", "[]", "null", "[" * 100_000, "9" * 10_000, "\xff{"], ids=len)
def test_what_is_no_packet_at_all(exit_code, tmp_path, text):
    (tmp_path / "packet").write_bytes(text.encode("latin-1"))
    assert exit_code("replay", tmp_path / "packet") == 2


def test_a_damaged_report_never_loses_a_failure():
    rng, readable = random.Random(3), 0
    for _ in range(5000):
        start, source = rng.randrange(len(REPORT)), rng.randrange(len(REPORT))
        piece = rng.choice([b"", rng.randbytes(1), REPORT[source : source + rng.randrange(40)]])
        data = REPORT[:start] + piece + REPORT[start + rng.choice([0, 1, 9]) :]
        try:
            results = parse(data)
        except BadReport:
            continue
        readable += 1
        if ElementTree.fromstring(data).find(".//failure") is not None:
            assert "failed" in {result.outcome for result in results}, data
    assert readable > 100
