"""The `gamenight battle` command."""

import json
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TextIO

import click
from click.core import ParameterSource

from gamenight.errors import Invalid
from gamenight.rules.game import AnyGame
from gamenight.rules.options import parse_settings
from gamenight.rules.registry import find_game
from gamenight.runtime import access_options
from gamenight.tools.battle import pool, remote
from gamenight.tools.battle.plan import Outcome, make_battle
from gamenight.tools.battle.report import Report, game_record
from gamenight.tools.battle.round_robin import RoundRobinReport

MAX_GAMES = 10**9
GAMES_PER_PAIRING = 100
GAMES_AT_ONCE = 16  # on a server


@click.command(context_settings={"show_default": True})
@click.argument("name", metavar="[GAME]", default="rummy")
@click.option(
    "--strategies",
    "-strategies",
    metavar="A,B",
    help="One for each seat: a built-in name, or file.py:Class.  [default: the two weakest]",
)
@click.option(
    "--games",
    "-num_games",
    "--num_games",
    type=click.IntRange(1, MAX_GAMES),
    metavar="N",
    default=1000,
    help=f"How many games. In a round robin: for each pairing, {GAMES_PER_PAIRING} by default.",
)
@click.option(
    "--round-robin",
    is_flag=True,
    help="Play every pairing, each deal from both seats, and rate the strategies.",
)
@click.option("--seed", "-seed", type=int, help="Repeats a battle.  [default: a new one]")
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="A game's option.")
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes.  [default: one per core]"
)
@click.option(
    "--move-limit",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    default=10,
    help="A bot that takes longer forfeits; 0: no limit.",
)
@click.option("--only", type=click.IntRange(min=1), metavar="N", help="Play game N alone.")
@click.option("--bus", metavar="URL", help="Play on this server, as a process for each strategy.")
@access_options.client_password
@click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
@click.option(
    "--jsonl",
    type=click.File("w", encoding="utf-8", lazy=True),
    metavar="FILE",
    help="Write each game to this file, as a line of JSON.",
)
def battle(
    name: str,
    strategies: str | None,
    games: int,
    round_robin: bool,
    seed: int | None,
    settings: tuple[str, ...],
    jobs: int | None,
    move_limit: float,
    only: int | None,
    bus: str | None,
    as_json: bool,
    jsonl: TextIO | None,
) -> None:
    """Pit strategies against each other. It needs no server.

    GAME is rummy unless you name another. A game with deals has one, unless --set deals=N.
    """
    game = find_game(name)
    if only and seed is None:
        raise Invalid("--only needs the --seed of the battle that the game is from.")
    if seed is None:
        seed = secrets.randbelow(10**9)
    if round_robin and bus:
        raise Invalid("--round-robin repeats each deal, which a server cannot: leave out --bus.")
    specs = _strategy_specs(game, strategies, round_robin)
    contest = make_battle(game, specs, parse_settings(settings), seed, move_limit, round_robin)
    if round_robin:
        if click.get_current_context().get_parameter_source("games") is ParameterSource.DEFAULT:
            games = GAMES_PER_PAIRING
        games = (games + games % 2) * len(contest.pairings())
    numbers = range(only, only + 1) if only else range(1, games + 1)

    report = RoundRobinReport(contest) if round_robin else Report(contest)
    if bus:
        games_played = remote.play(contest, numbers, jobs or GAMES_AT_ONCE, bus)
    else:
        games_played = pool.run(contest, numbers, jobs or pool.usable_cores())
    try:
        with closing(games_played) as outcomes:
            for outcome in _with_progress(outcomes, len(numbers)):
                report.add(outcome)
                if jsonl:
                    print(json.dumps(game_record(contest, outcome)), file=jsonl, flush=True)
    except KeyboardInterrupt:
        click.echo(f"\nStopped after {report.games:,} of {len(numbers):,} games.", err=True)

    for notice in report.forfeit_notices():
        click.echo(notice, err=True)
    if report.games:
        click.echo(json.dumps(report.as_json(), indent=2) if as_json else report.as_table())
    if report.games < len(numbers):
        sys.exit(130)


def _strategy_specs(game: AnyGame, strategies: str | None, round_robin: bool) -> list[str]:
    if strategies is not None:
        return [spec.strip() for spec in strategies.split(",")]
    if not game.bots:
        raise Invalid(
            f"{game.title} has no bots; name your own with --strategies file.py:Class,..."
        )
    quick = [name for name in game.bots if name != "mcts"]  # it takes a second a move
    if round_robin and len(quick) > 1:
        return quick
    return ((quick or list(game.bots)) * 2)[:2]


def _with_progress(outcomes: Iterable[Outcome], total: int) -> Iterator[Outcome]:
    if not sys.stderr.isatty():
        yield from outcomes
        return
    # Imported late: `gamenight --help` and every script would pay for it otherwise.
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task, forfeits = progress.add_task("Playing", total=total), 0
        for outcome in outcomes:
            if outcome.forfeit:
                forfeits += 1
                progress.update(task, description=f"Playing ({forfeits:,} forfeited)")
            progress.advance(task)
            yield outcome
