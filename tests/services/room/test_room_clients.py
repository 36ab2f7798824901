"""Rooms from Python, on a whole server in this process."""

import asyncio
import time

import pytest
from memory_cluster import until
from receivers import Device

from gamenight import Client, Feed, Seat
from gamenight.errors import Forbidden, Invalid, LimitExceeded, NotFound, SignedOut
from gamenight.games.tictactoe import Mark
from gamenight.protocol import addresses, codec


@pytest.fixture
async def players(cluster):
    return [await cluster.client().create_player(name) for name in ("Ann", "Bob", "Cy")]


@pytest.fixture
async def rooms(players):
    first = await players[0].open_room()
    rooms = [first, *[await each.join_room(first.code.lower()) for each in players[1:]]]
    await until(lambda: len(first.info.members) == 3)
    return rooms


def names(room):
    return [member.name for member in room.info.members]


def lines(room):
    return [f"{line.name}: {line.text}" for line in room.chat]


async def win(first, second):
    for turn, cell in enumerate([0, 3, 1, 4, 2]):
        seat = (first, second)[turn % 2]
        await until(lambda: seat.latest.my_turn)  # noqa: B023
        await seat.act(Mark(cell))


@pytest.mark.parametrize("role", ["engine", "lobby", "broker"])
async def test_an_evening_goes_on_through_restarts(cluster, rooms, role):
    async def restart():
        if role == "broker":
            cluster.broker.restart()
        else:
            await cluster.stop(role)
            cluster.start(role)

    ann, bob, cy = rooms
    screen = await cluster.client().watch_room(ann.code)
    for number in range(2):
        await ann.play("tictactoe")
        await restart()
        tables = await asyncio.gather(*(room.next_table() for room in [*rooms, screen]))
        assert [type(each) for each in tables] == [
            [Seat, Seat, Feed, Feed],
            [Feed, Seat, Seat, Feed],
        ][number]
        await bob.say(f"game {number}")
        await win(*tables[number : number + 2])
        await restart()
    await until(lambda: all(room.info.games_played == 2 for room in [*rooms, screen]))
    assert {row.name: row.points for row in screen.info.scores} == {"Ann": 3, "Bob": 3, "Cy": 0}
    await until(lambda: len(cy.chat) == 2)
    assert lines(cy) == ["Bob: game 0", "Bob: game 1"] and names(cy) == ["Ann", "Bob", "Cy"]


async def test_a_house_bot_plays_in_a_room(players):
    room = await players[0].open_room()
    await room.play("tictactoe", bots=["random"])
    async for update in (seat := await room.next_table()):
        if update.my_turn:
            await seat.act(update.moves[0])
    async for info in room:
        if info.scores:
            break
    assert [(row.name, row.played) for row in info.scores] == [("Ann", 1)]


async def test_each_refusal_says_which(cluster, players, rooms):
    ann, _, cy = rooms
    with pytest.raises(SignedOut):
        await cluster.client().join_room(ann.code)
    with pytest.raises(Invalid, match="A room code has 8"):
        await players[2].join_room("nope")
    table = await players[2].create("tictactoe")
    with pytest.raises(NotFound, match="the code of a table"):
        await players[2].join_room(table.code)
    await ann.ban(cy.me)
    with pytest.raises(Forbidden, match="banned"):
        await cy.next_table()
    assert (await players[2].me()).room is None


async def test_guesses_at_room_codes_are_limited(cluster):
    client = Client(cluster.gateway.requester_for("192.0.2.9"))
    with pytest.raises(LimitExceeded, match="wrong"):
        for number in range(2000):
            with pytest.raises(NotFound):
                await client.watch_room(f"{number:08o}".translate(str.maketrans("01", "AB")))


async def test_a_new_name_shows_at_once_and_a_removed_device_hears_no_more(cluster, players, rooms):
    ann, bob, _ = rooms
    await players[1].update_player(name="Robert")
    await until(lambda: names(ann) == ["Ann", "Robert", "Cy"])
    stolen = await cluster.client().add_device(await players[1].link())
    listening = await stolen.join_room(ann.code)
    await players[1].remove_device((await stolen.devices()).this)
    with pytest.raises(SignedOut):
        await listening.next_table()
    await ann.say("just us")
    await until(lambda: lines(bob) == ["Ann: just us"])
    assert lines(listening) == [] and all(member.online for member in ann.info.members)


async def test_a_deleted_player_leaves_their_rooms_with_their_chat(players, rooms):
    ann, bob, _ = rooms
    await bob.say("forget me")
    await players[1].delete_player()
    await until(lambda: names(ann) == ["Ann", "Cy"])
    assert lines(await players[0].join_room(ann.code)) == []


async def test_a_merged_player_keeps_their_place_their_score_and_their_ban(cluster, players, rooms):
    ann, bob, cy = rooms
    await ann.play("tictactoe")
    await win(await ann.next_table(), await bob.next_table())
    await ann.ban(cy.me)
    merged = []
    for old, name in [(players[0], "Annie"), (players[2], "Cyril")]:
        kept = await cluster.client().create_player(name)
        merged.append(await old.add_device(await kept.link(), merge=True))
    room = await merged[0].join_room((await merged[0].me()).room.code)
    assert sorted(names(room)) == ["Annie", "Bob"] and room.info.host == room.me
    assert {row.id: row.points for row in room.info.scores} == {room.me: 3, bob.me: 0}
    with pytest.raises(Forbidden, match="banned"):
        await merged[1].join_room(ann.code)


async def test_a_club_has_one_room_which_announces_that_it_has_opened(cluster, players):
    store = cluster.workers["lobby"]._store
    store.subscriptions.set_services(["push.test"])
    code = await players[0].create_club("Friday")
    ann, bob, cy = [each.in_club(code) for each in players]
    for member in (bob, cy):
        await member.join_club()
        await member.subscribe(**Device(f"https://push.test/{member.key}", None).subscription)

    room = await bob.open_room(of_club=True)
    assert (await ann.open_room(of_club=True)).info.id == room.info.id
    due = store.outbox.due(addresses.NOTIFIER, time.time() + 60, 100)
    notices = [codec.decode(row.body).notice for row in due]
    opened = [(each.title, each.body) for each in notices if room.code in each.path]
    assert opened == [("Friday is open", "Bob is in the club's room.")]  # for Cy

    await ann.remove_member(room.me, ban=True)
    with pytest.raises(NotFound, match="no longer in the room"):
        await room.next_table()
    with pytest.raises(Forbidden, match="banned"):
        await players[1].join_room(room.code)
