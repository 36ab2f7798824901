"""Quips, Sketch, Werewolf and the chess example, on a phone."""

import re
from pathlib import Path

import pytest
from harness import Server
from memory_cluster import until
from playwright.async_api import expect

from gamenight import connect

pytestmark = pytest.mark.asyncio(loop_scope="module")

CHESS = Path(__file__).parents[3] / "examples/chess_game.py"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("party") / "data", "--load", CHESS) as running:
        yield running


async def gather(visit, server, client, game, others, **options):
    """Returns Ann, who is the last to sit down, and the others' seats."""
    seats = [await client.create(game, "P0", options)]
    seats += [await client.join(seats[0].code, f"P{number}") for number in range(1, others)]
    ann = await visit("Ann", f"{server.url}/?join={seats[0].code}")
    await until(lambda: len(seats[0].latest.table.players) > others)
    if seats[0].latest.table.status == "waiting":
        await seats[0].start()
    return ann, seats


async def get_ready(ann, seats):
    await ann.check_screen(ann.button("I’m ready"))
    await ann.click("I’m ready")
    for seat in seats:
        await seat.act({"type": "ready"})


async def test_quips_shows_a_full_ballot_as_text_and_loads_only_when_it_is_played(visit, server):
    files = "performance.getEntriesByType('resource').map(({ name }) => name).join()"
    async with connect(server.bus) as client:
        ann, seats = await gather(visit, server, client, "quips", 5)
        await get_ready(ann, seats)
        await ann.enter("Your answer", "Mine")
        for number, seat in enumerate(seats):
            await seat.act({"type": "answer", "prompt": 1, "text": f"<b>Joke {number}</b>"})
        await expect(answers := ann.page.locator("button.answer")).to_have_count(6)
        await ann.check_screen(answers.last)
        await ann.click("<b>Joke 2</b>")
        await until(lambda: seats[0].latest.waiting_on == [0, 1, 2, 3, 4])
        await expect(done := ann.page.get_by_text(re.compile(r"\bdone\b"))).to_have_count(2)
        server.console(f"end {seats[0].code}", "Ended")
        await expect(ann.result).to_be_visible()
        await expect(done).to_have_count(0)
    assert "games/quips/" in (loaded := await ann.page.evaluate(files))
    assert "games/sketch/" not in loaded and "games/taboo/" not in loaded


async def test_a_sketch_is_seen_as_it_is_drawn_and_after_a_reload_and_is_saved(visit, server):
    async with connect(server.bus) as client:
        ann, (bob,) = await gather(visit, server, client, "sketch", 1, pictures=1)
        await get_ready(ann, [bob])
        await ann.page.locator(".offer button").first.click()
        await ann.click("Red")
        await ann.check_screen(canvas := ann.page.locator(".canvas"), ann.button("Undo"))
        x, y = await ann.middle_of(canvas)
        for down in 20, 40:
            await ann.page.mouse.move(x, y + down)
            await ann.page.mouse.down()
            await ann.page.mouse.move(x + 100, y + down, steps=5)
            await until(lambda: bob.latest.stream)  # with the button still down
            await ann.page.mouse.up()
        await ann.click("Undo")
        await ann.click("Thick")
        await canvas.click()
        await until(lambda: bob.latest.stream[-1:] and bob.latest.stream[-1][1] == 2)

        await ann.page.reload()
        await expect(canvas.locator("path")).to_have_count(2)
        word = await ann.page.locator(".word").inner_text()
        await bob.act({"type": "guess", "picture": 1, "text": word})
        await bob.act({"type": "next", "picture": 1})
        async with ann.page.expect_download() as download:
            await ann.click("Save the gallery")
        assert Path(await (await download.value).path()).read_bytes().startswith(b"\x89PNG")
        await ann.click("Replay")
        await ann.page.get_by_role("slider").press("End")
        await expect(ann.page.locator(".gallery path")).to_have_count(2)


async def test_a_village_of_twenty_fits_a_phone(visit, server):
    async with connect(server.bus) as client:
        ann, seats = await gather(visit, server, client, "werewolf", 19)
        await get_ready(ann, seats)
        await expect(tiles := ann.page.locator("button.tile")).to_have_count(20)
        await ann.check_screen(tiles.nth(18))
        await ann.page.locator("button.tile.open").first.click()
        await expect(ann.status).to_contain_text("You can change your mind")

        # The log keeps her pick from anyone who looks over her shoulder, also if the view is late.
        await expect(picks := ann.log.locator(".unseen")).to_have_count(1)
        held = []
        await ann.page.route("**/games/werewolf/view.js", lambda route: held.append(route))
        await ann.page.reload(wait_until="commit")
        await expect(ann.log).to_be_attached()
        await until(lambda: held)
        await held[0].continue_()
        await expect(picks).to_have_count(1)


async def test_chess_has_clocks_and_a_draw_can_be_agreed(visit, server):
    async with connect(server.bus) as client:
        ann, (bob,) = await gather(visit, server, client, "chess", 1)
        await bob.act({"type": "play", "move": "e4"})
        await expect(ann.field("P0’s clock")).to_contain_text(":")
        await ann.click("e7, black pawn")
        await ann.click("e5")
        await until(lambda: bob.latest.my_turn)
        await bob.offer_draw()
        await ann.click("Accept the draw")
        await ann.click("Accept")
        await expect(ann.result).to_contain_text("The players agreed")


async def test_a_host_pastes_a_list_and_adds_a_card_to_it(visit, server):
    ann = await visit("Ann")
    await ann.choose("Quips")
    await ann.bring("deck", "Our first prompt\nWell, another one")
    await expect(ann.page.get_by_role("dialog")).to_contain_text("Well, another one")
    await ann.click("Use this deck")
    await ann.click("Edit decks")
    await ann.page.get_by_role("button", name="Edit: ").first.click()
    await ann.enter("Card", "A third")
    await expect(ann.page.get_by_text("3 cards")).to_be_visible()
