"""Chooses steps: mostly listed moves, but also free text, wrong moves, delays and drops."""

import re
from collections import Counter, deque
from contextlib import suppress
from random import Random
from typing import Any

import msgspec

from gamenight.errors import GamenightError, IllegalMove, InvalidMove

from .actions import ActionMaker, altered, alternatives, as_received, type_name
from .compare import leaves
from .driver import Step
from .inspector import Inspector, as_fault
from .watchdog import Hang

RARE_MOVE_TRIES = 20
RECENT_STEPS = 100
ODD_LINES = ["", "0", "-1", "99", "x", "²", "1 2", "é 🙂"]
PHRASES = ["purple walrus", "tin of fog", "nine kazoos", "a damp sock", "zeppelin"]


class StepChooser:
    """Makes up random steps for one game."""

    def __init__(self, inspector: Inspector, random: Random) -> None:
        self._inspector = inspector
        self._table = inspector.table
        self._game = inspector.game
        self._random = random
        self._action_types = alternatives(self._game.action_type)
        self._seen: deque[Any] = deque(maxlen=100)  # moves that were once on offer

    def legal_steps(self) -> list[Step]:
        """Steps that must be accepted. With none, only free text can move the game on."""
        match, random, awaited = self._table.match, self._random, self._table.waiting_on
        steps = []
        for seat in self._present():
            if moves := self._inspector.listed_moves(seat):
                self._seen.append(random.choice(moves))
                weight = 4 if seat in awaited else 2
                steps += [Step("move", seat, random.choice(moves), random.random())] * weight
            if seat in awaited:
                default = self._game.default_move(match.state, seat)
                steps += [] if default is None else [Step("move", seat, default)]
        if match.deadline() is not None:
            steps.append(Step("expire"))
        if match.effects:
            steps.append(Step("compute"))
        return steps

    def parse_odd_lines(self) -> None:
        """Raise `Fault` if one of them crashes the parser."""
        for line in ODD_LINES:
            self._parse(line, 0)

    def free_move(self) -> Step | None:
        """A move for an awaited seat that has none listed, or that may type anything."""
        if not (awaited := self._awaited()):
            return None
        seat = self._random.choice(awaited)
        view, scene = self._table.match.view(seat), self._inspector.scene(seat)
        if scene.moves and not self._game.text.takes_any_text(view, scene):
            return None
        return self._move(seat, self._random.choice([self._typed, self._invented])(seat))

    def doubtful_move(self) -> Step | None:
        """A move that the rules may well refuse."""
        random = self._random
        seat, roll = random.choice(self._awaited() * 3 + self._present()), random.random()
        if self._seen and roll < 0.35:
            return self._move(seat, altered(random.choice(self._seen), random))
        return self._move(seat, self._typed(seat) if roll < 0.65 else self._invented(seat))

    def rare_move(self) -> Step | None:
        """A move of a type that this game has seldom seen, and that a copy of the table accepts."""
        random, copy = self._random, self._table.fork(None)
        counts = Counter(step.kind for step in self._inspector.accepted[-RECENT_STEPS:])
        weights = [1 / (1 + counts[type_name(kind)]) ** 2 for kind in self._action_types]
        seats = random.choices(self._present(), k=3)
        makers = {seat: self._maker(seat) for seat in seats}
        for kind in random.choices(self._action_types, weights, k=RARE_MOVE_TRIES):
            seat = random.choice(seats)
            if step := self._move(seat, makers[seat].make(kind)):
                try:
                    step.take(copy)
                except (IllegalMove, InvalidMove):
                    continue
                except (Exception, SystemExit, Hang):  # it is for the real table to show a fault
                    pass
                return step
        return None

    def presence_change(self, is_rough: bool) -> Step:
        """Unless the game is rough, nobody leaves, and one player at most is offline."""
        if not is_rough and (step := self.comeback()):
            return step
        seat = self._random.choice(self._present())
        steps = [Step("drop" if self._table.players[seat].online else "return", seat)] * 3
        if is_rough and self._game.plays_on and seat:  # the host stays
            steps.append(Step("leave", seat))
        if self._game.drop_in and len(self._table.players) < self._game.max_seats:
            steps.append(Step("join"))
        return self._random.choice(steps)

    def comeback(self) -> Step | None:
        offline = [seat for seat in self._present() if not self._table.players[seat].online]
        return Step("return", offline[0]) if offline else None

    def _present(self) -> list[int]:
        return [seat for seat, player in enumerate(self._table.players) if not player.left]

    def _awaited(self) -> list[int]:
        return [seat for seat in self._table.waiting_on if seat in self._present()]

    def _move(self, seat: int, plain: Any) -> Step | None:
        action = None if plain is None else as_received(plain, self._game.action_type)
        return None if action is None else Step("move", seat, action)

    def _typed(self, seat: int) -> Any:
        """Words are taken from anyone's screen, so that a guess is sometimes right."""
        text, random = self._game.text, self._random
        own = self._words_shown(seat)
        unseen = [w for w in self._words_shown(random.choice(self._present())) if w not in own]
        sources = [each for each in (own, unseen, unseen, text.words, ODD_LINES, PHRASES) if each]
        count = random.choice([1, 1, 2])
        line = " ".join(random.choice(random.choice(sources)) for _ in range(count)).strip()
        return self._parse(line, seat)

    def _parse(self, line: str, seat: int) -> Any:
        text, match = self._game.text, self._table.match
        with as_fault("crash", f"parse, given {line!r},"), suppress(GamenightError):
            view, scene = match.view(seat), self._inspector.scene(seat)
            text.takes_any_text(view, scene)
            return text.parse(line, view, scene)

    def _invented(self, seat: int) -> Any:
        """An action of any type, which a browser could send even if no terminal can."""
        plain = self._maker(seat).make(self._random.choice(self._action_types))
        return altered(plain, self._random) if self._random.random() < 0.3 else plain

    def _maker(self, seat: int) -> ActionMaker:
        """Its texts are nonsense, or else what only another seat is shown, or nearly that."""
        random = self._random
        own, other = self._values_shown(seat), self._values_shown(random.choice(self._present()))
        unseen = [v for path, v in other.items() if isinstance(v, str) and own.get(path) != v]
        guesses = unseen + [text[:-1] for text in unseen]
        return ActionMaker(random, own, random.choice([PHRASES, guesses or PHRASES]))

    def _values_shown(self, seat: int) -> dict[str, Any]:
        return leaves(msgspec.to_builtins(self._table.match.view(seat)))

    def _words_shown(self, seat: int) -> list[str]:
        view, scene = self._table.match.view(seat), self._inspector.scene(seat)
        with as_fault("cannot be drawn", f"the text for seat {seat}"):
            return re.findall(r"\w+", self._game.text.draw(view, scene))
