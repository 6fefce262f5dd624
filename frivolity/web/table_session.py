"""A visitor's session at one table, shown in every tab that is open on it."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from twisted.internet.defer import Deferred, DeferredList

from frivolity.client.model import Play
from frivolity.client.player import Player
from frivolity.client.visit import Visit
from frivolity.game.calls import Call
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import INTS, Value
from frivolity.runtime.pacing import Alarm
from frivolity.web.names import Names, nick_for, told_apart
from frivolity.xmpp.errors import Bounced, Unreachable

SPACING = 0.1
"""Between updates, so that a busy table does not use up its watchers' allowance of calls."""
RETRY_SECONDS = 1
LINES_KEPT = 50
MAX_LINE = 1000


class Watcher(Protocol):
    """A browser's tab."""

    def send(self, message: Value) -> None: ...
    def hang_up(self) -> None: ...


@dataclass
class GameNotes:
    """What a page shows of one game, beyond the ruleset's calls."""

    play: Play
    facts: dict[str, Value] = field(default_factory=dict)
    """The reply to `frivolity.get_game`."""
    seat: str | None = None
    names: dict[str, str] = field(default_factory=dict)
    """Who last held each seat, even if they have left."""
    options: dict[str, Value] = field(default_factory=dict)
    record: Value = None


