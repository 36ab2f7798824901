"""The interface between a game's rules and the server.

Rules are plain synchronous code, with no I/O, clock or randomness but what `Context` hands them,
so that replaying a table's journal gives the same state.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from gamenight.core.model import Result
from gamenight.errors import Invalid

from .bot import Action, Bot, Event, RandomBot, View
from .content import Content, GameStorage, ReadOptions
from .context import Context, Options
from .dice import Dice
from .encoding import Encoding
from .mcts import MctsBot, SamplingMctsBot
from .text import Text

State = TypeVar("State")


class Game(ABC, Generic[Options, State, Action, View, Event]):
    """The base class for a game's rules.

    One instance serves every table, so all that changes belongs in the state. Options, actions,
    views and events are msgspec types that JSON can carry.
    """

    name: ClassVar[str]  # what people type: lower case, no spaces
    title: ClassVar[str]
    summary: ClassVar[str] = ""  # a few words for the menu
    rules: ClassVar[str] = ""  # paragraphs for players
    version: ClassVar[int] = 1  # raise it when the rules change, and branch on `Context.version`

    min_seats: ClassVar[int] = 2
    max_seats: ClassVar[int] = 2
    out_of_turn: ClassVar[bool] = False  # seats that are not waited on may move too
    plays_on: ClassVar[bool] = False  # someone's leaving does not end the game
    opens_early: ClassVar[bool] = False  # set up, and takes moves, in the waiting room
    drop_in: ClassVar[bool] = False  # can be joined under way; needs `opens_early`
    turn_clock: ClassVar[bool] = True  # if False, the option `clock` is always 0
    player_clocks: ClassVar[bool] = False  # its tables have the options `time` and `increment`
    allows_resigning: ClassVar[bool] = False
    allows_agreed_draws: ClassVar[bool] = False
    table_defaults: ClassVar[Mapping[str, Any]] = {}  # for `grace`, `clock` and `rejoin`
    queue_defaults: ClassVar[Mapping[str, Any]] = {"clock": 120}  # the same, between strangers
    on_timeout: ClassVar[str] = ""  # what `default_move` does, as in "a card is drawn for you"
    content_kind: ClassVar[str] = ""  # what `read_content` reads, as in "deck"

    asset_folder: ClassVar[str] = ""  # of its browser view's files, from the module of its class
    menu_icon: ClassVar[str] = ""  # an emoji
    text: ClassVar[Text[Any, Any, Any]] = Text()
    bots: ClassVar[Mapping[str, type[Bot[Any, Any, Any]]]] = {}  # weakest first
    free_bots: ClassVar[bool] = True  # add `random` and `mcts` to `bots`, where they can play
    reveals: ClassVar[Sequence[type]] = ()  # events that rightly tell more than the view shows
    encoding: ClassVar[type[Encoding[Any, Any, Any]] | None] = None  # for learning environments

    options_type: ClassVar[Any]
    state_type: ClassVar[Any]
    action_type: ClassVar[Any]
    view_type: ClassVar[Any]
    event_type: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in vars(cls).get("__orig_bases__", ()):
            if get_origin(base) is Game:
                set_types(cls, get_args(base))
        cls.bots = _with_free_bots(cls)

    @abstractmethod
    def setup(self, table: Context[Options]) -> State:
        """Return the first state: when the game starts or, with `opens_early`, before any seat."""

    @abstractmethod
    def apply(self, state: State, seat: int, action: Action, table: Context[Options]) -> None:
        """Change the state, or raise `IllegalMove` with the reason before changing anything."""

    @abstractmethod
    def view(self, state: State, seat: int | None) -> View:
        """Return all that a seat may see. With None, return what a spectator may see."""

    @abstractmethod
    def waiting_on(self, state: State) -> Sequence[int]:
        """Return the seats whose move the game is waiting for. This is public."""

    @abstractmethod
    def result(self, state: State) -> Result | None:
        """Return how the game ended, or None while it goes on."""

    def moves(self, state: State, seat: int) -> Sequence[Action]:
        """List the legal moves of a seat that may move now. Free text need not be listed."""
        return ()

    def waiting_in_secret(self, state: State) -> Sequence[int]:
        """Return more seats whose move it is. Only each of them is told, or hears its clock."""
        return ()

    def public_stream(self, state: State) -> Sequence[Any]:
        """Return a list that everyone sees beside the view, and of which only changes are sent.

        Its items must be immutable. Annotate their type, as in `Sequence[Stroke]`.
        """
        return ()

    def disguise(self, state: State, seat: int | None, dice: Dice) -> None:
        """Randomise all that is hidden from the seat, so that `check_game` can find leaks."""

    def sample_state(
        self, view: View, seat: int, events: Sequence[Event], table: Context[Options]
    ) -> State:
        """Return a state that agrees with a seat's view and with all the events that it was sent.

        Choose whatever the seat cannot know with `table.dice`. This is optional: it gives a game
        that hides something `Simulator.sample` and the search bot `mcts`.
        """
        raise NotImplementedError

    def running_scores(self, state: State) -> Sequence[float]:
        """Return each seat's score so far, by which a search can judge a game that is not over."""
        return ()

    def start(self, state: State, table: Context[Options]) -> None:
        """Called when play begins. A `drop_in` game may refuse, by raising `IllegalMove`."""

    def deadline(self, state: State) -> float | None:
        """Return when `expire` is next due, on the clock of `Context.now`; or None."""
        return None

    def expire(self, state: State, table: Context[Options]) -> None:
        """Called when the deadline comes. It must move the deadline on, or clear it."""

    def seat_changed(self, state: State, seat: int, table: Context[Options]) -> None:
        """Called when `table.players[seat]` has joined, disconnected, come back or left."""

    def default_move(self, state: State, seat: int) -> Action | None:
        """Return the move to make when a seat's turn clock runs out, or None to have it forfeit.

        It is called again until the game no longer waits for the seat, or `turn_key` changes.
        """
        return None

    def turn_key(self, state: State) -> Hashable:
        """Return a value that changes with each turn, if a seat can have two turns in a row."""
        return None

    def teams(self, state: State) -> Sequence[Hashable]:
        """Return each seat's team at the end, for ratings; or nothing, if there are no teams."""
        return ()

    def carry_over(self, state: State) -> Sequence[Any]:
        """Return a small JSON value for each seat, for its player's next table of this game.

        There the rules read it with `table.carried(seat)`, after a rematch or in a room.
        """
        return ()

    def check_chat(self, state: State, seat: int, text: str) -> None:
        """Raise `IllegalMove` to keep a line of chat from the table."""

    def chat_audience(self, state: State, seat: int, text: str) -> Collection[int] | None:
        """Return the other seats that hear a line of chat; or None for all, and spectators too."""
        return None

    def check_options(self, options: Options, shelf: GameStorage) -> None:
        """Raise `Invalid` for options that name content which the server does not have."""

    def read_content(self, data: bytes) -> Content:
        """Parse an uploaded deck or level, or raise `Invalid` with the place and the cause."""
        raise Invalid(f"{self.title} takes no files.")

    def read_content_with(self, data: bytes, options: ReadOptions) -> Content:
        """Parse a file as `read_content` does, but with choices that its user has made."""
        raise Invalid(f"{self.title} takes no choice of how to read a file.")

    def write_content(self, value: Any) -> tuple[str, bytes]:
        """Return a suffix and a file for export. `value` is a `Content.value` as plain data."""
        return ".json", msgspec.json.encode(value)

    def built_in_content(self) -> Mapping[str, Content]:
        """Return the decks or levels that come with the game, by name."""
        return {}


