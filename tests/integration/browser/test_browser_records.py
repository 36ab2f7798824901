"""History, replays, standings and clubs in the browser."""

import json
import re

import pytest
from harness import gamenight
from playwright.async_api import expect

from gamenight import connect

pytestmark = pytest.mark.asyncio(loop_scope="module")

MARKUP = "<script>x</script>"


async def win(client, winner, loser, **settings):
    seats = [await client.create("tictactoe", winner, **settings)]
    seats.append(await client.join(seats[0].code, loser))
    for turn, cell in enumerate([0, 3, 1, 4, 2]):
        await seats[turn % 2].act({"cell": cell})
    for seat in seats:
        await seat.leave()
    return seats[0].code


async def start_club(person, name):
    await person.click("Clubs")
    await person.enter("Name of the club", name)
    return await person.field("Link to the club").input_value()


async def test_a_game_in_the_history_is_stepped_through_and_exported(server, visit):
    async with connect(server.bus) as client:
        code = await win(client, MARKUP, "Bob")
        hidden = await win(client, "Hid", "Den", listed=False)
    ann = await visit("Ann")
    await ann.click("History")
    await expect(ann.field("Finished games")).to_contain_text(f"{MARKUP} beat Bob")
    await expect(ann.field("Finished games")).not_to_contain_text("Hid")
    assert await ann.fits_the_screen()
    await ann.click("Replay")

    marks = ann.page.get_by_role("button", name=re.compile(", [XO]$"))
    await ann.click("Step forward")
    await expect(ann.status).to_contain_text(f"{MARKUP} put X on 1")
    for key, count in [("ArrowRight", 2), ("End", 5), ("ArrowLeft", 4), ("Home", 0)]:
        await ann.page.keyboard.press(key)
        await expect(marks).to_have_count(count)
        await expect(ann.result).to_have_count(int(count == 5))
    await expect(ann.log).not_to_contain_text("put X")
    await ann.field("Step").press("ArrowRight")
    await expect(marks).to_have_count(1)
    assert await ann.fits_the_screen()

    async with ann.page.expect_download() as saving:
        await ann.click("Export")
    saved = (await (await saving.value).path()).read_text()
    printed = gamenight("replay", code, "--json", "--data", server.data).stdout
    assert [*map(json.loads, saved.splitlines())] == [*map(json.loads, printed.splitlines())]

    await ann.click("Back to the history")
    await ann.enter("Table code", "22222222")
    await expect(ann.page.get_by_role("alert")).to_contain_text("There is no table")
    await ann.enter("Table code", hidden.lower())
    await expect(ann.field("Players")).to_contain_text("Hid")


@pytest.mark.parametrize("game", ["rummy", "symbols", "taboo", "eggdrop"])
async def test_each_games_view_steps_both_ways(server, visit, game):
    names = {"taboo": "ABCD", "eggdrop": "A"}.get(game, "AB")
    async with connect(server.bus) as client:
        seats = [await client.create(game, "A", {"seats": len(names)}, listed=False)]
        seats += [await client.join(seats[0].code, name) for name in names[1:]]
        if seats[-1].latest.table.status == "waiting":
            await seats[0].start()
        for _ in range(3):
            for seat in seats:
                await seat.say("ready")  # and so up to date
            mover = next(seat for seat in seats if seat.latest.moves)
            await mover.act(mover.latest.moves[0])
        for seat in seats:
            await seat.leave()
    ann = await visit(url=f"{server.url}/#/replay/{seats[0].code}")
    view = ann.page.locator(f".view > .{game}")
    await expect(view).to_be_visible()
    steps = int((await ann.field("Step").get_attribute("aria-valuetext")).split()[-1])
    pictures = []
    for key in ["ArrowRight"] * steps + ["ArrowLeft"] * steps:
        pictures.append(await view.aria_snapshot())
        await ann.page.keyboard.press(key)
    assert len(set(pictures)) > 1 and pictures[0] == pictures[-1]
    assert not re.search("Your hand|Forbidden words", "".join(pictures))


async def test_long_lists_are_shown_bit_by_bit(server, visit):
    async with connect(server.bus) as client:
        club = await client.create_club("Busy")
        for number in range(101):  # more than the server sends at once
            seat = await client.in_club(club).create("tictactoe", f"P{number % 12}")
            await (await client.join(seat.code, "Bob")).leave()
    ann = await visit(url=f"{server.url}/#/club/{club}")
    await expect(ann.field("Club code")).to_have_value(club)
    await ann.click("History")
    for shown in (20, 50, 80):
        await expect(ann.page.get_by_role("link", name="Replay")).to_have_count(shown)
        await ann.click("Show more")
    await expect(ann.page.get_by_role("link", name="Replay")).to_have_count(101)
    await expect(ann.button("Show more")).to_be_hidden()

    await ann.click("Standings")
    await expect(ann.page.get_by_role("rowheader")).to_have_count(10)
    await ann.click("Show more")
    await expect(ann.page.get_by_role("row").last).to_have_accessible_name(
        re.compile("13 Bob unverified 101 0")
    )
    assert await ann.fits_the_screen()
    await ann.click("Rummy 500")
    await expect(ann.page.get_by_text("No games have been counted yet")).to_be_visible()


