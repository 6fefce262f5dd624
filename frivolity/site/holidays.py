"""Holidays: a member stops their clocks in slow games, from a yearly allowance."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import ceil
from typing import Annotated
from weakref import WeakValueDictionary

from msgspec import Meta
from twisted.internet.defer import DeferredLock

from frivolity.client.questions import ask_for
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.listings import TableChange
from frivolity.protocol.messages import Message, Request
from frivolity.protocol.problems import Problem
from frivolity.runtime import scheduling
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.visitors import Feature
from frivolity.store.database import StoreError
from frivolity.store.holidays import Holiday
from frivolity.store.tables import Store

DAY = 86400
DAYS_A_YEAR = 30
_MISHAPS = Problem, Fault, Refusal, StoreError


class NewHoliday(Request):
    days: Annotated[int, Meta(ge=1, le=DAYS_A_YEAR)]


class Allowance(Message):
    days_left: int
    days_a_year: int
    ends: float | None
    """During a holiday, in Unix time."""


def days_left(taken: list[Holiday], now: float) -> int:
    """A holiday counts, in whole days, against the UTC year in which it begins."""
    new_year = datetime(datetime.fromtimestamp(now, UTC).year, 1, 1, tzinfo=UTC).timestamp()
    lengths = (round(each.ends - each.begins) for each in taken if each.begins >= new_year)
    return DAYS_A_YEAR - sum(max(ceil(seconds / DAY), 1) for seconds in lengths)


def _standing(store: Store, account: str, now: float) -> tuple[int, Holiday | None]:
    """The days that are left, and the holiday that the account is on."""
    taken = store.holidays.of(account, now - 366 * DAY)
    return days_left(taken, now), next((each for each in taken if each.ends > now), None)


@dataclass(eq=False)
class Holidays(Feature):
    """Days are charged before any clock stops, and given back only once all run again.

    So an account's changes are made one at a time, and all at one host.
    """

    _locks: WeakValueDictionary[str, DeferredLock] = field(default_factory=WeakValueDictionary)
    _may_be_away: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        peers = self._people.store.peers
        self._take_at_its_host = peers.at_one_host("holiday taken", self._take)
        self._end_at_its_host = peers.at_one_host("holiday ended", self._end)
        self._cover_at_its_host = peers.at_one_host("holiday in a game", self._tell_one_parlor)
        self._parlors.directory.on_table_change.append(self._table_changed)
        self._parlors.directory.on_gap.append(self._gap)

    @operation(Who.MEMBER, Rate.LOOKUP, reads=True)
    async def holiday(self, caller: Caller, request: Request) -> Allowance:
        left, current = await self._read(caller.account)
        return Allowance(left, DAYS_A_YEAR, current.ends if current else None)

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def take_holiday(self, caller: Caller, request: NewHoliday) -> None:
        """During a holiday it adds no days, but tells any parlor that missed that one."""
        await self._take_at_its_host(caller.account, request.days)

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def end_holiday(self, caller: Caller, request: Request) -> None:
        await self._end_at_its_host(caller.account)

    async def _take(self, account: str, days: int) -> None:
        def charge(store: Store) -> Holiday:
            left, current = _standing(store.locking(f"holidays of {account}"), account, now)
            if current:
                return current
            if days > left:
                raise Problem("holiday_too_long", {"left": left})
            store.holidays.keep(account, new := Holiday(now, now + days * DAY))
            return new

        async with self._free_lock(account):
            now = self._people.now
            holiday = await self._people.store.run(charge)
            self._may_be_away.add(account)
            await self._tell_parlors(account, round(holiday.ends - now))

    async def _end(self, account: str) -> None:
        async with self._free_lock(account):
            if current := (await self._read(account))[1]:
                await self._tell_parlors(account, 0)
                ended = current._replace(ends=min(self._people.now, current.ends))
                await self._people.store.run(lambda store: store.holidays.keep(account, ended))

    async def _read(self, account: str) -> tuple[int, Holiday | None]:
        now = self._people.now
        return await self._people.read(lambda store: _standing(store, account, now))

    async def _tell_parlors(self, account: str, seconds: int) -> None:
        call = "frivolity.set_holiday", account, seconds
        if not (await self._parlors.ask_each(self._parlors.client, object, *call))[1]:
            raise Problem("holiday_not_everywhere")

    def _table_changed(self, parlor: str, change: TableChange) -> None:
        for each in change.seats if change.started else ():
            if each.account in self._may_be_away:
                work = self._cover(each.account, parlor, change.table)
                scheduling.start("holiday in a new game", work, *_MISHAPS)

    def _gap(self, parlor: str) -> None:
        missed = {parlor} if parlor else self._parlors.running().keys()
        for each in missed - self._parlors.directory.silent:
            if self._people.store.peers.is_leading:
                scheduling.start("holidays in missed games", self._cover_all(each), *_MISHAPS)

    async def _cover_all(self, parlor: str) -> None:
        now = self._people.now
        away = await self._people.read(lambda store: store.holidays.accounts_away(now))
        self._may_be_away.update(away)
        for account in away:
            await self._cover(account, parlor, "")

    async def _cover(self, account: str, parlor: str, table_id: str) -> None:
        """Bring a holiday to a game that has begun during it; with no table, to all of them."""
        if not await self._cover_at_its_host(account, parlor, table_id):
            self._may_be_away.discard(account)

    async def _tell_one_parlor(self, account: str, parlor: str, table_id: str) -> bool:
        """Says whether the account is on holiday."""
        async with self._locks.setdefault(account, DeferredLock()):
            if not (current := (await self._read(account))[1]):
                return False
            seconds, jid = round(current.ends - self._people.now), self._parlors.jid_of(parlor)
            call = "frivolity.set_holiday", account, seconds, table_id
            await ask_for(self._parlors.client, object, jid, *call)
            return True

    def _free_lock(self, account: str) -> DeferredLock:
        lock = self._locks.setdefault(account, DeferredLock())
        if lock.locked:
            raise Problem("holiday_is_changing")
        return lock
