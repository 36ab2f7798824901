"""Every internal name that these tests use. After a move or a rename, only this file changes."""

from gamenight import cli
from gamenight.bus import keys
from gamenight.client.records import Records
from gamenight.core import codes
from gamenight.gateways.shell import shell
from gamenight.gateways.terminal.saved_seats import SavedSeat
from gamenight.gateways.web import messages, operations
from gamenight.protocol import codec
from gamenight.services.engine.engine import ENTITY_KINDS
from gamenight.services.store.journal import Entry, PublicRecord, TableSpec

BUS_MESSAGES = [codec.AnyMessage]
WS_REQUESTS = [operations.AnyRequest]
WS_PUSHED = messages.Push.__subclasses__()

JOURNAL_ENTRY = Entry
CHARTER = TableSpec
PUBLIC_RECORD = PublicRecord
ENTITIES = {address.rstrip("/"): kind for address, kind in ENTITY_KINDS.items()}
KEYS = keys.Keys
SAVED_SEAT = SavedSeat

# The answers to lookups and computations are filed under their class's name. If one is renamed,
# map today's name to the one in the golden files.
RENAMED_EFFECTS = {"CountCards": "TakeStock", "SaveRecord": "KeepRecord"}

# Classes that have no public name, but that a public attribute leads to.
REACHABLE_CLASSES = {"Client.records": Records}

COMMAND_LINE = cli.main
TERMINAL_WORDS = [*shell.COMMANDS, *shell.ALIASES]

derive_code = codes.derive_code
derive_token = codes.derive_token
password_key = keys.password_key
