import asyncio

import pytest
from memory_cluster import until
from msgspec.msgpack import encode

from gamenight.errors import InternalError, LimitExceeded
from gamenight.gateways.web import uploads
from gamenight.protocol import library
from gamenight.rules.registry import find_game
from gamenight.runtime.content_reader import ContentReader


async def test_a_slow_file_holds_up_neither_the_queues_nor_other_files(cluster, tmp_path):
    def upload(name, script):
        return cluster.operator.call(library.Upload("unruly", name, script.encode()))

    slow = asyncio.create_task(upload("slow", f"waits {tmp_path / 'slow'}"))
    await until((tmp_path / "slow").exists)
    await asyncio.gather(*(cluster.client().queue("tictactoe", name) for name in ("Ann", "Bob")))
    assert (await upload("quick", "prints")).name == "quick"
    assert not slow.done()
    (tmp_path / "slow").unlink()
    assert (await slow).name == "slow"


async def test_a_reader_that_fails_is_logged_and_its_file_refused(cluster, caplog, place_of):
    with pytest.raises(InternalError, match="could not be read"):
        await cluster.operator.call(library.Upload("unruly", "bad", b"raises"))
    with pytest.raises(InternalError, match="could not be read"):
        await uploads.check(find_game("unruly"), b"raises")
    assert caplog.messages == [f"the reader of unruly failed: KeyError {place_of('raises')}"] * 2


async def test_a_reader_that_loops_is_stopped(caplog, place_of):
    with pytest.raises(LimitExceeded, match="too long"):
        await ContentReader(0.1).read(find_game("unruly"), b"loops")
    assert place_of("loops") in caplog.text


async def test_a_file_is_stored_as_if_it_had_been_read_here():
    game, data = find_game("taboo"), b"Cat,pet,purr\nDog,pet,bark\n"
    read, expected = await ContentReader(60).read(game, data), game.read_content(data)
    assert encode(read) == encode(expected)
