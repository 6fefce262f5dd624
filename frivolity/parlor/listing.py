"""What a parlor says of its tables to those who are not at them."""

import math
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import msgspec
from twisted.logger import Logger

from frivolity.game.ruleset import load_ruleset
from frivolity.protocol.errors import Fault, Refusal, Unavailable
from frivolity.protocol.listings import (
    HEARTBEAT_SECONDS,
    Challenge,
    HeldSeat,
    News,
    Offer,
    SeatChange,
    TableChange,
)
from frivolity.protocol.states import State
from frivolity.protocol.values import Value, w3c
from frivolity.runtime.scheduling import Loop, backoff
from frivolity.runtime.services import MultiService
from frivolity.store.seats import SeatRow
from frivolity.store.tables import TableFacts
from frivolity.table import booking
from frivolity.table.match import Guard, RulesetError
from frivolity.table.setup import Setup
from frivolity.table.snapshot import SeatSummary, seats_of, secret_deadline
from frivolity.table.table import Table, Terms
from frivolity.xmpp.disco import Field
from frivolity.xmpp.entity import Entity

log = Logger()


# A table, as lists show it.


@lru_cache(maxsize=1000)
def fewest_players(game: str, guard: Guard) -> int:
    """For a game with the usual options, and with an opponent if it has a seat for one."""
    ruleset = load_ruleset(game)
    for count in range(2, len(ruleset.seats)):
        setup = Setup(ruleset, guard, ruleset.with_defaults({}), ruleset.seats[:count])
        with suppress(Refusal, RulesetError):
            setup.check()
            if len(setup.outline().required) <= count:
                return count
    return len(ruleset.seats)


def info_form(facts: TableFacts, table: Table) -> dict[str, Field]:
    settings = table.settings
    return {
        "volity-role": "referee",
        "parlor": table.policy.parlor,
        "table": facts.room,
        "state": table.state.value,
        "afoot": table.playing is not None,
        "players": len(table.players.occupied()),
        "max-players": len(table.ruleset.seats),
        "language": settings.language,
        "recorded": settings.record_games,
        "visible": table.is_visible,
        "kill-game": settings.kill_game,
        "timeout": settings.timeout,
        "timeout-reaction": settings.timeout_reaction,
        "ruleset": table.ruleset.full_uri(table.options),
        "held": table.hold,
    }


def is_seeking(table: Table) -> bool:
    """Whether a slow game waits for anyone at all to take a seat."""
    people = table.players.people_with_seats()
    is_open = table.terms.is_slow and table.state is State.SETUP and table.is_visible
    return is_open and any(each.ready for each in people) and not table.reserved


class Listed(NamedTuple):
    """What lists show of a table that is awake."""

    is_visible: bool
    is_in_use: bool
    """Whether it has people, or seeks them."""
    is_slow: bool
    state: State
    people: list[str]
    bots: int
    free: int
    holders: list[str]
    """The accounts that have held a seat in this game."""
    terms: Terms


def listed(table: Table) -> Listed:
    players, is_slow = table.players.values(), table.terms.is_slow
    seated = [each for each in players if each.seat and (each.present or is_slow)]
    people = [player.jid for player in seated if not player.is_bot]
    history = table.playing.history if table.playing else {}
    return Listed(
        table.is_visible,
        any(not player.is_bot for player in table.players.present()) or is_seeking(table),
        is_slow,
        table.state,
        people,
        len(seated) - len(people),
        len(table.ruleset.seats) - len({each.seat for each in seated} | table.reserved.keys()),
        [account for holders in history.values() for account in holders],
        table.terms,
    )


def summary(facts: TableFacts, table: Listed, account: str) -> dict[str, Value]:
    return {
        **_names(facts),
        "asleep": False,
        "slow": table.is_slow,
        "state": table.state.value,
        "people": table.people,
        "bots": table.bots,
        "free": table.free,
        "is_mine": account in table.holders,
    }


def summary_asleep(facts: TableFacts, seats: list[SeatRow], account: str) -> dict[str, Value]:
    """From the index of seats, so that the game need not be played again."""
    state = seats[0].state if seats else State.SETUP.value
    bots = len(seats[0].players) - len(seats) if seats else 0
    people = [row.account for row in seats if not row.challenged]
    return {
        **_names(facts),
        "asleep": True,
        "slow": True,
        "state": state,
        "people": people,
        "bots": bots,
        "free": max(len(load_ruleset(facts.ruleset).seats) - len(people) - bots, 0),
        "is_mine": state != State.SETUP and account in people,
    }


def _names(facts: TableFacts) -> dict[str, Value]:
    return {
        "id": facts.id,
        "game": facts.ruleset,
        "name": load_ruleset(facts.ruleset).name,
        "room": facts.room,
        "referee": facts.referee,
    }


# The index of seats: which tables an account holds a seat at, and which wait for it.


def accounts_at(table: Table) -> list[str]:
    """Those of `rows_of`, found without running the rules."""
    seated = (each.account for each in table.players.people_with_seats())
    return [] if table.closed else sorted({*seated, *table.reserved.values(), *_keepers(table)})


