"""Decodes a deck file's bytes, and refuses files that are not text."""

import re

from .builder import DeckBuilder, error_at, quoted
from .cells import clean_cell

SAVE_AS = "save the cards as CSV in UTF-8"

_OTHER_FORMATS = {
    rb"PK\x03\x04": "a spreadsheet (.xlsx, .ods, .numbers) or another zip archive",
    rb"\xd0\xcf\x11\xe0": "an Excel workbook (.xls) or another Office document",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "a rich text document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b": "a gzip archive",
    rb"SQLite format 3\x00": "an SQLite database",
}
_BINARY = f"this is a binary file, or text in an unknown encoding; {SAVE_AS}"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_LINE_END = re.compile(r"\r\n?")
_SAMPLE_CHARS = 65_536


def decode(data: bytes, deck: DeckBuilder) -> str:
    """Return a file's text, with line feeds as line ends. Raise `Invalid` if it is not text."""
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, data):
            raise error_at(1, f"this is {kind}; {SAVE_AS}")
    # chardet gives up on text that starts like a binary format ("BMW" is a bitmap to it), and has
    # no option not to. Blank lines hide the start, and four keep UTF-16 and UTF-32 aligned.
    found = _detect(data) or _detect(b"\n" * 4 + data)
    encoding = found or "UTF-8"
    if not encoding.upper().startswith("UTF") and _is_mostly_utf8(data):
        encoding = "UTF-8"  # so that a damaged byte is reported, and does not garble every word
    try:
        text = _LINE_END.sub("\n", data.decode(encoding))
    except UnicodeDecodeError as error:
        before = _LINE_END.sub("\n", error.object[: error.start].decode(encoding, "replace"))
        cause = f"some bytes are not text in the file's {encoding} encoding; {SAVE_AS}"
        raise (error_at(before.count("\n") + 1, cause) if found else error_at(1, _BINARY)) from None
    # Exports leave the odd NUL in a text, so a few control characters prove nothing.
    sample = text[:_SAMPLE_CHARS]
    if len(_CONTROL.findall(sample)) > 0.2 * len(sample):
        raise error_at(1, _BINARY)
    if not encoding.upper().startswith("UTF"):
        _warn_of_guess(text, encoding, deck)
    return text


def _detect(data: bytes) -> str | None:
    from chardet import EncodingEra, detect  # slow to import, and most processes read no file

    guess = detect(
        data, max_bytes=len(data) or 1, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True
    )
    return guess["encoding"]


def _is_mostly_utf8(data: bytes) -> bool:
    valid = data.decode("utf-8", "ignore")
    return len(valid) - len(valid.encode("ascii", "ignore")) >= len(data) - len(valid.encode())


def _warn_of_guess(text: str, encoding: str, deck: DeckBuilder) -> None:
    """Name the guessed encoding, with the first word that a wrong guess would spoil."""
    for line, row in enumerate(text.split("\n"), 1):
        if not row.isascii():
            word = next(word for word in re.split(r'[,;\t"]', row) if not word.isascii())
            example = quoted(clean_cell(word[:80], line))
            deck.warn(
                line, f"not UTF-8, so read as {encoding}; if {example} looks wrong, {SAVE_AS}"
            )
            return