class TableSession(Visit):
    """An update waits for the referee's answers, so its legal moves always fit its position."""

    def __init__(
        self, player: Player, table: Value, game: Value, names: Names, parlor: str, grace: float
    ) -> None:
        """`table` is its parlor's summary of it, and `game` is for the page."""
        super().__init__(player, table["room"], nick_for(names.of(player.jid)), table["referee"])
        self.id: str = table["id"]
        self.parlor = jids.bare(parlor)
        self._parlor_jid = parlor
        self._clock = player.network.clock
        self._game = game
        self._names = names
        self._grace_seconds = grace
        self._notes: GameNotes | None = None
        self._answers: dict[str, Value] = {}
        self._lines: deque[Value] = deque(maxlen=LINES_KEPT)
        self._tabs: dict[Watcher, tuple[list[Call], int]] = {}
        """For each, a list of the game's calls and how many of them it has been sent."""
        self._trouble = ""
        self._next_update = Alarm(self._clock)
        self._grace = Alarm(self._clock)
        self._updated = 0.0
        self._is_asking = self._has_news = self._has_ended = False

    def watch(self, tab: Watcher) -> Value:
        self._grace.cancel()
        self._tabs[tab] = [], 0
        self.refresh()
        return {"game": self._game, "room": self.room.jid, "lines": list(self._lines)}

    def unwatch(self, tab: Watcher) -> None:
        """The seat waits a little, in case this is only a reload."""
        if self._tabs.pop(tab, None) and not self._tabs:
            self._grace.set(self._grace_seconds, self.end)

    def refresh(self, delay: float = 0) -> None:
        self._has_news = True
        if self._tabs and not (self._is_asking or self._next_update.is_set):
            delay = max(delay, min(self._updated + SPACING - self._clock.seconds(), SPACING))
            self._next_update.set(delay, lambda: Deferred.fromCoroutine(self._update()))

    # The visit's hooks.

    def heard(self, method: str, args: Sequence[Value]) -> None:
        if self.play is not (self._notes and self._notes.play):
            self._notes = GameNotes(self.play) if self.play else None
        if method == "volity.resume_game":
            self.fetch_state()
        elif method == "volity.message":
            self._log({"tokens": args[0]})
        elif method == "volity.suspend_game":
            by = None if args[0] == self.referee else self._name(args[0])
            self._log({"suspended_by": by})
        if method.startswith("volity."):
            self._note_seats()
        self.refresh()

    def said(self, nick: str, words: str) -> None:
        speakers = (jid for jid, each in self.room.occupants.items() if each.nick == nick)
        jid = self.player.jid if nick == self.room.nick else next(speakers, "")
        name = self._name(jid) if jid else nick
        self._log({"name": name, "kind": self._kind(jid), "words": words[:MAX_LINE]})

    def room_changed(self) -> None:
        if self.room.is_inside:
            self._trouble = ""
        self.refresh()

    def turned_away(self, error: Bounced) -> None:
        self._trouble = error.text
        self.refresh()

    def ended(self) -> None:
        self._has_ended = True
        self._next_update.cancel()
        self._grace.cancel()
        tabs, self._tabs = self._tabs, {}
        for tab in tabs:
            tab.send({"event": "closed", "table": self.id})

    # Updating the tabs.

    async def _update(self) -> None:
        self._is_asking, self._has_news = True, False
        is_whole = await self._ask_the_rest() if self.is_current else True
        self._is_asking, self._updated = False, self._clock.seconds()
        if self._has_ended:
            return
        if is_whole:
            self._publish()
        if self._has_news or not is_whole:
            self.refresh(0 if self._has_news else RETRY_SECONDS)

    async def _ask_the_rest(self) -> bool:
        """Fetch what no broadcast tells. False if the answers are of no use."""
        state, notes, in_game = self.state, self._notes, self.in_game
        if notes and not in_game and notes.facts and notes.record is None:
            await self._fetch_record(notes)
        wanted = {
            "options": not (in_game and notes and notes.facts),
            "game": in_game,
            "timers": in_game,
            "moves": state in IN_PLAY and self.seat and self._game["lists_moves"],
        }
        questions = [name for name, is_wanted in wanted.items() if is_wanted]
        asked = [Deferred.fromCoroutine(self.ask(f"frivolity.get_{name}")) for name in questions]
        outcomes = await DeferredList(asked, consumeErrors=True)
        if self.state is not state or self._notes is not notes:
            return False
        answers = {name: value for name, (ok, value) in zip(questions, outcomes, strict=True) if ok}
        self._answers = {"options": self._answers.get("options", {}), **answers}
        if notes and in_game:
            notes.facts, notes.options = answers.get("game", notes.facts), self._answers["options"]
            self._note_seats()
        # A ruleset that fails to list its moves must not freeze the page.
        faults = [value.value for ok, value in outcomes if not ok]
        return not any(map(_is_passing, faults))

    async def _fetch_record(self, notes: GameNotes) -> None:
        """Volity has no call for who won: each ruleset says so in its own way."""
        notes.record = False
        with suppress(Refusal, Fault):
            question = "frivolity.get_replay", notes.facts["id"], "", INTS[-1]
            record = (await self.player.ask(self._parlor_jid, *question, timeout=3))["record"]
            notes.record = {key: record[key] for key in ("winners", "finished")}

    def _publish(self) -> None:
        if not self.is_current:
            # In the middle of a burst there is nothing to say yet.
            if self.referee not in self.room.occupants:
                self._tell({"event": "waiting", "trouble": self._trouble})
            return
        people = (jid for jid in (self.player.jid, *self.room.occupants) if jid != self.referee)
        update = {
            "event": "table",
            "table": self.id,
            "state": self.state.value,
            "people": [self._person(jid) for jid in people],
            "required": self.required,
            "settings": self.settings,
            **self._answers,
            "game": self._notes and self._describe(self._notes),
        }
        calls = self.play.calls if self.play else []
        for tab, (known, count) in list(self._tabs.items()):
            kept = count if known is calls else 0
            self._tabs[tab] = calls, len(calls)
            new = [[call.name, *call.args] for call in calls[kept:]]
            tab.send({**update, "kept": kept, "calls": new})

    def _describe(self, notes: GameNotes) -> Value:
        names = {seat: notes.names[seat] for seat in self._game["seats"] if seat in notes.names}
        return {
            "facts": notes.facts,
            "seat": notes.seat,
            "names": told_apart(names),
            "options": notes.options,
            "over": notes.play.over,
            "record": notes.record,
        }

    def _note_seats(self) -> None:
        if (notes := self._notes) and self.in_game:
            holders: dict[str, list[str]] = {}
            for jid, seat in self.seats.items():
                holders.setdefault(seat, []).append(self._name(jid))
            notes.names |= {seat: " & ".join(names) for seat, names in holders.items()}
            notes.seat = self.seat

    def _person(self, jid: str) -> Value:
        return {
            "jid": jid,
            "name": self._name(jid),
            "kind": self._kind(jid),
            "seat": self.seats.get(jid),
            "ready": jid in self.ready,
        }

    def _name(self, jid: str) -> str:
        occupant = self.room.occupants.get(jid)
        return occupant.nick if occupant and not self._names.is_guest(jid) else self._names.of(jid)

    def _kind(self, jid: str) -> str:
        occupant = self.room.occupants.get(jid)
        if jid == self.referee:
            return "referee"
        if occupant and occupant.role == "bot":
            return "bot"
        return "guest" if self._names.is_guest(jid) else "account"

    def _log(self, line: Value) -> None:
        self._lines.append(line)
        self._tell({"event": "line", "line": line})

    def _tell(self, event: dict[str, Value]) -> None:
        for tab in list(self._tabs):
            tab.send({**event, "table": self.id})


def _is_passing(error: BaseException) -> bool:
    return isinstance(error, Unreachable) or (isinstance(error, Fault) and error.is_limit)
