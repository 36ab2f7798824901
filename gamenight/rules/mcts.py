"""Monte Carlo tree search, for any game whose view is its state or that can sample its state.

The tree holds moves, not states, and each playout has dice of its own, so chance needs no special
case. Time stands still in a playout, and effects go unanswered.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log, sqrt, tanh
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec

from .bot import Bot
from .match import Match
from .options import split_options

if TYPE_CHECKING:
    from .game import AnyGame

MAX_TRIES = 60_000  # moves tried for each move made
MAX_PLAYOUTS = 4_000
MAX_DEPTH = 400  # after which a playout counts as a draw
SAMPLED_PLAYOUTS = 1_000  # each costs a sample too
SCORED_DEPTH = 12  # after which a playout is judged by the running scores, if the game has them
TIME_LIMIT_S = 5.0  # slow rules or a busy machine must not cost the bot its seat
EXPLORATION = 1.0

_encode = msgspec.json.Encoder().encode


@dataclass(slots=True)
class _Node:
    """A move in the search tree, and how the playouts through it went."""

    seat: int  # whose move led here
    visits: int = 0
    reward: float = 0.0
    swing: float = 0.0  # at the root: the sum, over playouts, of the gap between the seats' gains
    children: dict[tuple[int, bytes], _Node] = field(default_factory=dict)


class MctsBot(Bot[Any, Any, Any]):
    """A bot that plays each move out many times, and picks the one that did best.

    A game that suits it gets it for free. List it in `Game.bots` to give it another rank there.
    """

    rules: ClassVar[type[AnyGame]]

    def move(self, view: Any, moves: Sequence[Any]) -> Any:
        if len(moves) == 1:
            return moves[0]
        game = self.rules()
        options = split_options(game, self.options)[0]
        position, decode = _encode(view), msgspec.json.Decoder(game.view_type).decode
        root, tried, stop_at = _Node(self.seat), 0, time.monotonic() + TIME_LIMIT_S
        playouts = self._max_playouts()
        while tried < MAX_TRIES and root.visits < playouts and time.monotonic() < stop_at:
            match = Match(game, options, self.random.randbytes(16), self.players)
            match.state = self._state(decode(position), match)
            tried += self._playout(match, root, moves)

        def rank(move: Any) -> tuple[int, float]:
            node = root.children.get((self.seat, _encode(move)))
            return (node.visits, node.reward) if node else (0, 0.0)

        return max(moves, key=rank)

    def pause_s(self, view: Any) -> float:
        return 0.2  # its thinking is the pause

    def _max_playouts(self) -> int:
        return MAX_PLAYOUTS

    def _state(self, view: Any, match: Match) -> Any:
        return view

    def _playout(self, match: Match, root: _Node, moves: Sequence[Any]) -> int:
        """Go down the tree to a new node, then play at random. Return the number of moves."""
        path, seat, depth, result = [root], self.seat, 0, None
        scores_before = [*match.game.running_scores(match.state)]
        while moves and depth < (SCORED_DEPTH if scores_before else MAX_DEPTH):
            if path[-1].visits or not depth:
                node, move = self._select(path[-1], seat, moves)
                path.append(node)
            else:
                move = self.random.choice(moves)
            match.act(seat, move)
            depth += 1
            if (result := match.result()) or not (waiting := match.awaited()):
                break
            seat = waiting[0]
            moves = match.moves(seat)
        if scores_before and not result:
            scores = match.game.running_scores(match.state)
            self._reward_gains(path, [b - a for a, b in zip(scores_before, scores, strict=True)])
            return depth
        winners = result.winners if result else []
        seats = len(self.players)
        draw = 1 / seats if seats > 1 else 0.0
        for node in path:
            node.visits += 1
            # Drawn a little towards a draw by its length: win soon, and lose late.
            outcome = float(node.seat in winners) if winners else draw
            node.reward += draw + (outcome - draw) * 0.995**depth
        return depth

    def _reward_gains(self, path: list[_Node], gains: list[float]) -> None:
        """Reward each seat by what it gained on the best of the others, against the usual swing."""
        root = path[0]
        root.swing += max(gains) - (min(gains) if len(gains) > 1 else 0)
        usual = abs(root.swing) / (root.visits + 1) or 1.0
        for node in path:
            others = gains[: node.seat] + gains[node.seat + 1 :]
            node.visits += 1
            node.reward += (1 + tanh((gains[node.seat] - max(others, default=0)) / usual / 2)) / 2

    def _select(self, parent: _Node, seat: int, moves: Sequence[Any]) -> tuple[_Node, Any]:
        by_key = {(seat, _encode(move)): move for move in moves}
        if untried := [key for key in by_key if key not in parent.children]:
            key = self.random.choice(untried)
            parent.children[key] = _Node(seat)
        else:
            spread = EXPLORATION * sqrt(log(parent.visits))

            def upper_bound(key: tuple[int, bytes]) -> float:
                child = parent.children[key]
                return child.reward / child.visits + spread / sqrt(child.visits)

            key = max(by_key, key=upper_bound)
        return parent.children[key], by_key[key]


class SamplingMctsBot(MctsBot):
    """Information set search: each playout starts from a new guess at what the bot cannot see."""

    def __init__(self) -> None:
        self._events: list[Any] = []

    def on_event(self, event: Any) -> None:
        self._events.append(event)

    def _max_playouts(self) -> int:
        return SAMPLED_PLAYOUTS

    def _state(self, view: Any, match: Match) -> Any:
        return match.game.sample_state(view, self.seat, self._events, match.table)
