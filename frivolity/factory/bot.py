"""A factory's bot. Unlike a parlor's, it has no table to end it, so it must know when to go."""

from collections.abc import Callable, Sequence
from typing import Any

from twisted.internet.defer import Deferred

from frivolity.bots.autopilot import Autopilot
from frivolity.bots.player import BotPlayer
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.runtime.scheduling import Alarm
from frivolity.xmpp.errors import Bounced
from frivolity.xmpp.room import Admission
from frivolity.xmpp.rpc import Bare

ARRIVAL_TIMEOUT = 45
"""Less than the minute for which a referee waits."""
BURST_TIMEOUT = 3
"""A bot can be seated only once it has asked for the state, so `new_bot` waits a little for it."""
REFEREE_TIMEOUT = 15 * 60
STANDING_TIMEOUT = 60 * 60


class FactoryBot(BotPlayer):
    @rpc("volity.leave_table")
    def leave_table(self, caller: str) -> Bare:
        if caller != self.visit.referee:
            raise Fault.of("not_the_bots_referee")
        if self.visit.seat:
            raise Fault.of("bot_is_seated")
        self.network.clock.callLater(0, self.visit.end)
        return Bare(True)


class FactoryVisit(Autopilot):
    def __init__(self, arrival: Deferred[None], on_end: Callable[[], None], *args: Any) -> None:
        super().__init__(*args)
        self._arrival = arrival
        self._on_end = on_end
        self._timer = Alarm(self.player.network.clock)
        self._timer.set(ARRIVAL_TIMEOUT, lambda: self._give_up("time ran out"))
        self._timeout: float | None = ARRIVAL_TIMEOUT

    def room_entered(self, admission: Admission) -> None:
        super().room_entered(admission)
        if self._arrival.called:
            return
        referee = self.room.occupants.get(self.referee)
        if referee and referee.is_owner:
            self._timer.set(BURST_TIMEOUT, self._arrive)
        else:
            self._give_up("the caller is not there as its owner")

    def turned_away(self, error: Bounced) -> None:
        if not self._arrival.called:
            self._give_up(error.text)

    def heard(self, method: str, args: Sequence[Value]) -> None:
        super().heard(method, args)
        if self.is_current:
            self._arrive()

    def room_changed(self) -> None:
        if self._arrival.called and self.player.visits:
            self._review()

    def ended(self) -> None:
        self._timer.cancel()
        self._fail("it was stopped")
        self._on_end()

    def _arrive(self) -> None:
        self._review()
        if not self._arrival.called:
            self._arrival.callback(None)

    def _review(self) -> None:
        """Keep a timer running for as long as the bot has no referee, or no seat."""
        timeout = None if self.seat else STANDING_TIMEOUT
        if self.referee not in self.room.occupants:
            timeout = REFEREE_TIMEOUT
        if timeout != self._timeout:
            self._timeout = timeout
            self._timer.set(timeout, self.end) if timeout else self._timer.cancel()

    def _give_up(self, why: str) -> None:
        self._fail(why)
        self.end()

    def _fail(self, why: str) -> None:
        if not self._arrival.called:
            self._arrival.errback(Fault.of("bot_could_not_join", room=self.room.jid, why=why))
