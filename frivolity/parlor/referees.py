"""Which of a parlor's tables are in memory: loading, waking, putting to sleep and deleting."""

import secrets
from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from twisted.internet.defer import (
    Deferred,
    DeferredList,
    DeferredLock,
    gatherResults,
    maybeDeferred,
    succeed,
)
from twisted.internet.task import Cooperator, SchedulerStopped, deferLater
from twisted.logger import Logger

from frivolity.parlor import creation, listing, sleep
from frivolity.parlor.commits import StoredTable
from frivolity.parlor.context import ParlorContext
from frivolity.parlor.deadlines import Deadlines
from frivolity.parlor.referee import Referee
from frivolity.protocol import jids
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import date
from frivolity.runtime.services import MultiService
from frivolity.store.database import StoreError
from frivolity.store.tables import Store, TableRow
from frivolity.table import events
from frivolity.xmpp.links import Network

RETRY_SECONDS = 1
SHARING_A_COMMIT = 20
"""Of the tables whose deadlines have passed. Live games wait while those are written."""
LONG_GAME_SECONDS, REST_SECONDS = 0.01, 0.004
"""A move takes several turns of the reactor, and must not wait for a long replay in each."""

log = Logger()


class Referees(MultiService):
    """Tables that were awake are loaded a few at a time, and at once when someone asks for one.

    Its coroutines raise `StoreError`.
    """

    def __init__(self, network: Network, context: ParlorContext) -> None:
        super().__init__()
        self.by_id: dict[str, Referee] = {}
        """In the order in which they came."""
        self.unloadable: dict[str, str] = {}
        """Why each does not load, by its id."""
        self.to_load: dict[str, None] = {}
        self.arriving = 0
        """How many are being created or woken."""
        self.new: set[str] = set()
        """Those that are stored, and so are in their players' lists, but await a first room."""
        self._network = network
        self._context = context
        self._parlor = jids.bare(context.settings.jid)
        self._store = context.commits.store
        self._holds = self._store.peers.holds
        self._listings = 0
        """While the ids of those to load are being read, any table may be one."""
        self._changing = DeferredLock()
        self._background = Cooperator(scheduler=partial(network.clock.callLater, 0))
        self._deadlines = Deadlines(
            self._parlor, self._store, network.clock, context.uptime, self._expire
        )
        self._deadlines.setServiceParent(self)

    @property
    def has_deadlines(self) -> bool:
        """Whether a clock runs at a sleeping table."""
        return not self._deadlines.is_empty

    def startService(self) -> None:
        super().startService()
        scheduling.start("table loading", self._load_all())

    def take_up(self) -> None:
        """This host has gained shards."""
        scheduling.start("table loading", self._load_all())
        self._deadlines.review()

    async def give_up(self) -> None:
        """Put away those of shards that this host no longer holds, as when it stops."""
        self.to_load = {each: None for each in self.to_load if self._holds(each)}
        self.unloadable = {each: why for each, why in self.unloadable.items() if self._holds(each)}
        async with self._changing:
            await self._context.commits.flush()
            gone = [self.by_id.pop(each) for each in list(self.by_id) if not self._holds(each)]
            stopped = [maybeDeferred(each.disownServiceParent) for each in gone]
            await self._context.commits.flush()
        await gatherResults(stopped)

    def follow_shift(self, seconds: float) -> None:
        """The parlor's uptime has been set. Only a slow table's time goes with it."""
        for referee in self.by_id.values():
            if not referee.table.terms.is_slow:
                referee.runner.scheduler.epoch += seconds
        self._deadlines.review()

    def stopService(self) -> Deferred[Any]:
        self._background.stop()
        return super().stopService()

    def add(self, stored: StoredTable) -> Referee:
        """It has yet to be started, with `setServiceParent`."""
        referee = self.by_id[stored.facts.id] = Referee(stored, self._network, self._context)
        return referee

    def lacks(self, table_id: str) -> bool:
        """Whether it may be added: it is this host's, and is not in memory."""
        return self._holds(table_id) and table_id not in self.by_id

    @contextmanager
    def place_held(self) -> Iterator[None]:
        """For a table that must wait for the store before it can be added."""
        self.arriving += 1
        try:
            yield
        finally:
            self.arriving -= 1

    async def find(self, table_id: str) -> Referee | None:
        """Its referee, if it is awake."""
        await self._load(table_id)
        if referee := self.by_id.get(table_id):
            referee.hurry()
        return referee

    async def wake(self, table_id: str) -> Referee | None:
        """Its referee, if there is such a table and it loads."""
        referee = self.by_id.get(table_id)
        if not (referee and referee.is_ready):
            with nullcontext() if referee else self.place_held():
                async with self._changing:
                    await self._wake(table_id)
        return await self.find(table_id)

    async def tell(self, table_id: str, event: events.Event) -> None:
        """Let an event happen at a table, which is woken only if it has something to do."""
        await self._load(table_id)
        async with self._changing:
            if table_id not in self.by_id and (stored := await self._read(table_id, True)):
                if not (turn := sleep.Turn(stored, event, self._context)).must_wake:
                    await turn.commit()
                    self._deadlines.review()
                    return
                await self._wake(table_id)
            if referee := self.by_id.get(table_id):
                referee.runner.happen(event)
                await self._context.commits.flush(referee.runner)

    async def release(self, table_id: str) -> None:
        """Delete a closed table, or else put it to sleep."""
        await self._context.commits.flush((referee := self.by_id[table_id]).runner)
        async with self._changing:
            if self.by_id.get(table_id) is not referee:
                return
            table, now = referee.table, self._context.uptime.seconds()
            if table.closed:
                when = date(self._network.clock)
                await self._store.run(lambda it: creation.delete_table(it, table_id, table, when))
            else:
                due, seeks = sleep.due(table, referee.runner.epoch, now), listing.is_seeking(table)
                await self._store.run(lambda store: store.put_to_sleep(table_id, due, seeks))
            del self.by_id[table_id]
        referee.disownServiceParent()
        self._deadlines.review()

    def row(self, store: Store, table_id: str) -> TableRow | None:
        row = store.table(table_id)
        return row if row and row.facts.parlor == self._parlor else None

    async def _load_all(self) -> None:
        self._listings += 1
        ids = filter(self._holds, await self._persistently(self._awake_ids) or ())
        self._listings -= 1
        self.to_load |= dict.fromkeys(each for each in ids if each not in self.by_id)
        with suppress(SchedulerStopped):
            await self._background.coiterate(self._loads())

    def _loads(self) -> Iterator[Deferred[Any]]:
        for table_id in list(self.to_load):
            yield Deferred.fromCoroutine(self._persistently(partial(self._load, table_id)))

    def _awake_ids(self) -> Deferred[list[str]]:
        return self._store.read(lambda store: store.awake_tables(self._parlor))

    async def _persistently(self, read: Callable[[], Any]) -> Any:
        while self.running:
            with suppress(StoreError):
                return await read()
            await deferLater(self._network.clock, RETRY_SECONDS)
        return None

    async def _load(self, table_id: str) -> None:
        if table_id not in self.to_load and (table_id in self.by_id or not self._listings):
            return
        async with self._changing:
            if table_id not in self.by_id:
                self._start(await self._read(table_id, is_asleep=False), was_asleep=False)
            self.to_load.pop(table_id, None)

    async def _wake(self, table_id: str) -> None:
        """It gets a new room, since the old may be someone else's, or barred by the server."""
        room = f"{table_id}.{secrets.token_hex(4)}@{self._context.settings.muc}"
        if table_id not in self.by_id and (stored := await self._read(table_id, is_asleep=True)):
            await self._store.run(lambda store: store.wake(table_id, room))
            stored.facts = stored.facts._replace(room=room)
            self._start(stored, was_asleep=True)

    async def _expire(self, table_ids: list[str]) -> None:
        """While one group of them is being stored, the next is played."""
        async with self._changing:
            turns = await self._play_some(left := deque(table_ids))
            while turns and self.running:
                storing = [self._commit_or_wake(*each) for each in turns]
                *_, turns = await _together(*storing, self._play_some(left))

    async def _play_some(self, left: deque[str]) -> list[tuple[str, sleep.Turn | None]]:
        """One in each turn of the reactor. It leaves the rest if anyone waits to wake a table."""
        turns: list[tuple[str, sleep.Turn | None]] = []
        clock, most = self._network.clock, SHARING_A_COMMIT if self._store.shares_commits else 1
        while left and len(turns) < most and self.running:
            if stored := await self._read(table_id := left.popleft(), is_asleep=True):
                began, turn = clock.seconds(), None
                with suppress(Exception):
                    turn = sleep.Turn(stored, events.Ticked(), self._context)
                turns.append((table_id, turn))
                if left:
                    took = clock.seconds() - began
                    await deferLater(clock, REST_SECONDS if took > LONG_GAME_SECONDS else 0)
            if self._changing.waiting:
                left.clear()
        return turns

    async def _commit_or_wake(self, table_id: str, turn: sleep.Turn | None) -> None:
        """Waking a table that has failed reports the failure, and takes it off the index."""
        try:
            if turn and not turn.must_wake:
                await turn.commit()
                return
        except StoreError:
            raise
        except Exception:
            pass
        await self._wake(table_id)

    def _read(self, table_id: str, is_asleep: bool) -> Deferred[StoredTable | None]:
        def read(store: Store) -> StoredTable | None:
            row = self.row(store, table_id)
            return StoredTable(store, row) if row and row.is_asleep == is_asleep else None

        return self._store.read(read) if self._holds(table_id) else succeed(None)

    def _start(self, stored: StoredTable | None, was_asleep: bool) -> None:
        if not (stored and self.running and self.lacks(stored.facts.id)):
            return
        try:
            referee = self.add(stored)
        except Exception as error:
            self.unloadable[stored.facts.id] = f"It does not load: {error}"
            log.failure("Table {id} stays in the store, but does not load", id=stored.facts.id)
        else:
            referee.runner.was_asleep = was_asleep
            referee.setServiceParent(self)


async def _together(*work: Coroutine[Any, Any, Any]) -> list[Any]:
    """It raises the first failure, but only once all have ended."""
    outcomes = await DeferredList(map(Deferred.fromCoroutine, work), consumeErrors=True)
    return [result if is_done else result.raiseException() for is_done, result in outcomes]
