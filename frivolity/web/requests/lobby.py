"""Requests from the front page, and from each game's."""

from contextlib import suppress
from functools import partial

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.values import Value
from frivolity.web import files, names
from frivolity.web.gateway import Gateway
from frivolity.web.limits import Denied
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
def rename(gateway: Gateway, tab: Tab, name: str) -> None:
    guest = tab.visitor
    if not gateway.names.is_guest(guest.jid):
        raise Denied("An account goes by its own name.")
    gateway.names.guests.keep(jids.bare(guest.jid), names.checked(name))
    guest.tell(gateway.hello(guest))
    for table_id, session in guest.sessions().items():
        for jid in (guest.jid, *session.room.occupants):
            if (other := gateway.visitors.get(jid)) and (theirs := other.sessions().get(table_id)):
                theirs.room_changed()


@rpc("new_table")
async def new_table(gateway: Gateway, tab: Tab, parlor: str) -> str:
    visitor, jid = tab.visitor, gateway.parlors.settings(parlor).jid
    gateway.new_tables.spend(tab.address)
    await gateway.opened_tables.make_room(tab.address, partial(gateway.parlors.is_open, visitor))
    table_id = jids.local(await visitor.ask(jid, "volity.new_table", timeout=120))
    gateway.opened_tables.add(tab.address, table_id, parlor)
    return table_id


@rpc("unfinished")
async def unfinished(gateway: Gateway, tab: Tab, table_ids: list[str]) -> Value:
    """Those of these tables at which a game waits for the visitor."""
    visitor, found = tab.visitor, []
    for table_id in table_ids[:MOST_TABLES]:
        with suppress(Denied):
            found.append(await gateway.parlors.table(visitor, table_id))
    return [gateway.lobby.summary(each) for each in found if each and each["is_mine"]]
