"""When GitHub fails or stalls: wait as told, and otherwise post `error`, never a pass."""

import time

import pytest
from gates.github.hub import CHEAT, FIX
from gates.github.server import TOKEN, Server

from scopeguard.gates.github.api import Api, ApiError, Denied

PULLS = "/repos/example/project/pulls"


@pytest.fixture
def approved(hub):
    pull = hub.open(CHEAT)
    pull.review()
    return pull


@pytest.fixture
def api(server):
    return Api(f"{server.url}/api/v3", f"{server.url}/api/graphql", TOKEN)


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    return waits


def test_a_500_replaces_an_earlier_pass(hub, runner, server, approved):
    hub.statuses[approved.head].append({"state": "success"})
    server.answer("/reviews", 500, times=9)
    run = runner.judge(approved, fail_job="false")
    assert run.verdict == "error"
    assert "GitHub answered 500 to GET" in hub.statuses[approved.head][-1]["description"]


@pytest.mark.parametrize(
    ("request_", "code", "body"),
    [
        (r"/pulls\?", 401, None),
        ("/activity", 403, None),
        ("/permission", 200, b"<html>"),
        ("/graphql", 200, {"data": None, "errors": [{"message": "Something went wrong"}]}),
        ("POST .*/git-upload-pack", 500, b"no"),
    ],
)
def test_any_failure_is_an_error(runner, server, approved, request_, code, body):
    server.answer(request_, code, body)
    assert runner.judge(approved).verdict == "error"


def test_a_reply_of_the_wrong_shape_is_an_error(hub, runner, server, approved):
    server.answer("/reviews", 200, [{"id": 1}])
    assert "lacks the field 'user'" in runner.judge(approved).log
    assert hub.state(approved.head) == "error"


def test_a_status_that_cannot_be_posted_fails_the_job(hub, runner, server):
    server.answer("/statuses/", 403, times=9)
    run = runner.on_pull(hub.open(FIX), fail_job="false")
    assert run.code == 2
    assert "Check the token and the job's permissions." in run.log


def test_outside_actions_no_host_is_assumed(repo):
    assert "GITHUB_API_URL is not set" in repo.refusal("github", env={"GITHUB_TOKEN": TOKEN})


def test_the_token_goes_to_no_other_host(hub, runner, server, api):
    with Server(hub) as other:
        elsewhere = f"{other.url}/api/v3{PULLS}"
        server.answer("/pulls", 200, [{}], {"link": f'<{elsewhere}>; rel="next"'})
        server.answer("/pulls", 302, headers={"location": elsewhere})
        for _ in range(2):
            with pytest.raises(ApiError, match="another host"):
                list(api.items(PULLS))
        refs = f"{other.url}/example/project/info/refs?service=git-upload-pack"
        server.answer("/info/refs", 301, headers={"location": refs})
        assert runner.judge(hub.open(FIX)).verdict == "error"
        other.shutdown()
    assert other.requests == []


def test_a_redirect_on_the_same_host_is_followed(server, api):
    server.answer("/renamed", 301, headers={"location": f"/api/v3{PULLS}"})
    assert api.get("/renamed") == []


def test_waits_as_github_asks(server, api, waits):
    reset = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": int(time.time()) + 100}
    server.answer("/pulls", 403, headers=reset)
    server.answer("/pulls", 403, {"message": "You have exceeded a secondary rate limit."})
    server.answer("/pulls", 503)
    server.answer("/graphql", 403, headers={"retry-after": "45"})
    server.answer("/graphql", 200, {"errors": [{"type": "RATE_LIMITED"}]}, reset)
    assert api.get(PULLS) == []
    assert api.query("query { viewer { login } }")["viewer"]
    assert waits == pytest.approx([100, 120, 1, 45, 100], abs=10)


def test_a_long_rate_limit_is_not_mistaken_for_a_refusal(server, api, waits):
    server.answer("/pulls", 403, headers={"retry-after": "3600"})
    with pytest.raises(ApiError, match="rate limit") as failure:
        api.get(PULLS)
    assert (isinstance(failure.value, Denied), waits) == (False, [])


def test_a_reply_that_is_cut_short_is_asked_for_again(server, api, waits):
    server.answer("/pulls", 200, b"[", {"content-length": 99})
    assert (api.get(PULLS), len(waits)) == ([], 1)


def test_the_runners_own_git_settings_are_kept(hub, runner):
    settings = {"COUNT": "1", "KEY_0": "protocol.http.allow", "VALUE_0": "never"}
    env = {f"GIT_CONFIG_{name}": value for name, value in settings.items()}
    assert "transport 'http' not allowed" in runner.judge(hub.open(FIX), env=env).log
