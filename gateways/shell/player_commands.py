"""The shell's commands for being a player: `me`, `player` and `profile`."""

from typing import cast

import msgspec

from gamenight.client.home import get_me
from gamenight.client.records import Records
from gamenight.client.requester import Requester
from gamenight.core.profiles import COLOURS, Colour
from gamenight.core.sanitize import name_key
from gamenight.errors import Conflict, Invalid, NotFound
from gamenight.protocol import players

from . import player_pages
from .commands import command
from .presenter import Presenter
from .subcommands import Subcommands, confirmed

_player = Subcommands()


def signed_in(shell: Presenter) -> Requester:
    """The session's requester. Raises `Conflict` unless it is a player's."""
    if not shell.session.player:
        raise Conflict(player_pages.ONLY_A_NAME)
    return shell.session.requester


@command("me", "list your games and clubs", "lobby")
async def me(shell: Presenter, argument: str) -> None:
    shell.print(player_pages.home(await get_me(signed_in(shell))))


@command("player [new|link CODE|help]", "be the same person on every device", "lobby")
async def player(shell: Presenter, argument: str) -> None:
    await _player.run(shell, argument or "help")


@_player.add("player new", "keep your games and standings under this name")
async def new(shell: Presenter, argument: str) -> None:
    if shell.session.player:
        raise Conflict("You are a player already. To see your games, type: me")
    await shell.session.make_player()


@_player.add("player link CODE", "be a player here too, by a device code or a recovery code")
async def link(shell: Presenter, argument: str) -> None:
    session = shell.session
    session.require_lobby()
    code, _, choice = argument.rpartition(" ")
    merge = {"merge": True, "switch": False}.get(choice.lower())
    try:
        await session.add_device(argument if merge is None else code, merge)
    except Conflict as error:
        if merge is not None or not session.player:
            raise
        raise Conflict(f"{error}\nAdd a word: player link {argument} merge, or switch") from None


@_player.add("player add", "get a code that adds another device")
async def add(shell: Presenter, argument: str) -> None:
    code = (await signed_in(shell).call(players.CreateLinkCode())).code
    shell.print(
        f"This code works once, for 10 minutes, and whoever uses it becomes you: {code}\n"
        "In a browser, enter it under 'I already play here on another device'.\n"
        f"In a terminal, type: player link {code}"
    )


@_player.add("player devices", "list your devices")
async def devices(shell: Presenter, argument: str) -> None:
    shell.print(player_pages.devices(await signed_in(shell).call(players.GetDevices())))


@_player.add("player remove DEVICE-ID", "sign a device out")
async def remove(shell: Presenter, argument: str) -> None:
    requester = signed_in(shell)
    device = confirmed(argument, "player remove", "That device will need a new code to be you.")
    await requester.call(players.RemoveDevice(device))
    shell.print("That device is signed out.")


@_player.add("player recovery", "get a code to keep, in case you lose your devices")
async def recovery(shell: Presenter, argument: str) -> None:
    requester = signed_in(shell)
    if (await requester.call(players.GetDevices())).has_recovery_code:
        confirmed(argument, "player recovery", "The code that you have saved will stop working.")
    code = (await requester.call(players.CreateRecoveryCode())).code
    shell.print(f"Keep this recovery code safe. It works once: {code}")


@_player.add("player colour COLOUR", "choose the colour that screens show beside your name")
async def colour(shell: Presenter, argument: str) -> None:
    if (chosen := argument.lower()) not in COLOURS:
        raise Invalid(f"Choose one of: {', '.join(COLOURS)}.")
    await signed_in(shell).call(players.UpdatePlayer(colour=cast(Colour, chosen)))
    shell.print(f"Your colour is {chosen}.")


@_player.add("player emoji EMOJI", "choose your emoji")
async def emoji(shell: Presenter, argument: str) -> None:
    await signed_in(shell).call(players.UpdatePlayer(emoji=argument))
    shell.print(f"Your emoji is {argument}.")


@_player.add("player export", "print all that the server keeps about you, as JSON")
async def export(shell: Presenter, argument: str) -> None:
    data = (await signed_in(shell).call(players.ExportPlayer())).data
    shell.print(msgspec.json.format(msgspec.json.encode(data)).decode())


@_player.add("player delete", "delete yourself for good")
async def delete(shell: Presenter, argument: str) -> None:
    requester = signed_in(shell)
    confirmed(argument, "player delete", "You will lose your seats, clubs and standings.")
    await requester.call(players.DeletePlayer())
    shell.print("You have been deleted.")


@command("profile [NAME]", "show a player's results and ratings", "lobby")
async def profile(shell: Presenter, argument: str) -> None:
    requester = shell.session.requester
    if argument:
        rows = await Records(requester).standings()
        ids = [row.player for row in rows if name_key(row.name) == name_key(argument)]
    else:
        ids = [signed_in(shell).caller.ids[0]]
    if not any(ids):
        raise NotFound("No player of that name is in the standings.")
    for id in dict.fromkeys(ids):
        if id:
            shell.print(player_pages.profile(await requester.call(players.GetProfile(id))))
