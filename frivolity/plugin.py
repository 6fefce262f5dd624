"""`twistd volity-parlor`: the whole service, assembled."""

import signal
import sys
from pathlib import Path
from typing import Any, Protocol

from twisted.application.service import IServiceCollection
from twisted.internet import reactor

from frivolity.config.database import Database
from frivolity.config.host import Config
from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from frivolity.host import workers
from frivolity.host.embedded import prosody
from frivolity.host.host import Host
from frivolity.runtime.garbage import tune_collector
from frivolity.runtime.preflight import CannotStart
from frivolity.runtime.scheduling import make_monotonic
from frivolity.runtime.services import MultiService, Service
from frivolity.runtime.workers import Worker
from frivolity.store.database import StoreError, lock_folder
from frivolity.store.tables import Store
from frivolity.web import service as web

SWITCH_SECONDS = 0.001
"""The thread that commits waits so long for the interpreter, before and after the disk."""


class Reloadable(Protocol):
    def reload(self) -> None: ...

    def setServiceParent(self, parent: IServiceCollection) -> None: ...


def assemble(path: Path, reactor: Any, worker: Worker | None = None) -> Reloadable:
    """Check all that can be checked, but leave nothing open: twistd has yet to fork."""
    config = load_config(path)
    if not worker:
        _check(config)
    if config.workers > 1 and not worker:
        return workers.Workers(path, config, reactor)
    if config.database:
        from frivolity.host.cluster import Membership

        return Membership(path, config, reactor, worker)
    return Host(path, config, reactor)


def _check(config: Config) -> None:
    with lock_folder(config.state_dir):
        if config.database:
            _check_database(config.database, config.state_dir)
        else:
            Store.open(config.state_dir).close()
        if config.workers > 1:
            workers.preflight()
        if config.embedded:
            prosody.prepare(config)
        if config.web:
            web.preflight(config)


def _check_database(database: Database, state_dir: Path) -> None:
    """A database that is away is no reason not to start, so nothing connects yet."""
    from frivolity.store.postgres.connection import check_url

    check_url(database.url)
    if any(state_dir.glob("*.sqlite")):
        raise StoreError(
            f"{state_dir} has games that the database would not:"
            " run `frivolity move-to-postgres`, or give this host an empty state_dir"
        )


class ReloadOnHangup(Service):
    def __init__(self, host: Reloadable, reactor: Any) -> None:
        self._reactor = reactor
        self._host = host

    def startService(self) -> None:
        super().startService()
        signal.signal(signal.SIGHUP, lambda *_: self._reactor.callFromThread(self._host.reload))


def make_service(path: Path, worker: str | None = None) -> MultiService:
    """`worker` is `PARENT:NUMBER`, from the process that runs the `workers`."""
    parent, _, number = (worker or "").partition(":")
    make_monotonic(reactor)
    try:
        host = assemble(path.absolute(), reactor, Worker(parent, int(number)) if worker else None)
    except (ConfigError, StoreError, CannotStart) as error:
        raise SystemExit(str(error)) from None
    tune_collector(reactor)
    sys.setswitchinterval(SWITCH_SECONDS)
    root = MultiService()
    host.setServiceParent(root)
    ReloadOnHangup(host, reactor).setServiceParent(root)
    return root
