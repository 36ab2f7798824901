"""Which subscriptions are granted, and what is published on them. No I/O."""

from collections import OrderedDict, defaultdict

from gamenight import wire
from gamenight.codes import is_code
from gamenight.wire.broker import Beat

MAX_TOPICS = 50_000


class Topics:
    def __init__(self) -> None:
        self.outbox: defaultdict[str, list[wire.Item]] = defaultdict(list)
        # The last number on each topic that someone has asked for, longest unasked first.
        self._last_seq: OrderedDict[str, int] = OrderedDict()

    def subscribe(self, topic: str) -> bool:
        """Whole topics only: a prefix would reveal unlisted tables."""
        is_table = topic.startswith(wire.TABLE) and is_code(topic.removeprefix(wire.TABLE))
        if not is_table and topic not in (wire.LOBBY, wire.LISTED):
            return False
        seq = self._last_seq[topic] = self._last_seq.pop(topic, 0)
        if len(self._last_seq) > MAX_TOPICS:
            self._last_seq.popitem(last=False)
        self.publish(topic, seq, wire.encode(Beat(seq)))
        return True

    def publish(self, topic: str, seq: int, body: bytes) -> None:
        if topic in self._last_seq:
            self._last_seq[topic] = max(seq, self._last_seq[topic])
            self.outbox[topic].append((topic, seq, body))
