"""Who may come in, who is the host, and what one player cannot do or read of another's."""

import pytest
from engine_bench import KEYS
from msgspec.structs import fields
from room_bench import key

from gamenight.errors import Conflict, Forbidden, Invalid, NotFound, SignedOut
from gamenight.protocol import OPERATIONS, addresses, commands
from gamenight.protocol import room as requests
from gamenight.protocol.entity import Follow, TableFinished
from gamenight.protocol.operation import Who
from gamenight.protocol.room import Ban, HandOver, Lock, Play, RemoveFromRoom, ReplaceCode
from gamenight.services.engine.room.membership import AWAY_S, NEW_EVENING_S, POLLER_AWAY_S
from gamenight.services.engine.room.room import KEPT_S

CLIENT = "client/1@192.0.2.1"
CLUB = "ABCD-EFGH-JKLM"


def kinds(*who):
    found = [k for k, each in OPERATIONS.items() if each.to == addresses.ROOM and each.who in who]
    return pytest.mark.parametrize("kind", found, ids=lambda kind: kind.__name__)


def arguments_for(kind, room):
    return [room.ids["Cy"] for field in fields(kind) if field.required]


async def test_someone_stands_in_for_a_host_who_has_gone_until_they_are_back(room):
    await room.call("Ann", Play, "rummy", {"grace": 0})
    for name in ("Ann", "Bob", "Cy"):
        await room.sit(name)
    await room.go("Ann", is_going=False)
    await room.wait(int(AWAY_S) - 1)
    assert await room.host() == "Ann"
    await room.wait(2)
    assert (await room.host(), (await room.watch()).table.host) == ("Bob", 1)
    for kind in (Ban, RemoveFromRoom, requests.MuteMember):
        with pytest.raises(Forbidden, match="This is Ann's room"):
            await room.call("Bob", kind, room.ids["Ann"])
    await room.call("Bob", HandOver, room.ids["Cy"])
    await room.follow("Ann")
    assert (await room.host(), (await room.watch()).table.host) == ("Ann", 0)


async def test_an_opener_who_hands_over_does_so_for_good(room):
    await room.call("Ann", HandOver, room.ids["Bob"])
    await room.go("Ann")
    await room.follow("Ann")
    assert await room.host() == "Bob"


async def test_a_client_that_polls_is_here_for_as_long_as_it_asks(room):
    await room.add_player("Di")
    await room.call("Di", requests.JoinRoom, room.code, True)
    room.uptime += POLLER_AWAY_S
    await room.wait(1)
    assert not (await room.info()).members[-1].online
    assert (await room.call("Di", requests.GetRoom)).members[-1].online


async def test_a_locked_room_takes_back_its_members_and_its_opener_only(room):
    await room.call("Ann", Lock)
    with pytest.raises(Forbidden, match="locked"):
        await room.come("Di")
    await room.go("Bob")
    await room.call("Ann", requests.LeaveRoom)
    for name in ("Bob", "Ann"):
        await room.come(name)
    await room.call("Ann", Lock, False)
    await room.come("Di")


async def test_a_ban_ends_the_seat_and_the_follow_and_keeps_them_out(room):
    await room.call("Ann", Play, "rummy")
    await room.call("Ann", Ban, room.ids["Bob"])
    assert "banned" in room.told("Bob")[-1].message
    assert (await room.watch()).table.players[1].left
    for attempt in (room.come("Bob"), room.follow("Bob"), room.call("Bob", requests.GetRoom)):
        with pytest.raises(Forbidden, match="banned"):
            await attempt
    await room.call("Ann", Ban, room.ids["Bob"], False)
    await room.come("Bob")


async def test_a_replaced_code_works_for_members_only_and_ends_its_screens(room):
    await room.follow("screen", room.code)
    await room.call("Ann", RemoveFromRoom, room.ids["Cy"])
    new = (await room.call("Ann", ReplaceCode)).code
    assert "replaced" in room.told("screen")[-1].message
    await room.come("Bob", room.code)
    for attempt in (room.come("Cy", room.code), room.follow("screen", room.code)):
        with pytest.raises(NotFound, match="replaced"):
            await attempt
    await room.come("Cy", new)


