"""A host full of members, at which two bystanders play chess over the API and are timed."""

import json
import random
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from threading import Event
from typing import Any

from frivolity.bench.testbed import Testbed
from frivolity.config.basics import GUEST_PREFIX
from frivolity.config.host import Config
from frivolity.protocol.values import Value
from frivolity.runtime.preflight import CannotStart
from frivolity.site import names
from frivolity.store.people import Kind, Person
from frivolity.store.tables import Store

TERMS = {"bank": 3600}
BYSTANDERS = "Ada", "Bob"
PATIENCE = 170
"""Less than the time after which a player who has not come forfeits."""


class BystandersRun(Testbed):
    move_seconds = 0.1
    """From one move's answer to the next move."""

    def __init__(self, home: Path, players: int) -> None:
        super().__init__(home)
        self._players = [f"Player {number}" for number in range(players)]
        self._tokens: dict[str, str] = {}

    def _admit_players(self) -> Config:
        config = self.set_up(None, "chess", "component", True, False, is_listed=True)
        assert config.web and config.component
        self._port = config.web.port
        until(self._is_ready)
        with closing(Store.open(config.state_dir)) as store, store.transaction():
            for number, name in enumerate([*BYSTANDERS, *self._players]):
                account = f"{GUEST_PREFIX}{number:020}@{config.component.domain}"
                store.people.keep(Person(account, Kind.MEMBER, name, time.time()))
                store.people.set_name_keys(account, names.keys(name))
                self._tokens[name] = store.tokens.add(account, "", ["read", "play"], time.time())
        return config

    @contextmanager
    def _measured(self) -> Iterator[dict[str, Value]]:
        stop, before, began = Event(), self.usage(), time.monotonic()
        figures: dict[str, Value] = {}
        with ThreadPoolExecutor(1) as thread:
            playing = thread.submit(self._play_until, stop)
            try:
                yield figures
            finally:
                stop.set()
        moves, after = sorted(playing.result()) or [0], self.usage()
        figures |= {
            "seconds": round(time.monotonic() - began, 1),
            "host_cpu_s": round(after.host_cpu - before.host_cpu, 1),
            "server_cpu_s": round(after.server_cpu - before.server_cpu, 1),
            "host_mb": after.host_bytes >> 20,
            "moves": len(moves),
            "move_ms": {
                "median": round(1000 * statistics.median(moves)),
                "p95": round(1000 * moves[int(0.95 * len(moves))]),
                "most": round(1000 * moves[-1]),
            },
        }

    def _play_until(self, stop: Event) -> list[float]:
        """The seconds from sending each move to its answer, which follows its commit."""
        chance, times, (one, other) = random.Random(0), [], BYSTANDERS
        while not stop.is_set():
            challenge = {"game": "chess", "opponents": [other], "terms": TERMS}
            table = "/tables/" + self._ask(one, "POST", "/challenges", **challenge)["table"]
            self._ask(other, "POST", f"{table}/accept")
            has_moved = True
            while has_moved and not stop.is_set():
                has_moved = False
                for name in BYSTANDERS:
                    view = self._ask(name, "GET", table)
                    if moves := view["moves"]["expected"]:
                        move = {"move": chance.choice(moves), "after": view["number"]}
                        has_moved, began = True, time.monotonic()
                        self._ask(name, "POST", f"{table}/moves", **move)
                        times.append(time.monotonic() - began)
                        stop.wait(self.move_seconds)
        return times

    def _is_ready(self) -> bool:
        try:
            with closing(HTTPConnection("127.0.0.1", self._port)) as connection:
                connection.request("GET", "/healthz")
                return connection.getresponse().status == 200
        except OSError:
            return False

    def _ask(self, name: str, method: str, path: str, /, **fields: object) -> Any:
        with closing(self._connect()) as connection:
            self._send(connection, name, method, path, **fields)
            return self._answer(connection)

    def _connect(self) -> HTTPConnection:
        (connection := HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)).connect()
        return connection

    def _send(
        self, connection: HTTPConnection, name: str, method: str, path: str, /, **fields: object
    ) -> None:
        headers = {"Authorization": f"Bearer {self._tokens[name]}"}
        body = json.dumps(fields).encode() if fields else None
        connection.request(method, f"/api/v1{path}", body, headers)

    def _answer(self, connection: HTTPConnection) -> Any:
        response = connection.getresponse()
        answer = json.loads(response.read())
        if response.status != 200:
            raise CannotStart(f"a request failed: {answer['detail']}\n{self.log()[-2000:]}")
        return answer


def until(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not holds():
        if time.monotonic() > deadline:
            raise CannotStart(f"the host did not get on within {PATIENCE} s")
        time.sleep(0.1)
