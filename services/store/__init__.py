"""The store: everything that engines and the lobby keep on disk."""

from .bests import Bests
from .catalog import CatalogStore
from .clubs import Clubs
from .content import ContentStore
from .database import Database
from .driver import StoreError
from .entities import EntityStore
from .faults import Faults
from .notifications import Notifications
from .outbox import Outbox
from .players import Players
from .replies import Replies
from .results import Results
from .rooms import Rooms
from .snapshots import Snapshots
from .standings import Standings
from .subscriptions import Subscriptions
from .tables import TableStore
from .tickets import Tickets
from .turn_notices import TurnNoticeStore

__all__ = ["Database", "Store", "StoreError"]


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.tables = TableStore(database)
        self.entities = EntityStore(database)
        self.faults = Faults(database)
        self.snapshots = Snapshots(database)
        self.results = Results(database)
        self.standings = Standings(database)
        self.players = Players(database)
        self.bests = Bests(database)
        self.clubs = Clubs(database)
        self.replies = Replies(database)
        self.tickets = Tickets(database)
        self.catalog = CatalogStore(database)
        self.content = ContentStore(database)
        self.outbox = Outbox(database)
        self.rooms = Rooms(database, self.outbox)
        self.subscriptions = Subscriptions(database)
        self.notifications = Notifications(database, self.outbox, self.subscriptions, self.clubs)
        self.turn_notices = TurnNoticeStore(database, self.outbox)
