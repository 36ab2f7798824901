"""Play one game between bots, with no server and no waiting."""

import random
from collections.abc import Sequence
from typing import Any

from gamenight.errors import IllegalMove, InternalError, Invalid, InvalidMove
from gamenight.rules.local_table import LocalTable
from gamenight.rules.match import Emitted, Match
from gamenight.rules.memory_storage import built_in_storage
from gamenight.rules.options import split_options

from ..strategies import AnyBot
from .plan import Battle, ForfeitReason, Outcome, Plan, forfeited
from .seated_bot import Forfeited, OnCall, SeatedBot

MAX_REFUSALS = 3
MAX_STEPS = 100_000


def play(
    battle: Battle, strategies: Sequence[type[AnyBot]], plan: Plan, on_call: OnCall = lambda _: None
) -> Outcome:
    """Play one game. A bot that hangs is left to the parent process, which `on_call` informs."""
    random.seed(sum(plan.bot_seeds))  # for strategies that overlook `self.random`
    try:
        seats = [
            SeatedBot(battle, plan, seat, strategies[entry], on_call)
            for seat, entry in enumerate(plan.seating)
        ]
        options = split_options(battle.game, battle.options)[0]
        storage = built_in_storage(battle.game).copy()
        table = LocalTable(battle.game, options, plan.table_seed, storage)
        table.begin(battle.players(plan))
        # Moves go straight to the match: `SeatedBot` has made the copies that `step` would.
        match, events = table.match, table.log
        listeners = any(seat.listens for seat in seats)
        for _ in range(MAX_STEPS):
            if listeners:
                _send_events(seats, events)
            if result := match.result():
                return Outcome(plan, list(result.winners), list(result.scores))
            if match.effects:
                table.log.clear()
                table.compute()
                events = table.log
                continue
            events = _step(match, seats)
            seats.append(seats.pop(0))  # so that no seat is always the first to be asked
    except Forfeited as stop:
        return forfeited(plan, stop.args[0])
    raise InternalError(f"Game {plan.number} had not ended after {MAX_STEPS:,} steps.")


def _send_events(seats: Sequence[SeatedBot], events: Sequence[Emitted]) -> None:
    for event, audience in events:
        for seat in seats:
            if seat.listens and (audience is None or seat.number in audience):
                seat.on_event(event)


def _step(match: Match, seats: Sequence[SeatedBot]) -> list[Emitted]:
    waited_on = match.awaited()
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


def _move(match: Match, bot: SeatedBot, moves: Sequence[Any], must: bool) -> list[Emitted] | None:
    """Return the events of the bot's move, or None if it passes when it need not move."""
    refusals: list[str] = []
    while len(refusals) < MAX_REFUSALS:
        try:
            action = bot.move(match.view(bot.number), moves)
        except InvalidMove as error:
            refusals.append(str(error))
            continue
        if action is None:
            if not must:
                return None
            refusals.append("None: a seat cannot pass on its own turn.")
            continue
        try:
            return match.act(bot.number, action)
        except (IllegalMove, InvalidMove) as error:
            refusals.append(f"{action!r:.200}: {error}")
    reason = f"made {MAX_REFUSALS} illegal moves in a row"
    raise Forfeited(ForfeitReason(bot.number, "illegal", reason, "\n".join(refusals)))
