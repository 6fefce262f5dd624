"""A table's address and its room."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from frivolity.bots.player import BotPlayer
from frivolity.parlor.referee_admin import RefereeAdmin
from frivolity.parlor.runner import Runner
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault, Refusal, over_limit
from frivolity.runtime.pacing import Alarm, backoff
from frivolity.service.admin import serve_admin
from frivolity.store.database import StoreError
from frivolity.store.tables import TableFacts
from frivolity.table import events
from frivolity.table.table import Table
from frivolity.xmpp import ownership
from frivolity.xmpp.disco import Info
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.errors import Bounced, Unreachable
from frivolity.xmpp.room import Admission, Room
from frivolity.xmpp.rpc import Request, serve

if TYPE_CHECKING:
    from frivolity.parlor.parlor import Parlor

SETUP_TIMEOUT = 120
SQUATTED = "This room was lost and made again by a player. Please all leave it for a minute."

log = Logger()


class Referee(Entity):
    """Its children are its link and the table's bots."""

    role = "referee"

    def __init__(self, parlor: "Parlor", facts: TableFacts) -> None:
        super().__init__(f"{facts.parlor}/{facts.id}", parlor.network)
        self.parlor = parlor
        self.facts = facts
        self.room = Room(self, facts.room, "referee", self)
        self.runner = Runner(self)
        self.robots: dict[str, BotPlayer] = {}
        self.bots_on_order = 0
        self.is_ready = False
        """Whether it is in its room, and the room is configured."""
        self.last_call: float | None = None
        self._opening: Deferred[None] | None = None
        self._has_no_room = False
        self._is_closing = False
        self._alarm = Alarm(self.network.clock)

    @property
    def table(self) -> Table:
        return self.runner.table

    def when_open(self) -> Deferred[None]:
        """For a new table, which is closed again if its room cannot be set up."""
        self._opening = Deferred()
        self._alarm.set(SETUP_TIMEOUT, lambda: self._fail_to_open(self.link.problem or "no answer"))
        return self._opening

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
            "parlor": self.parlor.jid,
            "table": self.room.jid,
            "state": table.state.value,
            "afoot": table.playing is not None,
            "players": len(table.players.occupied()),
            "max-players": len(table.ruleset.seats),
            "language": settings.language,
            "recorded": settings.record_games,
            "visible": settings.show_table,
            "kill-game": settings.kill_game,
            "timeout": settings.timeout,
            "timeout-reaction": settings.timeout_reaction,
            "ruleset": table.ruleset.full_uri(table.options),
            "held": table.hold,
        }
        return None if node else Info(self.role, table.ruleset.name, form)

    # Calls.

    def on_call(self, request: Request) -> None:
        sender, settings = request.sender, self.parlor.settings
        try:
            self.parlor.admit(sender, self.jid if sender in self.robots else "")
            if self.runner.backlog.is_muted(sender):
                raise over_limit("unanswered_calls", settings.limits.unanswered_calls)
        except Fault as fault:
            request.answer(fault)
            return
        if request.method.startswith("admin."):
            serve_admin(request, settings.admins, RefereeAdmin(self))
        elif not self.is_ready:
            request.answer(Refusal("volity.referee_not_ready"))
        elif request.method == "volity.get_info":
            serve(request, self)
        else:
            if sender in self.room.occupants:
                self.last_call = self.network.clock.seconds()
            else:
                self.room.check()
            self.runner.happen(events.Called(sender, request.method, request.args), request)

    def on_acknowledged(self, sender: str) -> None:
        if self.runner.backlog.answered(sender):
            self._tell_table(events.CaughtUp(sender))

    # The link and the room.

    def link_up(self) -> None:
        if self.table.closed:
            self.follow_table()
        else:
            self.room.enter()

    def link_down(self) -> None:
        self.room.lost()
        super().link_down()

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
        self.is_ready = False
        self.runner.pause()

    def room_refused(self, error: Bounced) -> None:
        if self._opening:
            self._has_no_room = not self.room.is_inside
            self._fail_to_open(error.text)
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

    def follow_table(self) -> None:
        """Make the world match what the table has stored: run its bots, or close."""
        if not self.running:
            return
        wanted = self.table.bots
        if self.robots.keys() != wanted.keys():
            for jid in self.robots.keys() - wanted.keys():
                robot = self.robots.pop(jid)
                robot.visit.end()
                robot.disownServiceParent()
            for jid in [jid for jid in wanted if jid not in self.robots and self.is_ready]:
                self.robots[jid] = self.parlor.new_robot(jid, wanted[jid].uri, self)
                self.robots[jid].setServiceParent(self)
        if self.table.closed and not self._is_closing:
            self._is_closing = True
            self._fail_to_open("the table was closed")
            Deferred.fromCoroutine(self._wind_up())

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
        self.is_ready = True
        self.runner.resume()
        if opening := self._opening:
            self._opening = None
            self._alarm.cancel()
            opening.callback(None)

    def _fail_to_open(self, why: str) -> None:
        if not (opening := self._opening):
            return
        self._opening = None
        self._alarm.cancel()
        log.warn("{jid} could not set up its room: {why!r}", jid=self.jid, why=why)
        self._has_no_room |= not self.room.has_knocked
        self.close("Its room could not be set up.")
        muc = jids.domain(self.room.jid)
        opening.errback(Fault(Code.INTERNAL, f"{muc} gave us no room: {why}"))

    async def _wind_up(self, attempts: int = 0) -> None:
        """The table stays in the store until its room is gone, so no crash can orphan a room."""
        self.room.lost()
        with suppress(Unreachable, StoreError):
            if not self._has_no_room:
                await ownership.destroy(self, self.room.jid, self.table.closed)
                self._has_no_room = True
            if self.running and not self.parlor.outbox.is_sending_for(self.facts.id):
                self.parlor.forget(self)
        if self.running:
            again = partial(self._wind_up, attempts + 1)
            self._alarm.set(backoff(attempts), lambda: Deferred.fromCoroutine(again()))
