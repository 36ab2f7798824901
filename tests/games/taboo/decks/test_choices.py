"""Typed lines, the user's choice of columns and encoding, and writing a deck out again."""

import random

import pytest

from gamenight import Invalid, ReadOptions, Unreadable
from gamenight.games.taboo.decks import Card, built_in_decks, read_deck, write_deck

CARDS = [Card("Oven", ["bake", "hot", "tray"]), Card("Ice-cream van", ["cone", "tune", "street"])]


def read(text, **options):
    return read_deck(text.encode(), ReadOptions(**options))


@pytest.mark.parametrize(
    "line",
    [
        "{}: {}, {}, {}",
        "{}:{},{},{}",
        "{}：{}，{}，{}",
        "{}:\t{}, {}, {}",
        "{} - {}; {}; {}",
        "{} – {}, {}, {}",
        "{} - {} - {} - {}",
        "{} = {}, {}, {}",
        "{} -> {} | {} | {}",
        "{}: {}-{}-{}",
        "{}: {} / {} / {}",
        "12. {}: {}, {}, {}",
        "• {}: {}, {}, {}",
        '"{}" = ["{}", "{}", "{}"]',
        '"{}": ["{}", "{}", "{}"],',
        "{}: ['{}', '{}', '{}']",
    ],
)
def test_typed_lines(line):
    lines = [line.format(card.word, *card.forbidden) for card in CARDS]
    assert read("\n".join(lines)).value == CARDS
    assert read("\n\n".join(["Our cards", *lines])).value == CARDS
    assert read("\n".join([*lines, ",,", ",,"])).value == CARDS


def test_one_typed_line_and_lines_that_only_look_typed():
    assert read("Oven: bake, hot, tray").value == CARDS[:1]
    assert read("E=mc2,Einstein").value == [Card("E=mc2", ["Einstein"])]
    assert read("10:30,time\n12:00,noon").value == [
        Card("10:30", ["time"]),
        Card("12:00", ["noon"]),
    ]
    films = "Alien: Covenant,space,ship\nTron: Legacy,grid,disc"
    for content in (read(films, separator=","), read(f"word,taboo1,taboo2\n{films}")):
        assert [card.word for card in content.value] == ["Alien: Covenant", "Tron: Legacy"]


def test_a_typed_list_without_commas_is_doubted():
    assert "put commas" in read("Oven: bake hot tray\nVan: road big load").warnings[0]


def test_a_list_is_not_taken_for_the_word_whatever_its_column_is_called():
    content = read(
        'no,taboo term,clues\n1,Oven,"{bake,hot,tray}"\n2,Ice-cream van,"{cone,tune,street}"'
    )
    assert content.value == CARDS
    assert [column.role for column in content.layout.columns] == ["", "word", "forbidden"]


@pytest.mark.parametrize(
    ("row", "what"),
    [
        ("Van,[road,load", "bracket"),
        ("Van,['road', 'load'] big", "bracket"),
        ('Van,road",load', "quotation mark"),
        ("Van,“road,load”", "quotation mark"),
    ],
)
def test_what_is_left_of_a_list_is_refused(row, what):
    with pytest.raises(Invalid, match=f"^line 3: .*{what}"):
        read(f"Oven,bake,hot\nSun,star,sky\n{row}")


def test_brackets_and_quotes_that_belong_to_a_word_stay():
    assert read('Single,12",:-],a[0]\nSun,star,sky').value[0].forbidden == ['12"', ":-]", "a[0]"]


BILINGUAL = "en,de,x1,x2,x3\nOven,Ofen,bake,hot,tray\nIce-cream van,Eiswagen,cone,tune,street\n"


def test_a_refusal_shows_the_columns_to_choose_from():
    with pytest.raises(Unreadable) as refusal:
        read(BILINGUAL)
    german = refusal.value.layout.columns[1]
    assert (german.name, german.samples, german.role) == ("de", ["Ofen", "Eiswagen"], "")


@pytest.mark.parametrize(
    ("word", "forbidden"), [("1", "3-5"), ("EN", "3-"), ("", "x1, x2,x3"), ("1", "3,4-9")]
)
def test_chosen_columns(word, forbidden):
    content = read(BILINGUAL, word=word, forbidden=forbidden)
    assert (content.value, content.warnings) == (CARDS, [])


def test_the_other_columns_are_forbidden_unless_the_header_rules_them_out():
    content = read("id,clue,name,level\n1,hot,Oven,easy\n2,road,Van,hard", word="name")
    assert content.value == [Card("Oven", ["hot"]), Card("Van", ["road"])]


def test_a_chosen_header():
    assert read("Neno,Moja\nOven,hot", header=True).value == [Card("Oven", ["hot"])]
    assert len(read("word,taboo\nOven,hot", header=False).value) == 2


def test_chosen_json_keys():
    text = '[{"word": "Oven", "de": "Ofen", "taboo": ["hot"], "tabu": ["heiß"]}]'
    assert read(text, word="de", forbidden="tabu").value == [Card("Ofen", ["heiß"])]


def test_json_keys_are_shown_as_columns_and_chosen_by_number():
    text = '[{"en": "Oven", "de": "Ofen", "a": ["hot", "tray"], "b": "bake"}]'
    with pytest.raises(Unreadable) as refusal:
        read(text)
    assert [column.name for column in refusal.value.layout.columns] == ["en", "de", "a", "b"]
    content = read(text, word="2", forbidden="3-")
    assert content.value == [Card("Ofen", ["hot", "tray", "bake"])]
    roles = [column.role for column in content.layout.columns]
    assert roles == ["", "word", "forbidden", "forbidden"]


def test_a_chosen_encoding():
    content = read_deck("Çà,été,où".encode("mac-roman"), ReadOptions("mac-roman"))
    assert (content.value, content.warnings) == ([Card("Çà", ["été", "où"])], [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"word": "9"}, "no column 9; they are numbered from 1 to 5"),
        ({"word": "fr"}, 'no column "fr"; give a number from 1, or one of "en", "de"'),
        ({"word": "1-2"}, "just one column"),
        ({"word": "1", "forbidden": "1-3"}, "columns of their own"),
        ({"separator": "]"}, "a separator is one of"),
        ({"encoding": "klingon"}, '"klingon" is not an encoding'),
        ({"encoding": "zlib"}, '"zlib" is not an encoding'),
    ],
)
def test_a_bad_choice_is_named(options, message):
    with pytest.raises(Invalid, match=message):
        read(BILINGUAL, **options)


def test_an_exported_deck_reads_back_the_same():
    pieces = ["a", "é", "1", ", ", '"', "[", ": ", "=", "word", "-"]
    for seed in range(300):
        rng = random.Random(seed)
        texts = list({"".join(rng.choices(pieces, k=2)).strip(): 0 for _ in range(9)})
        cards = [Card(word, rng.sample(texts, rng.randint(1, 3))) for word in texts[:3]]
        assert read_deck(write_deck(cards)[1]).value == cards, f"seed {seed}"


def test_an_export_is_csv_unless_a_spreadsheet_would_compute_a_cell():
    assert write_deck(built_in_decks()["world"].value)[0] == ".csv"
    assert write_deck([Card("=1+1", ["two", "sum"])])[0] == ".json"
