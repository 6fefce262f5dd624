"""Accounts that are shut out until a date."""

from twisted.internet.interfaces import IReactorTime

from frivolity.runtime.scheduling import date


class Bans:
    def __init__(self, clock: IReactorTime) -> None:
        self.until: dict[str, float] = {}
        """A date, by bare JID."""
        self._clock = clock

    def has(self, account: str) -> bool:
        return account in self.until and self.until[account] > date(self._clock)

    def current(self) -> list[str]:
        now = date(self._clock)
        return [account for account, end in self.until.items() if end > now]
