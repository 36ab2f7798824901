"""Gives a game decks of words or prompts: its own, and those that hosts add to the library."""

import inspect
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import msgspec

from gamenight.errors import Invalid
from gamenight.rules.content import AnyCard, Content, GameStorage, ReadOptions
from gamenight.rules.context import Context
from gamenight.rules.effects import Lookup

from .deck_option import check_decks, named_decks
from .lists import read_list, summary, write_list


class ListDecks:
    """A mixin for a game with the option `deck`, whose cards are each one line of text.

    The built-in decks are the `.txt` files of `deck_folder`, beside the game's module.
    """

    content_kind: ClassVar[str] = "deck"
    deck_folder: ClassVar[str] = "data"
    max_card_chars: ClassVar[int] = 120

    def deal(self, count: int, table: Context[Any]) -> None:
        """Ask for cards that the players have not seen. They come to `dealt`, as the next step."""
        rolls = [table.dice.below(2**63) for _ in range(count)]
        table.send(_Deal(self, table.options.deck, rolls))

    def dealt(self, state: Any, cards: list[str], table: Context[Any]) -> None:
        """Receive the cards that `deal` asked for. A very small deck gives fewer."""
        raise NotImplementedError

    def check_options(self, options: Any, shelf: GameStorage) -> None:
        check_decks(options.deck, shelf.catalog())
        if not (options.deck.strip(", ") or self.built_in_content()):
            raise Invalid("This game has no deck of its own, so choose one: deck=NAME.")

    def read_content(self, data: bytes) -> Content:
        return read_list(data, self.max_card_chars)

    def read_content_with(self, data: bytes, options: ReadOptions) -> Content:
        return read_list(data, self.max_card_chars, options)

    def write_content(self, value: Any) -> tuple[str, bytes]:
        return write_list(msgspec.convert(value, list[AnyCard]), self.max_card_chars)

    def built_in_content(self) -> Mapping[str, Content]:
        return _decks_in(Path(inspect.getfile(type(self).dealt)).parent / self.deck_folder)


class _Deal(Lookup, frozen=True):
    game: ListDecks
    option: str
    rolls: list[int]

    def run(self, shelf: GameStorage) -> list[str]:
        catalog = shelf.catalog()
        # A deck may have been removed since the table was made.
        names = named_decks(self.option, catalog) or list(self.game.built_in_content())
        digests = [catalog[name] for name in names]
        words = (shelf.deal_card(digests, AnyCard, roll)[0].word for roll in self.rolls)
        return list(dict.fromkeys(words))

    def deliver(self, state: Any, answer: list[str], table: Context[Any]) -> None:
        self.game.dealt(state, answer, table)


@cache
def _decks_in(folder: Path) -> dict[str, Content]:
    """Read clean files without detecting their format, which would hold up an engine."""
    decks = {}
    for file in sorted(folder.glob("*.txt")):
        lines = filter(None, map(str.strip, file.read_text("utf-8-sig").splitlines()))
        cards = [AnyCard(line) for line in lines]
        decks[file.stem] = Content(cards, summary(len(cards)))
    return decks
