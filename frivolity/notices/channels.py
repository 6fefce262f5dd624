"""Each account's choice of where its notices go, and the means of sending to them."""

import hashlib
import secrets
from collections.abc import Awaitable, Callable, Collection
from typing import Any

from frivolity.config.notices import NoticeSettings, email_address
from frivolity.notices.chat import Chat
from frivolity.notices.errors import Undelivered
from frivolity.notices.mail import Mailer
from frivolity.notices.webhooks import Webhooks
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.values import Value
from frivolity.runtime.clock import date
from frivolity.service.limits import RateLimit
from frivolity.store.database import StoreError
from frivolity.store.notices import Channel, Medium
from frivolity.store.people import Kind, Person
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

HOUR = 3600
CONFIRM_SECONDS = 48 * HOUR
MESSAGES_PER_HOUR = 20
LINKS_PER_HOUR = 3
MEMBERS_PER_ADDRESS = 5


class Channels:
    """One for the host, so that a choice holds at every parlor. It refuses with a `Fault`."""

    def __init__(
        self,
        settings: NoticeSettings,
        site_url: str,
        store: Transactions[Store],
        reactor: Any,
        is_site_address: Callable[[str], bool],
    ) -> None:
        self.settings = settings
        self.site_url = site_url
        self.chat = Chat()
        self.mailer = Mailer(settings.smtp, reactor) if settings.smtp else None
        self.webhooks = Webhooks(settings.webhook_hosts, reactor)
        self.messages = RateLimit(reactor, MESSAGES_PER_HOUR, HOUR)
        """By account and medium. What has to wait goes out later, in one message."""
        self.screens: Callable[[str, Collection[str]], Awaitable[bool]] | None = None
        """On a host with a club, whether a challenge from these people is kept from an account."""
        self._links = RateLimit(reactor, LINKS_PER_HOUR, HOUR)
        self._store = store
        self._clock = reactor
        self._is_site_address = is_site_address

    @property
    def is_offered(self) -> bool:
        return bool(self.settings.xmpp or self.mailer or self.webhooks.hosts)

    def offered_to(self, account: str) -> list[Medium]:
        """Members have no XMPP client, and only they have a password with which to set an email."""
        is_ours = self._is_site_address(account)
        offers: dict[Medium, object] = {
            "xmpp": self.settings.xmpp and not is_ours,
            "email": self.mailer and is_ours,
            "webhook": self.webhooks.hosts,
        }
        return [medium for medium, is_offered in offers.items() if is_offered]

    async def describe(self, account: str) -> dict[str, Value]:
        chosen = await self._store.run(lambda store: store.notices.channels(account))
        email, webhook = chosen.get("email"), chosen.get("webhook")
        return {
            "offered": self.offered_to(account),
            "webhook_hosts": list(self.webhooks.hosts),
            "xmpp": "xmpp" in chosen,
            "webhook": webhook.address if webhook else "",
            "email": email.address if email else "",
            "email_confirmed": bool(email and not email.challenge),
            "email_notices": bool(email and email.is_on),
        }

    async def set_xmpp(self, account: str, is_on: bool) -> None:
        await self._set(account, "xmpp", account if is_on else "", str)

    async def set_webhook(self, account: str, url: str) -> None:
        await self._set(account, "webhook", url, self.webhooks.checked)

    def forget_if_deleted(self, person: Person) -> None:
        """The club tells of everyone again at each start, so a crash leaves no address behind."""

        def drop(store: Store) -> None:
            for medium in store.notices.channels(person.account):
                store.notices.drop(person.account, medium)

        if person.kind == Kind.DELETED:
            self._store.run(drop).addErrback(lambda failure: failure.trap(StoreError))

    # Email. An address gets nothing but the link that confirms it, until that has been used.

    async def set_email(self, account: str, typed: str, name: str) -> None:
        """An address takes the place of the last only once its link has been sent."""
        if not (address := self._checked(account, "email", typed, email_address)):
            await self._store.run(lambda store: store.notices.drop(account, "email"))
            return
        if not (self._links.allows(account) and self._links.allows(address.lower())):
            raise Fault(Code.WRONG_STATE, "Too many links have been sent. Try again in an hour.")
        token, answer = secrets.token_urlsafe(18), secrets.token_urlsafe(18)
        words = (
            f"The member {name} of {self.site_url} has given this address. If that is you, confirm"
            f" it within two days:\n\n{self.site_url}/mail/confirm/{token}/{answer}\n\n"
            "If not, you need do nothing."
        )
        try:
            await self._mail(address, "Confirm your address", words)
        except Undelivered as error:
            raise Fault(Code.NETWORK, f"The mail could not be sent: {error}.") from None
        asked = date(self._clock)
        channel = Channel(account, "email", address, False, token, _hashed(answer), asked)
        await self._store.run(lambda store: store.notices.keep(channel))

    async def confirm(self, token: str, answer: str, wants_notices: bool) -> bool:
        since = date(self._clock) - CONFIRM_SECONDS

        def confirm(store: Store) -> bool:
            found = store.notices.with_token(token)
            if not (found and found.challenge == _hashed(answer) and found.asked > since):
                return False
            store.notices.keep(found._replace(is_on=wants_notices, challenge=""))
            return True

        return await self._store.run(confirm)

    async def set_email_notices(self, account: str, is_on: bool) -> None:
        def switch(store: Store) -> None:
            found = store.notices.channels(account).get("email")
            if not found or found.challenge:
                raise Fault(Code.WRONG_STATE, "Confirm an email address first.")
            store.notices.keep(found._replace(is_on=is_on))

        await self._store.run(switch)

    async def unsubscribe(self, token: str) -> bool:
        """The address stays, for resetting a password."""

        def unsubscribe(store: Store) -> bool:
            if found := store.notices.with_token(token):
                store.notices.keep(found._replace(is_on=False))
            return bool(found)

        return await self._store.run(unsubscribe)

    async def may_reset(self, typed: str) -> list[Channel]:
        """The members who have confirmed that address, unless it has had too many links."""
        try:
            address = email_address(typed)
        except ValueError:
            return []
        found = await self._store.run(
            lambda s: s.notices.confirmed_at(address, MEMBERS_PER_ADDRESS)
        )
        return found if found and self._links.allows(f"reset {address.lower()}") else []

    async def mail_reset_link(self, channel: Channel, name: str, path: str) -> None:
        """Raises `Undelivered`."""
        words = (
            f"To choose a new password for the member {name}, open this link within two days:\n\n"
            f"{self.site_url}{path}\n\nIf you did not ask for it, you need do nothing."
        )
        await self._mail(channel.address, "Choose a new password", words)

    async def _mail(self, address: str, subject: str, words: str) -> None:
        if not self.mailer:
            raise Undelivered("no SMTP server is configured", is_final=True)
        await self.mailer.send(address, subject, words)

    async def _set(
        self, account: str, medium: Medium, typed: str, check: Callable[[str], str]
    ) -> None:
        if address := self._checked(account, medium, typed, check):
            await self._store.run(lambda s: s.notices.keep(Channel(account, medium, address)))
        else:
            await self._store.run(lambda store: store.notices.drop(account, medium))

    def _checked(
        self, account: str, medium: Medium, typed: str, check: Callable[[str], str]
    ) -> str:
        if not typed.strip():
            return ""
        if medium not in self.offered_to(account):
            raise Fault(Code.FORBIDDEN, f"This host does not send you notices by {medium}.")
        try:
            return check(typed)
        except ValueError as error:
            raise Fault(Code.ARGUMENT_VALUE, str(error)) from None


def _hashed(answer: str) -> str:
    return hashlib.sha256(answer.encode()).hexdigest()
