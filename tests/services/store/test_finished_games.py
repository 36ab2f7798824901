"""Results, replays, expiry and pruning, through an engine."""

import pytest
from engine_bench import Bench, token
from openskill.models import PlackettLuce

from gamenight import errors
from gamenight.protocol import commands
from gamenight.protocol.table import AdminCommand, GetReplay, Join, SeatCommand
from gamenight.rules.registry import find_game
from gamenight.services.engine import rebuild, replay
from gamenight.services.store import StoreError
from gamenight.services.store.journal import SeatTaken, TableSpec
from gamenight.services.store.tables import DAY_S


@pytest.fixture
def bench(where):
    return Bench(where)


async def nearly_won(bench):
    await bench.table("tictactoe", "Ann", "Bob", grace=0)
    for name, cell in [("Ann", 0), ("Bob", 3), ("Ann", 1), ("Bob", 4)]:
        await bench.mark(name, cell)


def standings(bench):
    return [(row.name, row.played, row.won) for row in bench.store.standings.page("", "", 0, 9)]


async def days_later(bench, days):
    later = bench.restarted(days * DAY_S)
    await later.work()
    return later


async def test_a_result_counts_once_whatever_fails(bench, monkeypatch):
    await nearly_won(bench)
    add = bench.store.results.add

    def add_and_fail(*arguments):
        add(*arguments)
        raise StoreError("killed")

    monkeypatch.setattr(bench.store.results, "add", add_and_fail)
    with pytest.raises(errors.Unavailable):
        await bench.mark("Ann", 2, id="last")
    assert standings(bench) == []
    for _ in range(3):
        bench = bench.restarted(1)
        await bench.mark("Ann", 2, id="last")
        await bench.do("Bob", commands.Say("well played"))
    assert standings(bench) == [("Ann", 1, 1), ("Bob", 1, 0)]


async def test_a_game_that_the_operator_ends_is_history_but_does_not_count(bench):
    await nearly_won(bench)
    await bench.ask(AdminCommand("end", commands.End()))
    assert len(bench.store.results.history("", "", 0, 9)) == 1
    assert standings(bench) == []


async def test_taboo_is_rated_by_teams(bench):
    await bench.table("taboo", "Ann", "Bob", "Cy", "Dee", rounds=1)
    await bench.do("Ann", commands.Start())
    await bench.do("Ann", commands.Move({"type": "correct", "team": "A", "score": 5}))
    while not (seen := await bench.look()).table.result:
        name = seen.table.players[seen.waiting_on[0]].name
        if seen.view["phase"] == "clueing":
            bench.uptime += 100
        else:
            await bench.do(name, commands.Move((await bench.join(name)).moves[0]))
    model = PlackettLuce()
    won, lost = model.rate([[model.rating(), model.rating()] for _ in "AB"])
    ratings = [row.rating for row in bench.store.standings.page("", "taboo", 0, 9)]
    assert ratings == [round(each.ordinal(), 2) for each in won + lost]


async def test_a_replay_is_what_was_published_page_by_page(bench, monkeypatch):
    await bench.table("rummy", "Ann", "Bob", seats=2)
    for _ in range(6):
        name = ["Ann", "Bob"][(await bench.look()).waiting_on[0]]
        await bench.do(name, commands.Move((await bench.join(name)).moves[0]))
    with pytest.raises(errors.Conflict, match="No game has been finished"):
        await bench.ask(GetReplay())
    await bench.do("Bob", commands.Leave())
    published = [(each.seq, each.events, each.view) for each in bench.published()]
    await bench.do("Ann", commands.Say("after the end"))

    monkeypatch.setattr(replay, "PAGE_BYTES", 1)
    steps, more = [], True
    while more:
        page = await bench.ask(GetReplay(len(steps)))
        steps, more = steps + page.updates, page.more
    assert [(each.seq, each.events, each.view) for each in steps[1:]] == published
    assert steps[0].table and steps[-1].table.result

    no_rules, too_long = (rebuild, "rules_of", lambda *_: None), (replay, "MAX_REPLAY_BYTES", 5)
    for module, name, value in (no_rules, too_long):
        with monkeypatch.context() as patch:
            patch.setattr(module, name, value)
            bench = bench.restarted()
            (last,) = (await bench.ask(GetReplay(len(steps) - 1))).updates
            assert (last.seq, last.events, last.view) == published[-1]
            assert (await bench.ask(GetReplay(len(steps) - 2))).updates[0].view is None


async def test_friends_have_90_days_from_their_last_move(bench):
    await bench.table("tictactoe", "Ann", "Bob", grace=0)
    await bench.drop("Ann")
    await bench.drop("Bob")
    bench = await days_later(bench, 89)
    await bench.ask(SeatCommand("id", token("Ann"), commands.Move({"cell": 0})))  # while offline
    bench = await days_later(bench, 90)
    assert (await bench.look()).table.status == "playing"
    bench = await days_later(bench, 1)
    assert bench.store.tables.counts() == (0, 0)  # though nobody has asked for it
    assert (await bench.look()).table.result.reason == "nobody came back"
    assert standings(bench) == []


@pytest.mark.parametrize(("scope", "unfinished"), [("", 0), ("a club", 1)])
async def test_a_table_from_the_public_queue_expires_in_a_day(bench, scope, unfinished):
    await bench.table("tictactoe", "Ann")
    options = (await bench.look()).table.options
    await bench.do("Ann", commands.Leave())
    founders = [SeatTaken("Cy", b"c"), SeatTaken("Dee", b"d")]
    spec = TableSpec.new(
        "22222222", find_game("tictactoe"), options, founders, listed=True, queued=True, scope=scope
    )
    async with bench.store.database.transaction():
        bench.store.tables.create(spec, bench.wall)
    await bench.wait(20)
    assert bench.store.tables.counts() == (1, 0)
    assert (await days_later(bench, 2)).store.tables.counts() == (unfinished, 0)


async def test_pruning_takes_old_finished_tables_and_leaves_the_standings(bench):
    async def prune(before):
        async with bench.store.database.transaction():
            return bench.store.tables.prune(before, 10)

    await nearly_won(bench)
    await bench.drop("Ann")
    await bench.drop("Bob")
    assert await prune(bench.wall + 1) == 0  # unfinished
    await bench.join("Ann")
    await bench.mark("Ann", 2)
    assert await prune(bench.wall + 1) == 0  # Ann is still there
    await bench.drop("Ann")
    await bench.look()
    assert await prune(bench.wall) == 0
    assert await prune(bench.wall + 1) == 1

    for error in (errors.Unavailable, errors.NotFound):  # the engine's copy goes first
        with pytest.raises(error):
            await bench.ask(Join("again", token("Ann")))
    for table in ("tables", "journal", "seats", "results"):
        assert bench.store.database.value(f"SELECT count(*) FROM {table}") == 0
    assert standings(bench) == [("Ann", 1, 1), ("Bob", 1, 0)]
