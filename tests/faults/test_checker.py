import sys
from pathlib import Path

import pytest
from faults import flaws
from faults.checker import check
from faults.cluster import Cluster, until
from faults.players import crowd
from harness import GAMENIGHT

BROKEN = [sys.executable, str(Path(__file__).with_name("flaws.py"))]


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


@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    ("role", "flaw", "party", "verdict"),
    [
        ("lobby", "keeps_a_removed_device", "devices", "player"),
        ("engine", "scores_a_rooms_game_twice", "room", "room"),
        ("engine", "gives_a_match_to_the_wrong_player", "tournament", "tournament"),
        ("notifier", "drops_notifications", "notified", "notice"),
        ("ssh", "hides_a_move_over_ssh", "terminal", "events"),
        ("engine", "begins_a_round_twice", "quips", "quips"),
        ("engine", "ends_a_picture_twice", "sketch", "sketch"),
        ("engine", "kills_a_villager_twice", "werewolf", "werewolf"),
    ],
)
async def test_the_checker_catches(
    long, tmp_path, pushes, seed, monkeypatch, role, flaw, party, verdict
):
    getattr(flaws, flaw)(monkeypatch.setattr)  # so that a replay of the journal has it too
    roles = {"broker", "engine", "lobby", "bots", role}
    with Cluster(tmp_path / "data", pushes=pushes) as cluster:
        members = [cluster.add(r, [*BROKEN, flaw] if r == role else GAMENIGHT) for r in roles]
        await cluster.until_joined(*members)
        async with crowd(cluster, seed, parties=1, games=1, only=party) as ledger:
            await until(lambda: ledger.begun)
        assert {problem.partition(":")[0] for problem in check(cluster, ledger)} == {verdict}
