"""Turns a file's bytes into text, and refuses files that are not text."""

import re

from gamenight.errors import Invalid

from .cells import clean_cell
from .report import Report, error_at, quoted

_OTHER_FORMATS = {
    rb"PK\x03\x04": "a spreadsheet, a document or a zip archive",
    rb"\xd0\xcf\x11\xe0": "a spreadsheet or another Office document",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "a rich text document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b": "a gzip archive",
    rb"SQLite format 3\x00": "an SQLite database",
}
_REMEDY = "name its encoding, or save it as UTF-8"
_BINARY = f"this is a binary file, or text in an unknown encoding; {_REMEDY}"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_LINE_END = re.compile(r"\r\r\n|\r\n?")
_SAMPLE_CHARS = 65_536


def decode_text(data: bytes, report: Report, errors: str = "strict") -> str:
    """Return a file's text, with line feeds as line ends. Raise `Invalid` if it is not text.

    The encoding is the one that the user named, or else chardet's guess. `errors` is as for
    `bytes.decode`.
    """
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, data):
            raise error_at(1, f"this is {kind}; save it as plain text")
    found = report.options.encoding or _detect(data)
    encoding = report.layout.encoding = found or "utf-8"
    try:
        text = _LINE_END.sub("\n", data.decode(encoding, errors)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        before = _LINE_END.sub("\n", error.object[: error.start].decode("latin-1"))
        cause = f"some bytes are not text in {clean_cell(encoding, 1)}; {_REMEDY}"
        raise (error_at(before.count("\n") + 1, cause) if found else error_at(1, _BINARY)) from None
    except (LookupError, ValueError):
        name = quoted(clean_cell(encoding, 1))
        raise Invalid(f"{name} is not an encoding; try utf-8 or windows-1252.") from None
    # Exports leave the odd NUL in a text, so a few control characters prove nothing.
    sample = text[:_SAMPLE_CHARS].rstrip("\0") or text[:1]
    if len(_CONTROL.findall(sample)) > 0.2 * len(sample):
        raise error_at(1, _BINARY)
    if not (report.options.encoding or encoding.lower().startswith("utf")):
        _warn_of_guess(text, encoding, report)
    return text


def _detect(data: bytes) -> str | None:
    from chardet import EncodingEra, detect  # slow to import, and most processes read no file

    guess = detect(
        data, max_bytes=len(data) or 1, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True
    )
    return guess["encoding"]


def _warn_of_guess(text: str, encoding: str, report: Report) -> None:
    """Name the guessed encoding, with the first word that a wrong guess would spoil."""
    for line, row in enumerate(text.split("\n"), 1):
        if not row.isascii():
            word = next(word for word in re.split(r'[,;\t"]', row) if not word.isascii())
            example = quoted(clean_cell(word[:80], line))
            report.warn(
                line, f"not UTF-8, so read as {encoding}; if {example} looks wrong, {_REMEDY}"
            )
            return
    report.layout.encoding = "utf-8"  # of which ASCII is a part
