"""A player's stay at one table: it makes their moves, and shows tabs the view with names added."""

from collections import deque
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.defer import TimeoutError as TimedOut

from frivolity.client.player import Player
from frivolity.client.visit import Stay
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.listings import Rules
from frivolity.protocol.messages import MAX_LINE, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.records import Record
from frivolity.protocol.values import Value, encode
from frivolity.protocol.views import TableView, ViewChange
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm
from frivolity.site.connections import Connection
from frivolity.site.names import told_apart
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import Named, People
from frivolity.xmpp.entity import CALL_TIMEOUT
from frivolity.xmpp.errors import Bounced

LINES_KEPT = 50
MOST_PARTS = 200
SLOW_GRACE = 1
"""Leaving a slow table costs no seat, and lets the table sleep."""
REFEREE_PATIENCE = 10
"""After this long without its referee, a slow table is looked up again: it may have moved."""
VIEW_PATIENCE = 3
"""For how long the answer to a move waits for a whole view that is being fetched."""

_ENCODER, _DECODER = msgspec.json.Encoder(), msgspec.json.Decoder()
_KEPT = (*Rules.__annotations__, "name", "slow")
_NO_TABS: Mapping[Connection, bool] = {}
_NAMING = {"people", "holders", "reserved"}
_SHUT_OUT = {
    "kicked": "put_out_of_table",
    **dict.fromkeys(["banned", "forbidden"], "not_allowed_at_table"),
    **dict.fromkeys(["members-only", "registration-required"], "table_private"),
}


class AtTable(Request):
    table: str


class Move(AtTable):
    move: list[Value]
    after: int


class NamedView(TableView):
    seats: dict[str, str]
    """The names of `holders`. No two are the same."""
    names: dict[str, Named]
    """By address."""
    followers: int
    """How many watch from outside the room."""
    calls: list[list[Value]] | None
    """All that `game` has told this viewer. None if they missed its end."""
    record: Record[list[str]] | None


