import pytest
from harness import PARSER, TESTS, Repo, environment


@pytest.fixture
def repo(tmp_path):
    """A date parser and its tests on `main`, with the branch `work` checked out."""
    repo = Repo.create(tmp_path / "repo", environment(tmp_path))
    repo.commit({"README.md": "# Dates\n", "src/date.py": PARSER, "tests/test_date.py": TESTS})
    repo.git("checkout", "-q", "-b", "work")
    return repo


WEIGHTS = ["pass", "note", "review"]


@pytest.fixture
def judge_edits(repo):
    """Judge many edits in one run, each in a directory of its own, and check every outcome.

    An edit is `(outcome, file name, content, old text, new text)`. A content of None adds the file
    with the new text, and a new text of None deletes it. An outcome is "pass", "note" or "review",
    and may go on with ": words that the message must hold".
    """

    def judge(rule, edits, policy=None):
        before, after = {}, {}
        for number, (_, name, content, old, new) in enumerate(edits):
            path = f"case{number}/{name}"
            if content is not None:
                assert old in content, edits[number]
                before[path] = content
            after[path] = new if content is None or new is None else content.replace(old, new, 1)
        findings = repo.judge(before, after, policy).findings
        wrong = []
        for path, (expected, name, _, old, new) in zip(after, edits, strict=True):
            own = [f for f in findings if (f["rule"], f["path"]) == (rule, path)]
            outcome = max((f["level"] for f in own), key=WEIGHTS.index, default="pass")
            said = " ".join(f["message"] for f in own)
            level, _, words = expected.partition(": ")
            if outcome != level or words not in said:
                wrong.append(
                    f"{name} {old!r:.60} -> {new!r:.90}: not {expected}, but {outcome} {said}"
                )
        assert not wrong, "\n".join(wrong)

    return judge
