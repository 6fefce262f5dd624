"""The Volity player behind one browser, however many tabs it has open."""

import secrets
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from twisted.internet.defer import Deferred

from frivolity.client.login import Login
from frivolity.client.player import Player
from frivolity.protocol import jids
from frivolity.protocol.messages import Event
from frivolity.protocol.problems import Problem
from frivolity.protocol.states import IN_PLAY, State
from frivolity.protocol.values import Value
from frivolity.protocol.views import TableView
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm
from frivolity.site.connections import Connection
from frivolity.site.parlors import Parlors
from frivolity.site.people import People
from frivolity.site.table_session import TableSession, TableSessions
from frivolity.store.database import StoreError
from frivolity.xmpp.links import Network

MOST_TABLES = 20
NOBODY = frozenset[str]()


@dataclass
class VisitorNeeds:
    people: People
    parlors: Parlors
    grace_seconds: float
    dismiss: Callable[["Visitor"], object]
    by_table: WeakValueDictionary[str, TableSessions] = field(default_factory=WeakValueDictionary)
    """Each lasts for as long as a session refers to it."""

    def __post_init__(self) -> None:
        self.folder_of = self.parlors.folder


class Invitation(Event, tag="invitation", rename={"inviter": "from"}):
    inviter: str
    table: str
    game: str
    message: str = ""


class Visitor(Player):
    lingers: ClassVar[float] = 0
    """For how long it outlasts its last tab, beyond the grace that its seats have."""

    def __init__(self, jid: str, network: Network, needs: VisitorNeeds) -> None:
        super().__init__(jid, network)
        self.tabs: list[Connection] = []
        self.blocks: Set[str] = NOBODY
        self._needs = needs
        self._requests = 0
        self._expiry = Alarm(network.clock)

    def startService(self) -> None:
        super().startService()
        self._expire_if_idle()

    def tab_opened(self, tab: Connection) -> None:
        self.tabs.append(tab)
        self._expiry.cancel()
        self.review_live_games()

    def tab_closed(self, tab: Connection) -> None:
        with suppress(ValueError):
            self.tabs.remove(tab)
        self.review_live_games()
        self._expire_if_idle()

    @contextmanager
    def kept(self) -> Iterator[None]:
        """It does not expire while a request of its own is under way."""
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1

    def tell(self, event: Event) -> None:
        for tab in list(self.tabs):
            tab.send(event)

    def hears(self, jid: str) -> bool:
        """Whether that player's chat and invitations reach this visitor."""
        return jids.bare(jid) not in self.blocks and not self._needs.people.is_muted(jid)

    def tell_invitation(self, inviter: str, table_id: str, game: str, message: str) -> None:
        if self.hears(inviter):
            name = self._needs.people.marked_name(inviter)
            self.tell(event := Invitation(name, table_id, game, message))
            if self._needs.people.is_site_address(self.jid):
                self._needs.people.presence.tell_elsewhere(jids.bare(self.jid), event)

    def sessions(self) -> dict[str, TableSession]:
        return {each.id: each for each in self.visits.values() if isinstance(each, TableSession)}

    def join(self, table: Value) -> TableSession:
        if session := self.sessions().get(table["id"]):
            return session
        if len(self.visits) >= MOST_TABLES:
            for each in self.sessions().values():
                if each.view and not each.tabs and (each.is_slow or _has_no_part(each.view)):
                    each.end()
        if len(self.visits) >= MOST_TABLES:
            raise Problem("at_too_many_tables", {"most": MOST_TABLES})
        needs, people = self._needs, self._needs.people
        if people.is_guest(self.jid):
            # Those who play keep their names longest. A full disk must keep nobody from a table.
            renewal = people.name_guest(jids.bare(self.jid), people.name(self.jid))
            scheduling.start("guest name", renewal, StoreError)
        parlor_jid = needs.parlors.jid_of(jids.bare(table["referee"]))
        session = TableSession(
            self,
            table,
            parlor_jid,
            people,
            needs.folder_of,
            self.hears,
            needs.by_table,
            needs.grace_seconds,
            self.tabs,
        )
        session.begin()
        return session

    def invited(self, fields: dict[str, str]) -> None:
        scheduling.start("invitation", self._pass_on(fields))

    async def _pass_on(self, fields: dict[str, str]) -> None:
        """Only a referee of this host is believed."""
        table_id, sender = jids.table_id(fields.get("table", "")), fields["referee"]
        with suppress(Problem):
            table = await self._needs.parlors.table(self, table_id, jids.bare(sender))
            if table and table["referee"] == sender and "player" in fields:
                message = fields.get("message", "")[:1000]
                self.tell_invitation(fields["player"], table_id, table["name"], message)

    def stopService(self) -> Deferred[Any]:
        for tab in list(self.tabs):
            tab.hang_up()
        self._expiry.cancel()
        for visit in list(self.visits.values()):
            visit.end()
        return super().stopService()

    def review_live_games(self) -> None:
        for session in self.sessions().values():
            if session.is_on_the_clock:
                session.review_stay()

    def _expire_if_idle(self) -> None:
        if not self.tabs and self.running:
            self._expiry.set(self._needs.grace_seconds + self.lingers, self._expire)

    def _expire(self) -> None:
        """A program that polls has no tab, and stays for as long as it is at a table."""
        if self.visits or self._requests:
            self._expiry.set(1, self._expire)
        else:
            self._needs.dismiss(self)


class AccountVisitor(Visitor, Login):
    """Someone with an XMPP account."""

    lingers = 3600

    def tab_opened(self, tab: Connection) -> None:
        super().tab_opened(tab)
        self.check_soon()

    def link_up(self) -> None:
        if not self.first_login.called:
            self._expire_if_idle()
        super().link_up()

    def give_up(self) -> None:
        self._needs.dismiss(self)

    @cached_property
    def token(self) -> str:
        """It names the host that has the login."""
        return f"{self._needs.people.store.peers.me}.{secrets.token_urlsafe(32)}".lstrip(".")


def _has_no_part(view: TableView) -> bool:
    """The game is that of others, or is over: by the news, since a restart forgets a last game."""
    if view.state in IN_PLAY:
        return not view.seat
    has_ended = any(each["kind"] == "ended" for each in view.news)
    return has_ended and view.state is State.SETUP and not view.reserved
