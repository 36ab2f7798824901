"""Faults, in an order and with lengths that a seed decides."""

import asyncio
import signal
import time
from collections import Counter

from faults.cluster import until

MAX_AT_ONCE = 3

# The broker drops a service after 5 s of silence, so one that is frozen for longer wakes up to
# find that its work has gone to others.
LONG_FREEZE_S = 7.0


async def kill(cluster, member, down_s=0.0, how=signal.SIGKILL):
    await member.stop(how)
    await asyncio.sleep(down_s)
    member.start()
    await cluster.until_joined(member)


async def drain(cluster, member, down_s=0.0):
    await kill(cluster, member, down_s, signal.SIGTERM)


async def freeze(cluster, member, down_s):
    member.send(signal.SIGSTOP)
    await asyncio.sleep(down_s)
    member.send(signal.SIGCONT)
    await cluster.until_joined(member)


def plan(members, random):
    """In each round, every process is killed once, and once frozen or stopped in good order."""
    first_engine = next(member for member in members if member.role == "engine")
    yield freeze, first_engine, LONG_FREEZE_S
    while True:
        faults = [(kill, member, random.choice([0, 0, random.random()])) for member in members]
        for member in members:
            fault = random.choice([freeze, freeze, drain])
            is_long = fault is freeze and random.random() < 0.2
            faults.append((fault, member, LONG_FREEZE_S if is_long else 1.5 * random.random()))
        random.shuffle(faults)
        yield from faults


async def wreak(cluster, random, every_s, is_enough):
    """Faults overlap, but a process has one at a time.

    Once all are over, returns their counts and the longest that a process was away.
    """
    counts, afflicted, absences_s = Counter(), set(), []

    async def inflict(fault, member, down_s):
        began_at = time.monotonic()
        await fault(cluster, member, down_s)
        absences_s.append(time.monotonic() - began_at)
        afflicted.remove(member)

    async with asyncio.TaskGroup() as group:
        for fault, member, down_s in plan(cluster.members, random):
            await asyncio.sleep(random.uniform(0, 2 * every_s))
            if is_enough(counts.total()):
                break
            await until(lambda: member not in afflicted and len(afflicted) < MAX_AT_ONCE)  # noqa: B023
            afflicted.add(member)
            counts[f"{fault.__name__} {member.role}"] += 1
            group.create_task(inflict(fault, member, down_s))
    return counts, max(absences_s)
