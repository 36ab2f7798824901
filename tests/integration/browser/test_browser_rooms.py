"""Rooms on phones, in a terminal and on the shared screen; and the home screen."""

import json
import re

import pytest
from browsers import Person
from harness import REJOIN_CODE
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

CALL = {"width": 1280, "height": 720}
EVERYONE = ["Ann", "Bob", "Cy", "Dee"]


async def open_room(visit, *guests):
    """Returns the room's code, Ann who is its host, and the guests in their order of arrival."""
    ann = await visit("Ann")
    await ann.click("Play with friends")
    link = await ann.field("Invitation link").input_value()
    people = [ann]
    for name in guests:
        people.append(await visit(name, link))
        await expect(ann.field("Who is here")).to_contain_text(name)
    return link.rpartition("=")[2], *people


async def start(host, title, **options):
    await host.click("Pick a game")
    await host.choose(title, **options)
    await host.click("Start the game")


async def mark(person, cell):
    await expect(person.status).to_contain_text("Your turn")
    await person.click(f"Cell {cell}, empty")
    await expect(person.button(f"Cell {cell}, empty")).to_have_count(0)


async def expect_scores(person, **points):
    board = person.field("Tonight’s score")
    await expect(board.locator("strong")).to_have_text([str(each) for each in points.values()])
    for name, total in points.items():
        row = board.get_by_role("listitem").filter(has_text=name)
        await expect(row.locator("strong")).to_have_text(str(total))


async def from_menu(person, label):
    await person.page.get_by_role("dialog").get_by_text(label, exact=True).click()


def heading(tv):
    return tv.page.get_by_role("status").first


async def test_an_evening_of_three_games_with_a_terminal_and_a_restart(server, visit):
    code, ann, bob, cy = await open_room(visit, "Bob", "Cy")
    tv = await visit(url=f"{server.url}/tv/{code}", viewport=CALL)
    async with server.command("play", "--name=Dee") as dee:
        await dee.ask(f"room join {code}", "Ann picks")
        await expect(tv.field("Who is here").locator("bdi")).to_have_text(EVERYONE)
        await bob.enter("Message", "<b>hello</b>")
        await dee.expect("<b>hello</b>")
        assert await tv.accessibility_faults() == []

        # Tic-tac-toe at two tables, with one chat
        await start(ann, "Tic-tac-toe")
        await expect(heading(tv)).to_have_text("2 of 2 tables playing")
        assert await tv.accessibility_faults() == []
        for person, cell in (ann, 1), (cy, 4), (ann, 2), (cy, 5), (ann, 3):
            await mark(person, cell)
        await expect(ann.result).to_contain_text("1 table still playing")
        await cy.enter("Message", "hurry up")
        await expect(bob.log.locator(".said")).to_have_text(["Bob <b>hello</b>", "Cy hurry up"])
        for bobs, dees in (1, 4), (2, 5), (9, 6):
            await mark(bob, bobs)
            await dee.expect(f"put X on {bobs}")
            dee.send(str(dees))
        await expect(ann.result).to_contain_text("You have 3 points tonight")
        await expect_scores(tv, Ann=3, Dee=3, Bob=0, Cy=0)

        # Match Symbols, by a vote, with two left to watch
        await bob.click("To the room")
        await bob.click("Menu")
        await bob.page.get_by_role("switch", name="Sit out").click()
        await bob.click("Close")
        await ann.click("Let’s vote")
        await bob.click("Match Symbols 0 votes")
        await dee.ask("vote symbols", "symbols 2")
        await expect(tv.page.locator(".leading")).to_contain_text(re.compile("Match Symbols.*2"))
        assert await tv.accessibility_faults() == []
        await ann.click("Play the winner")
        await expect(tv.page.get_by_text("Watching: Ann and Bob")).to_be_visible()
        await expect(bob.status).to_contain_text("Watching")
        await cy.click("1A, closed")
        await dee.expect("opened 1A")

        # The game, the chat and the score outlast the server, and nobody has to do anything
        server.stop()
        try:
            for screen in ann, bob, cy, tv:
                await expect(screen.offline_notice).to_be_visible()
        finally:
            server.start()
        await expect(cy.offline_notice).to_be_hidden()
        await cy.click("1B, closed")
        await dee.expect("opened 1B")
        await expect(bob.log).to_contain_text("opened 1B")
        await expect(bob.log.locator(".said")).to_have_text(["Bob <b>hello</b>", "Cy hurry up"])
        await cy.click("Leave")
        await cy.click("Leave the game")
        await expect(heading(tv)).to_have_text("Dee wins!")
        await expect_scores(tv, Dee=6, Ann=3, Bob=0, Cy=0)
        assert await tv.accessibility_faults() == []

        # Taboo, with everyone
        await bob.click("Count me in")
        await expect(bob.button("Count me in")).to_be_hidden()
        await start(ann, "Taboo")
        await dee.expect("team [AB]")
        for screen in ann, bob, cy, tv:
            await expect(screen.field("Team B").locator("bdi")).to_have_count(2)
        assert await tv.accessibility_faults() == []
        await ann.click("Table")
        await ann.click("Stop the game")
        await ann.click("Stop it")

        await ann.click("End the evening")
        await ann.click("Show the podium")
        await expect(heading(tv)).to_have_text("Dee wins the night!")
        assert await tv.accessibility_faults() == []
        await dee.expect("In first place: Dee")
        await expect_scores(cy, Dee=6, Ann=3, Bob=0, Cy=0)


