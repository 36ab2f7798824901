"""A room's chat, and a game's say in who hears a line."""

import pytest

from gamenight.errors import Forbidden, IllegalMove, Invalid
from gamenight.games.rummy import Rummy
from gamenight.protocol.commands import Leave, Move, Say
from gamenight.protocol.room import DropMember, MuteMember, Play, SayInRoom, StopGame
from gamenight.services.engine.room.chat import KEPT_LINES


def chat_in(update):
    return [(e["text"], e.get("to")) for e in update.events if e["type"] == "table.said"]


async def test_chat_runs_through_games_and_a_player_speaks_by_way_of_their_table(room):
    await room.call("Bob", SayInRoom, " hello\x1b ")
    (table,) = (await room.call("Ann", Play, "tictactoe")).tables
    assert (await room.call("Bob", SayInRoom, "by the table", id="line")).table == table.code
    await room.command("Bob", Say("by the table"), id="line")
    assert (await room.call("Cy", SayInRoom, "watching")).table is None
    await room.mark_cells()
    await room.call("Bob", SayInRoom, "by the table", id="line")  # a repeat, after the game
    await room.call("Bob", SayInRoom, "gg")
    assert await room.chat() == ["Bob: hello", "Bob: by the table", "Cy: watching", "Bob: gg"]
    assert [line["number"] for each in room.told("Cy") for line in each.events] == [1, 2, 3, 4]
    with pytest.raises(Invalid):
        await room.call("Bob", SayInRoom, " ")


async def test_neither_the_room_nor_an_old_seat_is_a_way_round_taboos_buzzer(room):
    await room.come("Di")
    (old,) = (await room.call("Ann", Play, "rummy")).tables
    await room.call("Ann", StopGame)
    await room.call("Ann", Play, "taboo")
    giver = (await room.seats())[0][(await room.watch()).view["turn"]["cluegiver"]]
    await room.command(giver, Move({"type": "begin", "turn": 1}))
    word = (await room.sit(giver)).view["turn"]["card"]["word"]
    assert (await room.call(giver, SayInRoom, word)).table == await room.table_of(giver)
    with pytest.raises(IllegalMove, match="a word from the card"):
        await room.command(giver, Say(word))
    await room.command(giver, Say(word), table=old.code)
    assert await room.chat() == []


async def test_a_line_that_not_all_may_hear_reaches_only_its_audience(room, monkeypatch):
    def chat_audience(self, state, seat, text):
        return [2, 99] if text.startswith("psst") else None

    await room.come("Di")
    await room.call("Ann", Play, "rummy", {"seats": 3})
    with monkeypatch.context() as patch:
        patch.setattr(Rummy, "chat_audience", chat_audience)
        await room.command("Ann", Say("all of you"))
        before = (await room.watch()).seq
        await room.command("Ann", Say("psst"))
    room = room.restarted()  # the journal has the audience, so the hook is not asked again
    await room.relay()
    public, private = ("all of you", None), ("psst", [0, 2])
    assert chat_in(await room.sit("Ann")) == chat_in(await room.sit("Cy")) == [public, private]
    assert chat_in(await room.sit("Bob")) == chat_in(await room.watch()) == [public]
    assert (await room.watch()).seq == before
    assert await room.chat("Di") == ["Ann: all of you"]


async def test_someone_who_has_left_their_table_chats_in_the_room(room):
    await room.call("Ann", Play, "rummy")
    await room.command("Cy", Leave())
    await room.call("Cy", SayInRoom, "I am out")
    assert await room.chat() == ["Cy: I am out"]


async def test_a_mute_holds_in_the_room_at_its_tables_and_after_coming_back(room):
    await room.call("Ann", Play, "rummy")
    await room.call("Ann", MuteMember, room.ids["Bob"])
    for _ in range(2):
        with pytest.raises(Forbidden, match="muted"):
            await room.command("Bob", Say("hey"))
        with pytest.raises(Forbidden, match="muted"):
            await room.call("Bob", SayInRoom, "hey")
        await room.call("Ann", StopGame)
        await room.go("Bob")
        await room.come("Bob")
        await room.call("Ann", Play)
    await room.call("Ann", MuteMember, room.ids["Bob"], False)
    await room.command("Bob", Say("sorry"))
    assert await room.chat() == ["Bob: sorry"]


async def test_a_screen_gets_no_chat(room):
    await room.call("Bob", SayInRoom, "before")
    assert (await room.follow("screen", room.code)).events == []
    await room.call("Bob", SayInRoom, "after")
    await room.come("Di")
    assert [update.events for update in room.told("screen")] == [[]]


async def test_the_history_and_the_journal_are_bounded(room):
    for number in range(2 * KEPT_LINES + 50):
        await room.call("Bob", SayInRoom, str(number), id=str(number))
    room = room.restarted()
    await room.call("Bob", SayInRoom, "0", id="0")
    assert await room.chat() == [f"Bob: {n}" for n in range(KEPT_LINES + 50, 2 * KEPT_LINES + 50)]
    assert room.store.database.value("SELECT count(*) FROM journal") <= 201


async def test_a_deleted_players_lines_leave_the_store(room):
    await room.call("Bob", SayInRoom, "my secret")
    await room.call("Cy", SayInRoom, "mine")
    await room.ask(DropMember(room.ids["Bob"], True, id="drop"), code=room.address)
    assert await room.chat() == ["Cy: mine"]
    rows = room.store.database.rows("SELECT entry FROM journal UNION SELECT state FROM entities")
    assert not any(b"my secret" in data for (data,) in rows)
