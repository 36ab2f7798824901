"""`gamenight status`."""

from contextlib import suppress
from typing import Any

import click
import msgspec

from gamenight.bus.address import BusAddress
from gamenight.bus.data_dir import DataDir
from gamenight.client.requester import open_requester
from gamenight.errors import Unavailable
from gamenight.protocol.broker import GetProcesses
from gamenight.protocol.lobby import Counts, GetCounts, GetSetAside, SetAsideTable
from gamenight.runtime import cli_options
from gamenight.runtime.process import run


@click.command()
@cli_options.data
@cli_options.bus
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def status(folder: DataDir, bus: str | None, as_json: bool) -> None:
    """Show a running server's processes, how many are playing, and tables that are set aside."""

    async def gather() -> dict[str, Any]:
        # A table's code lets anyone watch it, so only the server's own key is told of those.
        is_operator = bool(folder.local_key(BusAddress.parse(bus) if bus else folder.bus()))
        async with open_requester(bus, folder, as_operator=is_operator) as requester:
            running = await requester.call(GetProcesses())
            counts: dict[str, Any] = dict.fromkeys(Counts.__struct_fields__)
            tables: list[SetAsideTable] | None = None
            with suppress(Unavailable):
                counts = msgspec.structs.asdict(await requester.call(GetCounts(), timeout=1))
                if is_operator:
                    tables = []
                    if counts["set_aside"]:  # a server from before an upgrade knows no such request
                        tables = (await requester.call(GetSetAside(), timeout=1)).tables
            url = requester.connection.address.url
            return {
                "processes": running.processes,
                **counts,
                "set_aside_tables": tables,
                "bus": url,
            }

    report = run(gather())
    if as_json:
        click.echo(msgspec.json.encode(report))
        return
    for process in report["processes"]:
        click.echo(f"{process.role:<8} pid {process.pid} on {process.host}")
    if report["tables"] is None:
        click.echo("The lobby does not answer, so there are no counts.")
    else:
        line = "tables: {tables}, players: {players}, queued: {queued}, online: {people}"
        click.echo(line.format_map(report))
    if report["set_aside"]:
        click.echo(f"set aside: {report['set_aside']}; in the console of serve, retry or end them")
    for table in report["set_aside_tables"] or ():
        click.echo(f"  {table.line()}")
    click.echo(f"bus: {report['bus']}")
