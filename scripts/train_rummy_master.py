"""Learns the weights of Rummy's `master`, by temporal differences, from games between bots.

    python -m scripts.train_rummy_master FOLDER ROUNDS

Each round plays some deals, fits the network to the latest rounds, and writes the weights into the
package. FOLDER keeps the progress, so a second run goes on from the first. Only seeds below
1,000,000 are played: measure on others.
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
from gamenight.games.rummy.master import Master
from gamenight.games.rummy.melds import layout_of

WEIGHTS = Path(rummy.__file__).parent / "data/master.json"
INPUTS, UNITS = 36, 32
SCALE = 50  # points for each unit of the network's output
DEALS_PER_ROUND = 500
ROUNDS_KEPT = 24
LAMBDA = 0.6
NOISE_POINTS = 1.5  # added to each prediction, so that it tries moves that look nearly as good
EPOCHS, BATCH = 4, 512

Array = NDArray[np.float32]


@dataclass
class Network:
    """One hidden layer of rectified units, fitted with Adam."""

    weights: list[Array]
    moments: list[Any] = field(default_factory=lambda: [(0.0, 0.0)] * 4)

    @classmethod
    def untrained(cls, random: np.random.Generator) -> "Network":
        first = random.normal(0, INPUTS**-0.5, (INPUTS, UNITS))
        arrays = first, np.zeros(UNITS), np.zeros(UNITS), np.zeros(1)
        return cls([array.astype(np.float32) for array in arrays])

    def predict(self, inputs: Array) -> Any:
        first, bias, second, offset = self.weights
        return SCALE * (np.maximum(inputs @ first + bias, 0) @ second + offset)

    def fit(self, inputs: Array, targets: Array, rate: float) -> None:
        first, bias, second, offset = self.weights
        hidden = np.maximum(inputs @ first + bias, 0)
        error = (hidden @ second + offset - targets / SCALE) / len(inputs)
        back = np.outer(error, second) * (hidden > 0)
        gradients = inputs.T @ back, back.sum(0), hidden.T @ error, error.sum()
        for at, gradient in enumerate(gradients):
            mean, square = self.moments[at]
            mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
            self.moments[at] = mean, square
            self.weights[at] -= rate * (mean / (np.sqrt(square) + 1e-8) + 0.02 * self.weights[at])

    def save(self) -> None:
        first, bias, second, offset = self.weights
        units = np.column_stack([first.T, bias, SCALE * second]).astype(float).round(4).tolist()
        rows = ",\n".join(map(json.dumps, units))
        WEIGHTS.write_text(f'{{"offset": {SCALE * offset[0]:.4f}, "units": [\n{rows}\n]}}\n')


class Learner(Master):
    """Plays with the network that is being trained, and records the positions that it leaves."""

    max_draws = 5

    def __init__(self, network: Network, random: np.random.Generator) -> None:
        super().__init__()
        self.network, self.noise = network, random
        self.positions: list[tuple[float, ...]] = []
        self.leads: list[float] = []

    def predict(self, positions: list[tuple[float, ...]]) -> list[float]:
        values = self.network.predict(np.array(positions, np.float32).reshape(-1, INPUTS))
        return list((values + self.noise.normal(0, NOISE_POINTS, len(positions))).tolist())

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
    """Return a row for each position: its inputs, the gain until the next, and 1 if one follows."""
    rows: list[tuple[float, ...]] = []
    against_expert = []
    for seed in range(number * DEALS_PER_ROUND, (number + 1) * DEALS_PER_ROUND):
        kinds = ["ME", "MM", "ME", "MM", "ME", "MM", "MME", "MEME"][seed % 8]
        bots = [Learner(network, random) if kind == "M" else Expert() for kind in kinds]
        scores = play(bots, seed)
        if kinds == "ME":
            against_expert.append(lead(scores, 0))
        for bot in bots:
            if isinstance(bot, Learner):
                gains = np.diff([*bot.leads, lead(scores, bot.seat)])
                for at, position in enumerate(bot.positions):
                    rows.append((*position, gains[at], at + 1 < len(gains)))
    won = fmean(margin > 0 for margin in against_expert)
    print(f"Round {number}: won {won:.0%} against expert, by {fmean(against_expert):+.1f}", end="")
    return np.array(rows, np.float32)


def fit(network: Network, rows: Array, rate: float, random: np.random.Generator) -> None:
    inputs, gains, goes_on = np.ascontiguousarray(rows[:, :INPUTS]), rows[:, -2], rows[:, -1]
    for epoch in range(EPOCHS):
        values = targets = network.predict(inputs)
        for _ in range(12):  # each pass looks one turn further, and LAMBDA**12 is nothing
            targets = gains + goes_on * np.roll((1 - LAMBDA) * values + LAMBDA * targets, -1)
        for batch in np.array_split(random.permutation(len(rows)), len(rows) // BATCH):
            network.fit(inputs[batch], targets[batch], rate / 2**epoch)


def main(folder: Path, rounds: int) -> None:
    saved = folder / "progress.pickle"
    if saved.exists():
        network, history, done = pickle.loads(saved.read_bytes())
    else:
        network, history, done = Network.untrained(np.random.default_rng(0)), [], 0
    for number in range(done, done + rounds):
        began_at, random = time.process_time(), np.random.default_rng(number)
        history.append(play_round(network, number, random))
        history = history[-min(ROUNDS_KEPT, 1 + number * 2 // 3) :]  # early play is soon outdated
        fit(network, np.concatenate(history), 0.01 if number < 8 else 0.004, random)
        network.save()
        saved.write_bytes(pickle.dumps((network, history, number + 1)))
        print(f"; {time.process_time() - began_at:.0f} s", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
