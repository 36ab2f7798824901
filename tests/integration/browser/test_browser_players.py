"""Being the same player in several browsers, and running a club."""

import json
import re

import pytest
from player_games import beat, sit
from playwright.async_api import expect

from gamenight import connect

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def open_me(person, name):
    await person.click(f"{name}: you and your devices")


async def device_link(person, name):
    await open_me(person, name)
    await person.click("Add a device")
    return await person.field("Link for the other device").input_value()


async def key_of(person):
    (cookie,) = await person.page.context.cookies()
    return cookie["value"]


async def check_screen(person):
    assert await person.accessibility_faults() + await person.small_targets() == []
    assert await person.fits_the_screen()


async def test_a_game_follows_its_player_to_another_device(visit):
    phone = await visit("Ann")
    await phone.choose("Tic-tac-toe")
    await phone.click("Play a bot")
    await expect(phone.button("Cell 1, empty")).to_be_visible()
    table = phone.page.url
    await phone.click("Home")
    laptop = await visit(url=await device_link(phone, "Ann"))
    await expect(laptop.page.get_by_role("main")).to_contain_text(re.compile("Play as.*Ann"))
    await check_screen(laptop)
    await laptop.click("Yes, that’s me")
    await expect(phone.page.get_by_role("dialog")).to_be_hidden()
    await expect(phone.field("Your devices").get_by_role("listitem")).to_have_count(2)
    await check_screen(phone)

    await expect(laptop.page.get_by_role("main")).to_contain_text("Your turn")
    for person in (phone, laptop):
        await person.page.goto(table)
    await laptop.click("Cell 5, empty")
    await expect(phone.button("Cell 5, X")).to_be_visible()

    await phone.click("Home")
    await open_me(phone, "Ann")
    await phone.click("Remove")
    await phone.click("Remove it")
    await expect(laptop.page.get_by_text("This device has been signed out.")).to_be_visible()
    await expect(laptop.button("Cell 5, X")).to_be_hidden()
    await laptop.click("gamenight")
    await expect(laptop.field("Your name")).to_be_visible()


async def test_the_player_outlasts_what_scripts_store_and_scripts_cannot_read_the_key(visit):
    ann = await visit("Ann")
    await open_me(ann, "Ann")
    readable = await ann.page.evaluate("document.cookie + JSON.stringify(localStorage)")
    assert await key_of(ann) not in readable
    await ann.page.evaluate("localStorage.clear()")
    await ann.page.reload()
    await ann.enter("Your name", "<i>Anna")
    await expect(ann.page.get_by_role("heading", level=1)).to_have_text("<i>Anna")
    await ann.click("Delete yourself")
    await ann.click("Delete me")
    await expect(ann.button("Let’s play")).to_be_visible()


async def test_a_recovery_code_merges_two_players_after_asking(visit):
    ann, annie = await visit("Ann"), await visit("Annie")
    await open_me(ann, "Ann")
    await ann.click("Get a recovery code")
    code = await ann.field("Recovery code").input_value()
    await annie.page.goto(f"{annie.page.url.partition('#')[0]}#/link")
    await annie.enter("Device code or recovery code", "2222 2222 2222")
    await expect(annie.page.get_by_role("alert")).to_contain_text("That code is wrong")
    await annie.enter("Device code or recovery code", code)
    await expect(annie.page.get_by_role("main")).to_contain_text(re.compile("Annie’s.*Ann’s"))
    await annie.click("We are the same person: merge")
    await open_me(annie, "Ann")
    await expect(annie.field("Your devices").get_by_role("listitem")).to_have_count(3)


async def test_what_the_first_release_stored_in_a_browser_is_adopted(server, visit):
    async with connect(server.bus) as client:
        club = {"name": "Family", "code": await client.create_club("Family")}
        seat, _ = await sit(client, client, ("Old", "Bob"), options={"grace": 0})
        seat.close()
        saved = {"code": seat.code, "token": seat.token, "name": "Old", "game": "tictactoe"}
        person = await visit()
        for key, value in {"name": "Old", "seats": [saved], "club": club, "clubs": [club]}.items():
            item = [f"gamenight.{key}", json.dumps(value)]
            await person.page.evaluate("item => localStorage.setItem(...item)", item)
        await person.page.reload()
        await open_me(person, "Old")
        me = await (await client.as_player(await key_of(person))).me()
    assert [table.code for table in me.tables] == [seat.code]
    assert [each.code for each in me.clubs] == [club["code"]]


async def test_an_admin_runs_a_club(server, visit):
    ann = await visit("Ann")
    await ann.click("Clubs")
    await ann.enter("Name of the club", "Fridays")
    link = await ann.field("Link to the club").input_value()
    bob = await visit("Bob", link)
    await expect(ann.field("Members")).to_contain_text("Bob")
    await check_screen(ann)
    async with connect(server.bus) as client:
        club = client.in_club(link.rpartition("/")[2])
        as_ann, as_bob = [await club.as_player(await key_of(each)) for each in (ann, bob)]
        await beat(as_bob, as_ann)
        await beat(club, as_ann, ("Bobby", ""))
        await beat(as_ann, as_bob)

    await ann.click("History")
    await ann.button("Strike out").first.click()
    await ann.click("Strike it out")
    await expect(ann.field("Finished games")).to_contain_text("struck out")
    await ann.click("Standings")
    await expect(ann.button("Unverified: say who Bobby is")).to_be_visible()
    await check_screen(ann)
    await ann.click("Unverified: say who Bobby is")
    await ann.page.get_by_role("dialog").get_by_role("button", name="Bob").click()
    await ann.click("Give them")
    rows = ann.page.locator("tbody tr")
    await expect(rows).to_have_text([re.compile("Bob22"), re.compile("Ann20")])
    await ann.click("Bob")
    await expect(ann.page.get_by_role("main")).to_contain_text("Head to head")
    await check_screen(ann)

    await ann.click("Fridays")
    await ann.click("Start a new season")
    await ann.click("Start it")
    await ann.click("Manage Bob")
    await ann.click("Ban from the club")
    await ann.click("Ban")
    await ann.click("Replace it")
    await expect(ann.field("Link to the club")).not_to_have_value(link)
    await expect(bob.page.get_by_role("link", name="Clubs")).to_be_visible()
    await ann.click("Standings")
    await expect(ann.page.get_by_text("No games have been counted yet.")).to_be_visible()
    await ann.field("Season").select_option("1")
    await expect(rows).to_have_count(2)
