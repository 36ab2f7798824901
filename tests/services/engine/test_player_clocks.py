"""A clock for each player, resigning and agreed draws, in the chess example."""

from pathlib import Path

import pytest

from gamenight import Result, check_game, errors
from gamenight.protocol.commands import Move, OfferDraw, Pause, Rematch, Resign
from gamenight.rules.plugins import games_in_file
from gamenight.rules.registry import installed

EXAMPLE = str(Path(__file__).parents[3] / "examples/chess_game.py")


@pytest.fixture
async def chess(bench, monkeypatch):
    monkeypatch.setitem(installed(), "chess", games_in_file(EXAMPLE)[0])
    await bench.table("chess", "Ann", "Bob", time=60, increment=2)
    return bench


async def play(bench, *moves):
    for move in moves:
        name = ("Ann", "Bob")[(await bench.look()).waiting_on[0]]
        await bench.do(name, Move({"type": "play", "move": move}))


async def test_a_clock_runs_on_its_players_turns_and_outlasts_a_pause_and_a_restart(chess):
    await chess.wait(10)
    await play(chess, "e4")
    await chess.wait(3)
    await chess.do("Ann", Pause())
    await chess.wait(20)
    await chess.do("Ann", Pause(False))
    assert (await chess.look()).timers.time_s == [52, 57]
    assert (await chess.restarted(down_s=500).look()).timers.time_s == [52, 57]


async def test_whoever_runs_out_of_time_loses_and_can_play_again(chess):
    await play(chess, "e4")
    await chess.wait(60)
    assert (await chess.look()).table.result == Result([0], [], "Bob ran out of time")
    assert len(await chess.events("table.clock_warning")) == 1
    await chess.do("Bob", Rematch())


async def test_resigning(chess):
    await chess.do("Bob", Resign())
    assert (await chess.look()).table.result == Result([0], [], "Bob resigned")
    with pytest.raises(errors.Conflict, match="not running"):
        await chess.do("Ann", Resign())


async def test_an_offer_of_a_draw_stands_until_the_other_moves_or_answers(chess):
    await chess.do("Ann", OfferDraw())
    await play(chess, "e2e4")
    assert (await chess.look()).table.draw_offers == [0]
    await play(chess, "e5")
    with pytest.raises(errors.Conflict, match="Nobody has offered"):
        await chess.do("Bob", OfferDraw(False))
    for name, agree in ("Bob", True), ("Ann", False), ("Ann", True):
        await chess.do(name, OfferDraw(agree))
    assert (await chess.look()).table.result is None
    await chess.do("Bob", OfferDraw())
    assert (await chess.look()).table.result == Result([], [], "the players agreed")


@pytest.mark.parametrize(
    ("moves", "result"),
    [
        ("f3 e5 g4 Qh4", Result([1], [], "checkmate")),
        ("Nf3 Nf6 Ng1 Ng8 " * 2, Result([], [], "repetition")),
    ],
)
async def test_how_chess_ends(chess, moves, result):
    await play(chess, *moves.split())
    assert (await chess.look()).table.result == result


async def test_a_game_that_has_not_turned_them_on_has_none_of_them(bench):
    with pytest.raises(errors.Invalid, match="no option 'time'"):
        await bench.table("tictactoe", "Ann", time=60)
    await bench.table("tictactoe", "Ann", "Bob")
    for command in Resign(), OfferDraw():
        with pytest.raises(errors.Forbidden, match="players cannot"):
            await bench.do("Ann", command)


def test_the_checker_finds_no_fault_in_chess():
    assert check_game(EXAMPLE, games=1).finished == 1
