"""The one session through which any number of watchers follow a table."""

import secrets
from functools import cached_property
from weakref import WeakValueDictionary

from frivolity.client.player import Player
from frivolity.protocol import jids
from frivolity.protocol.values import Value
from frivolity.protocol.views import ViewChange
from frivolity.runtime.scheduling import Alarm
from frivolity.site.connections import Connection
from frivolity.site.people import SHARED_PREFIX, People
from frivolity.site.table_session import TableSession, TableSessions

RECOUNT_SECONDS = 5
FEW_FOLLOWERS = 100
"""More are counted only so often: to tell all of them of each arrival would take quadratic time."""


class SharedSession(TableSession):
    """One observer in the room, whom any number of tabs follow from outside it.

    It shows only what any stranger may see. Where that might cease to be so, it hangs up on its
    followers. Their pages come back, and the referee is asked again about each.
    """

    @cached_property
    def _recount(self) -> Alarm:
        return Alarm(self._clock)

    @classmethod
    def open(
        cls,
        site: Player,
        summary: Value,
        parlor_jid: str,
        people: People,
        by_table: WeakValueDictionary[str, TableSessions],
    ) -> TableSession:
        """A new account each time, so that it inherits no seat and no place at a private table."""
        jid = f"{SHARED_PREFIX}{secrets.token_hex(8)}@{jids.domain(site.jid)}/web"
        (player := Player(jid, site.network)).startService()
        hears, no_folder = lambda x: not people.is_muted(x), lambda game: None
        it = cls(player, summary, parlor_jid, people, no_folder, hears, by_table, 0)
        it.begin()
        return it

    def watch(self, tab: Connection) -> None:
        super().watch(tab)
        self._recount_soon()

    def unwatch(self, tab: Connection) -> None:
        self.tabs.pop(tab, None)
        self._recount_soon()
        if not self.tabs:
            self.end()

    def _recount_soon(self) -> None:
        if len(self.tabs) <= FEW_FOLLOWERS:
            self.followers = len(self.tabs)
            self.peers.refresh(RECOUNT_SECONDS)
        elif not self._recount.is_set:
            self._recount.set(RECOUNT_SECONDS, self._recount_now)

    def _recount_now(self) -> None:
        self.followers = len(self.tabs)
        self.peers.refresh()

    def show(self, change: ViewChange) -> None:
        """Volity lets anyone seat anyone, so this observer may be given a seat's secrets."""
        members = change.members
        is_closed = members.get("seat") or members.get("is_private")
        last = self.view.news[-1]["number"] if self.view and self.view.news else float("inf")
        news = (each for each in members.get("news", ()) if each["number"] > last)
        removed = {each["jid"] for each in news if each["kind"] == "removed"}
        followers = self.tabs if is_closed or removed else ()
        for tab in [each for each in followers if is_closed or each.account in removed]:
            self.unwatch(tab)
            tab.hang_up()
        if self in self.peers and not is_closed:
            super().show(change)

    def ended(self) -> None:
        super().ended()
        self._recount.cancel()
        self.player.stopService()
