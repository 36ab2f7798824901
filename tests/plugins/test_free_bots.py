from pathlib import Path
from random import Random

import pytest

from gamenight import Game, MctsBot, Player
from gamenight.games.tictactoe import TicTacToe
from gamenight.gateways.shell.pages import usual_bot
from gamenight.rules.match import Match
from gamenight.rules.plugins import games_in_file
from gamenight.rules.registry import installed
from gamenight.tools.battle.plan import make_battle
from gamenight.tools.battle.play import play

[FOUR] = games_in_file(str(Path(__file__).parents[2] / "examples/connect_four.py"))


@pytest.fixture(autouse=True)
def no_time_limit(monkeypatch):
    monkeypatch.setattr("gamenight.rules.mcts.TIME_LIMIT_S", 1e9)


def test_which_games_get_which_bots():
    free = {name: {"random", "mcts"} & {*game.bots} for name, game in installed().items()}
    assert {name: bots for name, bots in free.items() if bots} == {
        "tictactoe": {"random", "mcts"},
        "symbols": {"random", "mcts"},
        "rummy": {"random", "mcts"},
    }


def test_a_game_may_rank_the_search_bot_among_its_own():
    class Ranked(TicTacToe):
        bots = {"perfect": TicTacToe.bots["perfect"], "search": MctsBot}

    variant = type("Variant", (Ranked,), {})
    assert list(Ranked.bots) == list(variant.bots) == ["random", "perfect", "search"]
    assert variant.bots["search"].rules is variant
    assert list(type("Secret", (Ranked,), {"disguise": print}).bots) == ["random", "perfect"]


@pytest.mark.parametrize(("game", "bot"), [("rummy", "greedy"), ("symbols", "forgetful")])
def test_the_usual_bot_does_not_search(game, bot):
    assert usual_bot(installed()[game]) == bot


def test_a_subclass_does_not_inherit_bots_that_no_longer_suit_it():
    assert list(type("Secret", (TicTacToe,), {"disguise": print}).bots) == ["random", "perfect"]
    assert list(type("Unlisted", (TicTacToe,), {"moves": Game.moves}).bots) == ["perfect"]


@pytest.mark.parametrize(("columns", "best"), [("121212", 1), ("17273", 4)], ids=["win", "block"])
def test_mcts_finds_the_move_and_leaves_the_view_alone(monkeypatch, columns, best):
    monkeypatch.setattr("gamenight.rules.mcts.MAX_TRIES", 20_000)
    players = [Player("Ann"), Player("Bob")]
    match = Match(FOUR, FOUR.options_type(), b"", players)
    match.start()
    for turn, column in enumerate(columns):
        match.act(turn % 2, FOUR.action_type(int(column)))
    bot, before = FOUR.bots["mcts"](), repr(match.state)
    bot.seat, bot.random, bot.options, bot.players = len(columns) % 2, Random(0), {}, players
    assert bot.move(match.view(bot.seat), match.moves(bot.seat)).column == best
    assert repr(match.state) == before


def winners(game, names, games):
    battle = make_battle(game, names, {}, 1, 0)
    bots = [game.bots[name] for name in names]
    outcomes = [play(battle, bots, battle.plan(n + 1)) for n in range(games)]
    return [names[each.plan.seating[seat]] for each in outcomes for seat in each.winners]


def test_mcts_holds_perfect_play_to_a_draw():
    assert winners(TicTacToe(), ["mcts", "perfect"], 6) == []


def test_mcts_beats_random(monkeypatch):
    monkeypatch.setattr("gamenight.rules.mcts.MAX_TRIES", 4000)
    assert winners(FOUR, ["random", "mcts"], 6) == ["mcts"] * 6
