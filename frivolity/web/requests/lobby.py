"""Requests from the front page, and from each game's."""

from frivolity.club.errors import Denied
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.values import Value
from frivolity.web import files
from frivolity.web.gateway import Gateway
from frivolity.web.rules_page import read_rules
from frivolity.web.tab import Tab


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
    return gateway.lobby.games(has_names=bool(tab.identity))


@rpc("new_table")
async def new_table(gateway: Gateway, tab: Tab, parlor: str) -> str:
    return await gateway.new_table(tab, parlor)
