"""The site's own address: parlors publish to it, and it tells other hosts of guests and bans."""

from collections.abc import Callable, Collection
from functools import partial

import msgspec
from twisted.logger import Logger

from frivolity.client.player import Player
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.listings import HEARTBEAT_SECONDS, News
from frivolity.protocol.values import Value
from frivolity.runtime.scheduling import Loop
from frivolity.site.directory import Directory
from frivolity.site.people import People
from frivolity.store.delivery import Delivery
from frivolity.store.outbox import CORRECTIONS, Item
from frivolity.store.people import Kind
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.xmpp.links import Network

CHANGES_AT_ONCE = 100
BLOCKS_AT_ONCE = 200
"""So many of both fit in a stanza."""
REST_SECONDS = 0.1

log = Logger()


class SiteClient(Player):
    def __init__(
        self,
        jid: str,
        network: Network,
        people: People,
        directory: Directory,
        services: Collection[str],
    ) -> None:
        """`services` may be on other hosts, and may know who is a guest and who is banned."""
        super().__init__(jid, network)
        self._people = people
        self._directory = directory
        self._services = set(map(jids.bare, services))
        self.on_results: Callable[[list[str]], None] = lambda about: None
        for service in filter(None, services):
            if jids.bare(service) in people.accounts.keys() - directory.remote.keys():
                continue
            loop = Loop(
                "telling of bans", network.clock, partial(self._tell, service), rest=REST_SECONDS
            )
            people.store.peers.when_leading(loop).setServiceParent(self)
            people.on_change.append(partial(lambda loop, person: loop.wake(), loop))

    @rpc("frivolity.results_changed")
    def results_changed(self, caller: str, about: list[str]) -> None:
        if jids.bare(caller) in self._services:
            self.on_results(about)

    @rpc("frivolity.publish")
    def publish(self, caller: str, news: dict[str, Value]) -> bool:
        settings = self._directory.running_parlors().get(jids.bare(caller))
        if not settings or caller != settings.jid:
            raise Fault.of("parlor_not_listed", parlor=jids.bare(caller))
        try:
            read = msgspec.convert(news, News)
        except msgspec.ValidationError as error:
            raise Fault.of("bad_value", text=str(error)) from None
        return self._directory.hear(jids.bare(caller), read)

    @rpc("frivolity.get_standings")
    async def get_standings(self, caller: str, after: int) -> Value:
        if jids.bare(caller) not in self._services:
            raise Fault.of("parlor_not_listed", parlor=jids.bare(caller))
        return await self._people.read(lambda store: _changes(store, after, CHANGES_AT_ONCE))

    async def _tell(self, service: str) -> float | None:
        """Until the service has heard."""
        try:
            await self.ask(service, "frivolity.standings_changed", timeout=HEARTBEAT_SECONDS)
        except (Refusal, Fault):
            return HEARTBEAT_SECONDS
        return None


def _changes(store: Store, after: int, most: int) -> Value:
    changed, reached = store.people.changed_after(after, most)
    standings = store.people.standings(after, reached)
    if most > 1 and sum(len(each.blocks) for each in standings) > BLOCKS_AT_ONCE:
        return _changes(store, after, most // 2)
    people = [[it.account, it.kind == Kind.GUEST, float(it.banned_until)] for it in changed]
    return {"people": people, "reached": reached, "standings": msgspec.to_builtins(standings)}


class Corrections(Delivery):
    """Tells the bookkeeper of voided games and deleted members, until it has taken each."""

    def __init__(self, client: SiteClient, bookkeeper: str, store: Transactions[Store]) -> None:
        handlers = dict.fromkeys(["void_game", "anonymise"], self._tell)
        super().__init__(CORRECTIONS, store, client.network.clock, handlers)
        self._client = client
        self._bookkeeper = bookkeeper
        self.is_wanted = lambda: bool(bookkeeper)

    async def _tell(self, item: Item) -> None:
        args = filter(None, (item.detail, item.subject))
        try:
            await self._client.ask(self._bookkeeper, f"admin.{item.kind}", *args)
        except Fault as fault:
            if fault.code == Code.FORBIDDEN:
                advice = "To void games and anonymise members, list {site} under the admins of {to}"
                log.error(advice, site=self._client.jid, to=self._bookkeeper)
            if fault.code not in (Code.ARGUMENT_VALUE, Code.UNKNOWN_METHOD):
                raise
