import pytest
from engine_bench import Bench


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "store.db")
