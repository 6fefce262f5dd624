"""Running one table: feeding it events, and carrying out its effects once they are stored."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, assert_never

from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.game.ruleset import load_ruleset
from frivolity.parlor import outgoing
from frivolity.parlor.backlog import Backlog
from frivolity.parlor.scheduler import TimeoutScheduler
from frivolity.protocol.errors import Code, Fault, internal_error, over_limit
from frivolity.runtime.pacing import Alarm
from frivolity.store.tables import Store
from frivolity.table import effects, events, snapshot, timers
from frivolity.table.handling import handle
from frivolity.table.table import Table
from frivolity.xmpp.rpc import Request

if TYPE_CHECKING:
    from frivolity.parlor.referee import Referee

RETRY_SECONDS = 1

log = Logger()


class Runner:
    """The table in memory runs ahead of the store by one turn at most.

    If that turn cannot be stored, nothing of it is said: the table is loaded again, its callers
    get a fault, and its clock stands still until it has caught up with the room.
    """

    def __init__(self, referee: "Referee") -> None:
        self._referee = referee
        self._commits = referee.parlor.host.commits
        self._clock = referee.network.clock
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
        present = self._referee.room.occupants.items()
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

    # The commits's participant.

    def write(self) -> None:
        store, facts, changed = self._commits.store, self._referee.facts, False
        for _, outcome in self._turn:
            for effect in outcome:
                if isinstance(effect, effects.Append):
                    if not effect.number:
                        store.begin_game(effect.game_id, facts, self._clock.seconds())
                    store.append(effect.game_id, effect.number, effect.entry.dump())
                elif isinstance(effect, effects.Conclude):
                    self._conclude(store, effect)
                elif isinstance(effect, effects.Save):
                    changed = True
        if changed:
            store.save_table(facts.id, snapshot.take(self.table))

    def committed(self) -> None:
        turn, self._turn = self._turn, []
        self._calls_were_lost &= not self.scheduler.is_running
        for request, outcome in turn:
            for effect in outcome:
                self._carry_out(effect, request)
        limit = self._referee.parlor.settings.limits.unanswered_calls
        for jid in self.backlog.mute_over(limit):
            reason = over_limit("unanswered_calls", limit).text
            log.warn("{jid!r} is sent no more for now: {reason}", jid=jid, reason=reason)
        self._referee.follow_table()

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
            log.failure("{jid} failed", jid=self._referee.jid)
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
        referee, store = self._referee, self._commits.store
        stored = store.snapshot(referee.facts.id)
        game_id = snapshot.game_of(stored)
        journal = store.journal(game_id) if game_id else []
        ruleset = load_ruleset(referee.facts.ruleset)
        return snapshot.restore(referee.jid, ruleset, referee.parlor.policy, stored, journal)

    def _conclude(self, store: Store, game: effects.Conclude) -> None:
        now = self._clock.seconds()
        record = {
            **game.record,
            "parlor": self._referee.facts.parlor,
            "start_time": _w3c(store.started(game.game_id)),
            "end_time": _w3c(now),
        }
        store.end_game(game.game_id, now, game.recorded, record)
        if game.recorded and self._referee.parlor.settings.bookkeeper:
            store.post(game.game_id)

    def _carry_out(self, effect: effects.Effect, request: Request | None) -> None:
        referee = self._referee
        match effect:
            case effects.Send():
                recipients = filter(self.backlog.sending, effect.recipients)
                referee.notify(recipients, effect.method, effect.args)
            case effects.Reply() | effects.Invite() | effects.AskFactory() | effects.AwaitBot():
                assert request
                self._reply(effect, request)
            case effects.Append() | effects.Save():
                pass
            case effects.Conclude():
                if effect.recorded:
                    referee.parlor.outbox.deliver(effect.game_id)
            case effects.Authorize():
                self._authorization = attempt = object()
                Deferred.fromCoroutine(self._authorize(effect, attempt))
            case effects.BotSettled(jid, arrived):
                if waiting := self._bot_requests.pop(jid, None):
                    waiting.answer(
                        jid if arrived else Fault(Code.INTERNAL, "the bot did not start")
                    )
            case effects.Report(error):
                log.failure("The rules failed at {jid}", Failure(error), jid=referee.jid)
            case _:
                assert_never(effect)

    def _reply(self, effect: effects.Reply | effects.DeferredReply, request: Request) -> None:
        if isinstance(effect, effects.Reply):
            request.answer(effect.outcome)
        elif isinstance(effect, effects.AwaitBot):
            self._bot_requests[effect.jid] = request
        elif isinstance(effect, effects.Invite):
            request.answer_with(lambda: outgoing.invite(self._referee, effect))
        else:
            request.answer_with(lambda: outgoing.ask_factory(self._referee, effect))

    async def _authorize(self, question: effects.Authorize, attempt: object) -> None:
        verdict = await outgoing.authorize(self._referee, question)
        if attempt is self._authorization and self._referee.link.is_up:
            self.happen(verdict)


def _w3c(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
