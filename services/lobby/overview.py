"""The lobby's handler for the lists on a home screen."""

from itertools import chain, islice

from gamenight.core.model import TableInfo
from gamenight.protocol.overview import GetOverview, OpenTable, Overview

from .call import Call, handle

MAX_SHOWN = 20  # tables, and people
MAX_SEARCHED = 200  # of the newest tables, for those that can be joined


@handle.register
def _get_overview(request: GetOverview, call: Call) -> Overview:
    tables = call.store.tables.unfinished(False, MAX_SEARCHED, call.scope(request.club))
    tables.sort(key=lambda table: table.status != "waiting")
    people = chain.from_iterable(each.values() for each in call.presence.values())
    return Overview(
        [_summarise(table) for table in tables[:MAX_SHOWN]],
        [person.name for person in islice(people, MAX_SHOWN)],
        sum(map(len, call.presence.values())),
    )


def _summarise(table: TableInfo) -> OpenTable:
    names = [player.name for player in table.players if not player.left]
    return OpenTable(table.code, table.game, table.status, table.options["seats"], names)
