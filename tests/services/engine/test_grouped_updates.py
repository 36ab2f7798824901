"""A gateway gets one message for all its seats at a table, and that answers the command too."""

import json

from engine_bench import GATEWAY, token

from gamenight.games.tictactoe.rules import Rules
from gamenight.protocol import codec
from gamenight.protocol.base import Done, Error
from gamenight.protocol.commands import Move
from gamenight.protocol.table import GroupedUpdates, SeatCommand, TableUpdate, decoded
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


async def test_a_move_is_one_message_with_views_and_moves_ready_for_a_browser(bench):
    await seat_grouped(bench, "tictactoe")
    ref, [(to, answers, group)] = await sent_for(bench, "Ann", Move({"cell": 4}))
    ann, bob = (part.to_update(group.shared, group.values) for part in group.parts)
    assert (to, answers, group.done) == (GATEWAY, ref, ann.seq)
    assert json.loads(ann.view.json)["cells"][4] == "X" and group.shared.view is None
    assert ann.view is bob.view
    assert (ann.moves.json, len(json.loads(bob.moves.json))) == (b"[]", 8)


async def test_what_json_cannot_carry_is_still_there_for_terminals(bench, monkeypatch):
    await seat_grouped(bench, "tictactoe")
    monkeypatch.setattr(Rules, "view", lambda *_: {(1, 2): "X"})
    _, [(_, _, group)] = await sent_for(bench, "Ann", Move({"cell": 4}))
    encoded = group.values[group.parts[0].view]
    assert (encoded.json, decoded(encoded)) == (b"", {(1, 2): "X"})


async def test_each_part_gives_what_its_seat_alone_would_be_told(bench):
    replies = await seat_grouped(bench, "rummy", seats=2, clock=30)
    for _ in range(6):
        mover = next(reply for reply in replies if reply.moves)
        _, [(_, _, group)] = await sent_for(bench, NAMES[mover.seat], Move(mover.moves[0]))
        updates = [part.to_update(group.shared, group.values) for part in group.parts]
        replies = [
            await bench.join(name, grouped=True, after=before.seq)
            for name, before in zip(NAMES, replies, strict=True)
        ]
        for update, reply in zip(updates, replies, strict=True):
            fields = set(TableUpdate.__struct_fields__) - {"table"}
            assert all(decoded(getattr(update, name)) == getattr(reply, name) for name in fields)
            assert json.loads(update.view.json) == reply.view != (await bench.look()).view
            assert json.loads(update.moves.json) == reply.moves


async def test_a_command_from_another_gateway_gets_its_own_answer(bench):
    await seat_grouped(bench, "tictactoe")
    ref, [(_, answers, group), reply] = await sent_for(bench, "Ann", Move({"cell": 4}), "service/2")
    assert isinstance(group, GroupedUpdates) and not answers
    assert reply == ("service/2", ref, Done(group.parts[0].seq))


async def test_updates_that_are_too_large_together_come_one_by_one(bench, monkeypatch):
    await seat_grouped(bench, "tictactoe")
    _, [(_, _, group)] = await sent_for(bench, "Ann", Move({"cell": 4}))
    monkeypatch.setattr(live, "MAX_MESSAGE_BYTES", len(codec.encode(group)) * 2 // 3)
    ref, sent = await sent_for(bench, "Bob", Move({"cell": 0}))
    kinds = [(answers, type(message)) for _, answers, message in sent]
    assert kinds == [(0, TableUpdate), (0, TableUpdate), (ref, Done)]
    assert sent[0][2].view["cells"][0] == "O" and len(sent[0][2].moves) == 7


async def test_a_move_that_is_not_committed_is_neither_shown_nor_acknowledged(bench, monkeypatch):
    await seat_grouped(bench, "tictactoe")

    def fail(*_):
        raise StoreError("the disk is full")

    monkeypatch.setattr(bench.store.tables, "append", fail)
    ref, sent = await sent_for(bench, "Ann", Move({"cell": 4}))
    assert [type(message) for _, answers, message in sent if answers == ref] == [Error]
    assert not any(isinstance(message, GroupedUpdates) for _, _, message in sent)
