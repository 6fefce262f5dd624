"""Ladders, ratings and past games, for anyone. Volity has no calls for these."""

from collections.abc import Collection, Iterable
from typing import Literal

from frivolity.bookkeeper.base import BookkeeperBase
from frivolity.bookkeeper.rating import NEWCOMER
from frivolity.bookkeeper.record import account_of
from frivolity.config.parlor import ParlorSettings
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import GAMES_IN_A_PAGE, Value, page
from frivolity.store.ratings import Rating
from frivolity.store.records import Record, Records, base_uri, players_in

RUNGS = 25
RUNGS_PER_WORK = 1000
MAX_PLAYERS = 100
HISTORY_POINTS = 250

Pace = Literal["live", "slow", "open", "bots"]

_SUMMARY = ("game_id", "game_uri", "parlor", "seats", "winners", "finished", "end_time")
_IF_PRESENT = ("id", "terms", "forfeits", "aborted", "hidden", "teams", "rated", "void", "origin")


class Results(BookkeeperBase):
    @rpc("frivolity.get_ladders")
    async def get_ladders(self, caller: str, ruleset: str) -> list[Value]:
        banned = self._guests_and_bans.banned()
        return await self.read(lambda records: page(ladders_of(records, ruleset, RUNGS, banned)))

    @rpc("frivolity.get_ladder")
    async def get_ladder(
        self, caller: str, ruleset: str, pace: Pace, which: int | list[str] = 0
    ) -> dict[str, Value]:
        """`which` is how many rungs to skip, or whose to give."""
        if not (which >= 0 if isinstance(which, int) else len(which) <= MAX_PLAYERS):
            raise Fault.of("ladder_query", most=MAX_PLAYERS)
        banned = self._guests_and_bans.banned()
        found = await self.read(lambda records: ladder_page(records, ruleset, pace, which, banned))
        # Reaching a rank takes reading all those above it.
        depth = found["entries"][-1]["rank"] if found["entries"] else 0
        self.charge(caller, depth / RUNGS_PER_WORK)
        return found

    @rpc("frivolity.get_ratings")
    async def get_ratings(self, caller: str, player: str) -> list[Value]:
        return await self.read(lambda records: ratings_of(records, player))

    @rpc("frivolity.get_rating_history")
    async def get_history(self, caller: str, player: str, ruleset: str, pace: Pace) -> list[Value]:
        return await self.read(lambda records: history_of(records, player, caller, ruleset, pace))

    @rpc("frivolity.get_games")
    async def get_games(self, caller: str, player: str, before: int = 0) -> list[Value]:
        hidden = self._parlors_hidden_from(caller)
        return await self.read(lambda records: games_of(records, player, caller, before, hidden))

    @rpc("frivolity.get_recent_games")
    async def get_recent_games(self, caller: str, ruleset: str = "") -> list[Value]:
        hidden = self._parlors_hidden_from(caller)
        return await self.read(
            lambda records: _summaries(
                records,
                records.search(
                    ruleset=ruleset, most=GAMES_IN_A_PAGE, only_public=True, hidden_parlors=hidden
                ),
            )
        )

    @rpc("frivolity.is_void")
    async def is_void(self, caller: str, parlor: str, game_id: str) -> bool:
        found = await self.read(lambda records: records.find(account_of(parlor), game_id))
        return bool(found and found.get("void"))

    @rpc("admin.list_rated_games")
    async def list_rated_games(self, caller: str, player: str = "", before: int = 0) -> list[Value]:
        account = player and account_of(player)
        return await self.read(
            lambda records: _summaries(
                records,
                records.search(
                    player=account, only_rated=True, before=before, most=GAMES_IN_A_PAGE
                ),
            )
        )

    @rpc("frivolity.get_rating_changes")
    async def get_rating_changes(self, caller: str, parlor: str, game_id: str) -> dict[str, Value]:
        """Empty until the game has been rated. Those of a hidden game are for its players."""
        is_hidden = parlor in self._parlors_hidden_from(caller)

        def read(records: Records) -> dict[str, Value]:
            if not (record := records.find(parlor, game_id)):
                return {}
            is_public = not (is_hidden or record.get("hidden"))
            may_see = is_public or account_of(caller) in players_in(record)
            return _rating_changes(records, record) if may_see else {}

        return await self.read(read)

    def _parlors_hidden_from(self, caller: str) -> list[str]:
        """The site shows a hidden parlor's games only on that parlor's own page."""
        if caller == self._guests_and_bans.site:
            return []
        ours = self.supervisor.accounts.items()
        unlisted = (jid for jid, it in ours if isinstance(it, ParlorSettings) and not it.visible)
        return [*unlisted, *self.settings.hidden_parlors]


