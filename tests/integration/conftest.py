import pytest
from harness import Server


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("shared") / "data", engines=None) as running:
        yield running


@pytest.fixture(scope="module")
def server(request, tmp_path_factory):
    """Shared by a module's tests, which must leave it running and its queues empty.

    A module marked `shared_server` gets one that other modules have used, with their tables,
    records and log.
    """
    if request.node.get_closest_marker("shared_server"):
        yield request.getfixturevalue("shared_server")
    else:
        with Server(tmp_path_factory.mktemp("server") / "data", engines=None) as running:
            yield running


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path / "data") as running:
        yield running
