import pytest
from receivers import Services


@pytest.fixture
async def pushes(tmp_path):
    async with Services(tmp_path) as services:
        yield services
