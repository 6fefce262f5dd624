"""One observer in a table's room, whom any number of watchers follow from outside it."""

import secrets
from collections.abc import Callable, Sequence

from frivolity.client.player import Player
from frivolity.protocol import jids
from frivolity.protocol.values import Value
from frivolity.site.connections import Connection
from frivolity.site.crowd import Crowd
from frivolity.site.people import SHARED_PREFIX, People
from frivolity.site.table_session import TableSession


class SharedSession(TableSession):
    """It shows only what any stranger may see.

    Where that might cease to be so, it hangs up on its followers. Their pages come back, and the
    referee is asked again about each.
    """

    def __init__(
        self,
        site: Player,
        summary: Value,
        parlor_jid: str,
        people: People,
        hears: Callable[[str], bool],
        crowd: Crowd,
    ) -> None:
        """`site` is the site's own address, which must be on the component."""
        # A new account each time, so that it inherits no seat and no place at a private table.
        jid = f"{SHARED_PREFIX}{secrets.token_hex(8)}@{jids.domain(site.jid)}/web"
        player = Player(jid, site.network)
        super().__init__(player, summary, parlor_jid, people, hears, crowd, grace=0)
        self._tabs = crowd.followers
        self._accounts: dict[Connection, str] = {}

    def begin(self) -> None:
        self.player.startService()
        super().begin()

    def follow(self, tab: Connection, jid: str) -> None:
        self._accounts[tab] = jids.bare(jid)
        self.watch(tab)
        self.crowd.recount()

    def unwatch(self, tab: Connection) -> None:
        if self._accounts.pop(tab, None):
            self._tabs.discard(tab)
            self.crowd.recount()
        if not self._accounts:
            self.end()

    def heard(self, method: str, args: Sequence[Value]) -> None:
        # Volity lets anyone seat anyone. We hear of that before we hear any of the seat's secrets.
        if self.seat or self.latest["table"].get("private"):
            self._send_away(list(self._accounts))
        else:
            super().heard(method, args)

    def ended(self) -> None:
        super().ended()
        self._accounts = {}
        self.player.stopService()

    def _log(self, line: Value) -> None:
        if (news := line.get("news")) and news["kind"] == "removed":
            self._send_away([tab for tab, each in self._accounts.items() if each == news["jid"]])
        super()._log(line)

    def _send_away(self, tabs: list[Connection]) -> None:
        for tab in tabs:
            self.unwatch(tab)
            tab.hang_up()
