"""A parlor: one ruleset's address, and the parent of its tables' referees."""

from collections.abc import Iterable
from functools import partial
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import Element

import msgspec
from twisted.internet.defer import Deferred

from frivolity.bots.worker_pool import WorkerPool
from frivolity.config.parlor import ParlorSettings
from frivolity.notices.calls import NoticeCalls
from frivolity.notices.channels import Channels
from frivolity.notices.pusher import Pusher
from frivolity.notices.sender import Sender
from frivolity.parlor.commits import CommitBatcher
from frivolity.parlor.context import ParlorContext
from frivolity.parlor.creation import store_table
from frivolity.parlor.listing import Publisher, fewest_players
from frivolity.parlor.lookup import Lookup, offer
from frivolity.parlor.notice_reviews import NoticeReviews
from frivolity.parlor.outbox import Outbox
from frivolity.parlor.referee import Referee
from frivolity.parlor.referees import Referees
from frivolity.parlor.replays import Replays
from frivolity.parlor.standing_reviews import StandingReviews
from frivolity.protocol import jids
from frivolity.protocol.calls import Parameter, Signature, declared_in, rpc
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.table_spec import Created, TableSpec
from frivolity.protocol.values import Value, page
from frivolity.runtime import scheduling
from frivolity.runtime.limits import time_budget
from frivolity.runtime.scheduling import Uptime
from frivolity.service.account import Supervisor
from frivolity.service.admin import ago
from frivolity.service.game import GameService
from frivolity.service.guests_and_bans import GuestsAndBans
from frivolity.service.state import ServiceState
from frivolity.store.bookings import KeyRow
from frivolity.store.database import StoreError
from frivolity.table import events
from frivolity.table.table import Policy
from frivolity.xmpp.disco import Item
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.links import Network
from frivolity.xmpp.rpc import DirectRequest, Request, serve

SAVE_UPTIME_SECONDS = 10
"""A crash gives slow games back at most this much."""

_PASSED_ON = {
    "frivolity.answer_seat": Signature(Parameter("table_id", str), Parameter("agreed", bool)),
    "frivolity.withdraw_invitation": Signature(Parameter("table_id", str), Parameter("jid", str)),
}
_AT_A_TABLE = {"frivolity.get_table", "frivolity.open_table", *_PASSED_ON}
"""Their first argument is a table's id, and they are answered by its host."""
_SUMMED = "tables_running", "tables_started", "tables_joining", "tables_held"


