import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamenight import Invalid
from gamenight.core.sanitize import (
    clean_chat,
    clean_name,
    content_name,
    look_alike,
    name_key,
    plain_text,
)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("  two \t words\r\n", "two words"),
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("\x9b2Jclear", "clear"),
        ("\x1b]0;title\x07text", "text"),
        ("\x1b]8;;link\x1b\\text", "text"),
        ("\x1bcreset", "reset"),
        ("cut\x1b[", "cut"),
        ("be\x07l\x00l\x7f", "bell"),
        ("\u202eright", "right"),
        ("half\ud800", "half"),
        ("one\u2028line", "one line"),
        ("می\u200cروم", "می\u200cروم"),
        ("👩\u200d🚀", "👩\u200d🚀"),
    ],
    ids=ascii,
)
def test_plain_text(text, plain):
    assert plain_text(text) == plain


@given(st.text(st.sampled_from("\x1b\x9b\x07[];m\n ") | st.characters()))
def test_plain_text_has_no_controls_and_stays_as_it_is(text):
    plain = plain_text(text)
    assert not {unicodedata.category(char) for char in plain} & {"Cc", "Cs", "Zl", "Zp"}
    assert plain_text(plain) == plain


@pytest.mark.parametrize("name", ["Ann Lee", "7", "猫", "🐸", "O'Neil", "x" * 20])
def test_names(name):
    assert clean_name(f" {name}\n") == name


def test_a_name_is_composed_before_it_is_measured():
    assert clean_name("e\u0301" * 20) == "é" * 20


@pytest.mark.parametrize("name", ["", "  ", "...", "\u200d", "\x1b[31m", "x" * 21])
def test_refused_names(name):
    with pytest.raises(Invalid, match="A name"):
        clean_name(name)


def test_the_same_name_in_another_form():
    assert name_key("ANN") == name_key("ann") == name_key("Ａｎｎ") != name_key("Anne")
    assert name_key("Straße") == name_key("STRASSE")


UNSEEN = "\u200c\u200d\ufe0f\u034f\u17b4\u180b\U000e0100\u115f\u3164\uffa0\u2800\U0001d159"


@pytest.mark.parametrize("unseen", UNSEEN, ids=ascii)
def test_a_character_that_cannot_be_seen_makes_no_name_and_no_new_name(unseen):
    for name in (f"Zoé{unseen}", f"{unseen} ZOÉ", f"Z{unseen}oé", f"Zoe{unseen}\u0301"):
        assert look_alike(clean_name(name), "Zoé")
        assert name_key(name) != name_key("Zoé")  # stored keys stay as they are
    for clean in (clean_name, content_name):
        with pytest.raises(Invalid, match="needs a letter"):
            clean(unseen)


def test_a_blank_passes_for_a_space():
    assert look_alike("Ann\u3164Lee", "Ann Lee") and look_alike("Ann \u2800 Lee", "Ann Lee")
    assert not look_alike("Jo Ann", "JoAnn") and not look_alike("Zoé", "Zoe")


@pytest.mark.parametrize(
    "name", ["علی\u200cرضا", "👩\u200d🚀", "❤\ufe0f", "⠁⠝⠝", "민수"], ids=ascii
)
def test_real_names_keep_their_joiners(name):
    assert clean_name(name) == name and not look_alike(name, "👩")


def test_chat():
    assert clean_chat(" good\x07  game ") == "good game"
    assert clean_chat("x" * 400) == "x" * 400
    with pytest.raises(Invalid, match="at most 400"):
        clean_chat("x" * 401)
    with pytest.raises(Invalid, match="nothing to say"):
        clean_chat("\x1b[2J ")
