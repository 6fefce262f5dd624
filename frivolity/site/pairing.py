"""Choosing who plays whom among those who wait for the same game at the same pace."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from frivolity.client.questions import ask_bookkeeper
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.listings import TableChange
from frivolity.protocol.messages import Event, Page, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.records import LadderRating
from frivolity.protocol.table_spec import NamedSeat, TableSpec
from frivolity.protocol.values import Value
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm
from frivolity.runtime.services import Service
from frivolity.site.challenges import MOST_LISTED, AtParlor, Challenges
from frivolity.site.connections import Connection
from frivolity.site.operations import Caller, Rate, Who, operation, problem_of
from frivolity.site.parlors import MAY_BE_MADE
from frivolity.site.visitors import Feature
from frivolity.table.table import Terms

ROUND_SECONDS = 2
"""Those who come within this time are paired by rating, not by who was first."""
MOST_IN_A_ROUND = 200
UNRATED = 1500
WAIT = 60
"""Seconds in which those who are paired for a live game must come."""


class Seeker(NamedTuple):
    account: str
    rating: float
    blocks: Collection[str] = ()


class Seek(AtParlor):
    terms: dict[str, Value]
    with_bots: bool = False
    """Whether to wait among the bot members, as they always do."""


class Paired(Event, tag="paired", omit_defaults=True):
    table: str = ""
    problem: Problem | None = None


class _Waiting(NamedTuple):
    caller: Caller
    parlor: str
    terms: Terms
    players: int
    rating: float
    may_be_rated: bool
    with_bots: bool


@dataclass(eq=False)
class Pairing(Feature, Service):
    _challenges: Challenges
    _next_round: Alarm
    _waiting: dict[str, _Waiting] = field(default_factory=dict)
    """By account, longest waiting first."""
    _latest: dict[Connection, Seek] = field(default_factory=dict)
    """A seek that is withdrawn or replaced while its rating is looked up must not then wait."""

    def __post_init__(self) -> None:
        self._parlors.directory.on_table_change.append(self._table_changed)

    def stopService(self) -> None:
        super().stopService()
        self._next_round.cancel()

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def seek(self, caller: Caller, request: Seek) -> int:
        """Answers with how many players the table needs. `Paired` follows."""
        parlor, me, visitor = request.parlor, caller.account, self._visitors.of(caller)
        self._latest[caller.listener] = request
        game = await self._parlors.describe(parlor)
        if not (terms := Terms.parse({**request.terms, "rated": False})):
            raise Problem("choose_a_pace")
        if (players := int(self._parlors.offers()[parlor]["fewest_players"])) < 2:
            raise Problem("game_for_one")
        bookkeeper = self._parlors.settings(parlor).bookkeeper
        try:
            ratings = await ask_bookkeeper(
                visitor, list[LadderRating], bookkeeper, "get_ratings", me
            )
        except (Refusal, Fault):
            ratings = None  # A game with anyone is better than none.
        with_bots = request.with_bots or jids.is_bot_member(me)
        ladder = game["uri"], "bots" if with_bots else "slow" if terms.is_slow else "live"
        rating = next((x.rating for x in ratings or () if (x.ruleset, x.pace) == ladder), UNRATED)
        may_be_rated = bool(bookkeeper and game["lists_moves"]) and not self._people.is_guest(me)
        if self._latest.get(caller.listener) is request:
            earlier = self._waiting.pop(me, None)
            if earlier and earlier.caller.listener is not caller.listener:
                earlier.caller.listener.send(Paired(problem=Problem("seeking_elsewhere")))
            self._waiting[me] = _Waiting(
                caller, parlor, terms, players, rating, may_be_rated, with_bots
            )
            if not self._next_round.is_set:
                self._next_round.set(ROUND_SECONDS, self._pair)
        return players

    @operation(Who.VISITOR, Rate.REQUEST)
    def stop_seeking(self, caller: Caller, request: Request) -> None:
        self.withdraw(caller.listener)

    @operation(Who.VISITOR, Rate.REQUEST)
    def sought(self, caller: Caller, request: AtParlor) -> Page[dict[str, Value]]:
        """The terms that people are waiting for."""
        wanted = request.parlor, jids.is_bot_member(caller.account)
        pools = (terms for parlor, terms, bots in self._pools() if (parlor, bots) == wanted)
        return Page([terms.dump() for terms in islice(pools, MOST_LISTED)])

    def withdraw(self, connection: Connection) -> None:
        self._latest.pop(connection, None)
        waiting = self._waiting.get(connection.account)
        if waiting and waiting.caller.connection is connection:
            del self._waiting[connection.account]

    def _table_changed(self, parlor: str, change: TableChange) -> None:
        players = (each.account for each in change.seats if change.started and each.seat)
        if seeks := [self._waiting[each] for each in players if each in self._waiting]:
            scheduling.start(
                "end of seeks", self._end_if_live(seeks, parlor, change.table), Problem
            )

    async def _end_if_live(self, seeks: list[_Waiting], parlor: str, table_id: str) -> None:
        table = await self._parlors.table(self._parlors.client, table_id, parlor)
        for each in seeks if table and not table["slow"] else ():
            if self._waiting.get(each.caller.account) is each:
                self.withdraw(each.caller.listener)
                each.caller.listener.send(Paired(problem=Problem("playing_elsewhere")))

    def _pools(self) -> dict[tuple[str, Terms, bool], list[_Waiting]]:
        pools = defaultdict(list)
        for each in self._waiting.values():
            pools[each.parlor, each.terms, each.with_bots].append(each)
        return pools

    def _pair(self) -> None:
        for pool in self._pools().values():
            seekers = [
                Seeker(each.caller.account, each.rating, self._visitors.of(each.caller).blocks)
                for each in pool[:MOST_IN_A_ROUND]
            ]
            for group in groups(seekers, pool[0].players):
                seeks = [self._waiting.pop(each.account) for each in group]
                scheduling.start("paired table", self._seat(seeks))
        if self._waiting:
            self._next_round.set(ROUND_SECONDS, self._pair)

    async def _seat(self, seeks: list[_Waiting]) -> None:
        """The table counts against the first of them whose limits have room for it."""
        first, seats = seeks[0], [NamedSeat(each.caller.account, agreed=True) for each in seeks]
        terms = first.terms.dump() | ({"rated": True} if all(x.may_be_rated for x in seeks) else {})
        spec = TableSpec.fresh(
            "pairing", seats=seats, is_by_lot=True, terms=terms, options={}, start_within=WAIT
        )
        for payer in seeks:
            try:
                news = Paired(await self._challenges.open_table(payer.caller, first.parlor, spec))
            except Problem as problem:
                news = Paired(problem=problem)
            except (Refusal, Fault) as error:
                news = Paired(problem=problem_of(error))
            if not news.problem or news.problem.code in MAY_BE_MADE:
                break
        for each in seeks:
            each.caller.listener.send(news)


def groups(waiting: Iterable[Seeker], size: int) -> list[list[Seeker]]:
    """Whoever has waited longest, which is the order given, gets those nearest in rating."""
    left, found = list(waiting), []
    while len(left) >= size:
        group = [first := left.pop(0)]
        for other in sorted(left, key=lambda each: abs(each.rating - first.rating)):
            if len(group) < size and all(_may_meet(other, each) for each in group):
                group.append(other)
        if len(group) == size:
            found.append(group)
            left = [each for each in left if each not in group]
    return found


def _may_meet(one: Seeker, other: Seeker) -> bool:
    return one.account not in other.blocks and other.account not in one.blocks