async def test_a_room_holds_100_and_someone_who_has_gone_gives_way(room):
    for number in range(97):
        await room.add_player(f"P{number}")
        await room.call(f"P{number}", requests.JoinRoom, room.code)
    with pytest.raises(Conflict, match="full: it holds 100"):
        await room.come("Di")
    await room.go("Bob")
    await room.come("Di")
    info = await room.call("Ann", Play, "tictactoe", split=True)
    seated = [seat.player for table in info.tables for seat in table.seats]
    assert sorted(seated) == sorted(set(room.ids.values()) - {room.ids["Bob"]})


async def test_a_room_is_gone_a_week_after_its_last_visit(room):
    for name in ("Ann", "Bob", "Cy"):
        await room.go(name)
    assert (await room.restarted(KEPT_S - 60).info()).code == room.code
    later = room.restarted(KEPT_S)
    await later.work()
    with pytest.raises(NotFound, match="nobody has been there for a week"):
        await later.call("Ann", requests.JoinRoom, room.code)
    for table in ("entities", "journal", "rooms", "room_codes", "room_members"):
        assert room.store.database.value(f"SELECT count(*) FROM {table}") == 0


async def test_a_kept_room_lasts_and_begins_each_evening_afresh(room):
    await room.call("Ann", Play, "tictactoe")
    await room.mark_cells()
    await room.call("Ann", requests.KeepRoom, "Friday", CLUB)
    scope = room.store.clubs.scope(KEYS, CLUB)
    roles = {room.name(id): role for id, role in room.store.clubs.roles(scope).items()}
    assert roles == {"Ann": "admin", "Bob": "member", "Cy": "member"}
    for name in ("Ann", "Bob", "Cy"):
        await room.go(name)

    room = room.restarted(KEPT_S + NEW_EVENING_S)
    await room.call("Bob", requests.OpenRoom, True, CLUB)
    info = await room.info()
    assert (info.club, room.name(info.host), info.scores) == ("Friday", "Bob", [])
    with pytest.raises(Forbidden, match="Only an admin can ban a member"):
        await room.call("Bob", Ban, room.ids["Cy"])
    await room.come("Di")
    assert room.store.clubs.role(scope, room.ids["Di"]) is None
    await room.call("Ann", Play, "tictactoe")  # an admin may do what the host may
    table = (await room.watch()).table
    assert table.club == "Friday"
    assert {each.name: each.guest for each in table.players} == {"Bob": False, "Di": True}


@kinds(Who.HOST)
async def test_only_the_host_may(room, kind):
    with pytest.raises(Forbidden, match="Only the host, Ann, can"):
        await room.call("Bob", kind, *arguments_for(kind, room))


@kinds(Who.MEMBER, Who.HOST)
async def test_only_a_member_may(room, kind):
    await room.add_player("Mallory")
    with pytest.raises(Forbidden, match="not in that room"):
        await room.call("Mallory", kind, *arguments_for(kind, room))
    with pytest.raises(SignedOut):
        await room.ask(kind(*arguments_for(kind, room)), code=room.address)


@kinds(Who.OPERATOR)
async def test_only_the_server_may(room, kind):
    with pytest.raises(Forbidden, match="operator"):
        await room.call("Ann", kind, *arguments_for(kind, room), sender=CLIENT)


async def test_a_client_cannot_report_a_result(room):
    await room.call("Ann", Play, "tictactoe")
    table = (await room.watch()).table
    with pytest.raises(Forbidden, match="operator"):
        await room.call("Bob", TableFinished, table, [2, 1], sender=CLIENT)


async def test_a_rooms_id_alone_shows_nothing_and_admits_nobody(room):
    await room.add_player("Mallory")
    for kind in (requests.GetRoom, requests.JoinRoom):
        with pytest.raises(NotFound):
            await room.call("Mallory", kind)
    with pytest.raises(Forbidden):
        await room.follow("Mallory")
    with pytest.raises(SignedOut):
        await room.ask(Follow("nobody"), code=room.address)
    with pytest.raises(Invalid, match="derives from"):
        await room.ask(requests.OpenRoom(device=key("Mallory")), code="room/ABCDEFGH")


async def test_one_player_cannot_use_up_anothers_request_id_or_move_for_them(room):
    await room.call("Bob", requests.SitOut, False, id="same")
    assert (await room.call("Ann", Play, "tictactoe", id="same")).playing
    with pytest.raises(NotFound, match="no seat"):
        await room.command("Cy", commands.Move({"cell": 0}), table=await room.table_of("Ann"))
