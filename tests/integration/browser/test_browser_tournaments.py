"""Tournaments on phones and on the shared screen."""

import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

CALL = {"width": 1280, "height": 720}


async def win(people, round):
    """Whoever begins the round's one game wins it. Returns their name."""
    seated = []
    for name, person in people.items():
        await expect(person.page.locator(".match-label")).to_contain_text(round, timeout=60_000)
        if "/table/" in person.page.url:
            seated.append(name)
    if "Your turn" not in await people[seated[0]].status.text_content():
        seated.reverse()
    for turn, cell in enumerate([1, 4, 2, 5, 3]):
        person = people[seated[turn % 2]]
        await expect(person.status).to_contain_text("Your turn")
        await person.click(f"Cell {cell}, empty")
        await expect(person.button(f"Cell {cell}, empty")).to_have_count(0)
    return seated[0]


async def test_a_knockout_in_a_room(server, visit):
    ann = await visit("Ann")
    await ann.click("Play with friends")
    link = await ann.field("Invitation link").input_value()
    people = {"Ann": ann, "Bob": await visit("Bob", link), "<i>Cy": await visit("<i>Cy", link)}
    tv = await visit(url=f"{server.url}/tv/{link.rpartition('=')[2]}", viewport=CALL)
    await expect(ann.field("Who is here")).to_contain_text("Cy")
    await ann.click("Pick a game")
    await ann.choose("Tournament")
    await ann.field("Game").select_option("tictactoe")
    await ann.field("Time for a round").select_option("10 minutes")
    await ann.check_screen(ann.button("Open it for entries"))
    await ann.button("Open it for entries").dblclick()

    await ann.click("Add a bot")
    entrants = tv.page.locator(".entrants bdi")
    await expect(entrants).to_have_text([*people, re.compile(" bot$")])
    await ann.check_screen()
    await ann.button(re.compile("^Take out .* bot$")).click()
    await expect(entrants).to_have_count(3)
    await ann.click("Start the tournament")

    winner = await win(people, "Semi-finals")
    await expect(people[winner].result).to_contain_text("Next: Final against")
    await expect(tv.field("Bracket")).to_contain_text(winner)
    await people["Bob"].click("See the bracket")
    await people["Bob"].page.reload()
    winner = await win(people, "Final")
    await expect(tv.page.get_by_role("status").first).to_have_text(f"🏆 {winner} wins")
    await ann.click("See the bracket")
    await expect(ann.field("Bracket")).to_contain_text("<i>Cy")
    await ann.check_screen()
    await ann.click("Back")
    await expect(ann.page.get_by_role("link", name="Pick a game")).to_be_visible()


async def test_a_clubs_league_in_its_members_own_time(server, visit):
    ann = await visit("Ann")
    await ann.click("Clubs")
    await ann.enter("Name of the club", "Fridays")
    link = await ann.field("Link to the club").input_value()
    await ann.click("New tournament")
    await ann.click("League")
    await ann.field("Game").select_option("tictactoe")
    await ann.field("Name").fill("Winter")
    await ann.click("Open it for entries")
    await expect(ann.button("Start the tournament")).to_be_disabled()

    bob = await visit("Bob", link)
    await bob.click("Open Winter")
    await bob.field("I’m playing").click()
    await expect(bob.field("I’m playing")).to_be_checked()
    await ann.click("Start the tournament")
    await expect(bob.page.get_by_text("6 days left")).to_be_visible()
    await ann.check_screen()
    await bob.click("Go to your game")
    await expect(bob.page.locator(".match-label")).to_have_text("Winter: Round 1")

    await ann.click("Edit match 1")
    await ann.page.get_by_role("checkbox", name="Bob").check()
    await ann.field("Bob’s score").fill("3")
    await ann.click("Save")
    await expect(bob.result).to_contain_text("The organiser's decision")
    await expect(bob.button("Play again")).to_have_count(0)
    await bob.click("To the tournament")
    await expect(bob.page.get_by_text("🏆 Bob wins")).to_be_visible()
    async with bob.page.expect_download() as download:
        await bob.click("Standings as CSV")
    rows = (await (await download.value).path()).read_text("utf-8-sig").splitlines()
    assert rows[1] == "1,Bob,1,1,0,0,3,3,"
