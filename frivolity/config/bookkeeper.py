"""`bookkeeper:`, when it describes one for this host to run."""

from dataclasses import dataclass

from frivolity.config.basics import Account


@dataclass(kw_only=True)
class BookkeeperSettings(Account):
    pass
