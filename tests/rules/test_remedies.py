"""What the rules about the whole patch, scope and links tell the author."""

from pathlib import Path


def add_submodules(repo, *paths):
    for path in paths:
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{path}")
    repo.git("commit", "-qm", "submodules")


def test_the_allow_option_can_subtract(repo):
    repo.commit({"src/a": "", "src/b": ""})
    (finding,) = repo.diff("main..HEAD", "--allow", "src/", "--allow", "!src/b").findings
    assert (finding["path"], finding["basis"]) == ("src/b", "Set by !src/b (--allow)")


def test_an_approval_of_oscillation_would_bind_to_the_file(repo):
    repo.sh("ssh-keygen -q -t ed25519 -N '' -f ~/key")
    key = (repo.path.parent / "key.pub").read_text().strip()
    repo.baseline({}, f'[levels]\noscillation = "review"\n[signers]\n"@a" = "{key}"')
    for content in "1212":
        repo.commit({"a": content, "b": None if content == "2" else "x"})
    assert repo.run("approve", "main", "--key", "../key").returncode == 0
    repo.commit({"a": "3"})
    assert repo.diff().failing == {"oscillation:a"}


def test_each_fault_of_a_chain_is_reported_once(repo):
    result = repo.judge(
        {"old": Path("new"), "a/old": Path("b/../../x")}, {"new": Path("/"), "a/b": Path("../src")}
    )
    assert result.messages.splitlines() == [
        "Through this link, a/old leads out of the repository.",
        "The link leads out of the repository.",
    ]


def test_remedies_of_scope_and_size(repo):
    policy = 'allow = ["l", "d/"]\n[limits]\nfiles = 0\ncommits = 0\nlines = 99'
    result = repo.judge({}, {"l": Path("d"), "x": ""}, policy)
    remedies = [finding["remedy"] for finding in result.findings]
    assert remedies == ["Split it", "Squash its commits", "Revert l", "Revert it"]


def test_a_removed_submodule_has_no_lines(repo):
    repo.baseline({}, '[limits]\nlines = 0\n[levels]\ndependencies = "off"')
    add_submodules(repo, "lib")
    repo.commit()
    result = repo.diff("HEAD~..HEAD")
    assert (result.touched, result.verdict) == ({("lib", "delete", None)}, "ready")
