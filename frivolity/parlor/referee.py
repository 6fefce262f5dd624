"""A table's address and its room."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from frivolity.bots.player import BotPlayer
from frivolity.parlor.flood import FloodGuard
from frivolity.parlor.phases import NEXT, Phase
from frivolity.parlor.referee_admin import RefereeAdmin
from frivolity.parlor.runner import Runner
from frivolity.parlor.shared import Shared
from frivolity.parlor.storage import StoredTable
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault, Refusal, over_limit
from frivolity.runtime.pacing import Alarm, backoff
from frivolity.service.admin import serve_admin
from frivolity.store.database import StoreError
from frivolity.table import events
from frivolity.table.table import Table
from frivolity.xmpp import ownership
from frivolity.xmpp.disco import Info
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.errors import Bounced, Unreachable
from frivolity.xmpp.links import Network
from frivolity.xmpp.room import Admission, Room
from frivolity.xmpp.rpc import Request, serve

SETUP_TIMEOUT = 120
SQUATTED = "This room was lost and made again by a player. Please all leave it for a minute."

log = Logger()


class Referee(Entity):
    """Its children are its link and the table's bots."""

    role = "referee"

    def __init__(self, stored: StoredTable, network: Network, shared: Shared) -> None:
        facts = stored.facts
        super().__init__(facts.referee, network)
        self.facts = facts
        self.phase = Phase.JOINING
        self.room = Room(self, facts.room, "referee", self)
        self.runner = Runner(stored, shared, self, self.room, self._follow_table)
        self.bots: dict[str, BotPlayer] = {}
        self._shared = shared
        self._floods = FloodGuard(self, self.room)
        self._last_call: float | None = None
        self._alarm = Alarm(self.network.clock)

    @property
    def table(self) -> Table:
        return self.runner.table

    @property
    def is_ready(self) -> bool:
        return self.phase is Phase.RUNNING

    @property
    def is_listed_in_lobby(self) -> bool:
        return self.is_ready and self.table.is_visible

    def hurry(self) -> None:
        """Someone is waiting for this table, so it goes ahead of those that are coming back."""
        self.network.logins.hurry(self.link)
        self.network.joins.hurry(self.room)

    def when_open(self) -> Deferred[None]:
        """For a new table, which is closed again if its room cannot be set up."""
        self.phase = Phase.OPENING
        self._opened: Deferred[None] = Deferred()
        self._alarm.set(SETUP_TIMEOUT, lambda: self._fail_to_open(self.link.problem or "no answer"))
        return self._opened

    def close(self, reason: str) -> None:
        self.runner.happen(events.Closed(reason))

    def stopService(self) -> Deferred[Any]:
        self._fail_to_open("the parlor is stopping")
        self._alarm.cancel()
        self.room.lost()
        return super().stopService()

    # What it says of itself.

    def info(self, node: str | None) -> Info | None:
        table, settings = self.table, self.table.settings
        form = {
            "volity-role": self.role,
            "parlor": self._shared.settings.jid,
            "table": self.room.jid,
            "state": table.state.value,
            "afoot": table.playing is not None,
            "players": len(table.players.occupied()),
            "max-players": len(table.ruleset.seats),
            "language": settings.language,
            "recorded": settings.record_games,
            "visible": table.is_visible,
            "kill-game": settings.kill_game,
            "timeout": settings.timeout,
            "timeout-reaction": settings.timeout_reaction,
            "ruleset": table.ruleset.full_uri(table.options),
            "held": table.hold,
        }
        return None if node else Info(self.role, table.ruleset.name, form)

    # Calls.

    def admit(self, sender: str, is_call: bool) -> None:
        self._shared.allowance.admit(self._payer(sender), is_call)
        if is_call and self.runner.backlog.is_muted(sender):
            raise over_limit("unanswered_calls", self._shared.settings.limits.unanswered_calls)

    def charge(self, sender: str, work: float) -> None:
        self._shared.allowance.charge(self._payer(sender), work)

    def on_discovery(self, answer: Callable[[], None]) -> None:
        self._shared.commits.when_stored(answer)

    def on_call(self, request: Request) -> None:
        sender = request.sender
        if request.method.startswith("admin."):
            self._shared.commits.when_stored(lambda: self._serve_admin(request))
        elif not self.is_ready:
            self.hurry()
            request.answer(Refusal("volity.referee_not_ready"))
        elif request.method == "volity.get_info":
            self._shared.commits.when_stored(lambda: serve(request, self))
        else:
            if sender in self.room.occupants:
                self._last_call = self.network.clock.seconds()
            else:
                self.room.check()
            self.runner.happen(events.Called(sender, request.method, request.args), request)

    def on_acknowledged(self, sender: str) -> None:
        if self.runner.backlog.answered(sender):
            self._tell_table(events.CaughtUp(sender))

    # The link and the room.

    def link_up(self) -> None:
        if self.table.closed:
            self._follow_table()
        else:
            self.room.enter()

    def link_down(self) -> None:
        self.room.lost()
        super().link_down()

    def receive(self, stanza: Element, excess: Fault | None) -> None:
        super().receive(stanza, excess)
        if stanza.tag != "iq":
            self._floods.hear(stanza, is_oversized=excess is not None)

    def on_presence(self, presence: Element) -> None:
        self.room.receive(presence)

    def room_entered(self, admission: Admission) -> None:
        if not admission.is_owner:
            log.warn("{room} belongs to someone else; waiting for it to empty", room=self.room.jid)
            self.room.say(SQUATTED)
            self.room.come_back_later()
        elif admission.created or not admission.shows_jids:
            Deferred.fromCoroutine(self._configure_room())
        else:
            self._take_charge()

    def room_lost(self) -> None:
        if self.is_ready:
            self._enter(Phase.JOINING)
        self.runner.pause()

    def room_refused(self, error: Bounced) -> None:
        if self.phase is Phase.OPENING:
            self._fail_to_open(error.text, was_refused=not self.room.is_inside)
        elif error.condition == "gone":
            self.close("Its room was destroyed.")
        elif not (self.table.playing or self.table.players):
            self.close("Its room could not be entered.")
        else:
            log.warn("{jid} cannot enter its room: {why!r}", jid=self.jid, why=error.text)

    def occupant_arrived(self, jid: str) -> None:
        self._tell_table(events.Arrived(jid, self.room.occupants[jid].role == "bot"))

    def occupant_left(self, jid: str) -> None:
        self.runner.backlog.forget(jid)
        self._tell_table(events.Departed(jid))

    def occupant_renamed(self, jid: str) -> None:
        self._tell_table(events.Renamed(jid))

    def _follow_table(self) -> None:
        """Make the world match what the table has stored: run its bots, or close."""
        if not self.running:
            return
        wanted = self.table.bots
        if self.bots.keys() != wanted.keys():
            for jid in self.bots.keys() - wanted.keys():
                bot = self.bots.pop(jid)
                bot.visit.end()
                bot.disownServiceParent()
            for jid in [jid for jid in wanted if jid not in self.bots and self.is_ready]:
                self._start_bot(jid, wanted[jid].uri)
        if self.table.closed and self.phase not in (Phase.CLOSING, Phase.CLOSED):
            self._fail_to_open("the table was closed")
            self._enter(Phase.CLOSED if self.phase is Phase.UNOPENED else Phase.CLOSING)
            Deferred.fromCoroutine(self._wind_up())

    def _start_bot(self, jid: str, uri: str) -> None:
        settings = self._shared.settings
        self.bots[jid] = BotPlayer(
            jid,
            self.network,
            self._shared.workers,
            game=self.facts.ruleset,
            uri=uri,
            room=self.room.jid,
            referee=self.jid,
            owner=self.facts.creator,
            pause=settings.bot_pause,
            seconds=settings.limits.bot_seconds,
        )
        self.bots[jid].setServiceParent(self)

    def _payer(self, sender: str) -> str:
        """A parlor's bots share its account, so each table's are counted apart."""
        return self.jid if sender in self.bots else jids.bare(sender)

    def _serve_admin(self, request: Request) -> None:
        shared, clock = self._shared, self.network.clock
        admin = RefereeAdmin(
            self.runner,
            self.room,
            shared.commits,
            clock,
            self.phase,
            self.facts.opened,
            self._last_call,
        )
        serve_admin(request, shared.settings.admins, admin)

    def _enter(self, phase: Phase) -> None:
        assert phase in NEXT[self.phase], f"no way from {self.phase} to {phase}"
        self.phase = phase

    def _tell_table(self, event: events.Event) -> None:
        if self.is_ready:
            self.runner.happen(event)

    async def _configure_room(self) -> None:
        try:
            await ownership.configure(self, self.room.jid, self.table.ruleset.name)
        except Unreachable as error:
            if isinstance(error, Bounced):
                self.room_refused(error)
            if self.room.is_inside and not self.table.closed:
                self.room.come_back_later()
        else:
            if self.room.is_inside:
                self._take_charge()

    def _take_charge(self) -> None:
        was_opening = self.phase is Phase.OPENING
        if not self.is_ready:
            self._enter(Phase.RUNNING)
        self.runner.resume()
        if was_opening:
            self._alarm.cancel()
            self._opened.callback(None)

    def _fail_to_open(self, why: str, was_refused: bool = False) -> None:
        if self.phase is not Phase.OPENING:
            return
        self._enter(Phase.UNOPENED if was_refused or not self.room.has_knocked else Phase.JOINING)
        self._alarm.cancel()
        log.warn("{jid} could not set up its room: {why!r}", jid=self.jid, why=why)
        self.close("Its room could not be set up.")
        muc = jids.domain(self.room.jid)
        self._opened.errback(Fault(Code.INTERNAL, f"{muc} gave us no room: {why}"))

    async def _wind_up(self, attempts: int = 0) -> None:
        """The table stays in the store until its room is gone, so no crash can orphan a room."""
        self.room.lost()
        with suppress(Unreachable, StoreError):
            if self.phase is Phase.CLOSING:
                await ownership.destroy(self, self.room.jid, self.table.closed)
                self._enter(Phase.CLOSED)
            if self.running and not self._shared.outbox.is_sending_for(self.facts.id):
                await self._shared.forget(self.facts.id)
        if self.running:
            again = partial(self._wind_up, attempts + 1)
            self._alarm.set(backoff(attempts), lambda: Deferred.fromCoroutine(again()))
