import os
import signal

import pytest
from postgres import Postgres

# Tests start a thousand processes, and each would compile the whole project.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A shell's background jobs ignore Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the long fault tests")
    parser.addoption("--seed", type=int, help="repeat a fault test's faults and choices")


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
