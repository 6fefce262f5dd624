"""Leading a player back to their games, or out of them."""

from typing import Literal

import msgspec

from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.messages import Message, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.records import Record
from frivolity.protocol.states import State
from frivolity.protocol.values import Value
from frivolity.site.history import History, PastGame
from frivolity.site.limits import Rate
from frivolity.site.operations import Caller, Who, operation
from frivolity.site.parlors import Parlors
from frivolity.site.people import People
from frivolity.site.tables import AtTable, Tables
from frivolity.site.visitors import Visitors

RESULTS_SHOWN = 10


class DismissResult(Request):
    parlor: str
    game_id: str


class LeaveTable(AtTable):
    how: Literal["resign", "discard", "stand"]


class OwnGames(Message):
    tables: list[Value]
    """Most urgent first."""
    results: list[PastGame]
    """Of games that ended without the caller."""


class MyGames:
    def __init__(
        self, people: People, visitors: Visitors, parlors: Parlors, tables: Tables, history: History
    ) -> None:
        self._people = people
        self._visitors = visitors
        self._parlors = parlors
        self._tables = tables
        self._history = history

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def my_games(self, caller: Caller, request: Request) -> OwnGames:
        visitor, tables, results = self._visitors.of(caller), [], []
        for parlor, answer in (await self._parlors.ask_each(visitor, "frivolity.my_games")).items():
            where = {"parlor": parlor, "game": answer["name"]}
            for table in answer["tables"]:
                others = [each for each in table.pop("players") if each != caller.account]
                if table.get("challenged") and self._people.is_unwanted(others, visitor.blocks):
                    continue
                tables.append({**table, **where, "others": [*map(self._people.named, others)]})
            for each in answer["results"]:
                results.append(self._past_game(caller, each["record"]))
                results[-1].game = answer["name"]
        tables.sort(key=lambda it: (not it["your_turn"], not it["deadline"], it["deadline"]))
        results.sort(key=lambda each: each.end_time, reverse=True)
        return OwnGames(tables, results[:RESULTS_SHOWN])

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def games_at_stake(self, caller: Caller, request: Request) -> int:
        """In how many running games the caller has a seat, which they would lose by signing out."""
        games = await self.my_games(caller, request)
        return sum(each["state"] != State.SETUP for each in games.tables)

    @operation(Who.VISITOR, Rate.REQUEST)
    async def dismiss_result(self, caller: Caller, request: DismissResult) -> None:
        jid = self._parlors.settings(request.parlor).jid
        await self._visitors.of(caller).ask(jid, "frivolity.dismiss_result", request.game_id)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def last_game(self, caller: Caller, request: AtTable) -> PastGame | None:
        """A table's last game, even once it has closed, if the caller may see it."""
        visitor = self._visitors.of(caller)
        answers = await self._parlors.ask_each(visitor, "frivolity.get_last_game", request.table)
        return next((self._past_game(caller, each) for each in answers.values() if each), None)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def leave_table(self, caller: Caller, request: LeaveTable) -> None:
        """To `stand` from a table that is the caller's alone also closes it."""
        visitor = self._visitors.of(caller)
        async with self._tables.at_table(visitor, request.table) as table:
            if request.how != "stand":
                await table.ask(f"frivolity.{request.how}")
                return
            if table.state is not State.SETUP:
                raise Problem("game_has_begun")
            away = (each["jid"] for each in table.latest["table"]["away"])
            people = {jids.bare(jid) for jid in (*table.seats, *away) if not table.is_bot(jid)}
            await table.ask("volity.stand", visitor.jid)
            try:
                if people <= {caller.account}:
                    await table.ask("frivolity.discard")
            except Fault as fault:
                if fault.code != Code.FORBIDDEN:
                    raise

    def _past_game(self, caller: Caller, record: Value) -> PastGame:
        return self._history.past_game(caller, msgspec.convert(record, Record[list[str]]))
