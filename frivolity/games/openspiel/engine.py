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
from typing import cast

import psutil

from frivolity.games.openspiel.messages import (
    RAISED,
    STEP_SECONDS,
    Guess,
    Look,
    Position,
    Request,
    Search,
)
from frivolity.runtime.limits import budget_paused, count_helper

COMMAND = (sys.executable, "-P", "-m", f"{__package__}.native.server")
LOOK_MS, IDLE_LOOKS = 250, 4
"""An engine that is seen so often in a row to neither work nor answer is given up."""
START_SECONDS = 0.1
"""About the processor time that a new engine takes."""
CRASHES = {RAISED, -signal.SIGABRT, -signal.SIGSEGV, -signal.SIGFPE, -signal.SIGPROF}
"""The endings that a request causes. Any other comes from outside."""


class EngineFailed(Exception):
    """Its message never quotes OpenSpiel, whose errors can print a whole deal."""

    def __init__(self, game: str, status: int) -> None:
        super().__init__(f"OpenSpiel failed in {game}: its process ended with status {status}")
        self.status = status


class _Engine:
    """Started by the first request."""

    _process: subprocess.Popen[bytes] | None = None

    def ask(self, request: Request) -> tuple[bytes, float]:
        """The pickled answer, and for a `Look` the processor time of its step.

        The caller's time budget stands still, or a busy machine would fail good moves.
        """
        with budget_paused():
            process = self._process or self._start()
            try:
                self._connection.send(request)
                self._wait(process)
                return self._connection.recv()
            except (EOFError, OSError):
                self.stop()
                raise EngineFailed(request.game, process.returncode) from None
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
        idle = 0
        while not self._poll.poll(LOOK_MS):
            status = psutil.Process(process.pid).status()
            idle = 0 if status in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) else idle + 1
            if idle == IDLE_LOOKS:
                raise ConnectionError

    def _start(self) -> subprocess.Popen[bytes]:
        ours, theirs = socket.socketpair()
        self._connection: Connection[Request, tuple[bytes, float]] = Connection(ours.detach())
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
    """It is tried once more if the process was ended from outside."""
    try:
        reply = _looked(request)
    except EngineFailed:
        reply = _looked(request)
    if isinstance(reply, int):
        raise EngineFailed(request.game, reply)
    return cast(Position, pickle.loads(reply))


def choose(request: Search | Guess) -> int | None:
    """An action, or `None` if the search found nothing to go by."""
    return cast(int | None, pickle.loads(_engine.ask(request)[0]))


@lru_cache(1024)
def _looked(request: Look) -> bytes | int:
    """The status of a crash is kept, like an answer. The mover is charged for either."""
    try:
        answer, seconds = _engine.ask(request)
    except EngineFailed as failure:
        if failure.status not in CRASHES:
            raise
        count_helper(START_SECONDS + STEP_SECONDS * (failure.status == -signal.SIGPROF))
        return failure.status
    count_helper(seconds)
    return answer
