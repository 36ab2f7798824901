"""The `gamenight check` command."""

import shlex
import sys
import traceback

import click

from gamenight.rules.options import parse_settings
from gamenight.tools.checker import Fault, check_game
from gamenight.tools.checker.search import games_named


@click.command(context_settings={"show_default": True})
@click.argument("name", metavar="GAME|FILE")
@click.option("--games", type=click.IntRange(min=1), default=20, help="How many to play.")
@click.option("--seed", type=int, default=0, help="That of the first game.")
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="A game's option.")
def check(name: str, games: int, seed: int, settings: tuple[str, ...]) -> None:
    """Look for faults in a game's rules, by playing it at random."""
    has_failed = False
    for game in games_named(name):
        try:
            click.echo(check_game(game, games=games, seed=seed, options=parse_settings(settings)))
        except Fault as fault:
            has_failed = True
            if fault.__cause__:
                click.echo("".join(traceback.format_exception(fault.__cause__, limit=-3)))
            again = ["gamenight", "check", name, f"--seed={fault.seed}", "--games=1"]
            again += [f"--set={setting}" for setting in settings]
            click.echo(f"{game.title}: {fault}\nTo see it again: {shlex.join(again)}")
    sys.exit(int(has_failed))
