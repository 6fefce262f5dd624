"""Who is a guest and who is banned: what services are told, and another host's copy of that."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

import msgspec
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.config.host import Config
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.messages import Message
from frivolity.protocol.standings import Standing, Standings
from frivolity.runtime.files import write_private
from frivolity.runtime.limits import Bans
from frivolity.runtime.scheduling import Loop, date
from frivolity.xmpp.entity import Entity

BANS_FILE = "bans.json"
RETRY_SECONDS = 1
PATIENCE = 5

log = Logger()


class GuestsAndBans(NamedTuple):
    """Each question takes a JID, and is answered from memory."""

    is_guest: Callable[[str], bool] = lambda jid: False
    is_banned: Callable[[str], bool] = lambda account: False
    """The JID must be bare."""
    site: str = ""
    """The full JID from which the site makes its own calls."""
    remote_parlors: Collection[str] = ()
    """The accounts of the site's parlors on other hosts."""
    refresh: Callable[[], None] = lambda: None
    banned: Callable[[], list[str]] = list
    standings: Standings = Standings()

    def hear_of_change(self, caller: str) -> None:
        if caller != self.site:
            raise Fault.of("not_an_administrator")
        self.refresh()


class _Changes(Message):
    people: list[tuple[str, bool, float]]
    reached: int
    standings: list[Standing]


class RemoteGuestsAndBans(Loop):
    """It asks the site when it starts, and when the site says that something has changed.

    Until then each of the site's addresses is a guest's, and the bans are those last heard of.
    """

    def __init__(
        self, config: Config, clock: IReactorTime, askers: Callable[[], Iterable[Entity]]
    ) -> None:
        super().__init__("guests and bans", clock, self._catch_up)
        self._site = config.site_jid
        self._is_site_address = config.is_site_address
        self._file = config.state_dir / BANS_FILE
        self._askers = askers
        self._members: set[str] = set()
        self._heard: dict[str, float] = {}
        self.bans = Bans(lambda: date(clock))
        """As in the file, which is written once all that the site knows has been heard."""
        with suppress(FileNotFoundError, msgspec.DecodeError):
            self.bans.until = msgspec.json.decode(self._file.read_bytes(), type=dict[str, float])
        self.standings = Standings(lambda: date(clock))
        for account, until in self.bans.until.items():
            self.standings.put(Standing(account, until))
        self._reached = 0
        self._trouble = ""

    def is_guest(self, jid: str) -> bool:
        return self._is_site_address(jid) and jids.bare(jid) not in self._members

    async def _catch_up(self) -> float | None:
        """The site answers only the services that it lists, so each is tried."""
        trouble = self._trouble
        for asker in [each for each in self._askers() if each.link.is_up]:
            try:
                question = self._site, "frivolity.get_standings", self._reached
                changes = msgspec.convert(await asker.ask(*question, timeout=PATIENCE), _Changes)
            except (Refusal, Fault, msgspec.ValidationError) as error:
                trouble = str(error)
            else:
                self._trouble = ""
                return self._take(changes)
        if trouble != self._trouble and self.running:
            log.warn("{site} does not say who its members are: {why}", site=self._site, why=trouble)
        self._trouble = trouble
        return RETRY_SECONDS

    def _take(self, changes: _Changes) -> float | None:
        """Returns 0 if there may be more."""
        if changes.reached < self._reached:
            # The site has gone back to a backup, so all is asked for again.
            self._members, self._heard, self._reached = set(), {}, 0
            self.standings.by_account.clear()
            return 0
        for account, is_guest, banned_until in changes.people:
            (self._members.discard if is_guest else self._members.add)(account)
            self._heard.pop(account, None)
            if banned_until:
                self._heard[account] = banned_until
        for standing in changes.standings:
            self.standings.put(standing)
        if changes.reached > self._reached:
            self._reached = changes.reached
            return 0
        if self._heard != self.bans.until:
            for account in self.bans.until.keys() - self._heard.keys():
                if known := self.standings.by_account.get(account):
                    self.standings.put(msgspec.structs.replace(known, banned_until=0))
            self.bans.until = dict(self._heard)
            write_private(self._file, msgspec.json.encode(self._heard))
        return None
