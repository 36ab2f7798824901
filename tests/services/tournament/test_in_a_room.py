"""Tournaments in a room on one engine: who may do what, and what becomes of their tables."""

from contextlib import closing

import pytest
from tournament_evening import Evening

from gamenight.core.model import Profile
from gamenight.errors import Conflict, Forbidden, Invalid, LimitExceeded, NotFound
from gamenight.protocol import commands
from gamenight.protocol import room as rooms
from gamenight.protocol import tournament as requests
from gamenight.protocol.table import SetAside
from gamenight.rules import registry

DAY_S = 86_400
FOUR = "Ann", "Bob", "Cy", "Dee"


@pytest.fixture
def evening(tmp_path):
    with closing(Evening(tmp_path / "store.db")) as evening:
        yield evening


def live(info):
    return [match for match in info.matches if match.is_live]


def winners(info, match=None):
    return [info.names()[number] for number in (match.outcome if match else info).winners]


async def test_a_league_is_played_through_a_restart_on_either_store(tmp_path, store_url):
    with closing(Evening(store_url or tmp_path / "store.db")) as evening:
        await evening.open(*FOUR)
        table = live(await evening.start("league"))[0].table
        await evening.play(table, min(evening.seated(table)))
        before = await evening.look()
        evening.restart()
        assert await evening.look() == before

        info = await evening.play_out()
        assert [(info.names()[row.entrant], row.points) for row in info.standings] == [
            *zip(FOUR, [9, 6, 3, 0], strict=True)
        ]
        assert len(evening.tables()) == 6
        assert [row.points for row in (await evening.info()).scores] == [9, 6, 3, 0]


async def test_a_drawn_game_is_played_again_while_the_other_table_plays_on(evening):
    await evening.open(*FOUR)
    drawn, other = [match.table for match in live(await evening.start("knockout"))]
    await evening.play(drawn, None)

    kept, again = (await evening.info()).tables
    assert kept.code == other
    assert evening.seated(again.code) == evening.seated(drawn)[::-1]


async def test_the_next_round_begins_after_its_break(evening):
    await evening.open("Ann", "Bob")
    await evening.play(live(await evening.start("series", break_s=10))[0].table, "Ann")
    await evening.wait(5)
    assert not live(await evening.look())
    await evening.wait(2)
    assert [match.round for match in live(await evening.look())] == [2]


async def test_a_tournament_has_the_room_until_it_ends_and_its_result_stays(evening):
    await evening.open("Ann", "Bob")
    await evening.start("knockout", name="The cup")
    others = rooms.Play("rummy"), rooms.Poll(), requests.CreateTournament("rummy")
    for request in (*others, rooms.FinishEvening()):
        with pytest.raises(Conflict, match="The cup is on"):
            await evening.ask("Ann", request)
    with pytest.raises(Conflict, match="End its round"):
        await evening.ask("Ann", rooms.StopGame())

    await evening.play_out()
    assert (await evening.info()).tournament == 1
    assert (await evening.ask("Ann", rooms.Play("rummy"))).tournament is None


async def test_it_waits_while_the_room_is_empty(evening):
    await evening.open("Ann", "Bob")
    await evening.start("series", break_s=600)
    await evening.ask("Ann", requests.SetDeadline(1, 0))
    await evening.wait(400)
    await evening.wait(DAY_S)
    assert len(evening.tables()) == 1
    await evening.join("Bob")
    await evening.wait(0)
    assert [match.round for match in live(await evening.look())] == [2]


async def test_a_deadline_is_kept_for_a_room_that_nobody_has_loaded(evening):
    await evening.open(*FOUR, club=True)
    first, second = live(await evening.start("league", together=False, round_minutes=1440))
    came, _ = evening.seated(first.table)
    await evening.sit(came, first.table)
    await evening.do(came, first.table, commands.Move({"cell": 5}))
    await evening.wait(400)
    await evening.wait(400)
    assert not evening.bench.engine.entities.loaded

    evening.told.clear()
    evening.restart(down_s=DAY_S)
    await evening.wait(0)
    assert sorted(evening.told) == [(who, "Round 2 is ready.") for who in (*FOUR, "club")]
    info = await evening.look()
    assert winners(info, info.matches[first.number - 1]) == [came]
    assert info.matches[second.number - 1].outcome.reason == "neither played"
    assert evening.store.tables.info(first.table).result.reason == "the round's time was up"


@pytest.mark.parametrize(("moves", "reason"), [(0, "a no-show"), (1, "the round's time was up")])
async def test_looking_at_the_table_is_not_enough_for_whoever_must_begin(evening, moves, reason):
    await evening.open("Ann", "Bob")
    table = live(await evening.start("league", together=False))[0].table
    first, second = evening.seated(table)
    await evening.sit(first, table)
    await evening.sit(second, table)
    if moves:
        await evening.do(first, table, commands.Move({"cell": 5}))
    await evening.ask("Ann", requests.SetDeadline(1, 0))

    info = await evening.look()
    assert info.matches[0].outcome.reason == reason
    assert winners(info, info.matches[0]) == ([] if moves else [second])


