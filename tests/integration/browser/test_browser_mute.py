"""The host's Mute button, on a small phone."""

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def open_table(visit, game, *guests):
    """Ann hosts. Returns her and each guest, once she can see them all."""
    ann = await visit("Ann", fake_clock=True)
    await ann.choose(game)
    link = await ann.invite()
    people = [ann]
    for name in guests:
        people.append(await visit(name, link))
        await expect(ann.log).to_contain_text(name)
    return people


async def test_a_muted_player_keeps_a_half_typed_line_and_plays_on(visit):
    ann, bob = await open_table(visit, "Tic-tac-toe", "Bob")
    await ann.click("Cell 1, empty")
    await expect(bob.status).to_contain_text("Your turn")
    await bob.field("Message").fill("see you at")
    await ann.click("Table")
    await ann.click("Mute Bob")

    await expect(bob.field("Table talk")).to_contain_text("You are muted")
    await expect(bob.field("Message")).to_be_disabled()
    await expect(bob.button("Send")).to_be_disabled()
    for person in (ann, bob):
        await expect(person.field("Players")).to_contain_text("muted")
        await expect(person.log).to_contain_text("muted")
    await bob.page.keyboard.type("9\n")  # the rest of the line, and also the key for a move
    await bob.click("Cell 5, empty")
    await expect(bob.button("Cell 5, O")).to_be_visible()

    await ann.click("Unmute Bob")
    await expect(bob.field("Message")).to_be_enabled()
    await expect(bob.field("Message")).to_have_value("see you at")
    await expect(bob.field("Players")).not_to_contain_text("muted")
    await bob.click("Send")
    await expect(ann.log).to_contain_text("Bob see you at")

    await ann.click("Close")
    for player, cell in ((ann, 2), (bob, 4), (ann, 3)):
        await player.click(f"Cell {cell}, empty")
    await expect(ann.result).to_contain_text("You win!")
    await ann.click("Table")
    await ann.click("Mute Bob")  # chat goes on after the game
    await expect(bob.field("Message")).to_be_disabled()


async def test_the_button_stays_put_and_ignores_a_second_tap(visit):
    ann, bob, cy = await open_table(visit, "Taboo", "Bob", "Cy")
    await ann.click("Table")
    finger = await ann.middle_of(ann.button("Mute Cy"))
    box = await ann.button("Mute Cy").bounding_box()

    async with ann.time_stopped():  # so the second tap is prompt, however slow the machine
        await ann.page.mouse.click(*finger)
        await expect(ann.button("Unmute Cy")).to_be_visible()
        await ann.page.mouse.click(*finger)
    await ann.click("Mute Bob")  # requests are carried out in order, so this follows any unmuting
    await expect(bob.field("Message")).to_be_disabled()
    await expect(bob.field("Table talk")).to_contain_text("Muted: Cy")

    await bob.click("Leave")
    await expect(ann.button("Unmute Bob")).to_be_hidden()
    assert await ann.button("Unmute Cy").bounding_box() == box
    await ann.click("Unmute Cy")
    await expect(cy.field("Message")).to_be_enabled()


async def test_only_the_host_can_mute_and_only_other_people(visit):
    ann, bob = await open_table(visit, "Rummy 500", "Bob")
    await ann.click("Add hard bot")
    for person, buttons in ((ann, ["Mute Bob"]), (bob, [])):
        await expect(person.field("Players")).to_contain_text("Hard bot")
        await person.click("Table")
        await expect(person.button("Close")).to_be_visible()
        found = person.page.get_by_role("button", name="Mute")
        assert await found.evaluate_all("all => all.map(each => each.ariaLabel)") == buttons


async def test_a_table_from_the_queue_has_no_mute_button(visit):
    people = [await visit(name) for name in ("Ann", "Bob")]
    for person in people:
        await person.choose("Tic-tac-toe")
        await person.click("Play now")
    for person in people:
        await person.click("Table")
        await expect(person.button("Close")).to_be_visible()
        await expect(person.page.get_by_role("button", name="Mute")).to_have_count(0)
    assert sum([await each.page.get_by_text("You are the host").count() for each in people]) == 1
