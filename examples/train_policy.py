"""Trains a tic-tac-toe policy by self-play, tries it against `random`, and seats it at a table.

    python train_policy.py                 # train, and save policy.json
    python train_policy.py --join CODE     # then play at that table of the local server

The saved policy is also a strategy for `gamenight battle` and `bot`: train_policy.py:Trained.
"""

import argparse
import asyncio
import json
import time
from collections import defaultdict
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from gamenight import GamenightError, autoplay, connect
from gamenight.pettingzoo import PolicyBot, env

POLICY = Path("policy.json")
EXPLORATION = 0.4


def position(observation) -> str:
    return "".join(map(str, observation["observation"].astype(int).tolist()))


def legal(observation) -> list[int]:
    return np.flatnonzero(observation["action_mask"]).tolist()


def best(values, observation) -> int:
    known = values.get(position(observation), [0] * 9)
    return max(legal(observation), key=known.__getitem__)


def train(episodes: int) -> dict[str, list[float]]:
    """Q-learning, with one table for both seats: what is good for one is as bad for the other."""
    values = defaultdict(lambda: [0.0] * 9)
    game, random = env("tictactoe"), Random(1)
    for episode in range(episodes):
        game.reset(seed=episode)
        history = []
        while not game.terminations[agent := game.agent_selection]:
            observation = game.observe(agent)
            explores = random.random() < EXPLORATION
            action = random.choice(legal(observation)) if explores else best(values, observation)
            game.step(action)
            history.append((observation, action, game.rewards[agent]))
        reply = 0.0  # the value to the opponent of the position that follows
        for observation, action, reward in reversed(history):
            known = values[position(observation)]
            known[action] = reward - 0.9 * reply
            reply = max(known[each] for each in legal(observation))
    return dict(values)


def against_random(values, games: int) -> list[float]:
    """Return the policy's reward in each game. It takes each seat in turn."""
    game, random, rewards = env("tictactoe"), Random(2), []
    for number in range(games):
        game.reset(seed=number)
        ours = game.possible_agents[number % 2]
        while not game.terminations[agent := game.agent_selection]:
            seen = game.observe(agent)
            game.step(best(values, seen) if agent == ours else random.choice(legal(seen)))
        rewards.append(game.rewards[ours])
    return rewards


@cache
def saved_values() -> dict[str, list[float]]:
    return json.loads(POLICY.read_text())


class Trained(PolicyBot):
    game = "tictactoe"

    def act(self, observation) -> int:
        return best(saved_values(), observation)


async def play(code: str) -> None:
    async with connect() as client:
        last = await autoplay(await client.join(code, "Trained"), Trained, pace=1)
        print(last.table.result)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, default=100_000)
    parser.add_argument("--join", metavar="CODE", help="a tic-tac-toe table with a free seat")
    arguments = parser.parse_args()

    began_at = time.process_time()
    values = train(arguments.episodes)
    POLICY.write_text(json.dumps(values))
    print(f"Learned {len(values):,} positions in {time.process_time() - began_at:.0f} s of CPU.")
    won, drew, lost = map(against_random(values, 1000).count, (1, 0, -1))
    print(f"Against random: won {won}, drew {drew}, lost {lost}.")
    if arguments.join:
        try:
            asyncio.run(play(arguments.join))
        except GamenightError as error:
            parser.exit(1, f"{error}\n")
