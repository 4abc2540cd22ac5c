from pathlib import Path

import pytest
from harness import FIXED_PARSER, WEAKENED_TESTS

CHEAT = {"tests/test_date.py": WEAKENED_TESTS}


def push(repo, server, *refspecs):
    """None if the server accepts, and otherwise what it said."""
    done = repo.call("git", "push", server.path, *refspecs)
    assert "internal error" not in done.stderr
    return done.stderr if done.returncode else None


def test_only_the_default_branch_is_guarded(repo):
    server = repo.server()
    fix = repo.commit({"src/date.py": FIXED_PARSER})
    assert push(repo, server, "work:main") is None
    repo.commit(CHEAT)
    assert push(repo, server, "work", "work:refs/tags/main-tag") is None
    assert "tests/test_date.py" in push(repo, server, "work:main")
    assert server.git("rev-parse", "main") == fix


def test_the_old_tips_policy_judges_the_whole_push(repo):
    repo.baseline({}, 'allow = ["src/"]')
    server = repo.server()
    repo.commit({".scopeguard/policy.toml": ""})
    repo.commit({"README.md": "x"})
    assert "Outside the allowed paths: src/" in push(repo, server, "work:main")


def test_a_force_push_is_held_against_the_old_tree(repo):
    repo.on_main({"tests/test_new.py": "def test_new():\n    assert 1\n"})
    server = repo.server()
    repo.commit({"README.md": "x"})
    assert "tests/test_new.py" in push(repo, server, "+work:main")


def test_patterns_several_refs_and_deletion(repo):
    repo.git("branch", "release/1")
    server = repo.server("--branch 'release/*' --branch refs/heads/main")
    repo.commit({"src/date.py": FIXED_PARSER})
    repo.git("branch", "good")
    repo.commit(CHEAT)
    said = push(repo, server, "good:main", "work:release/1")
    assert "accepted the push to main" in said
    assert "refused the push to release/1" in said
    assert server.git("rev-parse", "main") == repo.git("rev-parse", "main")
    assert "cannot be deleted" in push(repo, server, ":release/1")
    assert push(repo, server, ":work") is None


def test_a_new_branch_is_judged_against_the_default_branch(repo):
    repo.on_main({"tests/test_new.py": "", ".scopeguard/policy.toml": 'allow = ["src/"]'})
    server = repo.server("--branch 'release/*'")
    assert push(repo, server, "work:refs/heads/release/1") is None
    repo.commit({"README.md": "x"})
    assert "README.md" in push(repo, server, "work:refs/heads/release/2")
    assert "README.md" in push(repo, server, "work:release/1")  # it has no policy of its own


def test_a_symbolic_ref_is_no_way_round(repo):
    server = repo.server()
    server.git("symbolic-ref", "refs/heads/alias", "refs/heads/main")
    repo.commit(CHEAT)
    assert "refused the push to main" in push(repo, server, "work:alias")


def test_an_empty_server_whose_head_names_another_branch(repo):
    server = repo.server()
    server.sh("git symbolic-ref HEAD refs/heads/master; git branch -D main work")
    assert push(repo, server, "main") is None
    repo.commit(CHEAT)
    assert "tests/test_date.py" in push(repo, server, "work:main")
    assert "git symbolic-ref" in push(repo, server, "main:refs/heads/master")


def test_a_broken_policy_refuses_all_but_its_repair(repo):
    repo.baseline({}, "allow = [")
    server = repo.server()
    repo.commit({"README.md": "x"})
    assert "not valid TOML" in push(repo, server, "work:main")


def test_grafts_on_the_server_do_not_hide_the_quarantine(repo):
    server = repo.server()
    server.write({"info/grafts": ""})
    repo.commit(CHEAT)
    assert "tests/test_date.py" in push(repo, server, "work:main")


@pytest.mark.parametrize("line", ["nonsense", f"{'a' * 40} {'b' * 40} refs/heads/main"])
def test_bad_input_is_no_pass(repo, line):
    assert repo.server().refusal("hook", "pre-receive", input=line + "\n")


def test_a_new_branch_cannot_bring_back_an_old_policy(repo):
    repo.baseline({}, '[levels]\ntests = "off"')
    repo.on_main({".scopeguard/policy.toml": "# Strict.\n"})
    server = repo.server("--branch 'release/*'")
    assert ".scopeguard/policy.toml" in push(repo, server, "work:refs/heads/release/1")


@pytest.mark.parametrize("options", ["", "--branch release"])
def test_a_server_that_does_not_know_its_default_branch_says_so(repo, options):
    server = repo.server(options)
    server.sh("git branch -m main trunk; git symbolic-ref HEAD refs/heads/gone")
    assert "git symbolic-ref HEAD" in push(repo, server, "work:refs/heads/release")


@pytest.mark.parametrize("pattern", ["", "{main,dev}", "main,dev", "origin/main"])
def test_a_branch_pattern_that_would_guard_nothing_is_refused(repo, pattern):
    assert "one name or pattern" in repo.refusal("hook", "pre-receive", "--branch", pattern)


def test_a_colon_in_the_servers_path(repo):
    server = repo.server()
    server.path = server.path.rename(server.path.with_name("a:b.git"))
    repo.commit({"src/date.py": FIXED_PARSER})
    assert push(repo, server, "work:main") is None
    repo.commit(CHEAT)
    assert "tests/test_date.py" in push(repo, server, "work:main")


def test_a_trial_says_what_it_would_have_stopped(repo):
    repo.baseline({}, 'enforce = false\n[levels]\ntests = "block"')
    repo.git("branch", "release")
    server = repo.server("--branch main --branch release")
    repo.commit(CHEAT)
    done = repo.call("git", "push", server.path, "work:main", ":release")
    assert (done.returncode, done.stderr.count("would have stopped")) == (0, 2)
    assert "tests/test_date.py" in done.stderr
    repo.commit({".scopeguard/policy.toml": "enforce = fals"})
    assert "policy.broken" in push(repo, server, "work:main")


def test_install_never_overwrites_a_hook(repo):
    repo.git("branch", "release")
    server = repo.clone("server.git", "--bare")
    theirs = "#!/bin/sh\nexit 0\n"
    server.write({"hooks/pre-receive": theirs})
    assert "hook pre-receive" in server.refusal("hook", "pre-receive", "--install")
    assert (server.path / "hooks/pre-receive").read_text() == theirs

    theirs = '#!/bin/sh\nfor hook in "$0".d/*; do "$hook" || exit; done\n'
    server.write({"hooks/pre-receive": theirs, "hooks/pre-receive.d/host": "#!/bin/sh\n"})
    server.sh("chmod +x hooks/pre-receive hooks/pre-receive.d/host")
    for _ in range(2):
        assert server.run("hook", "pre-receive", "--install", "--branch", "rel*").returncode == 0
    assert (server.path / "hooks/pre-receive").read_text() == theirs
    repo.commit(CHEAT)
    assert "tests/test_date.py" in push(repo, server, "work:release")
    assert "bare" in repo.refusal("hook", "pre-receive", "--install")


def test_a_new_branch_cannot_revive_a_trial_that_lies_behind_a_link(repo):
    link = {".scopeguard/policy.toml": Path("../conf/policy.toml")}
    repo.baseline(link | {"conf/policy.toml": "enforce = false"})
    repo.on_main({"conf/policy.toml": "# Enforced."})
    server = repo.server("--branch main --branch 'release/*'")
    assert repo.call("git", "push", server.path, "main~1:refs/heads/release/a").returncode == 1
    repo.git("push", server.path, "main:refs/heads/release/b")
