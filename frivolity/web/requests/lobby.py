"""Requests from the front page, and from each game's."""

from contextlib import suppress

from twisted.internet.defer import Deferred, DeferredList

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.states import State
from frivolity.protocol.values import Value
from frivolity.web import files
from frivolity.web.gateway import Gateway
from frivolity.web.limits import Denied
from frivolity.web.parlors import PATIENCE
from frivolity.web.rules_page import read_rules
from frivolity.web.tab import Tab
from frivolity.web.visitor import MOST_TABLES


@rpc("look_away")
def look_away(gateway: Gateway, tab: Tab) -> None:
    gateway.look_away(tab)


@rpc("watch_lobby")
async def watch_lobby(gateway: Gateway, tab: Tab) -> None:
    gateway.look_away(tab)
    await gateway.lobby.enter(tab)


@rpc("rules")
def rules(gateway: Gateway, tab: Tab, game: str) -> Value:
    folder = gateway.parlors.folder(game)
    if not (folder and (folder / "rules.md").is_file()):
        raise Denied("This game has no page of rules.")
    return read_rules(folder / "rules.md", files.base_url(game))


@rpc("rename")
async def rename(gateway: Gateway, tab: Tab, name: str) -> None:
    guest = tab.visitor
    if not gateway.names.is_guest(guest.jid):
        raise Denied("Only a guest can change their name.")
    gateway.require_voice(guest)
    await gateway.names.rename_guest(jids.bare(guest.jid), name)
    gateway.introduce(guest)


@rpc("games")
def games(gateway: Gateway, tab: Tab) -> Value:
    return gateway.lobby.games()


@rpc("games_at_stake")
async def games_at_stake(gateway: Gateway, tab: Tab) -> int:
    """In how many running games the visitor has a seat, which they would lose by signing out."""
    visitor, parlors = tab.visitor, gateway.parlors.running().values()
    gateway.lookups.spend(tab.address)
    asked = (visitor.ask(each.jid, "frivolity.my_tables", timeout=PATIENCE) for each in parlors)
    answers = await DeferredList(list(map(Deferred.fromCoroutine, asked)), consumeErrors=True)
    return sum(it["state"] != State.SETUP for is_ok, tables in answers if is_ok for it in tables)


@rpc("new_table")
async def new_table(gateway: Gateway, tab: Tab, parlor: str) -> str:
    return await gateway.new_table(tab, parlor)


@rpc("unfinished")
async def unfinished(gateway: Gateway, tab: Tab, table_ids: list[str]) -> Value:
    """Those of these tables at which a game waits for the visitor."""
    visitor, found = tab.visitor, []
    for table_id in table_ids[:MOST_TABLES]:
        with suppress(Denied):
            found.append(await gateway.parlors.table(visitor, table_id))
    return [gateway.lobby.summary(each) for each in found if each and each["is_mine"]]
