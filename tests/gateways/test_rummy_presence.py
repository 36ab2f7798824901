import asyncio

import pytest
from harness import PATIENCE_S

from gamenight.gateways.web.compat import rummy_tables
from gamenight.gateways.web.compat.rummy_json import Who


@pytest.fixture
def gateways(cluster):
    requester = cluster.gateway.requester_for("192.0.2.1")
    return [rummy_tables.RummyTables(requester, b"key", {}, {}) for _ in range(2)]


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
