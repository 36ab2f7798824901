import asyncio
import json
import re

import pytest
from harness import REJOIN_CODE

from gamenight import connect

pytestmark = pytest.mark.shared_server


async def paired(server, game, first="Ann", second="Bob"):
    ann, bob = await server.telnet(first), await server.telnet(second)
    await ann.ask(f"play {game}", "You are in the queue")
    bob.send(f"play {game}")
    code = (await ann.expect(r"table (\w{8})"))[1]
    await bob.expect(f"table {code}")
    return ann, bob, code


async def play(*moves):
    for player, cell in moves:
        await player.expect("Your turn")
        await player.ask(cell, f"You put . on {cell}")


async def test_tictactoe_with_a_spectator_who_comes_midway(server):
    ann, bob, code = await paired(server, "tictactoe")
    await play((ann, "1"), (bob, "4"))
    async with server.command("watch", code.lower()) as watcher:
        await watcher.expect(r"X \S 2 \S 3[\s\S]*O \S 5 \S 6[\s\S]*Waiting for Ann")
        await play((ann, "2"), (bob, "5"), (ann, "3"))
        await ann.expect("You win: three in a row")
        await bob.expect("Ann wins: three in a row")
        await watcher.expect("Ann put X on 3[\\s\\S]*Ann wins: three in a row")
        assert await watcher.process.wait() == 0


async def test_symbols_with_a_spectator_who_comes_midway(server):
    ann, bob, code = await paired(server, "symbols")
    closed = [f"{row}{column}" for row in "1234" for column in "ABCDEF"]
    known, scores, turn = {}, [0, 0], 0

    async def open_cell(player, cell):
        known[cell] = (await player.ask(cell.lower(), f"You opened {cell}: (\\S)"))[1]

    async def take_turn():
        nonlocal turn
        player = (ann, bob)[turn]
        await player.expect("Your turn: type a cell")
        seen = [known.get(cell) for cell in closed]
        first = min(closed, key=lambda c: (c not in known or seen.count(known[c]) < 2, c in known))
        await open_cell(player, first)
        others = [cell for cell in closed if cell != first]
        second = min(others, key=lambda cell: (known.get(cell) != known[first], cell in known))
        await open_cell(player, second)
        if known[first] == known[second]:
            closed.remove(first), closed.remove(second)
            scores[turn] += 1
        else:
            turn = 1 - turn

    await take_turn()
    async with server.command("watch", code, "--json") as watcher:
        await watcher.expect("\n")
        while max(scores) < 7 and closed:
            await take_turn()
        updates = [json.loads(line) for line in (await watcher.rest()).splitlines()]

    result = updates[-1]["table"]["result"]
    assert result["scores"] == scores
    assert len(updates[0]["view"]["symbols"]) == 2
    assert [u["seq"] for u in updates] == list(range(updates[0]["seq"], updates[-1]["seq"] + 1))
    for player in (ann, bob):
        await player.expect(f"(wins?|draw): {result['reason']}")


async def test_watching_everything_shows_listed_tables_only(server):
    async with connect(server.bus) as client:
        early = await client.create("tictactoe", "Early")
        async with server.command("watch", "--json") as watcher:
            await watcher.expect(early.code)
            hidden = await client.create("tictactoe", "Hidden", listed=False)
            late = await client.create("tictactoe", "Late")
            await hidden.act({"cell": 0})
            await late.act({"cell": 8})
            await watcher.expect(f'{late.code}.*"cell":8')
        assert hidden.code not in watcher.text
        assert hidden.code not in [table.code for table in await client.tables()]


async def test_a_rematch_takes_one_key_and_swaps_the_marks(server):
    ann, bob, code = await paired(server, "tictactoe")
    await play((ann, "1"), (bob, "4"), (ann, "2"), (bob, "5"), (ann, "3"))
    await ann.expect("Play again")
    await ann.ask("y", "Waiting for Bob to play again")
    await bob.expect("Ann would like to play again")
    assert (await bob.ask("y", r"table (\w{8})"))[1] != code
    await play((bob, "5"))
    await ann.expect("Bob put X on 5")


async def test_who_is_left_goes_back_to_the_queue(server):
    ann, bob, _ = await paired(server, "tictactoe")
    await play((ann, "1"), (bob, "4"))
    await bob.ask("quit", "Goodbye")
    await ann.expect("You win: Bob left[\\s\\S]*Waiting for an opponent")
    cy = await server.telnet("Cy")
    await cy.ask("play tictactoe", "begins: Ann and Cy")


async def test_a_dropped_line_is_announced_and_resumes_with_the_rejoin_code(server):
    ann, bob, _ = await paired(server, "tictactoe")
    await play((ann, "5"))
    token = (await bob.expect(REJOIN_CODE))[0]
    bob.close()
    await ann.expect("Bob is offline. Waiting up to 30 s")
    bob = await server.telnet()
    await bob.ask(token.lower(), r"4 \| X \| 6")
    await ann.expect("Bob is back")
    await play((bob, "1"))

    newer = await server.telnet("Whoever")
    await newer.ask(f"rejoin {token}", r"O \| 2 \| 3")
    await bob.expect("taken over by another connection")


async def test_a_seat_is_given_up_after_the_grace(server):
    ann, bob = await server.telnet("Ann"), await server.telnet("Bob")
    code = (await ann.ask("create tictactoe grace=1", r"join (\w{8})"))[1]
    await bob.ask(f"join {code}", "begins")
    bob.close()
    await ann.expect("Bob did not come back[\\s\\S]*You win")


async def test_nobody_is_paired_with_themselves_or_with_someone_who_has_gone(server):
    gone, ann, twin = [await server.telnet(name) for name in ("Gone", "Ann", "ＡＮＮ")]
    await gone.ask("play tictactoe", "You are in the queue")
    gone.writer.write_eof()
    await gone.rest()
    await ann.ask("play tictactoe", "You are in the queue")
    await twin.ask("play tictactoe", "Another ＡＮＮ is waiting")
    await twin.ask("name Dee", "begins: Ann and Dee")


async def test_200_clients_are_paired_in_arrival_order(server):
    players = await asyncio.gather(*(server.telnet(f"p{number}") for number in range(200)))
    for player in players:
        await player.ask("play tictactoe", "You are in the queue|table")
    for number, player in enumerate(players):
        first = number - number % 2
        await player.expect(f"begins: p{first} and p{first + 1}\\.")
    assert len({re.search(r"table (\w{8})", player.text)[1] for player in players}) == 100
    assert server.status()["players"] >= 200
