import pytest
from room_bench import RoomBench


@pytest.fixture
async def room(tmp_path):
    """Ann's room, with Bob and Cy in it."""
    bench = RoomBench(tmp_path / "store.db")
    await bench.open("Bob", "Cy")
    return bench
