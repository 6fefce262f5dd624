"""The club's file: its people and their moderation."""

from contextlib import AbstractContextManager
from pathlib import Path

from frivolity.store import moderation, people
from frivolity.store.database import Durability, Migration, open_database, transaction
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
    def open(folder: Path, durability: Durability = "crash") -> "ClubStore":
        database = open_database(folder / FILE, MIGRATIONS, durability)
        # What a member deletes must not linger in the file's free pages.
        database.execute("PRAGMA secure_delete = ON")
        return ClubStore(database)

    def close(self) -> None:
        self._database.close()

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self._database, lock="club")
