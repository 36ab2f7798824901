import sys
from pathlib import Path

import pytest
from faults.checker import check
from faults.cluster import Cluster, until
from faults.players import crowd

BROKEN = [sys.executable, str(Path(__file__).with_name("broken_engine.py"))]


@pytest.mark.parametrize(
    ("flaw", "verdict"),
    [
        ("acknowledges_what_it_does_not_store", "lost"),
        ("applies_a_command_twice", "doubled"),
        ("skips_a_missed_event", "events"),
    ],
)
async def test_the_checker_catches_an_engine_that(tmp_path, seed, flaw, verdict):
    with Cluster(tmp_path / "data") as cluster:
        await cluster.until_joined(cluster.add("broker"), cluster.add("engine", [*BROKEN, flaw]))
        async with crowd(cluster, seed, parties=1, games=1) as ledger:
            await until(lambda: ledger.games)
        assert verdict in {problem.partition(":")[0] for problem in check(cluster, ledger)}
