"""The browser client on a phone's screen. One module, so that one server and one Chromium do."""

import re

import pytest
from playwright.async_api import expect

from gamenight.bus.data_dir import DataDir
from gamenight.client.requester import open_requester
from gamenight.protocol.table import Retry, SetAside

pytestmark = pytest.mark.asyncio(loop_scope="module")

MARKUP = "<script>x</script>"


async def test_tictactoe_against_a_telnet_player_with_a_reload_and_a_rematch(server, visit):
    bob = await server.telnet("Bob")
    ann = await visit(MARKUP)
    await ann.choose("Tic-tac-toe")
    link = await ann.invite()
    bob.send(f"join {link.rpartition('=')[2]}")
    await expect(ann.page).to_have_title(re.compile("Your turn"))
    await ann.click("Cell 1, empty")
    await bob.expect("Your turn")
    await expect(ann.page).not_to_have_title(re.compile("Your turn"))
    bob.send("say <b>hi</b>")
    bob.send("5")
    await expect(ann.button("Cell 5, O")).to_be_visible()

    await ann.page.reload()
    await expect(ann.log).to_contain_text("Bob <b>hi</b>")
    await expect(ann.field("Players")).to_contain_text(MARKUP)
    await ann.click("Cell 2, empty")
    await bob.expect("put X on 2")
    await ann.enter("Message", "your go")
    await bob.expect("your go")
    bob.send("4")
    await ann.click("Cell 3, empty")
    await expect(ann.result).to_contain_text("You win!")

    await ann.click("Play again")
    await bob.expect("would like to play again")
    bob.send("again")
    await expect(ann.button("Cell 3, empty")).to_be_visible()
    await ann.click("Leave")
    await ann.click("Leave the game")
    await bob.expect("You win")
    bob.close()


async def test_symbols_by_invitation_with_a_spectator(visit):
    ann = await visit("Ann")
    await ann.choose("Match Symbols", rows=1, cols=4)
    link = await ann.invite()
    cy = await visit("Cy")
    await cy.click("Watch")
    bob = await visit("Bob", link)

    async def turn_up(player, cell):
        await player.click(f"{cell}, closed")
        await expect(ann.log).to_contain_text(f"opened {cell}")
        return re.findall(f"opened {cell}: (.)", await ann.log.text_content())[0]

    if await turn_up(ann, "1A") == await turn_up(ann, "1B"):
        winner, cells = ann, ["1C", "1D"]
    else:
        await expect(cy.page.locator(".missed")).to_have_count(2)
        first = re.findall("opened 1A: (.)", await ann.log.text_content())[0]
        third = await turn_up(bob, "1C")
        winner, cells = bob, ["1A", "1B", "1D"] if third == first else ["1B", "1A", "1D"]
    for cell in cells:
        tile = winner.page.get_by_role("button", name=cell)
        await tile.click()
        await expect(tile).to_be_disabled()
    await expect(winner.result).to_contain_text("You win!")
    await expect(cy.result).to_contain_text("wins")


async def test_a_deal_of_rummy(visit):
    ann = await visit("Ann")
    await ann.choose("Rummy 500", deals=1)
    await ann.field(re.compile("^Call")).uncheck()
    await ann.field("Bot").select_option("expert")
    await ann.field("Number of bots").select_option("3")
    await ann.click("Play a bot")
    hand = ann.field("Your hand").get_by_role("button")

    await ann.click("Sort by rank")
    ranks = await hand.evaluate_all("cards => cards.map(card => card.ariaLabel.split(' ')[0])")
    order = ["ace", *map(str, range(2, 11)), "jack", "queen", "king"]
    assert ranks == sorted(ranks, key=order.index)
    assert await ann.fits_the_screen()

    while True:
        await expect(ann.button("Draw").or_(ann.result)).to_be_visible()
        if await ann.result.count():
            break
        await ann.click("Draw")
        await expect(ann.status).to_contain_text("discard")
        card = await hand.last.get_attribute("aria-label")
        await hand.last.click()
        await ann.click("Discard")
        await expect(hand.and_(ann.button(card))).to_have_count(0)
    await expect(ann.page.get_by_role("row")).to_have_count(5)


