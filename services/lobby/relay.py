"""Sends the outbox's requests to the engines, until each is answered.

Each must be a `Request[Done]` that is harmless to repeat.
"""

import itertools

from gamenight.errors import InternalError, Unavailable
from gamenight.protocol import codec
from gamenight.protocol.base import Error, Message

from ..store.outbox import ENGINES, Outbox, Outgoing

POLL_S = 2.0  # for rows whose writer died before it could say so
ANSWER_S = 3.0
AT_ONCE = 200
# After these refusals a row is kept, and sent again this much later. Any other is its answer.
RETRY_S = {Unavailable.code: 0.25, InternalError.code: 60.0}


class Relay:
    def __init__(self, outbox: Outbox) -> None:
        self.poll_at = 0.0
        self.answers: list[tuple[Outgoing, Message]] = []  # that the store has yet to hear of
        self._outbox = outbox
        self._refs = itertools.count(1)
        self._sent: dict[int, tuple[Outgoing, float]] = {}

    def send_due(self, now: float, wall: float) -> list[codec.Item]:
        """The requests to send now. Call it outside a transaction."""
        if now < self.poll_at and not self._outbox.has_news:
            return []
        self.poll_at, self._outbox.has_news = now + POLL_S, False
        self._sent = {ref: sent for ref, sent in self._sent.items() if now < sent[1] + ANSWER_S}
        on_the_way = {row for row, _ in self._sent.values()}
        items = []
        for row in self._outbox.due(ENGINES, wall + POLL_S, AT_ONCE):
            if row.due_at > wall:
                self.poll_at = min(self.poll_at, now + row.due_at - wall)
            elif row not in on_the_way:
                self._sent[ref := next(self._refs)] = row, now
                items.append((row.address, ref, row.body))
        return items

    def on_reply(self, ref: int, reply: Message) -> None:
        if sent := self._sent.pop(ref, None):
            self.answers.append((sent[0], reply))

    def save_answers(self, wall: float) -> None:
        """Call it inside a transaction."""
        while self.answers:
            row, reply = self.answers.pop()
            if isinstance(reply, Error) and reply.code in RETRY_S:
                self._outbox.postpone(row, wall + RETRY_S[reply.code])
            else:
                self._outbox.delivered(row)
            self.poll_at = 0.0

    def forget_sent(self) -> None:
        """Send everything again, since messages may have been lost."""
        self._sent.clear()
        self.poll_at = 0.0
