"""Runs a `Tournament` with no room and no tables, on a clock that the test moves."""

from gamenight import Result
from gamenight.protocol.tournament_info import MatchOutcome
from gamenight.services.engine.tournament.tournament import Settings, Tournament


class Bench:
    def __init__(self, format, names, games=1, minutes=0, break_s=0):
        settings = Settings("Cup", "rummy", format, {}, games, True, minutes, break_s, 2, 100)
        self.tournament = Tournament(1, "organiser", settings)
        self.now = 0.0
        self.seatings = []  # the names at each table that was made, by seat
        self.tables = {}  # and at each unfinished one
        self.ending = {}  # the reasons of those that were told to end
        self.unseated = []
        for name in names:
            self.tournament.enter(player=name, name=name)
        self.do(self.tournament.start, list(self.tournament.entrants))

    @property
    def info(self):
        return self.tournament.info()

    @property
    def seeds(self):
        return [each.name for each in self.info.entrants]

    @property
    def winners(self):
        return [self.info.names()[number] for number in self.info.winners]

    def places(self):
        return {self.info.names()[row.entrant]: row.place for row in self.info.standings}

    def points(self):
        return {self.info.names()[row.entrant]: row.points for row in self.info.standings}

    def number(self, name):
        return next(each.number for each in self.info.entrants if each.name == name)

    def do(self, change, *arguments):
        """Make a change, and then do what a room does."""
        tournament, now = self.tournament, self.now
        change(*arguments, now)
        tournament.close([match.number for match in tournament.overdue(now)])
        for order in tournament.orders:
            if order.seat is None:
                self.ending[order.table] = order.reason
            else:
                self.unseated.append(self.tables[order.table][order.seat])
        tournament.orders.clear()
        for match in tournament.ready(now):
            names = [tournament.entrants[number].name for number in tournament.seating(match)]
            self.seatings.append(names)
            self.tables[code := f"TABLE{len(self.seatings)}"] = names
            tournament.begin({match.number: code}, now)

    def wait(self, seconds):
        self.now += seconds
        if (due := self.tournament.next_due()) is not None and due <= self.now:
            self.do(lambda now: None)

    def table_of(self, name):
        return next(c for c, names in self.tables.items() if name in names and c not in self.ending)

    def report(self, code, result, no_shows=()):
        del self.tables[code]
        self.ending.pop(code, None)
        if code in self.tournament.seats:
            self.do(self.tournament.record, code, result, no_shows)

    def win(self, name, **scores):
        names = self.tables[code := self.table_of(name)]
        points = [scores[each] for each in names] if scores else []
        self.report(code, Result([names.index(name)], points, "well played"))

    def draw(self, name):
        self.report(self.table_of(name), Result([], [], "the board is full"))

    def end_tables(self, *no_shows):
        """Have the tables that were told to end say so."""
        for code, reason in list(self.ending.items()):
            seats = [seat for seat, name in enumerate(self.tables[code]) if name in no_shows]
            self.report(code, Result([], [], reason, forfeit=True), seats)

    def withdraw(self, name):
        self.do(self.tournament.withdraw, self.number(name))

    def correct(self, match, *winners, scores=()):
        outcome = MatchOutcome(
            [*map(self.number, winners)], list(scores), "corrected", corrected=True
        )
        self.do(self.tournament.correct, match, outcome)

    def play_out(self, better):
        """Play every game. `better` takes the names at a table, and gives its winner or None."""
        while live := [names for code, names in self.tables.items() if code not in self.ending]:
            winner = better(live[0])
            self.win(winner) if winner else self.draw(live[0][0])
