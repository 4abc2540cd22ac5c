"""At a conflict, what the candidate itself did since the merge base is judged."""

from harness import TESTS, WEAKENED_TESTS

TEST = "tests/test_date.py"
MINE, THEIRS = (
    f"\n\ndef test_{name}():\n    assert parse('{name}')\n" for name in ("mine", "theirs")
)


def test_two_appended_tests_conflict_and_remove_nothing(repo):
    repo.commit({TEST: TESTS + MINE})
    repo.on_main({TEST: TESTS + THEIRS})
    for words in (["main..HEAD"], ["main"]):
        result = repo.diff(*words)
        assert (result.findings, result.json["conflicts"]) == ([], [TEST])
    assert f"conflict with main in {TEST}" in repo.run("diff", "main..HEAD").stdout


def test_a_conflict_hides_no_weakening_and_offers_no_undo(repo):
    repo.commit({TEST: WEAKENED_TESTS + MINE})
    repo.on_main({TEST: TESTS + THEIRS})
    assert repo.diff().failing == {f"tests:{TEST}"}
    text = repo.run("diff", "main..HEAD").stdout
    assert "test_rejects_invalid_date" in text
    assert "test_theirs" not in text
    assert "git checkout" not in text


def test_a_resolution_that_drops_the_other_side_is_found(repo):
    repo.commit({TEST: TESTS + MINE})
    repo.on_main({TEST: TESTS + THEIRS})
    repo.git("merge", "-X", "ours", "main")
    result = repo.diff()
    assert (result.failing, result.json["conflicts"]) == ({f"tests:{TEST}"}, [])


def test_the_baselines_policy_judges_even_where_it_conflicts(repo):
    policy = ".scopeguard/policy.toml"
    repo.baseline(policy="# Ours.\n")
    repo.commit({policy: "# Mine.\n", "notes.md": "x"})
    repo.on_main({policy: 'allow = [".scopeguard/"]\n'})
    assert repo.diff().failing == {f"policy:{policy}", "scope:notes.md"}
