"""A table with no server, on a simulated clock."""

import pickle
import reprlib
import secrets
from collections.abc import Iterable, Mapping, Sequence
from copy import copy, deepcopy
from functools import lru_cache
from math import inf
from os import PathLike, fspath
from typing import Any, Self

import msgspec

from gamenight.core.model import Player, Result
from gamenight.errors import IllegalMove, Invalid, InvalidMove

from .effects import Effect, Lookup
from .frozen import is_frozen
from .game import AnyGame, Game, hides_nothing, samples_states
from .match import Emitted, Match
from .memory_storage import MemoryStorage, built_in_storage
from .options import resolve_options, split_options
from .plugins import games_in_file, make_game
from .registry import find_game

MAX_EFFECTS_AT_ONCE = 100
MAX_DEADLINES_AT_ONCE = 100_000

GameSpec = AnyGame | type[AnyGame] | str | PathLike[str]
Players = int | Sequence[str | Player] | None
Seed = int | bytes | None

_encode = msgspec.json.Encoder().encode
_canonical = msgspec.json.Encoder(order="sorted").encode


class Simulator:
    """Plays a game in this process, in the order that a server would, and as fast as it can.

    `game` is a name, a file with one game in it, a class or an instance. `players` is a number or
    their names; the default is the option `seats`, or else as few as the game allows. The same
    seed and moves give the same game. Raises `NotFound` for an unknown game, and `Invalid` for
    options or players that it refuses.
    """

    _answers_at_once: Any = Effect  # the kinds of effect that are answered as they are sent

    def __init__(
        self,
        game: GameSpec,
        options: Mapping[str, Any] | None = None,
        *,
        players: Players = None,
        seed: Seed = None,
    ) -> None:
        self._configure(game, options or {}, players)
        self.reset(seed)

    @classmethod
    def sample(
        cls,
        game: GameSpec,
        options: Mapping[str, Any] | None = None,
        *,
        view: Any,
        seat: int,
        events: Sequence[Any] = (),
        players: Players = None,
        seed: Seed = None,
    ) -> Self:
        """Return a game under way that agrees with a seat's view and its events so far.

        What the seat does not know is chosen at random. Raises `Invalid` if the game hides
        something and has no `sample_state`, or if the view is not that seat's.
        """
        self = cls.__new__(cls)
        self._configure(game, options or {}, players)
        self._open_match(self._own_options, _seed_bytes(seed), built_in_storage(self.game).copy())
        self._players.extend(self._founders)
        self._check_seat(seat)
        try:
            self._resume(view, seat, events)
        except msgspec.ValidationError as error:
            raise Invalid(f"That is not a view of {self.game.title}: {error}") from None
        if _canonical(self.view(seat)) != _canonical(view):
            raise Invalid(f"The sample differs from the view: is it seat {seat}'s own?")
        return self

    def reset(self, seed: Seed = None) -> None:
        """Start a new game, with the same options and players."""
        self._open_match(self._own_options, _seed_bytes(seed), built_in_storage(self.game).copy())
        self._begin(self._founders)

    @property
    def players(self) -> list[Player]:
        return self._players

    @property
    def result(self) -> Result | None:
        """How the game ended, or None while it goes on."""
        return self._result

    @property
    def waiting_on(self) -> list[int]:
        """The seats whose move the game is waiting for, openly or in secret."""
        return [] if self._result else self._match.awaited()

    @property
    def now(self) -> float:
        """The table's clock, in seconds. Only `wait` moves it."""
        return self._match.table.now

    @property
    def deadline(self) -> float | None:
        """When the game's next deadline is due, on the clock of `now`."""
        return None if self._result else self._match.deadline()

    def view(self, seat: int | None = None) -> Any:
        """Return what a seat, or with None a spectator, sees. Later steps do not change it."""
        if seat is not None:
            self._check_seat(seat)
        view = self.game.view(self._match.state, seat)
        decode = self._codecs.view
        return decode(_encode(view)) if decode else view

    def stream(self) -> list[Any]:
        """Return the game's `public_stream`, which everyone sees."""
        return [*self.game.public_stream(self._match.state)]

    def moves(self, seat: int) -> list[Any]:
        """List the moves that a seat may make now."""
        self._check_seat(seat)
        return [] if self._result else [*self._match.moves(seat)]

    def events(self, seat: int | None = None) -> list[Any]:
        """Return all the events that a seat, or with None a spectator, has been sent."""
        return self._events_since(0, seat)

    def new_events(self, seat: int | None = None) -> list[Any]:
        """Return the events that a seat has been sent since this was last called for it."""
        events = self._events_since(self._read.get(seat, 0), seat)
        self._read[seat] = len(self._log)
        return events

    def step(self, seat: int, action: object) -> None:
        """Make a seat's move, which may be given as plain data.

        Raises `InvalidMove` if it is no move of this game, and `IllegalMove` if the rules refuse
        it. Nothing has then changed.
        """
        self._check_seat(seat)
        try:
            sent = self._codecs.action(_encode(action))
        except (TypeError, ValueError, RecursionError, msgspec.MsgspecError) as error:
            raise InvalidMove(f"{reprlib.repr(action)} is not a move: {error}") from None
        if self._result:
            raise IllegalMove("The game is over.")
        self._after_step(self._match.act(seat, sent))

    def wait(self, seconds: float | None = None) -> None:
        """Let time pass, and run each deadline on the way. With None, go to the next deadline."""
        if seconds is None:
            if self.deadline is None:
                raise Invalid("There is no deadline to wait for.")
            self._expire()
            return
        if not 0 <= seconds < inf:
            raise Invalid(f"Time cannot pass by {seconds} seconds.")
        until = self.now + seconds
        for _ in range(MAX_DEADLINES_AT_ONCE):
            if (due := self.deadline) is None or due > until:
                self._match.table.now = until
                return
            self._expire()
        raise RuntimeError(f"the rules set {MAX_DEADLINES_AT_ONCE:,} deadlines in one wait")

    def clone(self, seed: Seed = None) -> Self:
        """Return an independent copy. It will roll the same dice, unless it is given a seed."""
        other = copy(self)
        other._unshare(seed)  # noqa: SLF001
        return other

    def _configure(self, game: GameSpec, options: Mapping[str, Any], players: Players) -> None:
        self.game = rules = resolve_game(game)
        if not isinstance(options, Mapping):
            raise Invalid(f"options is a dict, not {options!r:.40}.")
        if players is None:
            players = resolve_options(rules, {"seats": rules.min_seats, **options})["seats"]
        if isinstance(players, str) or not isinstance(players, int | Sequence):
            raise Invalid(f"players is a number or a list of names, not {players!r:.40}.")
        count = players if isinstance(players, int) else len(players)
        # A bot passes its table's options, whose `seats` may be more than were taken.
        resolve_options(rules, {**options, "seats": count})
        self.options = resolve_options(rules, {"seats": count, **options})
        if count > self.options["seats"]:
            raise Invalid(f"{count} players do not fit in {self.options['seats']} seats.")
        if isinstance(players, int):
            players = [f"Player{seat}" for seat in range(count)]
        self._founders = [each if isinstance(each, Player) else Player(each) for each in players]
        self._own_options = split_options(rules, self.options)[0]
        rules.check_options(self._own_options, built_in_storage(rules))

    def _open_match(
        self,
        options: Any,
        seed: bytes,
        storage: MemoryStorage,
        carried: Mapping[str, Any] | None = None,
    ) -> None:
        self._codecs = _codecs(self.game)
        self._storage = storage
        self._players: list[Player] = []
        self._match = Match(self.game, options, seed, self._players, carried=carried)
        self._match.table.host = 0
        self._log: list[Emitted] = []
        self._read: dict[int | None, int] = {}  # how much of the log each seat has had as news
        self._has_started = False
        self._result: Result | None = None

    def _unshare(self, seed: Seed) -> None:
        """Replace all that a shallow copy still shares with its original, and that can change."""
        self._players, self._log, self._read = [*self._players], [*self._log], {**self._read}
        self._storage = self._storage.copy()
        self._match = match = copy(self._match)
        match.state, match.effects = _copy_state(match.state), dict(match.effects)
        match.table = copy(match.table)
        match.table.players = self._players
        if seed is not None:
            match.table.reseed(_seed_bytes(seed))

    def _begin(self, players: Iterable[Player]) -> None:
        """Open the table, seat the players one by one, and start the game."""
        self._open_early()
        for player in players:
            self._sit(player)
        self._start()

    def _resume(self, view: Any, seat: int, events: Sequence[Any]) -> None:
        rules = self.game
        view = msgspec.json.decode(_encode(view), type=rules.view_type)
        if samples_states(type(rules)):
            self._match.state = rules.sample_state(view, seat, events, self._match.table)
        elif hides_nothing(type(rules)):
            self._match.state = view
        else:
            raise Invalid(f"{rules.title} cannot be sampled: it does not define sample_state.")
        self._match.is_set_up = self._has_started = True
        self._after_step([])

    def _open_early(self) -> None:
        if self.game.opens_early:
            self._after_step(self._match.setup())

    def _sit(self, player: Player) -> None:
        self._players.append(player)
        if self._match.is_set_up:
            self._after_step(self._match.seat_changed(len(self._players) - 1))

    def _start(self) -> None:
        self._has_started = True
        self._after_step(self._match.start())

    def _expire(self) -> None:
        if (due := self._match.deadline()) is not None:
            self._match.table.now = max(self.now, due)
            self._after_step(self._match.expire())

    def _after_step(self, events: list[Emitted]) -> None:
        self._log += events
        if self._match.effects:
            self._answer_effects()
        if self._has_started:
            self._result = self.game.result(self._match.state)

    def _answer_effects(self) -> None:
        effects = self._match.effects
        for _ in range(MAX_EFFECTS_AT_ONCE):
            due = [n for n, effect in effects.items() if isinstance(effect, self._answers_at_once)]
            if not due:
                return
            self._log += self._deliver_first(due)
        raise RuntimeError("the rules send effects without end")

    def _deliver_first(self, numbers: Iterable[int]) -> list[Emitted]:
        """Answer the oldest of these effects, but lookups before computations, as engines do."""
        effects = self._match.effects
        first = min(numbers, key=lambda number: (not isinstance(effects[number], Lookup), number))
        return self._match.deliver(first, self._answer(effects[first]))

    def _answer(self, effect: Effect) -> Any:
        return effect.run(self._storage) if isinstance(effect, Lookup) else effect.run()

    def _events_since(self, start: int, seat: int | None) -> list[Any]:
        if seat is not None:
            self._check_seat(seat)
        events = [event for event, to in self._log[start:] if to is None or seat in to]
        decode = self._codecs.event
        return [decode(_encode(event)) for event in events] if decode else events

    def _check_seat(self, seat: object) -> None:
        if type(seat) is not int or not 0 <= seat < len(self._players):
            raise Invalid(f"A seat is an int from 0 to {len(self._players) - 1}, not {seat!r:.40}.")


