"""The `gamenight load` command."""

import json

import click

from gamenight.bus.data_dir import DataDir
from gamenight.runtime import cli_options
from gamenight.runtime.process import allow_many_files, run


@click.command(context_settings={"show_default": True})
@click.argument("target", default="websocket")
@click.option(
    "--matches", type=click.IntRange(1, 10_000), default=50, help="How many games go on at once."
)
@click.option(
    "--games", type=click.IntRange(1, 1_000_000), default=10_000, help="Stop after this many games."
)
@click.option(
    "--seconds", type=click.IntRange(1, 3600), default=10, help="Begin no game after this long."
)
@cli_options.data
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def load(
    target: str, matches: int, games: int, seconds: int, folder: DataDir, as_json: bool
) -> None:
    """Measure a server of yours by playing tic-tac-toe on it.

    TARGET is websocket (the default), telnet or bus, for the server on this machine; or
    ws://HOST:PORT, telnet://HOST:PORT or a bus URL. The games are stored like any others, so use
    a server with a spare --data folder, and with --no-rate-limits.
    """
    # Imported late: `gamenight --help` would pay for aiohttp otherwise.
    from gamenight.tools.load.run import generate
    from gamenight.tools.load.target import Target

    allow_many_files()
    report = run(generate(Target(target, folder), matches, games, seconds))
    if as_json:
        click.echo(json.dumps(report))
        return
    click.echo(
        "{client}, {matches:,} at once: {games:,} games and {moves:,} moves in {seconds:.1f} s\n"
        "moves a second: {moves_per_s:,.0f}".format(**report)
    )
    latencies = ", ".join(f"{name} {ms:.2f}" for name, ms in report["latency_ms"].items())
    click.echo(f"latency in ms:  {latencies}")
