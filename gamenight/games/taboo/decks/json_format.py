"""Reads decks in JSON: finds the cards in the tree, and the word and the list in each card."""

import re
from collections.abc import Sequence

from gamenight import Column, name_key
from gamenight.formats import clean_cell, error_at, split_list
from gamenight.formats.cells import is_list, refuse_leftovers
from gamenight.formats.json_parser import Array, Node, Object, Scalar, parse_json
from gamenight.formats.limits import MAX_COLUMNS
from gamenight.formats.report import quoted
from gamenight.formats.selection import select_columns

from .builder import DeckBuilder
from .column_names import ColumnRole, numbered_columns, role_of

_Members = list[tuple[str, Node]]
_NUMBERS = re.compile(r"[\d,-]+")


def read_json(text: str, deck: DeckBuilder) -> None:
    _read_collection(parse_json(text), deck)


def _read_collection(node: Node, deck: DeckBuilder) -> None:
    if isinstance(node, Array):
        for item in node.items:
            _read_item(item, deck)
    elif isinstance(node, Object):
        _read_object(node, deck)


def _read_item(item: Node, deck: DeckBuilder) -> None:
    if isinstance(item, Scalar):
        deck.skip(item.line, f"{quoted(clean_cell(item.text, item.line))} has no forbidden words")
    elif isinstance(item, Array):  # ["word", "a", "b"] or ["word", ["a", "b"]]
        if item.items and isinstance(word := item.items[0], Scalar):
            rest = item.items[1:]
            _add(item.line, word.text, rest[0] if len(rest) == 1 else Array(item.line, rest), deck)
        else:
            _read_collection(item, deck)
    elif _holds_cards(item):
        _read_object(item, deck)
    else:
        _read_card(item, "", deck)


def _read_object(node: Object, deck: DeckBuilder) -> None:
    nested = [(key, value) for key, value in node.members if _is_nested(value)]
    lists = sum(isinstance(value, Array) and not _is_nested(value) for _, value in node.members)
    wrapped = [value for key, value in nested if key.casefold() == "cards"] or [
        value
        for _, value in nested
        if isinstance(value, Array) and (not lists or isinstance(value.items[0], Object))
    ]
    if wrapped:  # the other members describe the deck
        for value in wrapped:
            _read_collection(value, deck)
    elif nested and lists <= len(nested):
        for key, value in node.members:
            if not isinstance(value, Object):
                if isinstance(value, Array):
                    _add(value.line, key, value, deck)
            elif _is_card(value):
                _read_card(value, key, deck)
            else:
                _read_object(value, deck)
    elif _is_lone_card(node):
        _read_card(node, "", deck)
    else:
        _read_words(node, deck)


def _read_words(node: Object, deck: DeckBuilder) -> None:
    """Read `{word: [...]}`, skipping plain texts and numbers, which describe the deck."""
    for key, value in node.members:
        if isinstance(value, Scalar) and not is_list(value.text):
            deck.skip(value.line, f"{quoted(clean_cell(key, value.line))} has no list of words")
        else:
            _add(value.line, key, value, deck)


def _read_card(node: Object, key: str, deck: DeckBuilder) -> None:
    is_first = not deck.layout.columns
    if is_first:
        _describe(node, deck)
    members = _renamed(node, deck)
    if key or len(members) > 2:  # a lone text and a lone list may have any names at all
        members = [member for member in members if role_of(member[0]) is not ColumnRole.EXTRA]
    forbidden, rest = _find_forbidden(node.line, members)
    scalars = [(name, value) for name, value in rest if isinstance(value, Scalar)]
    words = [value for name, value in scalars if role_of(name) is ColumnRole.WORD]
    if len(words) != 1:
        words = [value for _, value in scalars if value.is_string]
    if len(words) > 1 or len(forbidden) > 1:
        what = "the word" if len(words) > 1 else "the forbidden words"
        raise error_at(
            node.line,
            f'more than one key could hold {what}; choose it, or name them "word" and "forbidden"',
        )
    if is_first:
        _show_roles(node, words, forbidden, deck)
    word = words[0].text if words else "" if key.isdecimal() else key
    _add(node.line, word, forbidden[0] if forbidden else Array(node.line, []), deck)


def _describe(card: Object, deck: DeckBuilder) -> None:
    """Record the first card's keys as columns, for the user to choose among."""
    deck.layout.columns = [
        Column(
            clean_cell(key, card.line),
            [clean_cell(each.text[:60], card.line) for each in _scalars(value)[:3]],
        )
        for key, value in card.members[:MAX_COLUMNS]
    ]


