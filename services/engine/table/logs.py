"""The two things that grow for as long as a table is played: its events, and its request ids."""

from hashlib import blake2b
from itertools import chain

from msgspec import Raw

MAX_CATCH_UP_BYTES = 4 * 2**20
RECENT_REQUESTS = 64


class EventLog:
    """The events of one seat, or of spectators, by update. Updates have gapless numbers, from 1.

    Only the newest are in memory. A snapshot moves them to the store, and leaves them out itself.
    """

    __slots__ = ("archived", "has_enough", "seq", "updates")

    def __init__(self, seq: int = 0) -> None:
        self.seq = seq  # the number of the last update
        self.archived = seq  # and of the last that is in the store
        self.updates: list[list[Raw]] = []
        self.has_enough = False  # whether more is in memory than anyone is sent

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return EventLog, (self.seq,)

    @property
    def start(self) -> int:
        """The number of the last update that is not in memory."""
        return self.seq - len(self.updates)

    def append(self, events: list[Raw]) -> None:
        self.updates.append(events)
        self.seq += 1

    def absolute(self, after: int) -> int:
        """Convert a request's `after`, which counts back from the last update if it is negative."""
        return after if after >= 0 else max(self.seq + after, 0)

    def can_catch_up(self, after: int) -> bool:
        return after >= self.start or self.has_enough

    def since(self, after: int | None) -> list[Raw]:
        """The events since an update; of a very long history, the newest."""
        if after is None:
            return []
        skipped = max(self.absolute(after) - self.start, 0)
        events = list(chain.from_iterable(self.updates[skipped:]))
        excess, first = sum(map(len, events)) - MAX_CATCH_UP_BYTES, 0
        while excess > 0:
            excess, first = excess - len(events[first]), first + 1
        return events[first:]

    def unarchived(self) -> list[list[Raw]]:
        return self.updates[self.archived - self.start :]

    def clear(self) -> None:
        """Forget the updates, which are in the store now."""
        self.archived, self.updates, self.has_enough = self.seq, [], False


class RequestLog:
    """The ids of the requests that have been applied: the newest whole, and the rest as hashes."""

    __slots__ = ("older", "recent")

    def __init__(self) -> None:
        self.recent: dict[str, int] = {}  # the number of the update that showed each
        self.older = b""

    def __contains__(self, id: str) -> bool:
        return id in self.recent or (bool(self.older) and hash_id(id) in self.older)

    def compact(self) -> None:
        ids = list(self.recent)
        self.older += b"".join(map(hash_id, ids[:-RECENT_REQUESTS]))
        self.recent = {id: self.recent[id] for id in ids[-RECENT_REQUESTS:]}


def hash_id(id: str) -> bytes:
    return blake2b(id.encode(), digest_size=8).digest()