async def test_a_table_that_is_set_aside_is_decided_at_its_deadline(evening):
    await evening.open("Ann", "Bob")
    table = live(await evening.start("knockout"))[0].table
    await evening.bench.ask(SetAside("its rules failed"), code=table)
    await evening.ask("Ann", requests.SetDeadline(1, 0))
    assert (await evening.look()).status == "over"
    assert not (await evening.info()).playing


async def test_a_correction_ends_the_game_and_takes_the_room_to_the_right_one(evening):
    await evening.open(*FOUR)
    info = await evening.start("knockout")
    for match in live(info):
        await evening.ask("Ann", requests.CorrectMatch(1, match.number, match.sides[:1]))
    (wrong,) = live(await evening.look())
    loser = info.matches[0].sides[1]
    (final,) = live(await evening.ask("Ann", requests.CorrectMatch(1, 1, [loser], [3, 21])))

    assert evening.store.tables.info(wrong.table).result.reason == "an earlier result was corrected"
    assert info.names()[loser] in evening.seated(final.table)
    room = await evening.info()
    assert ([table.code for table in room.tables], room.scores) == ([final.table], [])


async def test_cancelling_ends_its_games_and_frees_the_room(evening):
    await evening.open(*FOUR)
    await evening.start("league")
    await evening.ask("Ann", requests.CancelTournament(1))
    assert {evening.store.tables.info(code).status for code in evening.tables()} == {"over"}
    assert (await evening.ask("Ann", rooms.Play("rummy"))).playing


async def test_someone_who_withdraws_from_a_series_leaves_the_others_playing(evening):
    await evening.open("Ann", "Bob", "Cy")
    table = live(await evening.start("series", "rummy"))[0].table
    await evening.ask("Bob", requests.WithdrawEntrant(1))
    info = evening.store.tables.info(table)
    assert (info.status, [each.name for each in info.players if each.left]) == ("playing", ["Bob"])


async def test_someone_who_has_left_the_room_is_withdrawn_when_a_round_is_due(evening):
    await evening.open(*FOUR)
    await evening.start("league")
    await evening.ask("Bob", rooms.LeaveRoom())
    info = await evening.play_out()
    assert [each.name for each in info.entrants if each.withdrawn] == ["Bob"]
    assert sum("Bob" in evening.seated(table) for table in evening.tables()) == 1


async def test_a_clubs_member_need_not_be_in_its_room(evening):
    await evening.open("Ann", "Bob", club=True)
    await evening.ask("Bob", rooms.LeaveRoom())
    await evening.ask("Ann", requests.CreateTournament("tictactoe", together=False))
    await evening.ask("Bob", requests.EnterTournament(1))
    (match,) = live(await evening.ask("Ann", requests.StartTournament(1)))

    room, table = await evening.info(), evening.store.tables.info(match.table)
    assert (room.tables, room.tournament) == ([], None)
    assert (table.in_room, table.options["grace"]) == (False, 0)
    assert table.tournament == "Tic-tac-toe knockout: Final"


async def test_players_are_shown_as_they_are_now_and_never_meet_themselves(evening):
    await evening.open(*FOUR)
    await evening.ask("Ann", requests.CreateTournament("tictactoe", "league"))
    players = evening.store.players
    players.update(Profile(evening.ids["Bob"], "Ann", "red", "🦊"))
    players.delete(evening.ids["Dee"])
    assert [*(await evening.look()).names().values()] == ["Ann", "Ann 2", "Cy", "a former player"]

    players.merge(evening.ids["Cy"], evening.ids["Ann"])
    info = await evening.ask("Ann", requests.StartTournament(1))
    assert sorted(info.names().values()) == ["Ann", "Ann 2"]


async def test_a_person_takes_a_bots_place_in_a_full_tournament(evening):
    await evening.open("Ann")
    await evening.ask("Ann", requests.CreateTournament("rummy", "series", options={"seats": 3}))
    await evening.ask("Ann", requests.FillTournament(1, 3, "random"))
    for name in ("Bob", "Cy"):
        await evening.join(name)
        info = await evening.ask(name, requests.EnterTournament(1))
    assert [*info.names().values()] == ["Ann", "Bob", "Cy"]
    await evening.join("Dee")
    with pytest.raises(Conflict, match="is full"):
        await evening.ask("Dee", requests.EnterTournament(1))


ORGANISERS_REQUESTS = [
    requests.FillTournament(1, 4, "random"),
    requests.StartTournament(1),
    requests.WithdrawEntrant(1, 1),
    requests.CorrectMatch(1, 1, []),
    requests.ReplayMatch(1, 1),
    requests.SetDeadline(1, 0),
    requests.CancelTournament(1),
]


