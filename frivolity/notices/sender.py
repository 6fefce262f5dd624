"""Sending one parlor's notices from the outbox, again and again until they are out of date."""

from collections.abc import Callable, Coroutine
from typing import Any

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from frivolity.config.parlor import ParlorSettings
from frivolity.game.ruleset import load_ruleset
from frivolity.notices import wording
from frivolity.notices.channels import Channels
from frivolity.notices.errors import Undelivered
from frivolity.protocol import jids
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service
from frivolity.store.database import StoreError
from frivolity.store.notices import Channel, Medium, Notice, Queued
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.xmpp.entity import Entity

POLL_SECONDS = 1
AT_ONCE = 20
FIRST_RETRY = 5
LONGEST_RETRY = 3600

log = Logger()


class Sender(Service):
    """All that is due for one account goes in one message.

    The next try is stored before each, so a store that cannot be written sends nothing twice.
    """

    def __init__(
        self,
        parlor: Entity,
        settings: Callable[[], ParlorSettings],
        channels: Channels,
        store: Transactions[Store],
        uptime: Callable[[], float],
    ) -> None:
        self._parlor = parlor
        self._account = jids.bare(parlor.jid)
        self._settings = settings
        self._channels = channels
        self._store = store
        self._uptime = uptime
        self._alarm = Alarm(parlor.network.clock)
        self._under_way: set[tuple[str, Medium]] = set()
        self._troubles: dict[Medium, str] = {}

    def startService(self) -> None:
        super().startService()
        self._poll()

    def stopService(self) -> None:
        super().stopService()
        self._alarm.cancel()

    def _poll(self) -> None:
        self._alarm.set(POLL_SECONDS, self._poll)
        _start(self._send_due())

    async def _send_due(self) -> None:
        """A notice waits for `delay`, in which a player who is looking will make it out of date."""
        due = self._uptime() - self._channels.settings.delay
        found = await self._store.run(
            lambda s: s.notices.recipients(self._account, due, 5 * AT_ONCE)
        )
        for each in found:
            if self.running and each not in self._under_way and len(self._under_way) < AT_ONCE:
                self._under_way.add(each)
                _start(self._send_to(*each, due)).addBoth(self._finished, each)

    def _finished(self, outcome: Any, recipient: tuple[str, Medium]) -> Any:
        self._under_way.remove(recipient)
        return outcome

    async def _send_to(self, account: str, medium: Medium, due: float) -> None:
        now, is_offered = self._uptime(), medium in self._channels.offered_to(account)

        def claim(store: Store) -> tuple[Channel | None, list[Queued]]:
            channel = store.notices.channels(account).get(medium)
            queued = store.notices.queued(self._account, account, medium, due)
            is_wanted = is_offered and channel and channel.is_on
            current = [each for each in queued if is_wanted and each.notice.expires > now]
            store.notices.settle(set(queued) - set(current))
            attempts = min(max((each.attempts for each in current), default=0), 20)
            store.notices.postpone(current, due + min(FIRST_RETRY * 2**attempts, LONGEST_RETRY))
            return channel, current

        channel, queued = await self._store.run(claim)
        if unwanted := [each for each in queued if await self._is_unwanted(each.notice)]:
            await self._store.run(lambda store: store.notices.settle(unwanted))
            queued = [each for each in queued if each not in unwanted]
        if not (channel and queued and self._channels.messages.allows(f"{account} {medium}")):
            return
        try:
            await self._deliver(channel, [each.notice for each in queued])
            self._troubles.pop(medium, None)
        except Undelivered as error:
            if self._troubles.get(medium) != str(error):
                log.warn("A notice by {medium} was not sent: {why}", medium=medium, why=str(error))
            self._troubles[medium] = str(error)
            if not error.is_final:
                return
        if self.running:
            await self._store.run(lambda store: store.notices.settle(queued))

    async def _is_unwanted(self, notice: Notice) -> bool:
        """A referee knows of no blocks or mutes, and an XMPP client can ask it directly."""
        if notice.kind != "challenge" or not (screens := self._channels.screens):
            return False

        def challengers(store: Store) -> set[str]:
            row, seats = store.table(notice.table_id), store.seats.at(notice.table_id)
            seated = {each.account for each in seats if not each.challenged}
            return (seated | ({row.facts.creator} if row else set())) - {notice.account}

        return await screens(notice.account, await self._store.run(challengers))

    async def _deliver(self, channel: Channel, notices: list[Notice]) -> None:
        channels, game = self._channels, load_ruleset(self._settings().game).name
        message = wording.digest(notices, game, self._link)
        if channel.medium == "webhook":
            await channels.webhooks.post(channel.address, message)
        elif channel.medium == "email" and channels.mailer:
            unsubscribe = f"{channels.site_url}/mail/unsubscribe/{channel.token}"
            await channels.mailer.send(channel.address, message.subject, message.text, unsubscribe)
        else:
            server = self._settings().muc
            await channels.chat.send(self._parlor, channel.address, message.text, server)

    def _link(self, notice: Notice) -> str:
        """A hidden table's id is all that keeps it private, and a webhook may post in public."""
        if site := self._channels.site_url:
            return f"{site}/" if notice.is_hidden else f"{site}/table/{notice.table_id}"
        query = "" if notice.is_hidden else f"?open_table;id={notice.table_id}"
        return f"xmpp:{self._parlor.jid}{query}"


def _start(work: Coroutine[Any, Any, None]) -> Deferred[Any]:
    return Deferred.fromCoroutine(work).addErrback(lambda failure: failure.trap(StoreError))
