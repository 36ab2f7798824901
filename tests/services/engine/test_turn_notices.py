import pytest
from engine_bench import CODE, KEYS, Bench, token

from gamenight.errors import Unavailable
from gamenight.protocol import addresses, codec, commands
from gamenight.protocol.notifications import PushKeys
from gamenight.protocol.table import AdminCommand, Create, Join, SetAside
from gamenight.services.store import StoreError
from gamenight.services.store.subscriptions import Subscription

DAY_S = 86_400
NOTICE, REMINDER = "Your turn in Tic-tac-toe", "Still your turn in Tic-tac-toe"


def key(name):
    return f"the device key of {name}"


async def table(path, game="tictactoe", subscribed=("Bob",), **options):
    """Ann's and Bob's, with both looking."""
    bench = Bench(path)
    bench.players = {}
    for name in ("Ann", "Bob"):
        bench.players[name] = id = bench.store.players.create(name, 0).id
        bench.store.players.add_device(KEYS, id, key(name), "", 0)
        if name in subscribed:
            bench.store.subscriptions.save(id, Subscription(name, name, PushKeys("", ""), ["turn"]))
    options = {"seats": 2, "grace": 0, **options}
    await bench.ask(
        Create("Ann", token("Ann"), "Ann", device=key("Ann"), game=game, options=options)
    )
    await bench.join("Bob", device=key("Bob"))
    return bench


async def hide(bench, name, hidden=True, hold=None):
    return await bench.ask(Join(hold or name, token(name), device=key(name), hidden=hidden))


def rows(bench, within_s=2 * DAY_S):
    return bench.store.outbox.due(addresses.NOTIFIER, bench.wall + within_s, 100)


def due(bench):
    """The title of each notification that is not held back, and the seconds until it is due."""
    return [(codec.decode(row.body).notice.title, row.due_at - bench.wall) for row in rows(bench)]


def deliver(bench, within_s=0):
    for row in rows(bench, within_s):
        bench.store.outbox.delivered(row)


def statements(bench):
    """A list that gathers what the engine asks of the store about notifications."""
    seen = []
    tables = ("outbox", "turn_notices", "push_subscriptions")
    bench.store.database._driver._connection.set_trace_callback(
        lambda sql: any(name in sql for name in tables) and seen.append(sql)
    )
    return seen


@pytest.fixture
def path(store_url, tmp_path):
    return store_url or tmp_path / "store.db"


async def test_an_absent_player_is_told_of_each_turn_and_it_goes_with_the_turn(path):
    bench = await table(path)
    await bench.drop("Bob")
    assert due(bench) == []
    for ann, bob in ((0, 3), (1, 4)):
        await bench.mark("Ann", ann)
        assert due(bench) == [(NOTICE, 0), (REMINDER, DAY_S)]
        notice = codec.decode(rows(bench)[0].body).notice
        assert (notice.body, notice.path) == ("With Ann.", f"/#/table/{CODE}")
        await bench.mark("Bob", bob)
        assert rows(bench, 1e9) == bench.store.turn_notices.at(CODE) == []


async def test_the_notice_is_written_with_the_move_or_not_at_all(path, monkeypatch):
    def fail(*_):
        raise StoreError("its disk is full")

    bench = await table(path)
    await bench.drop("Bob")
    before = len(bench.journal())
    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(bench.store.outbox, "add", fail)
        await bench.mark("Ann", 0, id="move")
    assert len(bench.journal()) == before and bench.store.turn_notices.at(CODE) == []
    await bench.mark("Ann", 0, id="move")
    assert due(bench) == [(NOTICE, 0), (REMINDER, DAY_S)]


async def test_moves_among_players_who_are_looking_ask_nothing_of_the_store(tmp_path):
    bench = await table(tmp_path / "store.db", subscribed=("Ann", "Bob"))
    asked = statements(bench)
    for name, cell in zip(["Ann", "Bob"] * 2, (0, 3, 1, 4), strict=True):
        await bench.mark(name, cell)
    assert asked == []


async def test_an_absent_player_who_has_not_asked_costs_one_read_a_turn(tmp_path):
    bench = await table(tmp_path / "store.db", subscribed=())
    await bench.drop("Bob")
    asked = statements(bench)
    await bench.mark("Ann", 0)
    await bench.do("Ann", commands.Say("Bob?"))
    assert [sql.split()[0] for sql in asked] == ["SELECT"]


