"""`workers: N`: the process that runs a machine's hosts, and its embedded server if it has one."""

import json
import os
import secrets
import shutil
import socket
import sys
from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import msgspec
from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.logger import LogEvent, Logger, LogLevel, eventAsText

from frivolity.config.host import Config
from frivolity.host.child_process import ChildProcess
from frivolity.host.embedded.prosody import prosody
from frivolity.runtime.preflight import CannotStart
from frivolity.runtime.services import Service
from frivolity.runtime.workers import INBOX
from frivolity.store.database import lock_folder

STOP_SECONDS = 30

_Level = Literal["debug", "info", "warn", "error", "critical"]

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


def _log_from_worker(number: int, line: str) -> None:
    """What did not come through its logger, such as a crash's last words, is an error."""
    try:
        level, text = msgspec.convert(json.loads(line), tuple[_Level, str])
    except (ValueError, msgspec.ValidationError):
        level, text = "error", line
    log.emit(LogLevel.levelWithName(level), "[{n}] {text}", n=number, text=text)


class Workers(Service):
    def __init__(self, path: Path, config: Config, reactor: Any) -> None:
        self.processes: list[ChildProcess] = []
        self._path = path
        self._config = config
        self._reactor = reactor
        self._prosody = config.embedded and prosody(config, reactor)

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
            self.processes.append(self._worker(parent, number, {INBOX: inbox.fileno(), **outlets}))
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

    def _worker(self, parent: str, number: int, descriptors: Mapping[int, int]) -> ChildProcess:
        """If one shuts down of its own accord, all do."""
        command = [sys.executable, "-c", "from twisted.scripts.twistd import run; run()", "-n"]
        command += ["--pidfile=", "--logger", f"{__name__}.log_to_parent", "volity-parlor"]
        return ChildProcess(
            f"Worker {number}",
            [*command, "-c", str(self._path), "--worker", f"{parent}:{number}"],
            os.environ,
            self._reactor,
            partial(_log_from_worker, number),
            stop_seconds=STOP_SECONDS,
            orphan_signal="TERM",
            descriptors=descriptors,
            on_success=lambda: self._reactor.stop() if self._reactor.running else None,
        )
