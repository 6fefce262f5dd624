"""Takes deleted members' names out of their tables' chat, as stored and as open pages show it."""

from collections.abc import Callable, Iterable
from functools import partial

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from frivolity.club import mentions
from frivolity.club.club import Club
from frivolity.runtime.pacing import Alarm
from frivolity.store.database import StoreError
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.web.table_session import TableSession

RETRY_SECONDS = 2


class NameEraser:
    def __init__(
        self,
        club: Club,
        tables: Transactions[Store],
        sessions: Callable[[], Iterable[TableSession]],
        clock: IReactorTime,
    ) -> None:
        self._club = club
        self._tables = tables
        self._sessions = sessions
        self._alarm = Alarm(clock)
        self._is_stopped = False

    def wake(self, seconds: float = 0) -> None:
        if not self._is_stopped:
            self._alarm.set(seconds, lambda: Deferred.fromCoroutine(self._erase_all()))

    def stop(self) -> None:
        self._is_stopped = True
        self._alarm.cancel()

    async def _erase_all(self) -> None:
        try:
            while not self._is_stopped and (
                call := await self._club.read(lambda it: it.moderation.next_call(is_erasure=True))
            ):
                await self._erase(call[0], *call[2])
        except StoreError:
            self.wake(RETRY_SECONDS)

    async def _erase(self, call_id: int, account: str, digest: str) -> None:
        reword = partial(mentions.without, digest)

        def erase(store: Store) -> set[str]:
            lines = store.seats.lines_near(account)
            for table_id, number, words in lines:
                if (reworded := reword(words)) != words:
                    store.seats.reword(table_id, number, reworded)
            return {line[0] for line in lines}

        table_ids = await self._tables.run(erase)
        for session in self._sessions():
            if session.id in table_ids or account in session.named:
                session.erase_name(account, reword)
        await self._club.write(lambda store: store.moderation.drop_call(call_id))