class TableSession(Stay):
    followers = 0
    """As last counted. Only a `SharedSession` has any."""

    __slots__ = (
        "_calls",
        "_clock",
        "_folder_of",
        "_grace",
        "_grace_seconds",
        "_hears",
        "_kept_until",
        "_look_again",
        "_names",
        "_next_update",
        "_parts",
        "_people",
        "_record",
        "_site_tabs",
        "_timers_heard",
        "_told_elsewhere",
        "_trouble",
        "_turn_heard",
        "_waiters",
        "_why_closed",
        "id",
        "lines",
        "named",
        "parlor",
        "peers",
        "tabs",
        "view",
    )

    def __init__(
        self,
        player: Player,
        summary: Value,
        parlor_jid: str,
        people: People,
        folder_of: Callable[[str], Path | None],
        hears: Callable[[str], bool],
        by_table: WeakValueDictionary[str, "TableSessions"],
        grace: float,
        site_tabs: Collection[Connection] = (),
    ) -> None:
        """`summary` is the parlor's answer to `frivolity.get_table`.

        `site_tabs` are all that the player has open, on whatever page, and it follows them.
        """
        referee = jids.intern(summary["referee"])
        super().__init__(player, summary["room"], people.name(player.jid), referee)
        self.view: TableView | None = None
        self.id = jids.intern(summary["id"])
        self.peers = by_table.setdefault(self.id, TableSessions())
        self.peers.summary = {key: summary[key] for key in _KEPT}
        self.parlor = jids.bare(parlor_jid)
        self.tabs: dict[Connection, bool] = {}
        """For each, whether it has the whole view."""
        self.lines: Sequence[Value] = ()
        self.named: list[str] = []
        """The accounts whose names it has shown."""
        self._clock = player.network.clock
        self._people = people
        self._folder_of = folder_of
        self._hears = hears
        self._grace_seconds = grace
        self._site_tabs = site_tabs
        self._told_elsewhere = _NO_TABS
        """The tabs on other pages that know of the game, and whether as the player's move."""
        self._calls: bytearray | None = None
        """As lines of JSON, which take a tenth of the memory."""
        self._record: Record[list[str]] | None = None
        self._parts: Sequence[str] = ()
        self._names: dict[str, Value] = {}
        self._turn_heard = self._timers_heard = 0.0
        self._trouble = self._why_closed = ""
        self._waiters: list[Deferred[None]] = []
        self._kept_until = 0.0
        self._next_update, self._grace, self._look_again = map(Alarm, [self._clock] * 3)

    @property
    def summary(self) -> Value:
        return self.peers.summary

    @property
    def is_slow(self) -> bool:
        return bool(self.view.terms.get("per_move") if self.view else self.summary["slow"])

    @property
    def seat(self) -> str | None:
        return self.view.seat if self.view else None

    @property
    def is_reachable(self) -> bool:
        return self.is_current and self.referee in self.room.occupants

    @property
    def is_on_the_clock(self) -> bool:
        """Whether the player has a seat in a live game, whose clock bounds the others' wait."""
        view = self.view
        is_afoot = view and view.game and not view.game.ending
        return bool(view and is_afoot and view.seat and "bank" in view.terms)

    def begin(self) -> None:
        self.peers.append(self)
        self.player.network.local.watchers[self.referee, self.player.jid] = self.show
        super().begin()

    def watch(self, tab: Connection) -> None:
        self._grace.cancel()
        self.tabs[tab] = False
        self.refresh()

    def unwatch(self, tab: Connection) -> None:
        self.tabs.pop(tab, None)
        self.review_stay()

    def review_stay(self) -> None:
        """The player's tabs have changed, here or elsewhere on the site."""
        self.keep_for(self._kept_until - self._clock.seconds())
        if self.is_on_the_clock and self in self.peers:
            self.refresh()

    def keep_for(self, seconds: float) -> None:
        """With no tab, it waits a little in any case: this may be only a reload."""
        now, least = self._clock.seconds(), SLOW_GRACE if self.is_slow else self._grace_seconds
        self._kept_until = now + seconds
        if not self.tabs and self in self.peers:
            self._grace.set(max(seconds, min(least, self._grace_seconds)), self._leave)

    def _leave(self) -> None:
        """To be elsewhere on the site is no absence while one's clock has time."""
        elsewhere = self._people.presence.addresses_elsewhere(jids.bare(self.player.jid))
        if not ((self._pages() or self.player.jid in elsewhere) and self.is_on_the_clock):
            self.end()

    def _pages(self) -> list[Connection]:
        return [each for each in self._site_tabs if not each.is_program]

    async def current_view(self, patience: float) -> TableView:
        """Raises `TimeoutError`, or the `Problem` for which the session has ended."""
        if not self.is_reachable:
            waiter: Deferred[None] = Deferred(self._waiters.remove)
            self._waiters.append(waiter)
            await waiter.addTimeout(patience, self._clock)
        assert self.view
        return self.view

    def named_view(self) -> NamedView:
        """What counts down is as of now."""
        assert self.view
        now = self._clock.seconds()
        view = self.view.aged(now - self._turn_heard, now - self._timers_heard)
        members = msgspec.structs.asdict(view) | self._names_now()
        calls = None if self._calls is None else _DECODER.decode_lines(self._calls)
        return NamedView(**members, calls=calls, record=self._record)

    def erase_name(self, account: str, reword: Callable[[str], str]) -> None:
        for line in self.lines:
            if item := line.get("news"):
                item |= {key: reword(item[key]) for key in ("by", "name", "who") if item.get(key)}
                item["names"] = {seat: reword(name) for seat, name in item["names"].items()}
            elif "words" in line:
                line["words"] = reword(line["words"])
                line |= self._who(account) if line["account"] == account else {}
        self._send_lines()
        self.refresh()

    def lines_for(self, tab: Connection) -> list[Value]:
        return [line for line in self.lines if _is_heard(tab, line)]

    # To the referee.

    async def move(self, after: int, move: list[Value]) -> None:
        """A referee of this host is called without the link."""
        if call := self.player.network.local.referees.get(self.referee):
            await self._with_sentences(call(self.player.jid, "frivolity.move", [after, move]))
        else:
            await self.ask("frivolity.move", after, move)
        if not self.is_current and self in self.peers:
            # The move's change was dropped, and the player's next move must answer its view.
            with suppress(TimedOut, Problem):
                await self.current_view(VIEW_PATIENCE)

    async def ask_for_state(self) -> None:
        await self.ask("frivolity.watch")

    async def ask(self, method: str, *args: Value, timeout: float = CALL_TIMEOUT) -> Value:
        return await self._with_sentences(super().ask(method, *args, timeout=timeout))

    async def _with_sentences(self, answer: Awaitable[Value]) -> Value:
        try:
            return await answer
        except Refusal as refusal:
            refusal.sentences = self.summary["ruleset"]["sentences"]
            refusal.folder = self._folder_of(self.summary["game"])
            raise

    # From the referee and the room.

    def receive(self, method: str, args: Sequence[Value]) -> None:
        """From another host, a change comes as JSON, in parts."""
        match method, args:
            case "frivolity.view", [str(part), int(index), int(count)] if count <= MOST_PARTS:
                self._parts = [*self._parts[: min(index, count)], part]
                if len(self._parts) == count == index + 1:
                    text, self._parts = "".join(self._parts), ()
                    self.show(ViewChange.from_json(text))

    def show(self, change: ViewChange) -> None:
        before, members = self.view, change.members
        if change.is_whole:
            view = self.view = TableView(**members)
            self.is_current = True
            self.state_is_coming()
        elif before and self.is_current:
            view = self.view = msgspec.structs.replace(before, **members)
        else:
            return  # It must wait for a whole view.
        if "people" in members:
            shown = [p for p in view.people if p.seat or not self._people.is_shared(p.jid)]
            view.people = view.people if shown == view.people else shown
        if "turn" in members:
            self._turn_heard = self._clock.seconds()
        if "timers" in members:
            self._timers_heard = self._clock.seconds()
        if change.restarts_calls:
            self._calls, self._record = bytearray(), None
        elif change.is_whole and view.game != (before and before.game):
            self._calls = self._record = None
        if self._calls is not None:
            self._calls += _ENCODER.encode_lines(change.calls)
            self._record = change.record or self._record
        if not before:
            scheduling.start("stored chat", self._fetch_chat(), Refusal, Fault)
        if "news" in members:
            self._log_news(before, view)
        for tokens in change.messages:
            self._log({"tokens": tokens})

        if change.is_whole or change.restarts_calls:
            self._owe_whole_view()
        news = {name: getattr(view, name) for name in members if name != "news"}
        if not _NAMING.isdisjoint(members):
            news |= self._new_names()
        if change.calls:
            news["more_calls"] = change.calls
        if change.record and self._calls is not None:
            news["record"] = change.record
        self._publish(news)
        if not (self.tabs or self._grace.is_set or self.is_on_the_clock):
            self.review_stay()

    def said(self, nick: str, words: str) -> None:
        speakers = (jid for jid, each in self.room.occupants.items() if each.nick == nick)
        jid = self.player.jid if nick == self.room.nick else next(speakers, "")
        if not (jid and self._hears(jid)):
            return  # A nickname alone says nothing of who is speaking.
        view = self.view
        out = view.game.eliminated if view and view.game and not view.game.ending else []
        is_out = any(it.jid == jid and it.seat in out for it in (view.people if view else ()))
        self._log({**self._who(jid), "words": words[:MAX_LINE], "is_out": is_out})

    def room_changed(self) -> None:
        if self.room.is_inside:
            self._trouble = ""
        if self.referee in self.room.occupants or not (self.room.is_inside and self.is_slow):
            self._look_again.cancel()
        elif not self._look_again.is_set:
            self._look_again.set(REFEREE_PATIENCE, self.end)
        self.refresh()

    def turned_away(self, error: Bounced) -> None:
        self._trouble = error.text
        self.refresh()
        if error.condition in _SHUT_OUT:
            self.end_because(_SHUT_OUT[error.condition])
        elif self.is_slow and error.condition == "item-not-found":
            self.end()

    def end_because(self, code: str) -> None:
        """Its tabs, and whoever waits for its view, are given that problem."""
        self._why_closed = code
        self.end()

    def ended(self) -> None:
        for alarm in (self._next_update, self._grace, self._look_again):
            alarm.cancel()
        code = self._why_closed
        for language in {tab.words.language for tab in self.tabs}:
            tabs = [tab for tab in self.tabs if tab.words.language == language]
            self._tell(tabs, "closed", why=code and Problem(code).say(tabs[0].words))
        self._tell(list(self._told_elsewhere), "elsewhere", is_playing=False)
        self.tabs = {}
        self.peers.remove(self)
        self.is_current = False
        del self.player.network.local.watchers[self.referee, self.player.jid]
        while self._waiters:
            self._waiters.pop().errback(Problem(code or "table_closed"))

    # To the tabs.

    def refresh(self, delay: float = 0) -> None:
        """Names may have changed, or the table may have come within reach or left it."""
        if not (delay and self._next_update.is_set):
            self._next_update.set(delay, lambda: self._publish(self._new_names()))

    def _tell_elsewhere(self) -> None:
        """With no tab at the table, the others show that the game goes on."""
        before, view, self._told_elsewhere = self._told_elsewhere, self.view, _NO_TABS
        if view and self.is_on_the_clock and not self.tabs:
            is_due = bool(view.moves.expected) or view.turn.waiting == [view.seat]
            self._told_elsewhere = dict.fromkeys(self._pages(), is_due)
            told = [tab for tab in self._told_elsewhere if before.get(tab) != is_due]
            self._tell(told, "elsewhere", is_playing=True, game=self.summary["name"], is_due=is_due)
        if gone := [tab for tab in before if tab not in self._told_elsewhere]:
            self._tell(gone, "elsewhere", is_playing=False)

    def _publish(self, members: dict[str, Value]) -> None:
        if self._told_elsewhere or not self.tabs:
            self._tell_elsewhere()
        if not self.is_reachable:
            self._owe_whole_view()
            if self.referee not in self.room.occupants:
                self._tell(list(self.tabs), "waiting", trouble=self._trouble)
            return
        new = [] if all(self.tabs.values()) else [tab for tab, has in self.tabs.items() if not has]
        if members:
            told = [tab for tab, has in self.tabs.items() if has] if new else list(self.tabs)
            self._tell(told, "change", **members)
        if new:
            self.tabs.update(zip(new, repeat(True)))
            self._tell(new, "table", **msgspec.structs.asdict(self.named_view()) | {"news": []})
        while self._waiters:
            self._waiters.pop().callback(None)

    def _owe_whole_view(self) -> None:
        self.tabs.update(zip(self.tabs, repeat(False)))

    def _tell(self, tabs: list[Connection], event: str, /, **members: Value) -> None:
        """It is encoded once, however many they are."""
        message = encode({"event": event, "table": self.id, **members})
        for tab in tabs:
            tab.write(message)

    def _log(self, line: Value) -> None:
        self.lines = [*self.lines, line][-LINES_KEPT:]
        self._tell([tab for tab in self.tabs if _is_heard(tab, line)], "line", line=line)

    def _send_lines(self) -> None:
        for tab in self.tabs:
            self._tell([tab], "lines", lines=self.lines_for(tab))

    def _log_news(self, before: TableView | None, view: TableView) -> None:
        """A seat is named as it was until then. Earlier games are nothing to a newcomer."""
        old = before.news if before else [it for it in view.news if it["kind"] == "ended"]
        names = self._names.get("seats", {})
        for item in (it for it in view.news if not old or it["number"] > old[-1]["number"]):
            if view.game and view.game.ending and item["kind"] == "ended":
                item = item | {"by": view.game.ending.by, "absent": view.game.vacant}
            by, jid, first = item.get("by"), item.get("jid"), [*item.get("players", []), ""][0]
            who = names.get(item.get("seat")) or (first and self._named(first).name)
            people = {"by": by and self._named(by).name, "name": jid and self._named(jid).name}
            self._log({"news": {"absent": [], **item, **people, "who": who, "names": names}})

    async def _fetch_chat(self) -> None:
        """The referee has stored whatever people have said since we came, too."""
        heard = (it for it in await self.ask("frivolity.get_chat") if self._hears(it["jid"]))
        if not (chat := deque(heard)):
            return
        lines: deque[Value] = deque(maxlen=LINES_KEPT)

        def add_chat(before_news: float) -> None:
            while chat and chat[0].get("after_news", 0) < before_news:
                said = chat.popleft()
                lines.append({**self._who(said["jid"]), "words": said["words"]})

        for line in self.lines:
            add_chat(line["news"]["number"] if "news" in line else 0)
            if not line.get("account"):
                lines.append(line)
        add_chat(float("inf"))
        self.lines = list(lines)
        self._send_lines()

    # Names.

    def _new_names(self) -> dict[str, Value]:
        if (names := self._names_now() if self.view else {}) != self.peers.names:
            self.peers.names = names
        before, self._names = self._names, self.peers.names
        return {key: value for key, value in self._names.items() if before.get(key) != value}

    def _names_now(self) -> dict[str, Value]:
        view = self.view
        assert view
        people = (it.jid for it in view.people)
        holders = (jid for each in view.holders.values() for jid in each)
        by = [view.game.ending.by] if view.game and view.game.ending else []
        names = {jid: self._named(jid) for jid in (*people, *holders, *view.reserved.values(), *by)}
        seats = {seat: " & ".join(names[it].name for it in at) for seat, at in view.holders.items()}
        followers = sum(it.followers for it in self.peers)
        return {"names": names, "seats": told_apart(seats), "followers": followers}

    def _who(self, jid: str) -> dict[str, str]:
        return msgspec.structs.asdict(self._named(jid))

    def _named(self, jid: str) -> Named:
        """Anyone can take any nickname, so only those of the host's own bots are shown."""
        named, occupant = self._people.named(jid), self.room.occupants.get(jid)
        if named.account not in self.named:
            self.named.append(named.account)
        if named.kind == "bot":
            known = self._names.get("names", {}).get(jid, named)
            named.name = occupant.nick if occupant else known.name
        if jid == self.referee:
            named.account, named.kind = "", "referee"
        elif occupant and occupant.role == "bot":
            named.kind = "bot"
        return named


class TableSessions(list[TableSession]):
    """The site's sessions at one table. Each is in the room, or on its way in."""

    __slots__ = ("__weakref__", "names", "summary")
    summary: Value
    """The parts of the parlor's latest answer that sessions need."""

    def __init__(self) -> None:
        self.names: dict[str, Value] = {}
        """As last worked out. Most sessions come to the same, and share it."""

    def refresh(self, delay: float = 0) -> None:
        for session in self:
            session.refresh(delay)


@dataclass(eq=False)
class Moves:
    _watched: dict[Connection, TableSession]
    _own_session: Callable[[Caller, str], Awaitable[TableSession]]

    @operation(Who.VISITOR, Rate.REQUEST)
    async def move(self, caller: Caller, request: Move) -> None:
        """A tab that watches the table from inside its room has the session already."""
        it = self._watched.get(caller.connection) if caller.connection else None
        if not (type(it) is TableSession and it.id == request.table and it.is_reachable):
            it = await self._own_session(caller, request.table)
        await it.move(request.after, request.move)


def _is_heard(tab: Connection, line: Value) -> bool:
    return not line.get("account") or tab.hears(line["account"])
