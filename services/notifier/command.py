"""`gamenight chat-service`, with which the operator sets where a club's news is announced."""

import sys

import click

from gamenight.bus.data_dir import DataDir
from gamenight.client.requester import open_requester
from gamenight.protocol.lobby import GetClub
from gamenight.protocol.notifications import SetChatService
from gamenight.runtime import cli_options
from gamenight.runtime.process import run

from .chat import open_service

_club = cli_options.option("--club", metavar="CODE", required=True, help="The club's code.")


@click.group("chat-service")
def chat_service() -> None:
    """Announce a club's news on Slack, Discord, ntfy or another chat service."""


@chat_service.command("set")
@_club
@cli_options.data
@cli_options.bus
def set_(club: str, folder: DataDir, bus: str | None) -> None:
    """Read an Apprise URL from standard input, and send a greeting to it.

    The URL is a secret, so it is no argument, and the server never shows it again.
    """
    if sys.stdin.isatty():
        url = click.prompt("Apprise URL (not shown)", hide_input=True).strip()
    else:
        url = sys.stdin.buffer.read(10_000).decode("utf-8-sig", "replace").strip()
    open_service(url)
    name = run(_send(club, url, folder, bus))
    click.echo(f"The news of {name} now goes to that service. A greeting is on its way.")


@chat_service.command()
@_club
@cli_options.data
@cli_options.bus
def remove(club: str, folder: DataDir, bus: str | None) -> None:
    """Stop announcing a club's news, and forget the URL."""
    click.echo(f"The news of {run(_send(club, '', folder, bus))} now goes to no chat service.")


async def _send(club: str, url: str, folder: DataDir, bus: str | None) -> str:
    async with open_requester(bus, folder, as_operator=True) as requester:
        await requester.call(SetChatService(club, url))
        return (await requester.call(GetClub(club))).name