async def test_the_shared_screen_gets_no_secret_from_the_cluegivers_browser(server, visit):
    code, ann = await open_room(visit)
    others = [await server.telnet(name) for name in EVERYONE[1:]]
    for line in others:
        await line.ask(f"room join {code}", "Ann picks")
    frames = []
    tv = Person(await ann.page.context.new_page())  # with her cookie
    tv.page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    await tv.page.goto(f"{server.url}/tv/{code}")
    await start(ann, "Taboo", seconds=600)
    await ann.click("Start the clock")
    word = await ann.page.locator(".word-card h2").text_content()
    await expect(heading(tv)).to_have_text("Ann gives the clues")

    await ann.enter("Message", f"it is {word}")
    await expect(ann.page.locator(".toast")).to_be_visible()
    await ann.enter("Message", "zzz")
    await others[0].expect("zzz")
    assert f"it is {word}" not in others[0].text
    updates = [m["update"] for m in map(json.loads, frames) if m["type"] == "followed"]
    assert {update["seat"] for update in updates} == {None}
    assert json.dumps(word) not in json.dumps(updates)
    assert tv.faults == []
    for line in others:
        line.close()


async def test_the_shared_screen_follows_a_table_to_its_rematch_with_no_view(server, visit):
    ann = await visit("Ann")
    await ann.choose("Tic-tac-toe")
    code = (await ann.invite()).rpartition("=")[2]
    tv = await visit(url=f"{server.url}/tv/22222222", viewport=CALL)
    await expect(tv.page.get_by_role("alert")).to_contain_text("no such room")
    await tv.page.route("**/tictactoe/view.js", lambda r: r.fulfill(content_type="text/javascript"))
    await tv.enter("Room code", code.lower())
    await expect(tv.field("Who is here")).to_contain_text("Ann")

    bob = await server.telnet("Bob")
    bob.send(f"join {code}")
    for anns, bobs in (1, 4), (2, 5):
        await mark(ann, anns)
        await bob.expect(f"put X on {anns}")
        bob.send(str(bobs))
    await mark(ann, 3)
    await expect(heading(tv)).to_have_text("Ann wins!")
    await expect(tv.page.locator("pre")).to_contain_text("X")
    await ann.click("Play again")
    bob.send("again")
    await expect(heading(tv)).to_have_text("Bob’s turn")
    bob.close()


async def test_someone_who_is_kept_out_is_told_why(server, visit):
    code, ann, bob = await open_room(visit, "Bob")
    tv = await visit(url=f"{server.url}/tv/{code}", viewport=CALL)
    await ann.click("Menu")
    await ann.page.get_by_role("switch", name="Lock the room").click()
    await expect(tv.field("Invitation")).to_have_text(re.compile("The room is locked$"))
    cy = await visit("Cy", f"{server.url}/?join={code}")
    await expect(cy.page.get_by_text("That room is locked")).to_be_visible()

    await ann.click("Close")
    await ann.page.get_by_role("button", name="Bob").click()
    await from_menu(ann, "Ban")
    await ann.click("Ban")
    await expect(bob.page.get_by_text("banned")).to_be_visible()
    await bob.page.reload()
    await expect(bob.page.get_by_text("banned")).to_be_visible()

    await ann.click("Menu")
    await from_menu(ann, "Replace the link")
    await ann.click("Replace the link")
    await expect(tv.page.get_by_role("alert")).to_contain_text("has been replaced")
    await cy.click("Try again")
    await expect(cy.page.get_by_text("has been replaced")).to_be_visible()
    await ann.page.goto(f"{server.url}/?join={code}")  # a member may come by the old link
    await expect(ann.field("Who is here")).to_contain_text("host")
    assert code not in ann.page.url
    await cy.page.goto(f"{server.url}/?join=22222222")
    await expect(cy.page.get_by_role("main")).to_contain_text("There is no such room")