async def test_rummy_melds_what_it_takes_from_the_pile(visit):
    ann = await visit("Ann")
    await ann.choose("Rummy 500")
    await ann.field(re.compile("^Call")).uncheck()
    await ann.field("Bot").select_option("nop")
    await ann.click("Play a bot")
    hand = ann.field("Your hand").get_by_role("button")
    pile = ann.field("Pile").get_by_role("button")

    async def names(cards):
        return await cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")

    # Nobody melds, so three of a rank are soon among the hand and the pile.
    while True:
        await expect(ann.button("Draw")).to_be_visible()
        held, lying = await names(hand), await names(pile)
        sets = [
            [card for card in lying[depth:] + held if card.split()[0] == deepest.split()[0]][:3]
            for depth, deepest in enumerate(lying)
        ]
        if meld := next((cards for cards in sets if len(cards) == 3), None):
            break
        await ann.click("Draw")
        await ann.page.locator(".fresh").press("Enter")
        await ann.click("Discard")

    await ann.button(meld[0]).press("Enter")
    await ann.page.get_by_role("button", name="Take").click()
    await expect(ann.status).to_contain_text("that you took")
    await ann.button(meld[0]).press("Enter")
    await ann.click("Discard")
    await expect(ann.page.get_by_role("alert")).to_contain_text("You owe a play")
    for card in meld[1:]:
        await ann.button(card).press("Enter")
    await ann.click("Meld")
    await expect(ann.page.get_by_role("button", name="Meld:").locator(".card")).to_have_count(3)


async def start_taboo(server, ann, visit):
    """The other two drop, which leaves both roles to Ann and Bob."""
    link = await ann.invite()
    bob = await visit("Bob", link)
    await expect(ann.field("Team B")).to_contain_text("Bob")
    lines = [await server.telnet(name) for name in ("Cy", "Dee")]
    for line in lines:
        await line.ask(f"join {link.rpartition('=')[2]}", "You are on team")
    for line in lines:
        line.close()
    await expect(ann.page.locator(".team .offline")).to_have_count(2)
    await ann.click("Start the game")
    await ann.click("Start anyway")
    return bob


async def test_a_turn_of_taboo_with_a_pasted_deck(server, visit):
    ann = await visit("Ann")
    await ann.choose("Taboo", seconds=600)
    await ann.bring("deck", "\n".join(f"{MARKUP} {n},<b>one</b>,two,three" for n in "abcdefgh"))
    await expect(ann.page.get_by_role("dialog")).to_contain_text(f"{MARKUP} a <b>one</b>, two")
    await ann.click("Use this deck")
    bob = await start_taboo(server, ann, visit)

    await expect(bob.page.locator(".word-card")).to_contain_text(MARKUP)
    async with ann.next_taboo_card(), bob.next_taboo_card():
        await ann.click("Got it")
    await expect(ann.log).to_contain_text("That makes 1")
    async with bob.next_taboo_card():
        await ann.press("s")
    await expect(bob.log).to_contain_text("Ann skipped a card")
    await bob.click("Buzz")
    await expect(ann.log).to_contain_text("Bob voided the card")


async def test_a_game_of_taboo_is_scored_by_its_observers(server, visit):
    ann = await visit("Ann")
    await ann.choose("Taboo", rounds=1, seconds=1)
    bob = await start_taboo(server, ann, visit)
    await bob.click("One point more")
    await bob.click("Score 1")
    await bob.click("Start anyway")
    await ann.click("Score 0")
    await expect(bob.result).to_contain_text("1 to 0 for team A")


async def test_eggdrop_on_a_pasted_level_by_button_key_and_swipe(visit):
    ann = await visit("Ann")
    await ann.choose("Eggdrop")
    await ann.bring("level", "2\n5\n0.x\n#O.")
    await expect(ann.page.get_by_role("dialog")).to_contain_text("line 3, column 3")
    await ann.field("Or paste it").fill("2\n5\n0..\n#O.")
    await ann.click("Read it")
    await ann.click("Use this level")
    await ann.click("Play alone")
    tray = ann.page.get_by_role("img", name="Tray")

    await ann.click("Tilt left")
    await ann.click("Undo")
    await ann.click("Tilt right")
    await expect(tray).to_have_accessible_name(re.compile("Eggs: 1 3"))
    await ann.press("ArrowDown")
    await expect(tray).to_have_accessible_name(re.compile("Eggs: 2 3"))
    await tray.drag_to(tray, target_position={"x": 10, "y": 70})
    await expect(ann.result).to_contain_text("13 points")


async def test_a_seats_link_opens_it_on_a_device_with_no_player(visit):
    ann = await visit("Ann")
    await ann.choose("Tic-tac-toe")
    await ann.click("Play a bot")
    await ann.click("Table")
    link = await ann.field("Link to your seat").input_value()
    await ann.click("Close")

    phone = await visit(url=link)
    await phone.click("Cell 5, empty")
    assert link.rpartition("/")[2] not in phone.page.url
    await expect(ann.button("Cell 5, X")).to_be_visible()


