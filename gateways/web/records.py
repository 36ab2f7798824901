"""History, standings and replays, a page at a time."""

import msgspec

from gamenight.client import Client, Update
from gamenight.core.codes import read_code
from gamenight.protocol import addresses, lobby
from gamenight.protocol.table import Replay, ReplayPage

from . import messages
from .updates import present

PAGE_BYTES = 2**18  # well under what a slow websocket may leave unread


async def history(client: Client, game: str, skip: int) -> messages.History:
    request = lobby.GetHistory(game, client._club, skip)
    page = await client._bus.request(addresses.LOBBY, request, lobby.History)
    return messages.History(page.games, page.more)


async def standings(client: Client, game: str, skip: int) -> messages.Standings:
    request = lobby.GetStandings(game, client._club, skip)
    page = await client._bus.request(addresses.LOBBY, request, lobby.Standings)
    return messages.Standings(page.rows, page.more)


async def replay(client: Client, code: str, after: int, in_words: bool) -> messages.Replay:
    page = await client._bus.request(addresses.TABLE + read_code(code), Replay(after), ReplayPage)
    updates: list[messages.Update] = []
    size, table = 0, None
    for delta in page.updates:
        if size >= PAGE_BYTES:
            return messages.Replay(updates, more=True)
        table = delta.table or table
        assert table
        updates.append(present(Update(delta, table, delta.events), in_words=in_words))
        size += len(msgspec.json.encode(updates[-1]))
    return messages.Replay(updates, page.more)
