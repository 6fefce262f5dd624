"""The connection on which a host hears PostgreSQL's notifications, and sends its own.

It runs on the reactor and never waits. PostgreSQL delivers in the order of commits, to whoever is
listening then, so what is sent while a connection is down is lost.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2s
from itertools import groupby
from operator import itemgetter
from typing import Any, Protocol

import msgspec
import psycopg
from psycopg.pq import ConnStatus, ExecStatus
from psycopg.pq.abc import PGconn
from twisted.internet.interfaces import IReadWriteDescriptor
from twisted.logger import Logger
from zope.interface import implementer

from frivolity.runtime.scheduling import Alarm
from frivolity.store.postgres.connection import LOCK_SECONDS, SIGNALS, PostgresConnection

ALL = ""
"""As a recipient, every other host of the club."""
PIECE = 7900
"""A notification holds less than 8,000 bytes."""
MOST_UNANSWERED = 10_000
SILENCE_SECONDS = LOCK_SECONDS + 1
"""Without an answer. A server that is lost closes nothing, and TCP gives up only after minutes."""

log = Logger()


class Listener(Protocol):
    def hear(self, sender: str, name: str, args: list[Any]) -> None: ...
    def hear_signals(self, payload: str) -> None: ...
    def cut_off(self) -> None: ...


@implementer(IReadWriteDescriptor)
class Notifications:
    def __init__(self, me: str, club: str, key: bytes, reactor: Any, listener: Listener) -> None:
        """Any role may use any channel, so `key` makes their names a secret."""
        self._me = me
        self._club = club
        self._key = key
        self._reactor = reactor
        self._listener = listener
        self._connection: PostgresConnection | None = None
        self._socket = -1
        self._unsent: list[tuple[str, str]] = []
        self._unanswered = 0
        self._pieces: list[str] = []
        self._end_of_turn = Alarm(reactor)
        self._silence = Alarm(reactor)

    @property
    def is_up(self) -> bool:
        return self._connection is not None

    def subscribe(self, connection: PostgresConnection) -> PostgresConnection:
        """It blocks. Then `use` the result."""
        connection.open()
        for channel in (SIGNALS, self._channel(ALL), self._channel(self._me)):
            connection.execute(f"LISTEN {channel}")
        return connection

    def use(self, connection: PostgresConnection) -> None:
        # The reactor gets a copy, since libpq closes its own without warning.
        self._connection, self._socket = connection, os.dup(connection.libpq.socket)
        self._reactor.addReader(self)

    def close(self) -> None:
        if connection := self._connection:
            self._reactor.removeReader(self)
            self._reactor.removeWriter(self)
            os.close(self._socket)
            self._socket = -1
            self._end_of_turn.cancel()
            self._silence.cancel()
            self._connection, self._unsent, self._unanswered, self._pieces = None, [], 0, []
            connection.close()

    def send(self, to: str, name: str, *args: object) -> None:
        """All that one turn of the reactor sends is one transaction."""
        if self._connection:
            if not self._unsent:
                self._end_of_turn.set(0, self.flush)
            self._unsent.append((to, json.dumps([name, args], default=msgspec.to_builtins)))

    def flush(self) -> None:
        unsent, self._unsent = self._unsent, []
        if unsent:
            self._attempt(lambda libpq: self._notify(libpq, unsent))

    # For the reactor.

    def fileno(self) -> int:
        return self._socket

    def logPrefix(self) -> str:
        return "postgres"

    def doRead(self) -> None:
        self._attempt(lambda libpq: libpq.consume_input())

    def doWrite(self) -> None:
        self._attempt(lambda libpq: None)

    def connectionLost(self, reason: object) -> None:
        if self._connection:
            self.close()
            self._listener.cut_off()

    def _channel(self, to: str) -> str:
        name = f"host {to}" if to else f"club {self._club}"
        return "f" + blake2s(name.encode(), key=self._key[:32], digest_size=16).hexdigest()

    def _notify(self, libpq: PGconn, messages: list[tuple[str, str]]) -> None:
        """Each piece is numbered, since PostgreSQL drops a transaction's repeats."""
        number = 0
        for to, run in groupby(messages, itemgetter(0)):
            text, channel = f"[{','.join(it for _, it in run)}]", self._channel(to).encode()
            for start in range(0, len(text), PIECE):
                more, number = "+" * (start + PIECE < len(text)), number + 1
                payload = f"{self._me} {number}{more} {text[start : start + PIECE]}"
                libpq.send_query_params(b"SELECT pg_notify($1, $2)", [channel, payload.encode()])
        libpq.pipeline_sync()
        self._unanswered += 1

    def _attempt(self, action: Callable[[PGconn], object]) -> None:
        """Whatever libpq is asked to do, it may also read."""
        if not (connection := self._connection):
            return
        libpq, is_sound = connection.libpq, False
        with suppress(psycopg.Error):
            action(libpq)
            (self._reactor.addWriter if libpq.flush() else self._reactor.removeWriter)(self)
            is_sound = self._take_answers(libpq) and libpq.status == ConnStatus.OK
        if self._unanswered and not self._silence.is_set:
            self._silence.set(SILENCE_SECONDS, lambda: self.connectionLost(None))
        if not is_sound:
            self.connectionLost(None)
        while self._connection is connection and (heard := libpq.notifies()):
            with log.failuresHandled("A notification could not be handled"):
                self._hear(heard.relname.decode(), heard.extra.decode())

    def _take_answers(self, libpq: PGconn) -> bool:
        """Says whether all that was sent has been taken, or may yet be."""
        while not libpq.is_busy() and self._unanswered and libpq.status == ConnStatus.OK:
            if (result := libpq.get_result()) is not None:
                if result.status == ExecStatus.FATAL_ERROR:
                    return False
                self._silence.cancel()
                self._unanswered -= result.status == ExecStatus.PIPELINE_SYNC
        return self._unanswered < MOST_UNANSWERED

    def _hear(self, channel: str, payload: str) -> None:
        if channel == SIGNALS:
            self._listener.hear_signals(payload)
            return
        sender, number, piece = payload.split(" ", 2)
        if sender == self._me:
            return
        self._pieces.append(piece)
        if not number.endswith("+"):
            text, self._pieces = "".join(self._pieces), []
            for name, args in json.loads(text):
                with log.failuresHandled("Another host's {name} could not be handled", name=name):
                    self._listener.hear(sender, name, args)
