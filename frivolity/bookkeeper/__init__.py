"""The keeper of records, ratings, reputations and the catalog."""

from frivolity.bookkeeper.finder import Finder
from frivolity.bookkeeper.recorder import Recorder
from frivolity.bookkeeper.reputation import Reputation
from frivolity.bookkeeper.results import Results
from frivolity.config.host import Config
from frivolity.store.records import Records


class Bookkeeper(Recorder, Results, Finder, Reputation):
    """One address for four groups of calls, which share only their `BookkeeperBase`."""


def preflight(config: Config) -> None:
    """Raises `StoreError` if the bookkeeper could not use its database."""
    Records.open(config.state_dir).close()
