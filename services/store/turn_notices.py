"""The turns for which notifications have been written, and their rows in the outbox.

A turn's own row outlives its notifications, so that an engine that loads the table adds none.
"""

from typing import NamedTuple

from gamenight.protocol import addresses
from gamenight.protocol.notifications import Delivery, Notice

from .database import Database
from .notifications import DAY_S, OVERDUE_S
from .outbox import Outbox

HELD_S = 90 * DAY_S


class TurnNotice(NamedTuple):
    code: str
    seat: int  # its serial
    devices: list[str]
    is_held: bool = False  # because the player is looking, or the game is paused

    def keys(self, stage: str) -> dict[str, str]:
        """The key in the outbox of each device's "notice" or "reminder"."""
        return {device: f"{stage} {self.code} {self.seat} {device}" for device in self.devices}


class TurnNoticeStore:
    def __init__(self, database: Database, outbox: Outbox) -> None:
        self._db = database
        self._outbox = outbox

    def at(self, code: str) -> list[TurnNotice]:
        rows = self._db.rows("SELECT seat, devices, held FROM turn_notices WHERE code = ?", code)
        return [TurnNotice(code, seat, devices.split(), bool(held)) for seat, devices, held in rows]

    def add(
        self, turn: TurnNotice, notice: Notice, tell_at: float, reminder: Notice, remind_at: float
    ) -> None:
        """Schedule both. A notice that is still unsent when its reminder is due is dropped."""
        self._save(turn)
        for stage, text, due_at, expires_at in (
            ("notice", notice, tell_at, remind_at),
            ("reminder", reminder, remind_at, remind_at + OVERDUE_S),
        ):
            for device, key in turn.keys(stage).items():
                delivery = Delivery("push", device, text, due_at, expires_at)
                self._outbox.add(key, addresses.NOTIFIER, delivery, due_at)

    def hold(self, turn: TurnNotice, now: float) -> TurnNotice:
        """Keep back whatever has not been sent."""
        return self._reschedule(turn._replace(is_held=True), now + HELD_S, now + HELD_S)

    def release(self, turn: TurnNotice, tell_at: float, remind_at: float) -> TurnNotice:
        return self._reschedule(turn._replace(is_held=False), tell_at, remind_at)

    def withdraw(self, turn: TurnNotice) -> None:
        self._db.execute("DELETE FROM turn_notices WHERE code = ? AND seat = ?", *turn[:2])
        for key in (*turn.keys("notice").values(), *turn.keys("reminder").values()):
            self._outbox.cancel(key)

    def withdraw_all(self, code: str) -> None:
        for turn in self.at(code):
            self.withdraw(turn)

    def _reschedule(self, turn: TurnNotice, tell_at: float, remind_at: float) -> TurnNotice:
        self._save(turn)
        self._outbox.reschedule(turn.keys("notice").values(), tell_at)
        self._outbox.reschedule(turn.keys("reminder").values(), remind_at)
        return turn

    def _save(self, turn: TurnNotice) -> None:
        self._db.execute(
            "INSERT INTO turn_notices VALUES (?, ?, ?, ?) ON CONFLICT (code, seat)"
            " DO UPDATE SET devices = excluded.devices, held = excluded.held",
            *(turn.code, turn.seat, " ".join(turn.devices), int(turn.is_held)),
        )
