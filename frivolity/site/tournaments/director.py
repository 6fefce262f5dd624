"""Moving tournaments on: starts, results, deadlines, rounds and endings."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from twisted.internet.interfaces import IReactorTime

from frivolity.client.player import Player
from frivolity.runtime.scheduling import Loop
from frivolity.runtime.services import MultiService
from frivolity.site.dutch import pair_dutch
from frivolity.site.people import People
from frivolity.site.tournaments import results
from frivolity.site.tournaments.journal import (
    Ended,
    Entry,
    Finished,
    Paired,
    Progress,
    Started,
    Withdrew,
)
from frivolity.site.tournaments.journals import Change, Journals
from frivolity.site.tournaments.organising import is_out
from frivolity.site.tournaments.seating import Closings, Seating
from frivolity.store.database import StoreError
from frivolity.store.outbox import TOURNAMENT_RESULTS, Item
from frivolity.store.people import Person
from frivolity.store.tables import Store
from frivolity.store.tournaments import TOURNAMENTS
from frivolity.tournament import changes
from frivolity.tournament.model import Over
from frivolity.tournament.pairing import next_step

REST_SECONDS = 0.05
AT_ONCE = 100
"""The results in one commit."""
LEAST_WAIT, LONGEST_WAIT = 1, 60
"""A parlor's uptime is stored only now and then, and the calendar can be set."""
ARENA_PLAYERS_PER_SECOND = 1000
"""An arena of so many is paired at most once a second, and a larger one less often."""


class Directors(MultiService):
    """A director for each tournament that is not over, and the results that wait for each."""

    def __init__(
        self, people: People, journals: Journals, client: Player, clock: IReactorTime
    ) -> None:
        super().__init__()
        self._people = people
        self._journals = journals
        self._make = partial(Director, people, journals, client, clock)
        self._by_id: dict[str, Director] = {}
        loop = Loop("tournaments", clock, self._review, StoreError, rest=REST_SECONDS)
        loop.setServiceParent(self)
        Closings(people, client, clock).setServiceParent(self)
        for signal in (TOURNAMENTS, TOURNAMENT_RESULTS):
            people.store.listen(signal, loop.wake)
        people.on_change.append(self._person_changed)

    async def _review(self) -> None:
        rows, items = await self._people.read(
            lambda it: (it.tournaments.open(), it.outbox.waiting(TOURNAMENT_RESULTS))
        )
        waiting = defaultdict(list)
        for item in items:
            waiting[item.detail].append(item)
        for over in self._by_id.keys() - {row.id for row in rows}:
            self._by_id.pop(over).disownServiceParent()
            await self._journals.get(over)
        for row in rows:
            if row.id not in self._by_id:
                director = self._make(await self._journals.get(row.id))
                self._by_id[row.id] = director
                director.setServiceParent(self)
            self._by_id[row.id].hear(row.journal_length, waiting.pop(row.id, []))
        if unwanted := [item for each in waiting.values() for item in each]:
            await self._people.store.run(partial(_drop, unwanted))

    def _person_changed(self, person: Person) -> None:
        if is_out(self._people, person.account):
            for director in self._by_id.values():
                director.review_entrants()


