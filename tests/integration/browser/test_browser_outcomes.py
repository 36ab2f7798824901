"""What happened at a table stays on the screen, with its reason, and one gesture acts once."""

import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

HEBREW = "\u05d3\u05e0\u05d4"


async def test_a_win_from_the_queue_stays_and_nobody_is_queued_again(server, visit):
    ann = await visit("Ann")
    await ann.choose("Tic-tac-toe")
    await ann.click("Play now")
    await ann.check_screen(ann.page.get_by_role("link", name="Cancel"))
    bob, cy = await server.telnet("Bob"), await server.telnet("Cy")
    await bob.ask("play tictactoe", "begins")
    await expect(ann.field("Time left")).to_be_visible()
    await ann.click("Cell 1, empty")
    await bob.expect("put X on 1")
    await bob.ask("5", "put O on 5")
    await bob.ask("leave", "back in the lobby")
    await expect(ann.result).to_contain_text(re.compile("You win!.*Bob left"))
    await cy.ask("play tictactoe", "in the queue")

    await ann.page.reload()
    await expect(ann.result).to_contain_text("You win!")
    await ann.check_screen()
    await ann.click("Find another opponent")
    await expect(ann.field("Players")).to_contain_text("Cy")
    bob.close()
    cy.close()


async def test_running_out_of_time_is_said_and_is_there_after_a_reload(server, visit):
    ann, bob = await visit("Ann"), await server.telnet("Bob")
    await ann.choose("Tic-tac-toe")
    await ann.set_table_options(clock=1)
    bob.send(f"join {await ann.invite_code()}")
    await expect(ann.result).to_contain_text("You ran out of time")
    await ann.check_screen()
    await ann.page.reload()
    await expect(ann.result).to_contain_text(re.compile("Bob wins.*ran out of time"))
    bob.close()


async def test_someone_who_was_away_too_long_is_told_on_their_return(server, visit):
    ann, bob = await visit("Ann"), await server.telnet("Bob")
    await ann.choose("Tic-tac-toe")
    await ann.set_table_options(grace=1)
    bob.send(f"join {await ann.invite_code()}")
    await expect(ann.status).to_contain_text("Your turn")
    url = ann.page.url
    await ann.page.goto("about:blank")
    await bob.expect("You win")
    await ann.page.goto(url)
    await expect(ann.result).to_contain_text("You were away for too long")
    bob.close()


async def test_a_removal_asks_first_wins_nothing_and_is_explained(visit):
    ann = await visit("Ann")
    await ann.choose("Tic-tac-toe")
    link = await ann.invite()
    await ann.check_screen()
    bob = await visit(url=link)
    await bob.check_screen(bob.button("Join the table"))
    await bob.enter("Your name", "Bob")
    await expect(ann.status).to_contain_text("Your turn")
    await ann.check_screen(ann.field("Board"))
    await ann.click("Table")
    await ann.check_screen()
    await ann.click("Remove")
    await ann.check_screen(ann.button("Remove them"))
    await ann.click("Remove them")
    await expect(bob.result).to_contain_text("You were removed from the table")
    await expect(ann.result.get_by_role("heading")).to_have_text("Game over")


async def test_a_replay_keeps_the_rematch_and_a_rematch_keeps_the_chat(server, visit):
    ann, bob = await visit("Ann"), await server.telnet(HEBREW)
    await ann.choose("Tic-tac-toe")
    bob.send(f"join {await ann.invite_code()}")
    await ann.enter("Message", "good luck")
    for mine, theirs in [(1, "4"), (2, "5")]:
        await ann.click(f"Cell {mine}, empty")
        await bob.expect(f"put X on {mine}")
        bob.send(theirs)
    await expect(ann.log.get_by_text("put O on 4")).to_have_css("direction", "ltr")
    await expect(ann.log).to_contain_text(f"\u2068{HEBREW}\u2069 put O on 4")
    await ann.click("Leave")
    await expect(ann.button("Leave the game")).to_be_visible()
    await ann.click("Stay")
    await ann.click("Cell 3, empty")

    await ann.click("Replay")
    await expect(ann.button("Step forward")).to_be_visible()
    await ann.check_screen(ann.button("Step forward"))
    await ann.click("Back to the table")
    await ann.click("Play again")
    await bob.expect("would like to play again")
    bob.send("again")
    await expect(ann.button("Cell 3, empty")).to_be_visible()
    await expect(ann.log).to_contain_text("good luck")

    await ann.click("Leave")
    await expect(ann.button("Leave the game")).to_be_visible()
    bob.send("leave")
    await expect(ann.page.get_by_role("dialog")).to_be_hidden()  # its reason has gone
    bob.close()