async def test_whoever_hosts_a_clubs_room_tonight_has_no_say_in_its_league(evening):
    await evening.open("Ann", "Bob", club=True)
    await evening.start("league", together=False)
    await evening.ask("Ann", rooms.HandOver(evening.ids["Bob"]))
    evening.add_player("Stranger")
    for request in ORGANISERS_REQUESTS:
        with pytest.raises(Forbidden, match="Only the organiser, Ann, can"):
            await evening.ask("Bob", request)
    for request in (*ORGANISERS_REQUESTS, requests.EnterTournament(1)):
        with pytest.raises(Forbidden, match="not in that room"):
            await evening.ask("Stranger", request)
    with pytest.raises(NotFound):
        await evening.ask("Stranger", requests.GetTournament(1))


async def test_no_player_hosts_a_match(evening):
    await evening.open("Ann", "Bob")
    table = live(await evening.start("knockout"))[0].table
    for name, other in [("Ann", "Bob"), ("Bob", "Ann")]:
        await evening.sit(name, table)
        for command in (commands.Kick(other), commands.Pause(), commands.AddBot("random", other)):
            with pytest.raises(Forbidden, match="tournament's match"):
                await evening.do(name, table, command)


@pytest.mark.parametrize(
    ("request_", "says"),
    [
        (requests.CreateTournament("taboo", "league"), "games that two can play"),
        (requests.CreateTournament("taboo", "series", together=False), "played together"),
        (requests.CreateTournament("rummy", "league", games=3), "once or twice"),
        (requests.CreateTournament("rummy", games=2), "a match is one game"),
        (requests.CreateTournament("eggdrop", "series", options={"seats": 1}), "2 seats"),
        (requests.CreateTournament("rummy", options={"colour": 1}), "no option"),
        (requests.CreateTournament("rummy", name="x" * 41), "at most 40"),
    ],
)
async def test_a_tournament_that_cannot_be_played_is_not_made(evening, request_, says):
    await evening.open("Ann")
    with pytest.raises(Invalid, match=says):
        await evening.ask("Ann", request_)
    assert (await evening.info()).tournaments == []


async def test_a_result_must_fit_its_match(evening):
    await evening.open("Ann", "Bob", "Cy")
    before = await evening.start("knockout")
    bye, match, _ = before.matches
    for request, error, says in [
        (requests.CorrectMatch(1, 2, bye.sides), Invalid, "one of those who play"),
        (requests.CorrectMatch(1, 2, []), Invalid, "one winner"),
        (requests.CorrectMatch(1, 2, match.sides[:1], [1]), Invalid, "Give 2 scores"),
        (requests.CorrectMatch(1, 1, bye.sides), Conflict, "was not played"),
        (requests.ReplayMatch(1, 3), Conflict, "is to come"),
        (requests.ReplayMatch(1, 4), NotFound, "no such match"),
        (requests.ReplayMatch(2, 1), NotFound, "no such tournament"),
        (requests.StartTournament(1), Conflict, "has started"),
    ]:
        with pytest.raises(error, match=says):
            await evening.ask("Ann", request)
    assert await evening.look() == before


async def test_a_room_has_five_at_a_time_and_keeps_twenty(evening):
    await evening.open("Ann")
    new = requests.CreateTournament("rummy", together=False)
    for number in range(1, 28):
        await evening.ask("Ann", new)
        if number <= 22:
            await evening.ask("Ann", requests.CancelTournament(number))
    with pytest.raises(LimitExceeded):
        await evening.ask("Ann", new)
    assert [each.number for each in (await evening.info()).tournaments] == [*range(27, 2, -1)]


async def test_a_round_whose_game_is_gone_says_so_and_is_tried_again(evening, monkeypatch):
    await evening.open("Ann", "Bob")
    await evening.start("series", together=False, break_s=10)
    await evening.ask("Ann", requests.CorrectMatch(1, 1, []))
    with monkeypatch.context() as patch:
        patch.delitem(registry.installed(), "tictactoe")
        await evening.wait(10)
        assert "tictactoe" in (await evening.look()).problem
    await evening.wait(300)
    info = await evening.look()
    assert (info.problem, len(live(info))) == ("", 1)


async def test_a_room_is_kept_until_a_week_after_its_tournament(evening):
    await evening.open("Ann", "Bob")
    table = live(await evening.start("knockout", together=False))[0].table
    await evening.wait(400)
    await evening.wait(20 * DAY_S)
    await evening.play(table, "Bob")
    await evening.wait(6 * DAY_S)
    assert winners(await evening.look()) == ["Bob"]
    await evening.wait(2 * DAY_S)
    with pytest.raises(NotFound):
        await evening.look()
