"""Telling a person's tables, asleep or awake, of their new block, sanction or deletion."""

from twisted.internet.interfaces import IReactorTime

from frivolity.parlor.context import ParlorContext
from frivolity.parlor.referees import Referees
from frivolity.protocol import jids
from frivolity.protocol.states import State
from frivolity.runtime.scheduling import Loop
from frivolity.store.database import StoreError
from frivolity.store.tables import Store
from frivolity.table import events

PAUSE_SECONDS = 0.001
MOST_TABLES = 10_000


class StandingReviews(Loop):
    """At its start it looks at everyone with a standing, so a crash loses no change."""

    def __init__(self, context: ParlorContext, tables: Referees, clock: IReactorTime) -> None:
        super().__init__("standing reviews", clock, self._review_next, StoreError)
        self._context = context
        self._tables = tables
        self._parlor = jids.bare(context.settings.jid)
        self._standings = context.policy.standings
        self._due: dict[str, None] = {}
        """The last is the first to be reviewed."""

    def startService(self) -> None:
        self.review_all()
        self._standings.on_change.append(self._add)
        super().startService()

    def stopService(self) -> None:
        super().stopService()
        self._standings.on_change.remove(self._add)

    def review_all(self) -> None:
        self._due = dict.fromkeys(self._standings.by_account)
        self.wake()

    def _add(self, account: str) -> None:
        self._due.pop(account, None)
        self._due[account] = None
        self.wake()

    async def _review_next(self) -> float | None:
        if not self._due:
            return None
        account, _ = self._due.popitem()
        try:
            ids = await self._context.commits.store.read(lambda it: self._affected(it, account))
            for table_id in ids:
                await self._tables.tell(table_id, events.StandingsChanged())
        except StoreError:
            self._due[account] = None
            raise
        return PAUSE_SECONDS

    def _affected(self, store: Store, account: str) -> set[str]:
        """The index does not follow a live table's state, so all that are awake are told."""
        standings = self._standings
        return {
            row.table_id
            for row in store.seats.of(account, self._parlor, MOST_TABLES)
            if standings.is_deleted(account)
            or row.table_id in self._tables.by_id
            or (row.state == State.SETUP and standings.obstacle(row.players))
        } | {
            each.table
            for each in store.challenges.of(account, self._parlor, MOST_TABLES)
            if each.state == "open"
            and (standings.is_muted(each.maker) or standings.obstacle(each.players))
        }
