import pickle
import runpy
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from gamenight import IllegalMove, Invalid, InvalidMove, Simulator
from gamenight.games.eggdrop import Eggdrop
from gamenight.games.rummy import CallRummy, Rummy
from gamenight.pettingzoo import PolicyBot, env
from gamenight.tools.battle.plan import make_battle
from gamenight.tools.battle.play import play

EXAMPLES = Path(__file__).parents[2] / "examples"
GAMES = [
    ("tictactoe", {}),
    ("symbols", {}),
    ("rummy", {"deals": 1}),
    ("rummy", {"deals": 2, "seats": 4, "wrap": True}),
    ("eggdrop", {}),
    ("eggdrop", {"seats": 3, "level": "5"}),
    (EXAMPLES / "connect_four.py", {}),
]


def legal(observation):
    return np.flatnonzero(observation["action_mask"]).tolist()


# PettingZoo warns of these in all but its own games, which it exempts by name.
@pytest.mark.filterwarnings("ignore:Observation numpy array is all zeros")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(("game", "options"), GAMES)
def test_pettingzoos_own_tests(game, options):
    api_test(env(game, **options), num_cycles=200)
    seed_test(partial(env, game, **options), num_cycles=50)


def test_the_winner_is_rewarded_and_each_agent_sees_its_own_marks_first():
    game = env("tictactoe", render_mode="ansi")
    game.reset()
    for cell in (0, 3, 1, 4):
        game.step(cell)
    assert np.flatnonzero(game.observe("player_0")["observation"]).tolist() == [0, 1, 12, 13]
    assert np.flatnonzero(game.observe("player_1")["observation"]).tolist() == [3, 4, 9, 10]
    assert [legal(game.observe(agent)) for agent in game.agents] == [[2, 5, 6, 7, 8], []]
    game.step(2)
    assert game.rewards == {"player_0": 1, "player_1": -1}
    assert all(game.terminations.values()) and "X" in game.render()


def test_mistakes_are_named_and_change_nothing():
    game = env("tictactoe")
    with pytest.raises(Invalid, match="reset"):
        game.step(0)
    game.reset()
    game.step(4)
    for action, error in [(4, IllegalMove), (-1, IllegalMove), (None, InvalidMove)]:
        with pytest.raises(error):
            game.step(action)
    assert (game.agent_selection, len(legal(game.last()[0]))) == ("player_1", 8)
    with pytest.raises(Invalid, match="encoding"):
        env("taboo")


def test_a_policy_that_never_ends_the_game_is_cut_off():
    game = env("symbols", max_steps=20)
    game.reset(seed=1)
    while not game.truncations[game.agent_selection]:
        game.step(legal(game.last()[0])[0])
    assert not any(game.terminations.values()) and game.simulator.result is None


def test_an_environment_can_be_sent_to_another_process():
    game = env("rummy")
    game.reset(seed=1)
    other = pickle.loads(pickle.dumps(game))
    for each in (game, other):
        each.step(0)
    assert np.array_equal(game.last()[0]["observation"], other.last()[0]["observation"])


def test_a_lone_player_is_rewarded_with_the_score():
    game = env("eggdrop", level="2")
    game.reset()
    level = game.simulator.view(0).level
    while not game.terminations["player_0"]:
        lookahead = game.simulator.clone()
        lookahead.step(0, {"type": "hint"})
        game.step("lrfb".index(lookahead.events(0)[-1].move))
    assert game.last()[1] == level.par > 1


def test_every_built_in_level_can_be_observed():
    for level in Eggdrop().built_in_content():
        env("eggdrop", level=level).reset()


@pytest.mark.parametrize("wrap", [False, True])
def test_every_rummy_move_is_an_action_of_its_own(wrap):
    game, random, calls = env("rummy", deals=4, seats=3, wrap=wrap), Random(1), 0
    game.reset(seed=1)
    table, last = game.simulator, game.action_space("player_0").n - 1
    while not table.result:
        seat, actions = int(game.agent_selection[-1]), legal(game.last()[0])
        may_pass = seat not in table.waiting_on
        assert (last in actions, len(actions)) == (may_pass, len(table.moves(seat)) + may_pass)
        calls += may_pass and isinstance(table.moves(seat)[0], CallRummy)
        game.step(random.choice(actions))
    assert calls


def test_an_observation_holds_nothing_that_is_hidden():
    table = Simulator("rummy", seed=1)
    other = Simulator.sample("rummy", view=table.view(0), seat=0, seed=2)
    encoding = Rummy.encoding(table.view().options, [0, 1])
    assert other.view(1).hand != table.view(1).hand
    assert encoding.observe(other.view(0)) == encoding.observe(table.view(0))


def test_a_policy_bot_observes_what_an_agent_does():
    seen = []

    class Recorder(PolicyBot):
        game = "rummy"

        def act(self, observation):
            action = self.random.choice(legal(observation))
            seen.append((self.seat, observation, action))
            return action

    battle = make_battle(Rummy(), "abc", {}, 1, 0)
    outcome = play(battle, [Recorder] * 3, battle.plan(1))
    assert outcome.forfeit is None

    game = env("rummy", deals=1, seats=3)
    game.reset()
    game.simulator.reset(battle.plan(1).table_seed)
    for seat, observation, action in seen:
        game._passed = {0, 1, 2} - {seat}  # a battle asks those out of turn in another order
        game._select()
        assert all(np.array_equal(observation[key], each) for key, each in game.last()[0].items())
        if action != game.action_space("player_0").n - 1:  # which passes
            game.step(action)
    assert game.simulator.result.scores == outcome.scores


def test_the_example_learns_to_beat_random():
    example = runpy.run_path(str(EXAMPLES / "train_policy.py"))
    rewards = example["against_random"](example["train"](2000), 200)
    assert rewards.count(1) > 140 and rewards.count(-1) < 20


def test_without_the_extra_the_error_says_what_to_install():
    program = "import sys; sys.modules['numpy'] = None; import gamenight; gamenight.pettingzoo"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "needs numpy. In a checkout: pip install '.[rl]'" in done.stderr
