"""The embedded server's process."""

import shutil
from collections.abc import Mapping
from typing import Any

from twisted.internet.defer import Deferred, succeed
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.config.host import Config
from frivolity.host.embedded.folder import LOOPBACK, ServerFolder
from frivolity.runtime.preflight import CannotStart, require_free_port
from frivolity.runtime.scheduling import Alarm, backoff
from frivolity.runtime.services import Service

STOP_TIMEOUT = 10

log = Logger()


def prepare(config: Config) -> None:
    """Lay out the server's files, or raise `CannotStart` if it could not run."""
    assert config.embedded
    for program, package in [("prosody", "prosody"), ("setpriv", "util-linux")]:
        if not shutil.which(program):
            raise CannotStart(
                f"`server: embedded` needs {program}, which is not on the PATH. Install the"
                f" {package} package (`make run` does), or name an XMPP server under `server:`."
            )
    for key, port in vars(config.embedded).items():
        require_free_port(LOOPBACK, port, f"embedded.{key}")
    ServerFolder(config.state_dir).prepare(config)


class Prosody(Service, ProcessProtocol):
    """Started again if it exits, and killed by the kernel if the host does."""

    transport: Any

    def __init__(self, config: Config, reactor: Any, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._folder = ServerFolder(config.state_dir)
        self._reactor = reactor
        self._alarm = Alarm(reactor)
        self._exits = 0
        self._ended: Deferred[None] | None = None

    def startService(self) -> None:
        super().startService()
        self._spawn()

    def stopService(self) -> Deferred[None]:
        super().stopService()
        self._alarm.cancel()
        if not self._ended:
            return succeed(None)
        if self.transport.pid:
            self.transport.signalProcess("TERM")
            self._alarm.set(STOP_TIMEOUT, lambda: self.transport.signalProcess("KILL"))
        return self._ended

    def childDataReceived(self, childFD: int, data: bytes) -> None:
        for line in data.decode(errors="replace").splitlines():
            if line.strip():
                log.warn("Prosody: {line}", line=line)

    def processEnded(self, reason: Failure) -> None:
        assert self._ended
        ended, self._ended = self._ended, None
        self._alarm.cancel()
        if self.running:
            log.error("Prosody has exited, and will be started again: {why}", why=reason.value)
            self._alarm.set(backoff(self._exits), self._spawn)
            self._exits += 1
        ended.callback(None)

    def _spawn(self) -> None:
        # Its own session keeps Ctrl-C from reaching it before the tables have been put away.
        command = ["setsid", "setpriv", "--pdeathsig", "KILL", "prosody", "-F", "--config"]
        command.append(str(self._folder.config_file))
        self._ended = Deferred()
        self._reactor.spawnProcess(self, command[0], command, self._environment, self._folder.path)
