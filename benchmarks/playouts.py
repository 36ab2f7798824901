"""The rows that set `battle` beside OpenSpiel, and an environment beside PettingZoo's."""

import os
import sys
import time
from collections.abc import Iterator
from unittest.mock import patch

from gamenight.rules.match import Match
from gamenight.rules.registry import find_game
from gamenight.tools.battle.plan import make_battle
from gamenight.tools.battle.play import play
from gamenight.tools.strategies import load_strategy

from .bench import Bench
from .report import Measurement
from .servers import GAMENIGHT, HERE, Figures, output_of

STRATEGIES = ["nop", "greedy"]
SEED = 1


def battle(bench: Bench) -> Iterator[Measurement]:
    games, steps = _count_steps(3 * bench.seconds)  # long enough to outweigh start-up's drift

    def ours() -> Figures:
        return {"steps_per_s": steps / (_battle_s(games) - _battle_s(1))}

    def peer() -> Figures:
        command = [sys.executable, str(HERE / "peers/gin_rummy.py"), str(bench.seconds)]
        return {"steps_per_s": float(output_of(command))}

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})  # children inherit it
    try:
        found = bench.medians({ours: ours, peer: peer})
    finally:
        os.sched_setaffinity(0, cores)
    rates = (found[ours]["steps_per_s"], "OpenSpiel `gin_rummy`", found[peer]["steps_per_s"])
    yield Measurement(
        "`battle`, nop against greedy", "one core", "steps/s", *rates, 1.5, at_least=True
    )


def environment(bench: Bench) -> Iterator[Measurement]:
    def trial() -> Figures:
        command = [sys.executable, str(HERE / "env_steps.py"), str(bench.seconds)]
        ours, peer = map(float, output_of(command).split()[-2:])  # pygame prints a greeting
        return {"ours": ours, "peer": peer}

    found = bench.medians({"both": trial})["both"]
    rates = (found["ours"], "PettingZoo `tictactoe_v3`, unwrapped", found["peer"])
    yield Measurement("Tic-tac-toe environment", "one core", "steps/s", *rates, 1, at_least=True)


def _count_steps(seconds: float) -> tuple[int, int]:
    """The command reports no steps, so its games are first played here, and their moves counted.

    Returns how many games, and the steps of all but the first, which is timed with start-up.
    """
    game = find_game("rummy")
    contest = make_battle(game, STRATEGIES, {}, SEED, 0)
    strategies = [load_strategy(game, spec) for spec in STRATEGIES]
    games, steps, act = 1, 0, Match.act

    def counted(match: Match, seat: int, action: object) -> object:
        nonlocal steps
        events = act(match, seat, action)
        steps += 1
        return events

    stop_at = time.monotonic() + seconds
    with patch.object(Match, "act", counted):
        while time.monotonic() < stop_at:
            games += 1
            play(contest, strategies, contest.plan(games))
    return games, steps


def _battle_s(games: int) -> float:
    options = [f"--strategies={','.join(STRATEGIES)}", f"--seed={SEED}", f"--games={games}"]
    began_at = time.perf_counter()
    output_of([*GAMENIGHT, "battle", "rummy", *options, "--jobs=1", "--json"])
    return time.perf_counter() - began_at
