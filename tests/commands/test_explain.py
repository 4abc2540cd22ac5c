"""`explain`."""

import re
from pathlib import Path

POLICY = ".scopeguard/policy.toml"


def test_explain_names_the_rule_and_line_for_each_path(repo):
    policy = (
        'allow = ["src/", "!src/gen/"]\n\n[protect.tests]\npaths = ["src/gold/", "!tests/tmp/"]'
    )
    files = {"CLAUDE.md": "@src/rules.md", "AGENTS.md": Path("src/date.py"), "src/rules.md": ""}
    repo.commit({POLICY: policy, **files})
    paths = ["gold/a", "gen/a", "../tests/tmp/a", "rules.md", "date.py"]
    output = repo.run("explain", *paths, cwd="src").stdout
    assert re.sub(r"(built-in [\w.-]+):\d+", r"\1", output).replace(POLICY, "P") == (
        """\
src/gold/a
  allowed by src/ (P:1)
  review  tests  Protected by src/gold/ (P:4)
    Permitted without approval: add.
    Edits that only add tests pass.
src/gen/a
  review  scope  Excluded from the allowed paths. Set by !src/gen/ (P:1)
  not protected
tests/tmp/a
  review  scope  Outside the allowed paths: src/, !src/gen/. Set by allow (P:1)
  excepted from tests by !tests/tmp/ (P:4)
src/rules.md
  allowed by src/ (P:1)
  review  agent-config  Reached by CLAUDE.md → src/rules.md
src/date.py
  allowed by src/ (P:1)
  review  agent-config  As AGENTS.md, through a link. Protected by AGENTS.md (built-in agent-config.toml)
P:1: '!src/gen/' matches no tracked file.
P:4: 'src/gold/' matches no tracked file.
P:4: '!tests/tmp/' matches no tracked file.
"""  # noqa: E501
    )
    assert "not a path inside" in repo.refusal("explain", "../elsewhere")


def test_explain_checks_tasks_too(repo):
    repo.write({".scopeguard/tasks/a.toml": 'intent = "Fix"\nallow = ["scr/"]'})
    assert "tasks/a.toml:2: 'scr/' matches no tracked file." in repo.run("explain").stdout
    repo.write({".scopeguard/tasks/a.toml": 'intnet = "Fix"'})
    assert "Did you mean 'intent'?" in repo.refusal("explain")
