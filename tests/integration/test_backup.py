import asyncio
import stat

import pytest
from harness import Server, gamenight, invoke

from gamenight import connect

pytestmark = pytest.mark.shared_server


async def test_a_backup_made_during_play_is_restored_elsewhere(tmp_path, store_url, request):
    file, old, new = tmp_path / "saved.db", tmp_path / "old", tmp_path / "new"
    with Server(old, f"--store={store_url}") as server:
        async with connect(server.bus) as client:
            ann = await client.create("tictactoe", "Ann")
            bob = await client.join(ann.code, "Bob")
            await ann.act({"cell": 4})
            command = ("backup", file, "--data", old, f"--store={store_url}")
            backup = asyncio.create_task(asyncio.to_thread(gamenight, *command))
            while not backup.done():
                await bob.say("still playing")
                await asyncio.wait([backup], timeout=0.05)
        assert "Backed up 1 table" in backup.result().stdout, backup.result().stderr
        assert "already running" in invoke("restore", file, "--data", old, "--force").stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    saved = file.read_bytes()
    assert "add --force" in invoke(*command).stderr

    target = f"--store={store_url and request.getfixturevalue('postgres').new_database()}"
    assert "Restored 1 table" in invoke("restore", file, "--data", new, target).stdout
    assert "add --force" in invoke("restore", file, "--data", new, target).stderr
    assert invoke("restore", file, "--data", new, target, "--force").returncode == 0
    assert file.read_bytes() == saved
    with Server(new, target) as server:
        async with connect(server.bus) as client:
            seat = await client.rejoin(bob.token)
            await seat.act({"cell": 0})
            assert seat.latest.view.cells[:5] == ["O", None, None, None, "X"]
        assert "Pruned 0 tables" in invoke("prune", "--older-than=0", "--data", new, target).stdout


def test_mistakes_are_named_and_destroy_nothing(server, tmp_path):
    def refusal(*arguments, data=server.data):
        done = invoke(*arguments, "--data", data)
        assert done.returncode and "Traceback" not in done.stderr
        return done.stderr

    assert "own files" in refusal("backup", server.data / "gamenight.db", "--force")
    assert "No such file" in refusal("backup", tmp_path / "nowhere" / "file")
    assert "has no store" in refusal("backup", tmp_path / "file", data=tmp_path / "typo")
    assert "postgresql://" in refusal("prune", "--store", "mysql://localhost/games")
    assert invoke("backup", tmp_path / "file", "--data", server.data).returncode == 0
    (tmp_path / "half").write_bytes((tmp_path / "file").read_bytes()[:30_000])
    for other in (tmp_path / "half", server.data / "keys.json"):
        assert "not a gamenight backup" in refusal("restore", other, data=tmp_path / "new")
    assert not (tmp_path / "new" / "gamenight.db").exists()
