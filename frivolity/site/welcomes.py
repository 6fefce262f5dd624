"""Mailing each imported member a link to set a password."""

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.config.web import ClubSettings
from frivolity.notices.channels import Channels
from frivolity.notices.errors import Undelivered
from frivolity.runtime.scheduling import Loop
from frivolity.site.members import FIRST_LINK_SECONDS
from frivolity.site.people import People
from frivolity.store.database import StoreError
from frivolity.store.notices import Channel
from frivolity.store.outbox import WELCOMES
from frivolity.store.tables import Store

MAIL_PAUSE_SECONDS = 0.1
UNFINISHED_SECONDS = 60
"""Until it looks again behind an import that is not finished, which may be discarded."""

log = Logger()


class Welcomes(Loop):
    """Mails one at a time. Each link is made as it is sent, since none is stored in the clear."""

    def __init__(
        self, people: People, channels: Channels, club: ClubSettings, clock: IReactorTime
    ) -> None:
        expected = StoreError, Undelivered
        super().__init__("welcome mail", clock, self._send_next, *expected, rest=MAIL_PAUSE_SECONDS)
        self._people = people
        self._channels = channels
        self._club = club
        people.store.listen(WELCOMES, self.wake)

    async def _send_next(self) -> float | None:
        store = self._people.store
        waiting = await store.read(lambda it: it.outbox.waiting(WELCOMES, 1))
        if not (waiting and self._channels.mailer):
            return None
        (item,) = waiting
        if await store.read(lambda it: it.member_imports.is_hidden(item.subject)):
            return UNFINISHED_SECONDS

        def put_last(it: Store) -> None:
            it.outbox.drop(item)
            it.outbox.post(item, wakes=False)

        try:
            await self._send(item.subject)
        except Undelivered as error:
            log.warn("A new member's link was not sent: {why}", why=str(error))
            if not error.refusal:
                await store.run(put_last)
                if error.retry_after:
                    return error.retry_after
                raise
        await store.run(lambda it: it.outbox.drop(item))
        return MAIL_PAUSE_SECONDS

    async def _send(self, account: str) -> None:
        """Unless they have set a password meanwhile, left, or been banned."""
        store, now = self._people.store, self._people.now

        def prepare(it: Store) -> tuple[Channel, str, str] | None:
            it.locking_people()
            person, new = it.people.get(account), it.notices.channels(account).get("new_email")
            if not (person and new) or it.people.password_hash(account):
                return None
            if person.banned_until > now or person.joined + FIRST_LINK_SECONDS < now:
                return None
            return new, person.name, it.people.add_link(account, 1, now + FIRST_LINK_SECONDS)

        if prepared := await store.run(prepare):
            new, name, token = prepared
            try:
                await self._channels.mail_welcome(new, name, self._club, f"/reset#{token}")
            except Undelivered:
                await store.run(lambda it: it.people.use_link(token, now))
                raise
