import pytest
from engine_bench import Bench

from gamenight.services.engine import snapshots


@pytest.fixture(autouse=True)
def no_snapshots_by_cpu_time(monkeypatch):
    """A snapshot takes events out of memory, and a slow machine would make one at any moment."""
    monkeypatch.setattr(snapshots, "EVERY_S", 1e9)


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "store.db")


@pytest.fixture
def on_each_store(store_url, tmp_path):
    """A bench on SQLite, and then one on PostgreSQL."""
    return Bench(store_url or tmp_path / "store.db")
