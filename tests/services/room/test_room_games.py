"""Who plays what, and what it earns them."""

import pytest
from engine_bench import token
from msgspec.structs import replace
from room_bench import NO_TOKEN, key

from gamenight import Result
from gamenight.errors import Conflict, Forbidden, Invalid, NotFound
from gamenight.protocol import commands
from gamenight.protocol.lobby import SetAsideTable
from gamenight.protocol.room import FinishEvening, LeaveRoom, Play, Poll, SitOut, StopGame, Vote
from gamenight.protocol.table import Detach, Join
from gamenight.services.engine.reports import places
from gamenight.services.engine.room.seating import points_for

DRAW = 0, 1, 2, 4, 3, 5, 7, 6, 8


async def test_those_who_watched_play_next_and_the_score_adds_up(room):
    rounds = []
    for _ in range(3):
        await room.call("Ann", Play, "tictactoe")
        rounds += await room.seats()
        await room.mark_cells()
    assert rounds == [["Ann", "Bob"], ["Bob", "Cy"], ["Cy", "Ann"]]
    await room.call("Ann", Play)
    await room.mark_cells(DRAW)
    info = await room.call("Ann", FinishEvening)
    assert (info.podium, info.games_played) == (True, 4)
    rows = [(row.name, row.place, row.points, row.gained, row.won) for row in info.scores]
    assert rows == [("Ann", 1, 4, 1, 1), ("Bob", 1, 4, 1, 1), ("Cy", 3, 3, 0, 1)]
    info = await room.call("Ann", Play)
    assert (info.podium, info.scores, info.games_played) == (False, [], 0)


async def test_namesakes_are_called_the_same_at_every_table(room):
    async with room.store.database.transaction():
        room.store.players.update(replace(room.store.players.profile(room.ids["Bob"]), name="Ann"))
    for order in (["Ann", "Ann 2", "Cy"], ["Ann 2", "Cy", "Ann"]):
        await room.call("Ann", Play, "rummy")
        assert [player.name for player in (await room.watch()).table.players] == order
        await room.call("Ann", StopGame)


async def test_going_from_a_finished_table_sends_nothing_to_those_who_stay(room):
    await room.call("Ann", Play, "tictactoe")
    await room.sit("Bob")
    await room.mark_cells()
    ended = await room.watch()
    await room.ask(Detach(NO_TOKEN, "Bob sits", key("Bob")), code=ended.table.code)
    await room.wait(10)
    later = await room.restarted().watch()
    assert later.seq == ended.seq and not any(each.online for each in later.table.players)


async def test_a_latecomer_watches_and_is_first_in_line(room):
    await room.call("Ann", Play, "rummy")
    await room.come("Di")
    info = await room.info()
    assert (room.name(info.next_up[0]), info.members[-1].table) == ("Di", None)


async def test_those_who_sit_out_or_are_away_get_no_seat(room):
    await room.call("Bob", SitOut)
    await room.go("Cy")
    with pytest.raises(Conflict, match="takes 2 players, and there is 1"):
        await room.call("Ann", Play, "rummy")
    await room.call("Ann", Play, "rummy", bots=["random", "random"])
    assert await room.seats() == [["Ann", "random-bot", "random-bot2"]]


async def test_a_split_room_plays_at_even_tables_and_scores_each(room):
    for name in ("Di", "Ed"):
        await room.come(name)
    await room.call("Ann", Play, "tictactoe", split=True)
    assert await room.seats() == [["Ann", "Cy"], ["Bob", "Di"]]
    await room.mark_cells()
    with pytest.raises(Conflict, match="A game is on"):
        await room.call("Ann", Play)
    await room.mark_cells(number=1)
    assert await room.scores() == {"Ann": 3, "Bob": 3, "Cy": 0, "Di": 0}
    await room.call("Ann", Play, "rummy", {"seats": "3"}, split=True)
    assert [len(table) for table in await room.seats()] == [3, 2]
    assert (await room.info()).games_played == 1


async def test_the_vote_picks_the_game_and_a_tie_goes_to_the_first_vote(room):
    with pytest.raises(Conflict, match="no vote"):
        await room.call("Bob", Vote, "rummy")
    assert "taboo" not in (await room.call("Ann", Poll)).ballot
    with pytest.raises(Invalid, match="The vote is between"):
        await room.call("Bob", Vote, "taboo")
    for name, game in [("Bob", "rummy"), ("Cy", "symbols"), ("Bob", "tictactoe")]:
        await room.call(name, Vote, game)
    info = await room.call("Ann", Play)
    assert (info.game, info.ballot) == ("symbols", None)


async def test_playing_again_keeps_the_options_and_takes_changes(room):
    await room.call("Ann", Play, "rummy", {"clock": "60"}, friendly=True)
    await room.call("Ann", StopGame)
    info = await room.call("Ann", Play, options={"seats": 2})
    assert info.options == {"clock": 60, "seats": 2}
    table = (await room.watch()).table
    assert (table.options["clock"], table.friendly, table.listed) == (60, True, False)


