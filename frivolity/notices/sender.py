"""Sending one parlor's notices from the outbox, again and again until they are out of date."""

from collections import Counter
from collections.abc import Callable, Coroutine
from typing import Any

from twisted.internet.defer import CancelledError, Deferred, DeferredList
from twisted.logger import Logger

from frivolity.config.parlor import ParlorSettings
from frivolity.game.ruleset import Ruleset, load_ruleset
from frivolity.notices import wording
from frivolity.notices.channels import Channels
from frivolity.notices.errors import Undelivered
from frivolity.notices.occasions import NEWS_LASTS
from frivolity.protocol import jids
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm, date
from frivolity.runtime.services import Service
from frivolity.store.database import StoreError
from frivolity.store.notices import NOTICES, Channel, Medium, Notice, Queued
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.xmpp.entity import Entity

GATHER_SECONDS = 0.25
"""The least time before the store is looked at again, however many tables queue notices."""
AT_ONCE: dict[Medium, int] = {"xmpp": 20, "webhook": 20, "email": 2, "push": 20}
"""For each medium apart, so that a slow server delays no other medium."""
LOOK_AHEAD = 100
FIRST_RETRY = 5
LONGEST_RETRY = 3600
STOP_SECONDS = 5
"""How long a stop waits for the answer to a message, which would else be sent again."""

log = Logger()


class OutboxReader(Service):
    """It finds those to whom a notice is due by its media, and has `_send_to` run once for each.

    The next try is stored before each, so a store that cannot be written sends nothing twice.
    """

    _media: tuple[Medium, ...]
    _signal: str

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
        self._clock = parlor.network.clock
        self._alarm = Alarm(self._clock)
        self._next_look = 0.0
        self._under_way: dict[tuple[str, Medium], Deferred[Any]] = {}
        self._troubles: dict[Medium, str] = {}

    def startService(self) -> None:
        super().startService()
        self._store.listen(self._signal, self._wake)
        self._look()

    def stopService(self) -> Deferred[Any]:
        """The answer to a chat message would come by the link, which is closing."""
        super().stopService()
        self._store.stop_listening(self._signal, self._wake)
        self._alarm.cancel()
        for (_, medium), sending in list(self._under_way.items()):
            if medium == "xmpp":
                sending.cancel()
        ended = DeferredList(list(self._under_way.values()))
        return ended.addTimeout(STOP_SECONDS, self._clock)

    def _wake(self, seconds: float | None = None) -> None:
        """Look after so long, unless that is to happen sooner."""
        seconds = GATHER_SECONDS if seconds is None else seconds
        when = self._clock.seconds() + seconds
        if self.running and not (self._alarm.is_set and self._next_look <= when):
            self._next_look = when
            self._alarm.set(seconds, self._look)

    def _look(self) -> None:
        scheduling.start("notices", self._send_due(), StoreError).addCallback(self._looked)

    def _looked(self, has_worked: bool) -> None:
        if not has_worked:
            self._wake(FIRST_RETRY)

    async def _send_due(self) -> None:
        """A notice waits for `delay`, in which a player who is looking will make it out of date."""
        due = self._uptime() - self._delay
        full = [*self._full_media(), *(each for each in AT_ONCE if each not in self._media)]
        found, following = await self._store.read(
            lambda store: (
                store.notices.recipients(self._account, due, LOOK_AHEAD, full),
                store.notices.next_due(self._account, due),
            )
        )
        if following is not None:
            self._wake(max(following - due, GATHER_SECONDS))
        for each in found:
            if self._is_under_way_elsewhere(each):
                self._wake(FIRST_RETRY)
            elif self.running and each not in self._under_way and each[1] not in self._full_media():
                sending = self._under_way[each] = _start(self._send_to(*each))
                sending.addBoth(self._finished, each)

    def _full_media(self) -> list[Medium]:
        counts = Counter(medium for _, medium in self._under_way)
        return [medium for medium, count in counts.items() if count >= AT_ONCE[medium]]

    def _finished(self, outcome: Any, recipient: tuple[str, Medium]) -> Any:
        """Others may wait for its place, and its next try has been stored."""
        self._wake(0 if outcome is True and recipient[1] in self._full_media() else None)
        del self._under_way[recipient]
        return outcome

    async def _send_to(self, account: str, medium: Medium) -> bool:
        """Says whether a message was delivered."""
        raise NotImplementedError

    def _is_under_way_elsewhere(self, recipient: tuple[str, Medium]) -> bool:
        return False

    @property
    def _delay(self) -> float:
        return self._channels.settings.delay

    @property
    def _game(self) -> Ruleset:
        return load_ruleset(self._settings().game)

    def _log_outcome(self, medium: Medium, error: Undelivered | None) -> None:
        """A failure that repeats is logged once."""
        if error and self._troubles.get(medium) != str(error):
            log.warn("A notice by {medium} was not sent: {why}", medium=medium, why=str(error))
        self._troubles[medium] = str(error or "")

    async def _without_unwanted(self, queued: list[Queued]) -> list[Queued]:
        if unwanted := [each for each in queued if await self._is_unwanted(each.notice)]:
            await self._store.run(lambda store: store.notices.settle(unwanted))
        return [each for each in queued if each not in unwanted]

    async def _is_unwanted(self, notice: Notice) -> bool:
        """A referee knows of no blocks or mutes, and an XMPP client can ask it directly."""
        if notice.kind != "challenge" or not (screens := self._channels.screens):
            return False

        def challengers(store: Store) -> set[str]:
            row, seats = store.table(notice.table_id), store.seats.at(notice.table_id)
            seated = {each.account for each in seats if not each.challenged}
            return (seated | ({row.facts.creator} if row else set())) - {notice.account}

        return await screens(notice.account, await self._store.read(challengers))


