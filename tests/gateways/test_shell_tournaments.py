"""Tournaments in terminals, on a server in this process."""

import re

import pytest
from memory_cluster import until
from memory_terminal import Terminal


@pytest.fixture
async def gather(cluster):
    """Puts Ann, the host, and the others in a room, and returns their terminals by name."""
    terminals = {}

    async def gather(*others):
        for name in ("Ann", *others):
            terminals[name] = Terminal(cluster)
            await terminals[name].ask(name, "Hello")
            room = terminals["Ann"].shell.session.room
            await terminals[name].ask(f"room join {room.code}" if room else "room new", "Room ")
        return terminals

    yield gather
    for terminal in terminals.values():
        terminal.shell.end_input()
        await terminal.running


async def win(terminals, table):
    """Whoever begins at a table wins. Returns their name."""
    names = [player.name for player in table.players]
    for turn, cell in enumerate("14253"):
        terminal = terminals[names[turn % 2]]
        await until(lambda: terminal.shell.session.seat.latest.my_turn)  # noqa: B023
        await terminal.ask(cell, f"on {cell}")
    return names[0]


async def test_a_knockout_is_drawn_as_a_bracket(gather):
    terminals = await gather("Bob", "Cy")
    ann, bob, _ = terminals.values()
    await ann.ask(
        "tournament new tic tac toe knockout break=1 called The <cup>", "tournament start"
    )
    await bob.expect("#1 The <cup> (knockout): open for entries\nEntered: Ann, Bob and Cy.")
    await bob.ask("tournament start", "Only the organiser, Ann, can")
    ann.shell.type("tournament start")

    def table(round):
        feeds = [each.shell.session.feed for each in terminals.values()]
        is_on = all(feed and feed.latest.table.tournament.endswith(round) for feed in feeds)
        return is_on and feeds[0].latest.table

    for round in ("Semi-finals", "Final"):
        winner = await win(terminals, await until(lambda: table(round)))  # noqa: B023
    for terminal in terminals.values():
        await terminal.expect(f"{winner} wins The <cup>.")
    assert re.search(f"[├+] {winner}\n", bob.text)
    await bob.ask("tournament csv", f"1,{winner},")


async def test_a_league_in_your_own_time_with_a_correction(gather):
    ann, bob = (await gather("Bob")).values()
    await ann.ask("tournament new rummy league twice later round=1w break=0", "Entered: Ann.")
    await bob.expect("type: tournament enter")
    await bob.ask("tournament enter", "Entered: Ann and Bob.")
    await ann.ask("tournament start", "Type: tournament play")
    await bob.ask("tournament play", "Rummy 500 league: Round 1")

    await ann.ask("tournament result 1 bob 510--20", "round 2 of 2")
    await bob.expect("the organiser's decision")
    await ann.ask("tournament matches", "(510)")
    assert "(-20)" in ann.text
    await bob.ask("tournament withdraw", "type: tournament withdraw yes")
    await bob.ask("tournament withdraw yes", "Ann wins Rummy 500 league.")


async def test_what_is_mistyped_is_explained(gather):
    (ann,) = (await gather()).values()
    for line, answer in [
        ("tournament", "tournament fill PLACES"),
        ("tournament start", "no tournament yet"),
        ("tournament new rummy", "round=10m"),
        ("tournament new rummy series games=99", "games"),
        ("tournament new rummy series round=soon", "10m, 2h"),
        ("tournament new rummy series", "open for entries"),
        ("tournament 0", "does not fit"),
        ("tournament ²", "is not a number"),
        ("tournament 2", "no such tournament"),
        ("tournament start", "needs 1 more"),
        ("tournament fill 9", "6 places at most"),
        ("tournament fill 3 nobody", "no such bot"),
        ("tournament result 1", "its winner's name"),
        ("tournament result 1 Zed", "Nobody called Zed"),
        ("tournament play", "no game to play"),
        ("tournament cancel", "cancelled"),
    ]:
        await ann.ask(line, answer)
