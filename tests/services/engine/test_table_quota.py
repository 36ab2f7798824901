import pytest
from engine_bench import Bench, token

from gamenight.access import checks
from gamenight.access.ratelimit import Quota
from gamenight.errors import LimitExceeded
from gamenight.protocol.commands import End
from gamenight.protocol.table import AdminCommand, Create


async def test_an_address_has_only_so_many_unfinished_tables(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "MAX_TABLES_OF_ADDRESS", 2)
    monkeypatch.setattr(Quota, "SWEEP_S", 0)
    bench = Bench(tmp_path / "store.db")

    async def create(letter, sender):
        await bench.ask(Create("id", token(letter), "Ann", game="tictactoe"), sender, letter * 8)

    await create("A", "client/1@192.0.2.1")
    await create("B", "client/2@192.0.2.1")
    with pytest.raises(LimitExceeded, match="2 tables at once"):
        await create("C", "client/3@192.0.2.1")
    await create("D", "client/4@192.0.2.2")
    await bench.ask(AdminCommand("end", End()), code="A" * 8)
    await create("C", "client/3@192.0.2.1")
