import asyncio
import os
import signal

import aiohttp
import pytest
from harness import wait_for


@pytest.fixture
async def http():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
def restart_gateway():
    def restart(server, how=signal.SIGTERM):
        [old] = server.pids("web")
        os.kill(old, how)
        wait_for(lambda: set(server.pids("web")) - {old})

    return lambda *arguments: asyncio.to_thread(restart, *arguments)
