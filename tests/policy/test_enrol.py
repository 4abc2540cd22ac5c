"""Adding a signer to a policy."""

import pytest

POLICY = ".scopeguard/policy.toml"
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f'\n[signers]\n"@a" = "{KEY}"\n'),
        ("# x\n", f'# x\n\n[signers]\n"@a" = "{KEY}"\n'),
        ("# x\r\n# y", f'# x\r\n# y\r\n\r\n[signers]\r\n"@a" = "{KEY}"\r\n'),
    ],
)
def test_enrolling_keeps_the_files_line_endings(repo, before, after):
    repo.write({POLICY: before})
    repo.run("init", "--signer", KEY, "--signer-name", "a")
    assert (repo.path / POLICY).read_bytes().decode() == after


def test_an_enrolment_that_would_break_the_policy_is_not_written(repo):
    repo.write({POLICY: "signers = {}\n"})
    assert "by hand" in repo.refusal("init", "--signer", KEY)
    assert (repo.path / POLICY).read_text() == "signers = {}\n"
