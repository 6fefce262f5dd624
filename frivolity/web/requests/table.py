"""Requests from a table's page."""

import re

from frivolity.club.errors import Denied
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.web.gateway import Gateway
from frivolity.web.requests.watching import own_session
from frivolity.web.tab import Tab
from frivolity.web.table_session import MAX_LINE

MOST_LISTED = 20

_TABLE_CALL = re.compile(
    r"game\.\w{1,100}|volity\.(sit|stand|ready|unready|suspend_game|kill_game|show_table"
    r"|record_games|set_language|set_timeout|set_timeout_reaction|remove_bot)"
    r"|frivolity\.(set_terms|resign|decline_suspension|take_seat|answer_share|rematch|keep_open"
    r"|remove_player|set_private)"
)
"""Calls that go no further than the table. `add_bot` and `invite_player` do, so they are apart."""


@rpc("call")
async def call(gateway: Gateway, tab: Tab, method: str, args: list[Value]) -> Value:
    if not _TABLE_CALL.fullmatch(method):
        raise Denied("That call cannot be made from a browser.")
    table = await own_session(gateway, tab)
    match method, args:
        case "volity.sit", [table.player.jid, seat] if seat:
            method, args = "frivolity.take_seat", [seat]
        case "volity.sit" | "volity.stand", [str(jid), *seat] if jid != table.player.jid:
            # Or a watcher could empty a seat and take it, or seat a second cookie in it.
            if not table.is_bot(jid) or any(each in table.seats.values() for each in seat):
                raise Denied("You can move only yourself, and bots to empty seats.")
    return await table.ask(method, *args)


@rpc("say")
async def say(gateway: Gateway, tab: Tab, words: str) -> None:
    if not tab.table.room.is_inside:
        raise Denied("The table is out of reach for now.")
    if not 1 <= len(words.strip()) <= MAX_LINE:
        raise Denied(f"A message has 1 to {MAX_LINE} characters.")
    gateway.spend_on_chat(tab)
    (await own_session(gateway, tab)).room.say(words.strip())


@rpc("bots")
async def bots(gateway: Gateway, tab: Tab) -> list[dict[str, str]]:
    """The parlor's own, and those of the factories that it recommends."""
    offered = []
    for item in await tab.visitor.items_of(gateway.parlors.jid_of(tab.table.parlor), "bots"):
        try:
            items = [item] if item.node else await tab.visitor.items_of(item.jid, "bots")
        except Fault:
            continue
        offered += [
            {"provider": item.jid, "uri": each.node, "name": each.name or each.node}
            for each in items[:MOST_LISTED]
            if each.node
        ]
    return offered


@rpc("add_bot")
async def add_bot(gateway: Gateway, tab: Tab, uri: str = "", provider: str = "") -> Value:
    parlor = gateway.parlors.settings(tab.table.parlor)
    if provider not in ("", parlor.jid, *(each.jid for each in parlor.factories)):
        raise Denied("This table takes no bots from there.")
    table = await own_session(gateway, tab)
    return await table.ask("volity.add_bot", uri, provider or parlor.jid, timeout=90)
