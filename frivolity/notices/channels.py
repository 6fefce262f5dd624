"""Each account's choice of where its notices go, and the means of sending to them."""

import hashlib
import secrets
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import Any, TypeVar

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from frivolity.config.notices import NoticeSettings, email_address
from frivolity.config.web import ClubSettings
from frivolity.i18n import ENGLISH, Words, choose_language
from frivolity.notices.chat import Chat
from frivolity.notices.errors import Undelivered
from frivolity.notices.letterhead import Letterhead
from frivolity.notices.mail import Mailer
from frivolity.notices.push import Push
from frivolity.notices.webhooks import Webhooks
from frivolity.protocol.errors import Fault
from frivolity.protocol.messages import Message
from frivolity.runtime.languages import read_ahead
from frivolity.runtime.limits import RateLimit
from frivolity.runtime.scheduling import Alarm, date
from frivolity.store.database import StoreError
from frivolity.store.notices import Channel, Medium
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

HOUR = 3600
CONFIRM_SECONDS = 48 * HOUR
MESSAGES_PER_HOUR = 20
LINKS_PER_HOUR = 3
MEMBERS_PER_ADDRESS = 5
VERDICT_SECONDS = 5
"""How long a member waits to hear whether the server takes a link. The mail may take longer."""

T = TypeVar("T")

log = Logger()


class Choices(Message):
    offered: list[Medium]
    webhook_hosts: list[str]
    xmpp: bool
    webhook: str
    email: str
    email_confirmed: bool
    email_notices: bool
    new_email: str
    troubles: dict[str, str]
    push_endpoints: list[str]


