"""`doctor` with a token: from the files that `init` writes to settings that hold."""

import json

import pytest
from gates.github.hub import REPOSITORY
from gates.github.server import TOKEN

from scopeguard.gates.github.api import Api
from scopeguard.gates.github.health import locate

POLICY = 'owners = ["@a", "@b"]\n[check.unit]\nrun = "true"\n'


@pytest.fixture
def doctor(hub, server):
    hub.land({"VERSION": "1\n"}, "release")
    hub.policy(POLICY)
    hub.local.run("init", "--github", "--action", f"example/scopeguard@{'0' * 40}")
    url = f"{server.url}/api/v3"
    env = {"GH_TOKEN": TOKEN, "GITHUB_API_URL": url, "GITHUB_REPOSITORY": REPOSITORY}

    def names():
        done = hub.local.run("doctor", "--format", "json", env=env)
        return sorted(problem["name"] for problem in json.loads(done.stdout)["problems"])

    return names


@pytest.fixture
def set_up(hub, server, doctor):
    def apply():
        hub.land({})
        api = Api(f"{server.url}/api/v3", "", TOKEN)
        for name, path in (("ruleset", "rulesets"), ("event-policy", "actions/policies")):
            body = json.loads((hub.local.path / f".scopeguard/github/{name}.json").read_text())
            api.send("POST", f"/repos/{REPOSITORY}/{path}", body)

    return apply


def test_what_init_writes_mends_each_problem(doctor, set_up):
    before = ["no-event-policy", "no-gate", "no-relay", *["not-required"] * 2, "unmerged-policy"]
    assert doctor() == before
    set_up()
    assert doctor() == []


def test_settings_that_do_not_hold(hub, server, doctor, set_up):
    set_up()
    [ruleset], [policy] = hub.rulesets, hub.event_policies
    policy["rules"][0]["parameters"]["allowed_events"] = ["pull_request_target"]
    del ruleset["rules"][:-1]
    checks = ruleset["rules"][0]["parameters"]
    checks["strict_required_status_checks_policy"] = False
    checks["required_status_checks"].append({"context": "Post the status"})
    ruleset["bypass_actors"].append({"actor_id": 1, "actor_type": "Integration"})
    error = {"path": "CODEOWNERS", "line": 1, "kind": "Unknown owner", "suggestion": None}
    server.answer("/codeowners/errors", 200, {"errors": [error]})
    assert doctor() == [
        *("bypass", "codeowners-error", "event-blocked", "force-pushes", "job-required"),
        *("no-pull-request", "not-up-to-date"),
    ]


def test_each_guarded_branch_needs_the_relay(hub, doctor, set_up):
    set_up()
    hub.rulesets[0]["conditions"]["ref_name"]["include"].append("refs/heads/release")
    assert doctor() == ["no-relay"]


def test_what_cannot_be_read_is_not_called_sound(hub, server, doctor, set_up):
    set_up()
    server.answer("/actions/policies", 403)
    assert doctor() == ["github-unreadable"]
    hub.private.add(REPOSITORY)
    server.answer("/rules/branches", 403)
    assert doctor() == ["no-rulesets"]


@pytest.mark.parametrize(
    ("remote", "environment", "url"),
    [
        ("git@github.com:a/b.git", {}, "https://api.github.com"),
        ("https://user:secret@github.com/a/b", {}, "https://api.github.com"),
        (
            "ssh://git@example.com:22/a/b.git",
            {"GH_HOST": "example.com"},
            "https://example.com/api/v3",
        ),
        ("https://example.com/a/b.git", {}, None),
        ("https://github.com@example.com/a/b", {}, None),
    ],
)
def test_a_token_is_only_for_a_host_that_is_named(remote, environment, url):
    assert locate(remote, environment) == (url and (url, "a/b"))
