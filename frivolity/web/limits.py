"""Limiting how often a browser may make a request."""

from twisted.internet.interfaces import IReactorTime

from frivolity.club.errors import Denied
from frivolity.service.limits import RateLimit


class RequestLimit(RateLimit):
    def __init__(self, clock: IReactorTime, amount: int, seconds: float, what: str) -> None:
        super().__init__(clock, amount, seconds)
        self._what = what

    def spend(self, key: str) -> None:
        if not self.allows(key):
            raise Denied(f"Too many {self._what}. Wait a little, and try again.", is_passing=True)


__all__ = ["Denied", "RequestLimit"]
