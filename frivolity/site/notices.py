"""Where a player's notices go, and the links that come by email."""

from dataclasses import dataclass

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater
from twisted.logger import Logger

from frivolity.notices.channels import Channels, Choices
from frivolity.notices.errors import Undelivered
from frivolity.protocol.messages import Request
from frivolity.runtime import scheduling
from frivolity.site import members
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.passwords import Passwords
from frivolity.site.visitors import Feature
from frivolity.store.database import StoreError
from frivolity.store.notices import Channel
from frivolity.store.people import Kind
from frivolity.store.tables import Store

log = Logger()


class Switch(Request):
    is_on: bool


class Webhook(Request):
    url: str


class Email(Request):
    address: str


class SetEmail(Email):
    password: str
    """Since whoever has the address can change it."""


class MailLink(Request):
    token: str


class ConfirmEmail(MailLink):
    answer: str
    wants_notices: bool


@dataclass(eq=False)
class Notices(Feature):
    _passwords: Passwords
    _channels: Channels
    _clock: IReactorTime

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def notices(self, caller: Caller, request: Request) -> Choices:
        self._people.topics.watch(caller.connection, "notices")
        return await self._channels.describe(caller.account)

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def notify_by_xmpp(self, caller: Caller, request: Switch) -> None:
        await self._channels.set_xmpp(caller.account, request.is_on)

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def notify_by_webhook(self, caller: Caller, request: Webhook) -> None:
        await self._channels.set_webhook(caller.account, request.url)

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def notify_by_email(self, caller: Caller, request: Switch) -> None:
        await self._channels.set_email_notices(caller.account, request.is_on)

    @operation(Who.MEMBER, Rate.SIGN_IN)
    async def set_email(self, caller: Caller, request: SetEmail) -> None:
        """A link to reset the password stops working when its address is removed."""
        people, account, is_given = self._people, caller.account, bool(request.address.strip())
        self._limits.spend_on_guess(caller.address, account)

        def end_reset_links(store: Store, *_: object) -> None:
            if not is_given:
                store.people.drop_reset_links(account)

        await self._passwords.do(account, request.password, end_reset_links)
        if is_given:
            self._limits.spend(Rate.MAIL, caller.address)
        await self._channels.set_email(account, request.address, people.name(account))

    @operation(Who.ANYONE, Rate.REQUEST)
    async def confirm_email(self, caller: Caller, request: ConfirmEmail) -> bool:
        def end_reset_links(store: Store, account: str) -> None:
            """An imported member may confirm first, and then choose a password."""
            if store.people.password_hash(account):
                store.people.drop_reset_links(account)

        return await self._channels.confirm(
            request.token,
            request.answer,
            request.wants_notices,
            lambda account: self._people.write(lambda it: end_reset_links(it, account)),
        )

    @operation(Who.ANYONE, Rate.REQUEST)
    async def unsubscribe(self, caller: Caller, request: MailLink) -> bool:
        return await self._channels.unsubscribe(request.token)

    @operation(Who.ANYONE, Rate.SIGN_IN)
    def forgot_password(self, caller: Caller, request: Email) -> None:
        """Neither the answer nor its timing shows whether anyone has that address."""
        scheduling.start("reset links", self._mail_links(request.address))

    async def _mail_links(self, address: str) -> None:
        await deferLater(self._clock, 0)
        try:
            for channel in await self._channels.may_reset(address):
                await self._mail_link(channel)
        except (Undelivered, StoreError) as error:
            log.warn("A link to reset a password was not sent: {why}", why=str(error))

    async def _mail_link(self, channel: Channel) -> None:
        people, account, now = self._people, channel.account, self._people.now
        if people.person(account).kind == Kind.MEMBER and not people.is_banned(account):
            path = await people.write(lambda store: members.reset_path(store, account, now))
            await self._channels.mail_reset_link(channel, people.name(account), path)
