"""A Taboo table driven as the server drives it, with a fake clock and in-memory game storage."""

import msgspec
import pytest

from gamenight import IllegalMove, Scene
from gamenight.games.taboo import Taboo
from gamenight.games.taboo.decks import Card
from gamenight.games.taboo.messages import Options
from gamenight.rules.local_table import LocalTable
from gamenight.rules.memory_storage import MemoryStorage

GAME = Taboo()
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", *(f"Player {n}" for n in range(6, 20))]
ANN, BOB, CY, DI, ED, FLO = range(6)


def make_cards(count, stem="word"):
    return [Card(f"{stem}{n}x", [f"ban{n}x", f"bar{n}x"]) for n in range(count)]


def round_trip(value, kind):
    copy = msgspec.json.decode(msgspec.json.encode(value), type=kind)
    assert copy == value
    return copy


class Table(LocalTable):
    """Even seats start on team A and odd ones on B. Ann is the host."""

    def __init__(self, seats=6, *, storage=None, seed=0, start=True, carried=None, **options):
        storage = storage or MemoryStorage(main=make_cards(200))
        super().__init__(GAME, Options(**options), seed.to_bytes(16), storage, carried)
        self.open()
        for _ in range(seats):
            self.join()
        if start:
            self.start()

    def join(self, name=None):
        return self.sit(name or NAMES[len(self.players)])

    def drop(self, *seats):
        for seat in seats:
            self.change(seat, online=False)

    def come_back(self, *seats):
        for seat in seats:
            self.change(seat, online=True)

    def leave(self, *seats):
        for seat in seats:
            self.change(seat, online=False, left=True)

    def type(self, seat, line):
        self.act(seat, GAME.text.parse(line, self.view(seat), self.scene(seat)))

    def refuses(self, seat, move, reason):
        before = msgspec.json.encode(self.match.state)
        with pytest.raises(IllegalMove, match=reason):
            (self.type if isinstance(move, str) else self.act)(seat, move)
        assert msgspec.json.encode(self.match.state) == before

    def begin(self):
        self.type(self.turn.cluegiver, "start")
        return self

    def play_turn(self, points=0):
        """A whole turn in voice mode."""
        self.begin()
        for _ in range(points):
            self.type(self.turn.cluegiver, "")
        self.wait(self.view().options.seconds)
        self.type(self.turn.observer, "ok")

    def view(self, seat=None):
        return self.match.view(seat)

    def scene(self, seat, **screen):
        due = self.match.deadline()
        left_s = None if due is None else due - self.match.table.now
        names = [player.name for player in self.players]
        return Scene(names=names, seat=seat, time_left_s=left_s, **screen)

    def draw(self, seat, **screen):
        return GAME.text.draw(self.view(seat), self.scene(seat, **screen))

    def heard(self, seat, since=0):
        return [event for event, to in self.log[since:] if to is None or seat in to]

    def told(self, seat):
        return "\n".join(GAME.text.tell(event, self.scene(seat)) for event in self.heard(seat))

    def events(self, kind):
        return [event for event, _ in self.log if isinstance(event, kind)]

    @property
    def phase(self):
        return self.view().phase

    @property
    def turn(self):
        return self.view().turn

    @property
    def card(self):
        return self.view(self.turn.cluegiver).turn.card

    @property
    def teams(self):
        return [team.seats for team in self.view().teams.values()]

    @property
    def scores(self):
        return [team.score for team in self.view().teams.values()]
