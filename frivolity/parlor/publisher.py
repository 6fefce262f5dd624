"""Telling the site what has changed at a parlor, once it is stored."""

from collections.abc import Awaitable, Callable

import msgspec
from twisted.logger import Logger

from frivolity.parlor import seat_index
from frivolity.protocol.errors import Fault, Refusal, Unavailable
from frivolity.protocol.listings import HEARTBEAT_SECONDS, News, Offer, SeatChange, TableChange
from frivolity.runtime.background import Loop
from frivolity.runtime.pacing import backoff
from frivolity.runtime.services import MultiService
from frivolity.store.tables import TableFacts
from frivolity.table.table import Table
from frivolity.xmpp.entity import Entity

REST_SECONDS = 0.1
OFFER_SECONDS = 0.5
"""The least time from one look at the listed tables to the next."""
SEATS_AT_ONCE = 50
"""They fit in a stanza."""
MOST_WAITING = 10_000
"""Beyond this the changes are dropped, and the site is told to ask afresh."""
PATIENCE = 5

log = Logger()


class Published:
    """Enough of what was last said of one table to tell what has changed since."""

    __slots__ = ("_game", "_marks")

    def __init__(self, table: Table) -> None:
        self._game = _game_of(table)
        self._marks = dict.fromkeys(seat_index.accounts_at(table), 0)

    def advance(self, facts: TableFacts, table: Table, epoch: float) -> TableChange | None:
        """An account whose own row is the same is left out, lest it learn of a secret move."""
        rows, game = seat_index.rows_of(facts, table, epoch), _game_of(table)
        marks = {row.account: hash((*row[:-1], *row.players)) for row in rows}
        seats = [
            SeatChange(row.account, row.seat, row.state, row.waited_for, row.challenged)
            for row in rows
            if marks[row.account] != self._marks.get(row.account)
        ]
        seats += [SeatChange(account) for account in self._marks if account not in marks]
        games = () if game == self._game else (game, self._game)
        self._game, self._marks = game, marks
        return TableChange(facts.id, seats, *games) if seats or games else None


class Publisher(MultiService):
    """One call is under way at a time, and what changes meanwhile is merged into the next."""

    def __init__(self, parlor: Entity, site: str, offer: Callable[[], Awaitable[Offer]]) -> None:
        """With no `site`, it does nothing."""
        super().__init__()
        self.site = site
        self._parlor = parlor
        self._clock = parlor.network.clock
        self._make_offer = offer
        self._waiting: dict[tuple[str, str, str], dict[str, SeatChange]] = {}
        self._offer: Offer | None = None
        """As the site has it, if the site has missed nothing."""
        self._is_offer_stale = False
        self._offer_due = 0.0
        self._failures = 0
        self._loop = Loop("publishing", self._clock, self._publish, Unavailable, rest=REST_SECONDS)
        if site:
            self._loop.setServiceParent(self)

    def review_offer(self) -> None:
        """The offer, or its list of tables, may have changed."""
        if not self._is_offer_stale:
            self._is_offer_stale = True
            self._loop.wake()

    def committed(self, before: Published, facts: TableFacts, table: Table, epoch: float) -> None:
        if self.site and (change := before.advance(facts, table, epoch)):
            self._add(change)
        self.review_offer()

    def _add(self, change: TableChange) -> None:
        if len(self._waiting) >= MOST_WAITING:
            self._start_afresh()
        key = change.table, change.started, change.ended
        seats = {each.account: each for each in change.seats}
        self._waiting[key] = self._waiting.pop(key, {}) | seats
        self._loop.wake()

    def _start_afresh(self) -> None:
        self._waiting, self._offer = {}, None

    async def _publish(self) -> float:
        news = await self._gather()
        try:
            call = self.site, "frivolity.publish", msgspec.to_builtins(news)
            is_in_step = await self._parlor.ask(*call, timeout=PATIENCE)
        except (Refusal, Fault) as error:
            self._start_afresh()
            self._failures += 1
            if self._failures == 10 and self._parlor.link.is_up:
                log.warn("{jid} cannot reach its site: {why}", jid=self._parlor.jid, why=str(error))
            return backoff(self._failures - 1, HEARTBEAT_SECONDS)
        self._failures = 0
        if not is_in_step:
            self._offer = None
        if self._waiting or not self._offer:
            return 0 if is_in_step else REST_SECONDS
        if self._is_offer_stale:
            return max(self._offer_due - self._clock.seconds(), 0)
        return HEARTBEAT_SECONDS

    async def _gather(self) -> News:
        news, now = News(is_fresh=not self._offer), self._clock.seconds()
        if news.is_fresh or (self._is_offer_stale and now >= self._offer_due):
            self._is_offer_stale, self._offer_due = False, now + OFFER_SECONDS
            try:
                offer = await self._make_offer()
            except Unavailable:
                self._start_afresh()
                raise
            if offer != self._offer:
                news.is_fresh = not self._offer
                news.offer = self._offer = offer
                return news
        room = SEATS_AT_ONCE
        while self._waiting and room > 0:
            table, started, ended = key = next(iter(self._waiting))
            seats = list(self._waiting.pop(key).values())
            news.tables.append(TableChange(table, seats, started, ended))
            room -= 1 + len(seats)
        return news


def _game_of(table: Table) -> str:
    return table.playing.id if table.playing else ""
