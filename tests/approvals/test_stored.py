"""An approval that an earlier release signed still holds."""

from pathlib import Path

from harness import Repo, environment, skip_without_openssh

# `git fast-export` of a branch that version 0.1.0 approved, in format version 1. Never remake it.
SAMPLE = Path(__file__).parent / "samples/signed-v1.txt"


def test_format_version_1(tmp_path):
    skip_without_openssh("ssh-keygen")
    repo = Repo.create(tmp_path / "repo", environment(tmp_path))
    repo.git("fast-import", "--quiet", input=SAMPLE.read_text())
    signed = {
        "agent-config:AGENTS.md",
        "checks:pyproject.toml",
        "ci:.github/workflows/tests.yml",
        "dependencies:requirements.txt",
        "scope:tool.py",
        "size:None",
        "tests:tests/test_sums.py",
    }
    assert repo.diff("main..work~").failing == signed
    result = repo.diff("main..work")
    assert (result.verdict, result.approved) == ("ready", signed)
