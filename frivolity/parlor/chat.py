"""A table's chat, kept for whoever comes back."""

from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Refusal
from frivolity.protocol.values import Value, page, w3c
from frivolity.runtime.scheduling import date
from frivolity.store.database import StoreError
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.xmpp.room import Room

MAX_LINE = 1000


def stored_lines(store: Store, table_id: str) -> list[Value]:
    """As many of the latest as fit in an answer."""
    newest = [
        {"time": w3c(time), "jid": jid, "words": words, "after_news": after_news}
        for time, jid, words, after_news in store.seats.chat(table_id)[::-1]
    ]
    return page(newest)[::-1]


class Chat:
    def __init__(
        self, table_id: str, room: Room, store: Transactions[Store], clock: IReactorTime
    ) -> None:
        self._table_id = table_id
        self._room = room
        self._store = store
        self._clock = clock
        self._unstored = 0

    def keep(self, nick: str, words: str, after_news: int) -> str | None:
        """Returns who spoke. A line that cannot be stored has been heard all the same."""
        speakers = (jid for jid, each in self._room.occupants.items() if each.nick == nick)
        if speaker := next(speakers, None):
            line = self._table_id, date(self._clock), speaker, words[:MAX_LINE], after_news
            self._unstored += 1
            self._store.run(lambda store: store.seats.add_line(*line)).addBoth(self._settled)
        return speaker

    @rpc("frivolity.get_chat")
    async def get_chat(self, caller: str) -> list[Value]:
        if caller not in self._room.occupants:
            raise Refusal("volity.jid_not_present", caller)
        after_last_line = self._store.run if self._unstored else self._store.read
        return await after_last_line(lambda store: stored_lines(store, self._table_id))

    def _settled(self, failure: Failure | None) -> None:
        self._unstored -= 1
        if failure:
            failure.trap(StoreError)
