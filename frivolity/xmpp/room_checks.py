"""Finding the rooms that were lost with a node of a server's cluster, which tells nobody."""

from collections import OrderedDict
from typing import Protocol

from twisted.internet.interfaces import IReactorTime

from frivolity.runtime.scheduling import Alarm

ROUND_SECONDS = 1
IN_A_SWEEP = 200
"""How many rooms are checked in each round once one has been found lost."""
EXTRA_ROUNDS = 6
"""A room that was checked just before the loss will not be checked again at once."""


class Checkable(Protocol):
    def check(self) -> None: ...


class RoomChecks:
    """Checks one room in each round, and all the others soon after one is found lost."""

    def __init__(self, clock: IReactorTime) -> None:
        self._rooms: OrderedDict[Checkable, None] = OrderedDict()
        """The one that has gone longest without a check is first."""
        self._rounds_to_sweep = 0
        self._alarm = Alarm(clock)

    def add(self, room: Checkable) -> None:
        self._rooms[room] = None
        if not self._alarm.is_set:
            self._alarm.set(ROUND_SECONDS, self._round)

    def discard(self, room: Checkable) -> None:
        self._rooms.pop(room, None)
        if not self._rooms:
            self._alarm.cancel()

    def sweep(self) -> None:
        self._rounds_to_sweep = len(self._rooms) // IN_A_SWEEP + EXTRA_ROUNDS

    def _round(self) -> None:
        self._alarm.set(ROUND_SECONDS, self._round)
        count = min(IN_A_SWEEP if self._rounds_to_sweep else 1, len(self._rooms))
        self._rounds_to_sweep = max(self._rounds_to_sweep - 1, 0)
        for _ in range(count):
            room = next(iter(self._rooms))
            self._rooms.move_to_end(room)
            room.check()
