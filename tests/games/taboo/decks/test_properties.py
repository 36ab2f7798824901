"""Seeded random decks and random damage. A failure names its seed."""

import csv
import io
import json
import random
from pathlib import Path

import pytest

from gamenight import Invalid, name_key, plain_text
from gamenight.games.taboo.decks import Card, read_deck

PATHS = sorted((Path(__file__).parent / "forms").glob("[a-z]*"))
FORMS = [path.read_bytes() for path in PATHS if path.stem != "workbook"]  # each takes a process
SCRAPS = [
    b'"',
    b",",
    b";",
    b"\n",
    b"{",
    b"}",
    b"[",
    b"]",
    b":",
    b"\x1b[",
    b"\0",
    b"\xff",
    b"1",
    b"",
]


def random_word(rng):
    parts = ["".join(rng.choices("abcXYZéñжλ猫", k=rng.randint(2, 6))) for _ in range(2)]
    return rng.choice(["", "", "", " ", "-", "'", '"']).join(parts)


def write(cards, rng):
    form = rng.choice([",", ";", "\t", "packed", "blocks", "map", "objects"])
    if form == "map":
        return json.dumps({card.word: card.forbidden for card in cards})
    if form == "objects":
        return json.dumps([{"q": card.word, "z": card.forbidden} for card in cards], indent=1)
    if form == "blocks":
        return "\n\n".join("\n".join([card.word, *card.forbidden]) for card in cards)
    out = io.StringIO()
    quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    writer = csv.writer(out, delimiter="," if form == "packed" else form, quoting=quoting)
    if rng.random() < 0.5:
        writer.writerow(["word", "forbidden"])
    for card in cards:
        cells = [", ".join(card.forbidden)] if form == "packed" else card.forbidden
        writer.writerow([card.word, *cells] + [""] * rng.randrange(3))
    return out.getvalue()


def test_a_written_deck_is_read_back():
    for seed in range(400):
        rng = random.Random(seed)
        words = {name_key(word): word for word in (random_word(rng) for _ in range(8))}
        cards = [
            Card(word, [random_word(rng) for _ in range(rng.randint(2, 6))])
            for word in list(words.values())[: rng.randint(2, 8)]
        ]
        data = write(cards, rng).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
        assert read_deck(data).value == cards, f"seed {seed}"


def test_a_damaged_file_gives_clean_cards_or_a_place():
    for seed in range(2000):
        rng = random.Random(seed)
        data = bytearray(rng.choice(FORMS))
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 20])] = rng.choice(SCRAPS)
        try:
            content = read_deck(bytes(data))
        except Invalid as error:
            assert str(error).startswith("line ") and str(error) == plain_text(str(error)), (
                f"seed {seed}"
            )
            continue
        except Exception as error:
            pytest.fail(f"seed {seed}: {error!r}")
        assert all(card.forbidden for card in content.value), f"seed {seed}"
        texts = [text for card in content.value for text in (card.word, *card.forbidden)]
        for text in texts + content.warnings:
            assert text and text == plain_text(text), f"seed {seed}"