async def test_a_hidden_tab_is_not_looking_unless_another_device_is(tmp_path):
    bench = await table(tmp_path / "store.db")
    await hide(bench, "Bob")
    await hide(bench, "Bob", False, hold="laptop")
    await bench.mark("Ann", 0)
    assert due(bench) == []
    update = await hide(bench, "Bob", hold="laptop")
    assert due(bench) == [(NOTICE, 0), (REMINDER, DAY_S)] and update.table.players[1].online


async def test_someone_who_saw_their_turn_and_went_is_told_a_little_later(tmp_path):
    bench = await table(tmp_path / "store.db")
    await bench.mark("Ann", 0)
    await bench.wait(5)
    await bench.drop("Bob")
    assert due(bench) == [(NOTICE, 30), (REMINDER, DAY_S)]


async def test_looking_holds_back_what_is_unsent_and_repeats_nothing(path):
    bench = await table(path)
    await hide(bench, "Bob")
    await bench.mark("Ann", 0)
    for left in ([(NOTICE, 0), (REMINDER, DAY_S)], [(REMINDER, DAY_S)], []):
        await hide(bench, "Bob", False)
        assert due(bench) == []
        await hide(bench, "Bob")
        assert due(bench) == left
        deliver(bench, left[0][1] if left else 0)


async def test_a_new_engine_repeats_nothing_and_still_withdraws(path):
    bench = await table(path)
    await bench.drop("Bob")
    await bench.mark("Ann", 0)
    deliver(bench)
    bench = bench.restarted()
    await bench.wait(10)
    assert due(bench) == [(REMINDER, DAY_S - 10)]
    bench = bench.restarted()
    await bench.mark("Bob", 3)
    assert rows(bench, 1e9) == []


async def test_a_player_who_vanishes_with_the_engine_is_told(tmp_path):
    bench = await table(tmp_path / "store.db")
    await bench.mark("Ann", 0)
    bench = bench.restarted()
    await bench.wait(4)
    assert due(bench) == []  # he may be about to reconnect
    await bench.wait(1)
    assert due(bench) == [(NOTICE, 0), (REMINDER, DAY_S)]


async def test_a_pause_holds_the_reminder_and_is_no_new_turn(tmp_path):
    bench = await table(tmp_path / "store.db")
    await bench.drop("Bob")
    await bench.mark("Ann", 0)
    deliver(bench)
    await bench.do("Ann", commands.Pause())
    assert due(bench) == []
    await bench.do("Ann", commands.Pause(False))
    assert due(bench) == [(REMINDER, DAY_S)]


@pytest.mark.parametrize("stop", [AdminCommand("end", commands.End()), SetAside("a fault")])
async def test_a_game_that_stops_leaves_nothing_behind(tmp_path, stop):
    bench = await table(tmp_path / "store.db")
    await bench.drop("Bob")
    await bench.mark("Ann", 0)
    await bench.ask(stop)
    assert rows(bench, 1e9) == bench.store.turn_notices.at(CODE) == []


async def test_the_reminder_comes_before_the_clock_runs_out(tmp_path):
    bench = await table(tmp_path / "store.db", clock=8 * 3600)
    await bench.drop("Bob")
    await bench.mark("Ann", 0)
    assert due(bench) == [(NOTICE, 0), (REMINDER, 6 * 3600)]


async def test_a_turn_of_several_moves_is_one_turn(tmp_path):
    bench = await table(tmp_path / "store.db", "rummy", subscribed=("Ann", "Bob"))
    name = ("Ann", "Bob")[(await bench.look()).waiting_on[0]]
    await hide(bench, name)
    assert due(bench)[0] == ("Your turn in Rummy 500", 0)
    deliver(bench)
    await bench.do(name, commands.Move((await hide(bench, name, False)).moves[0]))
    await hide(bench, name)
    assert due(bench) == [("Still your turn in Rummy 500", DAY_S)]


async def test_a_seat_follows_its_player_through_a_merge_and_names_are_todays(path):
    bench = await table(path, subscribed=())
    kept = bench.store.players.create("Robert", 0).id
    bench.store.subscriptions.save(kept, Subscription("phone", "", PushKeys("", ""), ["turn"]))
    bench.store.players.merge(bench.players["Bob"], kept)
    bench.store.database.execute("UPDATE players SET name = 'Annie' WHERE name = 'Ann'")
    await bench.drop("Bob")
    await bench.mark("Ann", 0)
    delivery = codec.decode(rows(bench)[0].body)
    assert (delivery.receiver, delivery.notice.body) == ("phone", "With Annie.")
