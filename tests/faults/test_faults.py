import asyncio
import signal
import time
from collections import Counter
from random import Random
from statistics import median

import pytest
from faults import chaos
from faults.checker import check
from faults.cluster import Cluster, DurablePostgres
from faults.players import crowd, more_play

MAX_S = 900
GATEWAYS = ["telnet", "ssh", "web"]
ROLES = ["broker", "engine", "engine", "lobby", "bots", "notifier", *GATEWAYS]


async def survive(cluster, seed, roles, faults, games, every_s, parties):
    def is_enough(done):
        return (done >= faults and ledger.games >= games) or time.monotonic() > started_at + MAX_S

    started_at = time.monotonic()
    await cluster.start(*roles)
    async with crowd(cluster, seed, parties) as ledger:
        counts, away_s = await chaos.wreak(cluster, Random(seed), every_s, is_enough)
    tables = {each.code for each in ledger.followers + ledger.transcripts}
    outcomes = [asked.outcome for asked in ledger.asked()]
    print(
        f"{counts.total()} faults: {dict(sorted(counts.items()))}\n"
        f"{len(tables)} games in {time.monotonic() - started_at:.0f} s, "
        f"{len(ledger.followers)} followers, {len(ledger.transcripts)} terminals, "
        f"{ledger.reconnections} reconnections to a gateway\n"
        f"{len(ledger.people)} players, {len(ledger.evenings)} rooms, "
        f"{sum(bool(each.tournament) for each in ledger.evenings)} tournaments, "
        f"{sum(len(each.device.notices) for each in ledger.notified)} notifications\n"
        f"commands: {outcomes.count('acknowledged')} acknowledged, "
        f"{outcomes.count('refused')} refused, {outcomes.count('unknown')} unanswered\n"
        f"longest wait {ledger.longest_wait_s(0):.1f} s; a process was away {away_s:.1f} s\n"
        f"errors shown: {dict(Counter(ledger.errors))}"
    )
    problems = check(cluster, ledger)
    assert not problems, "\n".join([f"with seed {seed}:", *problems])
    assert "acknowledged" in outcomes
    assert counts.total() >= faults and ledger.games >= games, "it ran out of time"


async def test_a_round_of_faults_loses_nothing(tmp_path, pushes, seed):
    with Cluster(tmp_path / "data", pushes=pushes) as cluster:
        await survive(cluster, seed, ROLES, 1 + 2 * len(ROLES), games=0, every_s=0.25, parties=12)


@pytest.fixture(params=["sqlite", "postgres"])
def durable_store(long, request):
    if request.param == "sqlite":
        yield None
    else:
        with DurablePostgres() as postgres:
            yield postgres.new_database()


@pytest.mark.timeout(MAX_S + 300)
async def test_long_run(durable_store, tmp_path, pushes, seed):
    with Cluster(tmp_path / "data", durable_store, pushes) as cluster:
        await survive(
            cluster, seed, [*ROLES, "engine", *GATEWAYS], 200, games=1000, every_s=0.7, parties=60
        )


async def test_engines_and_gateways_come_and_go_with_no_error(tmp_path, seed):
    with Cluster(tmp_path / "data") as cluster:
        await cluster.start("broker", "engine", "lobby", "bots", *GATEWAYS)
        async with crowd(cluster, seed, parties=12) as ledger:
            for role in ["engine", *GATEWAYS]:
                old = cluster.all(role)[-1]
                await cluster.start(role)
                await more_play(ledger)
                assert await old.stop(signal.SIGTERM) == 0
                await more_play(ledger)
        assert ledger.errors == []
        assert check(cluster, ledger) == []


@pytest.mark.timeout(600)
async def test_pauses(long, tmp_path, pushes, seed):
    """For one fault at a time, the longest that any command waited."""
    faults = {
        "nothing": lambda: asyncio.sleep(1),
        "an engine is killed": lambda: chaos.kill(cluster, engine),
        "an engine is stopped": lambda: chaos.drain(cluster, engine),
        "the broker is killed": lambda: chaos.kill(cluster, broker),
        "the lobby is killed": lambda: chaos.kill(cluster, lobby),
        "an engine is frozen for 10 s": lambda: chaos.freeze(cluster, engine, 10),
    }
    with Cluster(tmp_path / "data", pushes=pushes) as cluster:
        broker, engine, _, lobby, *_ = await cluster.start(*ROLES)
        async with crowd(cluster, seed, parties=20) as ledger:
            for name, fault in faults.items():
                waits = []
                for _ in range(3 if "frozen" in name else 10):
                    since = time.monotonic()
                    await fault()
                    await more_play(ledger)
                    waits.append(ledger.longest_wait_s(since))
                print(f"{name}: median {median(waits):.2f} s, longest {max(waits):.2f} s")
        assert check(cluster, ledger) == []
