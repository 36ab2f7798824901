"""Which subscriptions are granted, and what is published on them. No I/O."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable

from gamenight.access.ratelimit import BoundedDict, Rate, TokenBuckets
from gamenight.core.codes import is_code
from gamenight.protocol import addresses, codec
from gamenight.protocol.broker import Beat

MAX_TOPICS = 50_000
GUESSED_TOPICS = Rate(2000, 5)  # that an address asks for, and on which nothing then comes


class Topics:
    """The topics that have subscribers, each with the number of its last update."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._guesses = TokenBuckets(GUESSED_TOPICS)
        self._asked = BoundedDict()
        self._charged: dict[str, set[str]] = {}  # who to refund if a silent topic gets an update
        self.outbox: defaultdict[str, list[codec.Item]] = defaultdict(list)
        # The last number on each topic that someone has asked for, longest unasked first.
        self._last_seq: OrderedDict[str, int] = OrderedDict()

    def subscribe(self, topic: str, source: str | None = None) -> bool:
        """Return whether to grant it. Whole topics only: a prefix would reveal unlisted tables."""
        code = topic.removeprefix(addresses.TABLE)
        is_table = code != topic and is_code(code)
        if not is_table and topic not in (addresses.LOBBY, addresses.PLAYERS, addresses.LISTED):
            return False
        if is_table and source is not None and not self._charge(source, topic):
            return False
        seq = self._last_seq[topic] = self._last_seq.pop(topic, 0)
        if len(self._last_seq) > MAX_TOPICS:
            self._charged.pop(self._last_seq.popitem(last=False)[0], None)
        self.outbox[topic].append((topic, seq, codec.encode(Beat(seq))))
        return True

    def publish(self, topic: str, seq: int, body: bytes) -> None:
        if topic in self._last_seq:
            self._last_seq[topic] = max(seq, self._last_seq[topic])
            self.outbox[topic].append((topic, seq, body))
            for source in self._charged.pop(topic, ()):
                self._guesses.charge(source, self._clock(), -1)

    def _charge(self, source: str, topic: str) -> bool:
        """Count a subscription as a guess at a code, until an update shows that it was right."""
        if not self._asked.get((source, topic)):
            if not self._guesses.take(source, self._clock()):
                return False
            self._charged.setdefault(topic, set()).add(source)
        self._asked.set((source, topic), 1)
        return True
