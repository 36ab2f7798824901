"""Damaged decks and levels. Workbooks are left out, since their parser is not ours."""

import json

import msgspec
import pytest
from fuzz.mutation import mutate

from gamenight.errors import GamenightError
from gamenight.rules.content import ReadOptions
from gamenight.rules.registry import installed
from gamenight.runtime.content_reader import read_content

GAMES = [game for game in installed().values() if game.built_in_content()]
TYPED = [
    'word;taboo 1;taboo 2\r\nkettle;boil;tea\r\nladder;climb;"rung; step"\r\n',
    "sep=,\n# ours\nkettle,boil,tea\n",
    "kettle: boil, tea\n2. ladder - climb / rung\n",
    "kettle\tboil\ttea\n",
    "| word | forbidden |\n|---|---|\n| kettle | boil, tea |\n",
    "kettle\n- boil\n- tea\n\nladder\n- climb\n- rung\n",
    '"kettle" = ["boil", "tea"]\n',
    json.dumps([{"word": "kettle", "forbidden": ["boil", "téa"]}]),
    json.dumps({"cards": {"kettle": ["boil", "tea"]}}, indent=1),
]
TOKENS = [
    *(bytes([char]) for char in b",;:|=-\t\r\n\"'[]{}#\\ 09"),
    *(text.encode() for text in ("\ufeff", "\u2028", "\u200b", "²", "٣", "ß", "\u0301", "“")),
    *(b"\\ud800", b"\\u0000", b"null", b"1e999", b"9" * 5000, b"\xff\xfe", b"\xfe\xff"),
]
CHOICES = {
    "encoding": ["utf-16", "utf-7", "latin-1", "idna", "hex", "rot13", "\0", "x"],
    "separator": [",", ";", "tab", "-", "", '"', "\n", "ab"],
    "header": [True, False],
    "word": ["1", "2", "0", "word", "²", "9" * 999, "-1"],
    "forbidden": ["2-3", "3-2", "1", "2,,3", "2-", "-", "²", "1-999999999999", "taboo 1"],
}


def as_data(content):
    return msgspec.msgpack.decode(msgspec.msgpack.encode(content.value))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_file_is_refused_or_can_be_exported_and_read_again(game, fuzz, random):
    built_in = [game.write_content(as_data(each))[1] for each in game.built_in_content().values()]
    corpus = [b"".join(data.splitlines(True)[:20]) for data in built_in[:9]]
    corpus += [text.encode(random.choice(["utf-8", "utf-8", "utf-16"])) for text in TYPED]

    def make_input():
        keys = random.sample(list(CHOICES), random.choice([0, 0, 0, 1, 2]))
        options = ReadOptions(**{key: random.choice(CHOICES[key]) for key in keys})
        return options, mutate(random, corpus, TOKENS)

    def check(input):
        try:
            content = read_content(game, input[1], input[0])
        except GamenightError as refusal:
            assert str(refusal).encode()
            return
        msgspec.msgpack.encode(content)  # with its warnings, as a worker sends it
        _, exported = game.write_content(as_data(content))
        assert as_data(game.read_content(exported)) == as_data(content)

    fuzz(make_input, check, 20_000)
