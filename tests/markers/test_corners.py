"""Markers in huge files, behind links and in former submodules."""

from pathlib import Path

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
    assert result.failing == {f"{on}:a.py", f"{on}:huge.py"}
    assert result.notes == set()


def test_long_lists_are_cut_and_say_so(repo):
    lines = "".join(f"x{number} = 1  # noqa\n" for number in range(23))
    assert repo.judge({}, {"a.py": lines}).messages.count("(and 3 more)") == 1
    repo.write({POLICY: "".join(f"key{number} = 1\n" for number in range(30))})
    assert len(repo.refusal("explain").splitlines()) == 20


def test_a_marker_is_not_excused_by_a_file_that_became_a_link(repo):
    line = "x = 1  # noqa\n"
    assert repo.judge({"a.py": line}, {"a.py": Path("c.py"), "b.py": line}).notes == {
        "suppression:b.py"
    }


def test_a_submodule_that_becomes_a_file_has_no_old_markers(repo):
    add_submodules(repo, "lib.py")
    repo.git("rm", "-q", "--cached", "lib.py")
    repo.commit({"lib.py": "import requests  # noqa\n"})
    assert repo.diff("HEAD~..HEAD").notes == {"network:lib.py", "suppression:lib.py"}
