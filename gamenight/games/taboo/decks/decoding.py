"""From bytes to text, turning away what is no text at all."""

import codecs
import re
from contextlib import suppress

from gamenight import Invalid

from .cells import clean
from .code_pages import likeliest_code_page
from .draft import Draft, quoted, refusal

_OTHER_FORMATS = {
    rb"PK\x03\x04": "a spreadsheet (.xlsx, .ods, .numbers) or another zip archive",
    rb"\xd0\xcf\x11\xe0": "an Excel workbook (.xls) or another Office document",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "a rich text document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b": "a gzip archive",
    rb"SQLite format 3\x00": "an SQLite database",
}
# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_LINE_END = re.compile(r"\r\n?")
_SAMPLE_BYTES = 65_536
SAVE_AS = "save the cards as CSV in UTF-8"


def decode(data: bytes, draft: Draft) -> str:
    """The text, with every kind of line end made a line feed."""
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, data):
            raise refusal(1, f"this is {kind}; {SAVE_AS}")
    return _LINE_END.sub("\n", _text(data, draft))


def _text(data: bytes, draft: Draft) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return _strictly(data[len(mark) :], encoding)
    if unmarked := _unmarked_utf16(data[:_SAMPLE_BYTES]):
        return _strictly(data, unmarked)

    loose = data.decode("utf-8", "surrogateescape")
    bad = len(loose) - len(data.decode("utf-8", "ignore"))
    good = len(loose) - len(data.decode("ascii", "ignore")) - bad
    # Exports leave the odd NUL in a text, so a few control characters prove nothing.
    sample = loose[:_SAMPLE_BYTES]
    if len(_CONTROL.findall(sample)) > len(sample) * (0.02 if bad else 0.2):
        raise refusal(1, f"this is a binary file, not text; {SAVE_AS}")
    if good >= bad:  # a code page seldom yields valid UTF-8 by chance
        return _strictly(data, "utf-8")
    return _from_code_page(data, draft)


def _unmarked_utf16(sample: bytes) -> str | None:
    """In the right byte order a deck shows its separators, whatever its script."""
    for encoding in ("utf-16-le", "utf-16-be"):
        with suppress(UnicodeDecodeError):
            text = codecs.getincrementaldecoder(encoding)().decode(sample)
            separators = sum(map(text.count, ",;\t\n"))
            if separators >= max(2, len(text) / 40) and not _CONTROL.search(text):
                return encoding
    return None


def _from_code_page(data: bytes, draft: Draft) -> str:
    encoding = likeliest_code_page(data)
    if encoding is None:
        raise _undecodable(data.decode("ascii", "replace").partition("\ufffd")[0], "any known")
    text = _strictly(data, encoding)
    line, example = next(
        (number, word)
        for number, row in enumerate(_LINE_END.sub("\n", text).split("\n"), 1)
        if not row.isascii()
        for word in re.split(r'[,;\t"]', row)
        if not word.isascii()
    )
    draft.warn(
        line,
        f"not UTF-8, so read as Windows code page {encoding.removeprefix('cp')}; "
        f"if {quoted(clean(example[:80], line))} looks wrong, {SAVE_AS}",
    )
    return text


def _strictly(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        raise _undecodable(before, f"the file's {encoding.upper()}") from None


def _undecodable(before: str, which: str) -> Invalid:
    line = _LINE_END.sub("\n", before).count("\n") + 1
    return refusal(line, f"some bytes are not text in {which} encoding; {SAVE_AS}")
