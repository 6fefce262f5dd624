"""Making the tables of a tournament's stored games, telling their players, and closing tables."""

from itertools import islice
from typing import Any

import msgspec
from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.interfaces import IReactorTime

from frivolity.client.player import Player
from frivolity.client.questions import ask_for
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.problems import Problem
from frivolity.protocol.table_spec import TOURNAMENT, Created, NamedSeat, Origin, TableSpec
from frivolity.runtime.scheduling import Loop, backoff
from frivolity.site.operations import problem_of
from frivolity.site.people import People
from frivolity.site.tournaments.journal import Board, Ended, Entry, Progress, Seated
from frivolity.site.tournaments.journals import Change, Journals, closing
from frivolity.site.tournaments.messages import TournamentGame
from frivolity.site.tournaments.organising import is_out, own_parlors
from frivolity.store.database import StoreError
from frivolity.store.delivery import Delivery
from frivolity.store.notices import Notice
from frivolity.store.outbox import TOURNAMENT_TABLES, Item
from frivolity.store.tables import Store
from frivolity.tournament.model import Result

AT_ONCE = 8
"""Others' moves wait behind the tables that are made in one turn of the reactor."""
PATIENCE = 30
LONGEST_RETRY = 5
NOTICE_SECONDS = 900
AT_ANY_DELAY = -86400
"""As the time at which a notice is due, so that it does not wait for `notices.delay`."""


class Seating(Loop):
    """A table's key names its board, so asking again after a crash gives the same table."""

    def __init__(
        self,
        people: People,
        journals: Journals,
        client: Player,
        clock: IReactorTime,
        progress: Progress,
    ) -> None:
        super().__init__("tournament tables", clock, self._seat, StoreError)
        self._people = people
        self._journals = journals
        self._client = client
        self._progress = progress
        self._refusals = 0

    def look_again(self) -> None:
        """After a refusal it keeps to its own time."""
        if not self._refusals:
            self.wake()

    async def _seat(self) -> float | None:
        progress = self._progress
        if not (boards := list(islice(progress.without_table, AT_ONCE))):
            self._refusals = 0
            self._journals.note_trouble(progress, None)
            return None
        asked = [Deferred.fromCoroutine(self._make(each)) for each in boards]
        outcomes: list[tuple[bool, Any]] = await DeferredList(asked, consumeErrors=True)
        if not self.running:
            return None
        await self._store([entry for is_made, entry in outcomes if is_made])
        if not (errors := [failure.value for is_made, failure in outcomes if not is_made]):
            self._refusals = 0
            return 0
        if not isinstance(error := errors[0], Problem | Fault | Refusal):
            raise error
        trouble = error if isinstance(error, Problem) else problem_of(error)
        self._journals.note_trouble(progress, trouble)
        self._refusals += 1
        return backoff(self._refusals, LONGEST_RETRY)

    async def _make(self, board: Board) -> Seated | Ended:
        people, progress, plan = self._people, self._progress, self._progress.plan
        seats = progress.seats(board)
        if out := [player for player in seats.values() if is_out(people, player)]:
            return Ended(board, Result(absent=out), time=people.now)
        spec = TableSpec(
            key=progress.key(board),
            seats=[NamedSeat(player, seat, agreed=True) for seat, player in seats.items()],
            terms=plan.terms,
            options=plan.options,
            starts_at_once=True,
            origin=Origin(TOURNAMENT, progress.id, exempt=True),
        )
        question = (
            _address(people, plan.parlor),
            "frivolity.create_table",
            msgspec.to_builtins(spec),
        )
        created = await ask_for(self._client, Created, *question, timeout=PATIENCE)
        return Seated(board, created.id, time=people.now)

    async def _store(self, made: list[Seated | Ended]) -> None:
        people, progress, plan = self._people, self._progress, self._progress.plan
        seated: list[tuple[str, str]] = []

        async def decide() -> Change:
            entries: list[Entry] = [it for it in made if it.board in progress.without_table]
            unwanted = [
                closing(progress, progress.key(each.board))
                for each in made
                if each.board not in progress.in_play and each.board not in progress.game_ids
            ]
            tables = (each for each in entries if isinstance(each, Seated))
            seated[:] = [
                (who, it.table) for it in tables for who in progress.game(it.board).players
            ]
            told = [(who, table, who in people.presence) for who, table in seated]

            def also(store: Store) -> None:
                for item in unwanted:
                    store.outbox.post(item)
                _notify(store, plan.parlor, told)

            return Change(entries, also if made else None)

        await self._journals.change(progress, decide)
        for player, table in seated:
            people.presence.tell(
                player, TournamentGame(progress.id, plan.name, table, plan.is_slow)
            )


class Closings(Delivery):
    def __init__(self, people: People, client: Player, clock: IReactorTime) -> None:
        super().__init__(TOURNAMENT_TABLES, people.store, clock, {"close": self._close})
        self._people = people
        self._client = client

    async def _close(self, item: Item) -> None:
        """A parlor that has been taken out of the configuration has no games to stop."""
        if parlor := own_parlors(self._people).get(item.detail):
            await self._client.ask(parlor.jid, "frivolity.close_table", item.subject)


def _address(people: People, parlor: str) -> str:
    if not (settings := own_parlors(people).get(parlor)):
        raise Problem("game_not_offered")
    return settings.jid


def _notify(store: Store, parlor: str, told: list[tuple[str, str, bool]]) -> None:
    """Whoever has a page open is only pushed to, since that page may be hidden."""
    expires = store.services().get(parlor, (False, 0))[1] + NOTICE_SECONDS
    notices = [
        Notice(table, who, "start", "", False, AT_ANY_DELAY, expires, is_here)
        for who, table, is_here in told
    ]
    store.notices.add(parlor, notices)
