import pytest


@pytest.fixture
def keys(repo, tmp_path):
    for name in ("owner", "other"):
        repo.sh(f"ssh-keygen -q -t ed25519 -N '' -f {tmp_path / name}")
    return tmp_path
