"""The embedded server's process."""

import shutil
from typing import Any

from twisted.logger import Logger

from frivolity.config.host import Config
from frivolity.host.child_process import ChildProcess
from frivolity.host.embedded.folder import LOOPBACK, ServerFolder
from frivolity.host.environment import without_secrets
from frivolity.runtime.preflight import CannotStart, require_free_port

STOP_SECONDS = 10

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


def prosody(config: Config, reactor: Any) -> ChildProcess:
    folder = ServerFolder(config.state_dir)
    return ChildProcess(
        "Prosody",
        ["prosody", "-F", "--config", str(folder.config_file)],
        without_secrets(config),
        reactor,
        lambda line: log.warn("Prosody: {line}", line=line),
        stop_seconds=STOP_SECONDS,
        orphan_signal="KILL",
        folder=folder.path,
    )
