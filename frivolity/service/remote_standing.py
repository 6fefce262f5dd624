"""Who is a guest and who is banned, on a host whose site is another's."""

from collections.abc import Callable, Iterable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.config.host import Config
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.runtime.clock import date
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service
from frivolity.xmpp.entity import Entity

POLL_SECONDS = 1
PATIENCE = 5

log = Logger()


class RemoteStanding(Service):
    """A copy of the site's answers. Until it says otherwise, each of its addresses is a guest's."""

    def __init__(
        self, config: Config, clock: IReactorTime, askers: Callable[[], Iterable[Entity]]
    ) -> None:
        self._site = config.site_jid
        self._is_site_address = config.is_site_address
        self._clock = clock
        self._askers = askers
        self._members: set[str] = set()
        self._banned_until: dict[str, float] = {}
        self._reached = 0
        self._trouble = ""
        self._alarm = Alarm(clock)

    def is_guest(self, jid: str) -> bool:
        return self._is_site_address(jid) and jids.bare(jid) not in self._members

    def is_banned(self, jid: str) -> bool:
        return self._banned_until.get(jids.bare(jid), 0) > date(self._clock)

    def startService(self) -> None:
        super().startService()
        self._poll_in(0)

    def stopService(self) -> None:
        super().stopService()
        self._alarm.cancel()

    def _poll_in(self, seconds: float) -> None:
        if self.running:
            self._alarm.set(seconds, lambda: Deferred.fromCoroutine(self._poll()))

    async def _poll(self) -> None:
        """The site answers only the services that it lists, so each is tried."""
        before, trouble = self._reached, self._trouble
        for asker in [each for each in self._askers() if each.link.is_up]:
            try:
                question = self._site, "frivolity.get_standings", before
                self._take(await asker.ask(*question, timeout=PATIENCE))
            except (Refusal, Fault, LookupError, TypeError, ValueError) as error:
                trouble = str(error)
            else:
                trouble = ""
                break
        if trouble and trouble != self._trouble and self.running:
            log.warn("{site} does not say who its members are: {why}", site=self._site, why=trouble)
        self._trouble = trouble
        self._poll_in(POLL_SECONDS if self._reached == before else 0)

    def _take(self, answer: Value) -> None:
        if int(answer["reached"]) < self._reached:
            # The site has gone back to a backup, so all is asked for again.
            self._members, self._banned_until, self._reached = set(), {}, 0
            return
        for account, is_guest, banned_until in answer["people"]:
            (self._members.discard if is_guest else self._members.add)(account)
            self._banned_until.pop(account, None)
            if banned_until:
                self._banned_until[account] = float(banned_until)
        self._reached = int(answer["reached"])
