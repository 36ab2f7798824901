"""`gamenight` with a flaw in its engine, for the checker to find: broken_engine.py FLAW ..."""

import sys

from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from gamenight.cli import main
from gamenight.protocol.commands import Say
from gamenight.services.engine.live import LiveTable
from gamenight.services.engine.table.logs import EventLog
from gamenight.services.store.journal import Tick
from gamenight.services.store.tables import TableStore


def acknowledges_what_it_does_not_store():
    append = TableStore.append

    def is_chat(entry):
        return decode(encode(entry.input))["type"] == "say"

    def append_all_but_chat(self, key, head, entries):
        kept = [replace(e, input=Tick(), seat=None) if is_chat(e) else e for e in entries]
        return append(self, key, head, kept)

    TableStore.append = append_all_but_chat


def applies_a_command_twice():
    record = LiveTable.record

    def record_chat_twice(self, input, *more):
        for _ in range(2 if type(input) is Say else 1):
            record(self, input, *more)

    LiveTable.record = record_chat_twice


def skips_a_missed_event():
    since = EventLog.since
    EventLog.since = lambda log, after: since(log, after)[1:]


if __name__ == "__main__":
    globals()[sys.argv.pop(1)]()
    main()
