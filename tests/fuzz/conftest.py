import secrets
from random import Random

import pytest


@pytest.fixture
def is_long(request):
    return request.config.getoption("--long")


@pytest.fixture
def seed(request, is_long):
    """`make test` always tries the same few inputs, and `make fuzz` many new ones."""
    if (chosen := request.config.getoption("--seed")) is None:
        chosen = secrets.randbelow(10**6) if is_long else 0
    print(f"\nto repeat: make fuzz ARGS='-k {request.node.originalname} --seed={chosen}'")
    return chosen


@pytest.fixture
def random(seed):
    return Random(seed)


@pytest.fixture
def fuzz(is_long):
    """Calls a check with many inputs, and names the one that fails."""

    def run(make_input, check, long_count=50_000):
        for _ in range(long_count if is_long else long_count // 250):
            data = make_input()
            try:
                check(data)
            except Exception as error:
                error.add_note(f"the input: {data!r:.3000}")
                raise

    return run
