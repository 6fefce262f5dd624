"""Opening a table for certain people: those who were paired, or a challenger and their rival."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import islice

from twisted.internet.defer import Deferred
from twisted.internet.defer import TimeoutError as TimedOut
from twisted.internet.interfaces import IReactorTime

from frivolity.club import pairing
from frivolity.club.errors import Denied
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.runtime.pacing import Alarm
from frivolity.web.parlors import Parlors
from frivolity.web.tab import Tab
from frivolity.web.table_session import TableSession
from frivolity.web.visitor import Visitor

ROUND_SECONDS = 2
"""Those who come within this time are paired by rating, not by who was first."""
MOST_IN_A_ROUND = 200
ARRIVAL_PATIENCE = 30


@dataclass
class Seek:
    tab: Tab
    parlor: str
    terms: dict[str, Value]
    players: int
    rating: float
    may_be_rated: bool


class Matchmaker:
    def __init__(
        self, parlors: Parlors, clock: IReactorTime, new_table: Callable[[Tab, str], Awaitable[str]]
    ) -> None:
        self._new_table = new_table
        self._parlors = parlors
        self._clock = clock
        self._seeks: dict[str, Seek] = {}
        """By account, longest waiting first."""
        self._next_round = Alarm(clock)

    def seek(self, seek: Seek) -> None:
        account = jids.bare(seek.tab.visitor.jid)
        if (earlier := self._seeks.pop(account, None)) and earlier.tab is not seek.tab:
            earlier.tab.send({"event": "paired", "trouble": "You are looking in another tab."})
        self._seeks[account] = seek
        if not self._next_round.is_set:
            self._next_round.set(ROUND_SECONDS, self._pair)

    def withdraw(self, tab: Tab) -> None:
        account = jids.bare(tab.identity.jid) if tab.identity else ""
        if account in self._seeks and self._seeks[account].tab is tab:
            del self._seeks[account]

    def waiting(self, parlor: str) -> list[dict[str, Value]]:
        """The terms that people are waiting for."""
        pools = (next(iter(pool.values())) for pool in self._pools())
        return [seek.terms for seek in pools if seek.parlor == parlor]

    def stop(self) -> None:
        self._next_round.cancel()

    async def open_table(
        self, tab: Tab, parlor: str, terms: dict[str, Value], others: Sequence[str]
    ) -> str:
        """The tab's visitor is seated, and a seat is kept for each of the other accounts.

        For a slow game they are ready too, so that it can start after they have left.
        """
        opener, table_id = tab.visitor, await self._new_table(tab, parlor)
        async with self.at_table(opener, table_id, parlor) as session:
            seats = list(dict.fromkeys([*session.required, *session.summary["ruleset"]["seats"]]))
            await session.ask("volity.sit", opener.jid, seats[0])
            await session.ask("frivolity.set_terms", terms)
            for seat, account in zip(seats[1:], others, strict=False):
                await session.ask("frivolity.reserve", seat, account)
            if "per_move" in terms:
                with suppress(Refusal):
                    await session.ask("volity.ready")
        return table_id

    @asynccontextmanager
    async def at_table(
        self, visitor: Visitor, table_id: str, parlor: str = ""
    ) -> AsyncIterator[TableSession]:
        """Bring a visitor to a table with no tab. Afterwards they stay for the usual grace."""
        if not (summary := await self._parlors.open(visitor, table_id, parlor)):
            raise Denied("The table has closed.")
        visitor.join(summary)
        session, arrival = visitor.sessions()[table_id], _Arrival()
        session.watch(arrival)
        try:
            await arrival.done.addTimeout(ARRIVAL_PATIENCE, self._clock)
            yield session
        except TimedOut:
            raise Denied("The table is out of reach for now.", is_passing=True) from None
        finally:
            session.unwatch(arrival)

    def _pools(self) -> list[dict[str, Seek]]:
        pools: dict[tuple[str, str], dict[str, Seek]] = defaultdict(dict)
        for account, seek in self._seeks.items():
            pools[seek.parlor, json.dumps(seek.terms, sort_keys=True)][account] = seek
        return list(pools.values())

    def _pair(self) -> None:
        for pool in self._pools():
            seekers = [
                pairing.Seeker(account, seek.rating, seek.tab.visitor.blocks)
                for account, seek in islice(pool.items(), MOST_IN_A_ROUND)
            ]
            for group in pairing.groups(seekers, pool[seekers[0].account].players):
                Deferred.fromCoroutine(self._seat([self._seeks.pop(x.account) for x in group]))
        if self._seeks:
            self._next_round.set(ROUND_SECONDS, self._pair)

    async def _seat(self, seeks: list[Seek]) -> None:
        first, *rest = seeks
        others = [jids.bare(each.tab.visitor.jid) for each in rest]
        terms = first.terms | ({"rated": True} if all(x.may_be_rated for x in seeks) else {})
        for each in seeks:
            each.tab.send({"event": "paired"})
        try:
            news = {"table": await self.open_table(first.tab, first.parlor, terms, others)}
        except (Denied, Refusal, Fault) as error:
            why = error.text if isinstance(error, Fault) else error
            news = {"trouble": f"The table could not be opened: {why}"}
        for each in seeks:
            each.tab.send({"event": "paired", **news})


class _Arrival:
    """Stands in for a tab, to learn when its visitor has reached the table."""

    def __init__(self) -> None:
        self.done: Deferred[None] = Deferred()

    def write(self, data: bytes) -> None:
        if self.done.called:
            return
        message = json.loads(data)
        if message["event"] == "table":
            self.done.callback(None)
        elif message["event"] == "closed":
            self.done.errback(Denied(message["why"] or "The table has closed."))

    def hang_up(self) -> None:
        pass

    def hears(self, account: str) -> bool:
        return False
