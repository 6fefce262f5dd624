"""The site's own calls to the bookkeeper."""

from contextlib import suppress

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from frivolity.club.club import Club
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.runtime.pacing import Alarm
from frivolity.store.database import StoreError
from frivolity.web.answers import PATIENCE
from frivolity.xmpp.entity import Entity

FRESH_SECONDS = 2
RETRY_SECONDS = 2

log = Logger()


async def ask(asker: Entity, bookkeeper: str, method: str, *args: Value) -> Value:
    """`None` if there is no bookkeeper, or it gives no answer, or lacks our extensions."""
    try:
        return await asker.ask(bookkeeper, method, *args, timeout=PATIENCE) if bookkeeper else None
    except (Refusal, Fault):
        return None


class Books:
    def __init__(self, client: Entity, bookkeeper: str, club: Club) -> None:
        self._client = client
        self._bookkeeper = bookkeeper
        self._club = club
        self._clock = client.network.clock
        self._answers: dict[tuple[Value, ...], Value] = {}
        self._answers_since = 0.0
        self._next_send = Alarm(self._clock)
        self._was_refused = False

    def start(self) -> None:
        if self._bookkeeper and self._client.running:
            self._next_send.set(RETRY_SECONDS, lambda: Deferred.fromCoroutine(self._send_outbox()))

    def stop(self) -> None:
        self._next_send.cancel()

    async def shared(self, bookkeeper: str, method: str, *args: str | int) -> Value:
        """Like `ask`, for what is the same for all and is asked for by every open page."""
        if (now := self._clock.seconds()) - self._answers_since > FRESH_SECONDS:
            self._answers, self._answers_since = {}, now
        answers, key = self._answers, (bookkeeper, method, *args)
        if key not in answers:
            answers[key] = await ask(self._client, bookkeeper, method, *args)
        return answers[key]

    async def _send_outbox(self) -> None:
        """Voided games and deleted members, until the bookkeeper has taken each."""
        with suppress(StoreError, Refusal, Fault):
            while self._client.running and (
                call := await self._club.read(lambda store: store.moderation.next_call())
            ):
                await self._send(*call)
        self.start()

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
        await self._club.write(lambda store: store.moderation.drop_call(call_id))
