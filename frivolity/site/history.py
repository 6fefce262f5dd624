"""Ladders, ratings, past games and replays, with names in place of addresses."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from frivolity.client.questions import ask_bookkeeper, ask_for, ask_for_record
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.listings import ReplayPage
from frivolity.protocol.messages import Message, Page, Paged, Request
from frivolity.protocol.problems.refusals import with_words
from frivolity.protocol.records import Ladder, LadderRating, Pace, Record, Rung
from frivolity.protocol.values import GAMES_IN_A_PAGE, Value
from frivolity.runtime.scheduling import Loop
from frivolity.runtime.sharing import SharedAnswers
from frivolity.site import names
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import Named
from frivolity.site.site_client import SiteClient
from frivolity.site.visitors import Feature
from frivolity.xmpp.entity import Entity

RECENT_SHOWN = 10
MOST_SEARCHED = 100
RUNGS_PER_LOOKUP = 10_000
"""Reaching a rank takes reading all those above it."""
FRESH_SECONDS = 2
RENEW_SECONDS = 30
ANY_GAME = ""

T = TypeVar("T")
Records = list[Record[list[str]]]


class Team(Message):
    name: str
    people: list[Named]
    is_guest: bool
    is_mine: bool


class PastGame(Record[Team], kw_only=True):
    game: str
    has_replay: bool


class PlayersRating(LadderRating):
    parlor: str
    game: str


class Replay(Message):
    record: PastGame
    game: dict[str, Value]
    steps: list[Value]
    total: int = 0


class LadderQuery(Paged):
    parlor: str
    pace: Pace
    search: str = ""
    """Gives those whose names begin so."""


class OfPlayer(Paged):
    account: str


class HistoryQuery(Request):
    account: str
    ruleset: str
    pace: Pace


class OfParlor(Request):
    parlor: str = ""


class RatedGamesQuery(Paged):
    search: str = ""
    """A player's whole name, or their address."""


class ReplayQuery(Paged):
    parlor: str
    game_id: str
    seat: str = ""


