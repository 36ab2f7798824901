"""Games as PettingZoo environments, and trained policies as bots. It needs the extra `rl`."""

import operator
from abc import abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property, partial
from random import Random
from typing import Any, ClassVar

try:
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        f"gamenight.pettingzoo needs {missing.name}. In a checkout: pip install '.[rl]'",
        name=missing.name,
    ) from None

from .errors import IllegalMove, Invalid, InvalidMove
from .rules.bot import Bot
from .rules.encoding import Encoding
from .rules.game import AnyGame
from .rules.options import split_options
from .rules.simulator import GameSpec, Simulator, resolve_game
from .rules.text import Scene

__all__ = ["PolicyBot", "env"]

Observation = dict[str, NDArray[Any]]

_FLOAT32, _INT8 = np.dtype(np.float32), np.dtype(np.int8)


def env(
    game: GameSpec, *, render_mode: str | None = None, max_steps: int = 10_000, **options: Any
) -> "GameEnv":
    """Return a game as an AEC environment, which is truncated after `max_steps` moves.

    `options` are the game's, and `seats`. Raises `NotFound` for an unknown game, and `Invalid` if
    it has no `encoding` or refuses the options.
    """
    return GameEnv(_Table(game, options, seed=0), render_mode, max_steps)


class PolicyBot(Bot[Any, Any, Any]):
    """A bot that is given what an agent observes in `env`, and answers as an agent does."""

    game: ClassVar[GameSpec]

    @abstractmethod
    def act(self, observation: Observation) -> int:
        """Return an action that `observation["action_mask"]` allows."""

    def on_event(self, event: Any) -> None:
        self._agent.encoding.on_event(event)

    def move(self, view: Any, moves: Sequence[Any], /) -> Any:
        offers = self._agent.offers(view, moves)
        if not offers:
            return self.random.choice(moves)
        # A bot is not told whether it is waited on, but the rules can tell from a sample.
        if self._agent.pass_action is not None and not self._is_waited_on(view):
            offers[self._agent.pass_action] = None
        return _chosen(offers, self.act(self._agent.observation(view, offers)))

    @cached_property
    def _agent(self) -> "_Agent":
        game = resolve_game(self.game)
        return _Agent(game, split_options(game, self.options)[0], self.seat, len(self.players))

    def _is_waited_on(self, view: Any) -> bool:
        try:
            table = Simulator.sample(
                self.game, self.options, view=view, seat=self.seat, players=self.players, seed=0
            )
        except Invalid:
            return True
        return self.seat in table.waiting_on


class _Table(Simulator):
    """A simulator that an environment can step without the copies and checks that callers need."""

    @property
    def state(self) -> Any:
        return self._match.state

    def make_listed(self, seat: int, move: Any) -> None:
        self._after_step(self._match.act(seat, move))


