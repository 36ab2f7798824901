"""Each game on a small phone: what fits, what stays on the screen, and what one gesture does."""

import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def taboo_table(server, visit, **options):
    """Ann gives the clues to Cy, who is at a terminal. Bob observes, since Dee has dropped."""
    ann = await visit("Ann", fake_clock=True)
    await ann.choose("Taboo", **options)
    code = await ann.invite_code()
    bob = await visit("Bob", f"{server.url}/?join={code}", fake_clock=True)
    await expect(ann.field("Team B")).to_contain_text("Bob")
    cy, dee = await server.telnet("Cy"), await server.telnet("Dee")
    for line in (cy, dee):
        await line.ask(f"join {code}", "You are on team")
    dee.close()
    await expect(ann.field("Team B")).to_contain_text("Dee (offline)")
    return ann, bob, cy


async def test_taboo_settles_one_card_for_a_gesture_and_can_undo_it(server, visit):
    ann, bob, cy = await taboo_table(server, visit, seconds=600)
    await ann.check_screen(ann.button("Start the game"))
    await ann.click("Start the game")
    await ann.check_screen(ann.button("Start the clock"))
    await ann.click("Start the clock")
    card, undo = ann.page.locator(".word-card"), ann.page.get_by_role("button", name="Undo")
    await ann.check_screen(card, ann.button("Got it"), ann.button("Skip"), undo)
    await bob.check_screen(bob.page.locator(".word-card"), bob.button("Buzz"))
    word = await card.locator("h2").text_content()

    got_it = await ann.middle_of(ann.button("Got it"))
    async with ann.time_stopped():
        await ann.page.mouse.click(*got_it)
        await expect(ann.log).to_contain_text("That makes 1")
        await ann.page.mouse.click(*got_it)
    await expect(undo).to_contain_text(word)
    await undo.click()
    await expect(card.locator("h2")).to_have_text(word)
    await expect(ann.page.locator(".clock")).to_contain_text("0 this turn")

    async with ann.next_taboo_card():
        await ann.click("Skip")
    await expect(undo).to_contain_text(f"→ {word}")
    async with ann.next_taboo_card():
        await ann.page.keyboard.down("Enter")
    await expect(undo).to_contain_text("✓")
    for _ in range(5):
        await ann.page.keyboard.down("Enter")
    await ann.page.keyboard.up("Enter")
    await ann.press("S")
    await expect(ann.log.get_by_text("You skipped a card")).to_have_count(2)
    await expect(ann.page.locator(".clock")).to_contain_text("1 this turn")

    async with ann.time_stopped() as clock:
        await clock.run_for(1)
        cy.send("/leave")
        await expect(ann.status).to_contain_text("The game is paused")
        # The host's buttons have moved to where Got it was, and wait a moment.
        await expect(ann.page.locator(".team button[data-new]")).not_to_have_count(0)
    cy.close()


async def test_typed_taboo_keeps_the_keyboard_on_the_clue(server, visit):
    ann, _, cy = await taboo_table(server, visit, seconds=600, mode="typed")
    await ann.click("Start the game")
    await ann.click("Start the clock")
    await expect(ann.field("Your clue")).to_be_focused()
    for number in range(8):
        await cy.ask(f"zzz {number}", "You guessed")
    await ann.check_screen(
        ann.page.locator(".word-card"), ann.field("Your clue"), ann.button("Skip")
    )
    async with ann.next_taboo_card():
        await ann.click("Skip")
    await cy.expect("Ann skipped a card")
    await expect(ann.field("Clues and guesses")).to_contain_text("skipped")
    await ann.page.keyboard.type("qqq zzz qqq\n")
    await cy.expect("Clue from Ann: qqq zzz qqq")
    await expect(ann.log.get_by_text("You skipped a card")).to_have_count(1)
    cy.close()


