"""`gamenight bot`."""

import asyncio
import itertools
import os
import sys
from contextlib import suppress

import click

from gamenight.bus.data_dir import DataDir
from gamenight.client import Client, Seat, connect
from gamenight.client.bot_runner import MOVE_LIMIT_S, Forfeit, autoplay
from gamenight.errors import GamenightError, Invalid
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game
from gamenight.runtime import cli_options
from gamenight.runtime.process import run
from gamenight.tools.strategies import load_strategy


@click.command()
@click.argument("name", metavar="GAME")
@click.option("--strategy", metavar="NAME|file.py:Class", help="[default: the game's strongest]")
@click.option("--join", "code", metavar="CODE", help="Sit down at this table.  [default: queue]")
@click.option("--name", "player", help="What it is called.  [default: after its strategy]")
@click.option("--games", type=click.IntRange(0), default=1, show_default=True, help="0: no end.")
@click.option(
    "--move-limit",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    default=MOVE_LIMIT_S,
    show_default=True,
    help="It forfeits if it takes longer.",
)
@cli_options.bot_pace
@cli_options.club
@cli_options.data
@cli_options.bus
def bot(
    name: str,
    strategy: str | None,
    code: str | None,
    player: str | None,
    games: int,
    move_limit: float,
    bot_pace: float,
    club: str,
    folder: DataDir,
    bus: str | None,
) -> None:
    """Have a strategy play on a server, as a process of its own."""
    game = find_game(name)
    if not (strategy or game.bots):
        raise Invalid(f"{game.title} has no bots; give your own with --strategy file.py:Class.")
    strategy = strategy or list(game.bots)[-1]
    kind = load_strategy(game, strategy)
    # Nobody is paired with a namesake, so two of a kind need different names.
    player = player or f"{strategy.rpartition(':')[2][:12]}-{os.getpid()}"[:20]

    async def main() -> None:
        async with connect(bus, data=folder.path) as client:
            seat = None
            for _ in range(games) if games else itertools.count():
                seat = await _next_seat(client.in_club(club), game, player, code, seat)
                click.echo(f"{player} is at table {seat.code}.")
                try:
                    last = await autoplay(seat, kind, pace=bot_pace, move_limit_s=move_limit)
                except BaseException:
                    with suppress(GamenightError, TimeoutError):
                        await asyncio.wait_for(seat.leave(), 1)
                    raise
                result = last.table.result
                if result is None:
                    raise Invalid(f"{player} was removed from the table.")
                verdict = "won" if last.seat in result.winners else "did not win"
                click.echo(f"{player} {verdict}: {result.reason}.")
            if seat:
                await seat.leave()

    try:
        with suppress(KeyboardInterrupt):
            run(main())
    except Forfeit as forfeit:
        click.echo(f"{forfeit.details}Error: {player} forfeits: it {forfeit}.", err=True)
        sys.exit(1)


async def _next_seat(
    client: Client, game: AnyGame, player: str, code: str | None, last: Seat | None
) -> Seat:
    if code is None:
        if last:
            await last.leave()
        click.echo(f"{player} is in the queue for {game.title}.")
        return await client.queue(game.name, player)
    if last:
        return await last.rematch()
    feed = await client.watch(code)
    feed.close()
    if feed.latest.table.game != game.name:
        raise Invalid(f"Table {feed.code} plays {feed.latest.table.game}, not {game.name}.")
    return await client.join(code, player)
