"""Takes deleted members' names out of their tables' chat, as stored and as open pages show it."""

from collections.abc import Callable, Iterable
from functools import partial

from twisted.internet.interfaces import IReactorTime

from frivolity.runtime.background import Loop
from frivolity.site import mentions
from frivolity.site.people import People
from frivolity.site.table_session import TableSession
from frivolity.store.database import StoreError
from frivolity.store.people import Kind
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions


class NameEraser(Loop):
    def __init__(
        self,
        people: People,
        tables: Transactions[Store],
        sessions: Callable[[], Iterable[TableSession]],
        clock: IReactorTime,
    ) -> None:
        super().__init__("name erasure", clock, self._erase_all, StoreError)
        self._people = people
        self._tables = tables
        self._sessions = sessions
        people.on_change.append(lambda person: self.wake() if person.kind == Kind.DELETED else None)

    async def _erase_all(self) -> None:
        while self.running and (
            call := await self._people.read(lambda it: it.moderation.next_call(is_erasure=True))
        ):
            await self._erase(call[0], *call[2])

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
        await self._people.write(lambda store: store.moderation.drop_call(call_id))
