"""`doctor`, offline."""

import json

import pytest

CHECK = '\n[check.unit]\nrun = "true"\n'
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI"
SIGNER = f'\n[signers]\n"@a" = "{KEY}"\n'
WORKFLOWS = {
    f".github/workflows/scopeguard-{name}.yml": "jobs: {}\n" for name in ("gate", "relay", "verify")
}


def problems(repo, *options):
    done = repo.run("doctor", "--format", "json", *options)
    found = [each for each in json.loads(done.stdout)["problems"] if not each["is_note"]]
    assert done.returncode == bool(found)
    assert all(each["remedy"] for each in found)
    return [each["name"] for each in found]


@pytest.mark.parametrize(
    ("files", "policy", "expected"),
    [
        (WORKFLOWS, 'owners = ["@a", "@b"]', []),
        (WORKFLOWS, 'owners = ["@acme/core"]', []),
        (WORKFLOWS, 'owners = ["@a"]', ["no-signer"]),
        (WORKFLOWS, 'owners = ["@a"]' + SIGNER, []),
        (WORKFLOWS, "# One person made every commit.", ["no-signer"]),
        (WORKFLOWS, 'owners = ["@a", "@b"]\napprovals = 3', ["too-few-owners"]),
        (WORKFLOWS | {"CODEOWNERS": "* @a @b\n/x/ @c\n"}, "", ["no-signer"]),
        (WORKFLOWS | {"CODEOWNERS": "* @a @b c\n"}, "", ["codeowners-doubt"]),
        ({".gitlab/CODEOWNERS": "* @@maintainer\n"}, SIGNER, ["too-few-owners"]),
        ({}, 'owners = ["@a", "@b"]', ["no-signer"]),
        ({"teams/pay/.scopeguard/policy.toml": ""}, SIGNER, ["nested-policy"]),
        (
            {"package.json": "{}"},
            '[protect.checks]\npaths = ["!package.json"]\nkeys = {"package.json" = ["a"]}' + SIGNER,
            ["cancelled-keys"],
        ),
        ({"package.json": "{}"}, '[protect.checks]\npaths = ["!package.json"]' + SIGNER, []),
        (dict([*WORKFLOWS.items()][:1]), SIGNER, ["no-relay", "no-verify"]),
        (WORKFLOWS | {next(iter(WORKFLOWS)): "["}, SIGNER, ["broken-workflow"]),
        ({".scopeguard/tasks/a.toml": "intent = 1"}, SIGNER, ["broken-policy"]),
    ],
)
def test_problems(repo, files, policy, expected):
    repo.write(files | {".scopeguard/policy.toml": policy + CHECK})
    assert problems(repo) == expected


def test_no_check_and_hooks_that_will_not_run(repo):
    repo.write({".scopeguard/policy.toml": SIGNER})
    repo.run("init", "--agent", "claude")
    repo.write({".scopeguard/policy.toml": SIGNER})
    repo.write({".claude/settings.local.json": '{"disableAllHooks": true}'})
    assert set(problems(repo)) == {"no-check", "agent-hook"}


def test_the_organisations_owners_need_its_keys(repo, tmp_path):
    repo.write({".scopeguard/policy.toml": SIGNER + CHECK})
    (tmp_path / "org.toml").write_text('owners = ["@a"]')
    assert problems(repo, "--org-policy", tmp_path / "org.toml") == ["no-signer"]


def test_on_a_server(repo):
    repo.baseline({}, SIGNER + CHECK)
    server = repo.clone("server.git", "--bare")
    assert problems(server) == ["no-hook"]
    server.run("hook", "pre-receive", "--install")
    assert problems(server) == []
    server.write({"hooks/pre-receive.d/gitea": "#!/bin/sh\n"})
    server.sh("chmod -x hooks/pre-receive")
    assert problems(server) == ["hook-not-run", "hooks-replaced"]
