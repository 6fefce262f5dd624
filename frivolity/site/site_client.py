"""The site's own address, which asks for what every visitor is shown."""

from collections.abc import Callable, Collection

from frivolity.client.player import Player
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.values import Value
from frivolity.site.people import People
from frivolity.store.database import StoreError
from frivolity.store.people import Kind
from frivolity.xmpp.links import Network

CHANGES_AT_ONCE = 200


class SiteClient(Player):
    def __init__(
        self, jid: str, network: Network, people: People, services: Collection[str]
    ) -> None:
        """`services` are the accounts, on other hosts, that may know everyone's standing."""
        super().__init__(jid, network)
        self._people = people
        self._services = set(map(jids.bare, services))
        self.on_results: Callable[[list[str]], None] = lambda about: None

    @rpc("frivolity.results_changed")
    def results_changed(self, caller: str, about: list[str]) -> None:
        if jids.bare(caller) in self._services:
            self.on_results(about)

    @rpc("frivolity.get_standings")
    async def get_standings(self, caller: str, after: int) -> Value:
        if jids.bare(caller) not in self._services:
            raise Fault(Code.FORBIDDEN, f"{jids.bare(caller)} is not in the site's web.parlors")
        try:
            changed, reached = await self._people.read(
                lambda store: store.people.changed_after(after, CHANGES_AT_ONCE)
            )
        except StoreError:
            raise Fault(Code.INTERNAL, "the site cannot read its members now") from None
        people = [[it.account, it.kind == Kind.GUEST, float(it.banned_until)] for it in changed]
        return {"people": people, "reached": reached}
