"""Keeping a host's share of the shards: taking what a lost host held, and making room for a new."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from frivolity.runtime.scheduling import Loop
from frivolity.store.database import StoreError
from frivolity.store.postgres.hosts import HOSTS, LEAD, Hosts, share
from frivolity.store.postgres.ownership import Ownership
from frivolity.store.postgres.peers import ClusterPeers
from frivolity.store.postgres.worker import SILENT, Worker
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

REVIEW_SECONDS = 0.5
HEAD_START_SECONDS = 3
"""When the database comes back, the other hosts have this long to connect again."""


class Lease(Loop):
    """Memory holds a shard only after its row says so, and lets go of it before."""

    def __init__(
        self,
        ownership: Ownership,
        worker: Worker,
        store: Transactions[Store],
        peers: ClusterPeers,
        reactor: Any,
    ) -> None:
        super().__init__("lease", reactor, self._review)
        self.load: Callable[[], int] = lambda: 0
        self.on_gain: Callable[[], object] = lambda: None
        self.release: Callable[[], Awaitable[object]]
        """Puts away whatever is in memory of shards that are no longer held."""
        self._ownership = ownership
        self._worker = worker
        self._store = store
        self._peers = peers
        self._clock = reactor
        self._seen = Hosts(ownership.reader, ownership.id)
        self._steady_from = 0.0
        store.listen(HOSTS, self.wake)

    async def drain(self) -> None:
        """Put every table away. The others take them once this host has closed its store."""
        self.stopService()
        await self._keep_only(LEAD)

    async def _review(self) -> float:
        try:
            await self._listen()
            await self._take_share()
        except StoreError as error:
            if str(error) != SILENT:  # That may be only a wait for a frozen host's lock.
                self._steady_from = self._clock.seconds() + HEAD_START_SECONDS
        return REVIEW_SECONDS

    async def _listen(self) -> None:
        notifications = self._peers.notifications
        if not notifications.is_up:
            subscribe = partial(notifications.subscribe, self._ownership.new_listener())
            connection = await self._worker.read(subscribe)
            notifications.use(connection)
            self._peers.greet()
            self._store.wake_all()
        self._peers.report_load(self.load())

    async def _take_share(self) -> None:
        peers, known, asked = self._peers, set(self._peers.heard), self._clock.seconds()
        rows = await self._store.read(lambda store: self._seen.rows())
        peers.drop(known - {each.id for each in rows})
        if (now := self._clock.seconds()) - asked > HEAD_START_SECONDS:
            self._steady_from = now + HEAD_START_SECONDS
        await self._keep_only(wanted := share(rows, peers.me))
        (held,) = (each.shards for each in rows if each.id == peers.me)
        has_dead = now >= self._steady_from and not all(each.is_alive for each in rows)
        if has_dead:
            with suppress(StoreError):
                await self._worker.read(self._seen.end_silent_sessions)
        if self.running and (has_dead or held != wanted):
            held = await self._store.run(partial(self._settle, peers.held, has_dead))
        if self.running and set(held) - set(peers.held):
            peers.hold(held)
            self.on_gain()

    def _settle(self, in_use: str, drops_the_dead: bool, store: Store) -> str:
        store.signals.add(HOSTS)
        return self._ownership.hosts.settle(in_use, drops_the_dead)

    async def _keep_only(self, wanted: str) -> None:
        if (kept := "".join(it for it in self._peers.held if it in wanted)) != self._peers.held:
            self._peers.hold(kept)
            await self.release()
