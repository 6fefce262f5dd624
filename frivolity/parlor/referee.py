"""A table's address and its room."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any
from xml.etree.ElementTree import Element

from twisted.internet.defer import Deferred, TimeoutError
from twisted.logger import Logger

from frivolity.parlor import listing
from frivolity.parlor.chat import Chat
from frivolity.parlor.commits import StoredTable
from frivolity.parlor.context import ParlorContext
from frivolity.parlor.flood import FloodGuard
from frivolity.parlor.phases import NEXT, Phase
from frivolity.parlor.referee_admin import RefereeAdmin
from frivolity.parlor.runner import Runner
from frivolity.parlor.table_bots import TableBots
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault, Refusal, over_limit
from frivolity.protocol.problems.play import OBJECTIONS
from frivolity.protocol.values import Value, weight
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm, backoff
from frivolity.service.admin import serve_admin
from frivolity.store.database import StoreError
from frivolity.table import events, wording
from frivolity.table.snapshot import can_sleep
from frivolity.table.table import Table
from frivolity.xmpp import ownership
from frivolity.xmpp.disco import Info
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.errors import Bounced, Unreachable
from frivolity.xmpp.links import Network
from frivolity.xmpp.room import Admission, Room, chat_in, room_of
from frivolity.xmpp.rpc import DirectRequest, Request, serve

SETUP_TIMEOUT = 120
ARRIVAL_SECONDS = 10
"""The least time for which a table stays awake for someone who has asked for its room."""

SQUATTED = "This room was lost and made again by a player. Please all leave it for a minute."
_MOVES = ("game.", "frivolity.move")

log = Logger()


class Referee(Entity):
    """Its children are its link and the table's bots."""

    role = "referee"

    def __init__(self, stored: StoredTable, network: Network, context: ParlorContext) -> None:
        facts = stored.facts
        super().__init__(facts.referee, network)
        self.facts = facts
        self.phase = Phase.JOINING
        self.room = Room(self, facts.room, "referee", self)
        self.runner = Runner(stored, context, self, self.room, self._follow_table, self._payer)
        self.bots = TableBots(self, facts, context)
        self._context = context
        self._floods = FloodGuard(self, self.room)
        self._waiters: list[Deferred[None]] = []
        self._last_call: float | None = None
        self._expecting_until = 0.0
        self._alarm = Alarm(self.network.clock)

    @property
    def table(self) -> Table:
        return self.runner.table

    @property
    def is_ready(self) -> bool:
        return self.phase is Phase.RUNNING

    @property
    def is_listed_in_lobby(self) -> bool:
        return self.is_ready and self.runner.is_visible

    @property
    def _may_change_rooms(self) -> bool:
        """Players ask the parlor for a slow table's room, so it can sleep and wake in another."""
        return self.table.terms.is_slow and self.phase is Phase.JOINING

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

    async def wait_for_room(self) -> bool:
        """Whether it has one. If not, it has left memory or is late."""
        if not self.is_ready:
            waiter: Deferred[None] = Deferred(self._waiters.remove)
            self._waiters.append(waiter)
            with suppress(TimeoutError):
                await waiter.addTimeout(SETUP_TIMEOUT, self.network.clock)
        self.expect_arrival()
        return self.is_ready

    def expect_arrival(self) -> None:
        """Someone has been told of the room, so stay awake for them."""
        self._expecting_until = self.network.clock.seconds() + ARRIVAL_SECONDS
        if self.is_ready and can_sleep(self.table):
            self._sleep_later()

    def close(self, reason: str) -> None:
        self.runner.happen(events.Closed(reason))

    def stopService(self) -> Deferred[Any]:
        self._fail_to_open("the parlor is stopping")
        self._alarm.cancel()
        self.room.lost()
        stopped = super().stopService()
        self._answer_waiters()
        return stopped

    # What it says of itself.

    def info(self, node: str | None) -> Info | None:
        form = listing.info_form(self.facts, self.table)
        return None if node else Info(self.role, self.table.ruleset.name, form)

    @rpc("frivolity.get_access")
    async def get_access(self, caller: str) -> Value:
        """For a site that shows the table to someone who stays outside its room."""
        account, banned = jids.bare(caller), await ownership.affiliated(self, self.room, "outcast")
        code = self.table.access.objection(account)
        if banned & {account, jids.domain(account)}:
            code = "not_allowed_at_table"
        objection = OBJECTIONS.get(code, "")
        return {"objection": objection, "code": code, "private": self.table.access.private}

    # Calls.

    def admit(self, sender: str, is_call: bool) -> None:
        """A call's work is admitted in `on_call`, which can tell a move."""
        self._context.allowance.admit_sender(self._payer(sender), is_call)
        if not is_call:
            self._context.allowance.admit_work(self._payer(sender))
        elif sender in self.runner.backlog.muted:
            raise over_limit("unanswered_calls", self._context.settings.limits.unanswered_calls)

    def charge(self, sender: str, work: float) -> None:
        self._context.allowance.charge(self._payer(sender), work)

    def on_discovery(self, answer: Callable[[], None]) -> None:
        self._context.commits.when_stored(self.runner, answer)

    def _call_directly(self, sender: str, method: str, args: list[Value]) -> Deferred[Value]:
        """With the checks and limits of a call over the link. `args` must be `sendable`."""
        self.admit(sender, is_call=True)
        if weight(args) > (most := self.network.limits.stanza_bytes):
            raise over_limit("stanza_bytes", most)
        self.on_call(request := DirectRequest(self, sender, method, args))
        return request.answered

    def on_call(self, request: Request) -> None:
        try:
            is_move = bool(self.table.playing) and request.method.startswith(_MOVES)
            self._context.allowance.admit_work(self._payer(request.sender), is_move)
        except Fault as fault:
            request.answer(fault)
        else:
            self._route(request)

    def _route(self, request: Request) -> None:
        sender = request.sender
        if request.method.startswith("admin."):
            self._context.commits.when_stored(self.runner, lambda: self._serve_admin(request))
        elif not self.is_ready:
            self.hurry()
            request.answer(Refusal("volity.referee_not_ready"))
        elif request.method in ("volity.get_info", "frivolity.get_access"):
            self._context.commits.when_stored(self.runner, lambda: serve(request, self))
        elif request.method == "frivolity.get_chat" and sender in self.table.players:
            serve(request, self._chat)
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
        elif self.phase is not Phase.FALLING_ASLEEP:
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

    def on_message(self, message: Element) -> None:
        if room_of(message) != self.room.jid or not (said := chat_in(message)):
            return
        speaker = self._chat.keep(*said, self.table.news[-1]["number"] if self.table.news else 0)
        if speaker and (self.table.out_of_game or self.table.access.awaits_private_chat):
            self._tell_table(events.Spoke(speaker))

    def room_entered(self, admission: Admission) -> None:
        if not admission.is_owner and self._may_change_rooms:
            self.room.leave()
            self._fall_asleep()
        elif not admission.is_owner:
            log.warn("{room} belongs to someone else; waiting for it to empty", room=self.room.jid)
            self.room.say(SQUATTED)
            self.room.come_back_later()
        elif admission.created or not admission.shows_jids:
            scheduling.start("room setup", self._configure_room())
        else:
            self._take_charge()

    def room_lost(self) -> None:
        self.network.local.referees.pop(self.jid, None)
        if self.is_ready:
            self._alarm.cancel()
            self._enter(Phase.JOINING)
        self.runner.pause()

    def room_refused(self, error: Bounced) -> None:
        if self.phase is Phase.OPENING:
            self._fail_to_open(error.text, was_refused=not self.room.is_inside)
        elif error.condition == "gone" and self._may_change_rooms:
            self._fall_asleep()
        elif error.condition == "gone":
            self.close("room_destroyed")
        elif not (self.table.playing or self.table.players):
            self.close("room_not_entered")
        else:
            log.warn("{jid} cannot enter its room: {why!r}", jid=self.jid, why=error.text)

    def occupant_arrived(self, jid: str) -> None:
        if jid not in self.bots:
            self._expecting_until = 0.0
        self._tell_table(events.Arrived(jid, self.room.occupants[jid].role == "bot"))

    def occupant_left(self, jid: str) -> None:
        self.runner.backlog.forget(jid)
        self._tell_table(events.Departed(jid, self.room.left_by_accident))

    def occupant_renamed(self, jid: str) -> None:
        self._tell_table(events.Renamed(jid))

    def _follow_table(self) -> None:
        """Make the world match what the table has stored: run its bots, or close."""
        if not self.running:
            return
        table = self.table
        if (self.bots or table.bots) and self.phase is not Phase.FALLING_ASLEEP:
            self.bots.match(table.bots, may_start=self.is_ready)
        if table.closed and self.phase not in (Phase.CLOSING, Phase.CLOSED):
            self._fail_to_open("the table was closed")
            self._enter(Phase.CLOSED if self.phase is Phase.UNOPENED else Phase.CLOSING)
            self._give_up_room()
        elif self.is_ready and not (table.terms.is_slow and can_sleep(table)):
            self._alarm.cancel()
        elif self.is_ready and not self._alarm.is_set:
            self._sleep_later()

    def _sleep_later(self) -> None:
        expecting = self._expecting_until - self.network.clock.seconds()
        check = partial(self._context.commits.when_stored, self.runner, self._sleep_if_idle)
        self._alarm.set(max(self._context.settings.sleep_after, expecting), check)

    def _sleep_if_idle(self) -> None:
        """Someone may have come, or been promised the room, during the last commit."""
        if self.running and self.is_ready and can_sleep(self.table) and not self._alarm.is_set:
            self._fall_asleep()

    def _fall_asleep(self) -> None:
        self._enter(Phase.FALLING_ASLEEP)
        self.bots.match({}, may_start=False)
        self._give_up_room()

    @cached_property
    def _chat(self) -> Chat:
        return Chat(self.facts.id, self.room, self._context.commits.store, self.network.clock)

    def _payer(self, sender: str) -> str:
        """A parlor's bots share an account, as do its factories', so each table's count apart."""
        player, settings = self.table.players.get(sender), self._context.settings
        account = player.account if player else jids.bare(sender)
        is_bot = sender in self.bots or (settings.factories and settings.recommends(account))
        return self.jid if is_bot else account

    def _serve_admin(self, request: Request) -> None:
        context, clock = self._context, self.network.clock
        admin = RefereeAdmin(
            self.runner,
            self.room,
            context.commits,
            clock,
            self.phase,
            self.facts.opened,
            self._last_call,
        )
        serve_admin(request, context.settings.admins, admin)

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
        self._alarm.cancel()
        self.network.local.referees[self.jid] = self._call_directly
        self.runner.resume()
        if was_opening:
            opened = self._opened
            del self._opened
            opened.callback(None)
        self._context.commits.when_stored(self.runner, self._answer_waiters)

    def _fail_to_open(self, why: str, was_refused: bool = False) -> None:
        if self.phase is not Phase.OPENING:
            return
        self._enter(Phase.UNOPENED if was_refused or not self.room.has_knocked else Phase.JOINING)
        self._alarm.cancel()
        log.warn("{jid} could not set up its room: {why!r}", jid=self.jid, why=why)
        self.close("room_not_set_up")
        muc = jids.domain(self.room.jid)
        self._opened.errback(Fault.of("no_room", muc=muc, why=why))

    def _give_up_room(self, attempts: int = 0) -> None:
        self._alarm.cancel()
        self.room.lost()
        scheduling.start("table wind-up", self._wind_up(self.phase, attempts))

    async def _wind_up(self, phase: Phase, attempts: int) -> None:
        """The table is stored as awake until its room is gone, so no crash can orphan a room."""
        with suppress(Unreachable, StoreError):
            if phase is not Phase.CLOSED:
                await ownership.destroy(
                    self, self.room.jid, wording.closing(self.table.closed, self.table.words)
                )
            if self.phase is not phase:
                return
            if phase is Phase.CLOSING:
                self._enter(Phase.CLOSED)
            if self.running and not self._context.outbox.is_sending_for(self.facts.id):
                await self._context.release(self.facts.id)
        if self.running:
            self._alarm.set(backoff(attempts), partial(self._give_up_room, attempts + 1))

    def _answer_waiters(self) -> None:
        while self._waiters:
            self._waiters.pop().callback(None)
