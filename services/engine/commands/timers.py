"""What happens as time passes: the rules' deadlines, turn clocks, grace periods and expiry."""

from collections.abc import Hashable
from typing import Any

from gamenight import events
from gamenight.core.model import Result

from ...store.journal import Expire, Tick
from ..table.roster import SeatState
from ..table.table import Table
from .base import Handler, handles

MAX_DEFAULT_MOVES = 100  # for one time-out


@handles(Tick)
class TickHandler(Handler):
    def apply(self, table: Table, _seat: None, tick: Tick) -> None:
        if table.paused_at is not None:
            return
        if table.is_live and (due := table.match.deadline()) is not None and due <= table.now:
            table.current_step.add_game_events(table.match.expire())
            if _is_undecided(table) and table.match.deadline() == due:
                raise RuntimeError("expire() does not move the deadline on")
        for seat, alarm in table.turn_clock.alarms().items():
            if alarm <= table.now and _is_waited_on(table, seat):
                _on_turn_alarm(table, seat)
        for seat in table.roster.present():
            if seat.leaves_at is not None and seat.leaves_at <= table.now:
                table.leave(seat, "absent")


@handles(Expire)
class ExpireHandler(Handler):
    def apply(self, table: Table, seat: None, expire: Expire) -> None:
        table.end(Result([], [], "nobody came back", forfeit=True))


def _on_turn_alarm(table: Table, seat: SeatState) -> None:
    clock, name = table.turn_clock, table.roster.name(seat)
    turn = clock.running[seat]
    assert turn.ends_at is not None
    if turn.ends_at == turn.time_ends_at:
        if table.now >= turn.ends_at:
            table.lose(seat, "ran out of time", "out_of_time")
        else:
            turn.warned = True
            table.emit(events.ClockWarning(name, turn.ends_at - table.now, True))
        return
    # Leaving is public, so a secret turn's time-outs do not count towards it.
    is_secret = seat.number not in table.match.waiting_on()
    forfeits = (clock.is_last_chance(seat) and not is_secret) or _default_move(table, seat) is None

    def tell(event: events.TableEvent) -> None:
        if is_secret:
            table.current_step.add_private_event(event, [seat.number])
        else:
            table.emit(event)

    if table.now < turn.ends_at:
        turn.warned = True
        tell(events.ClockWarning(name, turn.ends_at - table.now, forfeits))
    elif forfeits:
        table.leave(seat, "out_of_time")
    else:
        clock.timeouts[seat] = clock.timeouts.get(seat, 0) + (not is_secret)
        tell(events.TimedOut(name))
        _finish_turn(table, seat)


def _finish_turn(table: Table, seat: SeatState) -> None:
    turn = _turn_key(table)
    for _ in range(MAX_DEFAULT_MOVES):
        if _turn_key(table) != turn or (action := _default_move(table, seat)) is None:
            break
        table.move(seat, action)


def _turn_key(table: Table) -> Hashable:
    return table.game.turn_key(table.match.state) if table.spec.logic_version >= 2 else None


def _default_move(table: Table, seat: SeatState) -> Any:
    is_due = _is_waited_on(table, seat)
    return table.game.default_move(table.match.state, seat.number) if is_due else None


def _is_waited_on(table: Table, seat: SeatState) -> bool:
    return _is_undecided(table) and seat.number in table.match.awaited()


def _is_undecided(table: Table) -> bool:
    return table.is_live and table.match.result() is None
