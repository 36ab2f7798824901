"""Upgrades by a child process that has one more migration. This process is the old release."""

import asyncio
import itertools
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from harness import gamenight

from gamenight.bus.data_dir import DataDir
from gamenight.errors import Invalid
from gamenight.services.store import Database, schema, write_lock
from gamenight.services.store.backup import read_keys
from gamenight.services.store.schema import FORMAT

CHILD = [sys.executable, Path(__file__).with_name("upgrade_child.py")]
BACKUP = f"gamenight.db.format-{FORMAT}.bak"
ROWS = [(f"{number:04}", b"x" * 100) for number in range(1500)]  # more than one batch


def newer(*arguments):
    command = [*CHILD, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def fill(where, folder):
    DataDir(folder).keys()
    with closing(Database(where, no_timeouts=True)) as database:

        async def write():
            async with database.transaction():
                database.execute_many("INSERT INTO contents VALUES (?, ?)", ROWS)

        asyncio.run(write())
    return where


@pytest.fixture
def old(where, tmp_path):
    """A store of today's format, of each kind."""
    return fill(where, tmp_path)


@pytest.fixture
def old_file(tmp_path):
    return fill(tmp_path / "gamenight.db", tmp_path)


def assert_not_upgraded(where):
    with closing(Database(where)) as database:
        assert database.format() == FORMAT
        assert database.rows("SELECT * FROM contents ORDER BY digest") == ROWS


def assert_upgraded_once(where):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema, "FORMAT", FORMAT + 1)
        with closing(Database(where, upgrade=False)) as database:
            assert database.format() == FORMAT + 1
            assert database.value("SELECT count(*) FROM planted") == len(ROWS)
            assert database.value("SELECT sum(planted) FROM contents") == len(ROWS)


def assert_is_whole(backup, rows=ROWS):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert read_keys(backup) == DataDir(backup.parent).keys()
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("SELECT * FROM format").fetchall() == [(FORMAT,)]
        assert copy.execute("SELECT * FROM contents ORDER BY digest").fetchall() == rows


def copies(folder):
    """The backups and drafts in a data folder."""
    return [path.name for path in folder.iterdir() if ".bak" in path.name or path.is_dir()]


def test_an_upgrade_killed_at_any_step_changes_nothing(old, tmp_path):
    seen = set()
    for step in itertools.count(1):
        status = newer("--kill-at", step, "open", old).returncode
        if status != -signal.SIGKILL:
            break
        assert_not_upgraded(old)
        if (tmp_path / BACKUP).exists():
            assert_is_whole(tmp_path / BACKUP)
        seen |= {"backup" if name == BACKUP else "draft" for name in copies(tmp_path)}
    assert status == 0 and step > 10
    assert_upgraded_once(old)
    if isinstance(old, Path):
        assert seen == {"draft", "backup"}
        assert copies(tmp_path) == [BACKUP]


def test_processes_that_start_together_wait_and_upgrade_once(old, tmp_path):
    async def upgrade_behind_a_slow_writer(stack):
        async with database.transaction():
            database.lock_shared_rows()
            children = [stack.enter_context(start()) for _ in range(3)]
            for child in children:
                child.stdout.readline()
            await asyncio.sleep(write_lock.TIMEOUT_S + 0.5)  # the longest time-out of both drivers
            assert [child.poll() for child in children] == [None] * 3
        return children

    def start():
        pipe = subprocess.PIPE
        return subprocess.Popen([*CHILD, "open", old], stdout=pipe, stderr=pipe, text=True)

    with ExitStack() as stack, closing(Database(old, no_timeouts=True)) as database:
        children = asyncio.run(upgrade_behind_a_slow_writer(stack))
        logs = "".join(child.communicate(timeout=60)[1] for child in children)
    assert [child.returncode for child in children] == [0] * 3, logs
    assert logs.count("upgrading the store") == 1
    assert logs.count(f"backed up in {tmp_path / BACKUP}") == isinstance(old, Path)
    assert_upgraded_once(old)


def test_a_slow_migration_outlasts_our_time_outs_and_the_servers(postgres_url, tmp_path):
    fill(postgres_url, tmp_path)
    strict = f"{postgres_url}?options=-c%20statement_timeout%3D1000"
    done = newer("--also", "SELECT pg_sleep(3.5)", "open", strict)
    assert done.returncode == 0, done.stderr
    assert_upgraded_once(postgres_url)


def test_time_outs_apply_again_after_a_migration(postgres_url):
    with closing(Database(postgres_url)) as database:
        assert database.value("SHOW lock_timeout") == "1s"


def test_a_migration_that_fails_changes_nothing(old):
    assert "Cannot open the store" in newer("--also", "SELECT nonsense", "open", old).stderr
    assert_not_upgraded(old)


def test_without_room_for_the_backup_there_is_no_upgrade(old_file, tmp_path):
    done = newer("--max-file-bytes", 100_000, "open", old_file)
    assert done.returncode == 1
    assert f"not upgraded, because it cannot be backed up to {tmp_path / BACKUP}" in done.stderr
    assert_not_upgraded(old_file)
    assert copies(tmp_path) == []


def test_the_old_release_refuses_the_store_and_restores_its_backup(old_file, tmp_path):
    assert newer("open", old_file).returncode == 0
    with pytest.raises(Invalid, match=rf"newer gamenight \(format {FORMAT + 1}\)"):
        Database(old_file)
    assert gamenight("restore", tmp_path / BACKUP, "--data", tmp_path, "--force").returncode == 0
    assert_not_upgraded(old_file)

    with closing(Database(old_file)) as database:
        database.execute("DELETE FROM contents WHERE digest = '0000'")
    assert newer("--max-file-bytes", 100_000, "open", old_file).returncode == 1
    assert_is_whole(tmp_path / BACKUP)
    assert newer("open", old_file).returncode == 0
    assert_is_whole(tmp_path / BACKUP, ROWS[1:])


def test_a_new_store_needs_no_backup(tmp_path):
    assert newer("open", tmp_path / "gamenight.db").returncode == 0
    assert copies(tmp_path) == []


def test_commands_leave_a_store_to_the_old_server_that_may_be_using_it(old, store_url, tmp_path):
    file, place = tmp_path / "saved.db", ("--data", tmp_path, f"--store={store_url}")
    assert newer("backup", file, *place).returncode == 0
    assert_is_whole(file)
    assert "Start the server once" in newer("prune", *place).stderr
    assert "add --force" in newer("restore", file, *place).stderr
    assert_not_upgraded(old)

    assert newer("restore", file, *place, "--force").returncode == 0
    assert_upgraded_once(old)
    assert_is_whole(file)
    assert copies(tmp_path) == []


def test_serve_upgrades_before_its_children_start_and_their_time_runs(old_file, tmp_path):
    ports = [f"--{name}-port=0" for name in ("telnet", "http", "bus")]
    done = newer("serve", "--data", tmp_path, *ports)  # its children are of the old release
    assert "warning serve[" in done.stderr.partition("upgrading the store")[0]
    assert_upgraded_once(old_file)
