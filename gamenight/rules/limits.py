"""Limits that rules can set on what players send: its size and its rate."""

from typing import Any

from msgspec import Struct

from gamenight.core.sanitize import plain_text
from gamenight.errors import IllegalMove

from .context import Context


def typed_text(text: str, max_chars: int) -> str:
    """Return a player's text as one plain line. Raises `IllegalMove` if it is blank or too long."""
    line = plain_text(text)
    if not line:
        raise IllegalMove("Type something first.")
    if len(line) > max_chars:
        raise IllegalMove(f"That has {len(line):,} characters, and the most is {max_chars}.")
    return line


class RateLimit(Struct):
    """Allows each seat `burst` of something at once, and then `per_s` a second.

    Keep it in the state. It runs on the table's clock, so a replay refuses nothing new.
    """

    what: str  # in the plural, as in "guesses"
    burst: int
    per_s: float
    refilled_at: dict[int, float] = {}  # by seat

    def take(self, seat: int, table: Context[Any]) -> None:
        """Count one, or raise `IllegalMove`. This changes the state, so make other checks first."""
        refilled_at = max(self.refilled_at.get(seat, 0.0), table.now) + 1 / self.per_s
        if (refilled_at - table.now) * self.per_s > self.burst + 1e-6:
            raise IllegalMove(
                f"Too many {self.what}: the most is {self.burst} at once, "
                f"and then {self.per_s:g} a second."
            )
        self.refilled_at[seat] = refilled_at
