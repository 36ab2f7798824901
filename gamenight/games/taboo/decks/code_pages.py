"""Which Windows code page a file is in. Nothing in the file says, so the caller must warn."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice

# General detectors go by running prose, and confuse these pages on a list of words. What tells
# them apart is that the right page gives the letters of one language.
_WESTERN = "àáâãäåæçèéêëìíîïñòóôõöøœùúûüßšž"
_LATIN_ALPHABETS = [
    ("cp1252", "áæðéíóöúýþ"),  # Icelandic
    ("cp1250", "ąćęłńóśźż"),  # Polish
    ("cp1250", "áčďéěíňóřšťúůýž"),  # Czech
    ("cp1250", "áäčďéíĺľňóôŕšťúýž"),  # Slovak
    ("cp1250", "áéíóöőúüű"),  # Hungarian
    ("cp1250", "čćđšž"),  # Croatian, Slovene
    ("cp1250", "ăâîşţ"),  # Romanian
    ("cp1254", "âçğıİîöşûü"),  # Turkish
    ("cp1257", "ąčęėįšūųž"),  # Lithuanian
    ("cp1257", "āčēģīķļņšūž"),  # Latvian
]
# In the other scripts any byte is some letter; the right page gives the common ones.
_COMMON_LETTERS = {
    "cp1251": "оеаинтсрвлк",
    "cp1253": "αάοόιίεέτνςσρ",
    "cp1255": "יוהמלרתבאש",
    "cp1256": "اليمرونبتة",
    "cp874": "านรอกงมเย่้ัว",
}
_DOUBLE_BYTE = ["cp932", "cp936", "cp949", "cp950"]
_PUNCTUATION = "\xa0‘’‚“”„–—…€«»°"
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z@-~\x80-\xff])[@-~]*+[\x80-\xff][@-~\x80-\xff]*")
_SAMPLE_WORDS = 2_000


def likeliest_code_page(data: bytes) -> str | None:
    words = (match[0] for match in _FOREIGN_WORD.finditer(data))
    sample = b" ".join(islice((word for word in words if len(word) < 200), _SAMPLE_WORDS))
    high = len(sample) - len(sample.decode("ascii", "ignore"))
    if not high:
        return None
    ascii_share = 1 - high / (len(sample) - sample.count(b" "))
    western = _share(sample, "cp1252", _WESTERN) == 1
    if high < 4 or ascii_share > (0.2 if western else 0.45):
        return _latin(sample)
    return _other_script(sample)


def _latin(sample: bytes) -> str | None:
    western = _share(sample, "cp1252", _WESTERN)
    page, alphabet = max(_LATIN_ALPHABETS, key=lambda pair: _share(sample, *pair))
    best = _share(sample, page, alphabet)
    if best < 0.9:
        return "cp1252" if western >= 0 else None
    # One letter that would also suit another page is no reason to leave the commonest.
    differing = set(sample.decode(page).lower()) - set(sample.decode("cp1252", "ignore").lower())
    return page if best > western or (best == western and len(differing) > 1) else "cp1252"


def _other_script(sample: bytes) -> str | None:
    shares = {page: _share(sample, page, common) for page, common in _COMMON_LETTERS.items()}
    likeliest = max(shares, key=shares.__getitem__)
    if shares[likeliest] >= 0.55:
        return likeliest

    from charset_normalizer import from_bytes  # slow to import, and seldom needed

    match = from_bytes(sample, cp_isolation=_DOUBLE_BYTE).best()
    if match:
        return "cp936" if match.encoding == "gbk" else match.encoding
    return likeliest if shares[likeliest] >= 0.4 else None


def _share(sample: bytes, page: str, letters: str) -> float:
    """How much of what is not ASCII is among the letters; -1 if the page cannot be the one."""
    with suppress(UnicodeDecodeError):
        counts = Counter(c for c in sample.decode(page) if c > "\x7f" and c not in _PUNCTUATION)
        fitting = sum(n for char, n in counts.items() if char in letters or char.lower() in letters)
        return fitting / max(counts.total(), 1)
    return -1
