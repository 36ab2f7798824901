"""Shows the players of a finished game as they are now."""

from typing import Any

from msgspec import Raw
from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from gamenight.core.model import TableInfo
from gamenight.protocol.table import TableUpdate

from ..store.players import Players


def as_now(players: Players, table: TableInfo, updates: list[TableUpdate]) -> list[TableUpdate]:
    """`table` is how the table ended. The updates' events may be encoded."""
    if not any(player.id for player in table.players):
        return updates
    (display,) = players.display([table])

    def events(encoded: list[Raw] | Raw) -> Any:
        return list(map(display.event, decode(encode(encoded)))) if display.new_names else encoded

    return [
        replace(each, events=events(each.events), table=each.table and display.table(each.table))
        for each in updates
    ]
