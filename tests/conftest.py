import gc
import os
import secrets
import signal
from pathlib import Path

import pytest
from harness import program
from hypothesis import settings
from memory_cluster import MemoryCluster
from postgres import Postgres

settings.register_profile("seeded", derandomize=True, deadline=None)
settings.load_profile("seeded")

# Tests start hundreds of processes, and each would compile the whole project.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A shell's background jobs ignore Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

TESTS = Path(__file__).parent
EXTENDED_FOLDERS = {"browser", "deploy", "faults"}
# Workers take whole files in order, and a long one that began last would run on alone.
LONGEST_FILES = {
    "test_browser_client.py",
    "test_checker.py",
    "test_abuse.py",
    "test_crashes.py",
    "test_writing_a_game.py",
    "test_rummy_routes.py",
    "test_readme.py",
    "test_any_input.py",
}


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the long fault and fuzz tests")
    parser.addoption("--seed", type=int, help="repeat a fault test's faults and choices")


def pytest_itemcollected(item):
    """Leaves to `make test-all` whatever needs more than Python, and the fault tests."""
    if (
        EXTENDED_FOLDERS.intersection(item.path.relative_to(TESTS).parts)
        or "postgres" in item.fixturenames
        or item.get_closest_marker("needs")
    ):
        item.add_marker("extended")


def pytest_collection_modifyitems(items):
    items.sort(
        key=lambda item: (item.path.name not in LONGEST_FILES, "integration" not in item.path.parts)
    )
    gc.freeze()  # so that the collector does not walk every module and test again and again


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        for name in marker.args:
            program(name)


@pytest.fixture
def seed(request):
    """Printed, so that it is in the report of a run that fails."""
    chosen = request.config.getoption("--seed")
    chosen = secrets.randbelow(10**6) if chosen is None else chosen
    print(f"\nto repeat: make test-all ARGS='{request.node.nodeid} --long --seed={chosen}'")
    return chosen


@pytest.fixture
def long(request):
    if not request.config.getoption("--long"):
        pytest.skip("it takes --long")


@pytest.fixture
async def cluster(tmp_path):
    """A server in this process, with no sockets."""
    async with MemoryCluster(tmp_path / "cluster.db") as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    """A test that stops it must start it again."""
    with Postgres() as running:
        yield running


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    return postgres.new_database()


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.extended)])
def store_url(request):
    """Runs a test on both stores: the value for --store, which for SQLite is empty."""
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else ""
