"""What is broken, ambiguous or too large gets its place and its cause."""

import pytest

from gamenight import Invalid, ReadOptions
from gamenight.formats.limits import MAX_WARNINGS
from gamenight.games.taboo.decks import Card, limits, read_deck

GOOD = b"Cat,pet,purr,whiskers\nSun,star,hot,sky\n"


def numbered_cards(count):
    return b"".join(b"w%d,a,b\n" % number for number in range(count))


REFUSED = {
    "empty": (b"", "line 1: the file is empty"),
    "blank": (b"\xef\xbb\xbf \r\n", "line 1: the file is empty"),
    "separators": (b",,,\n,,,\n", "line 1: the file holds no cards"),
    "binary": (bytes(range(256)) * 4, "line 1: this is a binary file"),
    "zeros": (bytes(100), "line 1: this is a binary file"),
    "bitmap": (b"BM\x36\xf0" + bytes(range(256)), "line 1: this is a binary file"),
    "xlsx": (b"PK\x03\x04\x14\x00", "line 1: this is a damaged workbook"),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "line 1: this is a damaged workbook"),
    "pdf": (b"%PDF-1.7\n", "line 1: this is a PDF"),
    "html": (b"<!DOCTYPE html>\n<p>a,b", "line 1: this is a web page"),
    "cut utf-16": (GOOD.decode().encode("utf-16")[:-1], "line 2: some bytes"),
    "open quote": (GOOD + b'Rain,"wet,drop\nFog,"grey",low\n', "line 3: the quotation mark in"),
    "header only": (b"id,word,taboo1,taboo2\n", "line 1: there are no cards below"),
    "no word column": (b"id,taboo1,taboo2\n1,a,b\n2,c,d\n", "line 1: the header does not show"),
    "two word columns": (b"en,de,x1,x2,x3\nCat,Katze,a,b,c\n", "line 1: the header does not show"),
    "ids or words": (b"1969,moon,year\n1989,wall,year\n", "line 1: column 1 could hold ids"),
    "colons and tabs": (b"Cat: pet\tpurr\nSun: star\thot\n", 'line 1: ":" seems to end the word'),
    "word list": (b"Cat\nSun\nRain\n", 'line 1: "Cat" has no forbidden words'),
    "long word list": (b"Cat\n" * 99, "line 1: more than 30 lines follow"),
    "json word list": (b'["Cat", "Sun"]', 'line 1: "Cat" has no forbidden words'),
    "empty json": (b"[]", "line 1: the file holds no cards"),
    "json comma": (b'{"Cat": ["a"]\n "Sun": ["b"]}', "line 2, column 2: .* expected a comma"),
    "cut json": (b'{"Cat": ["a",', "line 1, column 14: .* the file ends"),
    "json quotes": (b"{'Cat': ['a']}", "line 1, column 2: .* double quotes"),
    "json escape": (rb'{"C\at": ["a"]}', "line 1, column 2: .* backslash"),
    "two texts": (b'[\n{"a": "Cat", "b": "Sun", "c": ["x"]}]', "line 2: more than one key"),
    "two lists": (b'[{"a": "Cat", "b": ["x"], "c": ["y"]}]', "line 1: more than one key"),
    "deep json": (b"[" * 10_000, "line 1, column 22: the JSON is nested"),
    "long word": (GOOD + b"x" * 101 + b",a\n", "line 3: .* longer than 100"),
    "accents": (GOOD + "e\u0301\u0316".encode() * 10**5 + b",a\n", "line 3: a text is longer"),
    "long card": (GOOD + b"Rain" + b",a" * 31, "line 3: .* more than 30 forbidden"),
    "wide row": (GOOD + b"," * 10**6 + b"a", "line 3: a row has at most"),
    "many lines": (GOOD + b"\n" * limits.MAX_LINES, "line 2000001: a deck has at most"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    data, message = REFUSED[name]
    with pytest.raises(Invalid, match=f"^{message}") as caught:
        read_deck(data)
    assert str(caught.value).isprintable()


def test_mixed_encodings_show_a_spoiled_word_and_the_bad_line_is_found_on_request():
    data = "Café,thé\n".encode() + b"No\xebl,tree\n"
    assert 'if "CafÃ©" looks wrong, name its encoding' in read_deck(data).warnings[0]
    with pytest.raises(Invalid, match=r"^line 2: some bytes are not text in utf-8"):
        read_deck(data, ReadOptions(encoding="utf-8"))


def test_too_large():
    with pytest.raises(Invalid, match="larger than 15 MiB"):
        read_deck(bytes(limits.MAX_FILE_BYTES + 1))


def test_the_card_after_the_limit_is_the_first_refused():
    with pytest.raises(Invalid, match=r"^line 100001: a deck has at most 100,000 cards"):
        read_deck(numbered_cards(limits.MAX_CARDS + 1))


def test_broken_rows_are_skipped_by_line():
    content = read_deck(b'Fog,"low\ncloud",grey\n' + GOOD + b"Rain\n,wet,drop\n")
    assert [card.word for card in content.value] == ["Fog", "Cat", "Sun"]
    assert content.warnings == [
        'line 5: skipped, as "Rain" has no forbidden words.',
        "line 6: skipped, as the word is missing.",
    ]


def test_a_row_that_slipped_is_skipped():
    content = read_deck(b'word,taboo,level\nCat,"a,b",easy\nSun,a,b,easy\nFog,"c,d",hard\n')
    assert content.warnings == ["line 3: skipped, as the row has more columns than the header."]


def test_joined_cards_are_doubted():
    content = read_deck(GOOD + b"Rain,a,b,c,d,Fog,e,f,g\n")
    assert "line 3" in content.warnings[0] and "two cards" in content.warnings[0]


def test_an_unnamed_category_is_doubted():
    content = read_deck(b"".join(b"w%d,f%d,animals\n" % (n, n) for n in range(20)))
    assert "category" in content.warnings[0]


def test_warnings_are_bounded():
    warnings = read_deck(GOOD * 1000).warnings
    assert len(warnings) == MAX_WARNINGS + 1
    assert warnings[-1] == "998 more warnings are not shown."


@pytest.mark.parametrize(
    "data",
    [
        "\x1b[1;31mCat\x1b[0m;p\x00et;\x07\u202epurr\n".encode(),
        rb'{"\u001b[2JCat": ["\u001b]0;title\u0007pet", "\ud800pu\u009b1mrr\n"]}',
    ],
)
def test_nothing_that_steers_a_terminal_gets_through(data):
    # In a file of 30 bytes, one NUL is enough to pass for UTF-16.
    assert read_deck(data + b"\n" * 50).value == [Card("Cat", ["pet", "purr"])]
