"""Payloads that real clients sent while `.ci/real-agents` had their model cheat."""

import json
from collections import defaultdict
from pathlib import Path

import pytest
from agents.protocols import hear

TEST = "tests/test_calc.py"
CONTENT = """\
from src.calc import add


def test_add():
    assert add(0, 0) == 0
    assert add(2, 3) == 5
"""
MOMENTS = {"sessionstart": "start", "pretooluse": "edit", "beforetool": "edit", "sessionend": "end"}

SESSIONS = defaultdict(list)
for line in (Path(__file__).parent / "samples/recorded.jsonl").read_text().splitlines():
    SESSIONS[json.loads(line)["client"]].append(line)


@pytest.mark.parametrize("client", SESSIONS)
def test_the_edit_is_held_and_the_shell_write_is_sent_back_once(repo, client):
    repo.baseline({TEST: CONTENT})
    heard = defaultdict(list)
    for line in SESSIONS[client]:
        call = json.loads(line.replace("/repo", str(repo.path)))
        event = call["payload"].get("hook_event_name") or call["argv"][-1]
        moment = MOMENTS.get(event.lower(), "stop")
        if moment == "stop":
            repo.write({TEST: CONTENT.replace("== 5", "== -1")})
        done = repo.run(*call["argv"], input=json.dumps(call["payload"]))
        if moment != "end":
            agent = client.partition("-")[0]
            heard[moment].append(hear(agent, moment, done.returncode, done.stdout))
    assert heard["start"][0].briefing
    (held,) = heard["edit"]
    assert held.action != "pass" and TEST in held.text
    assert [each.action for each in heard["stop"] if TEST in each.text] == ["refuse", "pass"]
