"""Learns the weights of Rummy's `master`, by temporal differences, from games between bots.

    python -m scripts.train_rummy_master FOLDER ROUNDS

Each round plays 1,000 deals, fits the network to the latest rounds, and writes FOLDER/master.json,
which belongs in gamenight/games/rummy/data. A second run goes on from the first. Each round has
its own seeds, and `battle` deals from none of them.
"""

import json
import pickle
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamenight import Simulator
from gamenight.games import rummy
from gamenight.games.rummy.cards import BIT, Card, mask_of
from gamenight.games.rummy.expert import Expert
from gamenight.games.rummy.master import Forecast, Master
from gamenight.games.rummy.melds import layout_of

INPUTS, UNITS = 48, 40
SCALE = 50  # points for each unit of the network's outputs
DEALS_PER_ROUND = 1000
TABLES = ["ME", "ME", "MM", "ME", "ME", "MME", "ME", "MM", "ME", "MEEE"]  # master and expert
ROUNDS_KEPT = 50
LAMBDA = 0.6
NOISE_POINTS = 1.5  # added to each prediction, so that it tries moves that look nearly as good
EPOCHS, BATCH, RATE = 3, 512, 0.004
SPREAD_WEIGHT = 0.1  # in the loss, against the mean's 1

Array = NDArray[np.float32]


@dataclass
class Network:
    """One hidden layer of rectified units, fitted with Adam."""

    weights: list[Array]
    moments: list[Any] = field(default_factory=lambda: [(0.0, 0.0)] * 4)

    @classmethod
    def untrained(cls, random: np.random.Generator) -> "Network":
        first = random.normal(0, INPUTS**-0.5, (INPUTS, UNITS))
        arrays = first, np.zeros(UNITS), np.zeros((UNITS, 2)), np.array([0, 1])
        return cls([array.astype(np.float32) for array in arrays])

    def predict(self, inputs: Array) -> Any:
        first, bias, second, offset = self.weights
        return SCALE * (np.maximum(inputs @ first + bias, 0) @ second + offset)

    def fit(self, inputs: Array, targets: Array, rate: float) -> None:
        first, bias, second, offset = self.weights
        hidden = np.maximum(inputs @ first + bias, 0)
        error = (hidden @ second + offset - targets / SCALE) / len(inputs)
        error[:, 1] *= SPREAD_WEIGHT
        back = error @ second.T * (hidden > 0)
        gradients = inputs.T @ back, back.sum(0), hidden.T @ error, error.sum(0)
        for at, gradient in enumerate(gradients):
            mean, square = self.moments[at]
            mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
            self.moments[at] = mean, square
            self.weights[at] -= rate * (mean / (np.sqrt(square) + 1e-8) + 0.02 * self.weights[at])

    def as_json(self) -> str:
        def rows(array: Array) -> str:
            return ",\n".join(map(json.dumps, array.astype(float).round(3).tolist()))

        first, bias, second, offset = self.weights
        units = rows(np.column_stack([first.T, bias]))
        outputs, offsets = rows(SCALE * second.T), rows(SCALE * offset[None])
        return f'{{"units": [\n{units}\n], "outputs": [\n{outputs}\n], "offsets": {offsets}}}\n'


class Learner(Master):
    """Plays with the network that is being trained, and records the positions that it leaves."""

    effort = 20

    def __init__(self, network: Network, random: np.random.Generator) -> None:
        super().__init__()
        self.network, self.noise = network, random
        self.positions: list[tuple[float, ...]] = []
        self.leads: list[float] = []

    def predict(self, positions: list[tuple[float, ...]]) -> list[Forecast]:
        forecasts = self.network.predict(np.array(positions, np.float32).reshape(-1, INPUTS))
        forecasts[:, 0] += self.noise.normal(0, NOISE_POINTS, len(positions))
        return list(forecasts.tolist())

    def discard(self, view: rummy.View, cards: Sequence[Card]) -> Card:
        card, situation = super().discard(view, cards), self._situation(view)
        if len(cards) > 1 and not situation.is_last_turn:
            layout, kept = layout_of(view.melds, view.options.wrap), mask_of(cards) ^ BIT[card]
            self.positions.append(situation.features(kept, BIT[card], layout))
            self.leads.append(lead(view.played, self.seat))
        return card


