"""The course of a game: its start, moves, chat, effects and the rematch."""

from msgspec import ValidationError

from gamenight import events
from gamenight.bus.keys import Keys
from gamenight.core.convert import convert
from gamenight.core.model import Result
from gamenight.core.sanitize import clean_chat
from gamenight.errors import Conflict, Forbidden, IllegalMove, InvalidMove, LateMove
from gamenight.protocol.commands import Move, Rematch, Say, Start

from ...store.journal import Crash, EffectResult, SaidTo
from ..table.roster import SeatState
from ..table.table import Table
from .base import Handler, check_not_over, handles


@handles(Start)
class StartHandler(Handler):
    def validate(self, table: Table, seat: SeatState | None, start: Start, keys: Keys) -> Start:
        check_not_over(table)
        if table.status != "waiting":
            raise Conflict("The game has already started.")
        seated, game = len(table.roster.present()), table.game
        if seated < game.min_seats:
            raise Conflict(
                f"{game.title} takes {game.min_seats} players, and there are {seated} here."
            )
        return start

    def apply(self, table: Table, seat: SeatState | None, start: Start) -> None:
        table.start()


@handles(Move)
class MoveHandler(Handler):
    def validate(self, table: Table, seat: SeatState, move: Move, keys: Keys) -> Move:
        try:
            action = convert(move.action, table.game.action_type)
        except ValidationError as error:
            title = table.game.title
            raise InvalidMove(f"That is not a move in {title}: {error!s:.200}.") from None
        if table.status == "over":
            raise IllegalMove("The game is over.")
        if not table.is_live:
            raise IllegalMove("The game has not started.")
        if table.paused_at is not None:
            raise IllegalMove("The game is paused.")
        if move.seen is not None and move.seen < table.turn_clock.began_with.get(seat, 0):
            raise LateMove("That move was meant for an earlier moment, so it was not played.")
        return Move(action)

    def apply(self, table: Table, seat: SeatState, move: Move) -> None:
        table.move(seat, convert(move.action, table.game.action_type))
        table.turn_clock.timeouts.pop(seat, None)


@handles(Say)
class SayHandler(Handler):
    def validate(self, table: Table, seat: SeatState | None, say: Say, keys: Keys) -> Say | SaidTo:
        text = clean_chat(say.text)
        if seat and table.roster.player(seat).muted:
            raise Forbidden("You are muted at this table.")
        if seat and table.successors and table.game.drop_in:
            raise LateMove("The others had gone on to the next table. Say it again there.")
        if seat and table.is_live:
            table.game.check_chat(table.match.state, seat.number, text)
            if (
                audience := table.game.chat_audience(table.match.state, seat.number, text)
            ) is not None:
                hearers = {seat.number, *audience}
                return SaidTo(text, [s.number for s in table.roster.seats if s.number in hearers])
        return Say(text)

    def apply(self, table: Table, seat: SeatState | None, say: Say) -> None:
        table.emit(events.Said(table.roster.name(seat) if seat else None, say.text))


@handles(SaidTo)
class SaidToHandler(Handler):
    def apply(self, table: Table, seat: SeatState, said: SaidTo) -> None:
        event = events.Said(table.roster.name(seat), said.text, said.seats)
        table.current_step.add_private_event(event, said.seats)


@handles(Rematch)
class RematchHandler(Handler):
    def validate(self, table: Table, seat: SeatState, rematch: Rematch, keys: Keys) -> Rematch:
        if table.status != "over":
            raise Conflict("The game is not over yet.")
        if table.spec.parent:
            raise Conflict(f"It is the {table.spec.parent_kind} that starts the next game.")
        if table.has_crashed or len(table.roster.present()) < table.game.min_seats:
            raise Conflict("There is nobody left to play again with.")
        return rematch

    def apply(self, table: Table, seat: SeatState, rematch: Rematch) -> None:
        seat.wants_rematch = True
        table.emit(events.RematchAsked(table.roster.name(seat)))


@handles(EffectResult)
class EffectResultHandler(Handler):
    def apply(self, table: Table, seat: None, result: EffectResult) -> None:
        table.current_step.add_game_events(table.match.deliver(result.effect, result.value))


@handles(Crash)
class CrashHandler(Handler):
    def apply(self, table: Table, seat: None, crash: Crash) -> None:
        table.has_crashed = table.current_step.is_public = True
        if table.status != "over":
            table.end(Result([], [], "the game's rules failed", forfeit=True))
