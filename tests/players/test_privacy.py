"""No operation in the registry lets one player read or do what is another's."""

import logging

import msgspec
import pytest
from msgspec import inspect
from player_games import beat, id_of, sit

from gamenight.core.codes import new_id, new_key, new_token
from gamenight.errors import Forbidden, GamenightError, SignedOut
from gamenight.protocol import OPERATIONS, addresses
from gamenight.protocol.base import Command, Request
from gamenight.protocol.clubs import JoinClub
from gamenight.protocol.operation import Who
from gamenight.protocol.room import JoinRoom, LeaveRoom
from gamenight.protocol.table import SeatCommand

REQUESTS = [each for each in OPERATIONS.values() if issubclass(each.kind, Request)]
COMMANDS = [each for each in OPERATIONS.values() if issubclass(each.kind, Command)]


def example(kind, known):
    """A message with what an outsider could know in each field of that name, else any value."""
    return kind(
        **{
            field.name: known[field.name] if field.name in known else any_value(field.type)
            for field in inspect.type_info(kind).fields
            if field.required or field.name in known
        }
    )


def any_value(kind):
    match kind:
        case inspect.StrType():
            return "x" * (kind.min_length or 1)
        case inspect.StructType():
            return example(kind.cls, {})
        case inspect.UnionType():
            return any_value(kind.types[0])
        case inspect.LiteralType():
            return kind.values[0]
        case inspect.Metadata():
            return any_value(kind.type)
        case inspect.IntType() | inspect.FloatType():
            return kind.ge or 1
    simple = {"BytesType": b"x", "BoolType": True, "ListType": [], "DictType": {}}
    return simple.get(type(kind).__name__)


class Victim:
    """Ann, with a club, a result, a seat, a room, a tournament, and unused codes."""

    async def set_up(self, ann, bob):
        self.club = await ann.create_club("Family")
        await bob.in_club(self.club).join_club()
        self.ann, self.bob = ann.in_club(self.club), bob.in_club(self.club)
        self.finished = await beat(self.ann, self.bob)
        self.seat, _ = await sit(self.ann, self.bob)
        self.room = await ann.open_room()
        await self.room.tournament_new(game="tictactoe", format="league")
        self.device = (await ann.devices()).this
        self.secrets = [ann.key, self.seat.token, await ann.link(), await ann.recovery()]
        return self

    async def public_fields(self):
        return {
            "player": await id_of(self.ann),
            "device_id": self.device,
            "name": "Ann",
            "game": "tictactoe",
            "code": self.finished,
            "club": self.club,
            "invitation": self.room.code,
            "number": 1,
        }

    async def state(self):
        me = await self.ann.me()
        members = await self.ann.members()
        room = (await self.ann.watch_room(self.room.code)).info
        tournament = await self.room.tournament(1)
        return (
            (room.code, room.host, room.members[0], room.locked, room.banned, room.tables),
            (tournament.status, tournament.entrants[:1]),
            msgspec.structs.replace(me, clubs=[], room=None),
            me.clubs[0],
            await self.ann.devices(),
            members.members[:2],
            members.past_seasons,
            await self.ann.records.standings(),
            await self.ann.records.history(),
        )


async def attempt(requester, request, victim):
    """Returns the reply or the refusal."""
    room = victim.room.info.id
    places = {addresses.TABLE: victim.seat.code, addresses.ROOM: room, "": addresses.ROOM + room}
    try:
        return await requester.call(request, places.get(OPERATIONS[type(request)].to, ""))
    except GamenightError as error:
        return error


@pytest.fixture
async def victim(ann, bob):
    return await Victim().set_up(ann, bob)


async def test_another_member_changes_nothing_and_learns_no_secret(cluster, victim, caplog):
    caplog.set_level(logging.DEBUG, "gamenight")
    before, known = await victim.state(), await victim.public_fields()
    requests = [(each, lambda fresh, kind=each.kind: example(kind, fresh)) for each in REQUESTS]
    requests += [
        (
            each,
            lambda fresh, kind=each.kind: SeatCommand(new_id(), new_token(), example(kind, known)),
        )
        for each in COMMANDS
    ]
    for number, (operation, make) in enumerate(requests):
        # A new one each time, since some requests sign their sender out.
        mallory = await cluster.requester(f"198.51.100.{number}").create_player("Ann")
        await mallory.in_club(victim.club).call(JoinClub())
        await mallory.call(JoinRoom(victim.room.code, id=new_id()), victim.room.info.id)
        fresh = known | {"id": new_id(), "token": new_token(), "new_key": new_key()}
        answer = await attempt(mallory, make(fresh), victim)
        assert not any(secret in repr(answer) for secret in victim.secrets), operation.name
        if operation.who in (Who.HOST, Who.CLUB_ADMIN, Who.OPERATOR) and operation in REQUESTS:
            refusal = GamenightError if operation.to == addresses.BROKER else Forbidden
            assert isinstance(answer, refusal), (operation.name, answer)
        if operation in COMMANDS:
            assert isinstance(answer, GamenightError), operation.name
        assert await victim.state() == before, operation.name
        await attempt(mallory, LeaveRoom(id=new_id()), victim)
    assert not any(secret in caplog.text for secret in [*victim.secrets, victim.club])


@pytest.mark.parametrize("key", ["", "a player's id", "a device's id"])
async def test_only_a_key_signs_in(cluster, victim, key):
    known = await victim.public_fields()
    known["id"] = new_id()
    known["device"] = key and (known["player"] if "player" in key else victim.device)
    for number, operation in enumerate(each for each in REQUESTS if each.needs_player):
        stranger = cluster.requester(f"198.51.100.{number}")
        answer = await attempt(stranger, example(operation.kind, known), victim)
        assert isinstance(answer, SignedOut), (operation.name, answer)


async def test_the_store_has_no_secret(cluster, victim):
    database = cluster.workers["lobby"]._store.database
    tables = ("players", "devices", "link_codes", "invitations", "clubs", "tables", "journal")
    stored = repr([database.rows(f"SELECT * FROM {table}") for table in tables])
    assert "Family" in stored
    assert not any(secret in stored for secret in [*victim.secrets, victim.club])
