import signal

import pytest

pytestmark = pytest.mark.shared_server


async def test_play_remembers_its_seat_and_shows_what_was_missed(server):
    bob = await server.telnet("Bob")
    async with server.command("play", "tictactoe", "--name=Ann") as ann:
        await ann.expect("You are in the queue")
        await bob.ask("play tictactoe", "begins")
        await ann.expect("Your turn")
        await ann.ask("5", "Waiting for Bob")
        ann.process.send_signal(signal.SIGINT)
        await bob.expect("Ann is offline")
    await bob.ask("1", "You put O on 1")
    await bob.ask("say hurry up", "<Bob>")

    async with server.command("play") as ann:
        await ann.expect(r"Bob put O on 1\.\n<Bob> hurry up[\s\S]*Your turn")
        assert "put X on 5" not in ann.text
        async with server.command("play") as second:
            await second.expect(r"Ann has a seat in tictactoe: rejoin[\s\S]*Enter your name")
        await ann.ask("quit", "Goodbye")
    await bob.expect("You win")
    await bob.ask("quit", "Goodbye")

    async with server.command("play") as ann:
        await ann.expect("Enter your name")
        assert "seat" not in ann.text