@pytest.mark.parametrize(
    ("fields", "error", "words"),
    [
        ({}, Invalid, "Which game"),
        ({"game": "chess"}, NotFound, "chess"),
        ({"game": "rummy", "options": {"sets": 2}}, Invalid, "sets"),
        ({"game": "rummy", "options": {"seats": [2]}}, Invalid, "seats"),
        ({"game": "rummy", "bots": ["deep blue"]}, NotFound, "no such bot"),
        ({"game": "tictactoe", "bots": ["random"] * 2}, Invalid, "no seat for a person"),
        ({"game": "taboo"}, Conflict, "takes 4 players, and there are 3"),
    ],
)
async def test_a_game_that_cannot_be_played_says_why_and_changes_nothing(
    room, fields, error, words
):
    before = await room.info()
    with pytest.raises(error, match=words):
        await room.call("Ann", Play, **fields)
    assert await room.info() == before
    assert room.store.tables.counts() == (0, 0)


async def test_a_stopped_game_ends_at_its_table_and_earns_nothing(room):
    await room.call("Ann", Play, "tictactoe")
    await room.call("Ann", StopGame)
    assert (await room.watch()).table.result.reason == "the host stopped the game"
    assert await room.scores() == {} and room.store.standings.page("", "", 0, 9) == []


async def test_a_table_that_is_set_aside_does_not_hold_the_room_up(room):
    (table,) = (await room.call("Ann", Play, "tictactoe")).tables
    async with room.store.database.transaction():
        room.store.faults.add(SetAsideTable(table.code, "tictactoe", "a fault", 0))
    await room.call("Ann", StopGame)
    assert (await room.call("Ann", Play)).playing


async def test_leaving_the_room_gives_up_the_seat(room):
    await room.call("Ann", Play, "tictactoe")
    await room.call("Bob", LeaveRoom)
    assert await room.scores() == {"Ann": 3, "Bob": 0}


async def test_taboo_starts_by_itself_and_its_teams_carry_on(room):
    async def teams():
        update = await room.watch()
        assert update.table.status == "playing"
        names = [player.name for player in update.table.players]
        return {
            team: {names[seat] for seat in view["seats"]}
            for team, view in update.view["teams"].items()
        }

    for name in ("Di", "Ed"):
        await room.come(name)
    await room.call("Ann", Play, "taboo")
    await room.command("Ann", commands.Move({"type": "move", "seat": 4, "team": "B"}))
    chosen = await teams()
    assert chosen == {"A": {"Ann", "Cy"}, "B": {"Bob", "Di", "Ed"}}
    for game in ("tictactoe", "taboo"):
        await room.call("Ann", StopGame)
        await room.call("Ann", Play, game)
    assert await teams() == chosen


async def test_a_rooms_table_seats_no_stranger_and_has_no_rematch(room):
    await room.come("Di")
    (table,) = (await room.call("Ann", Play, "taboo")).tables
    await room.command("Di", commands.Leave())
    for name in ("Mallory", "Bob"):
        with pytest.raises(Conflict, match="belongs to a room"):
            await room.ask(Join(name, token(name), name), code=table.code)
    await room.call("Ann", StopGame)
    assert (await room.watch()).table.next is None
    with pytest.raises(Conflict, match="the room that starts the next game"):
        await room.command("Bob", commands.Rematch())


async def test_only_the_rooms_host_keeps_order_at_its_tables(room):
    await room.call("Ann", SitOut)
    await room.call("Ann", Play, "tictactoe")
    with pytest.raises(Forbidden, match="Only the room's host"):
        await room.command("Bob", commands.Kick("Cy"))


@pytest.mark.parametrize(
    ("result", "left", "expected", "points"),
    [
        (Result([1], [5, 9, 7, 7], ""), [], [3, 1, 2, 2], [0, 3, 2, 2]),
        (Result([0], [0, 30, 10, 20], ""), [], [1, 4, 2, 3], [3, 0, 2, 1]),  # penalties
        (Result([0, 2], [4, 1, 4, 1], ""), [], [1, 2, 1, 2], [3, 0, 3, 0]),  # teams
        (Result([0], [9, 1, 8, 2], ""), [2], [1, 3, 4, 2], [3, 1, 0, 2]),
        (Result([], [], ""), [], [1, 1, 1, 1], [1, 1, 1, 1]),
        (Result([], [], ""), [3], [1, 1, 1, 2], [1, 1, 1, 0]),
        (Result([0, 1, 2, 3], [], ""), [], [1, 1, 1, 1], [3, 3, 3, 3]),
    ],
)
def test_places_and_their_points(result, left, expected, points):
    assert places(result, 4, left) == expected
    assert points_for(expected, result.winners) == points
