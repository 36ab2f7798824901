"""Prints the CPU time that Rummy's `master` takes for a move, in the games of a battle.

    python -m benchmarks.rummy_master SEED GAMES [RIVAL,...] [KEY=VALUE ...]

With one rival, which is `expert` by default, the games are those of `battle --round-robin`.
"""

import sys
import time
from statistics import fmean, quantiles
from typing import Any

from gamenight.games.rummy import Rummy
from gamenight.games.rummy.master import Master
from gamenight.rules.options import parse_settings
from gamenight.tools.battle.plan import make_battle
from gamenight.tools.battle.play import play
from gamenight.tools.battle.report import Report
from gamenight.tools.battle.round_robin import RoundRobinReport


def main(seed: str, games: str, rivals: str = "expert", *settings: str) -> None:
    spent_ms: list[float] = []

    class Timed(Master):
        def move(self, *arguments: Any) -> Any:
            began_at = time.process_time()
            move = super().move(*arguments)
            spent_ms.append(1000 * (time.process_time() - began_at))
            return move

    names = ["master", *rivals.split(",")]
    battle = make_battle(Rummy(), names, parse_settings(settings), int(seed), 0, len(names) == 2)
    report = RoundRobinReport(battle) if battle.round_robin else Report(battle)
    strategies = [Timed, *(Rummy.bots[name] for name in names[1:])]
    for number in range(1, int(games) + 1):
        report.add(play(battle, strategies, battle.plan(number)))
    print(report.as_table())
    print(
        f"\nCPU for each of master's {len(spent_ms):,} moves: mean {fmean(spent_ms):.1f} ms, "
        f"p99 {quantiles(spent_ms, n=100)[-1]:.0f} ms, longest {max(spent_ms):.0f} ms."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
