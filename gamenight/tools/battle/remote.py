"""Play a battle on a server, with a process for each strategy.

An invitation goes from process to process in seating order: the first makes the table, and each
of the others joins it. Every one of them then reports how the game ended.
"""

import asyncio
import multiprocessing
import os
import queue
from collections import defaultdict
from collections.abc import Generator
from itertools import islice
from multiprocessing.queues import Queue
from random import Random
from typing import NamedTuple, TypeAlias

from gamenight.client import Client, Forfeit, autoplay, connect
from gamenight.errors import GamenightError, InternalError
from gamenight.runtime.process import end_with_parent, run

from ..strategies import AnyBot, load_strategy
from .plan import Battle, ForfeitReason, Outcome, forfeited

Inbox: TypeAlias = "Queue[Invitation]"
Reports: TypeAlias = "Queue[Outcome | GamenightError]"

_processes = multiprocessing.get_context("spawn")


class Invitation(NamedTuple):
    """Asks a strategy's process to take a seat in a game. With no code, it makes the table."""

    number: int
    seat: int = 0
    code: str = ""


def play(battle: Battle, numbers: range, at_once: int, url: str) -> Generator[Outcome, None, None]:
    """Yield the outcome of each game as it ends. The server deals, so no seed repeats it."""
    inboxes: list[Inbox] = [_processes.Queue() for _ in battle.strategies]
    reports: Reports = _processes.Queue()
    bots = [
        _processes.Process(target=_worker, args=[battle, index, url, inboxes, reports], daemon=True)
        for index in range(len(inboxes))
    ]
    unplayed = iter(numbers)
    reported: defaultdict[int, list[Outcome]] = defaultdict(list)

    def begin(count: int) -> None:
        for number in islice(unplayed, count):
            reported[number] = []
            inboxes[battle.plan(number).seating[0]].put(Invitation(number))

    try:
        for bot in bots:
            bot.start()
        begin(at_once)
        while reported:
            try:
                report = reports.get(timeout=0.5)
            except queue.Empty:
                for label, bot in zip(battle.labels(), bots, strict=True):
                    if not bot.is_alive():
                        message = f"The process of {label} ended with {bot.exitcode}."
                        raise InternalError(message) from None
                continue
            if isinstance(report, GamenightError):
                raise report
            number = report.plan.number
            reported[number].append(report)
            if len(reported[number]) == len(bots):
                yield max(reported.pop(number), key=lambda outcome: outcome.forfeit is not None)
                begin(1)
    finally:
        for bot in bots:
            if bot.is_alive():
                bot.kill()
                bot.join()


def _worker(battle: Battle, index: int, url: str, inboxes: list[Inbox], reports: Reports) -> None:
    end_with_parent()
    os.dup2(2, 1)  # what a strategy prints must not spoil the report
    name = f"{battle.strategies[index].rpartition(':')[2][:16]}#{index + 1}"

    async def play_seat(client: Client, strategy: type[AnyBot], invitation: Invitation) -> Outcome:
        number, place, code = invitation
        plan = battle.plan(number)
        if code:
            seat = await client.join(code, name)
        else:
            seat = await client.create(battle.game.name, name, battle.options, listed=False)
        if plan.seating[place + 1 :]:
            inboxes[plan.seating[place + 1]].put(Invitation(number, place + 1, seat.code))
        random, limit_s = Random(plan.bot_seeds[place]), battle.move_limit_s or None
        try:
            last = await autoplay(seat, strategy, random=random, move_limit_s=limit_s)
        except Forfeit as lost:
            return forfeited(plan, ForfeitReason(place, lost.cause, str(lost), lost.details))
        seat.close()
        if last.table.result is None:
            raise InternalError(f"{name} was removed from table {seat.code}.")
        return Outcome(plan, last.table.result.winners, last.table.result.scores)

    async def report(client: Client, strategy: type[AnyBot], invitation: Invitation) -> None:
        try:
            reports.put(await play_seat(client, strategy, invitation))
        except GamenightError as error:
            reports.put(error)

    async def main() -> None:
        strategy = load_strategy(battle.game, battle.strategies[index])
        async with connect(url) as client, asyncio.TaskGroup() as games:
            while True:
                invitation = await asyncio.to_thread(inboxes[index].get)
                games.create_task(report(client, strategy, invitation))

    try:
        run(main())
    except GamenightError as error:
        reports.put(error)
