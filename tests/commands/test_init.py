"""`init`."""

import re
import tomllib

import pytest

POLICY = ".scopeguard/policy.toml"
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA"


def test_the_starter_only_adds_a_check_and_its_examples_are_valid(repo):
    repo.run("init", cwd="src")
    text = (repo.path / POLICY).read_text()
    assert tomllib.loads(text).keys() == {"check"}
    repo.write({POLICY: re.sub(r"(?m)^# (\[|\w+ = )", r"\1", text)})
    assert "migrations" in repo.run("explain").stdout


@pytest.mark.parametrize(
    "policy",
    [
        '\ufeff# Ours\r\nowners = ["@acme/all", "@lead"]\r\n[limits]\r\nfiles = 1',
        'owners = ["@lead"]\n[signers] # keys\n"@old" = "ssh-rsa AAAAB"\n[limits]\nfiles = 1\n',
    ],
)
def test_enrolling_a_signer_keeps_every_line(repo, policy):
    repo.write({POLICY: policy})
    for _ in range(2):
        assert repo.run("init", "--signer", f"{KEY} a comment").returncode == 0
    text = (repo.path / POLICY).read_bytes().decode()
    assert set(policy.splitlines()) < set(text.splitlines())
    assert text.count(KEY) == 1
    assert tomllib.loads(text.lstrip("\ufeff"))["signers"]["@lead"] == KEY
    assert "another key" in repo.refusal("init", "--signer", KEY + "A", "--signer-name", "lead")


def test_a_lone_maintainer_from_init_to_approval(repo):
    repo.sh("ssh-keygen -q -t ed25519 -N '' -f ~/key; rm ~/key.pub; scopeguard init --signer ~/key")
    repo.commit()
    repo.git("branch", "-f", "main")
    repo.commit({"AGENTS.md": "x"})
    assert repo.run("approve", "--key", "../key").returncode == 0
    assert repo.diff().approved == {"agent-config:AGENTS.md"}
    assert "no key at" in repo.refusal("init", "--signer", "missing")
