"""Bringing a tab to a table: into its room or, if there is a crowd, behind a shared session."""

from frivolity.club.errors import Denied
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.web.answers import PATIENCE
from frivolity.web.audience import heard_by
from frivolity.web.gateway import Gateway
from frivolity.web.shared_session import SharedSession
from frivolity.web.tab import Tab
from frivolity.web.table_session import TableSession
from frivolity.web.visitor import Visitor
from frivolity.xmpp.ownership import MAX_OCCUPANTS

WATCHERS_IN_ROOM = 6
"""Once the site has this many more visitors in a room than the game has seats, watchers share."""


@rpc("watch_table")
async def watch_table(gateway: Gateway, tab: Tab, table_id: str) -> Value:
    visitor = tab.visitor
    gateway.look_away(tab)
    session = visitor.sessions().get(table_id) or await _find_session(gateway, tab, table_id)
    tab.watching = session
    if isinstance(session, SharedSession):
        session.follow(tab, visitor.jid)
    else:
        session.watch(tab)
    game = gateway.parlors.description(session.parlor, session.summary)
    lines = [line for line in session.lines if heard_by(tab, line)]
    return {"game": game, "room": session.room.jid, "lines": lines}


async def own_session(gateway: Gateway, tab: Tab) -> TableSession:
    """To act at a table one must be in its room, so a follower goes in first, with all its tabs."""
    shared, visitor = tab.table, tab.visitor
    if not isinstance(shared, SharedSession):
        return shared
    if len(shared.crowd.sessions) >= MAX_OCCUPANTS and shared.id not in visitor.sessions():
        raise Denied("This table's room is full, so you can only watch.")
    async with gateway.matchmaker.at_table(visitor, shared.id) as session:
        for each in list(visitor.tabs):
            if isinstance(each, Tab) and each.watching is shared:
                shared.unwatch(each)
                each.watching = session
                session.watch(each)
    return session


async def _find_session(gateway: Gateway, tab: Tab, table_id: str) -> TableSession:
    visitor, views = tab.visitor, tab.views
    if not (table := await gateway.parlors.open(visitor, table_id)):
        raise Fault(Code.ARGUMENT_VALUE, "This table has closed.")
    follows = gateway.config.component and await _should_follow(visitor, table)
    if tab.views != views:
        raise Denied("The tab has moved on.")
    if follows:
        if not visitor.crowd_at(table_id).followers:
            # A new observer is sent the whole game, on an account that has paid for nothing yet.
            gateway.limits.observers.spend(tab.address)
        return visitor.shared_session(table, gateway.client)
    visitor.join(table)
    return visitor.sessions()[table_id]


async def _should_follow(visitor: Visitor, table: Value) -> bool:
    room_for = len(table["ruleset"]["seats"]) + WATCHERS_IN_ROOM
    has_seat = table["is_mine"] or jids.bare(visitor.jid) in map(jids.bare, table["people"])
    if has_seat or len(visitor.crowd_at(table["id"]).sessions) < room_for:
        return False
    try:
        access = await visitor.ask(table["referee"], "frivolity.get_access", timeout=PATIENCE)
    except (Refusal, Fault):
        raise Denied("This table is out of reach for now.", is_passing=True) from None
    if access["objection"]:
        raise Denied(access["objection"])
    return not access["private"]