class Director(MultiService):
    """Each step decides from the stored journal alone, so a restart needs no recovery."""

    def __init__(
        self,
        people: People,
        journals: Journals,
        client: Player,
        clock: IReactorTime,
        progress: Progress,
    ) -> None:
        super().__init__()
        self._people = people
        self._journals = journals
        self._progress = progress
        self._waiting: list[Item] = []
        self._heard = self._reviews_done = -1
        self._reviews_asked = 0
        self._asked_with: tuple[int, bool, bool] | None = None
        """How things stood when the format last had no round to give."""
        self._next_pairing = self._began = 0.0
        self._loop = Loop("tournament director", clock, self._step, StoreError, rest=REST_SECONDS)
        self._seating = Seating(people, journals, client, clock, progress)
        for child in (self._loop, self._seating):
            child.setServiceParent(self)

    def hear(self, journal_length: int, waiting: list[Item]) -> None:
        self._waiting = waiting
        if waiting or journal_length != self._heard:
            self._heard = journal_length
            self._loop.wake()

    def review_entrants(self) -> None:
        self._reviews_asked += 1
        self._loop.wake()

    async def _step(self) -> float | None:
        progress, reviews, self._began = self._progress, self._reviews_asked, self._people.now
        for decide in (self._results, self._withdrawals, self._start, self._overdue, self._round):
            if progress.is_over or not self.running:
                return None
            await self._journals.change(progress, decide)
        self._reviews_done = reviews
        if progress.without_table:
            self._seating.look_again()
        return await self._wait()

    async def _results(self) -> Change:
        progress, items, now = self._progress, self._waiting[:AT_ONCE], self._people.now
        if not items:
            return Change([])
        found = await self._people.read(lambda it: [results.find(it, each) for each in items])
        entries: dict[object, Ended] = {}
        for outcome in filter(None, found):
            board = progress.board_with(outcome.key)
            if board and board in progress.in_play and outcome.parlor == progress.plan.parlor:
                result = results.result_of(outcome, progress.plan.settings, progress.seats(board))
                ended = Ended(board, result, outcome.table_id, outcome.game_id, time=now)
                entries.setdefault(board, ended)
        return Change(list(entries.values()), partial(_drop, items))

    async def _withdrawals(self) -> Change:
        """Of the banned and the deleted."""
        people, progress = self._people, self._progress
        if self._reviews_done == self._reviews_asked or progress.is_over:
            return Change([])
        playing = filter(progress.is_playing, progress.tournament.entrants)
        return Change([Withdrew(it, time=people.now) for it in playing if is_out(people, it)])

    async def _start(self) -> Change:
        progress, now = self._progress, self._people.now
        is_due = progress.state == "coming" and progress.plan.starts and progress.plan.starts <= now
        return Change([Started(time=now)] if is_due else [])

    async def _overdue(self) -> Change:
        """Whatever holds a game up, it is settled at its deadline or on the last day."""
        progress, now = self._progress, self._people.now
        if not progress.in_play or self._waiting:
            return Change([])
        uptime, last_day = await self._uptime(), progress.plan.last_day
        entries: list[Entry] = []
        for board, deadline in progress.in_play.items():
            if deadline > uptime and not (last_day and last_day <= now):
                break
            result = changes.unfinished_result(progress.plan.settings, progress.game(board))
            entries.append(Ended(board, result, time=now))
        return Change(entries)

    async def _round(self) -> Change:
        progress, now = self._progress, self._people.now
        settings, is_resting = progress.plan.settings, now < progress.break_ends
        is_time_up = bool(progress.ends and progress.ends <= now)
        situation = progress.length, is_time_up, is_resting
        has_one_round_at_a_time = settings.format in ("swiss", "knockout")
        if (
            progress.state != "running"
            or situation == self._asked_with
            or now < self._next_pairing
            or (progress.in_play and (has_one_round_at_a_time or is_time_up))
        ):
            return Change([])
        if settings.format == "arena":
            self._next_pairing = now + progress.summary.players / ARENA_PLAYERS_PER_SECOND
        tournament = progress.tournament.snapshot()
        step = await self._journals.compute(lambda: next_step(tournament, pair_dutch, is_time_up))
        if isinstance(step, Over):
            places = await self._journals.places(progress, tournament)
            return Change([Finished(step.reason, time=self._people.now)], places)
        if not step or is_resting:
            self._asked_with = situation
            return Change([])
        return Change([Paired(step, await self._uptime(), time=self._people.now)])

    async def _wait(self) -> float:
        progress, now = self._progress, self._people.now
        times = [progress.ends, progress.plan.last_day, progress.break_ends, self._next_pairing]
        waits = [each - now for each in (*times, progress.plan.starts) if each]
        if deadline := next(iter(progress.in_play.values()), None):
            waits.append(max(deadline - await self._uptime(), LEAST_WAIT))
        # One that passed during this step may not have been acted on.
        return min([LONGEST_WAIT, *(max(each, 0) for each in waits if each > self._began - now)])

    async def _uptime(self) -> float:
        services = await self._people.read(lambda store: store.services())
        return services.get(self._progress.plan.parlor, (False, 0))[1]


def _drop(items: Sequence[Item], store: Store) -> None:
    for item in items:
        store.outbox.drop(item)
