"""Flaws for the checker to find. To run `gamenight` with one: flaws.py FLAW COMMAND ..."""

import sys

from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from gamenight import Context
from gamenight.cli import main
from gamenight.games.quips.messages import RoundBegan
from gamenight.games.sketch.messages import Ended
from gamenight.games.werewolf.messages import Died
from gamenight.gateways.ssh.connection import SshConnection
from gamenight.protocol.commands import Say
from gamenight.services.engine.live import LiveTable
from gamenight.services.engine.room.games import Finished
from gamenight.services.engine.table.logs import EventLog
from gamenight.services.engine.tournament.tournament import Tournament
from gamenight.services.notifier.push import PushSender
from gamenight.services.notifier.sender import SENT
from gamenight.services.store.journal import Tick
from gamenight.services.store.players import Players
from gamenight.services.store.tables import TableStore


def acknowledges_what_it_does_not_store(patch):
    append = TableStore.append

    def is_chat(entry):
        return decode(encode(entry.input))["type"] == "say"

    def append_all_but_chat(self, key, head, entries):
        kept = [replace(e, input=Tick(), seat=None) if is_chat(e) else e for e in entries]
        return append(self, key, head, kept)

    patch(TableStore, "append", append_all_but_chat)


def applies_a_command_twice(patch):
    record = LiveTable.record

    def record_chat_twice(self, input, *more):
        for _ in range(2 if type(input) is Say else 1):
            record(self, input, *more)

    patch(LiveTable, "record", record_chat_twice)


def skips_a_missed_event(patch):
    since = EventLog.since
    patch(EventLog, "since", lambda log, after: since(log, after)[1:])


def keeps_a_removed_device(patch):
    patch(Players, "remove_device", lambda *_: None)


def scores_a_rooms_game_twice(patch):
    apply = Finished.apply
    patch(Finished, "apply", lambda *arguments: apply(*arguments) or apply(*arguments))


def gives_a_match_to_the_wrong_player(patch):
    record = Tournament.record

    def record_another_winner(self, table, result, *more):
        record(self, table, replace(result, winners=[int(result.winners == [0])]), *more)

    patch(Tournament, "record", record_another_winner)


def drops_notifications(patch):
    async def send(*_):
        return SENT

    patch(PushSender, "send", send)


def hides_a_move_over_ssh(patch):
    send = SshConnection._send
    patch(SshConnection, "_send", lambda self, text: send(self, text.replace("put O on", "")))


def begins_a_round_twice(patch):
    _emit_twice(patch, RoundBegan)


def ends_a_picture_twice(patch):
    _emit_twice(patch, Ended)


def kills_a_villager_twice(patch):
    _emit_twice(patch, Died)


def _emit_twice(patch, kind):
    emit = Context.emit

    def emit_that_kind_twice(self, event, **more):
        for _ in range(2 if isinstance(event, kind) else 1):
            emit(self, event, **more)

    patch(Context, "emit", emit_that_kind_twice)


# These two do no harm until something fails.


def carries_out_a_repeated_request(patch):
    record = LiveTable.record

    def forget_the_id_of_chat(self, input, *more):
        record(self, input, *more)
        if type(input) is Say:
            seat, id = more
            del seat.applied_requests.recent[id]

    patch(LiveTable, "record", forget_the_id_of_chat)


def acknowledges_a_failed_commit(patch):
    abandon = LiveTable.abandon

    def answer_all_the_same(self, why):
        replies = [item for item in self.outbox if item[1] and decode(item[2])["type"] == "done"]
        return replies + abandon(self, why)

    patch(LiveTable, "abandon", answer_all_the_same)


if __name__ == "__main__":
    globals()[sys.argv.pop(1)](setattr)
    main()
