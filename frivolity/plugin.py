"""`twistd volity-parlor`: the whole service, assembled."""

import signal
from pathlib import Path
from typing import Any

from twisted.internet import reactor

from frivolity import web
from frivolity.config.bookkeeper import BookkeeperSettings
from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from frivolity.host.embedded import prosody
from frivolity.host.host import Host
from frivolity.runtime.clock import make_monotonic
from frivolity.runtime.preflight import CannotStart
from frivolity.runtime.services import Service
from frivolity.store.database import StoreError, lock_folder
from frivolity.store.records import Records
from frivolity.store.tables import Store


def assemble(path: Path, reactor: Any) -> Host:
    """Check all that can be checked, but leave nothing open: twistd has yet to fork."""
    config = load_config(path)
    with lock_folder(config.state_dir):
        Store.open(config.state_dir).close()
        if config.embedded:
            prosody.prepare(config)
        if isinstance(config.bookkeeper, BookkeeperSettings):
            Records.open(config.state_dir).close()
        if config.web:
            web.preflight(config)
    return Host(path, config, reactor)


class ReloadOnHangup(Service):
    def __init__(self, host: Host) -> None:
        self._host = host

    def startService(self) -> None:
        super().startService()
        host = self._host
        signal.signal(signal.SIGHUP, lambda *_: host.reactor.callFromThread(host.reload))


def make_service(path: Path) -> Host:
    make_monotonic(reactor)
    try:
        host = assemble(path.absolute(), reactor)
    except (ConfigError, StoreError, CannotStart) as error:
        raise SystemExit(str(error)) from None
    ReloadOnHangup(host).setServiceParent(host)
    return host
