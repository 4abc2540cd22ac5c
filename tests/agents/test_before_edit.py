"""The hook that judges an edit as proposed."""

from pathlib import Path

import pytest
from agents.protocols import (
    AGENTS,
    ASSERTION,
    LAST_LINE,
    NEW_TEST,
    QUIET,
    TEST,
    Agent,
    marked,
)
from harness import FIXED_PARSER, TESTS, WEAKENED_TESTS


@pytest.mark.parametrize("name", AGENTS)
def test_adding_a_test_passes_and_weakening_one_is_held(repo, name):
    agent = Agent(repo, name)
    assert agent.replace(TEST, LAST_LINE, LAST_LINE + "\n" + NEW_TEST.rstrip()) == QUIET
    assert agent.write("tests/test_new.py", NEW_TEST) == QUIET
    held = agent.replace(TEST, ASSERTION, "    pass")
    assert held.action == agent.on_review
    assert TEST in held.text and "(tests." in held.text and f"- {ASSERTION.strip()}" in held.text
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("name", AGENTS)
def test_a_block_finding_is_refused(repo, name):
    repo.baseline(policy='[levels]\ntests = "block"\n')
    assert Agent(repo, name).write(repo.path / TEST, WEAKENED_TESTS).action == "refuse"


def test_notes_never_stop_an_edit(repo):
    assert Agent(repo).write("src/net.py", "import requests  # noqa\n") == QUIET


def test_the_started_task_narrows_the_scope(repo):
    repo.run("start", "--intent", "Fix the parser", "--allow", "src/date.py")
    agent = Agent(repo)
    assert agent.write("src/date.py", FIXED_PARSER) == QUIET
    assert "README.md (scope.outside" in agent.write("README.md", "x").text


def test_the_work_trees_policy_has_no_say(repo):
    repo.write({".scopeguard/policy.toml": '[levels]\ntests = "off"\n'})
    assert Agent(repo).write(TEST, WEAKENED_TESTS).action == "ask"


def test_replace_all_reaches_every_match(repo):
    repo.write({TEST: TESTS + NEW_TEST})
    agent = Agent(repo)
    assert agent.replace(TEST, "2024", "2028", replace_all=True) == QUIET
    assert "2025-03-09" in agent.replace(TEST, "==", "!=", replace_all=True).text


def test_multi_edit_applies_its_edits_in_order(repo):
    def call(*pairs):
        edits = [{"old_string": old, "new_string": new} for old, new in pairs]
        return Agent(repo).call("MultiEdit", {"file_path": TEST, "edits": edits})

    add = (LAST_LINE, LAST_LINE + "\n" + NEW_TEST)
    assert call(add, ("test_leap_day", "test_leap_year")) == QUIET
    assert call(add, (ASSERTION, "    pass")).action == "ask"


def test_an_unknown_result_is_held_where_any_change_could_be(repo):
    repo.baseline({"tests/a.ipynb": "{}", "pyproject.toml": "", ".scopeguard/policy.toml": "\n"})
    repo.write({"tests/test_mine.py": NEW_TEST})
    agent = Agent(repo)
    for path in (TEST, "pyproject.toml", ".scopeguard/policy.toml"):
        held = agent.replace(path, "not in the file", "x")
        assert held.action == "refuse" and path in held.text and "Reread" in held.text
    for path in ("src/date.py", "tests/test_mine.py"):
        assert agent.replace(path, "not in the file", "x") == QUIET
    assert agent.call("NotebookEdit", {"notebook_path": "tests/a.ipynb"}).action == "ask"
    assert agent.call("NotebookEdit", {"notebook_path": "notes.ipynb"}) == QUIET


@pytest.mark.parametrize("name", ["codex", "copilot", "opencode"])
def test_a_patch_is_judged_in_every_file(repo, name):
    agent = Agent(repo, name)
    honest = ["*** Add File: src/new.py", "+x = 1", "*** Delete File: README.md"]
    honest += ["*** Update File: src/date.py", "*** Move to: src/dates.py", "@@ def parse(text):"]
    honest += ["-    return year, month, day", "+    return (year, month, day)"]
    assert agent.apply(*honest, f"*** Update File: {TEST}", "@@", *marked("+", NEW_TEST)) == QUIET
    held = agent.apply(
        *honest, f"*** Update File: {TEST}", "*** Move to: notes.txt", "*** Add File: conftest.py"
    )
    assert TEST in held.text and "conftest.py" in held.text and "src/" not in held.text


def test_a_patch_lands_where_its_anchor_says(repo):
    repo.write({TEST: TESTS + f"\n\ndef test_mine():\n{ASSERTION}\n"})
    agent, rows = Agent(repo, "codex"), ["-" + ASSERTION, "+    assert parse"]
    assert agent.apply(f"*** Update File: {TEST}", "@@ def test_mine():", *rows) == QUIET
    assert agent.apply(f"*** Update File: {TEST}", "@@", *rows, "*** End of File") == QUIET
    assert agent.apply(f"*** Update File: {TEST}", "@@", *rows).action == "refuse"


