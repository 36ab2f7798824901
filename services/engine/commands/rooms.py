"""What a room asks of one of its tables."""

from gamenight.bus.keys import Keys
from gamenight.core.model import Result
from gamenight.protocol.commands import Abandon, Appoint, Unseat

from ..table.table import Table
from .base import Handler, check_not_over, handles


@handles(Abandon)
class AbandonHandler(Handler):
    def validate(self, table: Table, seat: None, abandon: Abandon, keys: Keys) -> Abandon:
        check_not_over(table)
        return abandon

    def apply(self, table: Table, seat: None, abandon: Abandon) -> None:
        table.end(Result([], [], abandon.reason, forfeit=True))


@handles(Appoint)
class AppointHandler(Handler):
    def apply(self, table: Table, seat: None, appoint: Appoint) -> None:
        table.roster.appointed = appoint.player
        table.match.table.host = table.roster.host()
        table.current_step.is_public = table.current_step.is_about_table = True


@handles(Unseat)
class UnseatHandler(Handler):
    def validate(self, table: Table, seat: None, unseat: Unseat, keys: Keys) -> Unseat:
        return Unseat(table.roster.name(table.roster.named(unseat.name)))

    def apply(self, table: Table, seat: None, unseat: Unseat) -> None:
        table.leave(table.roster.named(unseat.name), "left")
