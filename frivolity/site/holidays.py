"""Holidays: a member stops their clocks in slow games, from a yearly allowance."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import ceil
from typing import Annotated

from msgspec import Meta

from frivolity.protocol.messages import Message, Request
from frivolity.protocol.problems import Problem
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.visitors import Feature
from frivolity.store.holidays import Holiday

DAY = 86400
DAYS_A_YEAR = 30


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


@dataclass(eq=False)
class Holidays(Feature):
    """Days are charged before any clock stops, and given back only once all run again."""

    _changing: set[str] = field(default_factory=set)

    @operation(Who.MEMBER, Rate.LOOKUP, reads=True)
    async def holiday(self, caller: Caller, request: Request) -> Allowance:
        left, current = await self._read(caller.account)
        return Allowance(left, DAYS_A_YEAR, current.ends if current else None)

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def take_holiday(self, caller: Caller, request: NewHoliday) -> None:
        """During a holiday it adds no days, but brings that one to games that lack it."""
        with self._one_at_a_time(account := caller.account):
            left, current = await self._read(account)
            if not current and request.days > left:
                raise Problem("holiday_too_long", {"left": left})
            now = self._people.now
            holiday = current or Holiday(now, now + request.days * DAY)
            await self._people.store.run(lambda store: store.holidays.keep(account, holiday))
            await self._tell_parlors(account, round(holiday.ends - now))

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def end_holiday(self, caller: Caller, request: Request) -> None:
        with self._one_at_a_time(account := caller.account):
            if current := (await self._read(account))[1]:
                await self._tell_parlors(account, 0)
                ended = current._replace(ends=min(self._people.now, current.ends))
                await self._people.store.run(lambda store: store.holidays.keep(account, ended))

    async def _read(self, account: str) -> tuple[int, Holiday | None]:
        now = self._people.now
        taken = await self._people.read(lambda store: store.holidays.of(account, now - 366 * DAY))
        return days_left(taken, now), next((each for each in taken if each.ends > now), None)

    async def _tell_parlors(self, account: str, seconds: int) -> None:
        call = "frivolity.set_holiday", account, seconds
        if not (await self._parlors.ask_each(self._parlors.client, object, *call))[1]:
            raise Problem("holiday_not_everywhere")

    @contextmanager
    def _one_at_a_time(self, account: str) -> Iterator[None]:
        if account in self._changing:
            raise Problem("holiday_is_changing")
        self._changing.add(account)
        try:
            yield
        finally:
            self._changing.remove(account)
