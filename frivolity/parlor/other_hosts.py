"""What a parlor hears from itself on the club's other hosts: their open tables, and the time."""

from collections.abc import Callable

from frivolity.parlor.context import ParlorContext
from frivolity.parlor.referees import Referees
from frivolity.protocol import jids
from frivolity.protocol.messages import Message
from frivolity.protocol.values import Value
from frivolity.runtime.scheduling import Loop

SHARE_SECONDS = 0.5
MOST_REFEREES = 100
MOST_DRIFT = 2
"""Seconds by which a host's uptime may differ from the lead's."""
TIME_EVERY = 4
"""So many turns of sharing."""


class OpenTables(Message):
    """One host's."""

    load: int
    shown: list[tuple[dict[str, Value], list[str]]]
    """Each summary, with the accounts that have held a seat there."""
    referees: list[str]
    """The newest that are listed."""


def places_taken(tables: Referees) -> int:
    return len(tables.by_id) + len(tables.to_load) + tables.arriving


class OtherHosts(Loop):
    """A slow table's clock is its parlor's uptime, on whichever host, so all follow the lead's."""

    def __init__(
        self, context: ParlorContext, tables: Referees, own: Callable[[], OpenTables]
    ) -> None:
        super().__init__("sharing of open tables", context.account.network.clock, self._share)
        name, self._peers = jids.bare(context.settings.jid), context.commits.store.peers
        self._context = context
        self._tables = tables
        self._own = own
        self._turns = 0
        self._replica = self._peers.replica(f"open tables of {name}", OpenTables)
        self._replica.on_change = [lambda key: context.publisher.review_offer()]
        self._places = self._peers.replica(f"places taken at {name}", int)
        self._tell_time = self._peers.to_others(f"uptime of {name}", self._follow_time)

    @property
    def open_tables(self) -> list[OpenTables]:
        return list(self._replica.elsewhere("").values())

    @property
    def places_taken(self) -> int:
        """Of `tables_per_parlor`."""
        return sum(self._places.elsewhere("").values())

    def share_places(self, taken: int) -> None:
        self._places.put("", taken or None)

    def stopService(self) -> None:
        super().stopService()
        self._replica.put("", None)
        self.share_places(0)

    async def _share(self) -> float | None:
        if not self._peers.is_cluster:
            return None
        self._replica.put("", self._own())
        self.share_places(places_taken(self._tables))
        self._turns += 1
        if self._peers.is_leading and not self._turns % TIME_EVERY:
            self._tell_time(self._context.uptime.seconds())
        return SHARE_SECONDS

    def _follow_time(self, seconds: float) -> None:
        """A live table keeps the time that it has."""
        uptime = self._context.uptime
        if self.running and abs(drift := seconds - uptime.seconds()) > MOST_DRIFT:
            uptime.shift(drift)
            self._tables.follow_shift(drift)
