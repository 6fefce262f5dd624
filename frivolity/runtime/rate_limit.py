"""Rate limits, for XMPP callers and for browsers."""

from twisted.internet.interfaces import IReactorTime


class RateLimit:
    """A token bucket for each key: `amount` at once, refilled evenly over `seconds`."""

    def __init__(self, clock: IReactorTime, amount: float, seconds: float) -> None:
        self.amount = amount
        self._clock = clock
        self._seconds = seconds
        self._full_at: dict[str, float] = {}
        self._swept = clock.seconds()

    def allows(self, key: str, cost: float = 1) -> bool:
        """Charge the cost, unless the bucket is empty. The last charge may overdraw it."""
        refill = self._full_at.get(key, 0) - self._clock.seconds()
        if refill > 0 and round(refill * self.amount / self._seconds, 2) > self.amount - 1:
            return False
        if cost:
            self.charge(key, cost)
        return True

    def wait(self, key: str) -> float:
        """The seconds until an empty bucket allows again."""
        return self._full_at[key] - self._clock.seconds() - self._seconds * (1 - 1 / self.amount)

    def forgive(self, key: str) -> None:
        self._full_at.pop(key, None)

    def charge(self, key: str, cost: float) -> None:
        """For a cost that is known only once the work is done."""
        now = self._clock.seconds()
        if now - self._swept > self._seconds:
            self._swept = now
            self._full_at = {each: time for each, time in self._full_at.items() if time > now}
        refill = cost * self._seconds / self.amount
        self._full_at[key] = max(self._full_at.get(key, now), now) + refill
