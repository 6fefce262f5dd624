"""Store, then tell: one commit for each turn of the reactor, before anything of it is said."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Protocol

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.runtime.pacing import Alarm
from frivolity.store.database import StoreError
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

STALL_SECONDS = 2

log = Logger()


Write = Callable[[Store], None]


class Participant(Protocol):
    def prepare(self) -> Write:
        """What puts this turn's changes in a transaction. It may run twice, and in a thread."""

    def committed(self) -> None: ...

    def not_committed(self) -> None: ...


class CommitBatcher:
    """No participant changes while a commit is under way: it makes changes in `when_idle`."""

    def __init__(self, store: Transactions[Store], clock: IReactorTime) -> None:
        self.store = store
        self._clock = clock
        self._alarm = Alarm(clock)
        self._failure = ""
        self._participants: dict[Participant, None] = {}
        self._began: float | None = None
        self._changes: deque[Callable[[], object]] = deque()
        self._readers: list[Callable[[], object]] = []

    @property
    def is_stalled(self) -> bool:
        return self._began is not None and self._clock.seconds() - self._began > STALL_SECONDS

    @property
    def problem(self) -> str:
        """Why the store is away, this commit is late or the last one failed, if any is so."""
        late = "the database does not answer" if self.is_stalled else ""
        return self.store.problem or late or self._failure

    def when_idle(self, change: Callable[[], object]) -> None:
        if self._began is None:
            change()
        else:
            self._changes.append(change)

    def when_stored(self, read: Callable[[], object]) -> None:
        """Run this once every earlier change has been committed or undone."""
        self.when_idle(lambda: self._readers.append(read) if self._participants else read())

    def enlist(self, participant: Participant) -> None:
        if not self._participants:
            self._alarm.set(0, self._begin)
        self._participants[participant] = None

    def flush(self) -> Deferred[None]:
        """Commit without waiting for the end of the turn."""
        flushed: Deferred[None] = Deferred()
        self.when_stored(lambda: flushed.callback(None))
        self.when_idle(self._begin)
        return flushed

    def _begin(self) -> None:
        self._alarm.cancel()
        if self._participants:
            Deferred.fromCoroutine(self._commit())

    async def _commit(self) -> None:
        batch, self._participants = self._participants, {}
        self._began = self._clock.seconds()
        writes = {each: _prepare(each) for each in batch}
        problems = dict.fromkeys(batch, problem := await self._write(writes.values()))
        if problem and len(batch) > 1:
            # One table's failure must not be every table's.
            problems = {each: await self._write([writes[each]]) for each in batch}
            problem = problem if all(problems.values()) else ""
        if problem and problem != self._failure:
            log.error("Moves are being refused: {problem}", problem=problem)
        self._failure = problem
        readers, self._readers = self._readers, []
        for participant, failed in problems.items():
            _run(participant.not_committed if failed else participant.committed)
        for read in readers:
            _run(read)
        self._began = None
        while self._changes and self._began is None:
            _run(self._changes.popleft())

    async def _write(self, writes: Iterable[Write | Failure]) -> str:
        def write_all(store: Store) -> None:
            for write in writes:
                write.raiseException() if isinstance(write, Failure) else write(store)

        try:
            await self.store.run(write_all)
        except StoreError as error:
            return str(error)
        except Exception:
            log.failure("A commit failed")
            return "a commit failed; see the log"
        return ""


def _prepare(participant: Participant) -> Write | Failure:
    try:
        return participant.prepare()
    except Exception:
        return Failure()


def _run(action: Callable[[], object]) -> None:
    try:
        action()
    except Exception:
        log.failure("A table could not finish its turn")
