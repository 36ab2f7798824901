"""Collects and validates a deck's cards, so that every file format gets the same checks."""

from collections.abc import Iterable
from statistics import median_low

from msgspec import Struct

from gamenight import Content, ReadOptions, name_key
from gamenight.formats import Report, error_at
from gamenight.formats.report import quoted

from .limits import MAX_CARDS, MAX_FORBIDDEN, MAX_WORD_CHARS


class Card(Struct, frozen=True):
    word: str
    forbidden: list[str]


class DeckBuilder(Report):
    def __init__(self, options: ReadOptions | None = None) -> None:
        super().__init__(options)
        self._cards: dict[str, tuple[int, Card]] = {}
        self._skipped: list[tuple[int, str]] = []
        self._added = 0

    def add(self, line: int, word: str, forbidden: Iterable[str]) -> None:
        """Add a card of cleaned texts (see `clean_cell`). Raise `Invalid` if it exceeds a limit."""
        card = Card(word, list(filter(None, forbidden)))
        self._check_limits(line, card)
        if not word:
            self.skip(line, "the word is missing")
        elif not card.forbidden:
            self.skip(line, f"{quoted(word)} has no forbidden words")
        else:
            self._added += 1
            first_line, first = self._cards.setdefault(name_key(word), (line, card))
            if first is not card:
                self.warn(line, f"{quoted(word)} repeats line {first_line}, which is kept")
            if any("\ufffd" in text for text in (word, *card.forbidden)):
                self.warn(line, f"{quoted(word)} lost letters when the file was converted")

    def skip(self, line: int, cause: str) -> None:
        """Record a row that is not a valid card. Raise `Invalid` if there are too many rows."""
        self._check_card_count(line)
        self._skipped.append((line, cause))
        self.warn(line, f"skipped, as {cause}")

    def build(self) -> Content:
        """Return the deck. Raise `Invalid` if it is empty, or most of its rows were skipped."""
        if len(self._skipped) > self._added:
            line, cause = self._skipped[0]
            more = ", and most of the file is no better" if len(self._skipped) > 1 else ""
            raise error_at(line, cause + more)
        if not self._cards:
            raise error_at(1, "the file holds no cards")
        self._warn_of_long_cards()
        cards = [card for _, card in self._cards.values()]
        summary = "1 card" if len(cards) == 1 else f"{len(cards):,} cards"
        return Content(cards, summary, self.warnings(), layout=self.layout)

    def _check_card_count(self, line: int) -> None:
        if self._added + len(self._skipped) >= MAX_CARDS:
            raise error_at(line, f"a deck has at most {MAX_CARDS:,} cards; split the file")

    def _check_limits(self, line: int, card: Card) -> None:
        self._check_card_count(line)
        longest = max([card.word, *card.forbidden], key=len)
        if len(longest) > MAX_WORD_CHARS:
            raise error_at(line, f"{quoted(longest)} is longer than {MAX_WORD_CHARS} characters")
        if len(card.forbidden) > MAX_FORBIDDEN:
            raise error_at(
                line, f"{quoted(card.word)} has more than {MAX_FORBIDDEN} forbidden words"
            )

    def _warn_of_long_cards(self) -> None:
        """Warn of cards that look like two joined by a lost line break."""
        usual = median_low(len(card.forbidden) for _, card in self._cards.values())
        for line, card in self._cards.values():
            if len(card.forbidden) >= max(2 * usual, 8):
                self.warn(
                    line,
                    f"{quoted(card.word)} has {len(card.forbidden)} forbidden words where "
                    f"{usual} is usual; check that it is not two cards",
                )
