from contextlib import ExitStack, closing

import pytest

from gamenight.services.store import Database, Store


@pytest.fixture
def where(store_url, tmp_path):
    return store_url or tmp_path / "gamenight.db"


@pytest.fixture
def open_store(where):
    """Each call stands for another process."""
    with ExitStack() as stack:
        yield lambda: Store(stack.enter_context(closing(Database(where))))


@pytest.fixture
def store(open_store):
    return open_store()
