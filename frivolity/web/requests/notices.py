"""Requests about where a player's notices go, and for a link to reset a password."""

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from frivolity.club import members
from frivolity.club.errors import Denied
from frivolity.notices.errors import Undelivered
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.values import Value
from frivolity.store.club import ClubStore
from frivolity.store.database import StoreError
from frivolity.store.notices import Channel
from frivolity.store.people import Kind
from frivolity.web.gateway import Gateway
from frivolity.web.tab import Tab

log = Logger()


@rpc("notices")
async def notices(gateway: Gateway, tab: Tab) -> Value:
    return await gateway.channels.describe(_account(gateway, tab))


@rpc("notify_by_xmpp")
async def notify_by_xmpp(gateway: Gateway, tab: Tab, is_on: bool) -> None:
    await gateway.channels.set_xmpp(_account(gateway, tab), is_on)


@rpc("notify_by_webhook")
async def notify_by_webhook(gateway: Gateway, tab: Tab, url: str) -> None:
    await gateway.channels.set_webhook(_account(gateway, tab), url)


@rpc("notify_by_email")
async def notify_by_email(gateway: Gateway, tab: Tab, is_on: bool) -> None:
    await gateway.channels.set_email_notices(_account(gateway, tab), is_on)


@rpc("set_email")
async def set_email(gateway: Gateway, tab: Tab, address: str, password: str) -> None:
    """It takes the password, since whoever has the address can change that.

    A link to do so stops working when the address that it went to is removed.
    """
    club, account = gateway.club, _account(gateway, tab)
    gateway.limits.sign_ins.spend(tab.address)
    gateway.limits.spend_on_guess(tab.address, account)

    def end_reset_links(store: ClubStore, *_: object) -> None:
        if not address.strip():
            store.people.drop_reset_links(account)

    await club.with_password(account, password, end_reset_links)
    if address.strip():
        gateway.limits.mails.spend(tab.address)
    await gateway.channels.set_email(account, address, gateway.names.of(account))
    gateway.channels.forget_if_deleted(club.person(account))  # It may have been, meanwhile.


@rpc("forgot_password")
def forgot_password(gateway: Gateway, tab: Tab, address: str) -> None:
    """Neither the answer nor its timing shows whether anyone has that address."""
    gateway.limits.sign_ins.spend(tab.address)
    gateway.clock.callLater(0, lambda: Deferred.fromCoroutine(_mail_links(gateway, address)))


async def _mail_links(gateway: Gateway, address: str) -> None:
    try:
        for channel in await gateway.channels.may_reset(address):
            await _mail_link(gateway, channel)
    except (Undelivered, StoreError) as error:
        log.warn("A link to reset a password was not sent: {why}", why=str(error))


async def _mail_link(gateway: Gateway, channel: Channel) -> None:
    club, account, now = gateway.club, channel.account, gateway.club.now
    if club.person(account).kind == Kind.MEMBER and not club.is_banned(account):
        path = await club.write(lambda store: members.reset_path(store, account, now))
        await gateway.channels.mail_reset_link(channel, gateway.names.of(account), path)


def _account(gateway: Gateway, tab: Tab) -> str:
    if gateway.names.is_guest(tab.visitor.jid):
        raise Denied("Join or sign in to get notices.")
    gateway.limits.lookups.spend(tab.address)
    return jids.bare(tab.visitor.jid)