def _show_roles(
    card: Object, words: Sequence[Node], forbidden: Sequence[Node], deck: DeckBuilder
) -> None:
    listed = [each for node in forbidden for each in (node, *_scalars(node))]
    roles = {id(node): "forbidden" for node in listed} | {id(node): "word" for node in words}
    for column, (_, value) in zip(deck.layout.columns, card.members, strict=False):
        column.role = next(filter(None, (roles.get(id(n)) for n in (value, *_scalars(value)))), "")


def _scalars(node: Node) -> list[Scalar]:
    items = node.items if isinstance(node, Array) else [node]
    return [item for item in items if isinstance(item, Scalar)]


def _renamed(card: Object, deck: DeckBuilder) -> _Members:
    """Return a card's members, with the usual keys in place of those that the user chose."""
    members = card.members
    for role, wanted in (("word", deck.options.word), ("forbidden", deck.options.forbidden)):
        if wanted:
            chosen = _chosen_values(card, wanted, deck)
            if role == "word" and len(chosen) > 1:
                raise error_at(card.line, "choose one key for the word")
            joined = Array(card.line, [each for value in chosen for each in _scalars(value)])
            rest = [m for m in members if all(m[1] is not value for value in chosen)]
            members = [
                (role, joined if chosen[1:] else chosen[0]),
                *(m for m in rest if role_of(m[0]) is not role_of(role)),
            ]
    return members


def _chosen_values(card: Object, wanted: str, deck: DeckBuilder) -> list[Node]:
    """Find a card's values by their key, or by the keys' numbers in the first card."""
    keys = [name_key(wanted)]
    if all(name_key(key) != keys[0] for key, _ in card.members) and _NUMBERS.fullmatch(wanted):
        names = [column.name for column in deck.layout.columns]
        places = select_columns(wanted, names, len(names))
        keys = [name_key(names[at]) for at in places if at < len(names)]
    if chosen := [value for key, value in card.members if name_key(key) in keys]:
        return chosen
    raise error_at(card.line, f"this card has no key {quoted(clean_cell(keys[0], 1))}")


def _find_forbidden(line: int, members: _Members) -> tuple[list[Node], _Members]:
    """Split the members into values that could be the forbidden words, and the rest."""
    lists = [at for at, (_, value) in enumerate(members) if isinstance(value, Array)]
    if not lists and (series := numbered_columns([name for name, _ in members])):
        taken = set(series)
        rest = [member for at, member in enumerate(members) if at not in taken]
        return [Array(line, [members[at][1] for at in series])], rest
    places = lists or [
        at
        for at, (name, value) in enumerate(members)
        if role_of(name) is ColumnRole.FORBIDDEN
        or (isinstance(value, Scalar) and is_list(value.text) and role_of(name) is None)
    ]
    places = [at for at in places if role_of(members[at][0]) is ColumnRole.FORBIDDEN] or places
    taken = set(places)
    return [members[at][1] for at in places], [m for at, m in enumerate(members) if at not in taken]


def _add(line: int, word: str, forbidden: Node, deck: DeckBuilder) -> None:
    word = clean_cell(word, line)
    if isinstance(forbidden, Scalar):
        words = split_list(forbidden.text, line)
        refuse_leftovers(words, line)
        deck.add(line, word, words)
    elif isinstance(forbidden, Object) or _is_nested(forbidden):
        deck.skip(line, f"the forbidden words of {quoted(word)} are not a list of texts")
    else:
        texts = (item for item in forbidden.items if isinstance(item, Scalar))
        deck.add(line, word, (clean_cell(item.text, item.line) for item in texts))


def _is_nested(node: Node) -> bool:
    if isinstance(node, Array):
        return not all(isinstance(item, Scalar) for item in node.items)
    return isinstance(node, Object)


def _holds_cards(item: Object) -> bool:
    """Whether an object in an array is `{word: [...]}` or a deck, rather than one card."""
    if len(item.members) == 1:
        key, value = item.members[0]
        return isinstance(value, Array) and role_of(key) is not ColumnRole.FORBIDDEN
    return any(key.casefold() == "cards" and _is_nested(value) for key, value in item.members)


def _is_card(node: Object) -> bool:
    """Whether an object under a key is one card, rather than a group of them."""
    values = [value for _, value in node.members]
    if any(map(_is_nested, values)):
        return False
    if len(values) == 1:
        return role_of(node.members[0][0]) is not None
    lists = sum(isinstance(v, Array) or (isinstance(v, Scalar) and is_list(v.text)) for v in values)
    return lists < len(values) and (lists < 2 or _is_lone_card(node))


def _is_lone_card(node: Object) -> bool:
    roles = {role_of(key) for key, _ in node.members}
    return ColumnRole.FORBIDDEN in roles and any(
        role_of(key) is ColumnRole.WORD and isinstance(value, Scalar) for key, value in node.members
    )
