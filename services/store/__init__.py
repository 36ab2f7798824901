"""The store: everything that engines and the lobby keep on disk."""

from .clubs import Clubs
from .content import ContentStore
from .database import Database
from .driver import StoreError
from .faults import Faults
from .outbox import Outbox
from .players import Players
from .results import Results
from .snapshots import Snapshots
from .standings import Standings
from .tables import TableStore
from .tickets import Tickets

__all__ = ["Database", "Store", "StoreError"]


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.tables = TableStore(database)
        self.faults = Faults(database)
        self.snapshots = Snapshots(database)
        self.results = Results(database)
        self.standings = Standings(database)
        self.players = Players(database)
        self.clubs = Clubs(database)
        self.tickets = Tickets(database)
        self.content = ContentStore(database)
        self.outbox = Outbox(database)
