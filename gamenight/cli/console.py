"""The operator's console: commands on the standard input of `serve`."""

import asyncio
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

import click

from gamenight.client.connection import Connection
from gamenight.core.codes import new_id, new_token, read_code
from gamenight.core.model import TableInfo
from gamenight.core.sanitize import name_key, near_miss, plain_text
from gamenight.errors import GamenightError, InternalError, Invalid, NotFound
from gamenight.protocol import addresses, commands, lobby
from gamenight.protocol.base import Done
from gamenight.protocol.table import AdminCommand
from gamenight.runtime.stdin import read_lines

USAGE = {
    "tables": "tables               list the tables, unlisted ones too",
    "who": "who                  list who is online",
    "start": "start [CODE]         start a table's game",
    "end": "end [CODE]           end a table's game",
    "kick": "kick [CODE] NAME     remove a player",
    "code": "code [CODE] NAME     make a new rejoin code for someone who has lost theirs",
    "say": "say TEXT             tell everyone",
    "help": "help                 show this; CODE can be left out where only one table fits",
}


class Console:
    def __init__(self, bus: Connection) -> None:
        self._bus = bus
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        self._task = asyncio.create_task(self._run())
        if sys.platform != "win32":
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or a background job would be stopped
        read_lines(self._lines.put_nowait)

    def close(self) -> None:
        self._task.cancel()

    async def _run(self) -> None:
        while True:
            word, _, argument = plain_text(await self._lines.get()).partition(" ")
            try:
                if word:
                    click.echo(await self._carry_out(word.lower(), argument))
            except GamenightError as error:
                click.echo(str(error))

    async def _carry_out(self, word: str, argument: str) -> str:
        match word:
            case "tables":
                return "\n".join(map(_describe, await self._tables())) or "There are no tables."
            case "who":
                found = await self._bus.request(addresses.LOBBY, lobby.GetPeople(), lobby.People)
                lines = [f"{each.name}: {each.doing} {each.game}".strip() for each in found.people]
                return "\n".join(lines) or "Nobody is online."
            case "start":
                code = await self._find(argument, lambda table: table.status == "waiting")
                await self._order(code, commands.Start())
                return f"Started {code}."
            case "end":
                code = await self._find(argument, lambda _: True)
                await self._order(code, commands.End())
                return f"Ended {code}."
            case "kick" if argument:
                code, name = await self._find_player(argument)
                await self._order(code, commands.Kick(name))
                return f"Removed {name} from {code}."
            case "code" if argument:
                (code, name), token = await self._find_player(argument), new_token()
                await self._order(code, commands.ResetToken(name, token))
                return f"The new rejoin code of {name} at {code} is {token}"
            case "say" if argument:
                await self._bus.request(addresses.LOBBY, lobby.Chat(None, argument), Done)
                for table in await self._tables():
                    with suppress(InternalError):  # its game is not loaded, so nobody is there
                        await self._order(table.code, commands.Say(argument))
                return "Said."
            case "help":
                return "\n".join(USAGE.values())
        meant = word if word in USAGE else near_miss(word, USAGE)
        raise Invalid(
            f"Usage: {USAGE[meant]}" if meant else f"The commands are {', '.join(USAGE)}."
        )

    async def _tables(self) -> list[TableInfo]:
        return (
            await self._bus.request(addresses.LOBBY, lobby.GetTables(everything=True), lobby.Tables)
        ).tables

    async def _find(
        self, code: str, fits: Callable[[TableInfo], bool], none: str = "No table fits."
    ) -> str:
        if code:
            return read_code(code)
        tables = [table for table in await self._tables() if fits(table)]
        tables = [table for table in tables if table.host is not None] or tables
        if not tables:
            raise NotFound(f"{none} Type 'tables' to see them.")
        if tables[1:]:
            raise Invalid("\n".join(["Which table? Give its code.", *map(_describe, tables)]))
        return tables[0].code

    async def _find_player(self, argument: str) -> tuple[str, str]:
        code, _, name = argument.partition(" ")
        if not name or code.upper() not in [table.code for table in await self._tables()]:
            code, name = "", argument

        def has_player(table: TableInfo) -> bool:
            return any(name_key(p.name) == name_key(name) and not p.left for p in table.players)

        return await self._find(code, has_player, f"No table has a {name:.20}."), name

    async def _order(self, code: str, command: commands.AnyCommand) -> None:
        await self._bus.request(addresses.TABLE + code, AdminCommand(new_id(), command), Done)


def _describe(table: TableInfo) -> str:
    return table.line() + ("" if table.listed else " [unlisted]")
