import pytest
from engine_bench import CODE, token

from gamenight import errors
from gamenight.protocol import commands
from gamenight.protocol.table import AdminCommand, Create, Join, Released, SeatCommand, Watch
from gamenight.rules.registry import installed
from gamenight.services.store import StoreError


async def test_a_repeated_move_gets_the_first_answer_even_at_another_engine(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    first = await bench.mark("Ann", 0, id="one")
    await bench.mark("Bob", 1, id="one")  # ids are the seat's own
    assert await bench.mark("Ann", 0, id="one") == first
    assert await bench.restarted().mark("Ann", 0, id="one") == first
    assert len(await bench.events("marked")) == 2


async def test_a_repeat_does_nothing_at_the_table_that_a_drop_in_game_has_gone_on_to(bench):
    await bench.table("taboo", "Ann", "Bob", "Cy", "Di")
    await bench.do("Ann", commands.Start())
    for name in ("Ann", "Di"):
        await bench.do(name, commands.Say("Good game"), id="one")
    await bench.drop("Di")  # and so is left behind
    await bench.ask(AdminCommand("end", commands.End()))
    code, again = (await bench.look()).table.next, bench.restarted()
    with pytest.raises(errors.LateMove):  # nobody would hear it, and a repeat would be new
        await bench.do("Bob", commands.Say("Good game"), id="one")
    await again.ask(Join("back", token("Di"), "Di"), code=code)
    for name in ("Ann", "Bob", "Di"):
        await again.ask(SeatCommand("one", token(name), commands.Say("Good game")), code=code)
    events = (await again.ask(Watch(after=0), code=code)).events
    assert [event["name"] for event in events if event["type"] == "table.said"] == ["Bob"]


async def test_an_id_is_looked_at_only_after_the_token(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    await bench.mark("Ann", 0, id="one")
    with pytest.raises(errors.Forbidden):
        await bench.mark("Eve", 0, id="one")


async def test_a_repeated_create_or_join_takes_one_seat(bench):
    await bench.table("rummy", "Ann", "Bob")
    again = bench.restarted()
    await again.table("rummy", "Ann", "Bob")
    assert [player.name for player in (await again.look()).table.players] == ["Ann", "Bob"]
    with pytest.raises(errors.Conflict, match="code is taken"):
        await again.table("rummy", "Eve")


async def test_an_engine_that_lost_a_table_is_fenced_off_and_drops_that_table_alone(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    await bench.ask(Create("id", token("Cy"), "Cy", game="tictactoe"), code="22222222")
    await bench.restarted().mark("Ann", 0)
    published = len(bench.published())

    with pytest.raises(errors.Unavailable):
        await bench.mark("Ann", 8)
    assert len(bench.published()) == published
    assert bench.pushed("Bob")[-1] == Released("Bob", "retry", bench.pushed("Bob")[-1].message)
    assert list(bench.engine.tables) == ["22222222"]
    assert [event["cell"] for event in await bench.events("marked")] == [0]


async def test_a_stale_copy_gives_no_refusal_and_no_snapshot(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    await bench.restarted().mark("Ann", 0, id="elsewhere")
    with pytest.raises(errors.Unavailable):
        await bench.mark("Bob", 1)  # out of turn, by the stale copy
    await bench.mark("Bob", 1)
    await bench.restarted().mark("Ann", 2, id="elsewhere again")
    with pytest.raises(errors.Unavailable):
        await bench.look()


async def test_nobody_hears_of_a_move_whose_commit_failed(bench, monkeypatch):
    await bench.table("tictactoe", "Ann", "Bob")
    rows = bench.store.database._driver.rows

    def failing_commit(sql, *values):
        if sql == "COMMIT":
            raise StoreError("disk full")
        return rows(sql, *values)

    with monkeypatch.context() as patch:
        patch.setattr(bench.store.database._driver, "rows", failing_commit)
        with pytest.raises(errors.Unavailable, match="disk full"):
            await bench.mark("Ann", 0, id="one")
    assert not any(b"marked" in body for _, _, body in bench.sent)
    assert await bench.events("marked") == []
    await bench.mark("Ann", 0, id="one")


async def test_a_move_for_an_earlier_turn_is_refused(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    seen = (await bench.join("Bob")).seq
    await bench.mark("Ann", 0)
    with pytest.raises(errors.LateMove):
        await bench.mark("Bob", 1, seen=seen)
    await bench.do("Ann", commands.Say("chat does not begin a new turn"))
    await bench.mark("Bob", 1, seen=seen + 1)


async def test_missed_events_come_once_and_in_order(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    seen = (await bench.mark("Ann", 0)).seq
    await bench.mark("Bob", 1)
    await bench.mark("Ann", 2)
    snapshot = await bench.restarted().join("Ann", after=seen)
    assert [event["cell"] for event in snapshot.events] == [1, 2]
    assert snapshot.seq == seen + 2
    numbers = [update.seq for update in bench.published()]
    assert numbers == list(range(numbers[0], snapshot.follows + 1))


async def test_a_finished_game_has_one_result(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    await bench.do("Bob", commands.Leave())
    await bench.restarted().do("Ann", commands.Say("after the end"))
    assert bench.store.database.rows("SELECT code FROM results") == [(CODE,)]


@pytest.mark.parametrize(
    ("request_", "error"),
    [
        (AdminCommand("id", commands.End()), errors.Forbidden),
        (SeatCommand("id", token("Bob"), commands.End()), errors.Forbidden),
        (SeatCommand("id", token("Bob"), commands.Kick("Ann")), errors.Forbidden),
        (SeatCommand("id", token("Ann"), commands.Move({"cell": "x"})), errors.InvalidMove),
        (SeatCommand("id", token("Ann"), commands.Move({"cell": 9})), errors.IllegalMove),
        (SeatCommand("id", token("Ann"), commands.Rematch()), errors.Conflict),
        (Join("id", token("Cy"), "Cy"), errors.Conflict),
        (Join("id", token("Cy"), "\x1b[2J"), errors.Invalid),
    ],
)
async def test_a_refusal_writes_nothing(bench, request_, error):
    await bench.table("tictactoe", "Ann", "Bob")
    before = bench.store.tables.load(CODE), bench.journal()
    with pytest.raises(error):
        await bench.ask(request_, sender="client/1")
    assert (bench.store.tables.load(CODE), bench.journal()) == before


async def test_a_table_waits_for_its_rules_until_the_operator_ends_it(bench, monkeypatch):
    await bench.table("tictactoe", "Ann", "Bob")
    await bench.mark("Ann", 4)

    def take_away(patch):
        patch.delitem(installed(), "tictactoe")
        return bench.restarted()

    with monkeypatch.context() as patch:
        without = take_away(patch)
        with pytest.raises(
            errors.InternalError, match="--load FILE"
        ):  # with `not_found`, clients forget a seat
            await without.join("Ann")
        with pytest.raises(errors.Forbidden):
            await without.ask(AdminCommand("end", commands.End()), sender="client/1")
    assert (await bench.restarted().look()).table.status == "playing"

    with monkeypatch.context() as patch:
        without = take_away(patch)
        for _ in range(2):
            await without.ask(AdminCommand("end", commands.End()))
        assert without.store.tables.unfinished(everything=True, limit=9) == []
    ended = await bench.restarted().look()
    assert [event["type"] for event in ended.events][-2:] == ["marked", "table.ended"]
