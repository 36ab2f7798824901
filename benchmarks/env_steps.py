"""Prints the moves a second of CPU of our tic-tac-toe environment and PettingZoo's, in random play.

The argument is the seconds for each. They take short turns, so that a drifting machine slows both
alike. PettingZoo's is without its wrappers, which is the faster of its two forms.
"""

import random
import sys
import time
from typing import Any

from pettingzoo.classic.tictactoe.tictactoe import raw_env  # type: ignore[import-untyped]

from gamenight.pettingzoo import env

TURN_S = 0.05


def play(game: Any, seconds: float) -> tuple[int, float]:
    """Play whole games for about this long. Return the moves, and the CPU time that they took."""
    steps, began_at = 0, time.process_time()
    while (elapsed_s := time.process_time() - began_at) < seconds:
        game.reset()
        for _ in game.agent_iter():
            observation, _, is_over, is_cut_off, _ = game.last()
            if is_over or is_cut_off:
                game.step(None)
            else:
                game.step(random.choice(observation["action_mask"].nonzero()[0].tolist()))
                steps += 1
    return steps, elapsed_s


if __name__ == "__main__":
    random.seed(1)
    games, count = (env("tictactoe"), raw_env()), round(float(sys.argv[1]) / TURN_S)
    turns = [[play(game, TURN_S) for game in games] for _ in range(count)]
    for each in zip(*turns, strict=True):
        print(sum(steps for steps, _ in each) / sum(seconds for _, seconds in each))
