"""The sessions that a gateway keeps for HTTP clients."""

import time
from unittest.mock import Mock

import pytest
from memory_cluster import until

from gamenight.games.tictactoe import Mark
from gamenight.gateways.web import requests
from gamenight.gateways.web.http.seat_sessions import SEAT_IDLE_S, HttpSeatSession, SeatSessions
from gamenight.protocol.table import Watch


@pytest.mark.parametrize(("ahead", "marks"), [(1, [1]), (2, []), (3, [0, 1])])
async def test_events_come_again_only_for_an_update_that_the_table_never_had(cluster, ahead, marks):
    """After an outage, the gateway's copy may be behind what an HTTP client has been told."""
    client = cluster.client()
    ann = await client.create("tictactoe", "Ann")
    bob = await client.join(ann.code, "Bob")
    behind = await cluster.operator.peek(ann.code)
    await until(lambda: ann.latest.my_turn and ann.latest.table.status == "playing")
    await ann.act(Mark(0))
    await until(lambda: bob.latest.my_turn)
    await bob.act(Mark(1))
    feed = Mock(code=ann.code, latest=behind, request_since=Watch)
    update = await HttpSeatSession(cluster.operator).update_since(feed, behind.seq + ahead)
    assert [event["cell"] for event in update.events if "cell" in event] == marks


async def test_an_idle_seat_is_let_go_and_retaken(cluster):
    sessions = SeatSessions(cluster.gateway.access, b"secret")
    requester = cluster.gateway.requester_for("192.0.2.1")
    async with sessions.new(requester, requests.Create("rummy", name="Ann"), None) as (token, held):
        sessions.close_idle(time.monotonic() + SEAT_IDLE_S + 1)
        code = held.session.feed.code
    fan = await cluster.client().watch(code)
    sessions.close_idle(time.monotonic())
    assert not held.is_in_lobby
    sessions.close_idle(time.monotonic() + SEAT_IDLE_S + 1)
    await until(lambda: not fan.latest.table.players[0].online)
    async with sessions.of(requester, token):
        await until(lambda: fan.latest.table.players[0].online)
