"""The hour's requests: a large run fits, and no earlier pass outlives their end."""

import random
import time

import pytest
from gates.github.hub import CHEAT, FIX
from gates.github.server import ALLOWANCE

MANUAL = "workflow_dispatch", {"ref": "refs/heads/main"}


def test_250_pull_requests_fit(hub, runner, server):
    changes = [{f"part{n}/AGENTS.md" if n % 5 else f"note{n}.md": "x\n"} for n in range(250)]
    pulls = hub.open_many(changes)
    for pull in pulls[1::5] + pulls[2::5]:
        pull.review()
    run = runner.run(*MANUAL, fail_job="false")
    assert [hub.state(pull.head) for pull in pulls] == (["success"] * 3 + ["failure"] * 2) * 50
    assert run.code == 0
    assert server.count("/api/") < ALLOWANCE  # though GitHub would count fewer of them


@pytest.mark.parametrize("left", [5, 23])
def test_the_last_requests_withdraw_earlier_passes(hub, runner, server, left):
    pulls = hub.open_many([{f"part{n}/AGENTS.md": "x\n"} for n in range(3)])
    for pull in pulls:
        hub.statuses[pull.head].append({"state": "success"})
    server.allowance = left
    assert runner.run(*MANUAL).verdict == "error"
    assert {hub.state(pull.head) for pull in pulls} == {"error"}


def test_with_none_left_the_last_step_waits_to_withdraw(hub, runner, server):
    pull = hub.open(CHEAT)
    hub.statuses[pull.head].append({"state": "success"})
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 3000}
    server.answer("/api/", 403, headers=spent, times=3)
    runner.temp.joinpath("sleep").write_text('#!/bin/sh\necho "slept $1"\n')
    runner.temp.joinpath("sleep").chmod(0o755)
    run = runner.on_pull(pull, env={"PATH": f"{runner.temp}:{hub.local.env['PATH']}"})
    assert (run.verdict, hub.state(pull.head)) == ("error", "error")
    assert int(run.log.split("slept ")[1].split()[0]) > 2000


@pytest.mark.parametrize(
    ("request_", "code"), [("POST .*/comments", 502), ("GET .*/comments", 422), ("/comments", 403)]
)
def test_a_failed_comment_changes_no_verdict(hub, runner, server, request_, code):
    pull = hub.open(CHEAT)
    pull.review()
    server.answer(request_, code, times=9)
    run = runner.judge(pull)
    assert (run.verdict, pull.comments) == ("ready", [])
    assert "no comment was posted" in run.log


def test_only_what_the_verdict_needs_is_fetched(hub, runner, server):
    for seed in range(2):
        hub.land({"data.bin": random.Random(seed).randbytes(1 << 20)})
    assert runner.judge(hub.open(CHEAT | FIX)).verdict == "needs-approval"
    assert server.git_bytes < 100_000
