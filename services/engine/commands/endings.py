"""Resigning, and agreeing to a draw."""

from gamenight import events
from gamenight.bus.keys import Keys
from gamenight.core.model import Result
from gamenight.errors import Conflict
from gamenight.protocol.commands import OfferDraw, Resign

from ..table.roster import SeatState
from ..table.table import Table
from .base import Handler, handles


@handles(Resign)
class ResignHandler(Handler):
    def validate(self, table: Table, seat: SeatState, resign: Resign, keys: Keys) -> Resign:
        _check_playing(table)
        return resign

    def apply(self, table: Table, seat: SeatState, resign: Resign) -> None:
        table.lose(seat, "resigned", "left")


@handles(OfferDraw)
class OfferDrawHandler(Handler):
    def validate(self, table: Table, seat: SeatState, offer: OfferDraw, keys: Keys) -> OfferDraw:
        _check_playing(table)
        if seat.number in table.draw_offers:
            raise Conflict("You have offered a draw. It stands until someone else moves.")
        if not (offer.agree or table.draw_offers):
            raise Conflict("Nobody has offered a draw.")
        return offer

    def apply(self, table: Table, seat: SeatState, offer: OfferDraw) -> None:
        if not offer.agree:
            table.decline_draw(seat)
            return
        table.draw_offers.append(seat.number)
        if all(other.number in table.draw_offers for other in table.roster.present()):
            table.end(Result([], [], "the players agreed"))
        else:
            table.emit(events.DrawOffered(table.roster.name(seat)))


def _check_playing(table: Table) -> None:
    if table.status != "playing":
        raise Conflict("The game is not running.")
