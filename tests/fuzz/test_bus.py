"""Damaged frames at the broker, and damaged requests at an engine and the lobby."""

import asyncio
import json
import logging
from pathlib import Path

import pytest
from fuzz.mutation import mutate, mutate_value
from memory_cluster import MemoryCluster

from gamenight.access.control import AccessControl
from gamenight.broker.auth import PeerConnection
from gamenight.broker.router import Router
from gamenight.client.connection import resolve
from gamenight.core.codes import new_id, new_token
from gamenight.errors import InternalError
from gamenight.protocol import OPERATIONS, addresses, codec
from gamenight.protocol.base import Error
from gamenight.protocol.broker import GetProcesses, Hello
from gamenight.protocol.lobby import GetTables

GOLDEN = Path(__file__).parents[1] / "compatibility" / "golden"
ROUNDS, REQUESTS = 200, 100


def test_the_broker_answers_any_frame_with_frames(fuzz, random):
    router = Router(AccessControl(limited=False))
    peers = [PeerConnection(b"%d" % number, number, number < 2, "192.0.2.1") for number in range(4)]
    hellos = [Hello(1), Hello(1, 1, "engine"), Hello(1, 2, "lobby", 1, "a", {"moves": 1.0})]
    items = [("broker", 0, codec.encode(hello)) for hello in hellos]
    items += [("broker", 1, codec.encode(GetProcesses())), ("lobby", 2, codec.encode(GetTables()))]
    items += [(to, 3, b"\x80") for to in ("table/22222222", "room/22222222", "publish/lobby")]
    router.subscribe(peers[0], addresses.LOBBY)

    def check(frame):
        router.receive(random.choice(peers), frame)
        for outbox in (router.outbox, router.topics.outbox):
            while outbox:
                assert all(map(codec.decode_frame, codec.frames(outbox.popitem()[1])))

    corpus = [codec.encode([first, second]) for first in items for second in items]
    tokens = [b"\xdd\xff\xff\xff\xff", b"\xcf" + b"\xff" * 8, b"\xd3\x80" + bytes(7), b"\x91"]
    fuzz(lambda: mutate(random, corpus, tokens), check)


def sample_requests():
    """One of each request, with all its fields, and where it goes."""
    to = {kind.__struct_config__.tag: operation.to for kind, operation in OPERATIONS.items()}
    lines = [line for file in sorted(GOLDEN.rglob("*.jsonl")) for line in file.open()]
    samples = [each for each in map(json.loads, lines) if each["case"] == "full"]
    commands = [each["reads"] for each in samples if each["format"] == "bus command"]
    requests = [each["reads"] for each in samples if each["format"] == "bus" and each["tag"] in to]
    requests += [{"type": "command", "id": "", "token": "", "do": each} for each in commands]
    return [(to[each["type"]], each) for each in requests if each["type"] in to]


async def scene(cluster):
    """Where requests can go, and real values for their fields."""
    ann, bob = [await cluster.client().create_player(name) for name in ("Ann", "Bob")]
    club = await ann.create_club("Club")
    room = await ann.open_room()
    await bob.join_room(room.code)
    await room.tournament_new("tictactoe", together=False)
    seat = await ann.create("tictactoe")
    await bob.join(seat.code)
    places = {addresses.TABLE: seat.code, addresses.ROOM: room.info.id}
    return places, {
        "device": [ann.key] * 4 + [bob.key],
        "token": [seat.token, new_token()],
        "club": [club, ""],
        "invitation": [room.code],
        "code": [seat.code, club],
        "player": [member.id for member in room.info.members],
        "game": ["tictactoe", "taboo", "eggdrop"],
        "name": ["Bob", "animals", "1"],
        "options": [{}, {"seats": 2}, {"clock": 5}],
        "action": [{"type": "mark", "cell": 4}],
        "tournament": [1],
        "after": [0],
    }


@pytest.fixture
async def cluster(tmp_path):
    async with MemoryCluster(tmp_path / "cluster.db", limited=False) as running:
        yield running


@pytest.mark.timeout(900)
async def test_no_request_harms_an_engine_or_the_lobby(cluster, random, is_long, caplog):
    connection, samples = cluster.requester().connection, sample_requests()
    await connection.wait_connected()

    def made_real(fields):
        fields = {k: random.choice(real[k]) if k in real else v for k, v in fields.items()}
        return fields | {k: made_real(fields[k]) for k in ["do"] if k in fields}

    for _ in range(ROUNDS if is_long else 2):
        places, real = await scene(cluster)
        for to, sample in random.choices(samples, k=REQUESTS):
            request = mutate_value(random, made_real(sample) | {"id": new_id()})
            reply = asyncio.get_running_loop().create_future()
            address = to + places.get(to, "")
            connection.requests.send(address, request, lambda got, to=reply: resolve(to, got), 5)
            reply = await reply
            is_fault = isinstance(reply, Error) and reply.code in (InternalError.code, "retry")
            logged = [r.getMessage() for r in caplog.records if r.levelno >= logging.ERROR]
            assert not (is_fault or logged), f"{request!r:.1500} got {reply}, and logged {logged}"
