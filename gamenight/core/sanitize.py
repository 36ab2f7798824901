"""Cleans what people type. Names and chat are cleaned on entry, so only plain text is stored."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import takewhile

from gamenight.errors import Invalid

MAX_NAME_CHARS = 20
MAX_CHAT_CHARS = 400

# CSI, then OSC and the other strings, then two-character escapes.
_ESCAPES = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?|\x1b[\]PX^_][^\x07\x1b]*\x07?|\x1b[ -/]*[0-~]?"
)
_JOINERS = "\u200c\u200d"  # part of spelling in Persian and in emoji
# Unicode's Default_Ignorable_Code_Point, which `unicodedata` lacks. It is the same in 14 to 17.
_IGNORABLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff]"
)
# Not spaces, but drawn as a gap or as nothing, depending on the font: the Hangul fillers, the blank
# Braille cell and hieroglyphs, the object placeholder, the Khitan filler and the null notehead.
_BLANK = re.compile(
    "[\u115f\u1160\u3164\uffa0\u2800\U00013441\U00013442\ufffc\U00016fe4\U0001d159]"
)


def plain_text(text: str) -> str:
    """Return one trimmed line without escape sequences, controls or direction overrides."""
    if not text.isprintable():
        text = "".join(
            char
            for char in _ESCAPES.sub("", text)
            if unicodedata.category(char) not in ("Cc", "Cf", "Cs") or char in _JOINERS + "\t\r\n"
        )
    return " ".join(text.split())


def clean_name(text: str, max_chars: int = MAX_NAME_CHARS) -> str:
    """Return the form in which a new name is stored. Raises `Invalid` if it is blank or long."""
    name = unicodedata.normalize("NFC", plain_text(text))
    if not any(unicodedata.category(char)[0] in "LNS" for char in _visible(name)):
        raise Invalid("A name needs a letter or a digit.")
    if len(name) > max_chars:
        raise Invalid(f"A name has at most {max_chars} characters.")
    return name


def name_key(name: str) -> str:
    """The form in which names are compared: two names with one key are the same name."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


def look_alike(name: str, other: str) -> bool:
    """Whether two names have the same key, once characters that cannot be seen are left out.

    This decides who is admitted. Stored keys and journals use `name_key`, which must not change.
    """
    return not _appearances(name).isdisjoint(_appearances(other))


def _appearances(name: str) -> set[str]:
    key = name_key(name)
    if key.isascii():
        return {" ".join(key.split())}
    return {" ".join(name_key(_visible(key, blank)).split()) for blank in ("", " ")}


def _visible(text: str, blank: str = "") -> str:
    return _IGNORABLE.sub("", _BLANK.sub(blank, text))


def clean_chat(text: str) -> str:
    line = plain_text(text)
    if not line:
        raise Invalid("There is nothing to say.")
    if len(line) > MAX_CHAT_CHARS:
        raise Invalid(f"A message has at most {MAX_CHAT_CHARS} characters.")
    return line


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """Find the known word, of four letters or more, that is one typing mistake from `word`."""
    for target in known:
        if len(target) >= 4 and word != target:
            same = len(list(takewhile(bool, map(str.__eq__, word, target))))
            typed, meant = word[same:], target[same:]
            swapped = meant[1:2] + meant[:1] + meant[2:]
            if typed in (meant[1:], swapped) or typed[1:] in (meant, meant[1:]):
                return target
    return None


def content_name(text: str) -> str:
    """Turn a deck's or a level's name into one for an option: `My Cards` becomes `my-cards`."""
    name = "-".join(re.findall(r"\w+", name_key(plain_text(text))))[:40]
    if not _visible(name):
        raise Invalid("A name needs a letter or a digit.")
    return name