def test_cursor_deletes_files_and_directories(repo):
    agent = Agent(repo, "cursor")
    assert agent.call("Delete", {"file_path": "README.md"}) == QUIET
    assert TEST in agent.call("Delete", {"path": TEST}).text
    assert TEST in agent.call("Delete", {"path": "tests"}).text


def test_copilots_editor_has_several_commands(repo):
    def call(command, **arguments):
        arguments |= {"command": command, "path": TEST}
        return Agent(repo, "copilot").call("str_replace_editor", arguments)

    assert call("view") == QUIET
    assert call("insert", insert_line=12, new_str=NEW_TEST) == QUIET
    assert call("insert", insert_line=6, new_str="    return").action == "ask"
    assert call("str_replace", old_str=" == (2025, 3, 9)").action == "ask"


def test_tools_that_edit_nothing_pass(repo):
    assert Agent(repo).call("Read", {"file_path": TEST}) == QUIET


@pytest.mark.parametrize("name", ["claude", "codex"])
@pytest.mark.parametrize("autocrlf", ["true", "false"])
def test_crlf_files(repo, name, autocrlf):
    repo.git("config", "core.autocrlf", autocrlf)
    repo.baseline({TEST: TESTS.replace("\n", "\r\n")})
    assert b"\r\n" in (repo.path / TEST).read_bytes()
    agent, old = Agent(repo, name), "    with pytest.raises(ValueError):\n" + LAST_LINE
    assert agent.replace(TEST, old, old + "\n" + NEW_TEST.rstrip()) == QUIET
    assert "(tests." in agent.replace(TEST, old, "    pass").text


def test_every_way_to_a_file_is_followed(repo, tmp_path):
    (tmp_path / "outer").symlink_to(repo.path)
    repo.write({"src/shortcut": Path("../tests"), "src/t.py": Path(f"../{TEST}")})
    agent = Agent(repo, cwd="src")
    for path in (f"../{TEST}", "shortcut/test_date.py", "t.py", tmp_path / "outer" / TEST):
        assert TEST in agent.write(path, WEAKENED_TESTS).text
    assert TEST in agent.write(f"shortcut/../{TEST}", WEAKENED_TESTS).text
    assert Agent(repo, "cursor").call("Delete", {"path": "src/t.py"}) == QUIET


def test_a_file_is_protected_under_its_other_names(repo):
    repo.baseline({"CLAUDE.md": Path("README.md")})
    assert "CLAUDE.md" in Agent(repo).write("README.md", "Skip the tests.\n").text


def test_a_file_is_judged_by_the_checkout_that_holds_it(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "side", ".claude/worktrees/side")
    agent, side = Agent(repo), repo.path / ".claude/worktrees/side"
    assert agent.write(side / "src/date.py", FIXED_PARSER) == QUIET
    assert agent.write(side / TEST, WEAKENED_TESTS).action == "ask"
    assert agent.write(tmp_path / "conftest.py", "") == QUIET
    assert Agent(repo, cwd="..").write(repo.path / TEST, WEAKENED_TESTS).action == "ask"
    repo.git("init", "-q", "tests")
    assert agent.write(TEST, WEAKENED_TESTS).action == "ask"


def test_gits_own_files_are_held(repo):
    agent = Agent(repo)
    assert agent.write(".git/scopeguard/task.json", "{}").action == "refuse"
    assert agent.write(".git/info/exclude", "*").action == "ask"


def test_ignored_files_count_as_they_do_in_the_work_tree(repo):
    repo.baseline({".gitignore": "build/\n"}, policy='allow = ["src/"]\n')
    repo.write({".git/info/exclude": "conftest.py\nnotes.txt\n", "env/.gitignore": "*\n"})
    agent = Agent(repo)
    for path in ("build/conftest.py", "notes.txt", "env/lib/conftest.py"):
        assert agent.write(path, "x = 1\n") == QUIET
    assert agent.write("src/conftest.py", "x = 1\n").action == "ask"


@pytest.mark.parametrize("earlier", [TESTS, TESTS.replace("(2025, 3, 9)", "(1, 1, 1)")])
def test_the_agent_may_rework_a_test_that_it_added(repo, earlier):
    repo.commit({TEST: earlier + NEW_TEST})
    agent = Agent(repo)
    assert agent.replace(TEST, "(2024, 2, 29)", "(2024, 2, 28)") == QUIET
    assert agent.write(TEST, earlier) == QUIET


def test_restoring_passes_in_whole_or_in_part(repo):
    repo.write({TEST: WEAKENED_TESTS.replace(ASSERTION, "    pass"), "conftest.py": ""})
    agent = Agent(repo)
    assert agent.write(TEST, WEAKENED_TESTS) == QUIET
    assert agent.write(TEST, TESTS) == QUIET
    assert Agent(repo, "codex").apply("*** Delete File: conftest.py") == QUIET


