"""The benchmark of many rated games that end at once."""

import time
from contextlib import ExitStack, closing

from frivolity.bench.bystanders import TERMS, BystandersRun, until
from frivolity.protocol import jids
from frivolity.protocol.values import Value
from frivolity.store.tables import Store

LEAD_SECONDS = 1
"""In which the bystanders' game gets under way."""


class EndingsRun(BystandersRun):
    move_seconds = 0.005

    def measure(self) -> dict[str, Value]:
        """From the resignations until the bookkeeper has rated every game."""
        config, players = self._admit_players(), iter(self._players)
        parlor = jids.bare(config.parlors[0].jid)
        tables = {one: self._open(one, other) for one, other in zip(players, players, strict=True)}
        with ExitStack() as stack:
            store = stack.enter_context(closing(Store.read_only(config.state_dir)))
            losers = {name: stack.enter_context(closing(self._connect())) for name in tables}
            with self._measured() as figures:
                time.sleep(LEAD_SECONDS)
                began = time.monotonic()
                for name, connection in losers.items():
                    self._send(connection, name, "POST", f"{tables[name]}/resign")
                for connection in losers.values():
                    self._answer(connection)
                figures["ended_s"] = round(time.monotonic() - began, 2)
                until(lambda: not store.undelivered(parlor))
                figures["recorded_s"] = round(time.monotonic() - began, 2)
            records = (each.record for each in store.finished_games(2 * len(tables)))
            rated = sum(bool(it["terms"].get("rated") and it["finished"]) for it in records)
        return {"rated_games": rated} | figures

    def _open(self, one: str, other: str) -> str:
        """A game counts once each player has moved."""
        challenge = {"game": "chess", "opponents": [other], "terms": TERMS | {"rated": True}}
        table: str = "/tables/" + self._ask(one, "POST", "/challenges", **challenge)["table"]
        self._ask(other, "POST", f"{table}/accept")
        yet_to_move = {one, other}
        while yet_to_move:
            for name in sorted(yet_to_move):
                view = self._ask(name, "GET", table)
                if moves := view["moves"]["expected"]:
                    self._ask(name, "POST", f"{table}/moves", move=moves[0], after=view["number"])
                    yet_to_move.remove(name)
        return table
