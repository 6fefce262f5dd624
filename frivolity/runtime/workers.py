"""One of a machine's `workers`, which share a port and can hand each other a connection."""

# mypy: allow-untyped-calls

import os
import socket
from collections.abc import Callable
from typing import Any

import msgspec
from twisted.internet.abstract import FileDescriptor

INBOX = 3
"""A worker's descriptor on which connections arrive. Those that send to each worker follow it."""
MOST_BYTES = 1 << 16


class Worker(msgspec.Struct, frozen=True):
    parent: str
    """Drawn by the process that started it and the others."""
    number: int

    def is_beside(self, other: "Worker") -> bool:
        return self.parent == other.parent

    def hand_over(self, connection: socket.socket, received: bytes) -> bool:
        """To this worker, with what has been read from it. Says whether there was room."""
        try:
            with socket.socket(fileno=os.dup(INBOX + 1 + self.number)) as outlet:
                outlet.setblocking(False)
                socket.send_fds(outlet, [received], [connection.fileno()])
        except OSError:
            return False
        return True

    @staticmethod
    def let_go(transport: Any) -> None:
        """Twisted would shut the connection down for its new holder too."""
        transport.stopReading()
        transport.stopWriting()
        with socket.socket() as nothing:
            os.dup2(nothing.fileno(), transport.fileno(), inheritable=False)
        transport.abortConnection()


class Inbox(FileDescriptor):
    """Serves the connections that this worker is handed."""

    def __init__(self, reactor: Any, serve: Callable[[socket.socket, bytes], None]) -> None:
        super().__init__(reactor)
        self._serve = serve
        self._socket = socket.socket(fileno=os.dup(INBOX))
        self._socket.setblocking(False)
        self.startReading()

    def fileno(self) -> int:
        return self._socket.fileno()

    def doRead(self) -> None:
        received, descriptors, _, _ = socket.recv_fds(self._socket, MOST_BYTES, 1)
        for each in descriptors:
            with socket.socket(fileno=each) as connection:
                self._serve(connection, received)

    def stopListening(self) -> None:
        self.stopReading()
        self._socket.close()
