"""Adds up a battle's outcomes, and reports them as a table or as JSON."""

import os
import shlex
import subprocess
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist
from typing import Any

from msgspec.structs import asdict

from .plan import Battle, Cause, Outcome

_Z = NormalDist().inv_cdf(0.975)


@dataclass
class StrategyStats:
    """One strategy's totals."""

    games: int = 0
    wins: int = 0
    forfeits: int = 0
    points: int = 0
    scored_games: int = 0
    first_forfeits: dict[Cause, Outcome] = field(default_factory=dict)

    def mean_score(self) -> float | None:
        return self.points / self.scored_games if self.scored_games else None


class Report:
    """A battle's totals, which do not depend on the order in which outcomes are added."""

    def __init__(self, battle: Battle) -> None:
        self.games = 0
        self._draws = 0
        self._battle = battle
        self._stats = [StrategyStats() for _ in battle.strategies]

    def add(self, outcome: Outcome) -> None:
        seated = [self._stats[entry] for entry in outcome.plan.seating]
        self.games += 1
        self._draws += not outcome.winners
        for stats in seated:
            stats.games += 1
        for seat in outcome.winners:
            seated[seat].wins += 1
        for seat, score in enumerate(outcome.scores):
            seated[seat].points += score
            seated[seat].scored_games += 1
        if forfeit := outcome.forfeit:
            stats = seated[forfeit.seat]
            stats.forfeits += 1
            first = stats.first_forfeits.get(forfeit.cause)
            if first is None or outcome.plan.number < first.plan.number:
                stats.first_forfeits[forfeit.cause] = outcome

    def as_json(self) -> dict[str, Any]:
        by_label = list(zip(self._battle.labels(), self._stats, strict=True))
        return {
            "game": self._battle.game.name,
            "seed": self._battle.seed,
            "options": self._battle.options,
            "games": self.games,
            "wins": {label: stats.wins for label, stats in by_label},
            "draws": self._draws,
            "intervals": {
                label: [round(end, 6) for end in wilson_interval(stats.wins, stats.games)]
                for label, stats in by_label
            },
            "mean_scores": {label: stats.mean_score() for label, stats in by_label},
            "forfeits": {label: stats.forfeits for label, stats in by_label},
            "first_forfeits": self._first_forfeits(),
        }

    def as_table(self) -> str:
        battle, stats, games = self._battle, self._stats, self.games
        intervals = [wilson_interval(each.wins, games) for each in stats]
        means = [each.mean_score() for each in stats]
        columns = [
            ["Strategy", *battle.labels()],
            ["Wins", *(f"{each.wins:,}" for each in stats)],
            ["Rate", *(f"{each.wins / games:.1%}" for each in stats)],
            ["95% interval", *(f"{low:.1%} - {high:.1%}" for low, high in intervals)],
        ]
        if any(mean is not None for mean in means):
            columns.append(["Mean score", *("" if m is None else f"{m:.1f}" for m in means)])
        if any(each.forfeits for each in stats):
            columns.append(["Forfeits", *(f"{each.forfeits:,}" for each in stats)])

        draws = f"Draws: {self._draws:,} ({self._draws / games:.1%})"
        return f"{self._heading()}\n\n{format_columns(columns)}\n\n{draws}"

    def forfeit_notices(self) -> list[str]:
        return [
            "{strategy} forfeited game {game} in seat {seat}: it {reason}\n".format(**first)
            + "".join(f"  {line}\n" for line in first["details"].splitlines())
            + f"Repeat it with: {first['repeat']}\n"
            for first in self._first_forfeits()
        ]

    def _heading(self) -> str:
        played = f"{self.games:,} game{'' if self.games == 1 else 's'}"
        return f"{self._battle.game.title}: {played}, seed {self._battle.seed}"

    def _first_forfeits(self) -> list[dict[str, Any]]:
        """The first forfeit of each strategy and cause: copies of a traceback help nobody."""
        return [
            {"strategy": label, "game": outcome.plan.number}
            | asdict(outcome.forfeit)
            | {"repeat": _repeat_command(self._battle, outcome.plan.number)}
            for label, stats in zip(self._battle.labels(), self._stats, strict=True)
            for _, outcome in sorted(stats.first_forfeits.items())
            if outcome.forfeit
        ]


def game_record(battle: Battle, outcome: Outcome) -> dict[str, Any]:
    """Describe one game, for a line of `--jsonl`."""
    plan, labels = outcome.plan, battle.labels()
    return {
        "game": plan.number,
        "deal": battle.deal(plan.number),
        "seats": [labels[entry] for entry in plan.seating],
        "winners": outcome.winners,
        "scores": outcome.scores,
        "forfeit": outcome.forfeit and asdict(outcome.forfeit),
    }


def format_columns(columns: list[list[str]]) -> str:
    """Lay out a column of labels, and columns of figures beside it."""
    widths = [max(map(len, column)) for column in columns]
    return "\n".join(
        "  ".join([label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])
        for label, *figures in zip(*columns, strict=True)
    )


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval for a win rate. Wilson's is accurate near 0 and 1, where bots often are."""
    if not games:
        return 0.0, 1.0
    centre = wins + _Z**2 / 2
    spread = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    weight = games + _Z**2
    return max(0.0, (centre - spread) / weight), min(1.0, (centre + spread) / weight)


def _repeat_command(battle: Battle, number: int) -> str:
    words = ["gamenight", "battle", battle.game.name, "--strategies", ",".join(battle.strategies)]
    for key, value in battle.settings.items():
        words += ["--set", f"{key}={value}"]
    words += ["--round-robin"] * battle.round_robin
    words += ["--move-limit", f"{battle.move_limit_s:g}"]
    words += ["--seed", str(battle.seed), "--only", str(number)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
