"""The main flows in Firefox."""

import pytest
import pytest_asyncio
from firefox import launch_firefox

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def firefox(tmp_path_factory):
    async with launch_firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def ann(firefox, link):
    async with firefox.tab() as tab:
        await tab.goto(link.url)
        await tab.enter("Your name", "Ann")
        yield tab


async def choose(tab, game):
    await tab.click(selector=f"a[href='#/game/{game}']")


async def invite(tab):
    await tab.click("Invite friends")
    return await tab.shows(".share code")


async def has_begun(tab):
    """Waits until the board has taken the invitation's place, so that a click finds it there."""
    await tab.shows(".log", "begins")


async def test_a_game_by_invitation_with_a_lost_move_a_replay_and_a_rematch(server, link, ann):
    bob = await server.telnet("Bob")
    await choose(ann, "tictactoe")
    bob.send(f"join {await invite(ann)}")
    await has_begun(ann)
    await ann.click("Cell 1, empty")
    await bob.expect("put X on 1")
    bob.send("4")
    await ann.shows(".log", "put O on 4")

    link.cut()
    await ann.click("Cell 2, empty")
    await ann.shows(".status", "No connection")
    link.mend()
    await bob.expect("put X on 2")
    bob.send("5")
    await ann.shows(".log", "put O on 5")
    await ann.reload()
    await ann.click("Cell 3, empty")
    await ann.shows(".result", "You win!")

    await ann.click("Replay")
    await ann.click("Step forward")
    await ann.shows(".status", "Ann put X on 1")
    await ann.click("Back to the table")
    await ann.click("Play again")
    bob.send("again")
    await ann.shows(".status", "Waiting for Bob")
    await ann.click("Leave")
    await ann.click("Leave the game")
    await bob.expect("Ann left")
    bob.close()


async def test_a_turn_of_taboo(server, ann):
    await choose(ann, "taboo")
    code = await invite(ann)
    lines = [await server.telnet(name) for name in ("Bob", "Cy", "Dee")]
    for line in lines:
        await line.ask(f"join {code}", "You are on team")
    await ann.click("Start the game")
    await has_begun(ann)
    await ann.click("Start the clock")
    assert await ann.is_above_the_fold(".undo")
    await ann.click("Got it")
    await ann.shows(".log", "That makes 1")
    await ann.click("Undo")
    await ann.shows(".log", "took that back")
    for line in lines:
        line.close()


async def test_a_turn_of_rummy(ann):
    await choose(ann, "rummy")
    await ann.click("Play a bot")
    await has_begun(ann)
    assert await ann.is_above_the_fold(".own")
    await ann.click("Draw")
    await ann.click(selector=".fresh")
    await ann.click("Discard")
    await ann.shows(".log", "You discarded")


async def test_a_cell_of_symbols(ann):
    await choose(ann, "symbols")
    await ann.click("Play a bot")
    await has_begun(ann)
    await ann.click("1A, closed")
    await ann.shows(".status", "Find its twin")


async def test_a_level_of_eggdrop(ann):
    await choose(ann, "eggdrop")
    await ann.click("Play alone")
    await ann.click("Play First roll")
    assert await ann.is_above_the_fold(".controls")
    await ann.click("Tilt right")
    await ann.shows(".result", "Solved!")
    await ann.click("Next level")
    await ann.shows(".eggdrop h3", "Corner")
