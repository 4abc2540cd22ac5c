import pytest
from gates.github.hub import Hub
from gates.github.runner import Runner
from gates.github.server import Server


@pytest.fixture
def hub(repo):
    return Hub(repo)


@pytest.fixture
def server(hub):
    with Server(hub) as server:
        yield server
        server.shutdown()
    assert not server.crashes


@pytest.fixture
def runner(hub, server):
    return Runner(hub, server)
