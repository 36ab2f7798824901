"""An index of the decks, with which counting and dealing cards never reads a whole deck.

Every distinct word on the server has a number. A set of words, such as a deck or those that have
been seen, is a bitmap of numbers, cut into pages so that its empty stretches take no room.
All of it follows from the `contents` and `memory` tables.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, count
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import DecodeError, Meta, Raw
from msgspec.msgpack import decode, encode

from gamenight.errors import NotFound
from gamenight.rules.content import SEEN, AnyCard, seen_key
from gamenight.rules.dice import Dice

if TYPE_CHECKING:
    from .database import Database

PAGE_BYTES = 1024
PAGE_WORDS = 8 * PAGE_BYTES
CARDS_PER_ROW = 256

DAMAGED = (DecodeError, TypeError, UnicodeError)  # what decoding a damaged row raises

_Page = Annotated[bytearray, Meta(min_length=PAGE_BYTES, max_length=PAGE_BYTES)]
_Owner = tuple[str, str]  # the scope and the game that have seen the words


class Pile:
    """The cards of several decks, each word once, and which of them have been seen.

    Raises `NotFound` if the store lacks a deck, and one of `DAMAGED` for a damaged row.
    """

    def __init__(self, database: "Database", owner: _Owner, digests: Sequence[str]) -> None:
        self._db, self._owner = database, owner
        sql = f"SELECT digest, pages FROM decks WHERE digest IN ({', '.join('?' * len(digests))})"
        stored = dict(database.rows(sql, *digests)) if digests else {}
        self._decks: list[tuple[str, dict[int, bytearray]]] = []
        self._words: dict[int, int] = defaultdict(int)
        for digest in digests:
            if digest not in stored:
                raise NotFound(f"The store has no readable deck with the digest {digest}.")
            pages = decode(stored[digest], type=dict[int, _Page])
            self._decks.append((digest, pages))
            for page, bits in pages.items():
                self._words[page] |= _bitmap(bits)
        self._unseen = dict(self._words)
        for page, seen in self._seen_rows("words"):
            self._unseen[page] &= ~_bitmap(decode(seen, type=_Page))

    def count(self) -> tuple[int, int]:
        """Return how many cards there are, and how many are unseen."""
        cards, unseen = (sum(map(int.bit_count, s.values())) for s in (self._words, self._unseen))
        return cards, unseen

    def deal(self, dice: Dice, deal: int) -> tuple[Raw, bool]:
        """Mark a card as seen at this deal. Return it, and whether it had been seen before."""
        seen_before = not any(self._unseen.values())
        word = self._oldest() if seen_before else self._choose_unseen(dice)
        card = self._card(word)
        _mark_seen(self._db, self._owner, {word: deal})
        return card, seen_before

    def _choose_unseen(self, dice: Dice) -> int:
        ends = [0, *accumulate(map(int.bit_count, self._unseen.values()))]
        chosen = dice.below(ends[-1])
        index = bisect_right(ends, chosen) - 1
        page, bits = list(self._unseen.items())[index]
        return page * PAGE_WORDS + _nth_bit(bits, chosen - ends[index])

    def _oldest(self) -> int:
        oldest: list[tuple[int, int]] = []
        for page, deals in self._seen_rows("deals"):
            words, deal = self._words[page], 0
            for digit in reversed(decode(deals, type=list[_Page])):
                earlier = words ^ words & _bitmap(digit)
                words, deal = earlier or words, 2 * deal + (not earlier)
            oldest.append((deal, page * PAGE_WORDS + _nth_bit(words, 0)))
        return min(oldest)[1]

    def _card(self, word: int) -> Raw:
        page, bit = divmod(word, PAGE_WORDS)
        *_, last = (d for d, pages in self._decks if _bitmap(pages.get(page, b"")) >> bit & 1)
        sql = "SELECT cards FROM cards WHERE digest = ? AND word <= ? ORDER BY word DESC LIMIT 1"
        return decode(self._db.value(sql, last, word), type=dict[int, Raw])[word]

    def _seen_rows(self, column: str) -> list[Any]:
        pages = ", ".join(map(str, self._words)) or "NULL"
        sql = f"SELECT page, {column} FROM seen WHERE scope = ? AND game = ? AND page IN ({pages})"
        return self._db.rows(sql, *self._owner)


class Numbering:
    """Finds the numbers of some words, and gives the next ones to those that are new.

    Pass `match` each row of `word_lists`, and then call `finish` and `save`. Only `save` uses the
    database, so the slow steps can run in a thread.
    """

    def __init__(self, keys: Iterable[str]) -> None:
        self.numbers: dict[str, int] = {}
        self.wanted = dict.fromkeys(keys)
        self._start = self._stop = 0
        self._added = b""

    def match(self, start: int, stop: int, keys: bytes) -> None:
        self._start = stop
        # A damaged row must not stop uploads. Its words only count as new ones in later decks.
        with suppress(*DAMAGED):
            known = enumerate(decode(keys, type=list[str]), start)
            self.numbers |= {key: number for number, key in known if key in self.wanted}

    def finish(self) -> None:
        added = [key for key in self.wanted if key not in self.numbers]
        self.numbers.update(zip(added, count(self._start), strict=False))
        self._stop, self._added = self._start + len(added), encode(added)

    def save(self, database: "Database") -> bool:
        """Return False, with nothing saved, if another process has since taken the new numbers."""
        sql = "INSERT INTO words VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        row = self._start, self._stop, self._added
        return self._start == self._stop or database.execute(sql, *row) == 1

    def run(self, database: "Database") -> None:
        """Take all the steps at once, inside a transaction."""
        database.lock_shared_rows()
        for row in word_lists(database):
            self.match(*row)
        self.finish()
        self.save(database)


class DeckIndex(Numbering):
    """Numbers a deck's words, and saves its bitmap and its cards in place of any earlier ones."""

    def __init__(self, digest: str, cards: dict[str, Raw]) -> None:
        super().__init__(cards)
        self._digest, self._cards = digest, cards
        self._pages: dict[int, bytearray] = defaultdict(lambda: bytearray(PAGE_BYTES))
        self._rows: list[tuple[str, int, bytes]] = []

    def finish(self) -> None:
        super().finish()
        cards = {self.numbers[key]: card for key, card in self._cards.items()}
        words = sorted(cards)
        for word in words:
            self._pages[word // PAGE_WORDS][word % PAGE_WORDS // 8] |= 1 << word % 8
        for start in range(0, len(words), CARDS_PER_ROW):
            row = {word: cards[word] for word in words[start : start + CARDS_PER_ROW]}
            self._rows.append((self._digest, words[start], encode(row)))

    def save(self, database: "Database") -> bool:
        if not super().save(database):
            return False
        for table in ("decks", "cards"):
            database.execute(f"DELETE FROM {table} WHERE digest = ?", self._digest)
        database.execute("INSERT INTO decks VALUES (?, ?)", self._digest, encode(self._pages))
        database.execute_many("INSERT INTO cards VALUES (?, ?, ?)", self._rows)
        return True


def start_index(digest: str, content: bytes) -> DeckIndex | None:
    """Return None unless the content is a list of cards."""
    try:
        keys = [seen_key(card.word) for card in decode(content, type=list[AnyCard])]
    except DAMAGED:
        return None
    return DeckIndex(digest, dict(zip(keys, decode(content, type=list[Raw]), strict=True)))


def index_decks(database: "Database", contents: Iterable[tuple[str, bytes]]) -> None:
    """Index those of some contents, by digest, that are decks. It reads the word lists once."""
    if indexes := [index for row in contents if (index := start_index(*row))]:
        words = Numbering(key for index in indexes for key in index.wanted)
        words.run(database)
        for index in indexes:
            index.numbers = words.numbers
            index.finish()
            index.save(database)


def word_lists(database: "Database") -> Iterator[tuple[int, int, bytes]]:
    """Yield the words that have numbers, a list at a time: its range of numbers, and its keys."""
    for start, stop in database.rows("SELECT start, stop FROM words ORDER BY start"):
        yield start, stop, database.value("SELECT keys FROM words WHERE start = ?", start)


def index_all(database: "Database") -> None:
    """Index every stored deck and every word that has been seen."""
    for (digest,) in database.rows("SELECT digest FROM contents"):
        sql = "SELECT value FROM contents WHERE digest = ?"
        index_decks(database, [(digest, database.value(sql, digest))])
    seen: dict[_Owner, dict[str, int]] = defaultdict(dict)
    sql = "SELECT scope, game, key, value FROM memory WHERE key LIKE ?"
    for scope, game, key, value in database.rows(sql, f"{SEEN}%"):
        seen[scope, game][key] = 0  # if the row is damaged, the word was seen long ago
        with suppress(*DAMAGED):
            seen[scope, game][key] = decode(value, type=int)
    words = Numbering(key for deals in seen.values() for key in deals)
    words.run(database)
    for owner, deals in seen.items():
        _mark_seen(database, owner, {words.numbers[key]: deal for key, deal in deals.items()})


def _mark_seen(database: "Database", owner: _Owner, deals: Mapping[int, int]) -> None:
    """Record the deal at which each word was last shown.

    A page holds those numbers in binary, with a bitmap for each digit, lowest first. So the
    earliest among any set of its words is found in one step for each digit.
    """
    by_page: dict[int, dict[int, int]] = defaultdict(dict)
    for word, deal in deals.items():
        by_page[word // PAGE_WORDS][word % PAGE_WORDS] = deal
    for page, changes in by_page.items():
        sql = "SELECT words, deals FROM seen WHERE scope = ? AND game = ? AND page = ?"
        seen, digits = bytearray(PAGE_BYTES), []
        for row in database.rows(sql, *owner, page):
            seen, digits = decode(row[0], type=_Page), decode(row[1], type=list[_Page])
        for word, deal in changes.items():
            byte, bit = word // 8, 1 << word % 8
            seen[byte] |= bit
            digits += [bytearray(PAGE_BYTES) for _ in range(len(digits), deal.bit_length())]
            for place, digit in enumerate(digits):
                digit[byte] = digit[byte] | bit if deal >> place & 1 else digit[byte] & ~bit
        database.execute(
            "INSERT INTO seen VALUES (?, ?, ?, ?, ?) ON CONFLICT (scope, game, page)"
            " DO UPDATE SET words = excluded.words, deals = excluded.deals",
            *(*owner, page, encode(seen), encode(digits)),
        )


def _bitmap(page: bytes | bytearray) -> int:
    return int.from_bytes(page, "little")


def _nth_bit(bits: int, n: int) -> int:
    """Return the place of the set bit that has `n` set bits below it."""
    return bisect_right(range(PAGE_WORDS), n, key=lambda at: (bits & (2 << at) - 1).bit_count())
