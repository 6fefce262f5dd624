"""Store, then tell: one commit for each turn of the reactor, before anything of it is said."""

from typing import Protocol

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.runtime.pacing import Alarm
from frivolity.store.database import StoreError
from frivolity.store.tables import Store

log = Logger()


class Participant(Protocol):
    def write(self) -> None:
        """Put this turn's changes in the open transaction."""

    def committed(self) -> None: ...

    def not_committed(self) -> None: ...


class CommitBatcher:
    def __init__(self, store: Store, clock: IReactorTime) -> None:
        self.store = store
        self.problem = ""
        """Why the last commit failed, if it did."""
        self._alarm = Alarm(clock)
        self._participants: dict[Participant, None] = {}

    def enlist(self, participant: Participant) -> None:
        if not self._participants:
            self._alarm.set(0, self.commit)
        self._participants[participant] = None

    def commit(self) -> None:
        self._alarm.cancel()
        participants, self._participants = self._participants, {}
        problem = ""
        try:
            with self.store.transaction():
                for participant in participants:
                    participant.write()
        except StoreError as error:
            problem = str(error)
            if problem != self.problem:
                log.error("Moves are being refused: {problem}", problem=problem)
        except Exception:
            problem = "a commit failed; see the log"
            log.failure("A commit failed")
        self.problem = problem
        for participant in participants:
            try:
                participant.not_committed() if problem else participant.committed()
            except Exception:
                log.failure("A table could not finish its turn")
