import pytest
from postgres import Postgres


@pytest.fixture(scope="session")
def postgres():
    """A test that stops it must start it again."""
    with Postgres() as running:
        yield running


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgres"])
def store_url(request):
    """Runs a test on both stores: the value for --store, which for SQLite is empty."""
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else ""
