"""The benchmark of large tournaments, with two bystanders who play chess on the same host.

Entrants do not connect until their game is to end. Then one resigns over the API, so that the
result takes its whole way: the table, its commit, the outbox and the director.
"""

import json
import random
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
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
NAMED_AT_ONCE = 2000
"""As many as fit in one request."""
MOVE_SECONDS = 0.1
ARENA_GAME_SECONDS = 180
"""How long an arena's games last on average, which sets the rate of results."""
PATIENCE = 170
"""Less than the time after which an entrant who has not come forfeits."""


class TournamentRun(Testbed):
    def __init__(
        self, home: Path, players: int, operator: Callable[[Config], AbstractContextManager[Any]]
    ) -> None:
        """`operator` gives the command's door to the operations."""
        super().__init__(home)
        self._players = [f"Player {number}" for number in range(players)]
        self._operator = operator
        self._tokens: dict[str, str] = {}

    def swiss(self) -> dict[str, Value]:
        """From the last result of the first round until every table of the second is open."""
        event, tables = self._begin("swiss"), len(self._players) // 2
        _until(lambda: self._has_table(event, 1, tables))
        *others, last = [it for at in range(0, tables, 50) for it in self._boards(event, 1, at)]
        for board in others:
            self._resign(board)
        _until(lambda: self._view(event)["in_play"] == 1)
        with self._measured() as figures:
            self._resign(last)
            ended = time.monotonic()
            for name, board in ("first_table_s", 1), ("last_table_s", tables):
                _until(partial(self._has_table, event, 2, board))
                figures[name] = round(time.monotonic() - ended, 2)
        return figures

    def arena(self, seconds: float) -> dict[str, Value]:
        tables = len(self._players) // 2
        event = self._begin("arena")
        with self._measured() as opening:
            _until(lambda: self._has_table(event, 1, tables))
        with self._measured() as running:
            began, results = time.monotonic(), 0
            while time.monotonic() < began + seconds:
                for board in filter(lambda it: it["table"], self._boards(event, 0, 0)):
                    due = began + results * ARENA_GAME_SECONDS / tables
                    time.sleep(max(due - time.monotonic(), 0))
                    self._resign(board)
                    results += 1
                self._ask(BYSTANDERS[0], "POST", "/ops/tournament_standings", id=event)
                oldest = board["round"], board["board"]
                _until(partial(self._is_past, event, oldest))
            view = self._view(event)
            running |= {"results": results, "pairings": view["rounds"], "in_play": view["in_play"]}
        return {"opening": opening, "running": running}

    def _begin(self, kind: str) -> str:
        config = self.set_up(None, "chess", "component", True, False, is_listed=True)
        assert config.web and config.component
        self._port = config.web.port
        _until(self._is_ready)
        with closing(Store.open(config.state_dir)) as store, store.transaction():
            for number, name in enumerate([*BYSTANDERS, *self._players]):
                account = f"{GUEST_PREFIX}{number:020}@{config.component.domain}"
                store.people.keep(Person(account, Kind.MEMBER, name, time.time()))
                store.people.set_name_keys(account, names.keys(name))
                self._tokens[name] = store.tokens.add(account, "", ["read", "play"], time.time())
        with self._operator(config) as site:
            plan = {"name": "Benchmark", "game": "chess", "format": kind, "terms": TERMS}
            first, others = self._players[:NAMED_AT_ONCE], self._players[NAMED_AT_ONCE:]
            event: str = site.call("create_tournament", **plan, players=first).id
            for name in others:
                site.call("add_entrant", id=event, who=name)
            site.call("start_tournament", id=event)
        return event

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
                        stop.wait(MOVE_SECONDS)
        return times

    def _view(self, event: str) -> Value:
        return self._ask(self._anyone(), "POST", "/ops/tournament", id=event)

    def _boards(self, event: str, number: int, after: int) -> Value:
        query = {"id": event, "round": number, "after": after}
        return self._ask(self._anyone(), "POST", "/ops/tournament_boards", **query)["items"]

    def _has_table(self, event: str, number: int, board: int) -> bool:
        """Tables are made in the order of their boards."""
        return any(each["table"] for each in self._boards(event, number, board - 1)[:1])

    def _is_past(self, event: str, board: tuple[int, int]) -> bool:
        return all((it["round"], it["board"]) > board for it in self._boards(event, 0, 0))

    def _resign(self, board: Value) -> None:
        loser = list(board["seats"].values())[board["board"] % 2]
        self._ask(loser["name"], "POST", f"/tables/{board['table']}/resign")

    def _anyone(self) -> str:
        return random.choice(self._players[:20])

    def _is_ready(self) -> bool:
        try:
            with closing(HTTPConnection("127.0.0.1", self._port)) as connection:
                connection.request("GET", "/healthz")
                return connection.getresponse().status == 200
        except OSError:
            return False

    def _ask(self, name: str, method: str, path: str, /, **fields: object) -> Any:
        headers = {"Authorization": f"Bearer {self._tokens[name]}"}
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)) as connection:
            body = json.dumps(fields).encode() if fields else None
            connection.request(method, f"/api/v1{path}", body, headers)
            response = connection.getresponse()
            answer = json.loads(response.read())
        if response.status != 200:
            raise CannotStart(f"{method} {path} failed: {answer['detail']}\n{self.log()[-2000:]}")
        return answer


def _until(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not holds():
        if time.monotonic() > deadline:
            raise CannotStart(f"the tournament did not get on within {PATIENCE} s")
        time.sleep(0.1)