class GameEnv(AECEnv):  # type: ignore[misc]
    """A `Simulator` behind PettingZoo's turn-by-turn interface. Seat N is the agent `player_N`."""

    def __init__(self, table: _Table, render_mode: str | None, max_steps: int) -> None:
        super().__init__()
        modes = ["ansi", "human"]
        if render_mode not in (None, *modes):
            raise Invalid(f"render_mode is 'ansi', 'human' or None, not {render_mode!r:.40}.")
        self.metadata = {"name": table.game.name, "render_modes": modes, "is_parallelizable": False}
        self.render_mode = render_mode
        self.simulator, self._game = table, table.game
        self.possible_agents = [f"player_{seat}" for seat in range(len(table.players))]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        own_options = split_options(table.game, table.options)[0]
        self._max_steps = max_steps
        self._random = Random()
        seats = len(table.players)
        self._agents = [_Agent(table.game, own_options, seat, seats) for seat in range(seats)]
        self._is_reset = False
        self._offers: dict[int, Any] = {}  # the selected agent's moves, by action
        first = self._agents[0]
        sample = first.observation(table.view(0), {})
        self.action_spaces = {agent: spaces.Discrete(first.count) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                {key: spaces.Box(0, 1, each.shape, each.dtype.type) for key, each in sample.items()}
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Start a new game. A seed fixes it, and the games of later resets. `options` is unused."""
        if seed is not None:
            self._random.seed(operator.index(seed))
        self.simulator.reset(self._random.randbytes(16))
        for each in self._agents:
            each.encoding = each.new_encoding()
        self._is_reset = True
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._steps, self._seat = 0, -1
        self._passed: set[int] = set()  # since the last move
        self._select()

    def observe(self, agent: str) -> Observation:
        if not self._is_reset:
            raise Invalid("Call reset before the first observation.")
        seat = self._seats[agent]
        observer = self._agents[seat]
        if observer.listens:
            for event in self.simulator.new_events(seat):
                observer.encoding.on_event(event)
        if seat == self._seat and self._offers:
            return observer.observation(self._view, self._offers)
        return observer.observation(self._game.view(self.simulator.state, seat), {})

    def step(self, action: Any) -> None:
        """Take the selected agent's action. Raises `IllegalMove` for one that is masked."""
        if not self._offers:
            if not self._is_reset:
                raise Invalid("Call reset before the first step.")
            if not self.agents:
                raise IllegalMove("The game is over: call reset.")
            self._was_dead_step(action)
            return
        if (move := _chosen(self._offers, action)) is None:
            self._passed.add(self._seat)
        else:
            self.simulator.make_listed(self._seat, move)
            self._steps += 1
            self._passed.clear()
        self._select()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """Draw the board as a spectator's terminal does."""
        if self.render_mode is None:
            return None
        table = self.simulator
        board = table.game.text.draw(table.view(), Scene(names=self.possible_agents, seat=None))
        if self.render_mode == "ansi":
            return board
        print(board)
        return None

    def close(self) -> None:
        """Do nothing: the environment holds no resources."""

    def _select(self) -> None:
        """Go on until an agent has a choice, or the episode ends."""
        table, game = self.simulator, self._game
        while not table.result and self._steps < self._max_steps:
            state, unoffered = table.state, None
            waiting = game.waiting_on(state)
            is_alone = len(waiting) == 1 and not game.out_of_turn
            for seat in waiting if is_alone else self._in_asking_order(waiting):
                if not (moves := game.moves(state, seat)):
                    continue
                agent, view = self._agents[seat], game.view(state, seat)
                if offers := agent.offers(view, moves):
                    if agent.pass_action is not None and seat not in waiting:
                        offers[agent.pass_action] = None
                    self._seat, self._view, self._offers = seat, view, offers
                    self.agent_selection = self.possible_agents[seat]
                    return
                if seat in waiting:
                    unoffered = seat, moves
            if unoffered:  # such as picking a level
                table.make_listed(unoffered[0], self._random.choice(unoffered[1]))
            elif table.deadline is not None:
                table.wait()
            else:
                raise Invalid(f"{game.title} waits for a move but lists none.")
            self._steps += 1
            self._passed.clear()
        self._end()

    def _in_asking_order(self, waiting: Collection[int]) -> list[int]:
        """Seats that may move out of turn go first: their chance is gone once the turn is taken."""
        if not self._game.out_of_turn:
            return sorted(waiting, key=lambda seat: seat <= self._seat)
        count = len(self._agents)
        seats = [(self._seat + after) % count for after in range(1, count + 1)]
        return sorted(
            (seat for seat in seats if seat not in self._passed), key=waiting.__contains__
        )

    def _end(self) -> None:
        self._offers = {}
        self.agent_selection = self.agents[0]
        if not (result := self.simulator.result):
            self.truncations = dict.fromkeys(self.agents, True)
            return
        self.terminations = dict.fromkeys(self.agents, True)
        for agent, seat in self._seats.items():
            if result.scores:
                self.infos[agent] = {"score": result.scores[seat]}
            if len(self.agents) == 1 and result.scores:
                self.rewards[agent] = float(result.scores[seat])
            elif result.winners:
                self.rewards[agent] = 1.0 if seat in result.winners else -1.0
        self._accumulate_rewards()


class _Agent:
    """One seat's encoding, with its actions numbered."""

    def __init__(self, game: AnyGame, options: Any, seat: int, seats: int) -> None:
        if game.encoding is None:
            raise Invalid(f"{game.title} has no environment: it does not define an encoding.")
        self.new_encoding = partial(game.encoding, options, (*range(seat, seats), *range(seat)))
        self.encoding = self.new_encoding()
        self.listens = game.encoding.on_event is not Encoding.on_event
        self.count = len(self.encoding.actions) + game.out_of_turn
        self.pass_action = self.count - 1 if game.out_of_turn else None
        self._has_keys = game.encoding.key is not Encoding.key
        self._index_of = {key: at for at, key in enumerate(self.encoding.actions)}.get

    def offers(self, view: Any, moves: Sequence[Any]) -> dict[int, Any]:
        """Return the moves that are actions, by number."""
        index_of, offers = self._index_of, {}
        for move in moves:
            at = index_of(self.encoding.key(view, move) if self._has_keys else move)
            if at is not None:
                offers[at] = move
        return offers

    def observation(self, view: Any, offers: dict[int, Any]) -> Observation:
        mask = bytearray(self.count)  # quicker to fill than an array
        for at in offers:
            mask[at] = 1
        numbers = np.array(self.encoding.observe(view), _FLOAT32)
        return {"observation": numbers, "action_mask": np.frombuffer(mask, _INT8)}


def _chosen(offers: dict[int, Any], action: Any) -> Any:
    try:
        return offers[operator.index(action)]
    except TypeError:
        raise InvalidMove(f"An action is a whole number, not {action!r:.40}.") from None
    except KeyError:
        raise IllegalMove(
            f"Action {action} is masked: the legal ones are {sorted(offers)}."
        ) from None
