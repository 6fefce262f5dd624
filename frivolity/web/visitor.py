"""The Volity player behind one browser, however many tabs it has open."""

import secrets
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar

from twisted.internet.defer import Deferred

from frivolity.client.player import Player
from frivolity.parlor.referee import Referee
from frivolity.protocol import jids
from frivolity.runtime.pacing import Alarm
from frivolity.store.database import StoreError
from frivolity.web import names
from frivolity.web.limits import Denied
from frivolity.web.stay import Stay
from frivolity.xmpp.connection import NOT_YET
from frivolity.xmpp.links import Network
from frivolity.xmpp.login import REFUSED

if TYPE_CHECKING:
    from frivolity.web.gateway import Gateway
    from frivolity.web.tab import Tab

LOGIN_WATCH_SECONDS = 0.05
"""Less than a link's shortest back-off, so that a refused password is never tried twice."""


class Visitor(Player):
    lingers: ClassVar[float] = 0
    """For how long it outlasts its last tab, beyond the grace that its seats have."""

    def __init__(self, jid: str, network: Network, gateway: "Gateway") -> None:
        super().__init__(jid, network)
        self.gateway = gateway
        self.tabs: set[Tab] = set()
        self._expiry = Alarm(network.clock)

    @property
    def display_name(self) -> str:
        return self.gateway.directory.name(self.jid)

    def tab_opened(self, tab: "Tab") -> None:
        self.tabs.add(tab)
        self._expiry.cancel()

    def tab_closed(self, tab: "Tab") -> None:
        self.tabs.discard(tab)
        self._expire_if_idle()

    def stay_at(self, referee: Referee) -> Stay:
        stay = self.visits.get(referee.room.jid)
        if not isinstance(stay, Stay):
            stay = Stay(self, referee)
            stay.begin()
        return stay

    def invited(self, fields: dict[str, str]) -> None:
        referee = self.gateway.directory.table(jids.local(fields.get("table", "")))
        if (
            referee
            and referee.jid == fields["referee"]
            and fields.get("player") in referee.room.occupants
        ):
            invitation = {
                "event": "invitation",
                "table": referee.facts.id,
                "game": referee.table.ruleset.name,
                "from": self.gateway.directory.name(fields["player"]),
                "message": fields.get("message", "")[:1000],
            }
            for tab in self.tabs:
                tab.send(invitation)

    def stopService(self) -> Deferred[Any]:
        self._expiry.cancel()
        for tab in list(self.tabs):
            tab.hang_up()
        for visit in list(self.visits.values()):
            visit.end()
        return super().stopService()

    def _expire_if_idle(self) -> None:
        if not self.tabs and self.jid in self.gateway.visitors:
            seconds = self.gateway.settings.grace_seconds + self.lingers
            self._expiry.set(seconds, lambda: self.gateway.dismiss(self))


class Guest(Visitor):
    def rename(self, typed: str) -> None:
        self.gateway.names.keep(jids.bare(self.jid), names.checked(typed))
        for tab in self.tabs:
            tab.greet()
        for room, visit in self.visits.items():
            for jid in (self.jid, *visit.room.occupants):
                other = self.gateway.visitors.get(jid)
                if other and isinstance(stay := other.visits.get(room), Stay):
                    stay.room_changed()

    def stay_at(self, referee: Referee) -> Stay:
        # Those who play keep their names longest. A full disk must not keep anyone from a table.
        with suppress(StoreError):
            self.gateway.names.keep(jids.bare(self.jid), self.display_name)
        return super().stay_at(referee)


class Member(Visitor):
    """Someone with an account. The password lives in its link, and goes when that does."""

    lingers = 3600

    def __init__(self, jid: str, network: Network, gateway: "Gateway") -> None:
        super().__init__(jid, network, gateway)
        self.token = secrets.token_urlsafe(32)
        self.first_login: Deferred[None] = Deferred()
        self._watch = Alarm(network.clock)

    def startService(self) -> None:
        super().startService()
        self._watch_login()

    def stopService(self) -> Deferred[Any]:
        self._watch.cancel()
        if not self.first_login.called:
            self.first_login.errback(_verdict(self.link.problem))
        return super().stopService()

    def link_up(self) -> None:
        super().link_up()
        self._watch.cancel()
        if not self.first_login.called:
            self._expire_if_idle()
            self.first_login.callback(None)

    def link_down(self) -> None:
        super().link_down()
        if self.running:
            self._watch.set(LOGIN_WATCH_SECONDS, self._watch_login)

    def _watch_login(self) -> None:
        problem = self.link.problem
        if _is_refusal(problem) or (problem != NOT_YET and not self.first_login.called):
            self.gateway.dismiss(self)
        else:
            self._watch.set(LOGIN_WATCH_SECONDS, self._watch_login)


def _is_refusal(problem: str) -> bool:
    return problem.startswith(REFUSED)


def _verdict(problem: str) -> Denied:
    if _is_refusal(problem):
        return Denied("The account or the password is wrong.")
    return Denied("The server that has the accounts cannot be reached.", is_passing=True)
