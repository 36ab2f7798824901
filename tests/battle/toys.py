"""Small games that each use one part of the game interface. Worker processes import them too."""

from msgspec import Struct

from gamenight import Computation, Game, IllegalMove, RandomBot, Result, Tagged


class Options(Struct, frozen=True):
    deals: int = 25


class State(Struct):
    seats: int
    log: list[int] = []  # the seats that have moved


class Tap(Tagged, frozen=True):
    force: int = 1


class Note(Tagged, frozen=True):
    words: list[str]


class Taps(Game[Options, State, Tap, State, Note]):
    """Seats tap in turn. The third tap wins, and each seat scores its number."""

    name = "taps"
    title = "Taps"
    max_seats = 4
    bots = {"random": RandomBot}

    def setup(self, table):
        table.emit(Note(["for all"]))
        for seat in range(len(table.players)):
            table.emit(Note([f"for {seat}"]), to=[seat])
        return State(len(table.players))

    def apply(self, state, seat, action, table):
        if action.force != 1:
            raise IllegalMove("Too hard.")
        state.log.append(seat)

    def view(self, state, seat):
        return state

    def waiting_on(self, state):
        return [len(state.log) % state.seats]

    def moves(self, state, seat):
        return [Tap()]

    def result(self, state):
        if len(state.log) < 3:
            return None
        return Result([state.log[-1]], list(range(state.seats)), "the third tap")


class Snap(Taps):
    out_of_turn = True

    def waiting_on(self, state):
        return [0]


class Mute(Taps):
    bots = {}

    def moves(self, state, seat):
        return []


class Timed(Mute):
    def deadline(self, state):
        return 3600.0 * (len(state.log) + 1)

    def expire(self, state, table):
        assert table.now == self.deadline(state)
        state.log.append(1)


class Endless(Taps):
    def result(self, state):
        return None


class Faulty(Taps):
    def apply(self, state, seat, action, table):
        raise KeyError("a fault in the rules")


class Ponder(Computation, frozen=True):
    def run(self) -> int:
        return 42

    def deliver(self, state, answer, table):
        state.log.append(answer)


class SendsEffects(Taps):
    def start(self, state, table):
        table.send(Ponder())


class Early(Taps):
    opens_early = True

    def seat_changed(self, state, seat, table):
        state.seats += 1
