"""The ways into a private server that is there for one game."""

import re

import pytest
from harness import Server
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

PASSWORD = "open s\xe9same & co"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    data = tmp_path_factory.mktemp("private") / "data"
    with Server(data, "--game=taboo", variables={"GAMENIGHT_PASSWORD": PASSWORD}) as running:
        yield running


@pytest.fixture
def come_in(visit, server):
    async def come_in(name=None, url=server.url):
        person = await visit(url=url)
        await person.enter("Password", PASSWORD)
        if name:
            await person.enter("Your name", name)
        return person

    return come_in


async def test_everyone_lands_at_one_table_and_comes_back_to_it(server, visit, come_in):
    ann = await visit()
    await ann.enter("Password", "a guess")
    await expect(ann.page.get_by_role("alert")).to_contain_text("not this server's password")
    await ann.enter("Password", PASSWORD)
    await ann.enter("Your name", "Ann")
    bob = await come_in("Bob")
    await expect(ann.field("Team B")).to_contain_text("Bob")
    picture = ann.page.get_by_role("img", name="QR code")
    await expect(picture).not_to_have_js_property("naturalWidth", 0)

    await bob.page.goto(server.url)
    await expect(bob.field("Team B")).to_contain_text("Bob (you)")
    await bob.click("Leave")
    await expect(bob.page.get_by_text("Play with friends")).to_be_visible()
    await bob.page.goto(server.url)
    await expect(bob.page.locator(".teams")).to_contain_text("Bob (you)")


async def test_back_after_a_wrong_password_resubmits_nothing(visit):
    ann = await visit()
    pages = await ann.page.evaluate("history.length")
    await ann.enter("Password", "a guess")
    await expect(ann.page.get_by_role("alert")).to_contain_text("not this server's password")
    await ann.check_screen(ann.field("Password"))
    assert await ann.page.evaluate("history.length") == pages


async def test_links_survive_the_password(server, come_in):
    ann = await come_in(url=f"{server.url}/#/club")
    await ann.enter("Name of the club", "Fridays")
    bob = await come_in(url=await ann.field("Link to the club").input_value())
    await expect(bob.page.get_by_role("heading", name="Fridays")).to_be_visible()

    await ann.click("Pick a game")
    await ann.enter("Your name", "Ann")
    await ann.choose("Tic-tac-toe")
    await come_in("Cy", await ann.invite())
    await ann.click("Cell 5, empty")
    await ann.click("Table")
    phone = await come_in(url=await ann.field("Link to your seat").input_value())
    await expect(phone.field("Players")).to_contain_text(re.compile("Ann ?you"))


async def test_the_shared_screen_asks_for_the_password_and_keeps_its_code(server, come_in):
    ann = await come_in("Ann", f"{server.url}/#/home")
    await ann.click("Play with friends")
    code = (await ann.field("Invitation link").input_value()).rpartition("=")[2]
    tv = await come_in(url=f"{server.url}/tv/{code}")
    await tv.page.set_viewport_size({"width": 1280, "height": 720})
    await expect(tv.field("Who is here")).to_contain_text("Ann")
    picture = tv.page.get_by_role("img", name="QR code")
    await expect(picture).not_to_have_js_property("naturalWidth", 0)


async def test_a_new_password_is_asked_for_and_the_game_goes_on(server, come_in):
    ann = await come_in("Ann", f"{server.url}/#/game/tictactoe")
    await ann.click("Play a bot")
    await ann.click("Cell 5, empty")
    await expect(ann.button("Cell 5, X")).to_be_visible()
    server.stop()
    server.variables = {"GAMENIGHT_PASSWORD": "another"}
    server.start()
    await ann.enter("Password", "another")
    await expect(ann.button("Cell 5, X")).to_be_visible()
