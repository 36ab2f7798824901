"""Parses what a player types during a level."""

import re

from gamenight import InvalidMove, near_miss

from .messages import MAX_TILTS, Action, Done, Hint, Restart, Tilt, Undo

COMMANDS: dict[str, Action] = {
    "undo": Undo(),
    "hint": Hint(),
    "restart": Restart(),
    "done": Done(),
}
DIRECTIONS = {
    "left": "l",
    "right": "r",
    "up": "f",
    "down": "b",
    "forward": "f",
    "back": "b",
    "backward": "b",
}
WORDS = (*COMMANDS, *DIRECTIONS)

_LETTERS = dict(zip("lrfbudLRFBUD", "lrfbfb" * 2, strict=True))
# What the arrow keys send where there is no line editor. Down ends in B, and left in D.
_ARROW = re.compile(r"\x1b[\[O]([ABCD])")
_ARROWS = {"A": " f ", "B": " b ", "C": " r ", "D": " l "}


def parse_tilts(text: str) -> str:
    """Return the tilts in a text, as `l`, `r`, `f` and `b`, ignoring other characters."""
    return "".join(_LETTERS.get(letter, "") for letter in text)


def parse_command(line: str, moves_left: int | None) -> Action:
    """Parse a typed line into an action, or raise `InvalidMove`."""
    words = re.findall(r"[^\W\d_]+", _ARROW.sub(lambda key: _ARROWS[key[1]], line).lower())
    moves = ""
    # Whole words are tried before letters, since `undo` and `left` both contain tilts.
    for word in words:
        if word in COMMANDS:
            if len(words) > 1 or any(map(str.isdigit, line)):
                raise InvalidMove(f"Type {word} on a line of its own.")
            return COMMANDS[word]
        if word not in DIRECTIONS and (meant := near_miss(word, WORDS)):
            raise InvalidMove(f"Did you mean {meant}?")
        moves += DIRECTIONS.get(word) or parse_tilts(word)
    if not moves:
        raise InvalidMove("Tilt with l, r, f (up) or b (down).")
    if min(len(moves), moves_left or len(moves)) > MAX_TILTS:
        raise InvalidMove(f"A line takes at most {MAX_TILTS} moves.")
    return Tilt(moves[:MAX_TILTS])
