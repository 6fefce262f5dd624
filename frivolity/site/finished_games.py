"""What a finished game's page shows beside its record: rating changes, and the last words."""

from dataclasses import dataclass
from itertools import chain

from frivolity.client.questions import ask_bookkeeper
from frivolity.protocol.messages import Message, Page, Request
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import Named
from frivolity.site.table_session import AtTable
from frivolity.site.visitors import Feature

Changes = dict[str, tuple[int, int]]


class OfGame(Request):
    parlor: str
    game_id: str


class StoredLine(Message):
    jid: str
    words: str


class Line(Message):
    speaker: Named
    words: str


@dataclass(eq=False)
class FinishedGames(Feature):
    @operation(Who.VISITOR, Rate.LOOKUP, reads=True)
    async def rating_changes(self, caller: Caller, request: OfGame) -> Changes:
        """By seat, the rating before the game and after it. Empty until the game is rated."""
        game, me = await self._parlors.describe(request.parlor), self._visitors.of(caller)
        self._people.topics.watch(caller.connection, "results", game["uri"])
        bookkeeper = self._parlors.settings(request.parlor).bookkeeper
        question = "get_rating_changes", request.parlor, request.game_id
        return await ask_bookkeeper(me, Changes, bookkeeper, *question) or {}

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def last_chat(self, caller: Caller, request: AtTable) -> Page[Line]:
        """Of a table that has closed, if the caller played its last game."""
        me, question = self._visitors.of(caller), ("frivolity.get_last_chat", request.table)
        answers, is_complete = await self._parlors.ask_each(me, list[StoredLine], *question)
        heard = (each for each in chain(*answers.values()) if me.hears(each.jid))
        lines = [Line(self._people.named(each.jid), each.words) for each in heard]
        return Page(lines, is_complete=is_complete)
