"""Requests about people: who they are, and blocking and reporting them."""

from frivolity.club import members, moderation
from frivolity.club.errors import Denied
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.values import Value
from frivolity.store.people import Kind
from frivolity.web.gateway import Gateway
from frivolity.web.tab import Tab

PEOPLE_SHOWN = 25


@rpc("find_players")
async def find_players(gateway: Gateway, tab: Tab, search: str, start: int = 0) -> Value:
    _ = tab.visitor
    gateway.limits.lookups.spend(tab.address)
    found = await gateway.club.search(search, PEOPLE_SHOWN + 1, max(start, 0))
    people = [gateway.profile(each.account) for each in found[:PEOPLE_SHOWN] if each.joined]
    return {"people": people, "has_more": len(found) > PEOPLE_SHOWN}


@rpc("player")
async def player(gateway: Gateway, tab: Tab, who: str) -> Value:
    """By name or by address."""
    _ = tab.visitor
    person = await gateway.club.find(who)
    if not person or person.kind == Kind.DELETED:
        raise Denied("There is no such player.")
    return gateway.profile(person.account)


@rpc("block")
async def block(gateway: Gateway, tab: Tab, account: str, is_blocked: bool) -> None:
    me, other = jids.bare(tab.visitor.jid), jids.bare(jids.normalize(account))
    if not jids.is_valid(other):
        raise Denied("There is no such player.")
    gateway.limits.complaints.spend(tab.address)
    blocks = await gateway.club.write(lambda it: members.set_blocked(it, me, other, is_blocked))
    for visitor in gateway.visitors_of(me):
        visitor.blocks = set(blocks)
        visitor.tell(gateway.hello(visitor))


@rpc("blocked")
def blocked(gateway: Gateway, tab: Tab) -> Value:
    return [gateway.names.describe(each) for each in sorted(tab.visitor.blocks)]


@rpc("report")
async def report(gateway: Gateway, tab: Tab, account: str, words: str, reason: str) -> None:
    """The line and its context are what the gateway heard, so neither can be made up."""
    me, table, now = jids.bare(tab.visitor.jid), tab.table, gateway.club.now
    chat = [(line["account"], line["words"]) for line in table.lines if line.get("account")]
    if not (found := [n for n, line in enumerate(chat) if line == (account, words)]):
        raise Denied("That line is too far back to be reported.")
    gateway.limits.complaints.spend(tab.address)
    await gateway.club.write(
        lambda store: moderation.report(store, me, table.id, chat, found[-1], reason, now)
    )