async def test_a_member_is_fetched_from_any_screen_until_they_play_elsewhere(visit):
    _, ann, bob = await open_room(visit, "Bob")
    await bob.click("Home")
    await bob.page.reload()
    await expect(bob.page.get_by_text("Here now: Ann and Bob")).to_be_visible()
    await start(ann, "Tic-tac-toe")
    await mark(ann, 1)

    # As from a notification: a new tab, which knows only the table
    await expect(bob.status).to_contain_text("Your turn")
    tab = Person(await bob.page.context.new_page())
    await tab.page.goto(bob.page.url)
    await tab.enter("Message", "from a new tab")
    await expect(ann.log.locator(".said")).to_have_text(["Bob from a new tab"])
    await tab.click("Room")
    await tab.page.close()

    await bob.click("Leave")
    await bob.click("Leave the game")
    await expect(bob.field("Tables")).to_contain_text("Ann won")
    await bob.click("Home")
    await bob.choose("Match Symbols")
    await bob.click("Play a bot")
    await ann.click("To the room")
    await expect(ann.field("Who is here")).to_contain_text(re.compile("Bob.*away"))
    await expect(ann.field("Now")).to_contain_text("will get no seat: Bob")


async def test_a_group_that_is_kept_meets_again_from_the_home_screen(visit):
    code, ann, bob = await open_room(visit, "Bob")
    await ann.click("Menu")
    await from_menu(ann, "Keep this group")
    await ann.enter("Name of the club", "Thursdays")
    await expect(bob.page.get_by_role("heading", name="Thursdays")).to_be_visible()
    await bob.click("Menu")
    await from_menu(bob, "Leave the room")
    await bob.click("Leave the room")
    await bob.click("Thursdays: its room")
    await expect(bob.page).to_have_url(re.compile(code))
    await expect(bob.field("Who is here")).to_contain_text("2 here")


async def test_each_screen_of_a_room_is_accessible_and_leads_with_its_action(visit):
    async def check(person, action):
        await person.check_screen(person.page.get_by_text(action).first)

    _, ann, bob = await open_room(visit, "Wolfeschlegelsteinha")
    await check(ann, "Pick a game")
    await ann.click("Menu")
    await check(ann, "Leave the room")
    await ann.click("Close")
    await bob.click("Home")
    await check(bob, "Back to the room")
    await ann.click("Pick a game")
    await check(ann, "Suits 2")
    await ann.choose("Tic-tac-toe")
    await check(ann, "Start the game")
    await ann.click("Start the game")
    for person, cell in (ann, 1), (bob, 4), (ann, 2), (bob, 5), (ann, 3):
        await mark(person, cell)
    await check(ann, "Play again")
    await ann.click("Let’s vote")
    await check(ann, "Play the winner")
    await ann.click("Call it off")
    await ann.click("End the evening")
    await ann.click("Show the podium")
    await check(ann, "Keep this group")


# The home screen


async def test_the_box_takes_any_link_or_code(server, visit):
    code, _ = await open_room(visit)
    cy = await server.telnet("Cy")
    club = (await cy.ask("club new Chess", REJOIN_CODE))[0]
    await cy.ask("club leave", "You are in no club")
    rejoin = (await cy.ask("play tictactoe vs random", REJOIN_CODE))[0]
    dee = await visit("Dee")
    await dee.choose("Match Symbols")
    table = await dee.invite()

    bob = await visit("Bob")
    for typed, shown in [
        ("hello", "That is not a link or a code"),
        ("2222 2222", "There is no such room"),
        ("2222-2222-2222", "No seat, club or device has that code"),
        (f"Come along! {table} at 8", "At the table: Dee"),
        (f"{code[:4]} {code[4:]}".lower(), "Ann is picking a game"),
        (f"{server.url}/tv/{code}", "Ann is picking a game"),
        (rejoin, "Your turn"),
        (club, "Chess"),
    ]:
        await bob.page.goto(f"{server.url}/#/home")
        await bob.enter("Link or code", typed)
        await expect(bob.page.get_by_role("main")).to_contain_text(shown)
    cy.close()


async def test_home_is_told_of_turns_results_and_open_tables_without_asking(server, visit):
    ann, bob = await visit("Ann"), await server.telnet("Bob")
    await ann.choose("Tic-tac-toe")
    bob.send(f"join {(await ann.invite()).rpartition('=')[2]}")
    await mark(ann, 1)
    await ann.click("Home")
    sent = []
    ann.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    await ann.page.reload()
    games = ann.field("Your games")
    await expect(games).to_contain_text("Playing with Bob")

    await bob.ask("5", "put O on 5")
    await expect(games).to_contain_text("Your turn with Bob")
    await expect(ann.page).to_have_title(re.compile("Your turn"))
    cy = await server.telnet("Cyrus")
    await cy.ask("create rummy", REJOIN_CODE)
    await expect(ann.field("Open tables")).to_contain_text("Cyrus")
    cy.close()
    kinds = [json.loads(frame)["type"] for frame in sent]
    assert (kinds.count("overview"), kinds.count("follow")) == (1, 1)
    assert not {"tables", "who", "peek"} & set(kinds)

    bob.send("leave")
    await expect(games).to_contain_text("You won with Bob")
    await ann.click("Result")
    await expect(ann.result).to_contain_text("You win!")
    await ann.click("Home")
    await expect(ann.button("Play with friends")).to_be_visible()
    await expect(games).to_be_hidden()
    bob.close()
