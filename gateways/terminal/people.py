"""`gamenight player` and `gamenight club`: what the operator can do for players and clubs."""

import click

from gamenight.bus.data_dir import DataDir
from gamenight.client.requester import open_requester
from gamenight.core.codes import read_club_code
from gamenight.protocol.base import Reply, Request
from gamenight.protocol.clubs import AppointAdmin, AwardStandings
from gamenight.protocol.players import FindPlayers, IssueRecoveryCode
from gamenight.runtime import cli_options
from gamenight.runtime.process import run

from ..shell.player_pages import day, device_line


@click.group()
def player() -> None:
    """Find a player, let one back in, or give them a name's standings."""


@player.command()
@click.argument("name")
@cli_options.data
@cli_options.bus
def find(name: str, folder: DataDir, bus: str | None) -> None:
    """List the players who have a NAME, with their ids and devices."""
    found = _call(folder, bus, FindPlayers(name)).players
    if not found:
        raise click.ClickException("No player has that name or id.")
    for each in found:
        who = each.player
        click.echo(f"{who.id}  {who.name}, {who.colour}, since {day(each.created_at)}")
        for device in each.devices:
            click.echo(device_line(device))


@player.command()
@click.argument("player_id")
@cli_options.data
@cli_options.bus
def recover(player_id: str, folder: DataDir, bus: str | None) -> None:
    """Print a recovery code, for a player who has lost every device. It voids their last one."""
    click.echo(_call(folder, bus, IssueRecoveryCode(player_id)).code)


@player.command()
@click.argument("name")
@click.argument("player_id")
@cli_options.club
@cli_options.data
@cli_options.bus
def give(name: str, player_id: str, club: str, folder: DataDir, bus: str | None) -> None:
    """Give a player the standings that are stored under an unverified NAME, for good."""
    _call(folder, bus, AwardStandings(name, player_id, club and read_club_code(club)))
    click.echo(f"What was played as {name} now counts for {player_id}.")


@click.group()
def club() -> None:
    """Name a club's admin."""


@club.command()
@click.argument("club_code")
@click.argument("player_id")
@cli_options.data
@cli_options.bus
def admin(club_code: str, player_id: str, folder: DataDir, bus: str | None) -> None:
    """Make a player an admin of a club, such as one that was made without a player."""
    _call(folder, bus, AppointAdmin(player_id, read_club_code(club_code)))
    click.echo(f"{player_id} is an admin of that club.")


def _call(folder: DataDir, bus: str | None, request: Request[Reply]) -> Reply:
    async def main() -> Reply:
        async with open_requester(bus, folder, as_operator=True) as requester:
            return await requester.call(request)

    return run(main())
