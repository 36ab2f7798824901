"""The programs in the docs are run as they stand."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

import msgpack
import pytest
from harness import environment

from gamenight import RandomBot, autoplay, connect

pytestmark = pytest.mark.shared_server

DOCS = Path(__file__).parents[2] / "docs"


def save_programs(page, folder):
    for program, name in re.findall(r"```python\n(# (\w+\.py).*?)```", page, re.DOTALL):
        (folder / name).write_text(program)


def run(command, folder, server):
    path = f"{Path(sys.executable).parent}:{environment()['PATH']}"
    variables = environment(PATH=path, GAMENIGHT_DATA=str(server.data))
    done = subprocess.run(
        command, shell=True, cwd=folder, env=variables, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_protocol_is_enough_for_a_client_without_our_library(server, tmp_path):
    page = (DOCS / "protocol.md").read_text()
    save_programs(page, tmp_path)
    assert "'forfeit': False" in run(f"python raw_client.py {server.bus}", tmp_path, server)

    hello = [["broker", 0, msgpack.packb({"type": "hello", "protocol": 1})]]
    assert msgpack.packb(hello).hex(" ") in page


def test_the_bot_manual(server, tmp_path):
    page = (DOCS / "bots.md").read_text()
    save_programs(page, tmp_path)
    (battle,) = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    assert "mine.py:Centre" in run(battle, tmp_path, server)
    assert "Result(winners=" in run("python two_seats.py", tmp_path, server)


def test_the_manual_of_players(server, tmp_path):
    save_programs((DOCS / "players.md").read_text(), tmp_path)
    assert run("python one_player.py", tmp_path, server) == "Robo Robots True\n"


def test_the_manual_of_rooms(server, tmp_path):
    save_programs((DOCS / "rooms.md").read_text(), tmp_path)
    assert run("python an_evening.py", tmp_path, server) == "2 games, 2 players\n"


def test_the_lab_manual(server, tmp_path):
    page = (DOCS / "lab.md").read_text()
    save_programs(page, tmp_path)
    (battle,) = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    assert "Result(winners=" in run("python simulate.py", tmp_path, server)
    assert "Forfeits" not in run(battle, tmp_path, server)
    assert run("python episode.py", tmp_path, server).count("score") == 3


async def test_the_trained_policy_plays_at_a_live_table(server, tmp_path):
    async with connect(server.bus) as client:
        seat = await client.create("tictactoe", "Ann")
        example = DOCS.parent / "examples/train_policy.py"
        command = f"python {example} --episodes 500 --join {seat.latest.table.code}"
        output, last = await asyncio.gather(
            asyncio.to_thread(run, command, tmp_path, server), autoplay(seat, RandomBot)
        )
    assert last.table.players[1].name == "Trained"
    assert str(last.table.result) in output and not last.table.result.forfeit
