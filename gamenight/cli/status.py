"""`gamenight status`."""

from contextlib import suppress
from typing import Any

import click
import msgspec

from .. import wire
from ..client import connect
from ..errors import Unavailable
from ..folder import DataFolder
from ..process import run
from ..wire.broker import GetProcesses, Processes
from ..wire.lobby import Counts, GetCounts
from . import flags


@click.command()
@flags.data
@flags.bus
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def status(folder: DataFolder, bus: str | None, as_json: bool) -> None:
    """Show a running server's processes, and how many are playing."""

    async def gather() -> dict[str, Any]:
        async with connect(bus, data=folder.path) as client:
            running = await client._bus.ask(wire.BROKER, GetProcesses(), Processes)
            counts: dict[str, Any] = dict.fromkeys(Counts.__struct_fields__)
            with suppress(Unavailable):
                known = await client._bus.ask(wire.LOBBY, GetCounts(), Counts, patience_s=1)
                counts = msgspec.structs.asdict(known)
            return {"processes": running.processes, **counts, "bus": client._bus.address.url}

    report = run(gather())
    if as_json:
        click.echo(msgspec.json.encode(report))
        return
    for process in report["processes"]:
        click.echo(f"{process.role:<8} pid {process.pid} on {process.host}")
    if report["tables"] is None:
        click.echo("The lobby does not answer, so there are no counts.")
    else:
        click.echo(
            "tables: {tables}, players: {players}, queued: {queued}, online: {people}".format(
                **report
            )
        )
    click.echo(f"bus: {report['bus']}")
