from time import time

import pytest
from memory_cluster import until
from processes import is_running

from gamenight import RandomBot, autoplay, events
from gamenight.services.bots import thinker, turn


@pytest.fixture(autouse=True)
def short_limit(request, monkeypatch):
    if "loops" in request.node.name:
        monkeypatch.setattr(thinker, "MOVE_LIMIT_S", 0.5)


async def against(cluster, bot, name="Ann"):
    """A seat that has made the first move."""
    seat = await cluster.client().create("unruly", name)
    await seat.add_bot(bot)
    await until(lambda: seat.latest.my_turn)
    await seat.act({"cell": 8})
    return seat


async def is_played_out(seat):
    return not (await autoplay(seat, RandomBot)).table.result.forfeit


async def test_slow_bots_hold_up_no_other_and_stop_when_their_tables_close(cluster, tmp_path):
    names = [f"Slow{number}" for number in range(thinker.MAX_WORKERS + 1)]
    seats = [await against(cluster, "waits", name) for name in names]
    await until((tmp_path / names[0]).exists)
    assert await is_played_out(await against(cluster, "random"))

    assert not (tmp_path / names[-1]).exists()
    for seat in reversed(seats[:-1]):
        await seat.leave()
    await until(lambda: not is_running(int((tmp_path / names[0]).read_text())))
    await until((tmp_path / names[-1]).exists)
    (tmp_path / names[-1]).unlink()
    await until(lambda: seats[-1].latest.my_turn)


@pytest.mark.parametrize(
    ("bot", "logged", "said"),
    [
        ("raises", "KeyError", "raised KeyError"),
        ("loops", "ran for over 0.5 s", "ran for over 0.5 s"),
        ("segfaults", "ended its process with status -11", "ended its process with status -11"),
    ],
)
async def test_a_bad_bot_forfeits_and_no_other_forgets(
    cluster, caplog, place_of, bot, logged, said
):
    good = await against(cluster, "remembers")
    await until(lambda: good.latest.my_turn)
    bad = await against(cluster, bot)
    heard = [event async for update in bad for event in update.events]
    chat = [event.text for event in heard if isinstance(event, events.Said)]
    assert chat == [f"This bot forfeits: it {said}."]
    assert bad.latest.table.result.winners == [0]
    assert await is_played_out(good)
    line = f"table {bad.code}: unruly's bot {bot} forfeits: {logged} {place_of(bot)}"
    assert caplog.messages == [line]


@pytest.mark.parametrize(("bot", "max_residents"), [("unpicklable", 1), ("listener", 0)])
async def test_a_bot_that_cannot_be_pickled_remembers(cluster, monkeypatch, bot, max_residents):
    monkeypatch.setattr(thinker, "MAX_RESIDENTS", max_residents)
    seat = await against(cluster, bot)
    for cell in (2, 3, 7):  # the bot plays 0, 1, 4 and 5
        await until(lambda: seat.latest.my_turn)
        await seat.act({"cell": cell})
    assert await is_played_out(seat)


def test_mcts_searches_less_the_more_tables_wait_and_the_longer_it_has_waited():
    def search_s(waited_s, sharers):
        return turn._search_s(turn.Turn(None, 0, None, [], None, [], time() - waited_s, sharers))

    assert search_s(waited_s=-1, sharers=1) == 5
    assert search_s(waited_s=-1, sharers=10) == 0.5
    assert search_s(waited_s=5, sharers=10) == turn.MIN_SEARCH_S