AnyGame = Game[Any, Any, Any, Any, Any]


def set_types(kind: type[AnyGame], types: Sequence[Any]) -> None:
    kind.options_type, kind.state_type, kind.action_type, kind.view_type, kind.event_type = types


def has_stream(kind: type[AnyGame]) -> bool:
    return kind.public_stream is not Game.public_stream


@cache
def stream_type(kind: type[AnyGame]) -> Any:
    return get_type_hints(kind.public_stream).get("return", Any)


def has_secrets(kind: type[AnyGame]) -> bool:
    return kind.disguise is not Game.disguise


def samples_states(kind: type[AnyGame]) -> bool:
    """Whether it has `sample_state`. A base class's does not count if the state or view is new."""
    related = {"sample_state", "setup", "view"}
    nearest = next(base for base in kind.__mro__ if vars(base).keys() & related)
    return nearest is not Game and "sample_state" in vars(nearest)


def hides_nothing(kind: type[AnyGame]) -> bool:
    """Whether the game says that its view is its state."""
    state = getattr(kind, "state_type", Any)
    return state is not Any and state == kind.view_type and not has_secrets(kind)


def _with_free_bots(kind: type[AnyGame]) -> dict[str, type[Bot[Any, Any, Any]]]:
    free: dict[str, type[Bot[Any, Any, Any]]] = {}
    if kind.free_bots and kind.moves is not Game.moves:
        free["random"] = RandomBot
        if samples_states(kind):
            free["mcts"] = type("MctsBot", (SamplingMctsBot,), {"rules": kind})
        elif hides_nothing(kind):
            free["mcts"] = type("MctsBot", (MctsBot,), {"rules": kind})
    # Those that a base class got for free may not suit this one.
    inherited = () if "bots" in vars(kind) else (RandomBot, MctsBot)
    own = {}
    for name, bot in kind.bots.items():
        if bot is not MctsBot and not issubclass(bot, inherited):
            own[name] = bot
        elif issubclass(bot, MctsBot) and "mcts" in free:
            own[name] = free.pop("mcts")  # in the place that the game gives it
    return free | own
