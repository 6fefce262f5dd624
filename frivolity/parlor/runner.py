"""Running one table: feeding it events, and carrying out its effects once they are stored."""

from collections.abc import Callable
from typing import assert_never

from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.parlor import storage
from frivolity.parlor.backlog import Backlog
from frivolity.parlor.outgoing import Outgoing
from frivolity.parlor.scheduler import TimeoutScheduler
from frivolity.parlor.shared import Shared
from frivolity.protocol.errors import Code, Fault, internal_error, over_limit
from frivolity.runtime.pacing import Alarm
from frivolity.store.tables import TableFacts
from frivolity.table import effects, events, timers
from frivolity.table.handling import handle
from frivolity.table.table import Table
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.room import Room
from frivolity.xmpp.rpc import Request

RETRY_SECONDS = 1

log = Logger()


class Runner:
    """The table in memory runs ahead of the store by one turn at most.

    If that turn cannot be stored, nothing of it is said: the table is loaded again, its callers
    get a fault, and its clock stands still until it has caught up with the room.
    """

    def __init__(
        self,
        facts: TableFacts,
        shared: Shared,
        address: Entity,
        room: Room,
        on_commit: Callable[[], None],
    ) -> None:
        self._facts = facts
        self._shared = shared
        self._address = address
        self._room = room
        self._on_commit = on_commit
        self._outgoing = Outgoing(address, room.jid, shared)
        self._commits = shared.commits
        self._clock = address.network.clock
        self.table = self._load()
        self.scheduler = TimeoutScheduler(self._clock, self._tick, self.table.now)
        self.backlog = Backlog()
        self._turn: list[tuple[Request | None, list[effects.Effect]]] = []
        self._retry = Alarm(self._clock)
        self._calls_were_lost = True
        self._authorization: object = None
        self._bot_requests: dict[str, Request] = {}

    def resume(self) -> None:
        """The referee is in its room."""
        self._retry.cancel()
        self.scheduler.run()
        present = self._room.occupants.items()
        occupants = {jid: occupant.role == "bot" for jid, occupant in present}
        self._apply(events.Rejoined(occupants, self._calls_were_lost))

    def pause(self) -> None:
        """The referee is out of its room."""
        self._retry.cancel()
        self._calls_were_lost = True
        self._authorization = None
        self.backlog = Backlog()
        if self.scheduler.is_running:
            self.scheduler.pause()
            if timers.next_deadline(self.table) is not None:
                self.table.now = self.scheduler.now()
                self._enlist(None, [effects.Save()])

    def happen(self, event: events.Event, request: Request | None = None) -> None:
        if self._retry.is_set:
            self.resume()
        self._apply(event, request)

    def commit(self) -> str:
        """Commit now, not at the end of the turn. Says what went wrong, if anything did."""
        self._commits.commit()
        return self._commits.problem

    # For the commit batcher.

    def write(self) -> None:
        turn = (effect for _, outcome in self._turn for effect in outcome)
        now, has_bookkeeper = self._clock.seconds(), bool(self._shared.settings.bookkeeper)
        storage.write(self._commits.store, self._facts, self.table, turn, now, has_bookkeeper)

    def committed(self) -> None:
        turn, self._turn = self._turn, []
        self._calls_were_lost &= not self.scheduler.is_running
        for request, outcome in turn:
            for effect in outcome:
                self._carry_out(effect, request)
        limit = self._shared.settings.limits.unanswered_calls
        for jid in self.backlog.mute_over(limit):
            reason = over_limit("unanswered_calls", limit).text
            log.warn("{jid!r} is sent no more for now: {reason}", jid=jid, reason=reason)
        self._on_commit()

    def not_committed(self) -> None:
        to_store = (effects.Save, effects.Append)
        if any(isinstance(each, to_store) for _, outcome in self._turn for each in outcome):
            self._roll_back(Fault(Code.INTERNAL, "the host cannot store that now: try again"))
        else:
            self.committed()

    def _tick(self) -> None:
        self.happen(events.Ticked())

    def _apply(self, event: events.Event, request: Request | None = None) -> None:
        try:
            outcome = handle(self.table, event, self.scheduler.now())
        except Exception:
            log.failure("{jid} failed", jid=self._address.jid)
            self._turn.append((request, []))
            self._roll_back(internal_error())
        else:
            self._enlist(request, outcome)
            self.scheduler.wake_at(timers.next_deadline(self.table))

    def _enlist(self, request: Request | None, outcome: list[effects.Effect]) -> None:
        if outcome:
            self._turn.append((request, outcome))
            self._commits.enlist(self)

    def _roll_back(self, fault: Fault) -> None:
        turn, self._turn = self._turn, []
        self._authorization = None
        self.table = self._load()
        if self.scheduler.is_running:
            self._retry.set(RETRY_SECONDS, self.resume)
        self.scheduler.pause(at=self.table.now)
        for request, _ in turn:
            if request:
                request.answer(fault)

    def _load(self) -> Table:
        return storage.load(self._commits.store, self._facts, self._shared.policy)

    def _carry_out(self, effect: effects.Effect, request: Request | None) -> None:
        match effect:
            case effects.Send():
                recipients = filter(self.backlog.sending, effect.recipients)
                self._address.notify(recipients, effect.method, effect.args)
            case effects.Reply() | effects.Invite() | effects.AskFactory() | effects.AwaitBot():
                assert request
                self._reply(effect, request)
            case effects.Append() | effects.Save():
                pass
            case effects.Conclude():
                if effect.recorded:
                    self._shared.outbox.deliver(effect.game_id)
            case effects.Authorize():
                self._authorization = attempt = object()
                Deferred.fromCoroutine(self._authorize(effect, attempt))
            case effects.BotSettled(jid, arrived):
                if waiting := self._bot_requests.pop(jid, None):
                    waiting.answer(
                        jid if arrived else Fault(Code.INTERNAL, "the bot did not start")
                    )
            case effects.Report(error):
                log.failure("The rules failed at {jid}", Failure(error), jid=self._address.jid)
            case _:
                assert_never(effect)

    def _reply(self, effect: effects.Reply | effects.DeferredReply, request: Request) -> None:
        if isinstance(effect, effects.Reply):
            request.answer(effect.outcome)
        elif isinstance(effect, effects.AwaitBot):
            self._bot_requests[effect.jid] = request
        elif isinstance(effect, effects.Invite):
            request.answer_with(lambda: self._outgoing.invite(self.table, effect))
        else:
            request.answer_with(lambda: self._outgoing.ask_factory(effect))

    async def _authorize(self, question: effects.Authorize, attempt: object) -> None:
        verdict = await self._outgoing.authorize(self.table, question)
        if attempt is self._authorization and self._address.link.is_up:
            self.happen(verdict)
