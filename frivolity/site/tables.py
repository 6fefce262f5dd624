"""Watching a table and acting at it: in its room or, in a crowd, behind a shared session."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import chain

from twisted.internet.defer import TimeoutError as TimedOut

from frivolity.client.questions import PATIENCE
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.messages import MAX_LINE, Message, Page
from frivolity.protocol.problems import Problem
from frivolity.protocol.problems.play import OBJECTIONS
from frivolity.protocol.problems.refusals import with_words
from frivolity.protocol.values import Value
from frivolity.site import acts
from frivolity.site.connections import Connection
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.shared_session import SharedSession
from frivolity.site.table_session import AtTable, Moves, NamedView, TableSession
from frivolity.site.visitor import Visitor
from frivolity.site.visitors import Feature
from frivolity.xmpp.ownership import MAX_OCCUPANTS

POLL_SECONDS = 60
"""How long a caller with no connection stays at a live table, beyond what its clock has left."""
ARRIVAL_PATIENCE = 30
LOOK_AGAIN_SECONDS = 3
MOST_BOTS_LISTED = 20
WATCHERS_IN_ROOM = 6
"""Once the site has this many more visitors in a room than the game has seats, watchers share."""

_TABLE_CALL = re.compile(
    r"game\.\w{1,100}|volity\.(sit|stand|ready|unready|suspend_game|kill_game|show_table"
    r"|record_games|set_language|set_timeout|set_timeout_reaction|remove_bot)"
    r"|frivolity\.(set_terms|resign|decline_suspension|take_seat|answer_share|rematch|keep_open"
    r"|take_back|decline_takeback|get_history|remove_player|set_private)"
)
"""Calls that go no further than the table. `add_bot` and `invite_player` do, so they are apart."""


class TableCall(AtTable):
    method: str
    args: list[Value]


class Say(AtTable):
    words: str


class Report(AtTable):
    account: str
    words: str
    """The line that is reported. If empty it is the player, with the latest chat."""
    reason: str


class AddBot(AtTable):
    uri: str = ""
    provider: str = ""


class OfferedBot(Message):
    provider: str
    uri: str
    name: str


class Watched(Message):
    game: dict[str, Value]
    room: str
    lines: list[Value]


@dataclass(eq=False)
class Tables(Feature):
    _can_share: bool
    """A shared session needs an address on the component."""

    def __post_init__(self) -> None:
        self._by_table = self._visitors.needs.by_table
        self._watched: dict[Connection, TableSession] = {}
        self._peers = self._people.store.peers
        self._keep_seat_elsewhere = self._peers.to_others("seat to keep", self._keep_seat)
        self.moves = Moves(self._watched, self.own_session)

    @operation(Who.VISITOR, Rate.REQUEST)
    async def watch_table(self, caller: Caller, request: AtTable) -> Watched:
        visitor, tab = self._visitors.of(caller), caller.listener
        tab.look_at(None)
        session = visitor.sessions().get(request.table) or await self._find(caller, request.table)
        tab.look_at(self._unwatch)
        self._watched[tab] = session
        session.watch(tab)
        game = self._parlors.description(session.parlor, session.summary)
        words = caller.words.of_game(self._parlors.folder(session.summary["game"]))
        return Watched(with_words(game, words), session.room.jid, session.lines_for(tab))

    @operation(Who.VISITOR, Rate.REQUEST, reads=True)
    async def table(self, caller: Caller, request: AtTable) -> NamedView:
        return (await self.own_session(caller, request.table)).named_view()

    @operation(Who.VISITOR, Rate.REQUEST)
    async def resign(self, caller: Caller, request: AtTable) -> None:
        await (await self.own_session(caller, request.table)).ask("frivolity.resign")

    @operation(Who.VISITOR, Rate.REQUEST)
    async def call(self, caller: Caller, request: TableCall) -> Value:
        if not _TABLE_CALL.fullmatch(method := request.method):
            raise Problem("not_a_table_call")
        table = await self.own_session(caller, request.table)
        match method, (args := request.args):
            case "volity.sit", [table.player.jid, seat] if seat:
                method, args = "frivolity.take_seat", [seat]
            case "volity.sit" | "volity.stand", [str(jid), *seat] if jid != table.player.jid:
                # Or a watcher could empty a seat and take it, or seat a second cookie in it.
                people = table.view.people if table.view else []
                is_bot = any(it.is_bot for it in people if it.jid == jid)
                is_taken = any(it.seat in seat for it in people if not it.is_away)
                if is_taken or not (is_bot or jids.bare(jid) == table.parlor):
                    raise Problem("move_only_yourself")
        return await table.ask(method, *args)

    @operation(Who.SPEAKER, Rate.CHAT)
    async def say(self, caller: Caller, request: Say) -> None:
        if not 1 <= len(words := request.words.strip()) <= MAX_LINE:
            raise Problem("message_length", {"most": MAX_LINE})
        (await self.own_session(caller, request.table)).room.say(words)

    @operation(Who.VISITOR, Rate.COMPLAINT)
    async def report(self, caller: Caller, request: Report) -> None:
        """The line and its context are what the site heard, so neither can be made up."""
        me, table, now = caller.account, await self._seen_by(caller, request), self._people.now
        chat = [(line["account"], line["words"]) for line in table.lines if line.get("account")]
        subject, reason = request.account, request.reason
        if not request.words:
            if not ("@" in subject and await self._people.find(subject)):
                raise Problem("no_such_player", {"name": subject[:40]})
            await self._people.write(
                lambda store: acts.report_player(store, me, subject, reason, now, table.id, chat)
            )
            return
        found = [n for n, line in enumerate(chat) if line == (subject, request.words)]
        if not found:
            raise Problem("line_too_old")
        await self._people.write(
            lambda store: acts.report(store, me, table.id, chat, found[-1], reason, now)
        )

    @operation(Who.VISITOR, Rate.REQUEST)
    async def bots(self, caller: Caller, request: AtTable) -> Page[OfferedBot]:
        """The parlor's own, and those of the factories that it recommends."""
        me, parlor = self._visitors.of(caller), (await self._seen_by(caller, request)).parlor
        offered = Page[OfferedBot]([])
        for item in await me.items_of(self._parlors.jid_of(parlor), "bots"):
            try:
                items = [item] if item.node else await me.items_of(item.jid, "bots")
            except Fault:
                offered.is_complete = False
                continue
            listed = items[:MOST_BOTS_LISTED]
            offered.items += [
                OfferedBot(item.jid, x.node, x.name or x.node) for x in listed if x.node
            ]
        return offered

    @operation(Who.VISITOR, Rate.REQUEST)
    async def add_bot(self, caller: Caller, request: AddBot) -> str | None:
        parlor = self._parlors.settings((await self._seen_by(caller, request)).parlor)
        if request.provider not in ("", parlor.jid, *(each.jid for each in parlor.factories)):
            raise Problem("unknown_bot_provider")
        table = await self.own_session(caller, request.table)
        provider = request.provider or parlor.jid
        jid: str | None = await table.ask("volity.add_bot", request.uri, provider, timeout=90)
        return jid

    async def own_session(self, caller: Caller, table_id: str) -> TableSession:
        """To act one must be in the room. A caller with no connection stays while it may act."""
        visitor = self._visitors.of(caller)
        session = visitor.sessions().get(table_id)
        if session and session.tabs and not session.is_reachable and session.view:
            raise Problem("table_out_of_reach")
        if not (session and session.is_reachable):
            async with self.at_table(visitor, table_id) as session:
                pass
        if not caller.connection and (view := session.view):
            clock = view.clocks.get(view.seat or "", 0) if not session.is_slow else 0
            session.keep_for(POLL_SECONDS + clock)
        return session

    @asynccontextmanager
    async def at_table(self, visitor: Visitor, table_id: str) -> AsyncIterator[TableSession]:
        """Bring a visitor into a room, with its tabs that follow. It stays for the usual grace."""
        if not (session := visitor.sessions().get(table_id)):
            if len(self._by_table.get(table_id, ())) >= MAX_OCCUPANTS:
                raise Problem("room_full")
            with visitor.kept():
                summary = await self._parlors.open(visitor, table_id)
            if not summary:
                raise Problem("table_closed")
            self._require_here(visitor, table_id)
            session = visitor.join(summary)
        session.watch(stand_in := Connection(lambda event: None, lambda: None))
        try:
            await self._arrive(visitor, session)
            for tab in list(visitor.tabs):
                if (old := self._watched.get(tab)) and old.id == table_id and old is not session:
                    old.unwatch(tab)
                    self._watched[tab] = session
                    session.watch(tab)
            yield session
        finally:
            session.unwatch(stand_in)

    def _unwatch(self, tab: Connection) -> None:
        self._watched.pop(tab).unwatch(tab)

    def give_up_shards(self) -> None:
        """Tabs come back at each table's new host. A player on another page is brought there."""
        for session in list(chain(*self._by_table.values())):
            jid = session.player.jid
            if not self._peers.holds(session.id) and self._people.is_site_address(jid):
                if session.is_on_the_clock and not session.tabs:
                    self._keep_seat_elsewhere(session.id, jids.bare(jid))
                for tab in list(session.tabs):
                    tab.hang_up()
                session.end_because("table_elsewhere")

    async def _keep_seat(self, table_id: str, account: str) -> None:
        if await self._peers.locate(table_id) == self._peers.me:
            async with self.at_table(self._visitors.of(Caller(account)), table_id):
                pass

    def _require_here(self, visitor: Visitor, table_id: str) -> None:
        """Its shard may have moved while its parlor was asked."""
        if self._people.is_site_address(visitor.jid) and not self._peers.holds(table_id):
            raise Problem("table_elsewhere")

    async def _arrive(self, visitor: Visitor, session: TableSession) -> None:
        """A missing room may be on its way back, or gone with its table: only the parlor knows."""
        for _ in range(ARRIVAL_PATIENCE // LOOK_AGAIN_SECONDS):
            with suppress(TimedOut):
                await session.current_view(LOOK_AGAIN_SECONDS)
                return
            if not await self._parlors.table(visitor, session.id):
                session.end()
                raise Problem("table_closed")
        raise Problem("table_out_of_reach")

    async def _seen_by(self, caller: Caller, request: AtTable) -> TableSession:
        """The session that the caller watches, which may be a shared one, or else their own."""
        if (
            caller.connection
            and (it := self._watched.get(caller.connection))
            and it.id == request.table
        ):
            return it
        return await self.own_session(caller, request.table)

    async def _find(self, caller: Caller, table_id: str) -> TableSession:
        visitor, looks = self._visitors.of(caller), caller.listener.looks
        if not (table := await self._parlors.open(visitor, table_id)):
            raise Problem("table_closed")
        can_share = self._can_share and self._peers.holds(table_id)
        follows = can_share and await self._should_follow(visitor, table)
        self._require_here(visitor, table_id)
        if caller.listener.looks != looks:
            raise Problem("looked_away")
        if not follows:
            return visitor.join(table)
        for session in self._by_table.get(table_id, ()):
            if isinstance(session, SharedSession):
                return session
        # A new observer is sent the whole game, on an account that has paid for nothing.
        self._limits.spend(Rate.OBSERVER, caller.address)
        site, parlor = self._parlors.client, self._parlors.jid_of(jids.bare(table["referee"]))
        return SharedSession.open(site, table, parlor, self._people, self._by_table)

    async def _should_follow(self, visitor: Visitor, table: Value) -> bool:
        room_for = len(table["ruleset"]["seats"]) + WATCHERS_IN_ROOM
        has_seat = table["is_mine"] or jids.bare(visitor.jid) in map(jids.bare, table["people"])
        if has_seat or len(self._by_table.get(table["id"], ())) < room_for:
            return False
        try:
            access = await visitor.ask(table["referee"], "frivolity.get_access", timeout=PATIENCE)
        except (Refusal, Fault):
            raise Problem("table_out_of_reach") from None
        if access["objection"]:
            raise Problem(
                code if (code := access.get("code")) in OBJECTIONS else "not_allowed_at_table"
            )
        return not access["private"]
