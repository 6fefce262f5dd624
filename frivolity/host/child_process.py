"""A program that runs for as long as the host does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred, succeed
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.runtime.scheduling import Alarm, backoff
from frivolity.runtime.services import Service

STEADY_SECONDS = 60
"""After a run this long, the wait before the next is the shortest again."""

log = Logger()


@dataclass(eq=False)
class ChildProcess(Service):
    """It is started again if it exits. It needs `setsid` and `setpriv` on the PATH."""

    _title: str
    _command: Sequence[str]
    _environment: Mapping[str, str]
    _reactor: Any
    _on_line: Callable[[str], object]
    """Given each line that it prints, unless that is blank."""
    stop_seconds: float
    """From SIGTERM until SIGKILL."""
    orphan_signal: str
    """What the kernel sends it if this process dies."""
    folder: Path | None = None
    descriptors: Mapping[int, int] = field(default_factory=dict)
    """Ours, by the numbers under which it gets them."""
    on_success: Callable[[], object] | None = None
    """If given, it is called in place of starting again after an exit with status 0."""

    def __post_init__(self) -> None:
        self._alarm = Alarm(self._reactor)
        self._exits = 0
        self._run: _Run | None = None

    def startService(self) -> None:
        super().startService()
        self._spawn()

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        self._alarm.cancel()
        if not (run := self._run):
            return succeed(None)
        self._alarm.set(self.stop_seconds, lambda: self.signal("KILL"))
        self.signal("TERM")
        return run.exited

    def signal(self, name: str) -> None:
        if self._run and self._run.transport.pid:
            self._run.transport.signalProcess(name)

    def _spawn(self) -> None:
        # Its own session keeps Ctrl-C from reaching it before the tables have been put away.
        command = ["setsid", "setpriv", "--pdeathsig", self.orphan_signal, *self._command]
        self._run = run = _Run(self._on_line)
        run.exited.addCallback(self._exited, self._reactor.seconds())
        descriptors = {0: "w", 1: "r", 2: "r", **self.descriptors}
        self._reactor.spawnProcess(
            run, command[0], command, self._environment, self.folder, childFDs=descriptors
        )

    def _exited(self, how: Any, began: float) -> None:
        self._run = None
        self._alarm.cancel()
        if self.running and how.exitCode == 0 and self.on_success:
            self.on_success()
        elif self.running:
            log.error("{it} has exited, and will be started again: {how}", it=self._title, how=how)
            self._exits *= self._reactor.seconds() - began < STEADY_SECONDS
            self._alarm.set(backoff(self._exits), self._spawn)
            self._exits += 1


class _Run(ProcessProtocol):
    """Its own children may keep its pipes open after it has exited."""

    transport: Any

    def __init__(self, on_line: Callable[[str], object]) -> None:
        self.exited: Deferred[Any] = Deferred()
        self._on_line = on_line
        self._unfinished = {1: b"", 2: b""}

    def childDataReceived(self, childFD: int, data: bytes) -> None:
        *lines, self._unfinished[childFD] = (self._unfinished[childFD] + data).split(b"\n")
        for line in filter(bytes.strip, lines):
            self._on_line(line.decode(errors="replace"))

    def childConnectionLost(self, childFD: int) -> None:
        if childFD in self._unfinished:
            self.childDataReceived(childFD, b"\n")

    def processExited(self, reason: Failure) -> None:
        self.exited.callback(reason.value)