async def test_taboo_pauses_for_a_team_of_one_and_its_result_stays(server, visit):
    ann, bob, cy = await taboo_table(server, visit, seconds=1, rounds=1)
    await ann.enter("Message", "good luck")
    await ann.click("Start the game")
    await ann.click("Start the clock")
    await bob.check_screen(bob.button("Score 0"))
    await bob.click("One point more")
    await bob.click("Score 1")

    await expect(ann.page.locator(".notice")).to_contain_text("Team B has nobody to guess")
    await expect(ann.status).to_contain_text("The game is paused")
    await bob.check_screen(bob.button("Start anyway"))
    await ann.click("End the game")
    await ann.click("End it")
    await expect(bob.button("Next game")).to_be_visible()

    await bob.page.reload()
    await expect(bob.result).to_contain_text("Team B was short of players")
    await expect(bob.page.locator(".played")).to_contain_text("unfinished")
    await bob.check_screen(bob.button("Next game"))
    await bob.click("Replay")
    await bob.click("Last step")
    await expect(bob.result).to_contain_text("short of players")
    await bob.click("Back to the table")
    await bob.click("Next game")
    await expect(bob.field("Team B")).to_contain_text("Bob (you)")
    await expect(bob.log).to_contain_text("good luck")
    cy.close()


async def test_a_taboo_result_waits_for_someone_who_was_away(server, visit):
    ann, bob, cy = await taboo_table(server, visit)
    await ann.click("Start the game")
    await expect(bob.status).to_contain_text("Waiting for Ann")
    url = bob.page.url
    await bob.page.goto("about:blank")
    await ann.click("End the game")
    await ann.click("End it")
    await expect(ann.button("Next game")).to_be_visible()

    await bob.page.goto(url)
    await bob.click("Join the table")
    await expect(bob.result).to_contain_text("Team B was short of players")
    cy.close()


async def discard_last(player):
    hand = player.field("Your hand").get_by_role("button")
    await player.click("Draw")
    await expect(player.status).to_contain_text("discard")
    await hand.last.press("Enter")
    await player.click("Discard")
    await expect(player.button("Discard").and_(player.page.locator(":enabled"))).to_have_count(0)


async def test_rummy_fits_the_hand_and_keeps_a_deals_scores(visit):
    ann = await visit("Ann")
    await ann.choose("Rummy 500")
    await ann.field(re.compile("^Call")).uncheck()
    await ann.field("Bot").select_option("expert")
    await ann.field("Number of bots").select_option("3")
    await ann.click("Play a bot")
    hand, scores = ann.field("Your hand"), ann.field("Scores")
    await ann.check_screen(hand, ann.button("Draw"), ann.field("Pile"))
    box = await hand.get_by_role("button").first.bounding_box()
    assert min(box["width"], box["height"]) >= 44

    await ann.click("Draw")
    await expect(ann.status).to_contain_text("discard")
    for index in (0, -1):
        await hand.get_by_role("button").nth(index).press("Enter")
    await ann.click("Lay off")
    await expect(ann.page.locator(".toast")).to_have_text(re.compile(r"^\w+[♠♥♣♦].* fits no meld"))
    await hand.get_by_role("button").first.press("Enter")
    await ann.click("Discard")

    while True:
        await expect(ann.button("Draw")).to_be_visible()
        if await scores.count():
            break
        await discard_last(ann)
    await ann.page.reload()
    await expect(scores).to_contain_text("Deal 1 is over")
    await ann.check_screen(scores, hand, ann.button("Draw"))
    await ann.click("Hide")
    await expect(scores).to_be_hidden()


async def test_a_call_of_rummy_covers_nothing(server, visit):
    ann = await visit("Ann")
    await ann.choose("Rummy 500")
    await ann.field("Bot").select_option("nop")
    await ann.click("Play a bot")
    call = ann.page.get_by_role("button", name="Rummy!").first

    # Nobody melds, so a meld is soon in the pile.
    while True:
        await expect(ann.button("Draw")).to_be_visible()
        if await call.count():
            break
        await discard_last(ann)
    await ann.check_screen(call, ann.field("Your hand"), ann.button("Draw"))
    stock = ann.page.get_by_role("button", name="Stock")
    before = await stock.bounding_box()
    assert (await call.bounding_box())["y"] < before["y"]
    await call.dblclick()
    await expect(ann.page.get_by_role("button", name="Meld:")).to_have_count(1)
    await expect(ann.button("Draw")).to_be_visible()


