"""Recognises the names that people give to a deck's columns, or to a card's keys in JSON."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache


class ColumnRole(Enum):
    WORD = auto()
    FORBIDDEN = auto()
    EXTRA = auto()  # an id, a difficulty, a category


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name[:60].casefold())))


def _names(text: str) -> frozenset[str]:
    return frozenset(map(_letters, text.split()))


_WORD = _names("""
    word words target targetword keyword mainword guess guessword wordtoguess answer term card
    cardword secret secretword phrase concept wort begriff suchwort suchbegriff zielwort ratewort
    mot motàdeviner palabra palabraclave palavra parola woord ord sana słowo hasło slovo szó cuvânt
    kelime sözcük anakelime kata từ слово дума λέξη מילה كلمة الكلمة کلمه واژه शब्द คำ
    词 词语 单词 目标词 詞 詞語 単語 お題 言葉 단어 제시어
""")
# A name that contains one of these, as `taboo_words` does.
_FORBIDDEN = _names("""
    taboo tabu tabou forbid banned prohibit restricted blocked avoid dontsay cantsay notallowed
    verbot verboden interdit prohibid proibi vietat förbjud forbud kiellet zakaz zabron tiltott
    interzis yasak terlarang dilarang запре забор забран табу απαγορ אסור ممنوع محظور वर्जित ห้าม
    禁 タブー NGワード 금지 금기
""")
_EXTRA = _names("""
    id no nr num number index uuid cardid wordid difficulty level category categories theme topic
    tag tags type deck pack set language lang points score author source note notes comment hint
    description definition date created createdat updatedat nummer schwierigkeit stufe kategorie
    thema sprache numéro difficulté niveau catégorie dificultad nivel categoría tema dificuldade
    difficoltà livello moeilijkheid kategori kategoria trudność poziom zorluk seviye номер
    сложность уровень категория тема 编号 难度 类别 分类 難度 類別 番号 難易度 カテゴリ カテゴリー
    번호 난이도 분류 카테고리 رقم الفئة الصعوبة شماره دسته سختی
""")
DIFFICULTIES = frozenset({"easy", "medium", "normal", "hard", "difficult"})
_DIGITS = re.compile(r"\d+")


@lru_cache(maxsize=1024)
def role_of(name: str) -> ColumnRole | None:
    letters = _letters(name)
    if letters in _EXTRA or name.strip() == "#":
        return ColumnRole.EXTRA
    if letters in _WORD:
        return ColumnRole.WORD
    return ColumnRole.FORBIDDEN if any(stem in letters for stem in _FORBIDDEN) else None


def numbered_columns(names: Sequence[str]) -> list[int]:
    """Return the indexes of a series such as `banned1, banned2`, in the order of its numbers."""
    by_stem: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for place, name in enumerate(names):
        digits = _DIGITS.findall(name[:60])
        stem = _letters(name)
        if len(digits) == 1 and role_of(stem) is not ColumnRole.EXTRA:
            by_stem[stem].append((int(digits[0]), place))
    series = [
        [place for _, place in sorted(members)]
        for members in by_stem.values()
        if len(members) > 1 and _counts_up(sorted(number for number, _ in members))
    ]
    return max(
        series, key=lambda s: (role_of(names[s[0]]) is ColumnRole.FORBIDDEN, len(s)), default=[]
    )


def repeated_columns(names: Sequence[str]) -> list[int]:
    """Return the indexes of a name used three times or more, or of `Taboo A, Taboo B, Taboo C`."""
    by_stem: dict[str, list[int]] = defaultdict(list)
    for place, name in enumerate(names):
        if name:
            by_stem[name[:-1] if role_of(name) is ColumnRole.FORBIDDEN else name].append(place)
    return next((places for places in by_stem.values() if len(places) > 2), [])


def _counts_up(numbers: list[int]) -> bool:
    return numbers[0] <= 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
