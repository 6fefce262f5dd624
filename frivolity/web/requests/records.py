"""Ladders, ratings, past games and replays, with names in place of addresses."""

from typing import Literal

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.values import GAMES_IN_A_PAGE, Value
from frivolity.web import books
from frivolity.web.answers import ask_parlor
from frivolity.web.gateway import Gateway
from frivolity.web.names import Names, told_apart
from frivolity.web.parlors import ask_for_record
from frivolity.web.tab import Tab

RECENT_SHOWN = 10
MOST_SEARCHED = 100
RUNGS_PER_LOOKUP = 10_000
"""Reaching a rank takes reading all those above it."""

Pace = Literal["live", "slow", "open"]


@rpc("ladder")
async def ladder(
    gateway: Gateway, tab: Tab, parlor: str, pace: Pace, start: int = 0, search: str = ""
) -> Value:
    """A page from rank `start + 1` on, or else those whose names begin with `search`."""
    visitor, game = tab.visitor, await gateway.parlors.describe(parlor)
    gateway.limits.lookups.spend(tab.address)
    question = (
        gateway.parlors.settings(parlor).bookkeeper,
        "frivolity.get_ladder",
        game["uri"],
        pace,
    )
    if search.strip():
        accounts = [each.account for each in await gateway.club.search(search, MOST_SEARCHED)]
        found = await books.ask(visitor, *question, accounts)
    elif start:
        found = await books.ask(visitor, *question, start)
    else:
        found = await gateway.books.shared(*question)
    if found and found["entries"]:
        gateway.limits.lookups.charge(tab.address, found["entries"][-1]["rank"] / RUNGS_PER_LOOKUP)
    return found and {
        "size": found["size"],
        "entries": [
            {**entry, "player": gateway.names.describe(entry["player"])}
            for entry in found["entries"]
        ],
    }


@rpc("ratings")
async def ratings(gateway: Gateway, tab: Tab, account: str) -> Value:
    found = await _ask(gateway, tab, "frivolity.get_ratings", account)
    firsts = (next(iter(group.items())) for group in gateway.parlors.groups())
    games = {it["ruleset"]["uri"]: (jid, it) for jid, it in firsts}
    return [
        {**each, "parlor": game[0], "game": game[1]["ruleset"]["name"]}
        for each in found or ()
        if (game := games.get(each["ruleset"])) and game[1]["visible"]
    ]


@rpc("rating_history")
async def history(gateway: Gateway, tab: Tab, account: str, ruleset: str, pace: Pace) -> Value:
    return await _ask(gateway, tab, "frivolity.get_rating_history", account, ruleset, pace) or []


@rpc("games_of")
async def games_of(gateway: Gateway, tab: Tab, account: str, before: int = 0) -> Value:
    """A page of them, and the `before` of the next, which is 0 after the last."""
    method = "frivolity.get_games"
    if (found := await _ask(gateway, tab, method, account, before)) is None:
        return None
    is_own = account == jids.bare(tab.visitor.jid)
    offers = gateway.parlors.offers().items()
    titles = {jid: it["ruleset"]["name"] for jid, it in offers if it["visible"] or is_own}
    following = int(found[-1]["id"]) if found else 0
    # A short page is the last, unless long records have filled its stanza.
    if 0 < len(found) < GAMES_IN_A_PAGE and not await _ask(
        gateway, tab, method, account, following
    ):
        following = 0
    return {"games": await _listed(gateway, tab, found, titles), "before": following}


@rpc("recent_games")
async def recent_games(gateway: Gateway, tab: Tab, parlor: str = "") -> Value:
    _ = tab.visitor
    parlors, bookkeeper, uri = gateway.parlors, gateway.config.bookkeeper_jid, ""
    titles = {jid: it["ruleset"]["name"] for jid, it in parlors.offers().items() if it["visible"]}
    if parlor:
        game = await parlors.describe(parlor)
        titles = dict.fromkeys(parlors.group_of(parlor), game["name"])
        bookkeeper, uri = parlors.settings(parlor).bookkeeper, game["uri"]
    found = await gateway.books.shared(bookkeeper, "frivolity.get_recent_games", uri)
    return found and await _listed(gateway, tab, found, titles, RECENT_SHOWN)


@rpc("replay")
async def replay(
    gateway: Gateway, tab: Tab, parlor: str, game_id: str, seat: str, start: int
) -> Value:
    game, jid = await gateway.parlors.describe(parlor), gateway.parlors.settings(parlor).jid
    gateway.limits.replays.spend(tab.address)
    page = await ask_parlor(
        tab.visitor, jid, "frivolity.get_replay", game_id, seat, start, timeout=30
    )
    return {**page, "record": named(gateway.names, tab, page["record"]), "game": game}


async def _ask(gateway: Gateway, tab: Tab, method: str, *args: Value) -> Value:
    """As the visitor, who alone is told of their hidden games."""
    visitor = tab.visitor
    gateway.limits.lookups.spend(tab.address)
    return await books.ask(visitor, gateway.config.bookkeeper_jid, method, *args)


async def _listed(
    gateway: Gateway,
    tab: Tab,
    records: list[Value],
    titles: dict[str, str],
    most: int | None = None,
) -> list[Value]:
    """Only games of these parlors, since no others can be replayed here."""
    ours = [each for each in records if each["parlor"] in titles and each.get("game_id")][:most]
    # A record outlasts its journal, and the oldest journals go first. Most often all are there.
    kept, gone, probe = 0, len(ours), len(ours) - 1
    while kept < gone:
        if await _has_replay(gateway, tab, ours[probe]):
            kept = probe + 1
        else:
            gone = probe
        probe = (kept + gone) // 2
    return [
        {**named(gateway.names, tab, each), "game": titles[each["parlor"]], "has_replay": n < kept}
        for n, each in enumerate(ours)
    ]


async def _has_replay(gateway: Gateway, tab: Tab, record: Value) -> bool:
    parlor = gateway.parlors.jid_of(record["parlor"])
    try:
        await ask_for_record(tab.visitor, parlor, record["game_id"])
    except Fault as fault:
        return fault.code != Code.ARGUMENT_VALUE
    return True


def named(names: Names, tab: Tab, record: Value) -> Value:
    teams = {seat: _team(names, tab, holders) for seat, holders in record["seats"].items()}
    distinct = told_apart({seat: team["name"] for seat, team in teams.items()})
    return {**record, "seats": {seat: {**teams[seat], "name": distinct[seat]} for seat in teams}}


def _team(names: Names, tab: Tab, accounts: list[str]) -> Value:
    return {
        "name": " & ".join(map(names.of, accounts)),
        "people": [names.describe(each) for each in accounts],
        "is_guest": any(map(names.is_guest, accounts)),
        "is_mine": jids.bare(tab.visitor.jid) in accounts,
    }
