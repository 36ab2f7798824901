"""Play one game between bots, with no server and no waiting."""

import random
from collections.abc import Sequence
from typing import Any

from gamenight.core.model import Player
from gamenight.errors import IllegalMove, InternalError, Invalid, InvalidMove
from gamenight.rules.match import Emitted, Match
from gamenight.rules.options import split_options

from ..strategies import AnyBot
from .outcome import Forfeit, Outcome, forfeited
from .plan import Battle, Plan
from .seat import Forfeited, OnCall, Seat

MAX_REFUSALS = 3
MAX_STEPS = 100_000


def play(
    battle: Battle,
    strategies: Sequence[type[AnyBot]],
    plan: Plan,
    on_call: OnCall = lambda seat: None,
) -> Outcome:
    """Nothing here stops a bot that hangs: `on_call` lets another process see to that."""
    random.seed(sum(plan.bot_seeds))  # for strategies that overlook `self.random`
    try:
        seats = [
            Seat(battle, plan, seat, strategies[entry], on_call)
            for seat, entry in enumerate(plan.seating)
        ]
        match, events = _start(battle, plan)
        listeners = any(seat.listens for seat in seats)
        for _ in range(MAX_STEPS):
            if listeners:
                _tell(seats, events)
            if result := match.result():
                return Outcome(plan, list(result.winners), list(result.scores))
            if match.effects:
                raise Invalid(f"{match.game.title} needs a server: its rules send errands.")
            events = _step(match, seats)
            seats.append(seats.pop(0))  # so that no seat is always the first to be asked
    except Forfeited as stop:
        return forfeited(plan, stop.forfeit)
    raise InternalError(f"Game {plan.number} had not ended after {MAX_STEPS:,} steps.")


def _start(battle: Battle, plan: Plan) -> tuple[Match, list[Emitted]]:
    game = battle.game
    players: list[Player] = []
    match = Match(game, split_options(game, battle.options)[0], plan.table_seed, players)
    match.table.host = 0
    events = match.setup() if game.opens_early else []
    for seat, player in enumerate(battle.players(plan)):
        players.append(player)
        if game.opens_early:
            events = events + match.seat_changed(seat)
    return match, events + match.start()


def _tell(seats: Sequence[Seat], events: Sequence[Emitted]) -> None:
    for event, audience in events:
        for seat in seats:
            if seat.listens and (audience is None or seat.number in audience):
                seat.tell(event)


def _step(match: Match, seats: Sequence[Seat]) -> list[Emitted]:
    waited_on = match.waiting_on()
    if match.game.out_of_turn:  # they go first: their chance is gone once the turn is taken
        for seat in seats:
            if seat.number not in waited_on and (moves := match.moves(seat.number)):
                events = _move(match, seat, moves, False)
                if events is not None:
                    return events
    for seat in seats:
        if seat.number in waited_on and (moves := match.moves(seat.number)):
            return _move(match, seat, moves, True) or []
    deadline = match.deadline()
    if deadline is None:
        raise Invalid(f"Bots cannot play {match.game.title}: it waits for a move but lists none.")
    match.table.now = max(match.table.now, deadline)
    return match.expire()


def _move(match: Match, seat: Seat, moves: Sequence[Any], in_turn: bool) -> list[Emitted] | None:
    """The events of the seat's move, or None when it lets its chance go by."""
    refusals: list[str] = []
    while len(refusals) < MAX_REFUSALS:
        try:
            action = seat.ask(match.view(seat.number), moves)
        except InvalidMove as error:
            refusals.append(str(error))
            continue
        if action is None:
            if not in_turn:
                return None
            refusals.append("None: a seat cannot pass on its own turn.")
            continue
        try:
            return match.act(seat.number, action)
        except (IllegalMove, InvalidMove) as error:
            refusals.append(f"{action!r:.200}: {error}")
    reason = f"made {MAX_REFUSALS} illegal moves in a row"
    raise Forfeited(Forfeit(seat.number, "illegal", reason, "\n".join(refusals)))
