"""Every internal name that these tests use. After a move or a rename, only this file changes."""

from gamenight.gateways.shell import commands as shell
from gamenight.gateways.terminal.seatbook import Note
from gamenight.gateways.web import replies, requests
from gamenight.services.store.records import Charter, Entry, PublicRecord

from gamenight import cli, codes, wire
from gamenight.bus import keys
from gamenight.client.records import Records

BUS_MESSAGES = [wire._ANY_MESSAGE]
WS_REQUESTS = [requests.AnyRequest]
WS_PUSHED = replies.Sent.__subclasses__()

JOURNAL_ENTRY = Entry
CHARTER = Charter
PUBLIC_RECORD = PublicRecord
KEYS = keys.Keys
SAVED_SEAT = Note

# The answers to lookups and computations are filed under their class's name. If one is renamed,
# map today's name to the one in the golden files.
RENAMED_EFFECTS = {}

# Classes that have no public name, but that a public attribute leads to.
REACHABLE_CLASSES = {"Client.records": Records}

COMMAND_LINE = cli.main
TERMINAL_WORDS = [*shell.COMMANDS, *shell.ALIASES]

derive_code = codes.derive_code
derive_token = codes.derive_token
password_key = keys.password_key
