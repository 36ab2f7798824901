"""A Taboo table driven as the server drives it, with a fake clock and a fake shelf."""

from hashlib import sha256

import msgspec
import pytest
from msgspec.structs import replace

from gamenight import IllegalMove, Player, Scene
from gamenight.games.taboo import Taboo
from gamenight.games.taboo.decks import Card
from gamenight.games.taboo.messages import Options
from gamenight.match import Match

GAME = Taboo()
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", *(f"Player {n}" for n in range(6, 20))]
ANN, BOB, CY, DI, ED, FLO = range(6)


def make_cards(count, stem="word"):
    return [Card(f"{stem}{n}x", [f"ban{n}x", f"bar{n}x"]) for n in range(count)]


def over_the_wire(value, kind):
    copy = msgspec.json.decode(msgspec.json.encode(value), type=kind)
    assert copy == value
    return copy


class FakeShelf:
    def __init__(self, **decks):
        self.digests, self.values, self.memory = {}, {}, {}
        for name, cards in decks.items():
            self.add(name, cards)

    def add(self, name, cards):
        digest = sha256(msgspec.json.encode(cards)).hexdigest()
        self.digests[name], self.values[digest] = digest, cards

    def catalog(self):
        return self.digests

    def content(self, digest, kind):
        return self.values[digest]

    def recall(self):
        return self.memory

    def remember(self, values):
        self.memory.update(over_the_wire(values, dict))


class Table:
    """Even seats start on team A and odd ones on B. Ann is the host."""

    def __init__(self, seats=6, *, shelf=None, seed=0, start=True, **options):
        self.shelf = shelf or FakeShelf(main=make_cards(200))
        self.players, self.log = [], []
        self.match = Match(GAME, Options(**options), seed.to_bytes(16), self.players)
        self.match.table.host = ANN
        self._finish(self.match.setup())
        for _ in range(seats):
            self.join()
        if start:
            self.start()

    def _finish(self, events):
        self.log += events
        while self.match.errands:
            number, errand = next(iter(self.match.errands.items()))
            self.log += self.match.deliver(number, errand.run(self.shelf))

    def start(self):
        self._finish(self.match.start())

    def join(self, name=None):
        seat = len(self.players)
        self.players.append(Player(name or NAMES[seat]))
        self._finish(self.match.seat_changed(seat))
        return seat

    def _change(self, seats, **changes):
        for seat in seats:
            self.players[seat] = replace(self.players[seat], **changes)
            self._finish(self.match.seat_changed(seat))

    def drop(self, *seats):
        self._change(seats, online=False)

    def come_back(self, *seats):
        self._change(seats, online=True)

    def leave(self, *seats):
        self._change(seats, online=False, left=True)

    def wait(self, seconds):
        clock = self.match.table
        until = clock.now + seconds
        while (due := self.match.deadline()) is not None and due <= until:
            clock.now = max(clock.now, due)
            self._finish(self.match.expire())
        clock.now = until

    def act(self, seat, action):
        self._finish(self.match.act(seat, over_the_wire(action, GAME.action_type)))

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
