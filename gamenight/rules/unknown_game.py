"""A placeholder for a game that only the server has: views as JSON, and moves by number."""

from functools import cache
from typing import Any

from msgspec import Struct

from gamenight.core.model import TableInfo

from .game import AnyGame, Game
from .registry import rules_of
from .text import Scene, Text

NOTICE = "This game is not installed here, so it is shown as data. Add it with --load FILE."


class _NoticeText(Text[Any, Any, Any]):
    """The default text, under a notice that the game is missing."""

    help = "Type the number of a move."

    def draw(self, view: Any, scene: Scene) -> str:
        return f"{scene.paint(NOTICE, 'dim')}\n{super().draw(view, scene)}"


def game_at(table: TableInfo) -> AnyGame:
    """The table's game, or a placeholder that can describe the table but has no rules."""
    return rules_of(table.game, table.built_in) or _placeholder(table.game, table.options["seats"])


@cache
def _placeholder(game_name: str, seats: int) -> AnyGame:
    class UnknownGame(Game[Struct, Any, Any, Any, Any]):
        title = game_name
        name = game_name
        rules = NOTICE
        text = _NoticeText()
        min_seats = min(2, seats)
        max_seats = seats

    UnknownGame.__abstractmethods__ = frozenset()  # the server has the rules
    return UnknownGame()  # type: ignore[abstract]
