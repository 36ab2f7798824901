"""Decks in JSON: finding the cards in the tree, and the word and the list in a card."""

from .cells import clean, is_list, unpack
from .draft import Draft, quoted, refusal
from .json_tree import Array, Node, Object, Scalar, parse_json
from .names import Role, numbered, role_of

_Members = list[tuple[str, Node]]


def read_json(text: str, draft: Draft) -> None:
    _read_collection(parse_json(text), draft)


def _read_collection(node: Node, draft: Draft) -> None:
    if isinstance(node, Array):
        for item in node.items:
            _read_item(item, draft)
    elif isinstance(node, Object):
        _read_object(node, draft)


def _read_item(item: Node, draft: Draft) -> None:
    if isinstance(item, Scalar):
        draft.skip(item.line, f"{quoted(clean(item.text, item.line))} has no forbidden words")
    elif isinstance(item, Array):  # ["word", "a", "b"] or ["word", ["a", "b"]]
        if item.items and isinstance(word := item.items[0], Scalar):
            rest = item.items[1:]
            _add(item.line, word.text, rest[0] if len(rest) == 1 else Array(item.line, rest), draft)
        else:
            _read_collection(item, draft)
    elif _holds_cards(item):
        _read_object(item, draft)
    else:
        _read_card(item, "", draft)


def _read_object(node: Object, draft: Draft) -> None:
    nested = [(key, value) for key, value in node.members if _is_nested(value)]
    lists = sum(isinstance(value, Array) and not _is_nested(value) for _, value in node.members)
    wrapped = [value for key, value in nested if key.casefold() == "cards"] or [
        value
        for _, value in nested
        if isinstance(value, Array) and (not lists or isinstance(value.items[0], Object))
    ]
    if wrapped:  # the other members describe the deck
        for value in wrapped:
            _read_collection(value, draft)
    elif nested and lists <= len(nested):
        for key, value in node.members:
            if not isinstance(value, Object):
                if isinstance(value, Array):
                    _add(value.line, key, value, draft)
            elif _is_card(value):
                _read_card(value, key, draft)
            else:
                _read_object(value, draft)
    elif _is_lone_card(node):
        _read_card(node, "", draft)
    else:
        _read_words(node, draft)


def _read_words(node: Object, draft: Draft) -> None:
    """`{word: [...]}`, in which a plain text or number is a remark about the deck."""
    for key, value in node.members:
        if isinstance(value, Scalar) and not is_list(value.text):
            draft.skip(value.line, f"{quoted(clean(key, value.line))} has no list of words")
        else:
            _add(value.line, key, value, draft)


def _read_card(node: Object, key: str, draft: Draft) -> None:
    members = node.members
    if key or len(members) > 2:  # a lone text and a lone list may have any names at all
        members = [member for member in members if role_of(member[0]) is not Role.EXTRA]
    forbidden, rest = _find_forbidden(node.line, members)
    scalars = [(name, value) for name, value in rest if isinstance(value, Scalar)]
    words = [value.text for name, value in scalars if role_of(name) is Role.WORD]
    if len(words) != 1:
        words = [value.text for _, value in scalars if value.is_string]
    if len(words) > 1 or len(forbidden) > 1:
        what = "the word" if len(words) > 1 else "the forbidden words"
        raise refusal(
            node.line,
            f'more than one key could hold {what}; call the keys "word" and "forbidden"',
        )
    word = words[0] if words else "" if key.isdecimal() else key
    _add(node.line, word, forbidden[0] if forbidden else Array(node.line, []), draft)


def _find_forbidden(line: int, members: _Members) -> tuple[list[Node], _Members]:
    """The values that could be the forbidden words, and the other members."""
    lists = [at for at, (_, value) in enumerate(members) if isinstance(value, Array)]
    if not lists and (series := numbered([name for name, _ in members])):
        taken = set(series)
        rest = [member for at, member in enumerate(members) if at not in taken]
        return [Array(line, [members[at][1] for at in series])], rest
    places = lists or [
        at
        for at, (name, value) in enumerate(members)
        if role_of(name) is Role.FORBIDDEN
        or (isinstance(value, Scalar) and is_list(value.text) and role_of(name) is None)
    ]
    places = [at for at in places if role_of(members[at][0]) is Role.FORBIDDEN] or places
    taken = set(places)
    return [members[at][1] for at in places], [m for at, m in enumerate(members) if at not in taken]


def _add(line: int, word: str, forbidden: Node, draft: Draft) -> None:
    word = clean(word, line)
    if isinstance(forbidden, Scalar):
        draft.add(line, word, unpack(forbidden.text, line))
    elif isinstance(forbidden, Object) or _is_nested(forbidden):
        draft.skip(line, f"the forbidden words of {quoted(word)} are not a list of texts")
    else:
        texts = (item for item in forbidden.items if isinstance(item, Scalar))
        draft.add(line, word, (clean(item.text, item.line) for item in texts))


def _is_nested(node: Node) -> bool:
    if isinstance(node, Array):
        return not all(isinstance(item, Scalar) for item in node.items)
    return isinstance(node, Object)


def _holds_cards(item: Object) -> bool:
    """Whether an object in an array is `{word: [...]}` or a deck, rather than one card."""
    if len(item.members) == 1:
        key, value = item.members[0]
        return isinstance(value, Array) and role_of(key) is not Role.FORBIDDEN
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
    return Role.FORBIDDEN in roles and any(
        role_of(key) is Role.WORD and isinstance(value, Scalar) for key, value in node.members
    )
