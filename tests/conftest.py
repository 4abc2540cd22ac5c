import pytest
from harness import PARSER, TESTS, Repo, environment


@pytest.fixture
def repo(tmp_path):
    """A date parser and its tests on `main`, with the branch `work` checked out."""
    repo = Repo.create(tmp_path / "repo", environment(tmp_path))
    repo.commit({"README.md": "# Dates\n", "src/date.py": PARSER, "tests/test_date.py": TESTS})
    repo.git("checkout", "-q", "-b", "work")
    return repo
