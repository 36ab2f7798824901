"""A server whose data folder is on a small filesystem, which really fills up."""

import asyncio
import os
import subprocess
from contextlib import suppress

import pytest
from compatibility.served import fetch
from harness import Server, gamenight, wait_for

from gamenight.client import connect

FREE_PORTS = [f"--{name}-port=0" for name in ("telnet", "http", "bus")]


@pytest.fixture
def disk(tmp_path):
    (path := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", path]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a filesystem needs Linux and root")
    yield path
    subprocess.run(["umount", "--lazy", path], check=True)


def fill(disk, leave=0):
    with suppress(OSError):
        (disk / "filler").write_bytes(bytes(5 << 20))
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - leave)


async def test_health_follows_the_disk(disk):
    with Server(disk) as server:
        wal = disk / "gamenight.db-wal"
        before = wal.read_bytes()
        assert {fetch(server, "/healthz")[0] for _ in range(50)} == {200}
        assert wal.read_bytes() == before
        fill(disk)
        wait_for(lambda: fetch(server, "/healthz")[0] == 503)
        async with connect(server.bus) as client:
            creating = asyncio.create_task(client.create("tictactoe", "Ann"))
            await asyncio.to_thread(wait_for, lambda: "is full" in server.log.read_text())
            assert "store cannot be written" in fetch(server, "/healthz")[1]
            (disk / "filler").unlink()
            await creating
        wait_for(lambda: fetch(server, "/healthz")[0] == 200)


@pytest.mark.parametrize("is_new", [True, False])
def test_starting_on_a_full_disk_gets_a_sentence(disk, is_new):
    if not is_new:
        with Server(disk):
            pass
    for leave in (0, 4096, 16_384):
        fill(disk, leave)
        for command in (["serve", *FREE_PORTS], ["engine"]):
            done = gamenight(*command, "--data", disk)
            assert done.returncode == 1 and done.stderr.count("\n") == 1, done.stderr
            assert "No space left" in done.stderr or "disk is full" in done.stderr
    (disk / "filler").unlink()
    with Server(disk):
        assert not list(disk.glob("tmp*"))
