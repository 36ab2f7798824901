"""Looks for every kind of fault after each step of a game."""

import traceback
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.json import encode

from gamenight.core.model import Result
from gamenight.errors import IllegalMove, InvalidMove
from gamenight.rules.game import AnyGame, has_secrets, hides_nothing, samples_states
from gamenight.rules.local_table import LocalTable
from gamenight.rules.memory_storage import MemoryStorage
from gamenight.rules.options import split_options
from gamenight.rules.plugins import with_location
from gamenight.rules.text import Scene
from gamenight.runtime.tracebacks import describe_place

from . import leaks
from .compare import difference, leaves, sent_difference, snapshot
from .coverage import Summary
from .driver import ReplayTable, Step
from .fault import Fault, Kind
from .leaks import audiences, describe_seat
from .samples import check_sample
from .watchdog import Hang

# At the start all is chance, so few twins look alike, even to a spectator.
TWINS_AT_START = 200
SEATS_AT_ONCE = 2  # that get a twin at one step

Twins = list[tuple[int | None, LocalTable]]  # each after the audience that it is disguised for


@contextmanager
def as_fault(kind: Kind, what: str, passing: type[Exception] = Fault) -> Iterator[None]:
    """Turn any exception in the block into a `Fault` of this kind, unless it is `passing`."""
    try:
        yield
    except (Fault, passing):
        raise
    except Hang as hang:
        frames = traceback.extract_tb(hang.__traceback__)
        place = describe_place([(frame.filename, frame.lineno or 0) for frame in frames[::-1]])
        raise Fault("hang", f"{hang}, and was interrupted{place}") from None
    except (Exception, SystemExit) as error:
        raise Fault(kind, f"{what} raised {with_location(error)}") from error


