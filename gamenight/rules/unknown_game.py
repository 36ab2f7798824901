"""For a terminal at a table whose game only the server has: views as JSON, and moves by number."""

from functools import cache
from typing import Any

from msgspec import Struct

from gamenight.core.model import TableInfo

from .game import AnyGame, Game
from .registry import installed
from .text import Scene, Text

NOTICE = "This game is not installed here, so it is shown as data. Add it with --load FILE."


class _Text(Text[Any, Any, Any]):
    help = "Type the number of a move."

    def draw(self, view: Any, scene: Scene) -> str:
        return f"{scene.paint(NOTICE, 'dim')}\n{super().draw(view, scene)}"


def game_at(table: TableInfo) -> AnyGame:
    """Good for describing the table, not for running its rules."""
    return installed().get(table.game) or _stand_in(table.game, table.options["seats"])


@cache
def _stand_in(game_name: str, seats: int) -> AnyGame:
    class StandIn(Game[Struct, Any, Any, Any, Any]):
        title = game_name
        name = game_name
        rules = NOTICE
        text = _Text()
        min_seats = min(2, seats)
        max_seats = seats

    StandIn.__abstractmethods__ = frozenset()  # the server has the rules
    return StandIn()  # type: ignore[abstract]
