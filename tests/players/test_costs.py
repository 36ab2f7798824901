"""What a player asks for does not read through other players' rows."""

import re
import sqlite3
from contextlib import closing

import pytest
from player_games import beat, id_of, sit

# Small tables, and the index of unfinished games.
MAY_BE_SCANNED = (
    r"SCAN (CONSTANT ROW|active_lobby|mine|format|outbox|tickets|clubs|.*INDEX tables_unfinished)"
)


@pytest.fixture
def store_url():
    return ""


async def test_every_query_uses_an_index(cluster, ann, bob, tmp_path):
    statements = set()
    for worker in cluster.workers.values():
        worker._store.database._driver._connected().set_trace_callback(statements.add)
    club = ann.in_club(await ann.create_club("Family"))
    code = await beat(club, bob)
    await sit(ann, bob)
    await ann.open_room()
    await cluster.client().add_device(await ann.link())
    await ann.me()
    await ann.see_result(code)
    await club.profile(await id_of(ann))
    await club.members()
    await club.strike_result(code)
    await ann.export_player()
    await ann.delete_player()

    queries = [sql for sql in statements if re.match("SELECT|UPDATE|DELETE", sql)]
    with closing(sqlite3.connect(tmp_path / "cluster.db")) as db:
        steps = [
            (sql, row[-1]) for sql in queries for row in db.execute(f"EXPLAIN QUERY PLAN {sql}")
        ]
    assert any("player_seats_latest" in step for _, step in steps)
    scans = {(sql, step) for sql, step in steps if step.startswith("SCAN")}
    assert not [f"{step}: {sql}" for sql, step in scans if not re.match(MAY_BE_SCANNED, step)]
