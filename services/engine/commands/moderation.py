"""What a host or the operator can do to keep order."""

from gamenight import events
from gamenight.bus.keys import Keys
from gamenight.errors import Conflict, Forbidden
from gamenight.protocol.commands import End, Kick, Mute, Pause

from ...store.journal import ENDED_BY_OPERATOR
from ..table.roster import SeatState
from ..table.table import Table
from .base import Handler, check_not_over, handles


@handles(Pause)
class PauseHandler(Handler):
    def validate(self, table: Table, seat: SeatState | None, pause: Pause, keys: Keys) -> Pause:
        if table.status != "playing":
            raise Conflict("The game is not running.")
        if pause.paused == (table.paused_at is not None):
            raise Conflict(f"The game is {'already' if pause.paused else 'not'} paused.")
        return pause

    def apply(self, table: Table, seat: SeatState | None, pause: Pause) -> None:
        if table.paused_at is not None:
            table.paused_s += table.entry.at - table.paused_at
        table.paused_at = table.entry.at if pause.paused else None
        table.emit(events.Paused(pause.paused))


@handles(Kick)
class KickHandler(Handler):
    def validate(self, table: Table, seat: SeatState | None, kick: Kick, keys: Keys) -> Kick:
        return Kick(table.roster.name(table.roster.named(kick.name)))

    def apply(self, table: Table, seat: SeatState | None, kick: Kick) -> None:
        table.leave(table.roster.named(kick.name), "kicked")


@handles(Mute)
class MuteHandler(Handler):
    def validate(self, table: Table, seat: SeatState | None, mute: Mute, keys: Keys) -> Mute:
        target = table.roster.named(mute.name)
        if target is seat:  # or a muted player would be free on becoming the host
            raise Forbidden("You cannot mute or unmute yourself.")
        player = table.roster.player(target)
        if player.muted == mute.muted:
            raise Conflict(f"{player.name} is {'already' if mute.muted else 'not'} muted.")
        return Mute(player.name, mute.muted)

    def apply(self, table: Table, seat: SeatState | None, mute: Mute) -> None:
        table.roster.change(table.roster.named(mute.name), muted=mute.muted)
        table.emit(events.Muted(mute.name, mute.muted))


@handles(End)
class EndHandler(Handler):
    def validate(self, table: Table, seat: None, end: End, keys: Keys) -> End:
        check_not_over(table)
        return end

    def apply(self, table: Table, seat: None, end: End) -> None:
        table.end(ENDED_BY_OPERATOR)