async def test_a_double_tap_makes_one_table(visit):
    ann = await visit("Ann", fake_clock=True)
    await ann.choose("Tic-tac-toe")
    play = await ann.middle_of(ann.button("Play a bot"))
    async with ann.time_stopped():
        await ann.page.mouse.dblclick(*play)
        await expect(ann.status).to_contain_text("Your turn")
        await ann.page.mouse.click(*play)  # a slow second tap, now on the board
        await ann.enter("Message", "done")
        await expect(ann.log).to_contain_text("done")
        await expect(ann.page.locator(".toast")).to_have_count(0)
    await expect(ann.page.get_by_role("button", name="empty")).to_have_count(9)


async def test_a_control_that_appears_under_the_finger_waits_a_moment(server, visit):
    ann, bob = await visit("Ann", fake_clock=True), await server.telnet("Bob")
    await ann.choose("Tic-tac-toe")
    bob.send(f"join {await ann.invite_code()}")
    await expect(ann.field("Board")).to_be_visible()
    table = ann.page.url
    async with ann.time_stopped() as clock:
        await clock.run_for(600)
        bob.send("leave")
        box = await ann.page.get_by_role("link", name="All games").bounding_box()
        where_the_board_was = box["x"] + 20, box["y"] + 20
        await ann.page.mouse.click(*where_the_board_was)
        assert await ann.page.evaluate("location.href") == table
        await clock.run_for(600)
        await ann.page.mouse.click(*where_the_board_was)
        await expect(ann.result).to_be_hidden()
    bob.close()


async def test_a_wrong_code_stays_in_its_field(visit):
    ann = await visit("Ann")
    await ann.click("History")
    await ann.enter("Table code", "22222222")
    await ann.toasted("There is no table")
    await expect(ann.field("Table code")).to_have_value("22222222")


RECORD_EFFECTS = """
  window.effects = [];
  navigator.vibrate = () => effects.push("vibration");
  navigator.wakeLock.request = async () => {
    effects.push("awake");
    return { release: async () => effects.push("may sleep") };
  };
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (at) {
    if (effects.at(-1) !== "sound") effects.push("sound");
    start.call(this, at);
  };
"""


@pytest.mark.parametrize(
    ("motion", "has_sound", "cues"),
    [
        ("no-preference", True, {"sound", "vibration"}),
        ("reduce", True, {"sound"}),
        ("no-preference", False, set()),
    ],
)
async def test_cues_respect_mute_and_reduced_motion(server, visit, motion, has_sound, cues):
    ann, bob = await visit("Ann", reduced_motion=motion), await server.telnet("Bob")
    await ann.page.evaluate(f"() => {{ {RECORD_EFFECTS} }}")
    await ann.choose("Tic-tac-toe")
    code = await ann.invite_code()
    await ann.click("Table")
    await ann.field("Sound and vibration").set_checked(has_sound)
    await ann.click("Close")
    await bob.ask(f"join {code}", "begins")
    bob.send("leave")
    await expect(ann.result).to_be_visible()
    assert set(await ann.page.evaluate("effects")) == cues | {"awake", "may sleep"}
    bob.close()


async def test_the_screens_around_the_tables_are_accessible(visit):
    ann = await visit()
    await ann.check_screen(ann.field("Your name"))
    await ann.enter("Your name", HEBREW)
    await expect(ann.page.get_by_role("link", name="Taboo")).to_be_visible()
    for path in ("home", "game/taboo", "game/eggdrop", "history", "standings", "club", "me"):
        await ann.page.goto(f"{ann.page.url.partition('#')[0]}#/{path}")
        await expect(ann.page.get_by_text("Loading")).to_have_count(0)
        await ann.check_screen(ann.page.get_by_role("heading", level=1))


async def test_a_stand_ins_moves_are_not_told_as_the_players_own(server, visit):
    ann, bob = await visit("Ann"), await server.telnet("Bob")
    await bob.ask("create tictactoe grace=0", "Waiting")
    code = re.search(r"table (\w{8})", bob.text)[1]
    await ann.page.goto(url := f"{server.url}/#/table/{code}")
    await ann.click("Join the table")
    await bob.expect("begins")
    await ann.page.goto("about:blank")
    await bob.expect("Ann is offline")
    await bob.ask("add bot random for Ann", "standing in")
    await bob.ask("5", "Ann put O")
    await ann.page.goto(url)
    await expect(ann.log).to_contain_text("Ann's stand-in put O")
    bob.close()


async def test_the_home_screen_shows_a_pause_and_then_a_lost_seat(server, visit):
    ann, bob = await visit("Ann"), await server.telnet("Bob")
    await ann.choose("Tic-tac-toe")
    await bob.ask(f"join {await ann.invite_code()}", "begins")
    await ann.click("Home")
    await bob.expect("Ann is offline")
    await bob.ask("pause", "paused")
    home = ann.page.get_by_role("main")
    await expect(home).to_contain_text(re.compile("paused", re.I))
    await bob.ask("kick Ann", "removed")
    await expect(home).not_to_contain_text(re.compile("paused", re.I))
    await ann.page.locator("main a[href^='#/table/']").click()
    await expect(ann.result).to_contain_text("You were removed from the table")
    bob.close()
