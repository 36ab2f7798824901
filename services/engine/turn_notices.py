"""Keeps the outbox in step with a table's turns, for players who are not looking at the table.

A turn lasts while the game waits for a seat, and its `turn_key` stays the same. Its notice and its
reminder are written once, wait while the player looks or the game is paused, and go with the turn.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from gamenight.protocol.notifications import Notice

from ..store import Store
from ..store.notifications import DAY_S
from ..store.turn_notices import TurnNotice
from .live import LiveTable
from .table.roster import SeatState
from .table.table import without_refusal

GLANCE_S = 3.0  # someone who looked at their turn for less may not have seen it
AFTER_SEEING_S = 30.0  # before someone who has seen it is told, in case they come straight back
MIN_REMINDER_S = 3600.0
MAX_NAMES = 3


@dataclass(slots=True)
class Turn:
    """What is known of a player's turn."""

    key: Hashable
    looking_since: float | None = None  # in table time
    is_away: bool | None = None  # as the outbox has it; None until the turn has been looked into
    stored: TurnNotice | None = None


class TurnNotices:
    """The turns at one table. While everyone is looking, it neither reads nor writes the store."""

    __slots__ = ("_turns",)

    def __init__(self) -> None:
        self._turns: dict[SeatState, Turn] = {}

    def load(self, live: LiveTable, store: Store) -> None:
        """Go on from where the table's last engine stopped."""
        if seats := {seat.serial: seat for seat in _waited_for(live)}:
            for stored in store.turn_notices.at(live.code):
                if seat := seats.get(stored.seat):
                    self._turns[seat] = Turn(_turn_key(live), None, not stored.is_held, stored)

    def is_stale(self, live: LiveTable) -> bool:
        """Whether someone has looked away, or back, since `save`. That makes no journal entry."""
        for seat in _waited_for(live):
            turn = self._turns.get(seat)
            if _is_away(live, seat) not in (None, turn and turn.is_away):
                return True
        return False

    def save(self, live: LiveTable, store: Store, now: float) -> None:
        """Write what has changed, in the transaction that stores the table's entries."""
        before, self._turns = self._turns, {}
        for seat in _waited_for(live):
            key, turn = _turn_key(live), before.get(seat)
            self._turns[seat] = before.pop(seat) if turn and turn.key == key else Turn(key)
        for turn in before.values():
            if turn.stored:
                store.turn_notices.withdraw(turn.stored)
        for seat, turn in self._turns.items():
            is_away = _is_away(live, seat)
            if is_away is None or is_away == turn.is_away:
                continue
            turn.is_away = is_away
            if is_away:
                turn.stored = _schedule(live, seat, turn, store, now)
            else:
                turn.looking_since = None if live.table.paused_at is not None else live.now()
                turn.stored = turn.stored and store.turn_notices.hold(turn.stored, now)


def _waited_for(live: LiveTable) -> Iterator[SeatState]:
    """The seats of players, as opposed to bots and mere names, whose turn it is."""
    table = live.table
    if table.status == "playing":
        for number in table.awaited:
            player = table.roster.players[number]
            if player.id and not (player.bot or player.left):
                yield table.roster.seats[number]


def _turn_key(live: LiveTable) -> Hashable:
    return without_refusal(live.table.game.turn_key, live.table.match.state)


def _is_away(live: LiveTable, seat: SeatState) -> bool | None:
    """Whether the game waits for someone who is not looking. None while they may reconnect."""
    if live.table.paused_at is not None:
        return False
    if not live.table.roster.player(seat).online:
        return True
    connections = live.connections.get(seat)
    return all(each.is_hidden for each in connections.values()) if connections else None


def _schedule(
    live: LiveTable, seat: SeatState, turn: Turn, store: Store, now: float
) -> TurnNotice | None:
    table = live.table
    player = table.roster.player(seat)
    assert player.id
    has_seen = turn.looking_since is not None and live.now() - turn.looking_since >= GLANCE_S
    tell_at = now + (AFTER_SEEING_S if has_seen else 0)
    # Under a clock, the reminder must come while there is still time to move.
    remind_s = 0.75 * table.turn_left_s(seat, live.now())
    remind_at = now + (remind_s if MIN_REMINDER_S <= remind_s < DAY_S else DAY_S)
    if turn.stored:
        return store.turn_notices.release(turn.stored, tell_at, remind_at)
    if not (devices := store.subscriptions.devices([player.id], "turn")):
        return None
    body, path, tag = _company(live, seat, store), f"/#/table/{live.code}", f"turn {live.code}"
    notice = Notice(f"Your turn in {table.game.title}", body, path, tag)
    reminder = Notice(f"Still your turn in {table.game.title}", body, path, tag)
    stored = TurnNotice(live.code, seat.serial, devices)
    store.turn_notices.add(stored, notice, tell_at, reminder, remind_at)
    return stored


def _company(live: LiveTable, seat: SeatState, store: Store) -> str:
    """Say who else is at the table, which tells one game from another."""
    roster = live.table.roster
    others = [roster.player(other) for other in roster.present() if other is not seat]
    profiles = store.players.profiles([each.id for each in others[:MAX_NAMES] if each.id])
    names = [profiles.get(each.id or "", each).name for each in others[:MAX_NAMES]]
    if len(others) > MAX_NAMES:
        names[-1] = f"{len(others) - MAX_NAMES + 1} others"
    if len(names) > 1:
        return f"With {', '.join(names[:-1])} and {names[-1]}."
    return f"With {names[0]}." if names else ""
