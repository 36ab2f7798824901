"""The operator's console: commands on the standard input of `serve`."""

import asyncio
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

import click

from gamenight.client.requester import Requester
from gamenight.core.codes import new_id, new_token, read_code
from gamenight.core.model import TableInfo
from gamenight.core.sanitize import name_key, near_miss, plain_text
from gamenight.errors import GamenightError, InternalError, Invalid, NotFound
from gamenight.protocol import OPERATIONS, commands, lobby
from gamenight.protocol.base import Command
from gamenight.protocol.operation import Operation, Usage, Who
from gamenight.protocol.table import AdminCommand, Retry
from gamenight.runtime.stdin import read_lines

TABLE_COMMANDS = {
    usage.word: (operation, usage)
    for operation in OPERATIONS.values()
    if operation.who is not Who.SEATED
    for usage in operation.usage
}
_HELP_ROWS = [
    ("tables", "list the tables, with unlisted ones and those that are set aside"),
    ("who", "list who is online"),
    *(
        (u.syntax.replace(word, f"{word} [CODE]"), u.help)
        for word, (_, u) in TABLE_COMMANDS.items()
    ),
    ("code [CODE] NAME", "make a new rejoin code for someone who has lost theirs"),
    ("retry [CODE]", "load a table that was set aside again"),
    ("say TEXT", "tell everyone"),
    ("help", "show this; CODE can be left out where only one table fits"),
]
USAGE = {syntax.split()[0]: f"{syntax:<20} {help}" for syntax, help in _HELP_ROWS}


class Console:
    def __init__(self, requester: Requester) -> None:
        self._requester = requester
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
                    click.echo(await self._answer(word.lower(), argument))
            except GamenightError as error:
                click.echo(str(error))

    async def _answer(self, word: str, argument: str) -> str:
        match word:
            case "tables":
                lines = [*map(_describe, await self._tables())]
                lines += [table.line() for table in await self._set_aside()]
                return "\n".join(lines) or "There are no tables."
            case "retry":
                return await self._retry(argument)
            case "who":
                found = await self._requester.call(lobby.GetPeople())
                lines = [f"{each.name}: {each.doing} {each.game}".strip() for each in found.people]
                return "\n".join(lines) or "Nobody is online."
            case "code" if argument:
                (code, name), token = await self._find_player(argument), new_token()
                await self._send(code, commands.ResetToken(name, token))
                return f"The new rejoin code of {name} at {code} is {token}"
            case "say" if argument:
                await self._requester.call(lobby.Chat(None, argument))
                for table in await self._tables():
                    with suppress(InternalError):  # its game is not loaded, so nobody is there
                        await self._send(table.code, commands.Say(argument))
                return "Said."
            case "help":
                return "\n".join(USAGE.values())
        if word in TABLE_COMMANDS and (argument or not TABLE_COMMANDS[word][1].takes_argument):
            return await self._table_command(*TABLE_COMMANDS[word], argument)
        meant = word if word in USAGE else near_miss(word, USAGE)
        raise Invalid(
            f"Usage: {USAGE[meant]}" if meant else f"The commands are {', '.join(USAGE)}."
        )

    async def _table_command(self, operation: Operation, usage: Usage, argument: str) -> str:
        if usage.takes_argument:
            code, argument = await self._find_player(argument)
        else:
            code = await self._find_table(
                argument, lambda table: operation.status in (None, table.status)
            )
        await self._send(code, operation.parse(usage, argument))
        return usage.done.format(code=code, argument=argument)

    async def _retry(self, argument: str) -> str:
        codes = [table.code for table in await self._set_aside()]
        if not argument and len(codes) != 1:
            raise Invalid("Which table? Give its code." if codes else "No table is set aside.")
        code = read_code(argument) if argument else codes[0]
        if code not in codes:
            raise Invalid(f"{code} is not set aside.")
        await self._requester.call(Retry(), code)
        try:
            table = (await self._requester.peek(code)).table
            if table.status == "playing" and not table.paused:  # or clocks would run meanwhile
                await self._send(code, commands.Pause())
        except InternalError as error:
            again = [table.line() for table in await self._set_aside() if table.code == code]
            return f"It failed again. {again[0] if again else error}"
        if table.status != "playing":
            return f"Loaded {code}. Its players can come back."
        return f"Loaded {code}, and paused it. When its players are back, type 'resume {code}'."

    async def _set_aside(self) -> list[lobby.SetAsideTable]:
        return (await self._requester.call(lobby.GetSetAside())).tables

    async def _tables(self) -> list[TableInfo]:
        return (await self._requester.call(lobby.GetTables(everything=True))).tables

    async def _find_table(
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

        return await self._find_table(code, has_player, f"No table has a {name:.20}."), name

    async def _send(self, code: str, command: Command) -> None:
        await self._requester.call(AdminCommand(new_id(), command), code)


def _describe(table: TableInfo) -> str:
    return table.line() + ("" if table.listed else " [unlisted]")
