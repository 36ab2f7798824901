from unittest.mock import Mock

import pytest
from engine_bench import CODE, Bench

from gamenight.client.update import Update
from gamenight.gateways.web.http.seat_sessions import HttpSeatSession


@pytest.mark.parametrize(("ahead", "marks"), [(1, [1]), (2, []), (3, [0, 1])])
async def test_events_come_again_only_for_an_update_that_the_table_never_had(
    tmp_path, ahead, marks
):
    """After an outage, the gateway's copy may be behind what an HTTP client has been told."""
    bench = Bench(tmp_path / "store.db")
    await bench.table("tictactoe", "Ann", "Bob")
    behind = await bench.look()
    await bench.mark("Ann", 0)
    await bench.mark("Bob", 1)
    place = Mock(code=CODE, latest=Update(behind, behind.table, []))
    place._bus.request = lambda _address, request, _kind: bench.ask(request)
    update = await HttpSeatSession(Mock()).since(place, behind.seq + ahead)
    assert [event.cell for event in update.events if hasattr(event, "cell")] == marks