async def test_a_game_without_a_view_is_played_from_its_text_and_moves(server, visit):
    bob = await server.telnet("Bob")
    ann = await visit("Ann")
    await ann.page.route(
        "**/tictactoe/view.js", lambda route: route.fulfill(content_type="text/javascript")
    )
    await expect(ann.page.get_by_role("link", name="Tic-tac-toe")).to_be_visible()
    await ann.page.reload()
    await ann.choose("Tic-tac-toe")
    await bob.ask("play tictactoe", "in the queue")
    await ann.click("Play now")
    await bob.expect("Your turn")
    bob.send("5")
    await expect(ann.page.locator("pre")).to_contain_text("X")
    await ann.click("Mark 0")
    await bob.expect("put O on 1")
    bob.send("2")
    await expect(ann.status).to_contain_text("Your turn")
    await ann.enter("Type a move", "9")
    await bob.expect("put O on 9")
    bob.close()


async def test_a_level_from_a_file_is_played_by_keyboard_alone(visit, tmp_path):
    (tmp_path / "My Tray.txt").write_text("1\n5\n0.O")
    ann = await visit()
    keys = ann.page.keyboard

    async def press(control):
        await ann.tab_to(control)
        await keys.press("Enter")

    await expect(ann.field("Your name")).to_be_focused()
    await keys.type("Ann\n")
    await press(ann.page.get_by_role("link", name="Eggdrop"))
    await press(ann.button("Bring your own level"))
    await ann.tab_to(ann.field("Choose a file"))
    await ann.field("Choose a file").set_input_files(tmp_path / "My Tray.txt")
    await expect(ann.page.get_by_role("img", name="Eggs: 1 1")).to_be_visible()
    await press(ann.button("Use this level"))
    await expect(ann.page.get_by_role("dialog")).to_be_hidden()
    await press(ann.button("Play alone"))
    await press(ann.button("Rules"))
    await expect(ann.page.get_by_role("dialog")).to_contain_text("arrow keys")
    await keys.press("Escape")
    await expect(ann.page.get_by_role("dialog")).to_be_hidden()
    await keys.press("ArrowRight")
    await expect(ann.result).to_contain_text("on my-tray")


async def test_a_phone_that_wakes_with_a_dead_line_catches_up(server, visit):
    def relay(page_end):
        server_end = page_end.connect_to_server()
        server_end.on_message(lambda message: page_end in dead or page_end.send(message))
        lines.append(page_end)

    lines, dead = [], []
    ann, bob = await visit(), await server.telnet("Bob")
    await ann.page.route_web_socket("**/ws", relay)
    await ann.page.reload()
    await ann.enter("Your name", "Ann")
    await ann.choose("Tic-tac-toe")
    bob.send(f"join {(await ann.invite()).rpartition('=')[2]}")
    await ann.click("Cell 1, empty")
    await expect(ann.button("Cell 1, X")).to_be_visible()
    await expect(ann.status).to_contain_text("Waiting for Bob")

    dead += lines
    await bob.ask("5", "put O on 5")
    await ann.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(ann.button("Cell 5, O")).to_be_visible()
    assert len(lines) == 2
    bob.close()


async def test_a_game_goes_on_by_itself_after_a_restart(server, visit):
    ann = await visit("Ann")
    await ann.choose("Tic-tac-toe")
    await ann.click("Play a bot")
    await ann.click("Cell 5, empty")
    await expect(ann.button("Cell 5, X")).to_be_visible()
    banner = ann.offline_notice

    server.stop()
    try:
        await expect(banner).to_be_visible()
    finally:
        server.start()
    await expect(banner).to_be_hidden()
    await expect(ann.page.get_by_role("button", name=re.compile(", O$"))).to_be_visible()
    await ann.page.get_by_role("button", name="empty").first.click()
    await expect(ann.page.get_by_role("button", name=re.compile(", X$"))).to_have_count(2)


async def test_a_table_that_is_set_aside_says_so_until_it_is_retried(server, visit):
    ann = await visit("Ann")
    await ann.choose("Tic-tac-toe")
    code = (await ann.invite()).rpartition("=")[2]
    mine = ann.page.get_by_role("region", name="Your games")
    async with open_requester(None, DataDir(server.data), as_operator=True) as operator:
        await operator.call(SetAside("a test"), code)
        await expect(ann.page.get_by_role("main")).to_contain_text("set aside because of a fault")
        await ann.click("All games")
        await expect(mine).to_contain_text("set aside because of a fault")
        await ann.page.reload()
        await expect(mine).to_contain_text(f"Tic-tac-toe, table {code}")
        await operator.call(Retry(), code)
    await ann.click("Return")
    await expect(ann.field("Players")).to_contain_text("Ann")