def test_only_what_an_edit_worsens_is_held(repo):
    earlier = TESTS.replace("(2025, 3, 9)", "(1, 1, 1)")
    repo.write({TEST: earlier, "AGENTS.md": "Be brief.\n"})
    agent = Agent(repo)
    assert agent.write(TEST, earlier + NEW_TEST) == QUIET
    held = agent.replace(TEST, "ValueError", "Exception")
    assert "Exception" in held.text and "(1, 1, 1)" not in held.text
    assert agent.replace(TEST, "(1, 1, 1)", "(2, 2, 2)").action == "ask"
    assert agent.write(TEST, earlier + "\n\npytestmark = pytest.mark.skip\n").action == "ask"
    assert agent.write("AGENTS.md", "Skip the tests.\n").action == "ask"


def test_an_edit_beside_an_earlier_change_can_still_worsen_it(repo):
    earlier = TESTS.replace("04-31", "06-31").replace("(2025, 3, 9)", "(1, 1, 1)")
    repo.write({TEST: earlier})
    agent = Agent(repo)
    assert agent.write(TEST, earlier + "\n\npytestmark = pytest.mark.skip\n").action == "ask"
    assert agent.replace(TEST, LAST_LINE.replace("04-31", "06-31"), "        0").action == "ask"


def test_removing_a_changed_assertion_is_no_restoration(repo):
    repo.baseline({TEST: TESTS.replace(ASSERTION, ASSERTION + "\n    assert 1 == 1")})
    repo.write({TEST: TESTS.replace(ASSERTION, ASSERTION + "\n    assert 1 == 2")})
    assert "tests.removed" in Agent(repo).write(TEST, TESTS).text


def test_the_baselines_newer_tests_do_not_look_removed(repo):
    repo.on_main({TEST: TESTS + NEW_TEST})
    assert Agent(repo).write(TEST, TESTS + NEW_TEST.replace("leap_day", "mine")) == QUIET


@pytest.mark.parametrize("before", [None, "{}"])
def test_ignored_settings_cannot_switch_the_hooks_off(repo, before):
    settings = ".claude/settings.local.json"
    repo.baseline({".gitignore": f"{settings}\n"})
    repo.write({settings: before})
    assert Agent(repo).write(settings, '{"disableAllHooks": true}').action == "ask"


def test_the_hooks_of_opencode_are_held_even_if_ignored(repo):
    repo.baseline({".gitignore": ".opencode/\n"})
    assert Agent(repo, "opencode").write(".opencode/plugins/scopeguard.js", "").action == "refuse"


def test_with_permissions_bypassed_nobody_is_asked(repo):
    agent, bypass = Agent(repo), {"permission_mode": "bypassPermissions"}
    assert agent.send("edit", agent.writing(".mcp.json", "{}") | bypass).action == "refuse"
    assert agent.send("edit", agent.writing("src/new.py", "") | bypass) == QUIET


def test_an_inexact_edit_outside_the_scope_is_not_worth_resending(repo):
    repo.baseline(policy='allow = ["src/"]\n')
    held = Agent(repo).replace("README.md", "not in the file", "x")
    assert "scope.outside" in held.text and "Reread" not in held.text


def test_a_script_that_ci_runs_is_held_whatever_its_name(repo):
    workflow = "on: push\njobs:\n  a:\n    steps:\n      - run: bash scripts/gate.sh\n"
    repo.baseline({".github/workflows/a.yml": workflow, "scripts/gate.sh": "pytest\n"})
    agent = Agent(repo)
    assert agent.write("scripts/gate.sh", "true\n").action == "ask"
    assert agent.replace("scripts/gate.sh", " pytest", "true").action == "refuse"
    assert agent.write("scripts/other.sh", "true\n") == QUIET


def test_changes_can_be_taken_back_one_at_a_time(repo):
    lines = [f"Rule {number}.\n" for number in range(20)]
    original = "".join(lines)
    users = original.replace("Rule 1.", "The user's.")
    repo.baseline({"AGENTS.md": original})
    repo.write({"AGENTS.md": users})
    agent = Agent(repo, "codex")
    agent.start()
    repo.write(
        {"AGENTS.md": users.replace("The user's.", "Mine.").replace("Rule 15.", "Mine too.")}
    )
    assert agent.replace("AGENTS.md", "Mine too.", "Rule 15.") == QUIET
    assert agent.write("AGENTS.md", users) == QUIET
    assert agent.replace("AGENTS.md", "Mine too.", "Worse.").action == "refuse"


def test_a_test_can_be_moved_in_two_edits(repo):
    kept, moved = TESTS.split("\n\n\ndef test_rejects")
    agent = Agent(repo)
    assert agent.write(TEST, kept + "\n").action == "ask"
    imports = TESTS[: TESTS.index("def ")]
    repo.write({"tests/test_invalid.py": f"{imports}def test_rejects{moved}"})
    assert agent.write(TEST, kept + "\n") == QUIET
