"""Ladders and recent games, for anyone. Volity has no calls for these."""

from frivolity.bookkeeper.base import BookkeeperBase
from frivolity.protocol.calls import rpc
from frivolity.protocol.values import Value, page

LADDERS = 10
RUNGS = 25
RECENT_GAMES = 30

_SUMMARY = ("game_id", "game_uri", "parlor", "seats", "winners", "finished", "end_time")


class Results(BookkeeperBase):
    @rpc("frivolity.get_ladders")
    def get_ladders(self, caller: str, ruleset: str) -> list[Value]:
        return page(
            {"uri": uri, "entries": page(self.records.ladder(uri, RUNGS))}
            for uri in self.records.ladders(ruleset, LADDERS)
        )

    @rpc("frivolity.get_recent_games")
    def get_recent_games(self, caller: str, ruleset: str = "") -> list[Value]:
        records = self.records.search(ruleset=ruleset, most=RECENT_GAMES)
        return page([{name: record.get(name, "") for name in _SUMMARY} for record in records])
