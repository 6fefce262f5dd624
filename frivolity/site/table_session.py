"""A visitor's session at one table, shown in every tab that is open on it."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from twisted.internet.defer import Deferred

from frivolity.client.player import Player
from frivolity.client.visit import Visit
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value, as_json
from frivolity.runtime.pacing import Alarm
from frivolity.site.audience import Audience, heard_by
from frivolity.site.connections import Connection
from frivolity.site.crowd import Crowd
from frivolity.site.game_notes import GameNotes
from frivolity.site.news import NewsReader, reword_news
from frivolity.site.parlors import ask_for_record
from frivolity.site.people import People
from frivolity.xmpp.errors import Bounced

LINES_KEPT = 50
MAX_LINE = 1000
SLOW_GRACE = 1
"""Leaving a slow table costs no seat, and lets the table sleep."""
REFEREE_PATIENCE = 10
"""After this long without its referee, a slow table is looked up again: it may have moved."""

_TICKING = ("timers", "turn")
_OF_EACH_MOVE = frozenset({*_TICKING, "moves", "view"})
"""The rest of a `table` event is encoded only when it may have changed."""
_SHUT_OUT = {
    "kicked": "You have been put out of this table.",
    **dict.fromkeys(["banned", "forbidden"], "You are not allowed at this table."),
    **dict.fromkeys(["members-only", "registration-required"], "This table is private."),
}


class TableSession(Visit):
    """Tabs hear of the table only between events, so legal moves always fit their position."""

    subscribes = True

    def __init__(
        self,
        player: Player,
        summary: Value,
        parlor_jid: str,
        people: People,
        hears: Callable[[str], bool],
        crowd: Crowd,
        grace: float,
    ) -> None:
        """`summary` is the parlor's answer to `frivolity.get_table`."""
        super().__init__(player, summary["room"], people.name(player.jid), summary["referee"])
        self.id: str = summary["id"]
        self.summary = summary
        self.crowd = crowd
        self.parlor = jids.bare(parlor_jid)
        self.lines: deque[Value] = deque(maxlen=LINES_KEPT)
        self.named: set[str] = set()
        """The accounts whose names it has shown."""
        self._parlor_jid = parlor_jid
        self._clock = player.network.clock
        self._people = people
        self._hears = hears
        self._grace_seconds = grace
        self._notes: GameNotes | None = None
        self._news = NewsReader(self._name)
        self._heard_at: dict[str, float] = {}
        self._tabs = Audience()
        self._description = b""
        """What a move seldom changes, or nothing if that is out of date."""
        self._has_news = False
        self._trouble = self._why_closed = ""
        self._next_update = Alarm(self._clock)
        self._grace = Alarm(self._clock)
        self._look_again = Alarm(self._clock)
        self._has_asked_for_chat = False

    @property
    def is_slow(self) -> bool:
        terms = self.latest.get("terms")
        return bool(self.summary["slow"] if terms is None else terms.get("per_move"))

    def begin(self) -> None:
        self.crowd.sessions[self] = None
        super().begin()

    def watch(self, tab: Connection) -> None:
        self._grace.cancel()
        self._tabs.add(tab)
        self._publish_soon()

    def unwatch(self, tab: Connection) -> None:
        """The seat waits a little, in case this is only a reload."""
        was_last = tab in self._tabs and len(self._tabs) == 1
        self._tabs.discard(tab)
        if was_last:
            most = SLOW_GRACE if self.is_slow else self._grace_seconds
            self._grace.set(min(self._grace_seconds, most), self.end)

    def is_bot(self, jid: str) -> bool:
        """A bot that the referee has announced may not have been seen to enter yet."""
        return self._kind(jid) == "bot" or jids.bare(jid) == self.parlor

    def erase_name(self, account: str, reword: Callable[[str], str]) -> None:
        for line in self.lines:
            if "news" in line:
                reword_news(line["news"], reword)
            elif "words" in line:
                line["words"] = reword(line["words"])
                line |= self._who(account) if line["account"] == account else {}
        if notes := self._notes:
            notes.names = {seat: reword(name) for seat, name in notes.names.items()}
            reword_news(notes.ending or {}, reword)
        self._send_lines()
        self._refresh()

    # The visit's hooks.

    def heard(self, method: str, args: Sequence[Value]) -> None:
        if method == "frivolity.update":
            self._updated(args[0])
        elif method.startswith("volity."):
            self._description = b""
        if method == "volity.resume_game":
            self.fetch_state()
        elif method == "volity.state_sent" and not self._has_asked_for_chat:
            self._has_asked_for_chat = True
            Deferred.fromCoroutine(self._fetch_chat())
        elif method == "volity.message":
            self._log({"tokens": args[0]})

    def said(self, nick: str, words: str) -> None:
        speakers = (jid for jid, each in self.room.occupants.items() if each.nick == nick)
        jid = self.player.jid if nick == self.room.nick else next(speakers, "")
        if not (jid and self._hears(jid)):
            return  # A nickname alone says nothing of who is speaking.
        is_out = self.seats.get(jid) in self.latest["game"].get("eliminated", ())
        line = {**self._who(jid), "words": words[:MAX_LINE]}
        self._log({**line, "is_out": is_out})

    def room_changed(self) -> None:
        if self.room.is_inside:
            self._trouble = ""
        if self.referee in self.room.occupants or not (self.room.is_inside and self.is_slow):
            self._look_again.cancel()
        elif not self._look_again.is_set:
            self._look_again.set(REFEREE_PATIENCE, self.end)
        if self.is_current and self.is_settled:
            self._take_notes()
        self._refresh()

    def turned_away(self, error: Bounced) -> None:
        self._trouble = error.text
        self._refresh()
        if error.condition in _SHUT_OUT:
            reason = error.text.partition(": ")[2] if error.condition == "kicked" else ""
            self._why_closed = reason or _SHUT_OUT[error.condition]
            self.end()
        elif self.is_slow and error.condition == "item-not-found":
            self.end()

    def ended(self) -> None:
        self._look_again.cancel()
        self._next_update.cancel()
        self._grace.cancel()
        self._tell({"event": "closed", "why": self._why_closed})
        for tab in self._tabs:
            self._tabs.discard(tab)
        self.crowd.leave(self)

    # Updating the tabs.

    def _updated(self, members: dict[str, Value]) -> None:
        """Tabs are told at once, so that a move's answer and its outcome share a packet."""
        self._heard_at |= dict.fromkeys(members, self._clock.seconds())
        self._has_news = True
        if not _OF_EACH_MOVE.issuperset(members):
            self._description = b""
        if self.is_settled:
            if not self._description:
                self._take_notes()
            self._publish()

    def _take_notes(self) -> None:
        for item in self._news.unread(self.latest["table"].get("news", []), self._notes):
            self._log({"news": item})
        if self.play is not (self._notes and self._notes.play):
            self._notes = GameNotes(self.play) if self.play else None
        if (notes := self._notes) and self.in_game:
            notes.follow(self, self.player.jid, self._name)
        elif notes and notes.record is None:
            notes.record = False
            Deferred.fromCoroutine(self._fetch_record(notes))

    async def _fetch_record(self, notes: GameNotes) -> None:
        with suppress(Refusal, Fault):
            game_id = notes.facts.get("id", "")
            notes.record = await ask_for_record(self.player, self._parlor_jid, game_id)
            self._refresh()

    async def _fetch_chat(self) -> None:
        """The referee has stored whatever people have said since we came, too."""
        with suppress(Refusal, Fault):
            stored = await self.ask("frivolity.get_chat")
            heard = (each for each in stored if self._hears(each["jid"]))
            if chat := [{**self._who(each["jid"]), "words": each["words"]} for each in heard]:
                others = [line for line in self.lines if not line.get("account")]
                self.lines = deque([*chat, *others], LINES_KEPT)
                self._send_lines()

    def _send_lines(self) -> None:
        for tab in self._tabs:
            lines = [line for line in self.lines if heard_by(tab, line)]
            tab.write(as_json({"event": "lines", "lines": lines, "table": self.id}))

    def _refresh(self) -> None:
        self._description, self._has_news = b"", True
        self._publish_soon()

    def _publish_soon(self) -> None:
        if self._tabs and not self._next_update.is_set:
            self._next_update.set(0, self._publish)

    def _publish(self) -> None:
        self._next_update.cancel()
        if not self.is_current and self.referee not in self.room.occupants:
            self._tell({"event": "waiting", "trouble": self._trouble})
        if not (self.is_current and self.is_settled and self._tabs):
            return
        self._description = self._description or as_json(self._describe())
        now, is_news, self._has_news = self._clock.seconds(), self._has_news, False
        rest = {name: self.latest[name] for name in _OF_EACH_MOVE}
        rest["ages"] = {name: now - self._heard_at.get(name, now) for name in _TICKING}
        self._tabs.show(self._description, rest, self.play.calls if self.play else [], is_news)

    def _describe(self) -> Value:
        present = (self.player.jid, *self.room.occupants)
        people = (jid for jid in present if jid != self.referee and not self._is_hidden(jid))
        extras = self.latest["table"]
        return {
            **{name: value for name, value in self.latest.items() if name not in _OF_EACH_MOVE},
            "event": "table",
            "table": self.id,
            "state": self.state.value,
            "people": [self._person(jid) for jid in people],
            "followers": len(self.crowd.followers),
            "away": [self._person(each["jid"]) | each for each in extras["away"]],
            "reserved": {seat: self._name(jid) for seat, jid in extras["reserved"].items()},
            "asking": {"share": extras["asking_to_share"], "suspend": extras["asking_to_suspend"]},
            "creator": extras["creator"],
            "isPrivate": extras["private"],
            "required": self.required,
            "settings": self.settings,
            "game": self._notes and self._notes.describe(self.summary["ruleset"]["seats"]),
        }

    def _is_hidden(self, jid: str) -> bool:
        return self._people.is_shared(jid) and jid not in self.seats

    def _person(self, jid: str) -> Value:
        return {
            "jid": jid,
            **self._who(jid),
            "seat": self.seats.get(jid),
            "ready": jid in self.ready,
        }

    def _who(self, jid: str) -> dict[str, str]:
        account = "" if jid == self.referee else jids.bare(jid)
        return {"account": account, "name": self._name(jid), "kind": self._kind(jid)}

    def _name(self, jid: str) -> str:
        """Anyone can take any nickname, so only those of the host's own bots are shown."""
        self.named.add(jids.bare(jid))
        occupant = self.room.occupants.get(jid)
        return occupant.nick if occupant and self._people.is_bot(jid) else self._people.name(jid)

    def _kind(self, jid: str) -> str:
        occupant = self.room.occupants.get(jid)
        if jid == self.referee:
            return "referee"
        if occupant and occupant.role == "bot":
            return "bot"
        return self._people.named(jid).kind

    def _log(self, line: Value) -> None:
        self.lines.append(line)
        self._tell({"event": "line", "line": line})

    def _tell(self, event: dict[str, Value]) -> None:
        self._tabs.tell({**event, "table": self.id})