async def solve(player):
    """Follows the hints."""
    hinted = player.page.locator(".arrow.primary")
    while True:
        await expect(player.result.or_(player.status.get_by_text("Swipe"))).to_be_visible()
        if await player.result.count():
            return
        await player.click("Hint")
        await hinted.click()
        await expect(hinted).to_have_count(0)


async def test_eggdrop_keeps_bests_and_offers_the_next_level(visit):
    ann = await visit("Ann")
    await ann.choose("Eggdrop")
    await ann.click("Play alone")
    levels, title = ann.page.locator(".level"), ann.page.locator(".eggdrop h3")
    await ann.check_screen(levels.first)
    first, second = (await levels.locator("strong").all_text_contents())[:2]
    await ann.click(f"Play {first}")
    await ann.check_screen(ann.page.locator(".tray"), ann.button("Tilt down"), ann.button("Done"))
    await solve(ann)
    await expect(ann.result).to_contain_text("Solved!")
    await expect(ann.log).not_to_contain_text(re.compile(r"\([lrfb]\)"))
    await ann.check_screen(ann.button("Next level"))

    await ann.click("Next level")
    await expect(title).to_have_text(second)
    await solve(ann)
    await ann.click("Play again")
    await expect(ann.page.get_by_text("You have solved 2 of")).to_be_visible()
    await expect(levels.first).to_contain_text(re.compile("Solved.*Your best"))
    await ann.check_screen()
    await levels.nth(23).click()
    await ann.check_screen(ann.page.locator(".tray"), ann.button("Tilt down"), ann.button("Done"))


async def test_a_race_marks_a_leaver_and_calls_a_tie_a_tie(server, visit):
    ann = await visit("Ann")
    await ann.choose("Eggdrop")
    code = await ann.invite_code()
    bob, cy = await server.telnet("Bob"), await server.telnet("Cy")
    for line in (bob, cy):
        line.send(f"join {code}")
    await expect(ann.field("Players").get_by_role("listitem")).to_have_count(3)
    await ann.click("Start the game")
    await ann.page.locator(".level").nth(23).click()
    await ann.check_screen(ann.page.locator(".tray"), ann.button("Tilt down"), ann.button("Done"))
    await cy.expect("The race is on")
    cy.send("leave")
    await expect(ann.field("Players")).to_contain_text("left")
    await bob.expect("The race is on")
    bob.send("l\r\ndone")

    await ann.click("Tilt left")
    await ann.click("Done")
    await ann.click("Stop")
    await expect(ann.result).to_contain_text("You tie for first place")
    await expect(ann.field("Scores").get_by_role("row").last).to_contain_text("Cy (left)")
    await ann.check_screen()
    bob.close()
    cy.close()


@pytest.mark.parametrize(("cols", "is_too_wide"), [(6, False), (12, True)])
async def test_a_grid_of_symbols_says_when_it_has_more_columns(visit, cols, is_too_wide):
    ann = await visit("Ann")
    await ann.choose("Match Symbols", cols=cols)
    await ann.click("Play a bot")
    await ann.check_screen(ann.button("4F, closed"))
    await expect(ann.page.get_by_text("scroll sideways")).to_have_count(int(is_too_wide))
    assert (await ann.button("4F, closed").bounding_box())["width"] >= 44


async def test_eggdrop_counts_down_the_time_to_undo(visit):
    ann = await visit("Ann")
    await ann.choose("Eggdrop")
    await ann.click("Play alone")
    await ann.click("Play First roll")
    for direction in ("up", "down", "left"):  # all its moves, and none of them of use
        await ann.click(f"Tilt {direction}")
    await expect(ann.status).to_contain_text("Undo, restart")
    await expect(ann.field("Time left")).to_have_text(re.compile(r"0:\d\d"))
