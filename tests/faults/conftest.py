import secrets

import pytest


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
