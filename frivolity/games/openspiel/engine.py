"""Asking OpenSpiel, which runs in a process of its own.

Native code can end its process, and no signal handler interrupts it. So each process that plays
these games has one engine process, which the system kills when a request has had its processor
time. The engine keeps nothing that a request does not bring again, so another can take over.
"""

import atexit
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import Any, cast

import psutil

from frivolity.games.openspiel.messages import Guess, Look, Position, Request, Search

COMMAND = (sys.executable, "-P", "-m", f"{__package__}.native.server")
LOOK_MS, IDLE_LOOKS = 250, 4
"""An engine that is seen so often to neither work nor answer is given up."""


class EngineFailed(Exception):
    """Its message never quotes OpenSpiel, whose errors can print a whole deal."""


class _Engine:
    """Started by the first request."""

    _process: subprocess.Popen[bytes] | None = None

    def ask(self, request: Request) -> bytes | str:
        """The pickled answer, or why there is none."""
        try:
            process = self._process or self._start()
            self._connection.send(request)
            self._wait(process)
            return self._connection.recv_bytes()
        except (EOFError, ConnectionError):
            self.stop()
            return f"its process ended with status {process.returncode}"
        except BaseException:
            self.stop()  # Or its late answer would be taken for that of the next request.
            raise

    def stop(self) -> None:
        if process := self._process:
            process.kill()
            self._process = None
            self._connection.close()
            process.wait()

    def _wait(self, process: subprocess.Popen[bytes]) -> None:
        """The caller's time budget stands still, or a busy machine would fail good moves."""
        budget, idle = signal.setitimer(signal.ITIMER_REAL, 0), 0
        try:
            while not self._poll.poll(LOOK_MS):
                status = psutil.Process(process.pid).status()
                idle += status not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
                if idle == IDLE_LOOKS:
                    raise ConnectionError
        finally:
            signal.setitimer(signal.ITIMER_REAL, *budget)

    def _start(self) -> subprocess.Popen[bytes]:
        ours, theirs = socket.socketpair()
        self._connection: Connection[Request, Any] = Connection(ours.detach())
        # `Connection.poll` reads the clock, which a game may not.
        self._poll = select.poll()
        self._poll.register(self._connection, select.POLLIN)
        with theirs:
            self._process = subprocess.Popen(
                COMMAND,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                process_group=0,  # Ctrl-C is for the host, which may need the engine to stop.
            )
        return self._process


_engine = _Engine()
stop = _engine.stop
atexit.register(stop)


def look(request: Look) -> Position:
    return cast(Position, _answer(request, _looked(request)))


def choose(request: Search | Guess) -> int | None:
    """An action, or `None` if the search found nothing to go by."""
    return cast(int | None, _answer(request, _engine.ask(request)))


@lru_cache(1024)
def _looked(request: Look) -> bytes | str:
    """A failure is tried again, in case the process was killed from outside, and then kept."""
    reply = _engine.ask(request)
    return _engine.ask(request) if isinstance(reply, str) else reply


def _answer(request: Request, reply: bytes | str) -> object:
    if isinstance(reply, str):
        raise EngineFailed(f"OpenSpiel failed in {request.game}: {reply}")
    return pickle.loads(reply)
