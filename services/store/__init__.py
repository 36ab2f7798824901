"""What engines and the lobby keep on disk."""

from .database import Database
from .driver import StoreError
from .shelves import Shelves
from .tables import Tables
from .tickets import Tickets

__all__ = ["Database", "Store", "StoreError"]


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.tables = Tables(database)
        self.tickets = Tickets(database)
        self.shelves = Shelves(database)
