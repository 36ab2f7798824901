"""Prints OpenSpiel's player steps a second under random play, over the seconds given."""

import random
import sys
import time

import pyspiel  # type: ignore[import-not-found]

game = pyspiel.load_game("gin_rummy")
random.seed(1)
steps, began_at = 0, time.perf_counter()
while (elapsed_s := time.perf_counter() - began_at) < float(sys.argv[1]):
    state = game.new_initial_state()
    while not state.is_terminal():
        steps += not state.is_chance_node()
        state.apply_action(random.choice(state.legal_actions()))  # deals are uniform too
print(steps / elapsed_s)
