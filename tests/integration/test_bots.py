import asyncio
import json
import os
import re
import signal
from pathlib import Path

import pytest
from harness import gamenight

from gamenight import Bot, Forfeit, RandomBot, autoplay, connect, events

pytestmark = pytest.mark.shared_server

THRIFTY = f"{Path(__file__).parents[2]}/examples/rummy_strategy.py:Thrifty"


async def test_a_deal_between_telnet_a_house_bot_and_an_outside_bot(server):
    ann = await server.telnet("Ann")
    code = (await ann.ask("create rummy seats=3 deals=1 call=false", r"join (\w{8})"))[1]
    await ann.ask("add bot expert", "expert-bot sat down")
    arguments = ["rummy", "--strategy", THRIFTY, "--join", code, "--name", "Outsider"]
    async with server.command("bot", *arguments, "--bot-pace=0") as outsider:
        while (await ann.expect(r"Your turn|Play again"))[0] == "Your turn":
            card = (await ann.ask("draw", r"You drew (?:the )?(\w+)"))[1]
            await ann.ask(f"discard {card}", "You discarded")
        await outsider.expect("Outsider (won|did not win)")
        assert await outsider.process.wait() == 0
    assert "expert-bot discarded" in ann.text and "Outsider discarded" in ann.text
    assert not re.search(r"(expert-bot|Outsider) drew (the )?(10|\w)[hdcs]\b", ann.text)


async def test_someone_alone_in_a_queue_is_offered_a_bot(server):
    ann = await server.telnet("Ann")
    await ann.ask("play tictactoe", "'add bot'")
    await ann.ask("add bot perfect", "begins: Ann and perfect-bot")
    await ann.ask("1", "perfect-bot put O on 5")
    await ann.ask("leave", "back in the lobby")
    await ann.ask("play tictactoe vs nobody", "no bot called nobody: try random")


@pytest.mark.parametrize(
    ("game", "options", "strategy"),
    [("rummy", {"deals": 1}, "master"), ("symbols", {"rows": 2, "cols": 3}, "mcts")],
)
async def test_a_house_bot_that_counts_plays_a_game_out(server, game, options, strategy):
    async with connect(server.bus) as client:
        seat = await client.create(game, "Ann", {**options, "seats": 2})
        await seat.add_bot(strategy)
        result = (await autoplay(seat, RandomBot)).table.result
    assert result.scores and not result.forfeit


async def test_a_bot_agrees_to_a_rematch(server):
    async with connect(server.bus) as client:
        seat = await client.create("tictactoe", "Ann")
        await seat.add_bot("random")
        await autoplay(seat, RandomBot)
        again = await seat.rematch()
        assert [player.name for player in again.latest.table.players] == ["random-bot", "Ann"]
        assert (await autoplay(again, RandomBot)).table.result


async def test_the_host_hands_an_abandoned_seat_to_a_bot_until_its_owner_returns(server):
    async with connect(server.bus) as client:
        ann = await server.telnet("Ann")
        code = (await ann.ask("create tictactoe", r"join (\w{8})"))[1]
        bob = await client.join(code, "Bob")
        await ann.ask("add bot for bob", "Bob is still here")
        bob.close()
        await ann.expect("Bob is offline")
        await ann.ask("add bot perfect for bob", "standing in for Bob")
        await ann.ask("1", "Bob put O on 5")
        bob = await client.rejoin(bob.token)
        await ann.expect("Bob is back")
        await ann.ask("2", "Waiting for Bob")
        await anext(update async for update in bob if update.my_turn)
        await bob.act({"cell": 8})
        await ann.expect("Bob put O on 9")


async def test_house_bots_resume_after_their_service_is_killed(server):
    ann = await server.telnet("Ann")
    await ann.ask("play tictactoe vs perfect", "Your turn")
    await ann.ask("1", "put O on 5")
    os.kill(*server.pids("bots"), signal.SIGKILL)
    await ann.ask("2", "put O on 3")


class Raises(Bot):
    def move(self, view, moves):
        raise KeyError("oops")


class Hangs(Bot):
    def move(self, view, moves):
        while True:
            pass


class Cheats(Bot):
    def move(self, view, moves):
        return {"cell": 99}


@pytest.mark.parametrize(
    ("strategy", "cause", "detail"),
    [(Raises, "raised", "oops"), (Hangs, "hung", "in move"), (Cheats, "illegal", "no such cell")],
)
async def test_a_bad_bot_forfeits_and_holds_up_no_other_table(server, strategy, cause, detail):
    async with connect(server.bus) as client:
        bad = await client.create("tictactoe", "Bad")
        opponent = await client.join(bad.code, "Good")
        other = await client.create("tictactoe", "Other")
        await other.add_bot("random")
        lost, finished = await asyncio.gather(
            autoplay(bad, strategy, move_limit_s=1),
            autoplay(other, RandomBot),
            return_exceptions=True,
        )
        assert isinstance(lost, Forfeit) and lost.cause == cause and detail in lost.details
        assert not finished.table.result.forfeit
        heard = [event async for update in opponent for event in update.events]
        assert any(isinstance(event, events.Said) and "forfeits" in event.text for event in heard)
        assert opponent.latest.table.result.winners == [1]


async def test_two_bot_processes_meet_in_the_queue(server):
    bot = ["bot", "symbols", "--strategy=perfect", "--games=2", "--bot-pace=0"]
    async with server.command(*bot) as one, server.command(*bot) as two:
        said = [await one.rest(), await two.rest()]
    tables = [re.findall(r"at table (\w+)", text) for text in said]
    assert tables[0] == tables[1] and len(set(tables[0])) == 2


def test_a_battle_on_the_bus(server):
    strategies = f"--strategies=nop,{THRIFTY}"
    done = gamenight("battle", strategies, "--games=6", "--json", "--bus", server.bus)
    report = json.loads(done.stdout)
    assert report["games"] == 6 and report["wins"][THRIFTY] >= 5
    assert not any(report["forfeits"].values())
