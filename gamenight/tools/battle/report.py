"""A tally, for people and for programs."""

import os
import shlex
import subprocess
from typing import Any

from .plan import Battle
from .tally import Tally, wilson_interval


def repeat_command(battle: Battle, number: int) -> str:
    words = ["gamenight", "battle", battle.game.name, "--strategies", ",".join(battle.strategies)]
    for key, value in battle.settings.items():
        words += ["--set", f"{key}={value}"]
    words += ["--move-limit", f"{battle.move_limit_s:g}"]
    words += ["--seed", str(battle.seed), "--only", str(number)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def as_json(battle: Battle, tally: Tally) -> dict[str, Any]:
    records = dict(zip(battle.labels(), tally.records, strict=True))
    return {
        "game": battle.game.name,
        "seed": battle.seed,
        "options": battle.options,
        "games": tally.games,
        "wins": {label: record.wins for label, record in records.items()},
        "draws": tally.draws,
        "intervals": {
            label: [round(end, 6) for end in wilson_interval(record.wins, tally.games)]
            for label, record in records.items()
        },
        "mean_scores": {label: record.mean_score() for label, record in records.items()},
        "forfeits": {label: record.forfeits for label, record in records.items()},
        "first_forfeits": _first_forfeits(battle, tally),
    }


def as_table(battle: Battle, tally: Tally) -> str:
    columns = [["Strategy", *battle.labels()]]
    records, games = tally.records, tally.games
    intervals = [wilson_interval(record.wins, games) for record in records]
    means = [record.mean_score() for record in records]
    columns.append(["Wins", *(f"{record.wins:,}" for record in records)])
    columns.append(["Rate", *(f"{record.wins / games:.1%}" for record in records)])
    columns.append(["95% interval", *(f"{low:.1%} - {high:.1%}" for low, high in intervals)])
    if any(mean is not None for mean in means):
        columns.append(["Mean score", *("" if mean is None else f"{mean:.1f}" for mean in means)])
    if any(record.forfeits for record in records):
        columns.append(["Forfeits", *(f"{record.forfeits:,}" for record in records)])

    widths = [max(map(len, column)) for column in columns]
    rows = [
        "  ".join([label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])
        for label, *figures in zip(*columns, strict=True)
    ]
    played = f"{games:,} game{'' if games == 1 else 's'}"
    heading = f"{battle.game.title}: {played}, seed {battle.seed}"
    return "\n".join(
        [heading, "", *rows, "", f"Draws: {tally.draws:,} ({tally.draws / games:.1%})"]
    )


def forfeit_notices(battle: Battle, tally: Tally) -> list[str]:
    return [
        f"{first['strategy']} forfeited game {first['game']} in seat {first['seat']}: "
        f"it {first['reason']}\n"
        + "".join(f"  {line}\n" for line in first["details"].splitlines())
        + f"Repeat it with: {first['repeat']}\n"
        for first in _first_forfeits(battle, tally)
    ]


def _first_forfeits(battle: Battle, tally: Tally) -> list[dict[str, Any]]:
    """One for each strategy and cause: a thousand copies of a traceback help nobody."""
    return [
        {
            "strategy": label,
            "game": outcome.plan.number,
            "seat": outcome.forfeit.seat,
            "cause": cause,
            "reason": outcome.forfeit.reason,
            "details": outcome.forfeit.details,
            "repeat": repeat_command(battle, outcome.plan.number),
        }
        for label, record in zip(battle.labels(), tally.records, strict=True)
        for cause, outcome in sorted(record.first_forfeits.items())
        if outcome.forfeit
    ]