class Channels:
    """One for the host, so that a choice holds at every parlor. It refuses with a `Fault`."""

    def __init__(
        self,
        settings: NoticeSettings,
        site_url: str,
        store: Transactions[Store],
        reactor: Any,
        is_site_address: Callable[[str], bool],
        club: ClubSettings | None = None,
    ) -> None:
        self.settings = settings
        self.site_url = site_url
        self.language = ENGLISH
        """The site's, for those who have chosen none."""
        self.chat = Chat()
        letterhead = Letterhead(club, site_url) if club else None
        self.mailer = Mailer(settings.smtp, reactor, letterhead) if settings.smtp else None
        self.webhooks = Webhooks(settings.webhook_hosts, reactor)
        self.push = Push(settings.push_hosts if club else (), site_url, store, reactor)
        self.messages = RateLimit(reactor, MESSAGES_PER_HOUR, HOUR)
        """By account and medium. What has to wait goes out later, in one message."""
        self.screens: Callable[[str, Collection[str]], Awaitable[bool]] | None = None
        """On a host with a club, whether a challenge from these people is kept from an account."""
        self.on_change: Callable[[], object] = lambda: None
        """Told when someone's choices, or the troubles with them, may have changed."""
        self.senders: list[Any] = []
        """The running `Sender` of each parlor, so that they can share a message."""
        self._links = RateLimit(reactor, LINKS_PER_HOUR, HOUR)
        store.peers.share_limit("messages", self.messages)
        store.peers.share_limit("mailed links", self._links)
        self._store = store
        self._clock = reactor
        self._is_site_address = is_site_address

    @property
    def is_offered(self) -> bool:
        """Whether any medium but push is."""
        return bool(self.settings.xmpp or self.mailer or self.webhooks.hosts)

    def offered_to(self, account: str) -> list[Medium]:
        """Members have no XMPP client, and only they have a password with which to set an email."""
        is_ours = self._is_site_address(account)
        offers: dict[Medium, object] = {
            "xmpp": self.settings.xmpp and not is_ours,
            "email": self.mailer and is_ours,
            "webhook": self.webhooks.hosts,
            "push": self.push.is_offered and is_ours,
        }
        return [medium for medium, is_offered in offers.items() if is_offered]

    async def words_for(self, account: str) -> Words:
        person = await self._store.read(lambda store: store.people.get(account))
        words = Words(choose_language(person and person.language, self.language))
        await read_ahead(words.language)
        return words

    async def describe(self, account: str) -> Choices:
        chosen = await self._store.read(lambda store: store.notices.channels(account))
        devices = await self._store.read(lambda store: store.devices.of(account))
        email, new, webhook = chosen.get("email"), chosen.get("new_email"), chosen.get("webhook")
        troubles: dict[str, str] = {name: x.trouble for name, x in chosen.items() if x.trouble}
        if new and new.asked <= date(self._clock) - CONFIRM_SECONDS:
            troubles["new_email"] = "expired"
        return Choices(
            offered=self.offered_to(account),
            webhook_hosts=list(self.webhooks.hosts),
            xmpp="xmpp" in chosen,
            webhook=webhook.address if webhook else "",
            email=email.address if email else new.address if new else "",
            email_confirmed=bool(email),
            email_notices=bool(email and email.is_on),
            new_email=new.address if new else "",
            troubles=troubles,
            push_endpoints=[each.url for each in devices],
        )

    async def set_xmpp(self, account: str, is_on: bool) -> None:
        await self._set(account, "xmpp", account if is_on else "", str)

    async def set_webhook(self, account: str, url: str) -> None:
        await self._set(account, "webhook", url, self.webhooks.checked)

    # Email. An address gets nothing but the link that confirms it, until that has been used.

    async def set_email(self, account: str, typed: str, name: str) -> None:
        """The confirmed address stays until the new one is. Giving it again drops the new one."""
        address, now = self._checked(account, "email", typed, email_address), date(self._clock)

        def is_settled(store: Store) -> bool:
            working = store.notices.channels(account).get("email")
            if address and not (working and working.address == address):
                return False
            store.notices.drop(account, "new_email")
            if not address:
                store.notices.drop(account, "email")
            return True

        if await self._write(is_settled):
            return
        token, answer = secrets.token_urlsafe(18), secrets.token_urlsafe(18)
        new = Channel(account, "new_email", address, False, token, _hashed(answer), now)
        words = await self.words_for(account)
        subject = words.t("Confirm your address")
        text = words.t(
            "The member {name} of {site} has given this address. If that is you, confirm it within"
            " two days:\n\n{link}\n\nIf not, you need do nothing.",
            name=name,
            site=self.site_url,
            link=f"{self.site_url}/mail/confirm/{token}/{answer}",
        )
        if not all(self._links.allows(key, cost=0) for key in (account, address.lower())):
            raise Fault.of("too_many_links")
        verdict: Deferred[None] = Deferred()
        self._charge_for_link(new, 1)
        patience = Alarm(self._clock)
        patience.set(VERDICT_SECONDS, lambda: verdict.callback(None))
        asking = Deferred.fromCoroutine(self._ask_to_confirm(new, subject, text, patience))
        asking.addBoth(lambda outcome: outcome if verdict.called else verdict.callback(outcome))
        try:
            await verdict
        finally:
            patience.cancel()

    async def _ask_to_confirm(self, new: Channel, subject: str, text: str, patience: Alarm) -> None:
        """A failure is raised while the member waits for it, and after that stored for them."""

        def swap(store: Store) -> Channel | None:
            earlier = store.notices.channels(new.account).get("new_email")
            store.notices.keep(new)
            return earlier

        def put(channel: Channel | None, store: Store) -> None:
            if store.notices.with_token("new_email", new.token):
                store.notices.drop(new.account, "new_email")
                if channel:
                    store.notices.keep(channel)

        try:
            earlier = await self._write(swap)
            await self._mail(new.address, subject, text)
        except StoreError:
            self._charge_for_link(new, -1)
            raise
        except Undelivered as error:
            log.warn("A link to confirm an address was not sent: {why}", why=str(error))
            self._charge_for_link(new, -1)
            if not patience.is_set:
                failed = new._replace(trouble=error.refusal or "unsent")
                await self._write(partial(put, failed))
                return
            patience.cancel()
            await self._write(partial(put, earlier))
            if error.refusal == "address":
                raise Fault.of("email_refused") from None
            raise Fault.of("mail_unsent") from None

    def _charge_for_link(self, new: Channel, cost: int) -> None:
        for key in (new.account, new.address.lower()):
            self._links.charge(key, cost)

    async def confirm(
        self,
        token: str,
        answer: str,
        wants_notices: bool,
        end_reset_links: Callable[[str], Awaitable[object]],
    ) -> bool:
        """A link to reset the password that went to the last address stops working first."""
        now = date(self._clock)

        def find(store: Store) -> Channel | None:
            new = store.notices.with_token("new_email", token)
            is_right = new and new.challenge == _hashed(answer)
            return new if new and is_right and new.asked > now - CONFIRM_SECONDS else None

        def confirm(store: Store) -> bool:
            if new := find(store):
                store.notices.confirm(new, wants_notices, now)
            return bool(new)

        if not (found := await self._store.read(find)):
            return False
        await end_reset_links(found.account)
        return await self._write(confirm)

    async def set_email_notices(self, account: str, is_on: bool) -> None:
        now = date(self._clock)

        def switch(store: Store) -> None:
            if not (found := store.notices.channels(account).get("email")):
                raise Fault.of("email_unconfirmed")
            store.notices.choose(found._replace(is_on=is_on), now)

        await self._write(switch)

    async def unsubscribe(self, token: str) -> bool:
        """The address stays, for resetting a password."""

        def unsubscribe(store: Store) -> bool:
            if found := store.notices.with_token("email", token):
                store.notices.keep(found._replace(is_on=False))
            return bool(found)

        return await self._write(unsubscribe)

    async def may_reset(self, typed: str) -> list[Channel]:
        """The members who have confirmed that address, unless it has had too many links."""
        try:
            address = email_address(typed)
        except ValueError:
            return []
        found = await self._store.read(
            lambda s: s.notices.confirmed_at(address, MEMBERS_PER_ADDRESS)
        )
        return found if found and self._links.allows(f"reset {address.lower()}") else []

    async def mail_reset_link(self, channel: Channel, name: str, path: str) -> None:
        """Raises `Undelivered`."""
        words = await self.words_for(channel.account)
        text = words.t(
            "To choose a new password for the member {name}, open this link within two days:\n\n"
            "{link}\n\nIf you did not ask for it, you need do nothing.",
            name=name,
            link=f"{self.site_url}{path}",
        )
        try:
            await self._mail(channel.address, words.t("Choose a new password"), text)
        except Undelivered:
            self._links.charge(f"reset {channel.address.lower()}", -1)
            raise

    async def mail_welcome(self, new: Channel, name: str, club: ClubSettings, path: str) -> None:
        """To the address that came with an imported member. Raises `Undelivered`."""
        answer = secrets.token_urlsafe(18)
        asked = new._replace(challenge=_hashed(answer), asked=date(self._clock))

        def ask(store: Store) -> None:
            if store.notices.with_token("new_email", new.token):
                store.notices.keep(asked)

        words = await self.words_for(new.account)
        text = words.t(
            "{club} has made you a member, with the name {name}. First choose your password,"
            " within two weeks:\n\n{password_link}\n\n"
            "After that, to hear of your games or reset your password by mail, confirm this"
            " address within two days:\n\n{address_link}\n\n"
            "If this is not meant for you, you need do nothing.",
            club=club.name,
            name=name,
            password_link=f"{self.site_url}{path}",
            address_link=f"{self.site_url}/mail/confirm/{new.token}/{answer}",
        )
        await self._write(ask)
        subject = words.t("Choose your password")
        await self._mail(new.address, subject, f"{club.welcome}\n\n{text}".strip())

    async def _write(self, work: Callable[[Store], T]) -> T:
        result = await self._store.run(lambda store: work(store.locking_people()))
        self.on_change()
        return result

    async def _mail(self, address: str, subject: str, words: str) -> None:
        if not self.mailer:
            raise Undelivered("no SMTP server is configured")
        await self.mailer.send(address, subject, words)

    async def _set(
        self, account: str, medium: Medium, typed: str, check: Callable[[str], str]
    ) -> None:
        if address := self._checked(account, medium, typed, check):
            channel, now = Channel(account, medium, address), date(self._clock)
            await self._write(lambda store: store.notices.choose(channel, now))
        else:
            await self._write(lambda store: store.notices.drop(account, medium))

    def _checked(
        self, account: str, medium: Medium, typed: str, check: Callable[[str], str]
    ) -> str:
        if not typed.strip():
            return ""
        if medium not in self.offered_to(account):
            raise Fault.of("medium_not_offered", medium=medium)
        try:
            return check(typed)
        except ValueError as error:
            raise Fault.of("bad_address", error=str(error)) from None


def _hashed(answer: str) -> str:
    return hashlib.sha256(answer.encode()).hexdigest()
