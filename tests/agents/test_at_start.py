"""What an agent is told when its session starts."""

import pytest
from agents.protocols import AGENTS, Agent

POLICY = """\
allow = ["src/", "db/"]
[protect.migrations]
paths = ["db/migrations/"]
[limits]
files = 7
[levels]
dependencies = "note"
"""


@pytest.mark.parametrize("name", AGENTS)
def test_the_agent_learns_its_task_and_scope(repo, name):
    repo.run("start", "--intent", "Fix the sign", "--allow", "src/date.py", "--exclude", "No I/O")
    told = Agent(repo, name).start().briefing
    assert all(words in told for words in ("Fix the sign", "src/date.py", "No I/O", "tests"))
    assert len(told.splitlines()) <= 6


def test_the_briefing_follows_the_baselines_policy(repo):
    repo.baseline(policy=POLICY)
    repo.write({".scopeguard/policy.toml": 'allow = ["everything/"]\n'})
    told = Agent(repo).start().briefing
    assert all(words in told for words in ("src/, db/", "db/migrations/", "files 7"))
    assert "everything" not in told and "dependencies" not in told


def test_it_is_repeated_after_a_compaction(repo):
    agent = Agent(repo)
    assert agent.start().briefing == agent.start("compact").briefing != ""


def test_outside_a_repository_there_is_nothing_to_say(repo):
    assert Agent(repo, cwd="..").start().briefing == ""
