"""A bot factory: one ruleset's bots, for any parlor's tables."""

import secrets
from functools import partial
from itertools import islice
from typing import Any

from twisted.internet.defer import Deferred

from frivolity.bots.worker_pool import WorkerPool
from frivolity.config.parlor import FactorySettings
from frivolity.factory.bot import FactoryBot, FactoryVisit
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault, Refusal, over_limit
from frivolity.protocol.values import Value, page
from frivolity.service import descriptors
from frivolity.service.account import Supervisor
from frivolity.service.admin import ago
from frivolity.service.game import GameService
from frivolity.service.state import ServiceState
from frivolity.xmpp.links import Network


class Factory(GameService[FactorySettings]):
    role = "factory"

    def __init__(
        self,
        settings: FactorySettings,
        network: Network,
        supervisor: Supervisor,
        state: ServiceState,
        workers: WorkerPool,
    ) -> None:
        super().__init__(settings, network, supervisor, state)
        self._workers = workers
        self.bots: dict[str, FactoryBot] = {}
        self._bots_started = 0
        self._last_new_bot: float | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self.bots)

    def stopService(self) -> Deferred[Any]:
        bots, self.bots = self.bots, {}
        for bot in bots.values():
            bot.visit.end()
        return super().stopService()

    def _forget(self, jid: str) -> None:
        if bot := self.bots.pop(jid, None):
            bot.disownServiceParent()
            self.review()

    @rpc("volity.new_bot")
    async def new_bot(self, caller: str, uri: str, room: str) -> str:
        room = jids.normalize(room)
        if not self.is_online:
            raise Refusal("volity.offline")
        if uri and uri not in self.ruleset.bots:
            raise Refusal("volity.bot_not_available")
        if not (jids.is_valid(room) and jids.local(room)) or jids.resource(room):
            raise Fault.of("not_a_room")
        if jids.resource(caller).casefold() not in (jids.local(room), jids.table_id(room)):
            raise Fault.of("not_the_tables_referee")
        self._require_room_for_one_more(caller)

        jid = f"{jids.bare(self.jid)}/bot-{secrets.token_hex(6)}"
        arrival: Deferred[None] = Deferred()
        bot = FactoryBot(
            jid,
            self.network,
            self._workers,
            game=self.settings.game,
            uri=uri,
            room=room,
            referee=caller,
            owner=jids.bare(caller),
            pause=self.settings.bot_pause,
            seconds=self.settings.limits.bot_seconds,
            pilot=partial(FactoryVisit, arrival, partial(self._forget, jid)),
        )
        self.bots[bot.jid] = bot
        bot.setServiceParent(self)
        await arrival
        self._bots_started += 1
        self._last_new_bot = self.network.clock.seconds()
        return bot.jid

    async def status(self, caller: str) -> dict[str, Value]:
        return {
            **await super().status(caller),
            "last_new_bot": ago(self._last_new_bot, self.network.clock.seconds()),
            "bots_running": len(self.bots),
            "bots_started": self._bots_started,
        }

    @rpc("admin.list_bots")
    def list_bots(self, caller: str, start: int = 0) -> list[str]:
        return page(islice(self.bots, max(start, 0), None))

    @rpc("admin.announce")
    def announce(self, caller: str, text: str) -> str:
        visits = (bot.visit for bot in self.bots.values())
        rooms = {visit.room.jid: visit.room for visit in visits if visit.room.is_inside}
        for room in rooms.values():
            room.say(text)
        return f"announced at {len(rooms)} table(s)"

    def _require_room_for_one_more(self, referee: str) -> None:
        """Anyone can pose as a referee, so no account but the host's own gets all the bots."""
        limits, account = self.settings.limits, jids.bare(referee)
        referees = [bot.visit.referee for bot in self.bots.values()]
        share = max(limits.bots_per_factory // 2, limits.bots_per_table)
        if len(referees) >= limits.bots_per_factory:
            raise over_limit("bots_per_factory", limits.bots_per_factory)
        if referees.count(referee) >= limits.bots_per_table:
            raise over_limit("bots_per_table", limits.bots_per_table)
        if (
            account not in self.supervisor.accounts
            and [*map(jids.bare, referees)].count(account) >= share
        ):
            raise over_limit("bots for one parlor", share)
        descriptors.require_spare()