def resolve_game(game: GameSpec) -> AnyGame:
    """Return the rules for a name, a file with one game in it, a class or an instance."""
    if isinstance(game, Game):
        return game
    if not isinstance(game, str | PathLike):
        return _instance_of(game)
    if not fspath(game).endswith(".py"):
        return find_game(fspath(game))
    found = games_in_file(fspath(game))
    if len(found) > 1:
        raise Invalid(f"{game} has {len(found)} games: give the class of one.")
    return _instance_of(type(found[0]))


@lru_cache(maxsize=16)  # what is cached for a game is cached by its instance
def _instance_of(kind: Any) -> AnyGame:
    return make_game(kind, getattr(kind, "__module__", repr(kind)))


class _Codecs:
    """Decoders for a game's types. What cannot be changed needs no copy, and so has none."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game
        self.action = msgspec.json.Decoder(game.action_type).decode
        self.view, self.event = (
            None if is_frozen(kind) else msgspec.json.Decoder(kind).decode
            for kind in (game.view_type, game.event_type)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _Codecs, (self._game,)  # a decoder cannot be pickled


_codecs = lru_cache(maxsize=16)(_Codecs)


def _seed_bytes(seed: Seed) -> bytes:
    if seed is None:
        return secrets.token_bytes(16)
    if isinstance(seed, bytes):
        return seed
    if not hasattr(seed, "__index__"):
        raise Invalid(f"A seed is a whole number, not {seed!r:.40}.")
    return b"%d" % seed


def _copy_state(state: Any) -> Any:
    try:
        return pickle.loads(pickle.dumps(state))  # several times as fast as `deepcopy`
    except Exception:
        return deepcopy(state)
