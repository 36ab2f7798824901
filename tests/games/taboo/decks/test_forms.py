"""Every way of writing a deck gives the same cards."""

from pathlib import Path

import pytest

from gamenight import Invalid, ReadOptions, name_key
from gamenight.games.taboo.decks import Card, read_deck

FORMS = sorted((Path(__file__).parent / "forms").glob("[a-z]*"))
CARDS = [
    Card("Eiffel Tower", ["Paris", "France", "landmark", "iron"]),
    Card("Crème brûlée", ["dessert", "burnt sugar", "custard"]),
    Card("Apollo 11", ["Apollo", "moon", "1969", "Armstrong"]),
    Card("Jalapeño", ["chilli", "hot", "México", "green"]),
]
# Where the reader leaves something out or has to judge, it must say so.
WARNED = {
    "blocks-title.txt": "title",
    "comments.csv": "comments",
    "difficulty-without-header.csv": "column 6 holds a difficulty",
    "edited.json": "comments",
    "header-below-title.csv": "title",
    "header-repeated-name.csv": 'words under "Neno"',
    "header-swahili-list.csv": 'words under "Neno"',
    "header-swahili.csv": '"Ugumu" is left out',
    "ids-without-header.csv": "column 1 only counts",
    "repeats.csv": 'line 5: "EIFFEL TOWER" repeats line 1',
    "title-padded.csv": "title",
    "title-with-comma.csv": "title",
    "title.csv": "title",
    "windows-1252.csv": 'read as Windows-1252; if "Crème brûlée" looks wrong',
}
PLAIN = "Cat,pet,purr,whiskers\nSun,star,hot,sky\nRain,wet,cloud,drop\n"


def read(text):
    return read_deck(text.encode())


@pytest.mark.parametrize("path", FORMS, ids=lambda path: path.name)
def test_form_gives_the_clean_cards(path):
    content = read_deck(path.read_bytes())
    assert content.value == CARDS
    assert content.summary == "4 cards"
    if path.name in WARNED:
        assert WARNED[path.name] in " ".join(content.warnings)
    else:
        assert content.warnings == []


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("cp1252", "Käse,Löcher,Maus\nStraße,Auto,überqueren"),
        ("cp1252", "Été,soleil,chaud\nCœur,amour,bat\nÉlève,école,leçon"),
        ("cp1252", "Pão,padaria,manhã\nMaçã,fruta,árvore"),
        ("cp1252", "Rock ’n’ roll,music,Elvis\nCat,pet,purr"),
        ("cp1250", "Żółw,skorupa,wolny\nKsiążka,czytać,strona"),
        ("cp1250", "Kočka,zvíře,myš\nŘeka,voda,břeh"),
        ("cp1254", "Güneş,sıcak,yıldız\nAğaç,yaprak,orman"),
        ("cp1257", "Saulė,šviesa,žvaigždė\nKatė,gyvūnas,pelė"),
        ("cp1251", "Кошка,животное,мышь,усы\nСолнце,звезда,свет,небо"),
        ("cp1253", "Γάτα,ζώο,ποντίκι,ουρά\nΉλιος,αστέρι,φως,ουρανός"),
        ("cp1255", "חתול,חיה,עכבר,זנב\nשמש,כוכב,אור,שמיים"),
        ("cp1256", "قطة,حيوان,فأر,ذيل\nشمس,نجم,ضوء,سماء"),
        ("cp874", "แมว,สัตว์,หนู,หาง\nดวงอาทิตย์,ร้อน,แสง,ท้องฟ้า"),
        ("cp932", "ねこ,動物,ネズミ,しっぽ\n太陽,星,ひかり,空"),
        ("cp936", "熊猫,动物,竹子,中国\n太阳,星星,白天,天空"),
        ("cp949", "고양이,동물,생쥐,꼬리\n태양,별,하늘,여름"),
        ("cp950", "熊貓,動物,竹子,黑白\n太陽,星星,白天,天空"),
        ("utf-16-le", "熊猫,动物,竹子\n太阳,星星,白天"),
        ("utf-32", "Cat,pet,purr\nSun,star,hot"),
        ("utf-8", "کتاب\u200cخانه,کتاب,می\u200cخوانم\n👩\u200d🔬,lab,science"),
    ],
)
def test_scripts_and_encodings(page, text):
    rows = [line.split(",") for line in text.split("\n")]
    assert read_deck(text.encode(page)).value == [Card(row[0], row[1:]) for row in rows]


@pytest.mark.parametrize("word", ["BMW", "MZ", "ID3", "OTTO"])
def test_a_code_page_must_be_named_when_the_first_word_is_a_magic_number(word):
    text = f"{word},Auto,München\nKäse,Löcher,Maus\n"
    with pytest.raises(Invalid, match="name its encoding"):
        read_deck(text.encode("cp1252"))
    cards = [Card(word, ["Auto", "München"]), Card("Käse", ["Löcher", "Maus"])]
    assert (
        read_deck(text.encode("cp1252"), ReadOptions("cp1252")).value == read(text).value == cards
    )


@pytest.mark.parametrize("text", ["Crème,milk,thick\nCortés,Spain,Hernán", "Çà,été,où\nÉlève,à,né"])
def test_a_guess_from_too_few_letters_shows_the_word_as_it_was_read(text):
    content = read_deck(text.encode("cp1252"))
    assert len(content.value) == 2
    assert f'if "{content.value[0].word}" looks wrong' in content.warnings[0]


@pytest.mark.parametrize(
    "first",
    [
        "Taboo,word,forbidden,game,card",
        "Word,Microsoft,document,type",
        "Target,aim,arrow,score",
        "Console,PlayStation 1,PlayStation 2,Sony",
        "Count,1,2,3",
        "BMW,car,München,motor",
        "1984,Orwell,book,year",
        "#hashtag,Twitter,symbol,trend",
        "[citation needed],Wikipedia,source,claim",
        '"Weird Al" Yankovic,parody,accordion,song',
    ],
)
def test_an_odd_first_card_is_still_a_card(first):
    word, *forbidden = first.split(",")
    content = read(f"{first}\n{PLAIN}")
    assert content.value[0] == Card(word, forbidden)
    assert content.warnings == []


def test_a_comma_in_a_word_makes_no_list():
    cards = read(PLAIN + '"Paris, Texas",film,"1,000"\nGrand,"1,000"\n').value
    assert cards[3:] == [Card("Paris, Texas", ["film", "1,000"]), Card("Grand", ["1,000"])]


def test_json_words_may_be_named_like_keys():
    cards = read('{"cards": ["deck"], "word": ["text"], "taboo": ["game"], "id": ["pass"]}').value
    assert [card.word for card in cards] == ["cards", "word", "taboo", "id"]


def test_a_text_and_a_list_may_have_any_names():
    assert read('[{"id": "Cat", "tags": ["pet"]}]').value == [Card("Cat", ["pet"])]


def test_repeated_json_keys_are_reported_by_line():
    content = read('{\n"Cat": ["pet"],\n"Cat": ["purr"]\n}')
    assert content.value == [Card("Cat", ["pet"])]
    assert content.warnings == ['line 3: "Cat" repeats line 2, which is kept.']


def test_name_key():
    assert name_key(" Straße ") == name_key("STRASSE") == name_key("ｓｔｒａｓｓｅ")
    assert name_key("Cafe\u0301") == name_key("café") != name_key("cafe")
