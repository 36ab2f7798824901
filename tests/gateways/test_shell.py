"""What a typed line means, on a server in this process."""

import pytest
from memory_terminal import Terminal

from gamenight import InvalidMove
from gamenight.games.tictactoe import Mark, TicTacToe
from gamenight.games.tictactoe.text import TicTacToeText
from gamenight.protocol.table import decoded


@pytest.fixture
async def sit(cluster):
    """Seats Ann, the host, and the others at a new table, and returns their terminals."""
    terminals = []

    async def sit(game, *others):
        for name in ("Ann", *others):
            terminals.append(Terminal(cluster))
            await terminals[-1].ask(name, "Hello")
        await terminals[0].ask(f"create {game}", "Others can sit down")
        for terminal in terminals[1:]:
            await terminal.ask(f"join {terminals[0].shell.session.feed.code}", "rejoin code")
        return terminals

    yield sit
    for terminal in terminals:
        terminal.shell.end_input()
        await terminal.running


class GreedyText(TicTacToeText):
    """Has words that the terminal has too, and one move that it does not list."""

    words = ("mute", "list", "add")

    def parse(self, line, view, scene):
        cells = {"mute Bob": 0, "list": 1, "mate": 2, "add 1": 3}
        if line not in cells:
            raise InvalidMove("That is no move.")
        return Mark(cells[line])


async def test_a_host_mutes_and_unmutes(sit):
    ann, bob = await sit("tictactoe", "Bob")
    await ann.ask("mute", "Type it like this: mute NAME")
    await bob.ask("mute Ann", "Only the host, Ann, can mute or unmute a player.")
    await ann.ask("mute bob", "Bob got muted.")
    await bob.expect("You got muted.")
    await bob.ask("say hello?", "You are muted at this table.")
    await bob.ask("who", "Ann (host), Bob (muted)")
    await ann.ask("unmute Bob", "Bob can chat again.")
    await bob.ask("say thanks", "<Bob> thanks")


async def test_a_games_words_win_and_commands_then_take_a_slash(sit, monkeypatch):
    monkeypatch.setattr(TicTacToe, "text", GreedyText())
    ann, bob = await sit("tictactoe", "Bob")
    await ann.expect("Your turn")
    await ann.ask("help", "/mute NAME")
    await ann.ask("mute Bob", "Waiting for Bob")
    await bob.expect("Your turn")
    await bob.ask("list", "Waiting for Ann")
    latest = bob.shell.session.feed.latest
    assert decoded(latest.view)["cells"][:2] == ["X", "O"] and not latest.table.players[1].muted
    await ann.ask("/mute Bob", "Bob got muted.")
    await bob.ask("/list", "tictactoe")
    await ann.ask("add 1", "Waiting for Bob")


async def test_a_move_that_resembles_a_hosts_command_is_played(sit, monkeypatch):
    monkeypatch.setattr(GreedyText, "words", ())
    monkeypatch.setattr(TicTacToe, "text", GreedyText())
    ann, _ = await sit("tictactoe", "Bob")
    await ann.expect("Your turn")
    await ann.ask("pauze", "Did you mean 'pause'?")
    await ann.ask("mate", "Waiting for Bob")


async def test_start_in_the_waiting_room_starts_a_game_that_has_that_word_too(sit):
    ann, *_ = await sit("taboo", "Bob", "Cy", "Dee")
    await ann.ask("start", "Taboo begins")
