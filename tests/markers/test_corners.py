"""Markers in huge files and in former submodules."""

import pytest

POLICY = ".scopeguard/policy.toml"


def add_submodules(repo, *paths):
    for path in paths:
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{path}")
    repo.git("commit", "-qm", "submodules")


@pytest.mark.parametrize(("off", "on"), [("network", "suppression"), ("suppression", "network")])
def test_one_marker_rule_can_be_off_and_a_huge_file_is_not_passed_over(repo, off, on):
    after = {"a.py": "import requests  # noqa\n", "huge.py": "#" * (65 << 20)}
    result = repo.judge({}, after, f'[levels]\n{off} = "off"\n{on} = "review"')
    assert result.failing == {f"{on}:a.py", f"{on}:huge.py", "tampering:huge.py"}
    assert result.notes == set()


def test_a_long_list_of_policy_mistakes_is_cut(repo):
    repo.write({POLICY: "".join(f"key{number} = 1\n" for number in range(30))})
    assert len(repo.refusal("explain").splitlines()) == 20


def test_a_submodule_that_becomes_a_file_has_no_old_markers(repo):
    add_submodules(repo, "lib.py")
    repo.git("rm", "-q", "--cached", "lib.py")
    repo.commit({"lib.py": "import requests  # noqa\n"})
    assert repo.diff("HEAD~..HEAD").notes == {"network:lib.py", "suppression:lib.py"}
