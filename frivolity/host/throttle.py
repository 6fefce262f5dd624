"""Limits on what one peer can make the host do."""

from twisted.internet.interfaces import IReactorTime

from frivolity.protocol.errors import over_limit

BURST_SECONDS = 2
"""A caller who has been quiet may spend this many seconds' allowance at once."""


class Throttle:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._paid_until: dict[str, float] = {}
        self._swept = 0.0

    def admit(self, caller: str, per_second: int, limit: str = "calls_per_second") -> None:
        """Count a call, or raise the fault that refuses it."""
        now = self._clock.seconds()
        if not 0 <= now - self._swept < BURST_SECONDS:
            self._swept = now
            recent = self._paid_until.items()
            self._paid_until = {k: due for k, due in recent if now < due < now + 2 * BURST_SECONDS}
        due = max(self._paid_until.get(caller, now), now)
        if due - now >= BURST_SECONDS:
            raise over_limit(limit, per_second)
        self._paid_until[caller] = due + 1 / per_second


class Backlog:
    """Counts the calls that a table's players have not answered, and mutes those far behind."""

    __slots__ = ("_counts", "_muted")

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._muted: dict[str, bool] = {}
        """For each, whether a call has been withheld yet."""

    def is_muted(self, jid: str) -> bool:
        return jid in self._muted

    def sending(self, jid: str) -> bool:
        """Count a call to this player, unless it is to be withheld."""
        if jid in self._muted:
            self._muted[jid] = True
            return False
        self._counts[jid] = self._counts.get(jid, 0) + 1
        return True

    def mute_over(self, limit: int) -> list[str]:
        """Done between turns, so that a burst of any length goes out whole."""
        behind = [jid for jid, n in self._counts.items() if n >= limit and jid not in self._muted]
        self._muted |= dict.fromkeys(behind, False)
        return behind

    def answered(self, jid: str) -> bool:
        """Count an answer. True if the player has now caught up, but has missed calls."""
        if self._counts.get(jid, 0) > 1:
            self._counts[jid] -= 1
            return False
        self._counts.pop(jid, None)
        return self._muted.pop(jid, False)

    def forget(self, jid: str) -> None:
        self._counts.pop(jid, None)
        self._muted.pop(jid, None)
