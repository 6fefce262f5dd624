"""Leading a player back to their games, or out of them."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal

import msgspec

from frivolity.client.questions import ask_for
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.listings import AccountGames, HeldSeat, TableChange
from frivolity.protocol.messages import Page, Paged, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.records import Record
from frivolity.protocol.states import State
from frivolity.protocol.values import Value
from frivolity.site.challenges import Challenges, ShownChallenge
from frivolity.site.history import History, PastGame
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import Named
from frivolity.site.table_session import AtTable
from frivolity.site.tables import Tables
from frivolity.site.visitors import Feature

GAMES_SHOWN = 25
RESULTS_SHOWN = 10
GAMES_PER_LOOKUP = 200
"""Reaching a page takes reading all those before it."""

_GAMES_OF = "frivolity.get_games_of"


class DismissResult(Request):
    parlor: str
    game_id: str


class LeaveTable(AtTable):
    how: Literal["resign", "discard", "stand"]


class OwnGame(HeldSeat, kw_only=True):
    parlor: str
    game: str
    others: list[Named]


class OwnGames(Page[OwnGame], kw_only=True):
    results: list[PastGame]
    """Of games that ended without the caller."""
    challenges: list[ShownChallenge]
    """Those that are open, and those whose end the caller has not dismissed."""


@dataclass(eq=False)
class MyGames(Feature):
    _tables: Tables
    _history: History
    _challenges: Challenges

    def __post_init__(self) -> None:
        self._parlors.directory.on_table_change.append(self._table_changed)
        self._parlors.directory.on_gap.append(lambda parlor: self._people.topics.changed("games"))

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def my_games(self, caller: Caller, request: Paged) -> OwnGames:
        """Those that wait for the caller come first, and each kind by its deadline."""
        self._people.topics.watch(caller.connection, "games")
        answers, is_complete = await self._first_pages(caller)
        end, total = request.after + GAMES_SHOWN, sum(each.total for each in answers.values())
        self._limits.charge(
            Rate.LOOKUP, caller.address, min(request.after, total) / GAMES_PER_LOOKUP
        )
        blocks, found = self._visitors.of(caller).blocks, []
        for parlor, answer in answers.items():
            wanted: dict[str, HeldSeat] = {}
            try:
                async for seat in self._seats_at(parlor, caller.account, answer):
                    seat.players = [each for each in seat.players if each != caller.account]
                    if seat.challenged and self._people.is_unwanted(seat.players, blocks):
                        total -= 1
                    elif wanted.setdefault(seat.id, seat) and len(wanted) > end:
                        break
            except (Refusal, Fault):
                is_complete = False
            found += [(seat, parlor) for seat in wanted.values()]
        found.sort(key=lambda it: (not it[0].your_turn, not it[0].deadline, it[0].deadline))
        named = self._people.named
        games = [
            OwnGame(
                *msgspec.structs.astuple(it),
                parlor=at,
                game=answers[at].name,
                others=[*map(named, it.players)],
            )
            for it, at in found[request.after : end]
        ]
        unseen = (each for answer in answers.values() for each in answer.results)
        results = [self._past_game(caller, each.record) for each in unseen if not request.after]
        results.sort(key=lambda each: each.end_time, reverse=True)
        following = end if len(found) > end else None
        challenges = [
            self._challenges.shown(parlor, each)
            for parlor, answer in answers.items()
            for each in answer.challenges
            if not request.after and self._challenges.is_wanted(each, caller.account)
        ]
        return OwnGames(
            games,
            following,
            total,
            is_complete,
            results=results[:RESULTS_SHOWN],
            challenges=challenges,
        )

    @operation(Who.VISITOR, Rate.LOOKUP, reads=True)
    async def games_at_stake(self, caller: Caller, request: Request) -> int | None:
        """In how many running games the caller has a seat, or `None` if that cannot be told."""
        answers, is_complete = await self._first_pages(caller)
        return sum(each.begun for each in answers.values()) if is_complete else None

    @operation(Who.VISITOR, Rate.REQUEST)
    async def dismiss_result(self, caller: Caller, request: DismissResult) -> None:
        jid = self._parlors.settings(request.parlor).jid
        await self._visitors.of(caller).ask(jid, "frivolity.dismiss_result", request.game_id)
        self._people.games_changed_everywhere(caller.account)

    @operation(Who.VISITOR, Rate.LOOKUP, reads=True)
    async def last_game(self, caller: Caller, request: AtTable) -> PastGame | None:
        """A table's last game, even once it has closed, if the caller may see it."""
        question = dict[str, Value], "frivolity.get_last_game", request.table
        answers, is_complete = await self._parlors.ask_each(self._visitors.of(caller), *question)
        record = next(filter(None, answers.values()), None)
        if not (record or is_complete):
            raise Problem("table_out_of_reach")
        return self._past_game(caller, record) if record else None

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def leave_table(self, caller: Caller, request: LeaveTable) -> None:
        """To `stand` from a table that is the caller's alone also closes it."""
        visitor = self._visitors.of(caller)
        async with self._tables.at_table(visitor, request.table) as table:
            if request.how != "stand":
                await table.ask(f"frivolity.{request.how}")
                return
            assert table.view
            if table.view.state is not State.SETUP:
                raise Problem("game_has_begun")
            people = {jids.bare(it.jid) for it in table.view.people if it.seat and not it.is_bot}
            await table.ask("volity.stand", visitor.jid)
            try:
                if people <= {caller.account}:
                    await table.ask("frivolity.discard")
            except Fault as fault:
                if fault.code != Code.FORBIDDEN:
                    raise

    async def _first_pages(self, caller: Caller) -> tuple[dict[str, AccountGames], bool]:
        parlors = self._parlors
        return await parlors.ask_each(parlors.client, AccountGames, _GAMES_OF, caller.account)

    async def _seats_at(
        self, parlor: str, account: str, page: AccountGames
    ) -> AsyncIterator[HeldSeat]:
        """From its first page on."""
        client, jid, start = self._parlors.client, self._parlors.jid_of(parlor), 0
        while page.tables:
            for seat in page.tables:
                yield seat
            if (start := start + len(page.tables)) >= page.total:
                return
            page = await ask_for(client, AccountGames, jid, _GAMES_OF, account, start)

    def _table_changed(self, parlor: str, change: TableChange) -> None:
        for seat in change.seats:
            self._people.games_changed(seat.account)

    def _past_game(self, caller: Caller, record: Value) -> PastGame:
        return self._history.past_game(caller, msgspec.convert(record, Record[list[str]]))