def ladders_of(
    records: Records, ruleset: str, most: int, banned: Collection[str] = ()
) -> list[dict[str, Value]]:
    """The top of each of a ruleset's ladders, most played first."""
    ratings = records.ratings
    ladders = [each for each in ratings.ladders() if each.ruleset == ruleset and each.size]
    return [
        {
            "uri": ruleset,
            "pace": ladder.pace,
            "entries": [
                {"players": [player], "rating": round(rating.rating, 0), "games": rating.games}
                for _, player, rating in ratings.rungs(
                    ladder, 0, most, ratings.listed(ladder, banned)
                )
            ],
        }
        for ladder in sorted(ladders, key=lambda each: -each.games)
    ]


def ladder_page(
    records: Records, ruleset: str, pace: str, which: int | list[str], banned: Collection[str] = ()
) -> dict[str, Value]:
    ratings = records.ratings
    if not (ladder := ratings.shown(ruleset, pace)):
        return {"size": 0, "entries": []}
    without = ratings.listed(ladder, banned)
    if isinstance(which, int):
        rungs = ratings.rungs(ladder, which, RUNGS, without) if which < ladder.size else []
    else:
        rungs = ratings.rungs_of(ladder, set(map(account_of, which)).difference(without), without)
    entries = ({"rank": x.rank, "player": x.player, **_shown(x.rating)} for x in rungs)
    return {"size": ladder.size - len(without), "entries": page(entries)}


def ratings_of(records: Records, player: str) -> list[Value]:
    account = _identified(records, player)
    return page(
        {"ruleset": ladder.ruleset, "pace": ladder.pace, **_shown(rating)}
        for ladder in records.ratings.ladders()
        if (rating := records.ratings.of(ladder, account))
    )


def history_of(records: Records, player: str, viewer: str, ruleset: str, pace: str) -> list[Value]:
    """The times of games at hidden tables would tell others who had met there."""
    account, ladder = _identified(records, player), records.ratings.shown(ruleset, pace)
    is_own = account == account_of(viewer)
    points = records.ratings.history(ladder, account, HISTORY_POINTS, is_own) if ladder else []
    return [[time, round(rating), round(deviation)] for time, rating, deviation in points]


def games_of(
    records: Records, player: str, viewer: str, before: int, hidden_parlors: Collection[str] = ()
) -> list[Value]:
    """A game at a hidden table or parlor is listed only to those who played in it."""
    account, viewer = _identified(records, player), account_of(viewer)
    return _summaries(
        records, records.games_of(account, viewer, before, GAMES_IN_A_PAGE, hidden_parlors)
    )


def _identified(records: Records, player: str) -> str:
    if records.ratings.is_anonymous(account := account_of(player)):
        raise Fault.of("player_forgotten")
    return account


def _shown(rating: Rating) -> dict[str, Value]:
    return {
        "rating": round(rating.rating),
        "deviation": round(rating.deviation),
        "games": rating.games,
        "provisional": rating.is_provisional,
    }


def _rating_changes(records: Records, record: Record) -> dict[str, Value]:
    """By seat, its player's rating before the game and after it."""
    ratings, changes, pace = records.ratings, {}, record.get("rated")
    if pace and (ladder := ratings.shown(base_uri(record["game_uri"]), pace)):
        for seat, (player, *_) in record["seats"].items():
            found = ratings.change(ladder, player, int(record["id"]))
            if found and not ratings.is_anonymous(player):
                changes[seat] = [round(each) for each in (NEWCOMER.rating, *found)[-2:]]
    return changes


def _summaries(records: Records, found: Iterable[Record]) -> list[Value]:
    return page(
        {name: record.get(name, "") for name in _SUMMARY}
        | {name: record[name] for name in _IF_PRESENT if name in record}
        | ({"ratings": changes} if (changes := _rating_changes(records, record)) else {})
        for record in found
    )
