"""How a command that has written to the SQLite file wakes a running host: by a named pipe."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from twisted.internet.abstract import FileDescriptor

PIPE = "wake"


def wake_host(folder: Path) -> None:
    """It fails only if no host is there, or if that has yet to read earlier calls."""
    with suppress(OSError):
        pipe = os.open(folder / PIPE, os.O_WRONLY | os.O_NONBLOCK)
        try:
            os.write(pipe, b"\n")
        finally:
            os.close(pipe)


class WakePipe(FileDescriptor):
    """The host's end. The folder must be locked."""

    def __init__(self, folder: Path, reactor: Any, on_wake: Callable[[], None]) -> None:
        super().__init__(reactor)
        self._path = folder / PIPE
        self._on_wake = on_wake
        self._path.unlink(missing_ok=True)
        os.mkfifo(self._path, 0o600)
        # With a writer of its own, the pipe does not end when a command closes it.
        self._pipe = os.open(self._path, os.O_RDWR | os.O_NONBLOCK)
        self._reactor = reactor
        reactor.addReader(self)

    def fileno(self) -> int:
        return self._pipe

    def doRead(self) -> None:
        os.read(self._pipe, 65536)
        self._on_wake()

    def close(self) -> None:
        self._reactor.removeReader(self)
        os.close(self._pipe)
        self._path.unlink(missing_ok=True)
