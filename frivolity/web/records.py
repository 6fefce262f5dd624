"""Ladders, recent games and replays, with names in place of addresses."""

from frivolity.parlor.parlor import Parlor
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.web.names import told_apart
from frivolity.web.visitor import Visitor

PATIENCE = 5
LADDERS_SHOWN = 6
ROWS_SHOWN = 10


async def ladders(visitor: Visitor, parlor: Parlor) -> Value:
    found = await _ask(visitor, parlor, "frivolity.get_ladders")
    return found and [
        {
            "uri": ladder["uri"],
            "options": parlor.ruleset.declaration()["options"],
            "entries": [
                {**entry, **_team(visitor, entry["players"])}
                for entry in ladder["entries"][:ROWS_SHOWN]
            ],
        }
        for ladder in found[:LADDERS_SHOWN]
    ]


async def recent(visitor: Visitor, parlor: Parlor | None) -> Value:
    """Only games of this host's listed parlors, since no others can be replayed here."""
    listed = [each for each in visitor.gateway.directory.parlors if each.settings.visible]
    titles = {jids.bare(each.jid): each.ruleset.name for each in ([parlor] if parlor else listed)}
    found = await _ask(visitor, parlor, "frivolity.get_recent_games")
    if found is None:
        return None
    ours = [game for game in found if game["parlor"] in titles and game.get("game_id")]
    return [{**_named(visitor, game), "game": titles[game["parlor"]]} for game in ours[:ROWS_SHOWN]]


async def replay(visitor: Visitor, parlor: Parlor, game_id: str, seat: str, start: int) -> Value:
    page = await visitor.ask(parlor.jid, "frivolity.get_replay", game_id, seat, start)
    game = visitor.gateway.directory.describe(parlor)
    return {**page, "record": _named(visitor, page["record"]), "game": game}


async def _ask(visitor: Visitor, parlor: Parlor | None, method: str) -> Value:
    """`None` if there is no bookkeeper, or only one that lacks our extensions."""
    jid = parlor.settings.bookkeeper if parlor else visitor.gateway.host.config.bookkeeper_jid
    if not jid:
        return None
    try:
        return await visitor.ask(
            jid, method, parlor.ruleset.uri if parlor else "", timeout=PATIENCE
        )
    except (Refusal, Fault):
        return None


def _named(visitor: Visitor, record: Value) -> Value:
    teams = {seat: _team(visitor, holders) for seat, holders in record["seats"].items()}
    names = told_apart({seat: team["name"] for seat, team in teams.items()})
    return {**record, "seats": {seat: {**teams[seat], "name": names[seat]} for seat in teams}}


def _team(visitor: Visitor, accounts: list[str]) -> Value:
    directory = visitor.gateway.directory
    return {
        "name": " & ".join(map(directory.name, accounts)),
        "is_guest": any(map(directory.is_guest, accounts)),
        "is_mine": jids.bare(visitor.jid) in accounts,
    }
