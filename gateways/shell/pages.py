"""The shell's longer texts."""

from collections.abc import Mapping, Sequence
from typing import Any

import wcwidth

from gamenight.client.subscription import SeatSubscription
from gamenight.core.model import TableInfo
from gamenight.errors import NotFound
from gamenight.protocol.lobby import Person
from gamenight.rules.game import AnyGame
from gamenight.rules.options import describe_option, resolve_options
from gamenight.rules.registry import installed
from gamenight.rules.text import Screen

MAX_ROWS = 50
MIN_COLUMN = 24  # a narrower one runs on under the first

KEYS = [
    ("PgUp, PgDn", "scroll back, and forward again"),
    ("Ctrl-P, Ctrl-N; Tab", "recall a line; complete a word"),
    ("Ctrl-C", "clear the line; then disconnect, and keep your seat"),
]

_DOING = {
    "idle": "in the lobby",
    "waiting": "waiting for",
    "playing": "playing",
    "watching": "watching",
}


def columns(rows: Sequence[tuple[str, str]], screen: Screen) -> str:
    width = max((wcwidth.width(left) for left, _ in rows), default=0)
    room = screen.width - width - 4
    lines = []
    for left, right in rows:
        if MIN_COLUMN <= room < wcwidth.width(right):
            right = f"\n{' ' * (width + 4)}".join(wcwidth.wrap(right, room))
        lines.append(f"  {screen.paint(wcwidth.ljust(left, width), 'bold')}  {right}")
    return "\n".join(lines)


def shortened(lines: list[str]) -> str:
    more = [f"...and {len(lines) - MAX_ROWS} more."] if len(lines) > MAX_ROWS else []
    return "\n".join(lines[:MAX_ROWS] + more)


def menu(screen: Screen) -> str:
    games = [
        (f"play {game.name}", f"{game.title} ({_seats(game)}): {game.summary}".removesuffix(": "))
        for game in installed().values()
    ]
    others = [
        ("room new", "play with friends: one code for the whole evening"),
        ("create GAME", "make a table, and get a code for your friends"),
        ("join CODE", "go to a friend's room or table; or: watch CODE"),
    ]
    rest = "Also: tables, who, say TEXT, rules GAME, standings, player, club, help, quit."
    return f"{columns(games + others, screen)}\n  {rest}\n"


def rules(
    game: AnyGame, options: Mapping[str, Any] | None, content: Mapping[str, str], screen: Screen
) -> str:
    heading = "Options here:" if options else f"Options, as in: create {game.name} KEY=VALUE"
    rows = [
        (f"{key}={_typed(value)}", describe_option(game, key))
        for key, value in (options or resolve_options(game, {})).items()
    ]
    parts = [
        screen.paint(f"{game.title} ({_seats(game)})", "bold"),
        game.rules,
        game.text.help,
        f"{heading}\n{columns(rows, screen)}",
        f"Bots: {', '.join(game.bots)}." if game.bots else "",
        f"Each {game.content_kind} on this server: {', '.join(content)}." if content else "",
    ]
    return "\n\n".join(filter(None, parts))


def seated(table: TableInfo) -> str:
    names = [
        player.label()
        + (" (host)" if seat == table.host else "")
        + (" (muted)" if player.muted else "")
        for seat, player in enumerate(table.players)
        if not player.left
    ]
    return f"At this table: {', '.join(names)}."


def people(everyone: Sequence[Person]) -> str:
    lines = [
        f"  {wcwidth.ljust(person.name, 20)}  {_DOING[person.doing]} {person.game}".rstrip()
        for person in everyone
    ]
    return f"Online: {len(lines)}\n{shortened(lines)}"


def how_to_return(seat: SeatSubscription) -> str:
    return f"Your seat is kept. To take it again, type: rejoin {seat.rejoin_code or seat.code}"


def counts_for(table: TableInfo) -> str:
    if table.friendly:
        return "A friendly game, which counts for no standings."
    return f"It counts for the standings of {table.club or 'this server'}."


def usual_bot(game: AnyGame) -> str:
    """The bot for someone who names none: neither the weakest nor, if possible, the best."""
    if not game.bots:
        raise NotFound(f"{game.title} has no bots.")
    names = list(game.bots)
    return names[(len(names) - 1) // 2] if len(names) > 2 else names[-1]


def _seats(game: AnyGame) -> str:
    span = "-".join(map(str, sorted({game.min_seats, game.max_seats})))
    return f"{span} players" if game.max_seats > 1 else "1 player"


def _typed(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
