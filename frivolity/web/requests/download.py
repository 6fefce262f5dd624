"""Requests for the visitor's own data. Each fails sooner than leave something out."""

from typing import Literal

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.values import Value
from frivolity.store.club import ClubStore
from frivolity.web.answers import PATIENCE
from frivolity.web.gateway import Gateway
from frivolity.web.requests.records import named
from frivolity.web.tab import Tab

MOST_ACTS = 1000


@rpc("my_data")
async def my_data(gateway: Gateway, tab: Tab) -> Value:
    """All that the club keeps of the visitor. Their games and ratings are the bookkeeper's."""
    me = jids.bare(tab.visitor.jid)
    gateway.limits.complaints.spend(tab.address)

    def gather(store: ClubStore) -> dict[str, Value]:
        reports, acts = (
            store.moderation.reports_by(me),
            store.moderation.acts(MOST_ACTS, subject=me),
        )
        return {
            "blocks": store.people.blocked_by(me),
            "reports": [{"time": x.time, "about": x.subject, "reason": x.reason} for x in reports],
            "moderation": [
                {"time": each.time, "act": each.act, "detail": each.detail}
                for each in acts
                if each.act != "dismiss"
            ],
        }

    notices = await gateway.channels.describe(me)
    return {**gateway.profile(me), **await gateway.club.read(gather), "notices": notices}


@rpc("my_records")
async def my_records(
    gateway: Gateway,
    tab: Tab,
    kind: Literal["ratings", "rating_history", "games"],
    args: list[Value],
) -> Value:
    """The bookkeeper's answer about the visitor, for games that are no longer offered too."""
    visitor, bookkeeper = tab.visitor, gateway.config.bookkeeper_jid
    gateway.limits.lookups.spend(tab.address)
    question = f"frivolity.get_{kind}", jids.bare(visitor.jid), *args
    try:
        found = await visitor.ask(bookkeeper, *question, timeout=PATIENCE) if bookkeeper else []
    except Fault as fault:
        if fault.code != Code.UNKNOWN_METHOD:
            raise
        return []
    return [named(gateway.names, tab, each) for each in found] if kind == "games" else found
