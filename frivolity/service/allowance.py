"""How many calls each account may make on a service, and how much work it may cause."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

from frivolity.config.basics import Account, Limits
from frivolity.protocol.errors import Fault, over_limit
from frivolity.runtime.rate_limit import RateLimit
from frivolity.xmpp.rpc import work_of

BURST_SECONDS = 2
"""A caller who has been quiet may spend this many seconds' allowance at once."""
WORK_PER_CALL = 5
"""In small stanzas: an answer, and a broadcast to a table of four."""
SURE_MOVES = 2
"""A second, however much an account has been sent: watchers add to that, and so does a reload."""
RULES_SECONDS_PER_MOVE = 0.05
"""This much of the rules' time counts as another of those moves."""


class Allowance:
    """Admins have no limit, and a banned account has no allowance."""

    def __init__(self, clock: IReactorTime, settings: Account) -> None:
        self._calls = RateLimit(clock, 1, BURST_SECONDS)
        self._work = RateLimit(clock, 1, BURST_SECONDS)
        self._sure_moves = RateLimit(clock, BURST_SECONDS * SURE_MOVES, BURST_SECONDS)
        self.is_banned: Callable[[str], bool] = lambda account: False
        self.configure(settings)

    def configure(self, settings: Account) -> None:
        self._admins = settings.admins
        self._calls_per_second = settings.limits.calls_per_second
        self._work_per_second = WORK_PER_CALL * max(self._calls_per_second, Limits.calls_per_second)
        self._calls.amount = BURST_SECONDS * self._calls_per_second
        self._work.amount = BURST_SECONDS * self._work_per_second

    def admit(self, account: str, is_call: bool) -> None:
        self.admit_sender(account, is_call)
        self.admit_work(account)

    def admit_sender(self, account: str, is_call: bool) -> None:
        if account in self._admins:
            return
        if self.is_banned(account):
            raise Fault.of("banned_from_host")
        if is_call and not self._calls.allows(account):
            raise over_limit("calls_per_second", self._calls_per_second)

    def admit_work(self, account: str, is_move: bool = False) -> None:
        if account in self._admins or self._work.allows(account, 0):
            return
        if not (is_move and self._sure_moves.allows(account)):
            raise over_limit("work per second", self._work_per_second)

    def charge(self, account: str, work: float) -> None:
        self._work.charge(account, work)

    def charge_rules(self, account: str, seconds: float, stanzas: int) -> None:
        self._work.charge(account, work_of(seconds=seconds) + stanzas)
        self._sure_moves.charge(account, seconds / RULES_SECONDS_PER_MOVE)
