"""Watching a table and acting at it: in its room or, in a crowd, behind a shared session."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from twisted.internet.defer import Deferred
from twisted.internet.defer import TimeoutError as TimedOut

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.messages import Message, Page, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Value
from frivolity.site import acts
from frivolity.site.answers import PATIENCE
from frivolity.site.audience import heard_by
from frivolity.site.connections import Connection
from frivolity.site.limits import Limits, Rate
from frivolity.site.operations import Caller, Who, operation
from frivolity.site.parlors import Parlors
from frivolity.site.people import People
from frivolity.site.shared_session import SharedSession
from frivolity.site.table_session import MAX_LINE, TableSession
from frivolity.site.visitor import Visitor
from frivolity.site.visitors import Visitors
from frivolity.xmpp.ownership import MAX_OCCUPANTS

ARRIVAL_PATIENCE = 30
MOST_BOTS_LISTED = 20
WATCHERS_IN_ROOM = 6
"""Once the site has this many more visitors in a room than the game has seats, watchers share."""

_TABLE_CALL = re.compile(
    r"game\.\w{1,100}|volity\.(sit|stand|ready|unready|suspend_game|kill_game|show_table"
    r"|record_games|set_language|set_timeout|set_timeout_reaction|remove_bot)"
    r"|frivolity\.(set_terms|resign|decline_suspension|take_seat|answer_share|rematch|keep_open"
    r"|remove_player|set_private)"
)
"""Calls that go no further than the table. `add_bot` and `invite_player` do, so they are apart."""


class AtTable(Request):
    table: str


class TableCall(Request):
    method: str
    args: list[Value]


class Say(Request):
    words: str


class Report(Request):
    account: str
    words: str
    reason: str


class AddBot(Request):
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


class Tables:
    def __init__(
        self,
        people: People,
        visitors: Visitors,
        parlors: Parlors,
        limits: Limits,
        site_jid: str,
    ) -> None:
        """`site_jid` is empty without a component, and then no session is shared."""
        self._people = people
        self._visitors = visitors
        self._parlors = parlors
        self._limits = limits
        self._site_jid = site_jid
        self._watched: dict[Connection, TableSession] = {}

    @operation(Who.VISITOR, Rate.REQUEST)
    async def watch_table(self, caller: Caller, request: AtTable) -> Watched:
        visitor, tab = self._visitors.of(caller), caller.listener
        tab.look_at(None)
        session = visitor.sessions().get(request.table) or await self._find(caller, request.table)
        tab.look_at(lambda it: self._watched.pop(it).unwatch(it))
        self._watched[tab] = session
        if isinstance(session, SharedSession):
            session.follow(tab, visitor.jid)
        else:
            session.watch(tab)
        game = self._parlors.description(session.parlor, session.summary)
        return Watched(game, session.room.jid, [it for it in session.lines if heard_by(tab, it)])

    @operation(Who.VISITOR, Rate.REQUEST)
    async def call(self, caller: Caller, request: TableCall) -> Value:
        if not _TABLE_CALL.fullmatch(method := request.method):
            raise Problem("not_a_table_call")
        table = await self.own_session(caller)
        match method, (args := request.args):
            case "volity.sit", [table.player.jid, seat] if seat:
                method, args = "frivolity.take_seat", [seat]
            case "volity.sit" | "volity.stand", [str(jid), *seat] if jid != table.player.jid:
                # Or a watcher could empty a seat and take it, or seat a second cookie in it.
                if not table.is_bot(jid) or any(each in table.seats.values() for each in seat):
                    raise Problem("move_only_yourself")
        return await table.ask(method, *args)

    @operation(Who.SPEAKER, Rate.CHAT)
    async def say(self, caller: Caller, request: Say) -> None:
        if not self._watched_by(caller).room.is_inside:
            raise Problem("table_out_of_reach")
        if not 1 <= len(words := request.words.strip()) <= MAX_LINE:
            raise Problem("message_length", {"most": MAX_LINE})
        (await self.own_session(caller)).room.say(words)

    @operation(Who.VISITOR, Rate.COMPLAINT)
    async def report(self, caller: Caller, request: Report) -> None:
        """The line and its context are what the site heard, so neither can be made up."""
        me, table, now = caller.account, self._watched_by(caller), self._people.now
        chat = [(line["account"], line["words"]) for line in table.lines if line.get("account")]
        found = [n for n, line in enumerate(chat) if line == (request.account, request.words)]
        if not found:
            raise Problem("line_too_old")
        await self._people.write(
            lambda store: acts.report(store, me, table.id, chat, found[-1], request.reason, now)
        )

    @operation(Who.VISITOR, Rate.REQUEST)
    async def bots(self, caller: Caller, request: Request) -> Page[OfferedBot]:
        """The parlor's own, and those of the factories that it recommends."""
        me, parlor = self._visitors.of(caller), self._watched_by(caller).parlor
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
        parlor = self._parlors.settings(self._watched_by(caller).parlor)
        if request.provider not in ("", parlor.jid, *(each.jid for each in parlor.factories)):
            raise Problem("unknown_bot_provider")
        table, provider = await self.own_session(caller), request.provider or parlor.jid
        jid: str | None = await table.ask("volity.add_bot", request.uri, provider, timeout=90)
        return jid

    async def own_session(self, caller: Caller) -> TableSession:
        """To act one must be in the room, so a follower goes in first, with all its tabs."""
        shared, visitor = self._watched_by(caller), self._visitors.of(caller)
        if not isinstance(shared, SharedSession):
            return shared
        if len(shared.crowd.sessions) >= MAX_OCCUPANTS and shared.id not in visitor.sessions():
            raise Problem("room_full")
        async with self.at_table(visitor, shared.id) as session:
            for tab in [each for each in visitor.tabs if self._watched.get(each) is shared]:
                shared.unwatch(tab)
                self._watched[tab] = session
                session.watch(tab)
        return session

    @asynccontextmanager
    async def at_table(
        self, visitor: Visitor, table_id: str, parlor: str = ""
    ) -> AsyncIterator[TableSession]:
        """Bring a visitor to a table with no tab. Afterwards they stay for the usual grace."""
        if not (summary := await self._parlors.open(visitor, table_id, parlor)):
            raise Problem("table_closed")
        visitor.join(summary)
        arrived: Deferred[None] = Deferred()

        def hear(data: bytes) -> None:
            event = json.loads(data)
            if event["event"] == "table" and not arrived.called:
                arrived.callback(None)
            elif event["event"] == "closed" and not arrived.called:
                why = event["why"]
                arrived.errback(
                    Problem("shut_out", {"why": why}) if why else Problem("table_closed")
                )

        session, stand_in = visitor.sessions()[table_id], Connection(hear, lambda: None)
        session.watch(stand_in)
        try:
            await arrived.addTimeout(ARRIVAL_PATIENCE, visitor.network.clock)
            yield session
        except TimedOut:
            raise Problem("table_out_of_reach") from None
        finally:
            session.unwatch(stand_in)

    def _watched_by(self, caller: Caller) -> TableSession:
        if caller.listener not in self._watched:
            raise Problem("not_at_a_table")
        return self._watched[caller.listener]

    async def _find(self, caller: Caller, table_id: str) -> TableSession:
        visitor, looks = self._visitors.of(caller), caller.listener.looks
        if not (table := await self._parlors.open(visitor, table_id)):
            raise Problem("table_closed")
        follows = self._site_jid and await _should_follow(visitor, table)
        if caller.listener.looks != looks:
            raise Problem("looked_away")
        if follows:
            if not visitor.crowd_at(table_id).followers:
                # A new observer is sent the whole game, on an account that has paid for nothing.
                self._limits.spend(Rate.OBSERVER, caller.address)
            return visitor.shared_session(table, self._parlors.client)
        visitor.join(table)
        return visitor.sessions()[table_id]


async def _should_follow(visitor: Visitor, table: Value) -> bool:
    room_for = len(table["ruleset"]["seats"]) + WATCHERS_IN_ROOM
    has_seat = table["is_mine"] or jids.bare(visitor.jid) in map(jids.bare, table["people"])
    if has_seat or len(visitor.crowd_at(table["id"]).sessions) < room_for:
        return False
    try:
        access = await visitor.ask(table["referee"], "frivolity.get_access", timeout=PATIENCE)
    except (Refusal, Fault):
        raise Problem("table_out_of_reach") from None
    if access["objection"]:
        raise Problem("shut_out", {"why": access["objection"]})
    return not access["private"]
