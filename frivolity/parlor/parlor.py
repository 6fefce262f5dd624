"""A parlor: one ruleset's address, and the parent of its tables' referees."""

import base64
import secrets
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from frivolity.bots.player import BotPlayer
from frivolity.config.parlor import ParlorSettings
from frivolity.parlor import replays
from frivolity.parlor.outbox import Outbox
from frivolity.parlor.referee import Referee
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault, Refusal, over_limit
from frivolity.protocol.values import Value, page
from frivolity.runtime import descriptors
from frivolity.runtime.budget import time_budget
from frivolity.service.account import GameService
from frivolity.service.admin import ago
from frivolity.service.limits import RateLimit
from frivolity.store.database import StoreError
from frivolity.store.tables import TableFacts
from frivolity.table import snapshot
from frivolity.table.settings import Policy
from frivolity.table.table import Table
from frivolity.xmpp.disco import Item

if TYPE_CHECKING:
    from frivolity.host.host import Host

log = Logger()


class Parlor(GameService[ParlorSettings]):
    role = "parlor"

    def __init__(self, host: "Host", settings: ParlorSettings) -> None:
        super().__init__(host, settings)
        self.policy = _policy(settings)
        self.outbox = Outbox(self)
        self.referees: dict[str, Referee] = {}
        """By table id, oldest first."""
        self._unloaded: dict[str, str] = {}
        self._tables_of: Counter[str] = Counter()
        self.replay_limit = RateLimit(self.network.clock, 2 * replays.REPLAYS_PER_SECOND, 2)
        self._tables_started = 0
        self._last_new_table: float | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self.referees)

    def startService(self) -> None:
        super().startService()
        for facts in self.host.store.tables(jids.bare(self.jid)):
            try:
                self._adopt(facts).setServiceParent(self)
            except Exception as error:
                self._unloaded[f"{facts.parlor}/{facts.id}"] = f"It does not load: {error}"
                log.failure("Table {id} stays in the store, but does not load", id=facts.id)

    def stopService(self) -> Deferred[Any]:
        self.host.commits.commit()
        stopped = super().stopService()
        self.outbox.stop()
        self.host.commits.commit()
        return stopped

    def reconfigure(self, settings: ParlorSettings) -> None:
        super().reconfigure(settings)
        self.policy = _policy(settings)
        for referee in self.referees.values():
            referee.table.policy = self.policy

    def link_up(self) -> None:
        self.outbox.look_again()

    def items(self, node: str | None) -> Iterable[Item] | None:
        if node in ("open_tables", "open_games"):
            return (
                Item(referee.jid, name=referee.table.ruleset.name)
                for referee in reversed(self.referees.values())
                if referee.is_ready and referee.table.settings.show_table
            )
        items = super().items(node)
        if node is None:
            return [Item(self.jid, "open_tables", "Open tables"), *(items or ())]
        if node == "bots":
            others = (Item(f.jid, f.uri or None, f.name or None) for f in self.settings.factories)
            return [*(items or ()), *others]
        return items

    # For its referees.

    def new_robot(self, jid: str, uri: str, referee: Referee) -> BotPlayer:
        return BotPlayer(
            jid,
            self.network,
            self.host.workers,
            game=referee.facts.ruleset,
            uri=uri,
            room=referee.room.jid,
            referee=referee.jid,
            pause=self.settings.bot_pause,
            seconds=self.settings.limits.bot_seconds,
        )

    def forget(self, referee: Referee) -> None:
        with self.host.store.transaction():
            self.host.store.delete_table(referee.facts.id)
        del self.referees[referee.facts.id]
        self._tables_of[referee.facts.creator] -= 1
        if not self._tables_of[referee.facts.creator]:
            del self._tables_of[referee.facts.creator]
        referee.disownServiceParent()
        self.review()

    # Calls.

    @rpc("volity.new_table")
    async def new_table(self, caller: str) -> str:
        limits, creator = self.settings.limits, jids.bare(caller)
        if not self.is_online:
            raise Refusal("volity.offline")
        if len(self.referees) >= limits.tables_per_parlor:
            raise over_limit("tables_per_parlor", limits.tables_per_parlor)
        if self._tables_of[creator] >= limits.tables_per_player:
            raise over_limit("tables_per_player", limits.tables_per_player)
        descriptors.require_spare()

        now = self.network.clock.seconds()
        table_id = base64.b32encode(secrets.token_bytes(10)).decode().lower()
        room = f"{table_id}@{self.settings.muc}"
        facts = TableFacts(table_id, jids.bare(self.jid), self.settings.game, room, creator, now)
        try:
            with self.host.store.transaction():
                self.host.store.add_table(
                    facts, snapshot.take(Table("", self.ruleset, self.policy))
                )
        except StoreError as error:
            raise Fault(Code.INTERNAL, str(error)) from None
        referee = self._adopt(facts)
        opened = referee.when_open()
        referee.setServiceParent(self)
        await opened
        self._tables_started += 1
        self._last_new_table = now
        return room

    @rpc("frivolity.get_ruleset")
    def get_ruleset(self, caller: str) -> Value:
        return self.ruleset.declaration()

    @rpc("frivolity.get_replay")
    def get_replay(self, caller: str, game_id: str, seat: str = "", start: int = 0) -> Value:
        return replays.for_caller(self, jids.bare(caller), game_id, seat, start)

    def status(self, caller: str) -> dict[str, Value]:
        referees = self.referees.values()
        held = {each.jid: each.table.hold for each in referees if each.table.hold} | self._unloaded
        return {
            **super().status(caller),
            "last_new_table": ago(self._last_new_table, self.network.clock.seconds()),
            "tables_running": len(referees),
            "tables_started": self._tables_started,
            "tables_joining": sum(not each.is_ready for each in referees),
            "tables_held": len(held),
            "held": dict(islice(held.items(), 100)),
            "records_waiting": len(self.host.store.undelivered(jids.bare(self.jid))),
            "store": self.host.commits.problem or "ok",
        }

    @rpc("admin.list_tables")
    def list_tables(self, caller: str, start: int = 0) -> list[str]:
        return page(each.jid for each in islice(self.referees.values(), max(start, 0), None))

    @rpc("admin.list_bots")
    def list_bots(self, caller: str, start: int = 0) -> list[str]:
        robots = (jid for referee in self.referees.values() for jid in referee.robots)
        return page(islice(robots, max(start, 0), None))

    @rpc("admin.announce")
    def announce(self, caller: str, text: str) -> str:
        for referee in self.referees.values():
            referee.room.say(text)
        return f"announced at {len(self.referees)} table(s)"

    def _adopt(self, facts: TableFacts) -> Referee:
        referee = self.referees[facts.id] = Referee(self, facts)
        self._tables_of[facts.creator] += 1
        return referee


def _policy(settings: ParlorSettings) -> Policy:
    return Policy(
        parlor=settings.jid,
        visible=settings.visible,
        language=settings.language,
        timeout=settings.timeout,
        timeout_reaction=settings.timeout_reaction,
        max_timeout=settings.max_timeout,
        cleanup_timeout=settings.cleanup_timeout,
        suspended_timeout=settings.suspended_timeout,
        bots_per_table=settings.limits.bots_per_table,
        invitations_per_table=settings.limits.invitations_per_table,
        guard=partial(time_budget, settings.limits.move_seconds),
    )
