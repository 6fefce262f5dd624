"""A bot factory: one ruleset's bots, for any parlor's tables."""

import secrets
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from twisted.internet.defer import Deferred

from frivolity.bots.autopilot import Autopilot, Think
from frivolity.bots.player import BotPlayer
from frivolity.config.parlor import FactorySettings
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault, Refusal, over_limit
from frivolity.protocol.values import Value, page
from frivolity.runtime import descriptors
from frivolity.runtime.pacing import Alarm
from frivolity.service.account import GameService
from frivolity.service.admin import ago
from frivolity.xmpp.errors import Bounced
from frivolity.xmpp.room import Admission
from frivolity.xmpp.rpc import Bare

if TYPE_CHECKING:
    from frivolity.host.host import Host

ARRIVAL_TIMEOUT = 45
"""Less than the minute for which a referee waits."""
BURST_TIMEOUT = 3
"""A bot can be seated only once it has asked for the state, so `new_bot` waits a little for it."""
REFEREE_TIMEOUT = 15 * 60
STANDING_TIMEOUT = 60 * 60


class Factory(GameService[FactorySettings]):
    role = "factory"

    def __init__(self, host: "Host", settings: FactorySettings) -> None:
        super().__init__(host, settings)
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

    def forget(self, bot: "FactoryBot") -> None:
        if self.bots.pop(bot.jid, None):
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
            raise Fault(Code.ARGUMENT_VALUE, "expected a room's bare JID")
        if jids.local(room) != jids.resource(caller).casefold():
            raise Fault(Code.FORBIDDEN, "only a table's referee can ask for a bot")
        self._require_room_for_one_more(caller)

        bot = FactoryBot(self, uri, room, caller)
        self.bots[bot.jid] = bot
        bot.setServiceParent(self)
        await bot.arrival
        self._bots_started += 1
        self._last_new_bot = self.network.clock.seconds()
        return bot.jid

    def status(self, caller: str) -> dict[str, Value]:
        return {
            **super().status(caller),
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
        if account not in self.host.tenants and [*map(jids.bare, referees)].count(account) >= share:
            raise over_limit("bots for one parlor", share)
        descriptors.require_spare()


class FactoryBot(BotPlayer):
    """Unlike a parlor's bot it has no table to end it, so it must know when to go."""

    def __init__(self, factory: Factory, uri: str, room: str, referee: str) -> None:
        self.factory = factory
        self.arrival: Deferred[None] = Deferred()
        super().__init__(
            f"{jids.bare(factory.jid)}/bot-{secrets.token_hex(6)}",
            factory.network,
            factory.host.workers,
            game=factory.settings.game,
            uri=uri,
            room=room,
            referee=referee,
            pause=factory.settings.bot_pause,
            seconds=factory.settings.limits.bot_seconds,
            pilot=_Engagement,
        )

    @rpc("volity.leave_table")
    def leave_table(self, caller: str) -> Bare:
        if caller != self.visit.referee:
            raise Fault(Code.FORBIDDEN, "only its referee can dismiss a bot")
        if self.visit.seat:
            raise Fault(Code.WRONG_STATE, "the bot is seated")
        self.factory.soon(self.visit.end)
        return Bare(True)


class _Engagement(Autopilot):
    player: FactoryBot

    def __init__(
        self, player: FactoryBot, room: str, nick: str, referee: str, think: Think, pause: float
    ) -> None:
        super().__init__(player, room, nick, referee, think, pause)
        self._patience = Alarm(player.network.clock)
        self._patience.set(ARRIVAL_TIMEOUT, lambda: self._give_up("time ran out"))
        self._timeout: float | None = ARRIVAL_TIMEOUT

    def room_entered(self, admission: Admission) -> None:
        super().room_entered(admission)
        if self.player.arrival.called:
            return
        referee = self.room.occupants.get(self.referee)
        if referee and referee.is_owner:
            self._patience.set(BURST_TIMEOUT, self._arrive)
        else:
            self._give_up("the caller is not there as its owner")

    def turned_away(self, error: Bounced) -> None:
        if not self.player.arrival.called:
            self._give_up(error.text)

    def heard(self, method: str, args: Sequence[Value]) -> None:
        super().heard(method, args)
        if self.is_current:
            self._arrive()

    def room_changed(self) -> None:
        if self.player.arrival.called and self.player.visits:
            self._review()

    def ended(self) -> None:
        self._patience.cancel()
        self._fail("it was stopped")
        self.player.factory.forget(self.player)

    def _arrive(self) -> None:
        self._review()
        if not self.player.arrival.called:
            self.player.arrival.callback(None)

    def _review(self) -> None:
        """Keep a timer running for as long as the bot has no referee, or no seat."""
        timeout = None if self.seat else STANDING_TIMEOUT
        if self.referee not in self.room.occupants:
            timeout = REFEREE_TIMEOUT
        if timeout != self._timeout:
            self._timeout = timeout
            self._patience.set(timeout, self.end) if timeout else self._patience.cancel()

    def _give_up(self, why: str) -> None:
        self._fail(why)
        self.end()

    def _fail(self, why: str) -> None:
        if not self.player.arrival.called:
            complaint = f"the bot could not join {self.room.jid}: {why}"
            self.player.arrival.errback(Fault(Code.INTERNAL, complaint))
