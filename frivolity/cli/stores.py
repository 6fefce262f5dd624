"""Opening a host's stores from a command, wherever they are, while the host may be running."""

from frivolity.cli.common import CommandError
from frivolity.config.database import Database
from frivolity.config.host import Config
from frivolity.store.club import ClubStore
from frivolity.store.guests import GuestNames
from frivolity.store.records import Records
from frivolity.store.sql import Connection
from frivolity.store.tables import Store


def read_tables(config: Config, older_too: bool = False) -> Store:
    if config.database:
        return Store(_connect(config.database, older_too=older_too))
    return Store.read_only(config.state_dir, older_too)


def read_records(config: Config) -> Records:
    if config.database:
        return Records(_connect(config.database))
    return Records.read_only(config.state_dir)


def open_club(config: Config) -> ClubStore:
    if config.database:
        return ClubStore(_connect(config.database, writable=True))
    return ClubStore.open(config.state_dir)


def open_guests(config: Config) -> GuestNames:
    if config.database:
        return GuestNames(_connect(config.database, writable=True))
    return GuestNames.open(config.state_dir)


def url_of(database: Database) -> str:
    """The one secret that these commands need, from a file that was read without any."""
    for key, problem in database.fetch_secrets():
        raise CommandError(f"database.{key}: {problem}")
    return database.url


def _connect(database: Database, writable: bool = False, older_too: bool = False) -> Connection:
    from frivolity.store.postgres.schema import open_beside_host

    return open_beside_host(url_of(database), writable, older_too)
