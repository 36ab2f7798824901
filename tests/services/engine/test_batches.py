"""Many tables move in one commit, and each still has its own fence."""

from engine_bench import GATEWAY, token

from gamenight.protocol import codec
from gamenight.protocol.base import Done, Error
from gamenight.protocol.commands import Move
from gamenight.protocol.table import Create, Join, SeatCommand
from gamenight.services.store.journal import Entry, Tick

AHEAD, BEHIND, *SOUND = CODES = ["AAAAAAAA", "BBBBBBBB", "CCCCCCCC", "DDDDDDDD"]


async def test_a_table_that_the_store_has_otherwise_fails_alone(on_each_store):
    bench = on_each_store
    for code in CODES:
        await bench.ask(Create("Ann", token("Ann"), "Ann", game="tictactoe"), code=code)
        await bench.ask(Join("Bob", token("Bob"), "Bob"), code=code)
    tables, head = bench.store.tables, len(bench.journal(AHEAD))
    async with bench.store.database.transaction():
        assert tables.append(tables.load(AHEAD).key, head, [Entry(0.0, Tick())])
        bench.store.database.execute("DELETE FROM journal WHERE code = ? AND seq = ?", BEHIND, head)

    bench.sent.clear()
    refs = [
        bench.send(SeatCommand("move", token("Ann"), Move({"cell": cell})), code=code)
        for cell, code in enumerate(CODES)
    ]
    await bench.work()

    replies = {ref: codec.decode(body) for to, ref, body in bench.sent if to == GATEWAY}
    assert [type(replies[ref]) for ref in refs] == [Error, Error, Done, Done]
    assert [len(bench.journal(code)) - head for code in CODES] == [1, -1, 1, 1]
    assert bench.journal(AHEAD)[-1].input == Tick()
    assert [bench.journal(code)[-1].input.action["cell"] for code in SOUND] == [2, 3]