class Parlor(GameService[ParlorSettings]):
    role = "parlor"

    def __init__(
        self,
        settings: ParlorSettings,
        network: Network,
        supervisor: Supervisor,
        state: ServiceState,
        commits: CommitBatcher,
        workers: WorkerPool,
        guests_and_bans: GuestsAndBans,
        channels: Channels,
    ) -> None:
        super().__init__(settings, network, supervisor, state)
        self._guests_and_bans = guests_and_bans
        self._push_accounts = channels.push.accounts
        self.allowance.is_banned = guests_and_bans.is_banned
        account, clock = jids.bare(self.jid), network.clock
        self._commits = commits
        self._store = commits.store
        self._replays = Replays(account, commits.store, workers, clock)
        self.uptime = Uptime(clock, state.uptime, self._probe)
        self.outbox = Outbox(settings, commits.store, clock, self._sender_for)
        self._publisher = Publisher(
            self, guests_and_bans.site, partial(self.get_lobby, guests_and_bans.site)
        )
        state.on_change = self._publisher.review_offer
        self._context = ParlorContext(
            settings,
            _policy(settings, guests_and_bans, self._push_accounts),
            commits,
            self.outbox,
            workers,
            self,
            self.allowance,
            self.uptime,
            self._publisher,
            self._release,
        )
        self._tables = Referees(network, self._context)
        self._lookup = Lookup(self._tables, self._context)
        self._saved_at = clock.seconds()
        self.referees = self._tables.by_id
        self._tables_started = 0
        self._last_new_table: float | None = None
        self._peers = peers = self._store.peers
        peers.share_limit(f"calls to {account}", self.allowance.calls)
        self._other_hosts = self._lookup.other_hosts
        self._standing_reviews = StandingReviews(self._context, self._tables, clock)
        self._notice_reviews = NoticeReviews(self._context, clock)
        for child in (self.uptime, self.outbox, self._tables, self._publisher):
            child.setServiceParent(self)
        self._other_hosts.setServiceParent(self)
        self._standing_reviews.setServiceParent(self)
        self._notice_calls = NoticeCalls(self, channels)
        readers = {Sender: channels.is_offered, Pusher: channels.push.is_offered}
        for reader in filter(readers.get, readers):
            sender = reader(self, lambda: self.settings, channels, self._store, self.uptime.seconds)
            peers.when_leading(sender).setServiceParent(self)
        if any(readers.values()):
            self._notice_reviews.setServiceParent(self)
        self._call_at_holder = peers.at_holder(f"call to {account}", self._call_for_other_host)
        self._create_in = peers.at_holder(f"new table at {account}", self._create_for_other_host)
        self._open_at_holder = peers.at_holder(f"open at {account}", self._open)
        self._close_at_holder = peers.at_holder(f"close at {account}", self._close)
        self._other_counts = peers.ask_others(f"status of {account}", self._counts)
        self._other_addresses = peers.ask_others(f"addresses at {account}", self._addresses)

    @property
    def is_busy(self) -> bool:
        return bool(self.referees or self._tables.to_load)

    def stopService(self) -> Deferred[Any]:
        return Deferred.fromCoroutine(self._stop())

    def take_up_shards(self) -> None:
        self._tables.take_up()
        self._standing_reviews.review_all()
        self._notice_reviews.wake()
        self.outbox.look_again()

    async def give_up_shards(self) -> None:
        await self._tables.give_up()
        self._publisher.review_offer()
        self.review()

    def reconfigure(self, settings: ParlorSettings) -> None:
        super().reconfigure(settings)
        self._context.settings = self.outbox.settings = settings
        self._context.policy = _policy(settings, self._guests_and_bans, self._push_accounts)
        for referee in self.referees.values():
            referee.table.policy = self._context.policy
        self._publisher.review_offer()

    def link_up(self) -> None:
        self.uptime.probe()
        self._publisher.review_offer()
        self.outbox.look_again()

    def link_down(self) -> None:
        super().link_down()
        self.uptime.note(is_alive=False)

    def admit(self, sender: str, is_call: bool) -> None:
        """The site asks for all its visitors, and limits each of them itself."""
        if sender != self._publisher.site:
            super().admit(sender, is_call)

    def on_call_for_absent(self, jid: str) -> None:
        scheduling.start("table loading", self._tables.find(jids.resource(jid)), StoreError)

    def on_call(self, request: Request) -> None:
        table_id = request.args[0] if request.method in _AT_A_TABLE and request.args else None
        if isinstance(table_id, str) and not self._peers.holds(table_id):
            call = table_id, request.sender, request.method, request.args
            request.answer_with(lambda: self._call_at_holder(*call))
        elif request.method in declared_in(Lookup):
            serve(request, self._lookup)
        elif request.method in declared_in(NoticeCalls):
            serve(request, self._notice_calls)
        elif request.method in _PASSED_ON:
            scheduling.start("answer to a seat", self._pass_on_answer(request))
        elif request.method.startswith("admin."):
            self._commits.when_all_stored(partial(super().on_call, request))
        else:
            super().on_call(request)

    def on_message(self, message: Element) -> None:
        scheduling.start("chat command", self._notice_calls.hear(message))

    def items(self, node: str | None) -> Iterable[Item] | None:
        if node in ("open_tables", "open_games"):
            own = (it.jid for it in reversed(self.referees.values()) if it.is_listed_in_lobby)
            elsewhere = (each.referees for each in self._other_hosts.open_tables)
            return (Item(jid, name=self.ruleset.name) for jid in chain(own, *elsewhere))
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
        return (await self._create(TableSpec(), caller)).room

    @rpc("frivolity.create_table")
    async def create_table(self, caller: str, struct: dict[str, Value]) -> Value:
        self._require_site_or_admin(caller)
        try:
            spec = msgspec.convert(struct, TableSpec)
        except msgspec.ValidationError as error:
            raise Fault.of("spec_malformed", why=str(error)) from None
        return msgspec.to_builtins(await self._create(spec, caller))

    @rpc("frivolity.close_table")
    async def close_table(self, caller: str, key: str) -> None:
        """It ends any game there. A key with no open table is no fault."""
        self._require_site_or_admin(caller)
        try:
            if (row := await self._find_key(key)) and not row.is_closed:
                await self._close_at_holder(row.table_id)
        except StoreError as error:
            raise Fault.of("store_failed", error=str(error)) from None

    @rpc("frivolity.get_lobby")
    async def get_lobby(self, caller: str) -> Value:
        settings = self.settings
        return {
            **offer(self.ruleset, settings),
            "game": settings.game,
            "visible": settings.visible,
            "front_page": settings.is_on_front_page,
            "online": self.is_online,
            "load": len(self.referees) + sum(each.load for each in self._other_hosts.open_tables),
            "factories": [each.jid for each in settings.factories],
            "fewest_players": fewest_players(settings.game, self._context.policy.guard),
            "tables": await self._lookup.open_tables(jids.bare(caller)),
        }

    @rpc("frivolity.standings_changed")
    def standings_changed(self, caller: str) -> None:
        self._guests_and_bans.hear_of_change(caller)

    @rpc("frivolity.get_replay")
    async def get_replay(self, caller: str, game_id: str, seat: str = "", start: int = 0) -> Value:
        return await self._replays.get(jids.bare(caller), game_id, seat, start)

    async def status(self, caller: str) -> dict[str, Value]:
        hosts = [await self._counts(), *await self._other_counts()]
        return {
            **await super().status(caller),
            "last_new_table": ago(self._last_new_table, self.network.clock.seconds()),
            **{name: sum(each[name] for each in hosts) for name in _SUMMED},
            "held": dict(islice(chain(*(each["held"].items() for each in hosts)), 100)),
            "records_waiting": len(await self.outbox.waiting()),
            "store": self._commits.problem or "ok",
        }

    @rpc("admin.list_tables")
    async def list_tables(self, caller: str, start: int = 0) -> list[str]:
        return await self._page_of("referees", start)

    @rpc("admin.list_bots")
    async def list_bots(self, caller: str, start: int = 0) -> list[str]:
        return await self._page_of("bots", start)

    @rpc("admin.announce")
    def announce(self, caller: str, text: str) -> str:
        for referee in self.referees.values():
            referee.room.say(text)
        elsewhere = sum(each.load for each in self._other_hosts.open_tables)
        return f"announced at {len(self.referees) + elsewhere} table(s)"

    def _require_site_or_admin(self, caller: str) -> None:
        if caller != self._publisher.site and jids.bare(caller) not in self.settings.admins:
            raise Fault.of("site_and_admins_only")

    async def _counts(self) -> dict[str, Value]:
        referees, to_load = self.referees.values(), len(self._tables.to_load)
        held = {each.jid: each.table.hold for each in referees if each.table.hold} | {
            f"{jids.bare(self.jid)}/{id_}": why for id_, why in self._tables.unloadable.items()
        }
        return {
            "tables_running": len(referees) + to_load,
            "tables_started": self._tables_started,
            "tables_joining": sum(not each.is_ready for each in referees) + to_load,
            "tables_held": len(held),
            "held": dict(islice(held.items(), 100)),
        }

    async def _addresses(self, kind: str) -> tuple[str, list[str]]:
        """With this host's id, by which pages keep one order."""
        referees = self.referees.values()
        bots = (jid for referee in referees for jid in referee.bots)
        return self._peers.me, list(bots if kind == "bots" else (each.jid for each in referees))

    async def _page_of(self, kind: str, start: int) -> list[str]:
        hosts = dict([await self._addresses(kind), *await self._other_addresses(kind)])
        return page(islice(chain(*map(hosts.__getitem__, sorted(hosts))), max(start, 0), None))

    async def _call_for_other_host(
        self, table_id: str, sender: str, method: str, args: list[Value]
    ) -> Value:
        self.on_call(request := DirectRequest(self, sender, method, args))
        return await request.answered

    async def _open(self, table_id: str) -> str:
        return await self._lookup.open_table("", table_id)

    async def _close(self, table_id: str) -> None:
        await self._open(table_id)
        runner = self.referees[table_id].runner
        runner.happen(events.Closed("admin"))
        await self._commits.flush(runner)
        if not runner.table.closed:
            raise Fault.of("not_stored")

    async def _create(self, spec: TableSpec, caller: str) -> Created:
        """At the least loaded host."""
        if shard := self._peers.least_loaded():
            made = await self._create_in(shard, msgspec.to_builtins(spec), caller)
            return msgspec.convert(made, Created)
        return await self._create_here(spec, caller)

    async def _create_for_other_host(self, shard: str, spec: Value, caller: str) -> Value:
        made = await self._create_here(msgspec.convert(spec, TableSpec), caller)
        return msgspec.to_builtins(made)

    async def _create_here(self, spec: TableSpec, caller: str) -> Created:
        """A table with a key outlasts trouble with its room, since its maker can ask again."""
        try:
            known = await self._find_key(spec.key) if spec.key else None
            made = known or await self._add_table(spec, caller)
        except StoreError as error:
            raise Fault.of("store_failed", error=str(error)) from None
        if isinstance(made, KeyRow):
            return await self._as_it_stands(made, spec.key)
        has_room = None if spec.key else made.when_open()
        made.setServiceParent(self._tables)
        self._tables.new.add(made.facts.id)
        try:
            if has_room:
                await has_room
            elif not await made.wait_for_room():
                raise Fault.of("no_room_yet", muc=self.settings.muc)
        finally:
            self._tables.new.discard(made.facts.id)
        made.expect_arrival()
        self._tables_started += 1
        self._last_new_table = self.network.clock.seconds()
        return Created(made.facts.id, made.room.jid)

    async def _add_table(self, spec: TableSpec, caller: str) -> Referee | KeyRow:
        if not self.is_online:
            raise Refusal("volity.offline")
        accounts = (spec.creator, *(each.account for each in spec.seats))
        is_banned = self._guests_and_bans.is_banned
        if any(is_banned(jids.bare(jids.normalize(each))) for each in accounts):
            raise Fault.of("player_is_banned")
        self._lookup.require_space()
        with self._tables.place_held():
            stored = await store_table(self._context, spec, caller)
            if isinstance(stored, KeyRow):
                return stored
            if self._tables.lacks(stored.facts.id):
                return self._tables.add(stored)
            return KeyRow(stored.facts.id, False, [])  # Its shard has moved meanwhile.

    def _find_key(self, key: str) -> Deferred[KeyRow | None]:
        return self._store.read(lambda store: store.bookings.find(jids.bare(self.jid), key))

    async def _as_it_stands(self, row: KeyRow, key: str) -> Created:
        if not row.is_closed:
            try:
                return Created(row.table_id, await self._open_at_holder(row.table_id))
            except Fault:
                row = await self._find_key(key) or row
                if not row.is_closed:
                    raise
        return Created(row.table_id, missing=row.missing)

    async def _pass_on_answer(self, request: Request) -> None:
        """To the table's referee, which replies once it has stored the answer."""
        try:
            table_id, *args = _PASSED_ON[request.method].accept(request.args)
            await self._lookup.open_table(request.sender, table_id)
        except Fault as fault:
            request.answer(fault)
        except StoreError as error:
            request.answer(Fault.of("store_failed", error=str(error)))
        else:
            called = events.Called(request.sender, request.method, args)
            self.referees[table_id].runner.happen(called, request)

    async def _stop(self) -> None:
        """The first commit lets the last moves be answered, and the second stops their clocks."""
        await self._commits.flush()
        stopped = super().stopService()
        await self._commits.flush()
        await self._save_uptime()
        await stopped

    async def _release(self, table_id: str) -> None:
        await self._tables.release(table_id)
        self._publisher.review_offer()
        self.review()

    async def _probe(self) -> bool:
        """Whether a move could be made now. A draining parlor has only its tables' links."""
        addresses = chain([self], self.referees.values())
        sender = next((each for each in addresses if each.link.is_up), self)
        if not await sender.ping(self.settings.muc):
            return False
        for other in self.supervisor.by_account.values():
            if isinstance(other, Parlor) and other is not self:
                other._borrow_probe(self.settings.muc)
        return await self._save_uptime() if self._is_save_due or self._commits.problem else True

    def _borrow_probe(self, muc: str) -> None:
        """With no table awake and no clock running, it is enough that another reaches the rooms."""
        if self.is_busy or self._tables.has_deadlines or muc != self.settings.muc:
            return
        if self.link.is_up and self.state.is_saved and not self._commits.problem:
            self.uptime.borrow()
            if self._is_save_due:
                self._saved_at = self.network.clock.seconds()
                scheduling.start("uptime save", self._save_uptime())

    @property
    def _is_save_due(self) -> bool:
        return self.network.clock.seconds() - self._saved_at >= SAVE_UPTIME_SECONDS

    async def _save_uptime(self) -> bool:
        self.state.uptime = self.uptime.seconds()
        try:
            await self.state.save()
        except StoreError:
            return False
        self._saved_at = self.network.clock.seconds()
        return True

    def _sender_for(self, table_id: str) -> Entity:
        """A record is sent from its referee or, once that is gone, from the parlor."""
        referee = self.referees.get(table_id)
        return referee if referee and referee.link.is_up else self


def _policy(
    settings: ParlorSettings, guests_and_bans: GuestsAndBans, push_accounts: set[str]
) -> Policy:
    return Policy(
        push_accounts=push_accounts,
        parlor=settings.jid,
        visible=settings.visible,
        language=settings.language,
        timeout=settings.timeout,
        timeout_reaction=settings.timeout_reaction,
        max_timeout=settings.max_timeout,
        cleanup_timeout=settings.cleanup_timeout,
        suspended_timeout=settings.suspended_timeout,
        new_table_timeout=settings.new_table_timeout,
        terms=settings.terms.parse(),
        options=settings.usual_options(),
        bots_per_table=settings.limits.bots_per_table,
        invitations_per_table=settings.limits.invitations_per_table,
        is_guest=guests_and_bans.is_guest,
        standings=guests_and_bans.standings,
        is_own_factory=settings.recommends,
        guard=partial(time_budget, settings.limits.move_seconds),
    )
