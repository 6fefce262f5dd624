"""The benchmark of large tournaments, with two bystanders who play chess on the same host.

Entrants do not connect until their game is to end. Then one resigns over the API, so that the
result takes its whole way: the table, its commit, the outbox and the director.
"""

import random
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

from frivolity.bench.bystanders import BYSTANDERS, TERMS, BystandersRun, until
from frivolity.config.host import Config
from frivolity.protocol.values import Value

NAMED_AT_ONCE = 2000
"""As many as fit in one request."""
ARENA_GAME_SECONDS = 180
"""How long an arena's games last on average, which sets the rate of results."""


class TournamentRun(BystandersRun):
    def __init__(
        self, home: Path, players: int, operator: Callable[[Config], AbstractContextManager[Any]]
    ) -> None:
        """`operator` gives the command's door to the operations."""
        super().__init__(home, players)
        self._operator = operator

    def swiss(self) -> dict[str, Value]:
        """From the last result of the first round until every table of the second is open."""
        event, tables = self._begin("swiss"), len(self._players) // 2
        until(lambda: self._has_table(event, 1, tables))
        *others, last = [it for at in range(0, tables, 50) for it in self._boards(event, 1, at)]
        for board in others:
            self._resign(board)
        until(lambda: self._view(event)["in_play"] == 1)
        with self._measured() as figures:
            self._resign(last)
            ended = time.monotonic()
            for name, board in ("first_table_s", 1), ("last_table_s", tables):
                until(partial(self._has_table, event, 2, board))
                figures[name] = round(time.monotonic() - ended, 2)
        return figures

    def arena(self, seconds: float) -> dict[str, Value]:
        tables = len(self._players) // 2
        event = self._begin("arena")
        with self._measured() as opening:
            until(lambda: self._has_table(event, 1, tables))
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
                until(partial(self._is_past, event, oldest))
            view = self._view(event)
            running |= {"results": results, "pairings": view["rounds"], "in_play": view["in_play"]}
        return {"opening": opening, "running": running}

    def _begin(self, kind: str) -> str:
        config = self._admit_players()
        with self._operator(config) as site:
            plan = {"name": "Benchmark", "game": "chess", "format": kind, "terms": TERMS}
            first, others = self._players[:NAMED_AT_ONCE], self._players[NAMED_AT_ONCE:]
            event: str = site.call("create_tournament", **plan, players=first).id
            for name in others:
                site.call("add_entrant", id=event, who=name)
            site.call("start_tournament", id=event)
        return event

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
