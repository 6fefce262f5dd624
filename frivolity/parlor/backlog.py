"""The calls that a table's players have not answered yet."""

from collections import deque

from frivolity.runtime.scheduling import Alarm
from frivolity.table.effects import Send
from frivolity.xmpp.entity import Entity

AT_ONCE = 100
PIECE, PAUSE = 25, 0.025
"""Past `AT_ONCE`, a player is sent so many calls in so long: other tables share the server."""


class Backlog:
    """Sends a table's calls: slowly to a player who is behind, and not to one who is far behind."""

    __slots__ = ("_address", "_alarm", "_queues", "muted", "unanswered")

    def __init__(self, address: Entity) -> None:
        self._address = address
        self._alarm = Alarm(address.network.clock)
        self.unanswered: dict[str, int] = {}
        self.muted: dict[str, bool] = {}
        """For each, whether a call has been withheld yet."""
        self._queues: dict[str, deque[Send]] = {}

    def send(self, call: Send) -> float:
        """Returns the work that it makes."""
        now, later = [], 0
        for jid in call.recipients:
            if jid in self.muted:
                self.muted[jid] = True
                continue
            if jid not in self._queues and self._address.link.is_local(jid):
                now.append(jid)  # It hears within the turn, so it cannot fall behind.
                continue
            count = self.unanswered[jid] = self.unanswered.get(jid, 0) + 1
            if count > AT_ONCE or jid in self._queues:
                self._queues.setdefault(jid, deque()).append(call)
                later += 1
            else:
                now.append(jid)
        if later and not self._alarm.is_set:
            self._alarm.set(PAUSE, self._send_piece)
        return later + (self._address.notify(now, call.method, call.args) if now else 0)

    def mute_over(self, limit: int) -> list[str]:
        """Done between turns, so that a burst of any length goes out whole."""
        behind = [jid for jid, n in self.unanswered.items() if n >= limit and jid not in self.muted]
        self.muted |= dict.fromkeys(behind, False)
        return behind

    def answered(self, jid: str) -> bool:
        """Count an answer. True if the player has now caught up, but has missed calls."""
        if self.unanswered.get(jid, 0) > 1:
            self.unanswered[jid] -= 1
            return False
        self.unanswered.pop(jid, None)
        return self.muted.pop(jid, False)

    def forget(self, jid: str) -> None:
        self.unanswered.pop(jid, None)
        self.muted.pop(jid, None)
        self._queues.pop(jid, None)

    def clear(self) -> None:
        self._alarm.cancel()
        self.unanswered, self.muted, self._queues = {}, {}, {}

    def _send_piece(self) -> None:
        for jid, queue in list(self._queues.items()):
            for _ in range(min(PIECE, len(queue))):
                call = queue.popleft()
                self._address.notify([jid], call.method, call.args)
            if not queue:
                del self._queues[jid]
        if self._queues:
            self._alarm.set(PAUSE, self._send_piece)
