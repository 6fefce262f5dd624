"""Running a table: keeping its time, feeding it events, and carrying out what is stored."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import assert_never

from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.parlor import listing
from frivolity.parlor.backlog import Backlog
from frivolity.parlor.commits import Changes, EndedGame, StoredTable, Write
from frivolity.parlor.context import ParlorContext
from frivolity.parlor.listing import Published
from frivolity.parlor.outgoing import Outgoing
from frivolity.parlor.room_members import RoomMembers
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, internal_error, over_limit
from frivolity.protocol.values import encode
from frivolity.runtime import scheduling
from frivolity.runtime.limits import SharedTicks, cpu_seconds
from frivolity.runtime.scheduling import EPSILON, TOLERANCE, Alarm, TimeoutScheduler, date
from frivolity.table import effects, events, turns
from frivolity.table.handling import handle
from frivolity.xmpp import ownership
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.errors import Unreachable
from frivolity.xmpp.room import Room
from frivolity.xmpp.rpc import Request

log = Logger()


RETRY_SECONDS = 1
_TO_STORE = {effects.Save, effects.Append, effects.Conclude}
PART = 30_000
"""So many characters of a view fit in a stanza, however they are escaped."""
MOST_GIVEN_BACK = 60
"""To a table whose own link is found silent when a deadline comes."""


class Runner:
    """The table in memory runs ahead of the store by one turn at most.

    If that turn cannot be stored, nothing of it is said: the table is loaded again, its callers
    get a fault, and its clock stands still until it has caught up with the room.
    """

    def __init__(
        self,
        stored: StoredTable,
        context: ParlorContext,
        address: Entity,
        room: Room,
        on_commit: Callable[[], None],
        payer_of: Callable[[str], str],
    ) -> None:
        self._stored = stored
        self._context = context
        self._address = address
        self._room = room
        self._on_commit = on_commit
        self._payer_of = payer_of
        self._outgoing = Outgoing(address, room.jid, context)
        self._members = RoomMembers(address, room)
        self._commits = context.commits
        self._clock = address.network.clock
        self.table = self._stored.restore(self._context.policy)
        self._published = Published(self.table)
        self.scheduler = TimeoutScheduler(
            self._clock, context.uptime, self._on_deadline, self.table.now, stored.epoch or 0.0
        )
        self.backlog = Backlog(address)
        self._turn: list[tuple[Request | None, list[effects.Effect]]] = []
        self._changes: Changes | None = None
        self._listed: listing.Listed | None = None
        self._retry = Alarm(self._clock)
        self.was_asleep = False
        self._calls_were_lost = True
        self._is_in_room = self._is_probing = False
        self._authorization: object = None
        self._bot_requests: dict[str, Request] = {}

    @property
    def epoch(self) -> float:
        """The parlor's uptime less the table's time."""
        return self.scheduler.epoch

    @property
    def listed(self) -> listing.Listed:
        """As it was last committed, so that a list need wait for no commit."""
        return self._listed or listing.listed(self.table)

    @property
    def is_visible(self) -> bool:
        return (self._listed or self.table).is_visible

    def resume(self) -> None:
        """The referee is in its room."""
        self._is_in_room = True
        self._context.publisher.review_offer()
        self._retry.cancel()
        present = self._room.occupants.items()
        occupants = {jid: occupant.role == "bot" for jid, occupant in present}
        self._commits.when_idle(self, partial(self._resume, occupants))
        self._commits.when_stored(self, self._follow_access)

    def pause(self) -> None:
        """The referee is out of its room."""
        self._is_in_room = False
        self._context.publisher.review_offer()
        self._members.forget()
        self._authorization = None
        self._retry.cancel()
        self._commits.when_idle(self, self._pause)

    def happen(self, event: events.Event, request: Request | None = None) -> None:
        if request and self._commits.is_stalled:
            request.answer(_cannot_store())
            return
        if self._retry.is_set:
            self.resume()
        self._commits.when_idle(self, partial(self._apply, event, request))

    # For the commit batcher.

    @property
    def has_changes(self) -> bool:
        return any(not _TO_STORE.isdisjoint(map(type, outcome)) for _, outcome in self._turn)

    def prepare(self) -> Write:
        turn = [effect for _, outcome in self._turn for effect in outcome]
        has_bookkeeper = bool(self._context.settings.bookkeeper)
        changes = self._stored.changes(
            self.table, turn, self.epoch, date(self._clock), has_bookkeeper
        )
        self._changes = changes
        return lambda store: self._stored.write(store, changes)

    def committed(self) -> None:
        if self._changes:
            self._stored.committed(self._changes)
            self._tell()
        else:
            self._tell_unstored()

    def not_committed(self) -> None:
        self._tell_unstored()

    def _tell_unstored(self) -> None:
        if self.has_changes or self._commits.store.may_be_replaced:
            self._roll_back(_cannot_store())
        else:
            self._tell()

    def _take_turn(self) -> list[tuple[Request | None, list[effects.Effect]]]:
        turn, self._turn, self._changes = self._turn, [], None
        return turn

    def _tell(self) -> None:
        is_only_progress = not self._changes or self._changes.is_only_progress
        records = self._changes.records if self._changes else {}
        turn = self._take_turn()
        self._calls_were_lost &= not self.scheduler.is_running
        if not is_only_progress:
            self._listed = None
        self._follow_access()
        for request, outcome in turn:
            work = 0.0
            for effect in outcome:
                if isinstance(effect, effects.Send):
                    work += self.backlog.send(effect) if effect.recipients else 0
                elif isinstance(effect, effects.Show):
                    work += self._show(effect, records)
                elif not isinstance(effect, (effects.Save, effects.Append)):
                    self._carry_out(effect, request)
            if request:
                self._address.charge(request.sender, work - len(outcome))
        if self.backlog.unanswered:
            self._mute_those_behind()
        self._on_commit()
        self._context.publisher.committed(
            self._published, self._stored.facts, self.table, self.epoch, is_only_progress
        )

    def _mute_those_behind(self) -> None:
        limit = self._context.settings.limits.unanswered_calls
        for jid in self.backlog.mute_over(limit):
            reason = over_limit("unanswered_calls", limit).text
            log.warn("{jid!r} is sent no more for now: {reason}", jid=jid, reason=reason)

    def _show(self, shown: effects.Show, records: dict[str, EndedGame]) -> float:
        """Returns the work that it makes."""
        if records and (game := shown.change.members.get("game")) and game.ending:
            ended = records.get(game.id)
            shown.change.record = ended and ended.record_for(jids.bare(shown.watcher))
        if show := self._address.network.local.watchers.get((self._address.jid, shown.watcher)):
            try:
                show(shown.change)
            except Exception:
                log.failure("A watcher could not be shown its view")
            return 1
        text = encode(shown.change).decode()
        parts = [text[start : start + PART] for start in range(0, len(text), PART)]
        return sum(
            self.backlog.send(effects.Send([shown.watcher], "frivolity.view", [it, n, len(parts)]))
            for n, it in enumerate(parts)
        )

    def _follow_access(self) -> None:
        """Only a table that has been private has admitted anyone."""
        if self._is_in_room and self.table.access.admitted:
            self._members.follow(self.table.access)

    def _now(self) -> float:
        """A game's deadline is passed only in `_tick`, whatever else happens meanwhile."""
        now, deadline = self.scheduler.now(), self.scheduler.deadline
        if deadline is not None and self.table.playing:
            now = min(now, deadline - EPSILON)
        return max(self.table.now, now)

    def _resume(self, occupants: dict[str, bool]) -> None:
        uptime, was_asleep, self.was_asleep = self._context.uptime.seconds(), self.was_asleep, False
        is_awaited = self._calls_were_lost and self.table.playing and not self.table.terms.is_slow
        wait = self._commits.store.peers.seconds_to_return if is_awaited else 0
        self.scheduler.run(max(self._now(), self._stored.time_of(self.table, uptime)) - wait)
        self._apply(events.Rejoined(occupants, self._calls_were_lost, was_asleep))

    def _pause(self) -> None:
        self._calls_were_lost = True
        self.backlog.clear()
        self._give_back_time()
        if self.scheduler.is_running:
            self.scheduler.pause(self._now())
            if turns.next_deadline(self.table) is not None:
                self.table.now = self._now()
                self._enlist(None, [effects.Save()])

    def _on_deadline(self) -> None:
        """Nobody loses a game by a deadline unless their move could have reached us."""
        if self.table.playing:
            self._is_probing = True
            ping = self._address.ping(self._context.settings.muc, TOLERANCE)
            scheduling.start("table probe", self._probe(ping))
        else:
            self._probed(is_alive=True)

    async def _probe(self, ping: Awaitable[bool]) -> None:
        self._probed(await ping)

    def _probed(self, is_alive: bool) -> None:
        self._commits.when_idle(self, partial(self._tick, is_alive))

    def _tick(self, is_alive: bool) -> None:
        if not is_alive:
            self._give_back_time()
        self._is_probing = False
        deadline = turns.next_deadline(self.table)
        if is_alive and deadline is not None and self.scheduler.has_reached(deadline):
            self.table.now = max(self.table.now, deadline, self.scheduler.now())
            self._apply(events.Ticked())
        else:
            self.scheduler.wake_at(deadline)

    def _give_back_time(self) -> None:
        if self._is_probing and self.scheduler.is_running:
            self.scheduler.run(max(self.table.now, self.scheduler.now() - MOST_GIVEN_BACK))
        self._is_probing = False

    def _apply(self, event: events.Event, request: Request | None = None) -> None:
        """Each effect is charged for at once, and `_tell` corrects that when the work is known."""
        began, outcome, before = cpu_seconds(), [], self.listed
        try:
            with SharedTicks(self._context.settings.limits.move_seconds):
                outcome = handle(self.table, event, self._now())
        except Exception:
            log.failure("{jid} failed", jid=self._address.jid)
            self._turn.append((request, []))
            self._roll_back(internal_error())
        else:
            self._enlist(request, outcome)
            self._listed = before
            self.scheduler.wake_at(turns.next_deadline(self.table))
        if request:
            payer = self._payer_of(request.sender)
            self._context.allowance.charge_rules(payer, cpu_seconds() - began, len(outcome))

    def _enlist(self, request: Request | None, outcome: list[effects.Effect]) -> None:
        if outcome:
            self._turn.append((request, outcome))
            self._commits.enlist(self)

    def _roll_back(self, fault: Fault) -> None:
        turn = self._take_turn()
        self._authorization = self._listed = None
        self.table = self._stored.restore(self._context.policy)
        if self._is_in_room:
            self._retry.set(RETRY_SECONDS, self.resume)
        self.scheduler.pause(self.table.now)
        for request, _ in turn:
            if request:
                request.answer(fault)

    def _carry_out(self, effect: effects.Effect, request: Request | None) -> None:
        match effect:
            case effects.Reply() | effects.Invite() | effects.AskFactory():
                assert request
                # Whoever is told that the table is private, or is invited to it, must find it so.
                if self._members.waiting is None:
                    self._reply(effect, request)
                else:
                    self._members.waiting.append(partial(self._reply, effect, request))
            case effects.AwaitBot(jid):
                assert request
                self._bot_requests[jid] = request
            case effects.Append() | effects.Save() | effects.Send() | effects.Show():
                pass
            case effects.Conclude():
                if effect.recorded:
                    self._context.outbox.deliver(effect.game_id, self._stored.facts.id)
            case effects.Authorize():
                self._authorization = attempt = object()
                scheduling.start("game authorization", self._authorize(effect, attempt))
            case effects.BotSettled(jid, arrived):
                if waiting := self._bot_requests.pop(jid, None):
                    waiting.answer(jid if arrived else Fault.of("bot_did_not_start"))
            case effects.Say(words):
                self._room.say(words)
            case effects.Expel():
                scheduling.start("expulsion", self._expel(effect))
            case effects.Report(error):
                log.failure("The rules failed at {jid}", Failure(error), jid=self._address.jid)
            case _:
                assert_never(effect)

    def _reply(
        self, effect: effects.Reply | effects.Invite | effects.AskFactory, request: Request
    ) -> None:
        if isinstance(effect, effects.Reply):
            request.answer(effect.outcome)
        elif isinstance(effect, effects.Invite):
            request.answer_with(lambda: self._outgoing.invite(self.table, effect))
        else:
            request.answer_with(lambda: self._outgoing.ask_factory(effect))

    async def _expel(self, order: effects.Expel) -> None:
        """If this fails, the table asks again when the referee next enters the room."""
        with suppress(Unreachable):
            await ownership.kick(self._address, self._room, order.jid, order.reason)

    async def _authorize(self, question: effects.Authorize, attempt: object) -> None:
        verdict = await self._outgoing.authorize(self.table, question)
        if attempt is self._authorization and self._address.link.is_up:
            self.happen(verdict)


def _cannot_store() -> Fault:
    return Fault.of("cannot_store")
