"""Decks that are plain lists."""

from pathlib import Path

import pytest
from harness import invoke
from hypothesis import given
from hypothesis import strategies as st

from gamenight import Invalid, ReadOptions
from gamenight.formats.lists import read_list, write_list
from gamenight.protocol.library import Upload
from gamenight.rules.content import AnyCard

PROMPTS = ["Well, well, well", 'The "best" café', "Why?"]
LINES = "\n".join(PROMPTS)
CSV = '"Well, well, well"', '"The ""best"" café"', "Why?"
WORKBOOK = Path(__file__).parent.parent / "games/taboo/decks/forms/workbook.xlsx"


def words(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return [card.word for card in read_list(data, 40, ReadOptions(**options)).value]


@pytest.mark.parametrize(
    "data",
    [
        LINES,
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        f"# Ours\n{LINES}\nWHY?",
        f"Prompt\n{LINES}",
        "\n".join(f"{n}. {line}" for n, line in enumerate(PROMPTS, 1)),
        "\n".join(f"- {line}" for line in PROMPTS),
        "\n".join(CSV),
        "id,prompt,author\n" + "\n".join(f"{n},{cell},Ann" for n, cell in enumerate(CSV)),
        "```\nsep=;\nOur prompts\nid;prompt\n" + "".join(f"1;{cell}\n" for cell in CSV) + "```",
        "\n".join(f"{n};{cell}" for n, cell in enumerate(CSV)),
        "\n".join(f"{line}\tnote" for line in PROMPTS),
        r'["Well, well, well", "The \"best\" café", "Why?"]',
        r'{"deck": [{"word": "Well, well, well"}, {"text": "The \"best\" café"}, "Why?"]}',
    ],
)
def test_the_same_list_is_read_from_every_form(data):
    assert words(data) == PROMPTS


def test_sentences_that_all_have_commas_are_not_a_table():
    assert words("Oh, no\nAh, yes") == ["Oh, no", "Ah, yes"]


def test_one_line_with_commas_is_a_list_of_words():
    assert words("cat,dog,ice cream") == ["cat", "dog", "ice cream"]


def test_a_column_can_be_chosen_and_one_that_is_left_out_is_reported():
    table = "en,fr\ncat,chat\ndog,chien"
    assert words(table, word="fr") == ["chat", "chien"]
    assert read_list(table.encode(), 40).warnings == ["line 1: only column 1 of 2 is read."]
    assert len(words(WORKBOOK.read_bytes())) == 4


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("", "line 1: the file has no cards"),
        (f"ok\n{'x' * 41}", "line 2: .* is longer than 40 characters"),
        ("id,prompt", "the file has no cards"),
        ("<html>", "a web page"),
        ('[{"name": 1}]', 'an object with a "word"'),
        ('["open', "line 1"),
        (b"\x89PNG\r\n", "a picture"),
    ],
)
def test_a_bad_file_is_refused_with_the_line_and_the_cause(data, reason):
    with pytest.raises(Invalid, match=reason):
        words(data)


@given(st.lists(st.text('ab1,;"#-.[ ', min_size=1, max_size=8), min_size=1, max_size=4))
def test_an_export_reads_back_the_same(texts):
    cards = [AnyCard(word) for word in dict.fromkeys(" ".join(f"{t}a".split()) for t in texts)]
    assert read_list(write_list(cards, 40)[1], 40).value == cards


def test_the_command_checks_a_list_for_the_game_that_it_names(tmp_path):
    (file := tmp_path / "ours.txt").write_text(LINES, "utf-8")
    assert "3 cards, no warnings" in invoke("deck", "check", "--game", "quips", file).stdout
    assert "takes no decks" in invoke("deck", "check", "--game", "rummy", file).stderr


async def test_a_table_deals_from_a_hosts_list(cluster):
    await cluster.operator.call(Upload("quips", "Ours", b"Our only prompt"))
    client = cluster.client()
    seats = [await client.create("quips", "Ann", {"deck": "ours"})]
    seats += [await client.join(seats[0].code, name) for name in ("Bob", "Cy")]
    await seats[0].start()
    for seat in seats:
        await seat.act({"type": "ready"})
    async for update in seats[0]:
        if update.view.phase == "writing":
            break
    assert update.view.prompt_text == "Our only prompt"
