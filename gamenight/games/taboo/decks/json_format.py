"""Reads decks in JSON: finds the cards in the tree, and the word and the list in each card."""

from gamenight import name_key
from gamenight.formats import clean_cell, error_at, split_list
from gamenight.formats.cells import is_list, refuse_leftovers
from gamenight.formats.json_parser import Array, Node, Object, Scalar, parse_json
from gamenight.formats.report import quoted

from .builder import DeckBuilder
from .column_names import ColumnRole, numbered_columns, role_of

_Members = list[tuple[str, Node]]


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
    members = _renamed(node, deck)
    if key or len(members) > 2:  # a lone text and a lone list may have any names at all
        members = [member for member in members if role_of(member[0]) is not ColumnRole.EXTRA]
    forbidden, rest = _find_forbidden(node.line, members)
    scalars = [(name, value) for name, value in rest if isinstance(value, Scalar)]
    words = [value.text for name, value in scalars if role_of(name) is ColumnRole.WORD]
    if len(words) != 1:
        words = [value.text for _, value in scalars if value.is_string]
    if len(words) > 1 or len(forbidden) > 1:
        what = "the word" if len(words) > 1 else "the forbidden words"
        raise error_at(
            node.line,
            f'more than one key could hold {what}; choose it, or name them "word" and "forbidden"',
        )
    word = words[0] if words else "" if key.isdecimal() else key
    _add(node.line, word, forbidden[0] if forbidden else Array(node.line, []), deck)


def _renamed(card: Object, deck: DeckBuilder) -> _Members:
    """Return a card's members, with the usual keys in place of those that the user chose."""
    members = card.members
    for role, wanted in (("word", deck.options.word), ("forbidden", deck.options.forbidden)):
        if wanted:
            chosen = [value for key, value in card.members if name_key(key) == name_key(wanted)]
            if not chosen:
                raise error_at(card.line, f"this card has no key {quoted(clean_cell(wanted, 1))}")
            rest = [(key, value) for key, value in members if value is not chosen[0]]
            members = [(role, chosen[0]), *(m for m in rest if role_of(m[0]) is not role_of(role))]
    return members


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