def rows_of(facts: TableFacts, table: Table, epoch: float) -> list[SeatRow]:
    """`epoch` turns the table's time into the parlor's uptime."""
    seats = seats_of(table)
    bots = [each.account for each in table.players.values() if each.is_bot and each.seat]
    first = min((each.deadline for each in seats.values() if each.deadline), default=None)
    first = secret_deadline(table) or first
    return [
        SeatRow(
            facts.id,
            account,
            facts.parlor,
            each.seat,
            table.state.value,
            each.challenged,
            each.waited_for,
            None if first is None else epoch + (each.deadline or first),
            [*seats, *bots],
            each.asked,
        )
        for account, each in (dict.fromkeys(_keepers(table), SeatSummary("")) | seats).items()
    ]


def urgency(row: SeatRow) -> tuple[bool, float, bool, str]:
    """The order of `Seats.of`."""
    return not row.waited_for, math.inf if row.due is None else row.due, not row.seat, row.table_id


def held_seat(row: SeatRow, uptime: float, date: float) -> HeldSeat:
    held = HeldSeat(
        row.table_id, row.seat, row.state, row.waited_for, row.challenged, "", row.players
    )
    held.asked = row.asked or msgspec.UNSET
    if row.due is not None:
        left = max(row.due - uptime, 0)
        held.deadline, held.seconds_left = w3c(date + left), round(left)
    return held


def challenges_at(facts: TableFacts, table: Table) -> list[Challenge]:
    return booking.challenges(facts.id, table) if table.booking or table.access.invited else []


def _keepers(table: Table) -> list[str]:
    """The creator, if the table is kept open for a first game."""
    is_kept = table.kept_open and not (table.games_started or table.closed)
    return [table.access.creator] if is_kept else []


# Telling the site what has changed, once it is stored.


REST_SECONDS = 0.1
OFFER_SECONDS = 0.5
"""The least time from one look at the listed tables to the next."""
SEATS_AT_ONCE = 50
"""They fit in a stanza."""
MOST_WAITING = 10_000
"""Beyond this the changes are dropped, and the site is told to ask afresh."""
PATIENCE = 5


class Published:
    """Enough of what was last said of one table to tell what has changed since."""

    __slots__ = ("_challenges", "_game", "_marks")

    def __init__(self, table: Table) -> None:
        has_any = table.booking or table.access.invited
        self._challenges = (
            {x.invitee: x.state for x in booking.challenges("", table)} if has_any else {}
        )
        self._game = _game_of(table)
        self._marks = dict.fromkeys(accounts_at(table), 0)

    def advance(self, facts: TableFacts, table: Table, epoch: float) -> TableChange | None:
        """An account whose own row is the same is left out, lest it learn of a secret move."""
        rows, game = rows_of(facts, table, epoch), _game_of(table)
        marks = {row.account: hash((*row[:8], row.asked, *row.players)) for row in rows}
        seats = [
            SeatChange(row.account, row.seat, row.state, row.waited_for, row.challenged)
            for row in rows
            if marks[row.account] != self._marks.get(row.account)
        ]
        seats += [SeatChange(account) for account in self._marks if account not in marks]
        games = () if game == self._game else (game, self._game)
        self._game, self._marks = game, marks
        return TableChange(facts.id, seats, *games) if seats or games else None

    def changed_challenges(self, facts: TableFacts, table: Table) -> list[Challenge]:
        before, challenges = self._challenges, challenges_at(facts, table)
        self._challenges = {each.invitee: each.state for each in challenges}
        return [each for each in challenges if each.state != before.get(each.invitee)]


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
        self._challenges: deque[Challenge] = deque(maxlen=MOST_WAITING)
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

    def committed(
        self,
        before: Published,
        facts: TableFacts,
        table: Table,
        epoch: float,
        is_only_progress: bool = False,
    ) -> None:
        """Mere progress changes the turn, but no challenge and no list of tables."""
        if self.site and (change := before.advance(facts, table, epoch)):
            self._add(change)
        if is_only_progress:
            return
        if self.site and (challenges := before.changed_challenges(facts, table)):
            self._challenges += challenges
            self._loop.wake()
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
        self._challenges.clear()

    async def _publish(self) -> float | None:
        news = await self._gather()
        is_unused = self._offer is not None and not self._offer["load"]
        news.is_resting = is_unused and self.site in self._parlor.network.local.receivers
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
        if self._waiting or self._challenges or not self._offer:
            return 0 if is_in_step else REST_SECONDS
        if self._is_offer_stale:
            return max(self._offer_due - self._clock.seconds(), 0)
        return None if news.is_resting else HEARTBEAT_SECONDS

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
        while self._challenges and room > 0:
            news.challenges.append(self._challenges.popleft())
            room -= 2 + len(news.challenges[-1].players)
        return news


def _game_of(table: Table) -> str:
    return table.playing.id if table.playing else ""
