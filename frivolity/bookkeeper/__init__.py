"""The keeper of records, ratings, reputations and the catalog."""

from frivolity.bookkeeper.corrections import Corrections
from frivolity.bookkeeper.finder import Finder
from frivolity.bookkeeper.recorder import Recorder
from frivolity.bookkeeper.reputation import Reputation
from frivolity.bookkeeper.results import Results


class Bookkeeper(Recorder, Results, Corrections, Finder, Reputation):
    """One address for five groups of calls, which share only their `BookkeeperBase`."""
