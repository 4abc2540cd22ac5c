"""These tests need the programs and the namespace that `.ci/real-hosts` provides."""

import os
import socket
from pathlib import Path

import pytest

pytest_plugins = ["tests.conftest", "gates.github.conftest"]


@pytest.fixture(scope="session")
def cache():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run .ci/real-hosts"
    return Path(os.environ["CACHE"])
