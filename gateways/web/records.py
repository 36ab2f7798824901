"""History, standings and replays, a page at a time."""

import msgspec

from gamenight import wire
from gamenight.client import Client, Update
from gamenight.codes import read_code
from gamenight.wire import lobby
from gamenight.wire.table import Replay, Steps

from . import replies
from .updates import present

PAGE_BYTES = 2**18  # well under what a slow websocket may leave unread


async def history(client: Client, game: str, skip: int) -> replies.History:
    request = lobby.GetHistory(game, client._club, skip)
    page = await client._bus.ask(wire.LOBBY, request, lobby.History)
    return replies.History(page.games, page.more)


async def standings(client: Client, game: str, skip: int) -> replies.Standings:
    request = lobby.GetStandings(game, client._club, skip)
    page = await client._bus.ask(wire.LOBBY, request, lobby.Standings)
    return replies.Standings(page.rows, page.more)


async def replay(client: Client, code: str, after: int, in_words: bool) -> replies.Replay:
    page = await client._bus.ask(wire.TABLE + read_code(code), Replay(after), Steps)
    updates: list[replies.Update] = []
    size, table = 0, None
    for delta in page.updates:
        if size >= PAGE_BYTES:
            return replies.Replay(updates, more=True)
        table = delta.table or table
        assert table
        updates.append(present(Update(delta, table, delta.events), in_words=in_words))
        size += len(msgspec.json.encode(updates[-1]))
    return replies.Replay(updates, page.more)
