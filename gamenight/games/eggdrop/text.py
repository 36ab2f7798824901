"""Eggdrop's terminal interface."""

import re

from wcwidth import clip, ljust, wcswidth

from gamenight import Arrow, InvalidMove, Scene, Text, name_key, near_miss

from . import messages as m
from .effects import MAX_LISTED
from .level import pluralize
from .render import animation, draw_tray, legend

_COMMANDS: dict[str, m.Action] = {
    "undo": m.Undo(),
    "hint": m.Hint(),
    "restart": m.Restart(),
    "done": m.Done(),
}
_DIRECTION_NAMES = {"l": "left", "r": "right", "f": "up", "b": "down"}
_DIRECTIONS = {name: move for move, name in _DIRECTION_NAMES.items()}
_DIRECTIONS |= {"forward": "f", "back": "b", "backward": "b"}
_WORDS = (*_COMMANDS, *_DIRECTIONS)

_LETTERS = dict(zip("lrfbudLRFBUD", "lrfbfb" * 2, strict=True))
# What the arrow keys send where there is no line editor. Down ends in B, and left in D.
_ARROW = re.compile(r"\x1b[\[O]([ABCD])")
_ARROWS = {"A": " f ", "B": " b ", "C": " r ", "D": " l "}
_MOVES_SHOWN = 30


class EggdropText(Text[m.Action, m.View, m.Event]):
    words = _WORDS
    help = (
        "Tilt with l, r, f (up) or b (down), or with left, right, up, down; several fit on a line, "
        "as lfr. done stops early and keeps your score. Alone, you also have undo, restart and "
        "hint. Pick a level by its number or its name."
    )

    def parse(self, line: str, view: m.View, scene: Scene) -> m.Action:
        if view.board:
            return _parse_command(line, view.board.moves_left)
        if view.phase != "picking":
            raise InvalidMove("The level is not here yet.")
        known = {name_key(level.name): level.name for level in view.levels}
        known |= {str(number): level.name for number, level in enumerate(view.levels, 1)}
        if name := known.get(name_key(line)) if line.strip() else view.next:
            return m.Pick(name)
        if len(view.levels) == MAX_LISTED and 0 < len(line.strip()) <= m.MAX_NAME_CHARS:
            return m.Pick(line.strip())
        raise InvalidMove(f"Pick a level by its number, 1-{len(view.levels)}, or by its name.")

    def draw(self, view: m.View, scene: Scene) -> str:
        if view.phase == "picking":
            return _picker(view.levels, scene)
        if not (view.board and view.level):
            return ""
        board = view.board
        lines = [_heading(view.level, scene), draw_tray(board.rows, scene)]
        if not board.moves:
            lines.append(legend(board.rows, scene))
        if not view.racers or any(racer.seat == scene.seat for racer in view.racers):
            lines.append(_progress(board))
        if view.phase == "playing":
            finished = sum(racer.finished for racer in view.racers)
            is_done = any(racer.finished and racer.seat == scene.seat for racer in view.racers)
            count = "You finished. " * is_done + f"Finished: {finished} of {len(view.racers)}."
            lines += [count] if view.racers else []
        else:
            lines += _standings(view.racers, scene)
        return "\n".join(lines)

    def tell(self, event: m.Event, scene: Scene) -> str:
        match event:
            case m.Began(seconds=None):
                return ""
            case m.Began():
                return f"The race is on: {event.level}, in {event.seconds} seconds."
            case m.NoSuchLevel():
                return f"There is no level called {event.level}."
            case m.Tilted():
                return _describe_tilt(event, scene)
            case m.Undid():
                return f"{scene.who(event.seat)} took back {pluralize(event.moves, 'move')}."
            case m.Thinking():
                return "Looking for a hint..."
            case m.Hinted():
                return scene.paint(_describe_hint(event), "cyan")
            case m.HintDropped():
                return "The hint came too late: the tray has changed."
            case m.Finished():
                # One's own is on the board: as a public event it would precede the last tilt.
                return "" if event.seat == scene.seat else f"{scene.who(event.seat)} finished."
            case m.TimeUp():
                return "Time is up."
            case m.NewRecord():
                news = f"{scene.who(event.seat)} set a record for this level: {event.score}!"
                return scene.paint(news, "green")

    def prompt(self, view: m.View, scene: Scene) -> str:
        if not scene.moves:
            return ""
        if not view.board:
            default = f", or press Enter for {clip(view.next, 0, 24)}" if view.next else ""
            return f"pick a level, 1-{len(view.levels)}{default}"
        clock = "" if scene.time_left_s is None else f" ({scene.time_left_s:.0f} s left)"
        if view.board.ended:
            return f"undo, restart, or done to keep this score{clock}"
        tilt = "tilt with " + ("the arrow keys" if scene.pinned else "l, r, f (up), b (down)")
        if not view.racers:
            return f"{tilt}; or undo, hint, restart, done"
        return f"{tilt}; or done{clock}"

    def on_arrow(self, arrow: Arrow, view: m.View, scene: Scene) -> str | None:
        return f"{arrow}\n" if view.board and not scene.typed else None

    def frames(self, event: m.Event, scene: Scene) -> list[str]:
        return animation(event.before, event.moves, scene) if isinstance(event, m.Tilted) else []


