"""What can happen at a table, as data, so that a game can be played again with steps left out."""

from typing import Any, Literal, NamedTuple

from .driver import Driver


class Step(NamedTuple):
    verb: Literal["start", "move", "expire", "compute", "join", "drop", "return", "leave"]
    seat: int = 0  # for `start`, how many seats there are
    action: Any = None
    after_s: float = 0.0  # the time that passes first

    def __str__(self) -> str:
        return {
            "start": "the game starts",
            "move": f"seat {self.seat}: {self.action!r}",
            "expire": "the deadline comes",
            "compute": "a computation finishes",
            "join": "someone joins",
        }.get(self.verb, f"seat {self.seat} {self.verb}s")

    def take(self, table: Driver) -> None:
        due, clock = table.match.deadline() if table.match.is_set_up else None, table.match.table
        now = clock.now
        if due is None or now + self.after_s < due:
            clock.now += self.after_s
        try:
            self._take(table)
        except BaseException:
            clock.now = now  # a refused move is not in the journal
            raise

    def _take(self, table: Driver) -> None:
        match self.verb:
            case "start":
                table.open()
                for seat in range(self.seat):
                    table.sit(f"Player{seat}")
                table.start()
            case "move":
                table.act(self.seat, self.action)
            case "expire":
                table.expire()
            case "compute":
                table.compute()
            case "join":
                table.sit(f"Player{len(table.players)}")
            case _:
                table.change(self.seat, online=self.verb == "return", left=self.verb == "leave")
