"""A room in terminals, on a server in this process."""

import re

import pytest
from memory_terminal import Terminal


@pytest.fixture
async def connect(cluster):
    terminals = []

    async def connect(name):
        terminals.append(Terminal(cluster))
        await terminals[-1].ask(name, "Hello")
        return terminals[-1]

    yield connect
    for terminal in terminals:
        terminal.shell.end_input()
        await terminal.running


@pytest.fixture
async def room(connect):
    ann, bob, cy = [await connect(name) for name in ("Ann", "Bob", "Cy")]
    await ann.ask("room new", "You are the host")
    code = re.search(r"room join (\w+)", ann.text)[1]
    await bob.ask(f"join {code.lower()}", "Ann picks the next game")
    await cy.ask(f"room join https://games.test/?join={code}", "Ann picks the next game")
    await ann.expect("Cy is here")
    return ann, bob, cy


async def test_an_evening(room):
    ann, bob, cy = room
    await ann.ask("next", "tictactoe   2 play and the rest watch")
    await bob.ask("next rummy", "Only the host, Ann, can start a game")
    await ann.ask("room poll rummy, tictactoe", "Type vote and one of: rummy, tictactoe")
    await cy.ask("vote tictactoe", "Votes: rummy 0, tictactoe 1")
    await ann.ask("next", "Your turn")
    await cy.expect("Watching Tic-tac-toe")
    await bob.expect("Watching: Cy")
    await ann.ask("next rummy", "A game is on. Let it end")
    await ann.ask("say good luck", "<Ann> good luck")
    for player, cell in [(ann, "1"), (bob, "4"), (ann, "2"), (bob, "5"), (ann, "3")]:
        await player.expect("Your turn")
        await player.ask(cell, "You put")
    await cy.expect("1. Ann   3  (+3)")
    assert cy.text.count("good luck") == 1
    assert cy.text.index("Ann wins") < cy.text.index("The evening so far")

    await ann.expect("next to play again")
    await ann.ask("y", "Watching Tic-tac-toe")
    await bob.ask("leave", "You are back in the room")
    await ann.expect("after 2 games")
    await ann.ask("rummy seats=3 friendly", "Rummy 500 begins")
    await ann.ask("room stop", "the host stopped the game")
    await ann.ask("room finish", "In first place: Ann and Cy")
    await ann.ask("room keep Friday", "club join")
    await bob.expect("a member of the club Friday")


async def test_the_host_keeps_order(room):
    ann, bob, cy = room
    await ann.ask("room mute bob", "Bob is muted")
    await bob.ask("say hey", "You are muted")
    await ann.ask("room ban Zed", "Nobody of that name")
    await ann.ask("room ban Cy", "Cy is banned")
    await cy.expect("banned you from the room")
    await cy.ask(f"join {ann.shell.session.room.code}", "You are banned")
    await ann.ask("room unban Cy", "no longer banned")
    await ann.ask("room lock", "The room is locked")
    await cy.ask(f"join {ann.shell.session.room.code}", "That room is locked")
    await ann.ask("quit", "Goodbye")
    await bob.expect("You are the host now")


async def test_a_player_who_was_cut_off_comes_back_to_the_room_and_their_seat(room, connect):
    ann, bob, _ = room
    await ann.ask("next tictactoe", "Your turn")
    key = ann.shell.session.requester.caller.key
    ann.shell.end_input()
    await ann.running
    ann = await connect(key)
    await ann.expect("Your turn")
    await ann.ask("5", "You put X on 5")
    await bob.expect("Ann put X on 5")


async def test_a_room_is_not_left_by_accident(room):
    ann, bob, _ = room
    await bob.ask("play rummy", "You are in a room")
    await bob.ask("leave", "To leave the room, type: room leave")
    await bob.ask("room away", "Lobby.")
    await ann.expect("Bob is away")
    await bob.ask("me", "The room of Ann: room join")
    await bob.ask("next", "You are not in a room")