class Sender(OutboxReader):
    """Once one notice is due, all that hold for that account go in one message.

    A mail or a webhook's post takes those of the host's other parlors too.
    """

    _media = ("xmpp", "email", "webhook")
    _signal = NOTICES

    def startService(self) -> None:
        self._channels.senders.append(self)
        super().startService()

    def stopService(self) -> Deferred[Any]:
        self._channels.senders = [each for each in self._channels.senders if each is not self]
        return super().stopService()

    def _peers(self, medium: Medium) -> list["Sender"]:
        """A chat message comes from one parlor's address, so it has only that parlor's news."""
        return [each for each in self._channels.senders if each is not self and medium != "xmpp"]

    def _is_under_way_elsewhere(self, recipient: tuple[str, Medium]) -> bool:
        return any(recipient in peer._under_way for peer in self._peers(recipient[1]))

    async def _send_to(self, account: str, medium: Medium) -> bool:
        channel, own = await self._claim(account, medium)
        if not (channel and own and self._channels.messages.allows(f"{account} {medium}")):
            return False
        claims, error = {self: own}, None
        for peer in self._peers(medium):
            if theirs := (await peer._claim(account, medium))[1]:
                claims[peer] = theirs
        games = {it.notice: sender._game for sender, queued in claims.items() for it in queued}
        parlors = {it.notice: sender._parlor.jid for sender in claims for it in claims[sender]}
        try:
            await self._deliver(channel, games, lambda it: self._link(it, parlors[it]))
        except Undelivered as failure:
            error = failure
        self._log_outcome(medium, error)
        for sender, queued in claims.items():
            await sender._note(channel, queued, error)
            if error:
                sender._wake()
        return not error

    async def _claim(self, account: str, medium: Medium) -> tuple[Channel | None, list[Queued]]:
        """The notices that hold now, with their next try stored."""
        now, is_offered = self._uptime(), medium in self._channels.offered_to(account)
        today, due = date(self._clock), now - self._channels.settings.delay

        def claim(store: Store) -> tuple[Channel | None, list[Queued]]:
            channel = store.notices.channels(account).get(medium)
            queued = store.notices.queued(self._account, account, medium, now)
            is_wanted = is_offered and channel and channel.is_on
            current = [each for each in queued if is_wanted and each.notice.expires > now]
            store.notices.settle(set(queued) - set(current))
            if channel and channel.not_before > today:
                store.notices.postpone(current, due + channel.not_before - today)
                return channel, []
            store.notices.postpone(current, due + backoff(current))
            return channel, current

        channel, queued = await self._store.run(claim)
        return channel, await self._without_unwanted(queued)

    async def _note(self, tried: Channel, queued: list[Queued], error: Undelivered | None) -> None:
        """Store how it went, unless the player has chosen another address meanwhile."""
        now, today, parlor = self._uptime(), date(self._clock), self._account
        due = now - self._channels.settings.delay

        def note(store: Store) -> None:
            if error or tried.trouble:  # The channel may be written.
                store.locking_people()
            channel = before = store.notices.channels(tried.account).get(tried.medium)
            if not channel or channel.address != tried.address:
                return
            if error and not error.refusal:
                store.notices.postpone(queued, due + max(backoff(queued), error.retry_after))
                if error.retry_after and channel.medium == "webhook":
                    store.notices.keep(channel._replace(not_before=today + error.retry_after))
                return
            store.notices.settle(queued)
            channel = channel._replace(trouble=error.refusal if error else "")
            if error and channel.medium == "webhook":
                store.notices.keep(channel._replace(is_on=False))
                news = Notice("", channel.account, "webhook_off", "", False, due, now + NEWS_LASTS)
                store.notices.add(parlor, [news])
            elif channel != before:
                store.notices.keep(channel)

        await self._store.run(note)
        if (error and error.refusal) or tried.trouble:
            self._channels.on_change()

    async def _deliver(
        self, channel: Channel, notices: dict[Notice, Ruleset], link: Callable[[Notice], str]
    ) -> None:
        channels, words = self._channels, await self._channels.words_for(channel.account)
        message = wording.digest(notices, link, words)
        message_id = wording.message_id(list(notices), channel.token or channel.address)
        if channel.medium == "webhook":
            await channels.webhooks.post(channel.address, message, message_id)
        elif channel.medium == "email" and channels.mailer:
            unsubscribe = f"{channels.site_url}/mail/unsubscribe/{channel.token}"
            footer = words.t("To get no more of these: {link}", link=unsubscribe)
            await channels.mailer.send(
                channel.address,
                message.subject,
                f"{message.text}\n\n{footer}",
                unsubscribe,
                message_id,
            )
        else:
            server = self._settings().muc
            await channels.chat.send(
                self._parlor, channel.address, message.text, server, message_id
            )

    def _link(self, notice: Notice, parlor: str) -> str:
        """A hidden table's id is all that keeps it private, and a webhook may post in public."""
        if notice.kind == "webhook_off":
            site = self._channels.site_url
            return f"{site}/settings" if site else f"xmpp:{parlor}"
        if site := self._channels.site_url:
            return f"{site}/" if notice.is_hidden else f"{site}/table/{notice.table_id}"
        query = "" if notice.is_hidden else f"?open_table;id={notice.table_id}"
        return f"xmpp:{parlor}{query}"


def backoff(queued: list[Queued]) -> float:
    attempts = min(max((each.attempts for each in queued), default=0), 20)
    return min(FIRST_RETRY * 2.0**attempts, LONGEST_RETRY)


def _start(work: Coroutine[Any, Any, object]) -> Deferred[Any]:
    return Deferred.fromCoroutine(work).addErrback(lambda x: x.trap(StoreError, CancelledError))
