"""A parlor: one ruleset's address, and the parent of its tables' referees."""

import base64
import secrets
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from frivolity.bots.worker_pool import WorkerPool
from frivolity.config.parlor import ParlorSettings
from frivolity.game.ruleset import Ruleset
from frivolity.parlor import listing, replays
from frivolity.parlor.commits import CommitBatcher
from frivolity.parlor.outbox import Outbox
from frivolity.parlor.referee import Referee
from frivolity.parlor.shared import Shared
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault, Refusal, over_limit
from frivolity.protocol.values import Value, page
from frivolity.runtime.budget import time_budget
from frivolity.service import descriptors
from frivolity.service.account import Supervisor
from frivolity.service.admin import ago
from frivolity.service.game import GameService
from frivolity.service.limits import RateLimit
from frivolity.store.database import StoreError
from frivolity.store.tables import TableFacts
from frivolity.table import snapshot
from frivolity.table.settings import Policy
from frivolity.table.table import Table
from frivolity.xmpp.disco import Item
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.links import Network

log = Logger()


class Parlor(GameService[ParlorSettings]):
    role = "parlor"

    def __init__(
        self,
        settings: ParlorSettings,
        network: Network,
        supervisor: Supervisor,
        commits: CommitBatcher,
        workers: WorkerPool,
    ) -> None:
        super().__init__(settings, network, supervisor)
        self._commits = commits
        self._store = commits.store
        self.outbox = Outbox(settings, commits.store, network.clock, self._sender_for)
        self.outbox.setServiceParent(self)
        self._shared = Shared(
            settings,
            _policy(settings),
            commits,
            self.outbox,
            workers,
            self,
            self.admit,
            self._forget,
        )
        self.referees: dict[str, Referee] = {}
        """By table id, oldest first."""
        self._unloaded: dict[str, str] = {}
        self._tables_of: Counter[str] = Counter()
        self._replay_limit = RateLimit(self.network.clock, 2 * replays.REPLAYS_PER_SECOND, 2)
        self._tables_started = 0
        self._last_new_table: float | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self.referees)

    def startService(self) -> None:
        super().startService()
        for facts in self._store.tables(jids.bare(self.jid)):
            try:
                self._adopt(facts).setServiceParent(self)
            except Exception as error:
                self._unloaded[facts.referee] = f"It does not load: {error}"
                log.failure("Table {id} stays in the store, but does not load", id=facts.id)

    def stopService(self) -> Deferred[Any]:
        self._commits.commit()
        stopped = super().stopService()
        self._commits.commit()
        return stopped

    def reconfigure(self, settings: ParlorSettings) -> None:
        super().reconfigure(settings)
        self._shared.settings = self.outbox.settings = settings
        self._shared.policy = _policy(settings)
        for referee in self.referees.values():
            referee.table.policy = self._shared.policy

    def link_up(self) -> None:
        self.outbox.look_again()

    def items(self, node: str | None) -> Iterable[Item] | None:
        if node in ("open_tables", "open_games"):
            return (
                Item(referee.jid, name=referee.table.ruleset.name)
                for referee in reversed(self.referees.values())
                if referee.is_listed_in_lobby
            )
        items = super().items(node)
        if node is None:
            return [Item(self.jid, "open_tables", "Open tables"), *(items or ())]
        if node == "bots":
            others = (Item(f.jid, f.uri or None, f.name or None) for f in self.settings.factories)
            return [*(items or ()), *others]
        return items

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
            with self._store.transaction():
                self._store.add_table(
                    facts, snapshot.take(Table("", self.ruleset, self._shared.policy))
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

    @rpc("frivolity.get_lobby")
    def get_lobby(self, caller: str) -> Value:
        settings = self.settings
        return {
            **_offer(self.ruleset),
            "game": settings.game,
            "description": settings.description or self.ruleset.description,
            "visible": settings.visible,
            "online": self.is_online,
            "max_timeout": settings.max_timeout,
            "tables": listing.open_tables(reversed(self.referees.values()), jids.bare(caller)),
        }

    @rpc("frivolity.get_table")
    def get_table(self, caller: str, table_id: str) -> Value:
        if not (referee := self.referees.get(table_id)):
            raise Fault(Code.ARGUMENT_VALUE, "there is no such table")
        return listing.summary(referee, jids.bare(caller)) | _offer(referee.table.ruleset)

    @rpc("frivolity.get_replay")
    def get_replay(self, caller: str, game_id: str, seat: str = "", start: int = 0) -> Value:
        return replays.for_caller(
            self._shared, self._replay_limit, jids.bare(caller), game_id, seat, start
        )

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
            "records_waiting": len(self._store.undelivered(jids.bare(self.jid))),
            "store": self._commits.problem or "ok",
        }

    @rpc("admin.list_tables")
    def list_tables(self, caller: str, start: int = 0) -> list[str]:
        return page(each.jid for each in islice(self.referees.values(), max(start, 0), None))

    @rpc("admin.list_bots")
    def list_bots(self, caller: str, start: int = 0) -> list[str]:
        bots = (jid for referee in self.referees.values() for jid in referee.bots)
        return page(islice(bots, max(start, 0), None))

    @rpc("admin.announce")
    def announce(self, caller: str, text: str) -> str:
        for referee in self.referees.values():
            referee.room.say(text)
        return f"announced at {len(self.referees)} table(s)"

    def _adopt(self, facts: TableFacts) -> Referee:
        referee = self.referees[facts.id] = Referee(facts, self.network, self._shared)
        self._tables_of[facts.creator] += 1
        return referee

    def _forget(self, table_id: str) -> None:
        with self._store.transaction():
            self._store.delete_table(table_id)
        referee = self.referees.pop(table_id)
        self._tables_of[referee.facts.creator] -= 1
        if not self._tables_of[referee.facts.creator]:
            del self._tables_of[referee.facts.creator]
        referee.disownServiceParent()
        self.review()

    def _sender_for(self, table_id: str) -> Entity:
        """A record is sent from its referee or, once that is gone, from the parlor."""
        referee = self.referees.get(table_id)
        return referee if referee and referee.link.is_up else self


def _offer(ruleset: Ruleset) -> dict[str, Value]:
    return {"ruleset": ruleset.declaration(), "has_bots": bool(ruleset.bots)}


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
