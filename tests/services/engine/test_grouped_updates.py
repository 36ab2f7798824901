"""A gateway gets one message for all its seats at a table, and that answers the command too."""

from engine_bench import GATEWAY, token

from gamenight.protocol import codec
from gamenight.protocol.base import Done, Error
from gamenight.protocol.commands import Move
from gamenight.protocol.table import GroupedUpdates, SeatCommand, TableUpdate
from gamenight.services.engine import live
from gamenight.services.store import StoreError

NAMES = ("Ann", "Bob")


async def seat_grouped(bench, game, **options):
    await bench.table(game, *NAMES, **options)
    replies = [await bench.join(name, grouped=True) for name in NAMES]
    bench.sent.clear()
    return replies


async def sent_for(bench, name, action, sender=GATEWAY):
    """The command's ref, and what each gateway is then sent."""
    bench.sent.clear()
    ref = bench.send(SeatCommand(f"move {len(bench.journal())}", token(name), action), sender)
    await bench.work()
    sent = [(to, n, codec.decode(body)) for to, n, body in bench.sent if to.startswith("service/")]
    return ref, sent


async def test_a_move_is_one_message_with_one_view_where_nothing_is_hidden(bench):
    await seat_grouped(bench, "tictactoe")
    ref, [(to, answers, group)] = await sent_for(bench, "Ann", Move({"cell": 4}))
    ann, bob = (part.added_to(group.shared) for part in group.parts)
    assert (to, answers, group.done) == (GATEWAY, ref, ann.seq)
    assert ann.view is bob.view and ann.view["cells"][4] == "X"
    assert (len(ann.moves), len(bob.moves)) == (0, 8)


async def test_each_part_gives_what_its_seat_alone_would_be_told(bench):
    replies = await seat_grouped(bench, "rummy", seats=2, clock=30)
    for _ in range(6):
        mover = next(reply for reply in replies if reply.moves)
        _, [(_, _, group)] = await sent_for(bench, NAMES[mover.seat], Move(mover.moves[0]))
        updates = [part.added_to(group.shared) for part in group.parts]
        replies = [
            await bench.join(name, grouped=True, after=before.seq)
            for name, before in zip(NAMES, replies, strict=True)
        ]
        for update, reply in zip(updates, replies, strict=True):
            fields = set(TableUpdate.__struct_fields__) - {"table"}
            assert all(getattr(update, name) == getattr(reply, name) for name in fields)
        assert group.shared.view == (await bench.look()).view != updates[0].view


async def test_a_command_from_another_gateway_gets_its_own_answer(bench):
    await seat_grouped(bench, "tictactoe")
    ref, [(_, answers, group), reply] = await sent_for(bench, "Ann", Move({"cell": 4}), "service/2")
    assert isinstance(group, GroupedUpdates) and not answers
    assert reply == ("service/2", ref, Done(group.parts[0].seq))


async def test_updates_that_are_too_large_together_come_one_by_one(bench, monkeypatch):
    await seat_grouped(bench, "tictactoe")
    _, [(_, _, group)] = await sent_for(bench, "Ann", Move({"cell": 4}))
    monkeypatch.setattr(live, "MAX_MESSAGE_BYTES", len(codec.encode(group)) - 30)
    ref, sent = await sent_for(bench, "Bob", Move({"cell": 0}))
    kinds = [(answers, type(message)) for _, answers, message in sent]
    assert kinds == [(0, TableUpdate), (0, TableUpdate), (ref, Done)]


async def test_a_move_that_is_not_committed_is_neither_shown_nor_acknowledged(bench, monkeypatch):
    await seat_grouped(bench, "tictactoe")

    def fail(*_):
        raise StoreError("the disk is full")

    monkeypatch.setattr(bench.store.tables, "append", fail)
    ref, sent = await sent_for(bench, "Ann", Move({"cell": 4}))
    assert [type(message) for _, answers, message in sent if answers == ref] == [Error]
    assert not any(isinstance(message, GroupedUpdates) for _, _, message in sent)
