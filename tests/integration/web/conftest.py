import aiohttp
import pytest
from web_clients import Web


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
def web(http, server):
    return Web(http, server)
