"""Whatever is lost or repeated, nobody is lost, seated twice or scored twice."""

import pytest
from engine_bench import GATEWAY
from harness import invoke
from room_bench import RoomBench, key

from gamenight.bus.data_dir import DataDir
from gamenight.errors import InternalError, Unavailable
from gamenight.protocol import codec, commands
from gamenight.protocol import room as requests
from gamenight.protocol.room import Play, SayInRoom, StopGame
from gamenight.services.store import StoreError


@pytest.fixture
async def room(store_url, tmp_path):
    bench = RoomBench(store_url or tmp_path / "store.db")
    await bench.open("Bob", "Cy")
    return bench


async def test_an_evening_in_which_every_step_is_repeated_after_a_crash(room):
    def moves(first, second):
        cells = enumerate([0, 3, 1, 4, 2])
        return [((first, second)[n % 2], commands.Move({"cell": cell})) for n, cell in cells]

    steps = [
        ("Cy", SayInRoom, "hello"),
        ("Ann", requests.Poll),
        ("Bob", requests.Vote, "tictactoe"),
        ("Ann", Play),
        ("Ann", commands.Say("good luck")),
        *moves("Ann", "Bob"),
        ("Ann", Play),
        *moves("Bob", "Cy"),
        ("Ann", Play, "rummy"),
        ("Ann", requests.MuteMember, room.ids["Bob"]),
        ("Ann", requests.Ban, room.ids["Cy"]),
        ("Ann", StopGame),
        ("Ann", requests.ReplaceCode),
        ("Ann", requests.KeepRoom, "Friday", "ABCD-EFGH-JKLM"),
    ]
    for number, (name, what, *arguments) in enumerate(steps):
        for _ in range(2):
            room.delivers = False  # the engine dies after its commit
            if isinstance(what, type):
                await room.call(name, what, *arguments, id=str(number))
            else:
                await room.command(name, what, id=str(number))
            room.store.database.close()
            room = room.restarted()
            await room.relay()  # and so does the lobby, before it has removed any row

    info = await room.info()
    rows = [(row.name, row.points, row.played) for row in info.scores]
    assert rows == [("Ann", 3, 1), ("Bob", 3, 2), ("Cy", 0, 1)]
    assert await room.chat() == ["Cy: hello", "Ann: good luck"]
    assert [(each.name, each.muted) for each in info.members] == [("Ann", False), ("Bob", True)]
    counts = [("tables", 3), ("results", 3), ("clubs", 1), ("room_codes", 2)]
    for table, count in counts:
        assert room.store.database.value(f"SELECT count(*) FROM {table}") == count


async def test_the_next_game_waits_for_a_result_that_is_on_its_way(room):
    await room.call("Ann", Play, "tictactoe")
    room.delivers = False
    await room.mark_cells()
    for kind in (Play, StopGame):
        with pytest.raises(Unavailable):
            await room.call("Ann", kind)
    await room.relay()
    await room.call("Ann", Play)
    assert await room.scores() == {"Ann": 3, "Bob": 0}


async def test_of_two_engines_only_one_seats_the_room(room):
    other = room.restarted()
    await other.info()
    await room.call("Ann", Play, "tictactoe")
    with pytest.raises(Unavailable):
        await other.call("Ann", Play, "rummy")
    assert room.store.tables.counts()[0] == 1
    assert await other.info() == await room.info()


async def test_two_taps_in_one_batch_start_one_game(room):
    refs = [room.send(Play("rummy", id=id, device=key("Ann")), code=room.address) for id in "aab"]
    await room.work()
    replies = [codec.decode(body) for to, ref, body in room.sent if to == GATEWAY and ref in refs]
    assert [getattr(reply, "code", None) for reply in replies] == [room.code] * 2 + ["conflict"]
    assert room.store.tables.counts()[0] == 1


async def test_a_failed_commit_leaves_no_table_and_tells_nobody_of_one(room, monkeypatch):
    def fail(*_):
        raise StoreError("The disk is full.")

    told = len(room.told("Bob"))
    with monkeypatch.context() as patch:
        patch.setattr(room.store.tables, "update_summary", fail)
        with pytest.raises(Unavailable):
            await room.call("Ann", Play, "rummy", id="play")
    assert [message.code for message in room.told("Bob")[told:]] == ["retry"]
    assert room.store.tables.counts()[0] == 0
    assert (await room.call("Ann", Play, "rummy", id="play")).playing


async def test_a_damaged_room_fails_alone_and_the_doctor_names_it(tmp_path):
    folder = DataDir(tmp_path)
    folder.keys()
    room = RoomBench(folder.store)
    await room.open("Bob")
    room.store.database.rows("UPDATE journal SET entry = x'c1' WHERE seq = 2")
    room = room.restarted()
    with pytest.raises(InternalError):
        await room.info()
    await room.table("tictactoe", "Di", "Ed")
    report = invoke("doctor", "--data", tmp_path).stdout
    assert f"{room.address} cannot be loaded: entry 2 of its journal is damaged" in report
