"""Adding the people on a list as members, and mailing each a link to set a password."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.config.basics import GUEST_PREFIX
from frivolity.config.host import Config
from frivolity.notices.channels import Channels
from frivolity.notices.errors import Undelivered
from frivolity.protocol.messages import Message, Request
from frivolity.protocol.problems import Problem
from frivolity.runtime.scheduling import Loop
from frivolity.site import member_lists, members, names
from frivolity.site.member_lists import BadRow, Row
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import People
from frivolity.store.database import StoreError
from frivolity.store.notices import Channel
from frivolity.store.outbox import WELCOMES, Item
from frivolity.store.tables import Store

ROWS_AT_ONCE = 50
"""Every move waits while a transaction writes, so a long list comes in parts."""
LINK_SECONDS = 14 * members.DAY
MAIL_PAUSE_SECONDS = 0.1

log = Logger()


class ImportMembers(Request):
    rows: Annotated[list[Row], Meta(max_length=ROWS_AT_ONCE)]
    only_check: bool = False


class Newcomer(Message):
    name: str
    link: str
    """It sets a password, once."""
    is_mailed: bool
    """Whether mail with such a link has been queued."""


class Imported(Message):
    added: list[Newcomer]
    existing: list[str]
    """The names that were members' already."""
    bad: list[BadRow]


@dataclass(eq=False)
class MemberImports:
    """It needs only the store, so the command has it too."""

    _people: People
    _config: Config

    @operation(Who.OPERATOR, Rate.LOOKUP)
    async def import_members(self, caller: Caller, request: ImportMembers) -> Imported:
        """Adds those who are not members yet, or nobody if a row is bad."""
        if not self._config.component:
            raise Problem("needs_component")
        rows, bad = [], []
        for row in request.rows:
            try:
                rows.append(member_lists.checked(row))
            except Problem as problem:
                bad.append(BadRow(row.line, row.name, str(problem)))

        def work(store: Store) -> Imported:
            new, existing = [], []
            for row in rows:
                if person := store.people.named(names.folded(row.name)):
                    existing.append(person.name)
                    continue
                try:
                    members.require_free_name(store, row.name)
                    new.append(row)
                except Problem as problem:
                    bad.append(BadRow(row.line, row.name, str(problem)))
            adds = not (bad or request.only_check)
            return Imported([self._add(store, row) for row in new if adds], existing, bad)

        return await (self._people.read(work) if request.only_check else self._people.write(work))

    def _add(self, store: Store, row: Row) -> Newcomer:
        config, now = self._config, self._people.now
        assert config.web and config.component
        account = members.add(store, GUEST_PREFIX, config.component.domain, row.name, now).account
        if is_mailed := bool(row.email and config.notices.smtp):
            token = secrets.token_urlsafe(18)
            store.notices.keep(Channel(account, "new_email", row.email, False, token, asked=now))
            store.outbox.post(Item(WELCOMES, "welcome", account))
        link = store.people.add_link(account, 1, now + LINK_SECONDS)
        return Newcomer(row.name, f"{config.web.site_url}/reset#{link}", is_mailed)


class Welcomes(Loop):
    """Mails one at a time. Each link is made as it is sent, since none is stored in the clear."""

    def __init__(self, people: People, channels: Channels, club: str, clock: IReactorTime) -> None:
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
            person, new = it.people.get(account), it.notices.channels(account).get("new_email")
            if not (person and new) or it.people.password_hash(account):
                return None
            if person.banned_until > now or person.joined + LINK_SECONDS < now:
                return None
            return new, person.name, it.people.add_link(account, 1, now + LINK_SECONDS)

        if prepared := await store.run(prepare):
            new, name, token = prepared
            try:
                await self._channels.mail_welcome(new, name, self._club, f"/reset#{token}")
            except Undelivered:
                await store.run(lambda it: it.people.use_link(token, now))
                raise
