"""Chooses steps: mostly listed moves, but also typed lines, wrong moves, delays and drops."""

import re
from collections import deque
from contextlib import suppress
from random import Random
from typing import Any

import msgspec

from gamenight.errors import GamenightError

from .driver import Step
from .inspector import Inspector, as_fault

ODD_LINES = ["", "0", "-1", "99", "x", "²", "1 2", "é 🙂"]
ODD_VALUES: dict[type, list[Any]] = {int: [-1, 0, 1, 7, 99], str: ["", "x", "é 🙂"]}


class StepChooser:
    """Makes up random steps for one game."""

    def __init__(self, inspector: Inspector, random: Random) -> None:
        self._inspector = inspector
        self._table = inspector.table
        self._game = inspector.game
        self._random = random
        self._seen: deque[Any] = deque(maxlen=100)  # moves that were once on offer

    def legal_steps(self) -> list[Step]:
        """Steps that must be accepted. With none, only free text can move the game on."""
        match, random = self._table.match, self._random
        steps = []
        for seat in self._present():
            if moves := self._inspector.listed_moves(seat):
                self._seen.append(random.choice(moves))
                steps += [Step("move", seat, random.choice(moves), random.random())] * 4
            if seat in match.waiting_on():
                default = self._game.default_move(match.state, seat)
                steps += [] if default is None else [Step("move", seat, default)]
        if match.deadline() is not None:
            steps.append(Step("expire"))
        if match.effects:
            steps.append(Step("compute"))
        return steps

    def doubtful_move(self) -> Step | None:
        """A move that the rules may well refuse."""
        waited_on = [seat for seat in self._table.match.waiting_on() if seat in self._present()]
        seat = self._random.choice(waited_on * 3 + self._present())
        if self._seen and self._random.random() < 0.5:
            action = self._altered(self._random.choice(self._seen))
        else:
            action = self._typed(seat)
        return None if action is None else Step("move", seat, action)

    def presence_change(self) -> Step:
        seat = self._random.choice(self._present())
        steps = [Step("drop" if self._table.players[seat].online else "return", seat)] * 4
        if self._game.plays_on and seat:  # the host stays
            steps.append(Step("leave", seat))
        if self._game.drop_in and len(self._table.players) < self._game.max_seats:
            steps.append(Step("join"))
        return self._random.choice(steps)

    def _present(self) -> list[int]:
        return [seat for seat, player in enumerate(self._table.players) if not player.left]

    def _typed(self, seat: int) -> Any:
        """Words are taken from anyone's screen, so that a guess is sometimes right."""
        text, match, random = self._game.text, self._table.match, self._random
        own = self._words_shown(seat)
        unseen = [w for w in self._words_shown(random.choice(self._present())) if w not in own]
        sources = [words for words in (own, unseen, unseen, text.words, ODD_LINES) if words]
        count = random.choice([1, 1, 2])
        line = " ".join(random.choice(random.choice(sources)) for _ in range(count)).strip()
        with as_fault("crash", f"parse, given {line!r},"), suppress(GamenightError):
            view, scene = match.view(seat), self._inspector.scene(seat)
            text.takes_any_text(view, scene)
            return self._as_received(text.parse(line, view, scene))

    def _words_shown(self, seat: int) -> list[str]:
        view, scene = self._table.match.view(seat), self._inspector.scene(seat)
        with as_fault("cannot be drawn", f"the text for seat {seat}"):
            return re.findall(r"\w+", self._game.text.draw(view, scene))

    def _altered(self, action: Any) -> Any:
        plain = msgspec.to_builtins(action)
        if isinstance(plain, dict) and (keys := [key for key in plain if key != "type"]):
            key = self._random.choice(keys)
            plain[key] = self._odd(plain[key])
        return self._as_received(self._odd(plain))

    def _odd(self, value: Any) -> Any:
        odd = self._random.choice(ODD_VALUES.get(type(value), [value]))
        return self._random.choice([value, odd])

    def _as_received(self, action: Any) -> Any:
        """None for what the server would turn away before the rules saw it."""
        with suppress(msgspec.ValidationError):
            return msgspec.convert(msgspec.to_builtins(action), self._game.action_type)
