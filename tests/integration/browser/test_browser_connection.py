"""What a player sees when traffic is dropped without a word."""

import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def against_bob(server, ann, **options):
    bob = await server.telnet("Bob")
    await ann.choose("Tic-tac-toe")
    if options:
        await ann.set_table_options(**options)
    bob.send(f"join {await ann.invite_code()}")
    await expect(ann.status).to_contain_text("Your turn")
    return bob


async def test_the_page_says_within_three_seconds_that_the_link_is_dead(server, link, visit):
    ann = await visit("Ann", link.url, fake_clock=True)
    bob = await against_bob(server, ann)
    link.cut()
    await bob.ask("say hello?", "hello")  # by now, what was on its way to the page has arrived
    async with ann.time_stopped() as clock:
        await clock.run_for(3000)
        await expect(ann.status).to_contain_text("No connection")
        await expect(ann.page).to_have_title(re.compile("No connection"))
    await ann.check_screen()
    link.mend()
    await expect(ann.status).to_contain_text("Your turn")
    await expect(ann.log).to_contain_text("hello?")
    bob.close()


@pytest.mark.parametrize("lost", ["up", "down"], ids=["the move is lost", "its answer is lost"])
async def test_a_pending_move_is_sent_again_and_made_once(server, link, visit, lost):
    ann = await visit("Ann", link.url)
    bob = await against_bob(server, ann)
    link.cut(lost)
    await ann.click("Cell 5, empty")
    await expect(ann.button("Cell 5, empty")).to_have_attribute("aria-busy", "true")
    await ann.click("Cell 1, empty")  # impatiently
    await expect(ann.status).to_contain_text("Your move will be sent")

    link.mend()
    await ann.toasted("Your move was made.")
    await bob.expect("put X on 5")
    await bob.ask("9", "put O on 9")
    await expect(ann.button("Cell 9, O")).to_be_visible()
    await expect(ann.page.get_by_role("button", name=re.compile(", X$"))).to_have_count(1)
    bob.close()


async def test_a_pending_move_that_comes_too_late_is_shown_as_not_made(server, link, visit):
    ann = await visit("Ann", link.url)
    bob = await against_bob(server, ann)
    link.cut()
    await ann.click("Cell 5, empty")
    await bob.ask("leave", "back in the lobby")
    link.mend()
    await ann.toasted("Your move was not made.")
    await expect(ann.result).to_contain_text("You win!")
    await expect(ann.button("Cell 5, empty")).to_be_visible()
    bob.close()


async def test_in_timed_play_the_server_notices_and_stops_the_clock(server, link, visit):
    ann = await visit("Ann", link.url)
    await ann.choose("Tic-tac-toe")
    await ann.set_table_options(clock=300)
    bob = await visit("Bob", f"{server.url}/?join={await ann.invite_code()}")
    await expect(bob.status).to_contain_text("Waiting for Ann")
    link.cut()
    await expect(bob.status).to_contain_text("The clock is stopped for a lost connection")
    await expect(bob.field("Time to come back")).to_be_visible()
    link.mend()
    await expect(bob.status).to_have_text("Waiting for Ann")


async def test_a_countdown_ignores_the_devices_date(server, visit):
    ann = await visit("Ann", fake_clock=True)
    bob = await against_bob(server, ann, clock=3000)

    async def seconds_left():
        minutes, seconds = (await ann.field("Time left").text_content()).split(":")
        return 60 * int(minutes) + int(seconds)

    async with ann.time_stopped() as clock:
        await clock.run_for(250)
        before = await seconds_left()
        await clock.set_system_time("2040-01-01")
        await clock.run_for(1000)
        assert await seconds_left() == before - 1
    bob.close()


async def test_a_phone_that_wakes_does_not_throw_out_the_device_in_use(server, link, visit):
    phone = await visit("Ann", link.url)
    bob = await against_bob(server, phone)
    await phone.click("Table")
    seat = (await phone.field("Link to your seat").input_value()).partition("#")[2]
    await phone.click("Close")
    link.cut()
    laptop = await visit(url=f"{server.url}/#{seat}")
    await laptop.click("Cell 5, empty")
    await bob.expect("put X on 5")

    link.mend()
    await expect(phone.button("Cell 5, X")).to_be_visible()
    await bob.ask("9", "put O on 9")
    await laptop.click("Cell 1, empty")
    await expect(phone.button("Cell 1, X")).to_be_visible()
    bob.close()
