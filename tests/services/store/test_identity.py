"""A data folder, its keys and its store are used together or not at all."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from harness import gamenight, invoke
from postgres import PASSWORD

from gamenight.bus.address import BusAddress
from gamenight.bus.data_dir import DataDir
from gamenight.bus.keys import public_key
from gamenight.errors import Invalid
from gamenight.services.store import Database, schema
from gamenight.services.store.identity import open_store

FREE_PORTS = [f"--{name}-port=0" for name in ("telnet", "http", "bus")]


def announce(folder):
    address = BusAddress("127.0.0.1", 1, public_key(folder.keys().broker))
    with folder.exclusively("broker"):
        folder.announce(address)
    return address.url


def serve(path, url=""):
    """Leaves a folder and its store as a server does, with one club."""
    folder = DataDir(path)
    with closing(open_store(folder, url)) as database:
        database.execute("INSERT INTO clubs VALUES ('scope', 'Chess', 0)")
    announce(folder)
    return folder


def serve_as_the_release(path, url=""):
    folder = DataDir(path)
    folder.keys()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema, "FORMAT", 1)
        with closing(Database(url or folder.store)) as database:
            database.execute("INSERT INTO clubs VALUES ('scope', 'Chess', 0)")
    announce(folder)
    (path / "store.json").unlink(missing_ok=True)
    return folder


def clubs(folder, url="", bus=None):
    with closing(open_store(folder, url, bus)) as database:
        return database.value("SELECT count(*) FROM clubs")


def files(folder):
    return {p.name: p.read_bytes() for p in folder.path.iterdir() if p.suffix != ".lock"}


def refusal(folder, url="", bus=None):
    before = files(folder)
    with pytest.raises(Invalid) as refused:
        open_store(folder, url, bus)
    assert files(folder) == before
    assert PASSWORD not in str(refused.value)
    return str(refused.value)


def run(command, folder, url, *arguments):
    return invoke(command, *arguments, "--data", folder.path, f"--store={url}")


def empty_store(folder, url):
    if url:
        with closing(Database(url, upgrade=False)) as database:
            database.rows("DROP SCHEMA public CASCADE")
            database.rows("CREATE SCHEMA public")
    else:
        os.truncate(folder.store, 0)


def delete_store(folder, url):
    empty_store(folder, url) if url else folder.store.unlink()


def delete_keys(folder, url):
    (folder.path / "keys.json").unlink()


def empty_keys(folder, url):
    os.truncate(folder.path / "keys.json", 0)


def swap_keys(folder, url):
    folder.replace_keys()


def damage_mark(folder, url):
    (folder.path / "store.json").write_text("{")


LOSSES = [
    (empty_store, "it is empty"),
    (delete_store, "but a server has run"),
    (delete_keys, "keys.json is missing"),
    (empty_keys, "keys.json is damaged"),
]


@pytest.mark.parametrize(
    ("make", "harm", "said"),
    [
        *((make, *loss) for make in (serve, serve_as_the_release) for loss in LOSSES),
        (serve, swap_keys, "keys.json is from another server"),
        (serve, damage_mark, "store.json is damaged"),
    ],
)
def test_a_loss_is_refused_until_a_backup_is_restored(make, harm, said, tmp_path, store_url):
    folder, file = make(tmp_path / "data", store_url), tmp_path / "saved.db"
    assert run("backup", folder, store_url, file).returncode == 0
    harm(folder, store_url)
    message = refusal(folder, store_url)
    assert said in message and "gamenight adopt" in message
    assert said in run("backup", folder, store_url, file, "--force").stderr
    assert run("restore", folder, store_url, file, "--force").returncode == 0
    assert clubs(folder, store_url) == 1


@pytest.mark.parametrize("make", [serve, serve_as_the_release])
@pytest.mark.parametrize("harm", [empty_store, delete_store])
def test_adopt_starts_afresh(make, harm, tmp_path, store_url):
    folder = make(tmp_path, store_url)
    keys = folder.keys()
    harm(folder, store_url)
    assert run("adopt", folder, store_url).returncode == 0
    assert clubs(folder, store_url) == 0 and folder.keys() == keys


@pytest.mark.parametrize("harm", [delete_keys, swap_keys])
def test_adopt_takes_other_keys_only_by_force(harm, tmp_path, store_url):
    folder = serve(tmp_path, store_url)
    harm(folder, store_url)
    assert "add --force" in run("adopt", folder, store_url).stderr
    refusal(folder, store_url)
    assert run("adopt", folder, store_url, "--force").returncode == 0
    assert clubs(folder, store_url) == 1


def test_an_emptied_store_keeps_the_wal_file_of_a_killed_server(tmp_path):
    folder = serve(tmp_path)
    Path(f"{folder.store}-wal").write_bytes(b"the latest games")
    empty_store(folder, "")
    assert "it is empty" in refusal(folder)


def test_half_a_store_is_refused_with_the_remedy(tmp_path):
    folder = serve(tmp_path)
    os.truncate(folder.store, folder.store.stat().st_size // 2)
    assert "malformed. Restore a backup" in refusal(folder)


def test_another_servers_store_is_refused(tmp_path):
    folder, other = serve(tmp_path / "one"), serve(tmp_path / "other")
    shutil.copy(other.store, folder.store)
    assert "is not the one" in refusal(folder)


@pytest.mark.parametrize("make", [serve, serve_as_the_release])
def test_a_new_folder_gets_no_keys_beside_a_full_store(make, tmp_path, postgres_url):
    make(tmp_path / "first", postgres_url)
    (tmp_path / "new").mkdir()
    assert "keys.json is missing" in refusal(DataDir(tmp_path / "new"), postgres_url)


def test_a_store_of_the_release_is_marked_as_it_is_upgraded(tmp_path, store_url):
    folder = serve_as_the_release(tmp_path, store_url)
    assert clubs(folder, store_url) == 1
    swap_keys(folder, store_url)
    assert "from another server" in refusal(folder, store_url)


def test_an_upgrade_may_be_repeated_after_going_back_to_the_release(tmp_path):
    folder = serve_as_the_release(tmp_path)
    old = folder.store.read_bytes()
    assert clubs(folder) == 1
    folder.store.write_bytes(old)
    assert clubs(folder) == 1


@pytest.mark.parametrize("make", [serve, serve_as_the_release])
@pytest.mark.parametrize("began_on_postgres", [True, False])
def test_a_folder_changes_its_kind_of_store_only_on_purpose(
    make, began_on_postgres, tmp_path, postgres_url
):
    old, new = (postgres_url, "") if began_on_postgres else ("", postgres_url)
    folder = make(tmp_path, old)
    assert "gamenight adopt" in refusal(folder, new)
    for url, count in ((new, 0), (old, 1)):
        assert run("adopt", folder, url).returncode == 0
        assert clubs(folder, url) == count
    assert not any(PASSWORD.encode() in data for data in files(folder).values())


def test_after_a_move_nothing_uses_the_stale_store(tmp_path, postgres):
    folder, file = serve(tmp_path / "data"), tmp_path / "saved.db"
    first, second = postgres.new_database(), postgres.new_database()
    assert run("backup", folder, "", file).returncode == 0
    assert run("restore", folder, first, file).returncode == 0
    for command in (["backup", tmp_path / "stale.db"], ["prune"]):
        done = invoke(*command, "--data", folder.path)
        assert done.returncode == 1 and "keeps its games in PostgreSQL" in done.stderr
    assert "keeps its games in PostgreSQL" in refusal(folder)
    assert "it is empty" in refusal(folder, second)
    assert run("restore", folder, second, file).returncode == 0
    assert "is not the one" in refusal(folder, first)
    assert clubs(folder, second) == 1
    assert "Pruned 0" in run("prune", DataDir(tmp_path / "elsewhere"), second).stdout


def test_another_host_needs_the_keys_and_the_store_of_the_first(tmp_path, postgres):
    url, file = postgres.new_database(), tmp_path / "saved.db"
    first, far = serve(tmp_path / "first", url), DataDir(tmp_path / "far")
    bus = first.bus().url
    far.path.mkdir()
    shutil.copy(first.path / "keys.json", far.path)
    assert "give the server's --store" in refusal(far, "", bus)
    assert "is empty" in refusal(far, postgres.new_database(), bus)
    assert clubs(far, url, bus) == 1

    assert run("backup", serve(tmp_path / "other"), "", file).returncode == 0
    assert run("restore", first, url, file, "--force").returncode == 0
    assert "from another server" in refusal(far, url, bus)
    shutil.copy(first.path / "keys.json", far.path)
    assert clubs(far, url, bus) == 1


@pytest.mark.parametrize("has_copied_keys", [False, True])
def test_services_start_together_on_a_new_folder(has_copied_keys, tmp_path, store_url):
    folder = DataDir(tmp_path)
    if has_copied_keys:
        folder.replace_keys()
    with ThreadPoolExecutor(6) as threads:
        broker = threads.submit(announce, folder)
        engines = [threads.submit(clubs, folder, store_url) for _ in range(5)]
    assert [engine.result() for engine in engines] == [0] * 5
    assert BusAddress.parse(broker.result()).key == public_key(folder.keys().broker)


def test_a_broker_may_come_long_before_the_store(tmp_path):
    announce(DataDir(tmp_path))
    assert clubs(DataDir(tmp_path)) == 0


@pytest.mark.extended
def test_a_first_start_killed_at_any_step_leaves_a_folder_that_starts(tmp_path, store_url, request):
    child = [sys.executable, Path(__file__).with_name("first_start_child.py")]
    for step in itertools.count(1):
        url = store_url and request.getfixturevalue("postgres").new_database()
        folder = DataDir(tmp_path / str(step))
        status = subprocess.run([*child, str(step), folder.path, url], timeout=60).returncode
        assert clubs(folder, url) == 0
        if status != -signal.SIGKILL:
            break
    assert status == 0 and step > 10


@pytest.mark.parametrize(
    ("harm", "said", "commands"),
    [
        (delete_store, "it is missing", ["serve", "lobby"]),
        (delete_keys, "keys.json is missing", ["broker", "bots"]),
        *(
            pytest.param(harm, said, commands, marks=pytest.mark.extended)
            for harm, said, commands in [
                (empty_store, "it is empty", ["serve", "engine", "lobby"]),
                (delete_keys, "keys.json is missing", ["serve", "engine", "telnet", "web"]),
                (swap_keys, "another server", ["serve", "broker", "engine", "bots", "web"]),
            ]
        ),
    ],
)
def test_each_process_refuses_in_a_line(harm, said, commands, tmp_path):
    ports = {"serve": FREE_PORTS, "telnet": FREE_PORTS[:1], "web": FREE_PORTS[1:2]}
    ports["broker"] = FREE_PORTS[2:]
    folder = serve(tmp_path)
    harm(folder, "")
    before = files(folder)
    for command in commands:
        done = gamenight(command, "--data", tmp_path, *ports.get(command, []))
        assert done.returncode == 1 and said in done.stderr and done.stderr.count("\n") == 1
    assert files(folder) == before