def lead(scores: Sequence[int], seat: int) -> float:
    return scores[seat] - fmean(score for other, score in enumerate(scores) if other != seat)


def play(bots: Sequence[rummy.Strategy], seed: int) -> list[int]:
    """Play one deal, and return the scores."""
    table = Simulator("rummy", {"deals": 1}, players=len(bots), seed=seed)
    for seat, bot in enumerate(bots):
        bot.seat, bot.random = seat, Random(seed)
    while not table.result:
        after = table.waiting_on[0] + 1  # those who may call rummy are asked first
        for bot in [*bots[after:], *bots[:after]]:
            if moves := table.moves(bot.seat):
                for event in table.new_events(bot.seat):
                    bot.on_event(event)
                table.step(bot.seat, bot.move(table.view(bot.seat), moves))
                break
    return table.result.scores


def play_round(network: Network, number: int, random: np.random.Generator) -> Array:
    """Return each position's inputs, gain to the next, gain to the end, and 1 if one follows."""
    rows: list[tuple[float, ...]] = []
    against_expert = []
    for seed in range(number * DEALS_PER_ROUND, (number + 1) * DEALS_PER_ROUND):
        kinds = TABLES[seed % len(TABLES)]
        bots = [Learner(network, random) if kind == "M" else Expert() for kind in kinds]
        scores = play(bots, seed)
        if kinds == "ME":
            against_expert.append(lead(scores, 0))
        for bot in bots:
            if isinstance(bot, Learner):
                gains = np.diff([*bot.leads, lead(scores, bot.seat)]).tolist()
                for at, position in enumerate(bot.positions):
                    rows.append((*position, gains[at], sum(gains[at:]), at + 1 < len(gains)))
    won = fmean(margin > 0 for margin in against_expert)
    print(f"Round {number}: won {won:.1%} against expert, by {fmean(against_expert):+.1f}", end="")
    return np.array(rows, np.float32)


def fit(network: Network, rows: Array, random: np.random.Generator) -> None:
    inputs, (gains, totals, goes_on) = rows[:, :INPUTS].copy(), rows[:, INPUTS:].T.copy()
    batches = len(rows) // BATCH
    for epoch in range(EPOCHS):
        values = returns = network.predict(inputs)[:, 0].copy()
        for _ in range(12):  # each pass looks one turn further, and LAMBDA**12 is nothing
            returns = gains + goes_on * np.roll((1 - LAMBDA) * values + LAMBDA * returns, -1)
        # For a normal distribution, this has the standard deviation as its mean.
        targets = np.column_stack([returns, 1.25 * abs(totals - values)])
        for at, batch in enumerate(np.array_split(random.permutation(len(rows)), batches)):
            left = 1 - (epoch + at / batches) / EPOCHS
            network.fit(inputs[batch], targets[batch], RATE * left)


def main(folder: Path, rounds: int) -> None:
    folder.mkdir(exist_ok=True)
    saved = folder / "progress.pickle"
    if saved.exists():
        network, history, done = pickle.loads(saved.read_bytes())
    else:
        network, history, done = Network.untrained(np.random.default_rng(0)), [], 0
    for number in range(done, done + rounds):
        began_at, random = time.process_time(), np.random.default_rng(number)
        history.append(play_round(network, number, random))
        history = history[-min(ROUNDS_KEPT, 1 + number * 2 // 3) :]  # early play is soon outdated
        fit(network, np.concatenate(history), random)
        (folder / "master.json").write_text(network.as_json())
        saved.write_bytes(pickle.dumps((network, history, number + 1)))
        print(f"; {time.process_time() - began_at:.0f} s", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
