"""The club's file: its people and their moderation."""

from contextlib import AbstractContextManager
from pathlib import Path

from frivolity.store import moderation, people
from frivolity.store.database import Migration, open_database, transaction
from frivolity.store.sql import Connection

FILE = "club.sqlite"
MIGRATIONS: list[Migration] = [(people.SCHEMA, moderation.SCHEMA)]


class ClubStore:
    """The host and the operator's commands may both have it open. Write inside `transaction`."""

    def __init__(self, database: Connection) -> None:
        self._database = database
        self.people = people.People(database)
        self.moderation = moderation.Moderation(database)

    @staticmethod
    def open(folder: Path) -> "ClubStore":
        return ClubStore(open_database(folder / FILE, MIGRATIONS))

    def close(self) -> None:
        self._database.close()

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self._database, lock="club")
