"""Finding the rooms that have dropped us without a word, as when a node of a cluster is lost."""

from collections import OrderedDict
from typing import Protocol

from twisted.internet.interfaces import IReactorTime

from frivolity.runtime.scheduling import Alarm

CHECK_SECONDS = 900
ROUND_SECONDS = 1
MOST_IN_A_ROUND = 200
EXTRA_ROUNDS = 6
"""A room that was checked just before the loss will not be checked again at once."""


class Checkable(Protocol):
    def check(self) -> None: ...


class RoomChecks:
    """Checks each room every `CHECK_SECONDS`.

    On a cluster it checks at least one in each round, and all the others once one is found lost.
    """

    def __init__(self, clock: IReactorTime, is_cluster: bool) -> None:
        self._clock = clock
        self._is_cluster = is_cluster
        self._due: OrderedDict[Checkable, float] = OrderedDict()
        """In order of time."""
        self._rounds_to_sweep = 0
        self._alarm = Alarm(clock)

    def add(self, room: Checkable) -> None:
        self._due[room] = self._clock.seconds() + CHECK_SECONDS
        if not self._alarm.is_set:
            self._await_round()

    def discard(self, room: Checkable) -> None:
        self._due.pop(room, None)
        if not self._due:
            self._alarm.cancel()

    def sweep(self) -> None:
        self._rounds_to_sweep = len(self._due) // MOST_IN_A_ROUND + EXTRA_ROUNDS

    def _await_round(self) -> None:
        wait = 0 if self._is_cluster else next(iter(self._due.values())) - self._clock.seconds()
        self._alarm.set(max(wait, ROUND_SECONDS), self._round)

    def _round(self) -> None:
        now, least = self._clock.seconds(), MOST_IN_A_ROUND if self._rounds_to_sweep else 1
        self._rounds_to_sweep = max(self._rounds_to_sweep - 1, 0)
        rooms: list[Checkable] = []
        for room, due in self._due.items():
            is_wanted = due <= now or (self._is_cluster and len(rooms) < least)
            if not is_wanted or len(rooms) == MOST_IN_A_ROUND:
                break
            rooms.append(room)
        for room in rooms:
            self._due[room] = now + CHECK_SECONDS
            self._due.move_to_end(room)
        self._await_round()
        for room in rooms:
            room.check()
