"""Choosing who plays whom among those who wait for the same game at the same pace."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from frivolity.client.questions import ask_bookkeeper
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.listings import TableChange
from frivolity.protocol.messages import Event, Message, Page, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.records import LadderRating
from frivolity.protocol.table_spec import NamedSeat, TableSpec
from frivolity.protocol.values import Value
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm
from frivolity.runtime.services import Service
from frivolity.site.challenges import MOST_LISTED, AtParlor, Challenges
from frivolity.site.connections import Connection
from frivolity.site.operations import Address, Caller, Rate, Who, operation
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


class OpenSeek(Message):
    """All that the leading host needs to pair someone, wherever they wait."""

    id: str
    since: float
    account: str
    address: Address
    parlor: str
    terms: dict[str, int | bool]
    players: int
    rating: float
    may_be_rated: bool
    with_bots: bool

    @property
    def pool(self) -> tuple[str, bool, frozenset[object]]:
        return self.parlor, self.with_bots, frozenset(self.terms.items())


@dataclass(eq=False)
class Pairing(Feature, Service):
    _challenges: Challenges
    _next_round: Alarm
    _waiting: dict[str, tuple[OpenSeek, Connection]] = field(default_factory=dict)
    """This host's, by account."""
    _taken: dict[str, tuple[str, Connection]] = field(default_factory=dict)
    """By their ids, those for which a table is being made, each with the host that makes it."""
    _paired: set[str] = field(default_factory=set)
    """The ids of seeks that their hosts may be slow to take away."""
    _latest: dict[Connection, Seek] = field(default_factory=dict)
    """A seek that is withdrawn or replaced while its rating is looked up must not then wait."""

    def __post_init__(self) -> None:
        self._parlors.directory.on_table_change.append(self._table_changed)
        self._peers = peers = self._people.store.peers
        self._shared = peers.replica("seeks", OpenSeek)
        self._shared.on_change.append(self._changed_elsewhere)
        peers.on_move.append(self._hosts_changed)
        self._take_everywhere = peers.everywhere("seeks taken", self._take)
        self._answer_everywhere = peers.everywhere("seeks answered", self._answer)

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
            if (earlier := self._drop(me)) and earlier is not caller.listener:
                earlier.send(Paired(problem=Problem("seeking_elsewhere")))
            who = secrets.token_hex(8), self._people.now, me, caller.address
            seek = OpenSeek(*who, parlor, terms.dump(), players, rating, may_be_rated, with_bots)
            self._waiting[me] = seek, caller.listener
            self._shared.put(me, seek)
            self._pair_soon()
        return players

    @operation(Who.VISITOR, Rate.REQUEST)
    def stop_seeking(self, caller: Caller, request: Request) -> None:
        self.withdraw(caller.listener)

    @operation(Who.VISITOR, Rate.REQUEST)
    def sought(self, caller: Caller, request: AtParlor) -> Page[dict[str, Value]]:
        """The terms that people are waiting for."""
        wanted = request.parlor, jids.is_bot_member(caller.account)
        pools = (seeks for pool, seeks in self._pools().items() if pool[:2] == wanted)
        return Page([dict(seeks[0].terms) for seeks in islice(pools, MOST_LISTED)])

    def withdraw(self, connection: Connection) -> None:
        self._latest.pop(connection, None)
        if (waiting := self._waiting.get(connection.account)) and waiting[1] is connection:
            self._drop(connection.account)

    def _drop(self, account: str) -> Connection | None:
        self._shared.put(account, None)
        return self._waiting.pop(account, (None, None))[1]

    def _end(self, seek: OpenSeek, code: str) -> None:
        if (waiting := self._waiting.get(seek.account)) and waiting[0] is seek:
            self.withdraw(waiting[1])
            waiting[1].send(Paired(problem=Problem(code)))

    def _table_changed(self, parlor: str, change: TableChange) -> None:
        players = (each.account for each in change.seats if change.started and each.seat)
        if seeks := [self._waiting[each][0] for each in players if each in self._waiting]:
            scheduling.start(
                "end of seeks", self._end_if_live(seeks, parlor, change.table), Problem
            )

    async def _end_if_live(self, seeks: list[OpenSeek], parlor: str, table_id: str) -> None:
        table = await self._parlors.table(self._parlors.client, table_id, parlor)
        for each in seeks if table and not table["slow"] else ():
            self._end(each, "playing_elsewhere")

    def _changed_elsewhere(self, account: str) -> None:
        for other in self._shared.elsewhere(account).values():
            if (own := self._waiting.get(account)) and own[0].since < other.since:
                self._end(own[0], "seeking_elsewhere")
        self._pair_soon()

    def _hosts_changed(self) -> None:
        """A host that comes back may not have heard that its seeks were paired."""
        self._paired &= {each.id for each in self._all()}
        hosts = {self._peers.me, *self._peers.heard}
        lost = [seek_id for seek_id, (host, _) in self._taken.items() if host not in hosts]
        self._answer(lost, "", Problem("game_out_of_reach").dump())
        self._pair_soon()

    def _take(self, host: str, ids: dict[str, str]) -> None:
        """`ids` are by account."""
        for account, seek_id in ids.items():
            if (waiting := self._waiting.get(account)) and waiting[0].id == seek_id:
                self._taken[seek_id] = host, waiting[1]
                self._drop(account)

    def _answer(self, ids: list[str], table_id: str, problem: str) -> None:
        for seek_id in self._taken.keys() & ids:
            news = Paired(table_id, Problem.load(problem) if problem else None)
            self._taken.pop(seek_id)[1].send(news)

    # On the leading host.

    def _all(self) -> list[OpenSeek]:
        """Longest waiting first."""
        others = (each for seeks in self._shared.others.values() for each in seeks.values())
        seeks = sorted([*(it for it, _ in self._waiting.values()), *others], key=lambda x: x.since)
        return list({each.account: each for each in seeks}.values())

    def _pools(self) -> dict[tuple[str, bool, frozenset[object]], list[OpenSeek]]:
        pools = defaultdict(list)
        for each in self._all():
            if each.id not in self._paired:
                pools[each.pool].append(each)
        return pools

    def _pair_soon(self) -> None:
        is_wanted = self._peers.is_leading and (self._waiting or any(self._shared.others.values()))
        if is_wanted and self.running and not self._next_round.is_set:
            self._next_round.set(ROUND_SECONDS, self._pair)

    def _pair(self) -> None:
        self._paired &= {each.id for each in self._all()}
        for pool in self._pools().values():
            by_account = {each.account: each for each in pool[:MOST_IN_A_ROUND]}
            seekers = [
                Seeker(each.account, each.rating, self._people.blocks_of(each.account))
                for each in by_account.values()
            ]
            for group in groups(seekers, pool[0].players):
                seeks = [by_account[each.account] for each in group]
                self._paired.update(each.id for each in seeks)
                self._take_everywhere(self._peers.me, {each.account: each.id for each in seeks})
                scheduling.start("paired table", self._seat(seeks))
        self._pair_soon()

    async def _seat(self, seeks: list[OpenSeek]) -> None:
        """The table counts against the first of them whose limits have room for it."""
        first, seats = seeks[0], [NamedSeat(each.account, agreed=True) for each in seeks]
        terms = first.terms | ({"rated": True} if all(x.may_be_rated for x in seeks) else {})
        spec = TableSpec.fresh(
            "pairing", seats=seats, is_by_lot=True, terms=terms, options={}, start_within=WAIT
        )
        for payer in (Caller(each.account, each.address) for each in seeks):
            try:
                news = Paired(await self._challenges.open_table(payer, first.parlor, spec))
            except Problem as problem:
                news = Paired(problem=problem)
            except Fault as fault:
                news = Paired(problem=fault.problem)
            except Refusal:
                news = Paired(problem=Problem("game_out_of_reach"))
            if not news.problem or news.problem.code in MAY_BE_MADE:
                break
        ids = [each.id for each in seeks]
        self._answer_everywhere(ids, news.table, news.problem.dump() if news.problem else "")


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
