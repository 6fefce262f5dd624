"""Reading tournaments' journals and adding to them, from the host or from a command beside it."""

import secrets
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

import msgspec
from twisted.internet.defer import DeferredLock

from frivolity.protocol.problems import Problem
from frivolity.site.people import People
from frivolity.site.tournaments.journal import (
    Cancelled,
    Ended,
    Entry,
    Progress,
    Started,
    dump,
)
from frivolity.site.tournaments.plan import Plan
from frivolity.store.outbox import TOURNAMENT_TABLES, Item
from frivolity.store.tables import Store
from frivolity.store.tournaments import PlaceRow, TournamentRow
from frivolity.tournament.model import Tournament
from frivolity.tournament.standings import Standing, standings

T = TypeVar("T")

LISTS = ""
"""The key under which lists of tournaments are watched."""
KEPT_WHEN_OVER = 20
PLAYERS_PER_SECOND_BEHIND = 1000
"""Beyond so many, standings are worked out at intervals that grow with the field."""


class Compute(Protocol):
    """Does slow work: in the host, on another thread."""

    def __call__(self, work: Callable[[], T], /) -> Awaitable[T]: ...


class Change(NamedTuple):
    entries: Sequence[Entry]
    also: Callable[[Store], object] | None = None
    """What else is written in that commit."""


@dataclass
class Ranking:
    rows: list[Standing]
    length: int
    """Of the journal."""
    time: float
    by_player: dict[str, Standing] = field(init=False)

    def __post_init__(self) -> None:
        self.by_player = {each.player: each for each in self.rows}


class Journals:
    def __init__(self, people: People, compute: Compute) -> None:
        self.compute = compute
        self._people = people
        self._troubles = people.store.peers.replica("troubles of tournaments", str)
        self._known: dict[str, Progress] = {}
        self._rankings: dict[str, Ranking] = {}
        self._changing: dict[str, DeferredLock] = defaultdict(DeferredLock)
        self._ranking: dict[str, DeferredLock] = defaultdict(DeferredLock)

    async def add(self, plan: Plan, entries: Sequence[Entry], most_open: int) -> str:
        """Returns the new tournament's id. The command, which is no organiser, has no limit."""

        def write(store: Store) -> None:
            others = store.locking(f"events of {plan.organiser}").tournaments.open()
            if plan.organiser and sum(it.organiser == plan.organiser for it in others) >= most_open:
                raise Problem("too_many_tournaments", {"most": most_open})
            _insert(store, made, stored)

        made = Progress(secrets.token_hex(5), plan)
        made.follow(0, stored := list(map(dump, entries)))
        await self._people.store.run(write)
        self._people.topics.changed("tournaments", LISTS)
        return made.id

    async def get(self, tournament_id: str) -> Progress:
        if progress := self._known.get(tournament_id):
            await self._catch_up(progress)
            return progress
        plan, stored = await self._people.read(
            lambda it: (it.tournaments.plan(tournament_id), it.tournaments.journal(tournament_id))
        )
        if not plan:
            raise Problem("no_such_tournament")
        loaded = Progress(tournament_id, read_plan(plan))
        await self.compute(lambda: loaded.follow(0, stored))
        over = (it.id for it in self._known.values() if it.is_over)
        for old in [it for it in over if not self._changing[it].locked][:-KEPT_WHEN_OVER]:
            for kept in (self._known, self._rankings, self._changing, self._ranking):
                kept.pop(old, None)
        return self._known.setdefault(tournament_id, loaded)

    async def change(self, progress: Progress, decide: Callable[[], Awaitable[Change]]) -> None:
        """One at a time. If another process writes first, `decide` is asked again.

        Memory follows the commit, so nothing can be shown or told that a crash could take back.
        """
        async with self._changing[progress.id]:
            while True:
                await self._catch_up(progress)
                start, change = progress.length, await decide()
                if not (change.entries or change.also):
                    return
                if progress.length == start and await self._store(progress, change):
                    return

    def note_trouble(self, progress: Progress, trouble: Problem | None) -> None:
        """Why its tables cannot be made, which only the leading host finds out."""
        if str(trouble) != str(progress.trouble):
            progress.trouble = trouble
            self._troubles.put(progress.id, trouble.dump() if trouble else None)
            self._people.topics.changed("tournaments", progress.id)

    def trouble_of(self, progress: Progress) -> Problem | None:
        for dumped in self._troubles.elsewhere(progress.id).values():
            with suppress(ValueError):  # A refusal is in no catalogue.
                return Problem.load(dumped)
        return progress.trouble

    async def ranking(self, progress: Progress) -> Ranking:
        async with self._ranking[progress.id]:
            known, now, length = self._rankings.get(progress.id), self._people.now, progress.length
            behind = progress.summary.players // PLAYERS_PER_SECOND_BEHIND * bool(progress.in_play)
            if not known or (known.length != length and now - known.time >= behind):
                tournament = progress.tournament.snapshot()
                known = await self.compute(lambda: Ranking(standings(tournament), length, now))
                self._rankings[progress.id] = known
            return known

    async def places(self, progress: Progress, final: Tournament) -> Callable[[Store], None]:
        """What stores the places of those who played in it."""
        rows = [
            PlaceRow(each.player, progress.id, each.rank, each.points)
            for each in await self.compute(lambda: standings(final))
            if any(cell.kind in ("played", "walkover") for cell in each.cells)
        ]
        return lambda store: store.tournaments.replace_places(progress.id, rows)

    async def _catch_up(self, progress: Progress) -> None:
        start = progress.length
        stored = await self._people.read(lambda it: it.tournaments.journal(progress.id, start))
        self._follow(progress, start, stored)

    async def _store(self, progress: Progress, change: Change) -> bool:
        start, entries = progress.length, change.entries
        stored, summary = list(map(dump, entries)), progress.summary_after(entries)
        closings, following = _closings(progress, entries), None
        if any(isinstance(each, Started) for each in entries):
            plan = progress.plan.repeated(self._people.now)
            following = plan and Progress(secrets.token_hex(5), plan)

        def write(store: Store) -> bool:
            if not store.tournaments.append(progress.id, start, stored):
                return False
            store.tournaments.summarise(progress.id, *summary)
            for item in closings:
                store.outbox.post(item)
            if following:
                _insert(store, following, [])
            if change.also:
                change.also(store)
            return True

        if is_stored := await self._people.store.run(write):
            self._follow(progress, start, stored)
        return is_stored

    def _follow(self, progress: Progress, start: int, stored: Sequence[str]) -> None:
        before = progress.summary
        progress.follow(start, stored)
        if stored:
            lists = [LISTS] if progress.summary != before or progress.is_over else []
            self._people.topics.changed("tournaments", progress.id, *lists)


def read_plan(stored: str) -> Plan:
    return msgspec.json.decode(stored, type=Plan)


def closing(progress: Progress, key: str) -> Item:
    return Item(TOURNAMENT_TABLES, "close", key, progress.plan.parlor)


def _closings(progress: Progress, entries: Sequence[Entry]) -> list[Item]:
    """Of the tables whose games no longer count."""
    boards = [it.board for it in entries if isinstance(it, Ended) and not it.table]
    if any(isinstance(each, Cancelled) for each in entries):
        boards = list(progress.in_play)
    return [closing(progress, progress.key(it)) for it in boards if it in progress.in_play]


def _insert(store: Store, new: Progress, stored: Sequence[str]) -> None:
    row = TournamentRow(new.id, new.plan.organiser, *new.summary, 0)
    store.tournaments.add(row, dump(new.plan))
    store.tournaments.append(new.id, 0, stored)
