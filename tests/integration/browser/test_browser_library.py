"""Uploads, the library and its editors, on a phone."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

FORMS = Path(__file__).parents[2] / "games/taboo/decks/forms"


async def open_library(person, game, kind):
    await person.page.goto(person.page.url.partition("#")[0] + f"#/game/{game}")
    await person.click(f"Edit {kind}s")


async def add_card(person, word, forbidden):
    await person.field("Word").fill(word)
    await person.enter("Forbidden words, with commas", forbidden)
    await expect(person.field("Cards")).to_contain_text(word)


async def test_a_large_file_is_read_with_other_columns_corrected_renamed_and_removed(
    visit, tmp_path
):
    def write(count):
        rows = (f"clue{n},Crème{n},{'x' * 30},other\n" for n in range(count))
        file.write_bytes("".join(rows).encode("cp1252"))
        return file

    file, ann = tmp_path / "Office party.csv", await visit("Ann")
    dialog = ann.page.get_by_role("dialog")
    await ann.choose("Taboo")
    await ann.click("Bring your own deck")
    await ann.field("Choose a file").set_input_files(write(25_000))
    await expect(dialog).to_contain_text("larger than 1 MiB")
    await ann.field("Choose a file").set_input_files(write(4000))
    await expect(dialog).to_contain_text("Read: 4,000 cards")
    await ann.field("Encoding").select_option("windows-1252")
    await expect(dialog).not_to_contain_text("looks wrong")
    await ann.field("Column 2").select_option("word")
    await expect(dialog).to_contain_text("Crème0 clue0, xxx")
    await ann.field("Column 3").select_option("")
    await expect(dialog).to_contain_text("Crème0 clue0, other")
    assert await ann.accessibility_faults() == []
    await ann.click("Use this deck")
    await expect(ann.button("Office party")).to_have_attribute("aria-pressed", "true")

    await ann.click("Bring your own deck")
    await ann.field("Choose a file").set_input_files(write(3))
    await ann.click("Replace Office party")
    await expect(ann.button("Office party")).to_have_attribute("title", "3 cards")

    await ann.click("Edit decks")
    await ann.click("Rename: Office party")
    await ann.enter("Name", "Summer")
    async with ann.page.expect_download() as download:
        await ann.click("Export: Summer")
    assert (await download.value).suggested_filename == "summer.csv"
    assert await ann.accessibility_faults() + await ann.small_targets() == []
    await ann.click("Remove: Summer")
    await ann.click("Remove it")
    await expect(ann.page.get_by_text("Summer")).to_have_count(0)
    await ann.click("Back")
    await ann.click("Invite friends")  # with no trace of the deck in its options
    await expect(ann.field("Invitation link")).to_be_visible()


async def test_members_fill_a_shared_deck_without_seeing_each_others_cards(visit):
    ann, bob = await visit("Ann"), await visit("Bob")
    await ann.click("Clubs")
    await ann.enter("Name of the club", "Office")
    await bob.page.goto(await ann.field("Link to the club").input_value())
    await ann.click("Taboo decks")
    await ann.click("New deck")
    await ann.field(re.compile("Every member adds")).check()
    await ann.enter("Name", "Surprise")
    await add_card(ann, "kettle", "boil, tea")
    await add_card(ann, "<b>grand</b>", "1,000; piano")

    await bob.click("Taboo decks")
    await expect(bob.button("Your cards: Surprise")).to_be_visible()
    await expect(bob.button("Remove: Surprise")).to_be_hidden()
    await bob.click("Your cards: Surprise")
    await add_card(bob, "ladder", "climb")
    await bob.click("Add many")
    await bob.field("Or paste it").fill("violin\tbow\tstring\nharp\tangel\tpluck")
    await bob.click("Read it")
    await bob.click("Add these cards")
    await expect(bob.page.get_by_role("main")).to_contain_text("5 cards, 3 from you")
    await expect(bob.page.get_by_role("main")).not_to_contain_text("kettle")

    await ann.click("Change: <b>grand</b>")
    change = ann.page.get_by_role("form", name="Change the card")
    await expect(change.get_by_label("Forbidden words")).to_have_value("1,000; piano;")
    await change.get_by_label("Word", exact=True).fill("Kettle")
    await ann.click("Save")
    await expect(change).to_contain_text("a card for Kettle already")
    assert await ann.accessibility_faults() + await ann.small_targets() == []
    await change.get_by_label("Word", exact=True).fill("grand")
    await change.get_by_label("Word", exact=True).press("Enter")
    await ann.click("Delete: kettle")
    await ann.click("Delete it")
    await expect(ann.page.get_by_role("main")).to_contain_text("4 cards, 1 from you")
    await ann.page.reload()
    await expect(ann.field("Cards")).to_have_text("grand1,000; piano;ChangeDelete")


async def test_a_level_is_drawn_solved_saved_and_played(visit):
    def cell(row, column):
        return ann.page.get_by_role("button", name=f"Row {row}, column {column}:")

    ann = await visit("Ann")
    verdict = ann.page.get_by_role("status")
    await open_library(ann, "eggdrop", "level")
    await ann.click("Draw a level")
    await expect(verdict).to_have_text("Draw an egg and a nest.")
    await cell(2, 2).click()
    await ann.click("Nest")
    await cell(5, 6).press("Enter")
    await expect(verdict).to_contain_text("nests 1 of 1 egg. Par is 19.")
    await ann.click("Wall")
    await ann.page.mouse.move(*await ann.middle_of(cell(2, 4)))
    await ann.page.mouse.down()
    box = await cell(5, 4).bounding_box()
    await ann.page.mouse.move(box["x"] + 5, box["y"] + 5, steps=8)
    await ann.page.mouse.up()
    await expect(verdict).to_contain_text("cut off from every nest")
    await ann.click("Undo")
    await ann.enter("Columns", "9")
    await ann.enter("Moves", "5")
    await ann.page.reload()
    await expect(cell(2, 9)).to_have_accessible_name(re.compile("Wall"))
    await expect(verdict).to_contain_text("Par is 14.")
    assert await ann.accessibility_faults() + await ann.small_targets() == []
    await ann.enter("Name", "Corner shop")
    await ann.click("Edit: Corner shop")
    await expect(cell(2, 2)).to_have_accessible_name(re.compile("Egg"))

    await ann.click("Back")
    await expect(ann.button("Draw a level")).to_be_visible()
    await ann.page.get_by_role("link", name="Back").press("Enter")
    await ann.field("Level").select_option("my:corner-shop")
    await ann.click("Play alone")
    game = ann.page.get_by_role("region", name="Game", exact=True)
    await expect(game).to_contain_text(re.compile("Corner shop.*Par14"))


async def test_a_rooms_host_brings_a_workbook_and_finds_the_way_back_from_the_library(visit):
    ann = await visit("Ann")
    await ann.click("Play with friends")
    await ann.click("Pick a game")
    await ann.choose("Taboo")
    await ann.click("Bring your own deck")
    await ann.field("Choose a file").set_input_files(FORMS / "workbook.xlsx")
    await expect(ann.field("The first row names the columns")).to_be_checked()
    await ann.click("Use this deck")
    await ann.click("Edit decks")
    await ann.click("Edit: workbook")
    await expect(ann.field("Cards")).to_contain_text("Eiffel Tower")
    await ann.page.go_back()
    await expect(ann.button("New deck")).to_be_visible()
    await ann.click("Back")
    await expect(ann.button("Start the game")).to_be_visible()
    await expect(ann.button("workbook")).to_have_attribute("aria-pressed", "true")
