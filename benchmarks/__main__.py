"""The command behind `make bench`."""

import os
import platform
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

import click

from gamenight.errors import GamenightError
from gamenight.runtime.process import allow_many_files

from . import curve, history, isolation, playouts, release, rooms, serving, sketch, visit
from .bench import SETUPS, Bench
from .report import Abuse, Line, markdown
from .servers import HERE, output_of

ROWS: dict[str, Callable[[Bench], Iterable[Line]]] = {
    "idle": serving.idle,
    "battle": playouts.battle,
    "env": playouts.environment,
    "store": history.store,
    "home": history.home,
    "visit": visit.visit,
    "lone": serving.lone,
    "watched": serving.watched,
    "moves": serving.moves,
    "cycle": serving.cycle,
    "games": release.games,
    "footprint": release.footprint,
    "postgres": serving.postgres,
    "curve": curve.curve,
    "seated": serving.seated,
    "room": rooms.next_game,
    "sketch": sketch.strokes,
    **isolation.ROWS,
}
GROUPS = {"isolation": list(isolation.ROWS)}
# Not the system's temporary folder, which may be in memory, where an fsync costs nothing.
SCRATCH = HERE.parent / "build"


@click.command()
@click.argument("rows", nargs=-1, type=click.Choice([*ROWS, *GROUPS]))
@click.option("--repeats", type=click.IntRange(1, 25), default=3, show_default=True)
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, 60),
    default=1.5,
    show_default=True,
    help="The window of one trial.",
)
@click.option(
    "--on",
    "setups",
    type=click.Choice(list(SETUPS)),
    multiple=True,
    help="A setup of ours; it may be repeated.  [default: ws, if rows are named]",
)
@click.option("--postgres", metavar="URL", help="A PostgreSQL server on which to make databases.")
def main(
    rows: tuple[str, ...],
    repeats: int,
    seconds: float,
    setups: tuple[str, ...],
    postgres: str | None,
) -> None:
    """Measure the rows or groups that are named, or all, and print the results as Markdown."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    allow_many_files()
    SCRATCH.mkdir(exist_ok=True)
    cores = len(os.sched_getaffinity(0))
    node = output_of(["node", "--version"]).strip()
    print(
        f"{cores} cores of {_processor()}, Python {platform.python_version()},"
        f" Node {node}; medians of {repeats}, windows of {seconds:g} s.\n"
    )
    lines: list[Line] = []
    failed = []
    chosen = list(setups) or (["ws"] if rows else [])
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder, ExitStack() as cleanup:
        cleanup.callback(lambda: print(markdown(lines), end=""))  # also after Ctrl-C
        bench = Bench(Path(folder), repeats, seconds, chosen, cleanup, postgres)
        for row in [row for name in rows or ROWS for row in GROUPS.get(name, [name])]:
            began_at = time.monotonic()
            print(row, end=" ", file=sys.stderr, flush=True)
            try:
                lines += ROWS[row](bench)
            except (subprocess.SubprocessError, GamenightError) as error:
                failed.append(row)
                print(error, file=sys.stderr)
            print(f" {time.monotonic() - began_at:.0f} s", file=sys.stderr)
    failed += [line.name for line in lines if isinstance(line, Abuse) and line.has_failed]
    if failed:
        raise click.ClickException(f"Failed: {'; '.join(failed)}.")


def _processor() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


main(prog_name="make bench ARGS=")
