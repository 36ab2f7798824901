import pytest
from memory_cluster import MemoryCluster


@pytest.fixture
async def cluster(tmp_path, store_url):
    async with MemoryCluster(store_url or tmp_path / "cluster.db") as running:
        yield running


@pytest.fixture
async def ann(cluster):
    return await cluster.client().create_player("Ann", "phone")


@pytest.fixture
async def bob(cluster):
    return await cluster.client().create_player("Bob")


@pytest.fixture
def pass_time(cluster, monkeypatch):
    """Moves the lobby's clock of the calendar on."""

    def pass_time(seconds):
        lobby = cluster.workers["lobby"]
        wall = lobby._wall
        monkeypatch.setattr(lobby, "_wall", lambda: wall() + seconds)

    return pass_time
