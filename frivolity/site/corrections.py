"""Telling the bookkeeper of voided games and deleted members, until it has taken each."""

from twisted.logger import Logger

from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.runtime.background import Loop
from frivolity.site.people import People
from frivolity.store.database import StoreError
from frivolity.xmpp.entity import Entity

RETRY_SECONDS = 2

log = Logger()


class Corrections(Loop):
    def __init__(self, client: Entity, bookkeeper: str, people: People) -> None:
        clock = client.network.clock
        super().__init__("corrections", clock, self._send_all, StoreError, Refusal, Fault)
        self._client = client
        self._bookkeeper = bookkeeper
        self._people = people
        self._was_refused = False

    async def _send_all(self) -> float | None:
        if not self._bookkeeper:
            return None
        while self.running and (
            call := await self._people.read(lambda store: store.moderation.next_call())
        ):
            await self._send(*call)
        return RETRY_SECONDS

    async def _send(self, call_id: int, method: str, args: list[str]) -> None:
        try:
            await self._client.ask(self._bookkeeper, method, *args)
        except Fault as fault:
            if fault.code == Code.FORBIDDEN and not self._was_refused:
                self._was_refused = True
                log.error(
                    "To void games and anonymise members, list {site} under the admins of {books}",
                    site=self._client.jid,
                    books=self._bookkeeper,
                )
            if fault.code not in (Code.ARGUMENT_VALUE, Code.UNKNOWN_METHOD):
                raise
        await self._people.write(lambda store: store.moderation.drop_call(call_id))