def parse_tilts(text: str) -> str:
    """Return the tilts in a text, as `l`, `r`, `f` and `b`, ignoring other characters."""
    return "".join(_LETTERS.get(letter, "") for letter in text)


def _parse_command(line: str, moves_left: int | None) -> m.Action:
    """Parse a typed line into an action, or raise `InvalidMove`."""
    words = re.findall(r"[^\W\d_]+", _ARROW.sub(lambda key: _ARROWS[key[1]], line).lower())
    moves = ""
    # Whole words are tried before letters, since `undo` and `left` both contain tilts.
    for word in words:
        if word in _COMMANDS:
            if len(words) > 1 or any(map(str.isdigit, line)):
                raise InvalidMove(f"Type {word} on a line of its own.")
            return _COMMANDS[word]
        if word not in _DIRECTIONS and (meant := near_miss(word, _WORDS)):
            raise InvalidMove(f"Did you mean {meant}?")
        moves += _DIRECTIONS.get(word) or parse_tilts(word)
    if not moves:
        raise InvalidMove("Tilt with l, r, f (up) or b (down).")
    if min(len(moves), moves_left or len(moves)) > m.MAX_TILTS:
        raise InvalidMove(f"A line takes at most {m.MAX_TILTS} moves.")
    return m.Tilt(moves[: m.MAX_TILTS])


def _picker(levels: list[m.Listing], scene: Scene) -> str:
    has_bests = any(level.best is not None for level in levels)
    table = [("  #", "Level", "Size", "Par", *["Best"] * has_bests, "Record")]
    for number, level in enumerate(levels, 1):
        size = level.summary.replace("any number of moves", "no limit")
        par = "" if level.par is None else str(level.par)
        record = f"{level.record.score} {level.record.holder}" if level.record else ""
        best = f"{level.best or ''}{scene.pick(' ✓', ' *') * level.solved}"
        name = clip(level.name, 0, 20, fillchar="")
        table.append((f"{number:3}", name, size, par, *[best] * has_bests, record))
    widths = [max(map(wcswidth, column)) for column in zip(*table, strict=True)]
    rows = ("  ".join(map(ljust, row, widths)).rstrip() for row in table)
    lines = [clip(row, 0, scene.width, fillchar="") for row in rows]
    return "\n".join([scene.paint(lines[0], "bold"), *lines[1:]])


def _heading(level: m.Listing, scene: Scene) -> str:
    parts = [scene.paint(clip(level.name, 0, 24, fillchar=""), "bold")]
    if level.par is not None:
        parts.append(f"Par: {level.par}")
    if level.best is not None:
        parts.append(f"Best: {level.best}")
    if level.record:
        parts.append(f"Record: {level.record.score} by {level.record.holder}")
    return "   ".join(parts)


def _progress(board: m.Board) -> str:
    left = "no limit" if board.moves_left is None else board.moves_left
    return f"Moves: {_recent(board.moves)}   Moves left: {left}   Points: {board.score}"


def _standings(racers: list[m.Racer], scene: Scene) -> list[str]:
    width = max((wcswidth(scene.names[racer.seat]) for racer in racers), default=0)
    return [
        f"{ljust(scene.names[racer.seat], width)}  {racer.score:4}  {_recent(racer.moves or '')}"
        + " (left)" * racer.left
        for racer in sorted(racers, key=lambda racer: (racer.left, -(racer.score or 0)))
    ]


def _describe_tilt(event: m.Tilted, scene: Scene) -> str:
    outcome = [] if event.moved else ["nothing moved"]
    if event.nested:
        outcome.append(scene.paint(f"{pluralize(event.nested, 'egg')} nested", "green"))
    if event.fried:
        outcome.append(scene.paint(f"{pluralize(event.fried, 'egg')} fried", "red"))
    if event.nested or event.fried:
        outcome.append(f"{event.points:+} points")
    tilts = _DIRECTION_NAMES.get(event.moves) or _recent(event.moves)
    told = f"{scene.who(event.seat)} tilted {tilts}"
    told += f": {', '.join(outcome)}." if outcome else "."
    return f"{told} Moves past the end were dropped." if event.dropped else told


def _describe_hint(event: m.Hinted) -> str:
    if event.move is None:
        found = "there are no more points to win" if event.proved else "no more points were found"
        return f"Hint: {found} from here."
    worth = "the best from here" if event.proved else "the best found before the search limit"
    total = pluralize(event.score, "point")
    tilt = f"{_DIRECTION_NAMES[event.move]} ({event.move})"
    return f"Hint: tilt {tilt}. It leads to {total}, {worth}."


def _recent(moves: str) -> str:
    return f"...{moves[-_MOVES_SHOWN:]}" if len(moves) > _MOVES_SHOWN else moves or "none"
