import pytest
from engine_bench import token

from gamenight.errors import Conflict, Forbidden, NotFound
from gamenight.protocol.commands import End, Mute, Rematch, Say
from gamenight.protocol.table import AdminCommand, SeatCommand, Watch


@pytest.fixture
async def table(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    return bench


async def test_a_muted_player_plays_on_but_cannot_chat_until_unmuted(table):
    await table.do("Ann", Mute("BOB"))
    with pytest.raises(Forbidden, match="You are muted"):
        await table.do("Bob", Say("hello?"))
    await table.mark("Ann", 0)
    await table.mark("Bob", 1)
    await table.do("Ann", Mute("Bob", False))
    await table.do("Bob", Say("thanks"))
    assert [event["text"] for event in await table.events("table.said")] == ["thanks"]
    changes = [(event["name"], event["muted"]) for event in await table.events("table.muted")]
    assert changes == [("Bob", True), ("Bob", False)]


@pytest.mark.parametrize(
    ("sender", "command", "error", "message"),
    [
        ("Bob", Mute("Ann"), Forbidden, "Only the host, Ann, can mute or unmute a player"),
        ("Ann", Mute("Ann"), Forbidden, "yourself"),
        ("Ann", Mute("Cy"), NotFound, "Nobody of that name"),
        ("Ann", Mute("Bob", False), Conflict, "Bob is not muted"),
    ],
)
async def test_refusals(table, sender, command, error, message):
    with pytest.raises(error, match=message):
        await table.do(sender, command)


async def test_it_outlasts_a_reconnection_a_restart_and_a_rematch(table):
    await table.ask(AdminCommand("mute", Mute("Bob")))
    await table.drop("Bob")
    table = table.restarted()
    await table.join("Bob", "another device")
    with pytest.raises(Conflict, match="already muted"):
        await table.do("Ann", Mute("Bob"))
    await table.ask(AdminCommand("end", End()))
    for name in ("Ann", "Bob"):
        await table.do(name, Rematch())
    code = (await table.look()).table.next
    players = (await table.ask(Watch(), code=code)).table.players
    assert {player.name: player.muted for player in players} == {"Ann": False, "Bob": True}
    with pytest.raises(Forbidden, match="You are muted"):
        await table.ask(SeatCommand("say", token("Bob"), Say("hello?")), code=code)
    with pytest.raises(Forbidden, match="yourself"):  # though he is the host there
        await table.ask(SeatCommand("unmute", token("Bob"), Mute("Bob", False)), code=code)
