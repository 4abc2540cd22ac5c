"""The list of commands."""

import re


def test_help_lists_commands_that_all_load(repo):
    names = re.findall(r"(?m)^  (\w+)  ", repo.run("--help").stdout.partition("Commands:")[2])
    assert len(names) == 11
    for name in names:
        assert repo.run(name, "--help").stdout.startswith(f"Usage: scopeguard {name}")
    assert "No such command" in repo.refusal("dif")
