"""What the site's parlors have published, here or on other hosts. It keeps nothing of a game."""

from collections.abc import Callable, Container, Mapping
from functools import partial

import msgspec
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.config.basics import Account
from frivolity.config.parlor import ParlorSettings, Recommendation
from frivolity.protocol.listings import HEARTBEAT_SECONDS, Challenge, News, Offer, TableChange
from frivolity.runtime.scheduling import Alarm
from frivolity.runtime.services import Service
from frivolity.site.presence import PRESENT
from frivolity.store.peers import Peers

SILENCE_SECONDS = 2 * HEARTBEAT_SECONDS + 1
SETTLE_SECONDS = 0.5

log = Logger()


class Directory(Service):
    """Parlors go by their bare JIDs. A feature listens by adding to one of the `on_` lists."""

    def __init__(
        self,
        own: Mapping[str, Account],
        remote: dict[str, ParlorSettings],
        clock: IReactorTime,
        peers: Peers | None = None,
        links: Container[str] = (),
    ) -> None:
        """`links` has the full JIDs of this process that are logged in."""
        self.remote = remote
        self.offers: dict[str, Offer] = {}
        """The latest of each, even if it has since fallen silent or been shut down."""
        self.silent: set[str] = set()
        self.on_offer: list[Callable[[], object]] = []
        self.on_table_change: list[Callable[[str, TableChange], object]] = []
        """Told of each seat, challenge, start, turn and ending, with its parlor."""
        self.on_challenge: list[Callable[[str, Challenge], object]] = []
        """Told when a challenge or an invitation has come to another state, with its parlor."""
        self.on_gap: list[Callable[[str], object]] = []
        """Told when a parlor falls silent or is heard afresh: changes may have been missed.

        When the club's hosts change, that goes for every parlor, and none is named.
        """
        self._own = own
        self._clock = clock
        self._links = links
        self._resting: dict[str, str] = {}
        """The full JID of each parlor whose link stands for its heartbeat."""
        self._in_step: set[str] = set()
        self._alarms: dict[str, Alarm] = {}
        self._settled = Alarm(clock)
        self._peers = peers = peers or Peers()
        self._present = peers.replica(PRESENT, list[str])
        peers.on_move.append(lambda: self._settled.set(SETTLE_SECONDS, self._hosts_changed))
        self._pass_on = peers.to_others("news", self._hear_from_other_host)

    def startService(self) -> None:
        super().startService()
        for parlor in self.running_parlors():
            self._expect(parlor)

    def stopService(self) -> None:
        super().stopService()
        for alarm in (self._settled, *self._alarms.values()):
            alarm.cancel()

    def running_parlors(self) -> dict[str, ParlorSettings]:
        """This host's, and then the others'."""
        own = {jid: it for jid, it in self._own.items() if isinstance(it, ParlorSettings)}
        return own | self.remote

    def hear(self, parlor: str, news: News) -> bool:
        """Says whether all that the parlor has published since it was last fresh is known."""
        self._resting.pop(parlor, None)
        if news.is_resting and (own := self._own.get(parlor)) and own.jid in self._links:
            self._resting[parlor] = own.jid
        if parlor in self.remote:
            self._pass_on(parlor, news)
        elif self._peers.heard:  # Each host has the offers of its own parlors.
            tables = [each for each in news.tables if self._concerns_other_hosts(each)]
            if tables or news.challenges:
                self._pass_on(parlor, News(tables=tables, challenges=news.challenges))
        return self._hear(parlor, news)

    def review_links(self) -> None:
        for parlor, jid in list(self._resting.items()):
            if jid not in self._links and self.running:
                del self._resting[parlor]
                self._expect(parlor)

    def announce(self, parlor: str, challenge: Challenge) -> None:
        """A new one, which its parlor does not publish."""
        self._pass_on(parlor, News(challenges=[challenge]))
        for on_challenge in self.on_challenge:
            on_challenge(parlor, challenge)

    def _concerns_other_hosts(self, change: TableChange) -> bool:
        """A turn does not, if its table is here and its players are nowhere else."""
        if change.started or change.ended or not self._peers.holds(change.table):
            return True
        return any(self._present.elsewhere(each.account) for each in change.seats)

    def _hear_from_other_host(self, parlor: str, news: object) -> None:
        if parlor in self.remote or parlor in self._own:
            self._hear(parlor, msgspec.convert(news, News))

    def _hosts_changed(self) -> None:
        """A new host lacks the offers of remote parlors, so they must publish afresh."""
        self._in_step -= self.remote.keys()
        for on_gap in self.on_gap if self.running else ():
            on_gap("")

    def _hear(self, parlor: str, news: News) -> bool:
        self._expect(parlor)
        if news.offer:
            self.offers[parlor] = news.offer
            if settings := self.remote.get(parlor):
                settings.factories = [Recommendation(jid) for jid in news.offer["factories"]]
            for listener in self.on_offer:
                listener()
        if news.is_fresh:
            self._in_step.add(parlor)
            self.silent.discard(parlor)
            for on_gap in self.on_gap:
                on_gap(parlor)
        for change in news.tables:
            for on_change in self.on_table_change:
                on_change(parlor, change)
        for challenge in news.challenges:
            for on_challenge in self.on_challenge:
                on_challenge(parlor, challenge)
        return parlor in self._in_step

    def _expect(self, parlor: str, seconds: int = SILENCE_SECONDS) -> None:
        """A second at a time, so that a stall of this host is not taken for a parlor's silence."""
        if parlor in self._resting:
            return
        if seconds:
            alarm = self._alarms.setdefault(parlor, Alarm(self._clock))
            alarm.set(1, partial(self._expect, parlor, seconds - 1))
        else:
            self._give_up(parlor)

    def _give_up(self, parlor: str) -> None:
        if parlor in self.remote and parlor not in self.silent:
            log.warn(
                "The site hears nothing from {jid}: its host is down, or lacks `site:`", jid=parlor
            )
        self._in_step.discard(parlor)
        self.silent.add(parlor)
        if offer := self.offers.get(parlor):
            offer["online"] = False
        for listener in self.on_offer:
            listener()
        for on_gap in self.on_gap:
            on_gap(parlor)
