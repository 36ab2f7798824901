"""Prints a tic-tac-toe environment's moves a second of CPU, under random play.

The arguments are `ours` or `peer`, and the seconds. The peer is PettingZoo's own, without its
wrappers, which is the faster of its two forms.
"""

import random
import sys
import time
from typing import Any


def make(which: str) -> Any:
    if which == "ours":
        from gamenight.pettingzoo import env

        return env("tictactoe")
    from pettingzoo.classic.tictactoe.tictactoe import raw_env  # type: ignore[import-untyped]

    return raw_env()


if __name__ == "__main__":
    game = make(sys.argv[1])
    random.seed(1)
    steps, began_at = 0, time.process_time()
    while (elapsed_s := time.process_time() - began_at) < float(sys.argv[2]):
        game.reset()
        for _ in game.agent_iter():
            observation, _, is_over, is_cut_off, _ = game.last()
            if is_over or is_cut_off:
                game.step(None)
            else:
                game.step(random.choice(observation["action_mask"].nonzero()[0].tolist()))
                steps += 1
    print(steps / elapsed_s)
