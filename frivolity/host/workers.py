"""`workers: N`: the process that runs a machine's hosts, and its embedded server if it has one."""

import json
import os
import secrets
import shutil
import socket
import sys
from collections.abc import Callable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred, gatherResults, maybeDeferred, succeed
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import LogEvent, Logger, LogLevel, eventAsText
from twisted.python.failure import Failure

from frivolity.config.host import Config
from frivolity.host.embedded.prosody import Prosody
from frivolity.host.environment import without_secrets
from frivolity.runtime.preflight import CannotStart
from frivolity.runtime.scheduling import Alarm, backoff
from frivolity.runtime.services import Service
from frivolity.runtime.workers import INBOX
from frivolity.store.database import lock_folder

STOP_SECONDS = 30
STEADY_SECONDS = 60

log = Logger()


def preflight() -> None:
    if not shutil.which("setpriv"):
        raise CannotStart("`workers` needs setpriv, of the util-linux package, on the PATH")


def log_to_parent() -> Callable[[LogEvent], None]:
    """For twistd's `--logger`."""
    output = sys.__stdout__

    def observe(event: LogEvent) -> None:
        text = eventAsText(event, includeTimestamp=False, includeSystem=False)
        if text and not event.get("log_namespace", "").startswith("twisted.scripts"):
            print(json.dumps([event["log_level"].name, text]), file=output, flush=True)

    return observe


class Workers(Service):
    def __init__(self, path: Path, config: Config, reactor: Any) -> None:
        self.processes: list[WorkerProcess] = []
        self._path = path
        self._config = config
        self._reactor = reactor
        self._prosody = config.embedded and Prosody(config, reactor, without_secrets(config))

    def startService(self) -> None:
        super().startService()
        self._lock, parent = lock_folder(self._config.state_dir), secrets.token_hex(8)
        self._pairs = [
            socket.socketpair(type=socket.SOCK_SEQPACKET) for _ in range(self._config.workers)
        ]
        outlets = {INBOX + 1 + n: pair[1].fileno() for n, pair in enumerate(self._pairs)}
        if self._prosody:
            self._prosody.startService()
        for number, (inbox, _) in enumerate(self._pairs):
            options = ["-c", str(self._path), "--worker", f"{parent}:{number}"]
            descriptors = {INBOX: inbox.fileno(), **outlets}
            self.processes.append(WorkerProcess(number, options, descriptors, self._reactor))
            self.processes[-1].startService()

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._stop())

    def reload(self) -> None:
        for each in self.processes:
            each.signal("HUP")

    async def _stop(self) -> None:
        await gatherResults([each.stopService() for each in self.processes])
        if self._prosody:
            await maybeDeferred(self._prosody.stopService)
        for each in chain(*self._pairs):
            each.close()
        self._lock.close()


class WorkerProcess(Service, ProcessProtocol):
    """Started again if it is killed or fails. If it shuts down of its own accord, all do."""

    transport: Any

    def __init__(
        self, number: int, options: list[str], descriptors: Mapping[int, int], reactor: Any
    ) -> None:
        self._number = number
        self._options = options
        self._descriptors = descriptors
        self._reactor = reactor
        self._alarm = Alarm(reactor)
        self._exits = 0
        self._began = 0.0
        self._unlogged = {1: b"", 2: b""}
        self._ended: Deferred[None] | None = None

    def startService(self) -> None:
        super().startService()
        self._spawn()

    def stopService(self) -> Deferred[None]:
        super().stopService()
        self._alarm.cancel()
        if not self._ended:
            return succeed(None)
        self.signal("TERM")
        self._alarm.set(STOP_SECONDS, lambda: self.signal("KILL"))
        return self._ended

    def signal(self, name: str) -> None:
        if self.transport.pid:
            self.transport.signalProcess(name)

    def childDataReceived(self, childFD: int, data: bytes) -> None:
        *lines, self._unlogged[childFD] = (self._unlogged[childFD] + data).split(b"\n")
        for line in lines:
            text = line.decode(errors="replace")
            level, text = json.loads(text) if text.startswith('["') else ("error", text)
            log.emit(LogLevel.levelWithName(level), "[{n}] {text}", n=self._number, text=text)

    def processExited(self, reason: Failure) -> None:
        """Its bots' processes may keep its pipes open for a while."""
        assert self._ended
        ended, self._ended = self._ended, None
        self._alarm.cancel()
        if self.running and getattr(reason.value, "exitCode", None) == 0:
            if self._reactor.running:
                self._reactor.stop()
        elif self.running:
            log.warn("Worker {n} has ended, and will be started again", n=self._number)
            self._exits *= self._reactor.seconds() - self._began < STEADY_SECONDS
            self._alarm.set(backoff(self._exits), self._spawn)
            self._exits += 1
        ended.callback(None)

    def _spawn(self) -> None:
        command = ["setsid", "setpriv", "--pdeathsig", "TERM", sys.executable, "-c"]
        command += ["from twisted.scripts.twistd import run; run()", "-n", "--pidfile="]
        command += ["--logger", f"{__name__}.log_to_parent", "volity-parlor", *self._options]
        self._ended, self._began = Deferred(), self._reactor.seconds()
        descriptors = {0: "w", 1: "r", 2: "r", **self._descriptors}
        self._reactor.spawnProcess(self, command[0], command, os.environ, childFDs=descriptors)
