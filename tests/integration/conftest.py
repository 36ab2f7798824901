import pytest
from harness import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Shared by a module's tests, which must leave its queues empty."""
    with Server(tmp_path_factory.mktemp("server") / "data") as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path / "data") as running:
        yield running
