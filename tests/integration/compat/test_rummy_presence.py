import asyncio
from contextlib import closing

import pytest
from harness import PATIENCE_S

from gamenight.bus.data_dir import DataDir
from gamenight.client.connection import Connection
from gamenight.gateways.web.compat import rummy_tables
from gamenight.gateways.web.compat.rummy_json import Who

pytestmark = pytest.mark.shared_server


@pytest.fixture
async def gateways(server):
    folder = DataDir(server.data)
    with closing(Connection(folder.bus(), "test", folder.keys().service)) as bus:
        yield [rummy_tables.RummyTables(bus, folder.keys()) for _ in range(2)]


async def test_a_quiet_player_goes_offline_and_a_request_brings_them_back(gateways, monkeypatch):
    tables = gateways[0]
    monkeypatch.setattr(rummy_tables, "ONLINE_S", 0.05)
    await tables.create("quiet")
    await tables.join("quiet", "Ann", "secret")
    async with asyncio.timeout(PATIENCE_S):
        while (await tables.find("quiet")).table.players[0].online:
            await asyncio.sleep(0.02)
    assert (await tables.look(Who("quiet", 0, "secret"))).table.players[0].online


async def test_requests_may_go_to_any_gateway(gateways):
    await gateways[0].create("roaming")
    await gateways[1].join("roaming", "Ann", "secret")
    for tables in gateways * 2:
        assert (await tables.look(Who("roaming", 0, "secret"))).seat == 0
