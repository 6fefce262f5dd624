"""Ladders, recent games and replays, with names in place of addresses."""

from twisted.internet.defer import Deferred, gatherResults

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.web.gateway import Gateway
from frivolity.web.names import Names, told_apart
from frivolity.web.parlors import PATIENCE, ask_for_record
from frivolity.web.tab import Tab

LADDERS_SHOWN = 6
ROWS_SHOWN = 10


@rpc("ladders")
async def ladders(gateway: Gateway, tab: Tab, parlor: str) -> Value:
    game = await gateway.parlors.describe(parlor)
    bookkeeper = gateway.parlors.settings(parlor).bookkeeper
    found = await _ask(tab, bookkeeper, "frivolity.get_ladders", game["uri"])
    return found and [
        {
            "uri": ladder["uri"],
            "options": game["options"],
            "entries": [
                {**entry, **_team(gateway.names, tab, entry["players"])}
                for entry in ladder["entries"][:ROWS_SHOWN]
            ],
        }
        for ladder in found[:LADDERS_SHOWN]
    ]


@rpc("recent_games")
async def recent_games(gateway: Gateway, tab: Tab, parlor: str = "") -> Value:
    """Only games of this host's listed parlors, since no others can be replayed here."""
    parlors, bookkeeper, uri = gateway.parlors, gateway.config.bookkeeper_jid, ""
    titles = {jid: it["ruleset"]["name"] for jid, it in parlors.offers().items() if it["visible"]}
    if parlor:
        game = await parlors.describe(parlor)
        titles = {parlor: game["name"]}
        bookkeeper, uri = parlors.settings(parlor).bookkeeper, game["uri"]
    found = await _ask(tab, bookkeeper, "frivolity.get_recent_games", uri)
    if found is None:
        return None
    ours = [each for each in found if each["parlor"] in titles and each.get("game_id")][:ROWS_SHOWN]
    kept = await gatherResults([Deferred.fromCoroutine(_has_replay(gateway, tab, r)) for r in ours])
    return [
        {**_named(gateway.names, tab, each), "game": titles[each["parlor"]], "has_replay": is_kept}
        for each, is_kept in zip(ours, kept, strict=True)
    ]


@rpc("replay")
async def replay(
    gateway: Gateway, tab: Tab, parlor: str, game_id: str, seat: str, start: int
) -> Value:
    game, jid = await gateway.parlors.describe(parlor), gateway.parlors.settings(parlor).jid
    gateway.replays.spend(tab.address)
    page = await tab.visitor.ask(jid, "frivolity.get_replay", game_id, seat, start)
    return {**page, "record": _named(gateway.names, tab, page["record"]), "game": game}


async def _has_replay(gateway: Gateway, tab: Tab, record: Value) -> bool:
    """A record outlasts its journal."""
    parlor = gateway.parlors.jid_of(record["parlor"])
    try:
        await ask_for_record(tab.visitor, parlor, record["game_id"])
    except Fault as fault:
        return fault.code != Code.ARGUMENT_VALUE
    return True


async def _ask(tab: Tab, bookkeeper: str, method: str, uri: str) -> Value:
    """`None` if there is no bookkeeper, or only one that lacks our extensions."""
    try:
        return (
            await tab.visitor.ask(bookkeeper, method, uri, timeout=PATIENCE) if bookkeeper else None
        )
    except (Refusal, Fault):
        return None


def _named(names: Names, tab: Tab, record: Value) -> Value:
    teams = {seat: _team(names, tab, holders) for seat, holders in record["seats"].items()}
    distinct = told_apart({seat: team["name"] for seat, team in teams.items()})
    return {**record, "seats": {seat: {**teams[seat], "name": distinct[seat]} for seat in teams}}


def _team(names: Names, tab: Tab, accounts: list[str]) -> Value:
    return {
        "name": " & ".join(map(names.of, accounts)),
        "is_guest": any(map(names.is_guest, accounts)),
        "is_mine": jids.bare(tab.visitor.jid) in accounts,
    }
