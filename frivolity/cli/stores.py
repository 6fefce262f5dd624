"""Opening a host's store from a command, wherever it is, while the host may be running."""

from copy import copy

from frivolity.cli.common import CommandError
from frivolity.config.database import Database
from frivolity.config.host import Config
from frivolity.runtime.files import make_folder
from frivolity.store.database import OlderFormat, StoreError, lock_folder
from frivolity.store.sql import Connection
from frivolity.store.tables import FILE, Store


def read_tables(config: Config, older_too: bool = False) -> Store:
    if config.database:
        return Store(_connect(config.database, older_too=older_too))
    return Store.read_only(config.state_dir, older_too)


def open_store(config: Config) -> Store:
    """Each write wakes the host. A file is migrated only if no host has it."""
    if config.database:
        return Store(_connect(config.database, writable=True))
    make_folder(config.state_dir)
    try:
        if (config.state_dir / FILE).exists():
            read_tables(config).close()
    except OlderFormat:
        try:
            held = lock_folder(config.state_dir)
        except StoreError as error:
            raise CommandError(f"the store has yet to be upgraded, and {error}") from None
        with held:
            return Store.open(config.state_dir)
    return Store.open(config.state_dir)


def url_of(database: Database) -> str:
    """The one secret that these commands need, from a file that was read without any."""
    database = copy(database)  # Each is fetched only once.
    for key, problem in database.fetch_secrets():
        raise CommandError(f"database.{key}: {problem}")
    return database.url


def _connect(database: Database, writable: bool = False, older_too: bool = False) -> Connection:
    from frivolity.store.postgres.schema import open_beside_host

    return open_beside_host(url_of(database), writable, older_too)