class Inspector:
    """Takes the steps of one game, beside a replay of it, and checks each."""

    def __init__(
        self,
        game: AnyGame,
        options: Mapping[str, Any],
        seed: int,
        storage: MemoryStorage,
        summary: Summary,
    ):
        self.game = game
        self._seed = b"%d" % seed
        own_options = split_options(game, options)[0]
        self.table = LocalTable(game, own_options, self._seed, storage.copy())
        self._replay = ReplayTable(game, own_options, self._seed, self.table.answers)
        self._summary = summary
        self.steps: list[Step] = []
        self.accepted: list[Step] = []

    def scene(self, seat: int | None, **screen: Any) -> Scene:
        match = self.table.match
        due, is_over = match.deadline(), match.result() is not None
        return Scene(
            names=[player.name for player in self.table.players],
            seat=seat,
            moves=() if is_over or seat is None else self.listed_moves(seat),
            time_left_s=None if is_over or due is None else max(0.0, due - match.table.now),
            stream=self.table.stream(),
            **screen,
        )

    def listed_moves(self, seat: int) -> list[Any]:
        return [] if self.table.players[seat].left else list(self.table.match.moves(seat))

    @as_fault("crash", "the rules")
    def take(self, step: Step, looks: int = 1) -> bool:
        """Return whether the rules accept the step. With no `looks`, only cheap checks are made."""
        self.steps.append(step)
        table, match, since = self.table, self.table.match, len(self.table.log)
        is_listed = step.verb == "move" and self._is_listed(step)
        before = snapshot(match.state) if step.verb == "move" and not is_listed else None
        due = match.deadline() if step.verb == "expire" else None
        twins = self._twins(looks, TWINS_AT_START if looks and step.verb == "start" else 0)
        earlier = table.fork(None) if twins and step.verb == "move" else None
        try:
            step.take(table)
        except (IllegalMove, InvalidMove) as refusal:
            if step.verb != "move":
                raise
            if is_listed:
                raise Fault("listed move refused", f"{step}: {refusal}") from None
            if changed := difference(before, snapshot(match.state), "state"):
                raise Fault("refusal changes state", f"{step}: {changed}") from None
            for seat, twin in twins:
                if seat == step.seat:
                    leaks.check_refusal(str(refusal), twin, step)
            self._summary.refused[step.kind] += 1
            return False
        self.accepted.append(step)
        if step.verb == "move":
            self._summary.accepted[step.kind] += 1
        if match.is_set_up and not match.result():
            self._check_return_types()
        if due is not None and match.deadline() == due and not match.result():
            raise Fault("dead end", "expire does not move the deadline on")

        if looks or match.result():
            self._check_output(since)
        self._check_replay(step, since, bool(looks))
        if twins:
            self._check_secrets(step, since, twins, earlier, looks)
        if looks and samples_states(type(self.game)) and not match.result():
            self._check_samples(every_seat=looks > 1)
        return True

    def _check_secrets(
        self, step: Step, since: int, twins: Twins, earlier: LocalTable | None, looks: int
    ) -> None:
        """`twins` and `earlier` are copies of the table from before the step."""
        table, count = self.table, len(self.steps)
        for seat, twin in twins:
            leaks.check_events(table, since, twin, seat, step)
        if earlier:
            leaks.check_secret_move(table, since, earlier, step, b"%s/%d" % (self._seed, count))
        twins = self._twins(looks)
        for seat, twin in twins:
            leaks.check_view(table, twin, seat)
        if count % 7 == 0 or not self._summary.disguised:
            state = leaves(snapshot(table.match.state))
            for seat, twin in twins:
                self._summary.add_disguise(leaks.disguised_parts(state, twin), seat)

    @as_fault("bad sample", "sample_state, or play in its sample,")
    def _check_samples(self, every_seat: bool) -> None:
        """The seats take turns, unless a fault is being shrunk."""
        seats = [seat for seat, player in enumerate(self.table.players) if not player.left]
        for seat in seats if every_seat else [seats[len(self.steps) % len(seats)]]:
            check_sample(self.table, seat, b"%s/%d/sample" % (self._seed, len(self.steps)))
            self._summary.samples += 1

    def _check_return_types(self) -> None:
        """A wrong type would otherwise fail later, in code that is not the game's."""
        game, state = self.game, self.table.match.state
        waiting = game.waiting_on(state)
        seats = list(waiting) if isinstance(waiting, Collection) else waiting
        _round_trip(seats, list[int], "what waiting_on returns")
        _round_trip(game.deadline(state), float | None, "what deadline returns")

    def _is_listed(self, step: Step) -> bool:
        moves = self.listed_moves(step.seat)
        if step.seat in self.table.match.awaited():
            moves.append(self.game.default_move(self.table.match.state, step.seat))
        if step.action not in moves:
            return False
        _round_trip(step.action, self.game.action_type, f"seat {step.seat}'s move")
        return True

    def _twins(self, each: int, more_spectators: int = 0) -> Twins:
        if not has_secrets(type(self.game)):
            return []
        seed = b"%s/%d/" % (self._seed, len(self.steps))
        return [
            (seat, leaks.twin_for(self.table, seat, seed + b"%d" % number))
            for seat in self._audiences(every_seat=each > 1 or len(self.steps) == 1)
            for number in range(each + (more_spectators if seat is None else 0))
        ]

    def _audiences(self, every_seat: bool) -> list[int | None]:
        """A spectator, the seat that moves, and the others by turns."""
        count, seats = len(self.steps), len(self.table.players)
        if every_seat:
            return audiences(self.table)
        in_turn = [(SEATS_AT_ONCE * count + n) % seats for n in range(SEATS_AT_ONCE)]
        return [*dict.fromkeys([self.steps[-1].seat, *in_turn]), None]

    def _check_replay(self, step: Step, since: int, whole_state: bool) -> None:
        """The replay gets no refused move and is never asked for a view, as after a restart."""
        with as_fault("replay differs", "the same steps, taken again,"):
            step.take(self._replay)
        events = [
            encode({"events": [(event, to and sorted(to)) for event, to in table.log[since:]]})
            for table in (self.table, self._replay)
        ]
        found = "" if events[0] == events[1] else sent_difference(*events)
        if not found and (whole_state or self.table.match.result()):
            states = snapshot(self.table.match.state), snapshot(self._replay.match.state)
            found = difference(*states, "state")
        if found:
            raise Fault("replay differs", f"after the same steps, {found}")

    def _check_output(self, since: int) -> None:
        game, match, text = self.game, self.table.match, self.game.text
        if result := match.result():
            result, seats = (
                _round_trip(result, Result, "the result"),
                range(len(self.table.players)),
            )
            if len(result.scores) not in (0, len(seats)) or {*result.winners} - {*seats}:
                raise Fault("cannot be sent", f"{result} does not fit {len(seats)} seats")
        log = self.table.log[since:]
        events = [(_round_trip(event, game.event_type, "an event"), to) for event, to in log]
        for seat in audiences(self.table):
            who = describe_seat(seat)
            view = _round_trip(match.view(seat), game.view_type, f"the view of {who}")
            if hides_nothing(type(game)) and encode(match.view(seat)) != encode(match.state):
                raise Fault("leak", f"the view of {who} is not the state, so define disguise")
            for is_rich in (False, True):
                scene = self.scene(seat, colour=is_rich, unicode=is_rich)
                for move in () if is_rich else scene.moves:
                    _round_trip(move, game.action_type, f"a move of {who}")
                with as_fault("cannot be drawn", f"the text for {who}"):
                    texts = [text.draw(view, scene)]
                    texts += [] if seat is None else [text.prompt(view, scene)]
                    for event in [event for event, to in events if to is None or seat in to]:
                        texts += [text.tell(event, scene) or "", *text.frames(event, scene)]
                if wrong := [each for each in texts if not isinstance(each, str)]:
                    raise Fault("cannot be drawn", f"the text for {who} is {wrong[0]!r:.80}")


def _round_trip(value: Any, kind: Any, what: str) -> Any:
    """The value as a client gets it, over the bus and as JSON. Raises `Fault` if it cannot."""
    try:
        plain = msgspec.msgpack.decode(msgspec.msgpack.encode(value))
        encode(plain)
        return msgspec.convert(plain, kind)
    except (TypeError, ValueError, OverflowError, RecursionError, msgspec.MsgspecError) as error:
        raise Fault("cannot be sent", f"{what}, {value!r:.120}: {error}") from None
