import pytest
from engine_bench import Bench


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "store.db")


@pytest.fixture
def on_each_store(store_url, tmp_path):
    """A bench on SQLite, and then one on PostgreSQL."""
    return Bench(store_url or tmp_path / "store.db")
