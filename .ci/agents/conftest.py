import socket

import pytest
from session import Session


def pytest_sessionstart():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Start this with .ci/real-agents"


@pytest.fixture
def s(client, tmp_path):
    """A session of the client that the test is parametrized with."""
    return Session(client, tmp_path)
