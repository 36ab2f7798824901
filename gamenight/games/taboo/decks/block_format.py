"""Reads decks that have one word on each line and a blank line after each card."""

from collections.abc import Iterator
from itertools import chain, islice

from gamenight.formats import clean_cell, error_at, split_list
from gamenight.formats.cells import refuse_leftovers
from gamenight.formats.report import quoted
from gamenight.formats.rows import SEPARATORS

from .builder import DeckBuilder
from .limits import MAX_FORBIDDEN

_EXPECTED = "put commas between the words of a card, or a blank line between cards"


def read_blocks(text: str, deck: DeckBuilder) -> None:
    blocks = _blocks(text)
    head = list(islice(blocks, 2))
    if len(head) == 1:  # one card, or a list of words that are no cards at all
        line, words = head[0]
        raise error_at(line, f"{quoted(words[0])} has no forbidden words beside it; {_EXPECTED}")
    if head and len(head[0][1]) == 1 < len(head[1][1]):
        line, words = head.pop(0)
        deck.warn(line, f"{quoted(words[0])} is taken for a title, and skipped")
    for line, (word, *forbidden) in chain(head, blocks):
        if len(forbidden) == 1:
            forbidden = split_list(forbidden[0], line + 1)
        refuse_leftovers([word, *forbidden], line)
        deck.add(line, word, forbidden)


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    words: list[str] = []
    for line, raw in enumerate([*text.split("\n"), ""], 1):
        if word := raw and clean_cell(raw, line).rstrip(SEPARATORS + " "):
            words.append(word.removeprefix("- ").removeprefix("* ").removeprefix("• "))
            if len(words) > MAX_FORBIDDEN + 1:
                cause = f"more than {MAX_FORBIDDEN} lines follow {quoted(words[0])}; {_EXPECTED}"
                raise error_at(line + 1 - len(words), cause)
        elif words:
            yield line - len(words), words
            words = []