async def test_a_clubs_tables_and_decks_are_its_own(visit):
    ann, out = await visit("Ann"), await visit("Out")
    link = await start_club(ann, MARKUP)
    code = link.rpartition("/")[2]
    assert await ann.fits_the_screen()
    await ann.click("Pick a game")
    await ann.choose("Taboo")
    await ann.bring("deck", "\n".join(f"word{n},one,two,three" for n in range(20)))
    await ann.click("Use this deck")
    deck = "My deck"
    await expect(ann.button(deck)).to_be_visible()
    assert code not in await ann.invite() + await ann.page.content()

    await out.choose("Taboo")
    await expect(out.page.get_by_text("Built in: 0 of")).to_be_visible()
    await expect(out.button(deck)).to_be_hidden()
    await out.click("gamenight")
    await expect(out.field("Lobby")).to_contain_text("Ann")
    await expect(out.field("Open tables")).not_to_contain_text("Ann")
    await out.click("Clubs")
    await out.enter("Club code", "2222-2222-2222")
    await expect(out.page.get_by_role("alert")).to_contain_text("No club has that code")
    await out.enter("Club code", code.lower())
    await out.click("Pick a game")
    await expect(out.field("Open tables")).to_contain_text("Ann")

    await out.click(MARKUP)
    await out.click("Play outside it")
    await expect(out.button(f"Enter {MARKUP}")).to_be_visible()
    await out.page.reload()
    await out.click(f"Enter {MARKUP}")
    await out.click("Leave the club")
    await out.click("Leave it")
    await expect(out.field("Club code")).to_be_editable()
    await expect(out.button(f"Enter {MARKUP}")).to_be_hidden()
    assert code not in await out.page.evaluate("JSON.stringify(localStorage)")


async def test_a_club_that_the_server_does_not_have_is_left_with_a_word(visit):
    ann = await visit("Ann")
    club = json.dumps({"name": "Gone", "code": "2222-2222-2222"})
    await ann.page.evaluate("club => localStorage.setItem('gamenight.club', club)", club)
    await ann.page.reload()
    await expect(ann.page.get_by_role("alert")).to_contain_text("no longer in Gone")
    await expect(ann.page.get_by_role("link", name="Clubs")).to_be_visible()


async def test_a_clubs_queue_and_records_outlast_a_reload_and_a_restart(server, visit):
    ann = await visit("Ann")
    link = await start_club(ann, "Fridays")
    await ann.page.reload()
    await ann.click("Pick a game")
    await ann.choose("Tic-tac-toe")
    await ann.click("Play now")
    await expect(ann.page.get_by_text("Looking for players")).to_be_visible()
    server.stop()
    server.start()

    out = await server.telnet("Out")
    await out.ask("play tictactoe", "in the queue")
    bob = await server.telnet("Bob")
    await bob.ask(f"club join {link.rpartition('/')[2]}", "Club Fridays")
    order = await bob.ask("play tictactoe", "begins: (Ann and Bob|Bob and Ann)")
    await expect(ann.field("Players")).to_contain_text("Bob")
    if order[1] == "Bob and Ann":
        await bob.ask("5", "Waiting for Ann")
    await ann.click("Cell 1, empty")
    await bob.expect("Ann put . on 1")
    await ann.click("Leave")
    await ann.click("Leave the game")
    await ann.click("History")
    await expect(ann.field("Finished games").get_by_role("listitem")).to_have_text(
        [re.compile("Bob beat Ann")]
    )
    await ann.click("Standings")
    await expect(ann.page.get_by_role("rowheader")).to_have_text(
        ["1Bobunverified", re.compile("2.+Ann")]
    )
    out.close()
    bob.close()


async def test_a_replay_skips_absences_and_leads_back_to_the_same_list(server, visit):
    async with connect(server.bus) as client:
        seat = await client.create("tictactoe", "Early")
        other = await client.join(seat.code, "Bird")
        other.close()
        other = await client.rejoin(other.token)
        await other.leave()
        for _ in range(8):
            await win(client, "Ann", "Bob")
    ann = await visit(url=f"{server.url}/#/history/tictactoe")
    replay = ann.page.get_by_role("listitem").filter(has_text="Early").get_by_role("link")
    await replay.click()
    await ann.click("Last step")
    await expect(ann.log).to_contain_text("Bird left")
    await expect(ann.log).not_to_contain_text(re.compile("offline|is back"))
    await ann.page.go_back()
    await expect(replay).to_be_in_viewport()
    assert ann.page.url.endswith("#/history/tictactoe")
