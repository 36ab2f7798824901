import time
from random import Random

import pytest

from faults import chaos
from faults.checker import check
from faults.cluster import Cluster
from faults.players import crowd

ROLES = ["broker", "engine", "engine", "lobby", "bots", "telnet", "telnet"]


async def survive(cluster, seed, roles, faults, games, every_s, parties):
    started_at = time.monotonic()
    await cluster.start(*roles)
    async with crowd(cluster, seed, parties) as ledger:
        counts = await chaos.wreak(
            cluster, Random(seed), every_s, lambda done: done >= faults and ledger.games >= games
        )
    outcomes = [asked.outcome for asked in ledger.asked()]
    print(
        f"{counts.total()} faults: {dict(sorted(counts.items()))}\n"
        f"{ledger.games} games in {time.monotonic() - started_at:.0f} s, "
        f"{len(ledger.followers)} followers, {len(ledger.transcripts)} terminals, "
        f"{ledger.reconnections} reconnections to a gateway\n"
        f"commands: {outcomes.count('acknowledged')} acknowledged, "
        f"{outcomes.count('refused')} refused, {outcomes.count('unknown')} unanswered\n"
        f"longest wait {ledger.longest_wait_s(0):.1f} s; errors shown: {ledger.errors}"
    )
    problems = check(cluster, ledger)
    assert not problems, "\n".join([f"with seed {seed}:", *problems])
    assert "acknowledged" in outcomes


async def test_a_round_of_faults_loses_nothing(tmp_path, seed):
    with Cluster(tmp_path / "data") as cluster:
        await survive(cluster, seed, ROLES, 1 + 2 * len(ROLES), games=10, every_s=0.5, parties=12)


@pytest.mark.timeout(600)
async def test_long_run(long, tmp_path, seed):
    with Cluster(tmp_path / "data") as cluster:
        await survive(cluster, seed, [*ROLES, "engine"], 200, games=1000, every_s=0.9, parties=40)
