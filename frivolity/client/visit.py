"""One player's connection to one table: its room, its referee, and what it is told."""

from collections.abc import Sequence

from frivolity.client.model import TableModel
from frivolity.client.player import Player
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Value
from frivolity.runtime import scheduling
from frivolity.runtime.garbage import population
from frivolity.runtime.scheduling import Alarm, backoff
from frivolity.xmpp.errors import Bounced, Expelled, Unreachable
from frivolity.xmpp.room import Admission, Room

BRIEFING_GRACE, GRACE_IF_KNOWN = 1, 10
"""A referee that comes back briefs those it knows unasked. Asking too would double the burst."""


class Stay:
    """Finds the referee and fetches the state, and does both again after any outage.

    Subclasses override the hooks.
    """

    def __init__(self, player: Player, room: str, nick: str, referee: str = "") -> None:
        super().__init__()
        self.is_current = False
        self.player = player
        self.room = Room(player, room, nick, self)
        self.referee = referee
        self._alarm = Alarm(player.network.clock)
        self._fetch: object = None
        """The latest request for the state, until a burst begins. Only its failure counts."""
        self._is_known = False

    # Hooks.

    async def ask_for_state(self) -> None:
        raise NotImplementedError

    def receive(self, method: str, args: Sequence[Value]) -> None:
        """The referee has made a call."""

    @property
    def seat(self) -> str | None:
        raise NotImplementedError

    def said(self, nick: str, words: str) -> None:
        pass

    def room_changed(self) -> None:
        """We have entered or lost the room, or its occupants have changed."""

    def turned_away(self, error: Bounced) -> None:
        """We will try again, unless the room is gone, is private, or has put us out."""

    def ended(self) -> None:
        pass

    # Acting.

    def begin(self) -> None:
        population.add()
        self.player.visits[self.room.jid] = self
        self.room.enter()

    def end(self) -> None:
        if self.player.visits.get(self.room.jid) is self:
            del self.player.visits[self.room.jid]
            self.player.by_referee.pop(self.referee, None)
            self.room.leave()
            self.ended()
            population.retire(self)

    async def ask(self, method: str, *args: Value, timeout: float = 30) -> Value:
        """Call the referee. Raises `Refusal` or `Fault`."""
        if self.referee not in self.room.occupants:
            raise Unreachable(Problem("referee_absent"))
        return await self.player.ask(self.referee, method, *args, timeout=timeout)

    def fetch_state(self, failures: int = 0) -> None:
        async def fetch() -> None:
            try:
                await self.ask_for_state()
            except (Refusal, Fault):
                if self._fetch is attempt and self.referee in self.room.occupants:
                    self._alarm.set(backoff(failures), lambda: self.fetch_state(failures + 1))
                    self.room.check()

        self._alarm.cancel()
        self.is_current = False
        self._fetch = attempt = object()
        scheduling.start("state fetch", fetch())

    def state_is_coming(self) -> None:
        self._alarm.cancel()
        self._fetch, self._is_known = None, True

    # From the room.

    def room_entered(self, admission: Admission) -> None:
        if admission.created:
            # The table's room is not there, and we must not be the ones to own it.
            self.room.come_back_later()
            self.turned_away(Bounced("item-not-found"))
            return
        if any(map(self._is_referee, self.room.occupants)):
            self.fetch_state()
        self.room_changed()

    def room_lost(self) -> None:
        self._alarm.cancel()
        self.is_current = self._is_known = False
        self.room_changed()

    def room_refused(self, error: Bounced) -> None:
        self.turned_away(error)
        if error.condition in ("gone", "registration-required") or isinstance(error, Expelled):
            self.end()

    def occupant_arrived(self, jid: str) -> None:
        if self._is_referee(jid):
            self._alarm.set(GRACE_IF_KNOWN if self._is_known else BRIEFING_GRACE, self.fetch_state)
        self.room_changed()

    def occupant_left(self, jid: str) -> None:
        if jid == self.referee:
            self._alarm.cancel()
            self.is_current = False
        self.room_changed()

    def occupant_renamed(self, jid: str) -> None:
        self.room_changed()

    def _is_referee(self, jid: str) -> bool:
        """Anyone can claim to be a referee, but only the real one owns the room."""
        occupant = self.room.occupants[jid]
        if not self.referee and occupant.role == "referee" and occupant.is_owner:
            self.referee = jid
        if jid == self.referee:
            self.player.by_referee[jid] = self
        return jid == self.referee


class Visit(Stay, TableModel):
    """A stay that follows Volity's calls."""

    subscribes = False
    """Whether to ask for `frivolity.update`, until a referee shows that it has none."""

    def heard(self, method: str, args: Sequence[Value]) -> None:
        """A hook. The referee has made a call, which the model already reflects."""

    @property
    def seat(self) -> str | None:
        return self.seats.get(self.player.jid)

    async def ask_for_state(self) -> None:
        try:
            if self.subscribes:
                await self.ask("frivolity.subscribe")
        except Fault as fault:
            if fault.is_temporary:
                raise
            self.subscribes = False
        await self.ask("volity.send_state")

    def receive(self, method: str, args: Sequence[Value]) -> None:
        TableModel.receive(self, method, args)
        if method == "volity.receive_state":
            self.state_is_coming()
        self.heard(method, args)