@dataclass(eq=False)
class History(Feature, Loop):
    """An answer is `None` where there is no bookkeeper, or it lacks our extensions."""

    _bookkeeper: str
    _client: SiteClient

    def __post_init__(self) -> None:
        clock = self._client.network.clock
        Loop.__init__(self, "results watch", clock, self._watch, Fault, Refusal)
        self._client.on_results = self._people.store.peers.everywhere("results", self._changed)
        self._shared = SharedAnswers(clock, FRESH_SECONDS)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def ladder(self, caller: Caller, request: LadderQuery) -> Page[Rung[Named]] | None:
        game, me = await self._parlors.describe(request.parlor), self._visitors.of(caller)
        bookkeeper = self._parlors.settings(request.parlor).bookkeeper
        self._people.topics.watch(caller.connection, "results", game["uri"])
        question = Ladder, bookkeeper, "get_ladder", game["uri"], request.pace
        if search := request.search.strip():
            accounts = [each.account for each in await self._people.search(search, MOST_SEARCHED)]
            found = await ask_bookkeeper(me, *question, accounts)
        elif request.after:
            found = await ask_bookkeeper(me, *question, request.after)
        else:
            found = await self._shared.get(
                question, lambda: ask_bookkeeper(self._client, *question)
            )
        if not found:
            return None
        reached = found.entries[-1].rank if found.entries else 0
        self._limits.charge(Rate.LOOKUP, caller.address, reached / RUNGS_PER_LOOKUP)
        named = self._people.named
        rungs = [_extend(Rung, each, player=named(each.player)) for each in found.entries]
        return Page(rungs, reached if 0 < reached < found.size and not search else None, found.size)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def ratings(self, caller: Caller, request: OfPlayer) -> Page[PlayersRating]:
        """One's own are given for games that are no longer offered too."""
        self._people.topics.watch(caller.connection, "results", request.account)
        found = await self._ask(caller, list[LadderRating], "get_ratings", request.account)
        firsts = (next(iter(group.items())) for group in self._parlors.groups())
        offers = *self._parlors.last_offers().items(), *firsts
        games = {it["ruleset"]["uri"]: (jid, it) for jid, it in offers if it["visible"]}
        listed = []
        for each in found or ():
            parlor, offer = games.get(each.ruleset, ("", None))
            if offer or request.account == caller.account:
                game = offer["ruleset"]["name"] if offer else each.ruleset
                listed.append(_extend(PlayersRating, each, parlor=parlor, game=game))
        return Page(listed)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def rating_history(
        self, caller: Caller, request: HistoryQuery
    ) -> Page[tuple[float, int, int]]:
        """Each point is a time, the rating and its deviation."""
        question = "get_rating_history", request.account, request.ruleset, request.pace
        return Page(await self._ask(caller, list[tuple[float, int, int]], *question) or [])

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def games_of(self, caller: Caller, request: OfPlayer) -> Page[PastGame] | None:
        self._people.topics.watch(caller.connection, "results", request.account)
        question = Records, "get_games", request.account
        if (found := await self._ask(caller, *question, request.after)) is None:
            return None
        following = int(found[-1].id) if found else None
        # A short page is the last, unless long records have filled its stanza.
        if 0 < len(found) < GAMES_IN_A_PAGE and not await self._ask(caller, *question, following):
            following = None
        shown = found if request.account == caller.account else self._public(found)
        kept = await self._with_replays(self._visitors.of(caller), shown)
        return Page([self.past_game(caller, each, each in kept) for each in shown], following)

    @operation(Who.VISITOR, Rate.REQUEST)
    async def recent_games(self, caller: Caller, request: OfParlor) -> Page[PastGame] | None:
        parlors, bookkeeper, uri = self._parlors, self._bookkeeper, ANY_GAME
        if parlor := request.parlor:
            uri = (await parlors.describe(parlor))["uri"]
            bookkeeper = parlors.settings(parlor).bookkeeper

        async def look_up() -> tuple[Records | None, Records]:
            found = await ask_bookkeeper(self._client, Records, bookkeeper, "get_recent_games", uri)
            if found is None:
                return None, []
            group = parlors.group_of(parlor)
            shown = [it for it in found if it.parlor in group] if parlor else self._public(found)
            del shown[RECENT_SHOWN:]
            return shown, await self._with_replays(self._client, shown)

        self._people.topics.watch(caller.connection, "results", uri)
        shown, kept = await self._shared.get(parlor, look_up)
        games = [self.past_game(caller, each, each in kept) for each in shown or ()]
        return None if shown is None else Page(games)

    @operation(Who.MODERATOR, Rate.LOOKUP)
    async def rated_games(self, caller: Caller, request: RatedGamesQuery) -> Page[PastGame] | None:
        """Those of hidden tables and parlors too."""
        if not self._bookkeeper:
            return None
        self._people.topics.watch(caller.connection, "results", ANY_GAME)
        person = await self._people.find(request.search) if request.search else None
        if request.search and not person:
            return Page([])
        question = "admin.list_rated_games", person.account if person else "", request.after
        found = await ask_for(self._client, Records, self._bookkeeper, *question)
        following = int(found[-1].id) if found else None
        if 0 < len(found) < GAMES_IN_A_PAGE:
            rest = await ask_for(self._client, Records, self._bookkeeper, *question[:2], following)
            following = following if rest else None
        kept = await self._with_replays(self._visitors.of(caller), found)
        return Page([self.past_game(caller, each, each in kept) for each in found], following)

    @operation(Who.VISITOR, Rate.REPLAY, reads=True)
    async def replay(self, caller: Caller, request: ReplayQuery) -> Replay:
        game = await self._parlors.describe(request.parlor)
        jid, me = self._parlors.settings(request.parlor).jid, self._visitors.of(caller)
        question = "frivolity.get_replay", request.game_id, request.seat, request.after
        page = await ask_for(me, ReplayPage, jid, *question, timeout=30)
        record = self.past_game(caller, page["record"])
        if not request.after:
            record = msgspec.structs.replace(record, void=await self._is_void(record))
        words = caller.words.of_game(self._parlors.folder_at(request.parlor))
        return Replay(record, with_words(game, words), page["steps"], page.get("total", 0))

    def past_game(
        self, caller: Caller, record: Record[list[str]], has_replay: bool = True
    ) -> PastGame:
        people, offer = self._people, self._parlors.last_offers().get(record.parlor)
        distinct = names.told_apart(
            {seat: " & ".join(map(people.name, holders)) for seat, holders in record.seats.items()}
        )
        seats = {
            seat: Team(
                distinct[seat],
                list(map(people.named, holders)),
                any(map(people.is_guest, holders)),
                caller.account in holders,
            )
            for seat, holders in record.seats.items()
        }
        game = offer["ruleset"]["name"] if offer else record.game_uri.partition("?")[0]
        return _extend(PastGame, record, seats=seats, game=game, has_replay=has_replay)

    async def _is_void(self, game: PastGame) -> bool:
        """A replay is shown even while its bookkeeper is out of reach."""
        bookkeeper = self._parlors.settings(game.parlor).bookkeeper
        with suppress(Fault, Refusal):
            question = "is_void", game.parlor, game.game_id
            return bool(await ask_bookkeeper(self._client, bool, bookkeeper, *question))
        return False

    def _public(self, records: Records) -> Records:
        offers = self._parlors.last_offers()
        return [it for it in records if it.parlor in offers and offers[it.parlor]["visible"]]

    async def _with_replays(self, asker: Entity, records: Records) -> Records:
        ours = [each for each in records if each.game_id and each.parlor in self._parlors.offers()]
        # A record outlasts its journal, and the oldest journals go first. Most often all are there.
        kept, gone, probe = 0, len(ours), len(ours) - 1
        while kept < gone:
            if await self._has_replay(asker, ours[probe]):
                kept = probe + 1
            else:
                gone = probe
            probe = (kept + gone) // 2
        return ours[:kept]

    async def _has_replay(self, asker: Entity, record: Record[list[str]]) -> bool:
        parlor = self._parlors.jid_of(record.parlor)
        try:
            await ask_for_record(asker, parlor, record.game_id)
        except Fault as fault:
            return fault.code != Code.ARGUMENT_VALUE
        return True

    async def _ask(self, caller: Caller, kind: type[T], method: str, *args: Value) -> T | None:
        """As the caller, who alone is told of their hidden games."""
        me = self._visitors.of(caller)
        return await ask_bookkeeper(me, kind, self._bookkeeper, method, *args)

    async def _watch(self) -> float | None:
        """A bookkeeper that was not telling us of changes may have made any."""
        if not self._bookkeeper:
            return None
        was_watching = False
        try:
            was_watching = await self._client.ask(self._bookkeeper, "admin.watch_results")
        finally:
            if not was_watching:
                self._changed([])
        return RENEW_SECONDS

    def _changed(self, keys: list[str]) -> None:
        self._shared.forget()
        self._people.topics.changed("results", *(keys and [ANY_GAME, *keys]))
        self._people.topics.changed("services")


def _extend(kind: type[T], message: Message, **more: object) -> T:
    return kind(**msgspec.structs.asdict(message) | more)
