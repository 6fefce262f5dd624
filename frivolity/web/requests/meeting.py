"""Requests that bring people together: pairing, challenges and invitations."""

from itertools import islice

from frivolity.club.errors import Denied
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.values import Value
from frivolity.store.people import Kind
from frivolity.table.terms import Terms
from frivolity.web import books
from frivolity.web.gateway import Gateway
from frivolity.web.matchmaker import Seek
from frivolity.web.requests.watching import own_session
from frivolity.web.tab import Tab
from frivolity.web.table_session import MAX_LINE
from frivolity.web.visitor import AccountVisitor, Visitor

MOST_LISTED = 20
UNRATED = 1500


@rpc("seek")
async def seek(gateway: Gateway, tab: Tab, parlor: str, terms: dict[str, Value]) -> int:
    """Answers with how many players the table needs. The event `paired` follows."""
    visitor, game = tab.visitor, await gateway.parlors.describe(parlor)
    if not (pace := Terms.parse({**terms, "rated": False})):
        raise Denied("Choose a pace.")
    gateway.limits.lookups.spend(tab.address)
    bookkeeper, account = gateway.parlors.settings(parlor).bookkeeper, jids.bare(visitor.jid)
    ratings = await books.ask(visitor, bookkeeper, "frivolity.get_ratings", account)
    ladder = game["uri"], "slow" if pace.is_slow else "live"
    rating = next((x["rating"] for x in ratings or () if (x["ruleset"], x["pace"]) == ladder), None)
    may_be_rated = bool(bookkeeper and game["lists_moves"]) and not gateway.names.is_guest(account)
    if (players := gateway.parlors.offers()[parlor]["fewest_players"]) < 2:
        raise Denied("This game is for one player.")
    if tab in visitor.tabs:
        seek = Seek(tab, parlor, pace.dump(), players, rating or UNRATED, may_be_rated)
        gateway.matchmaker.seek(seek)
    return int(players)


@rpc("stop_seeking")
def stop_seeking(gateway: Gateway, tab: Tab) -> None:
    gateway.matchmaker.withdraw(tab)


@rpc("sought")
def sought(gateway: Gateway, tab: Tab, parlor: str) -> Value:
    _ = tab.visitor
    return gateway.matchmaker.waiting(parlor)[:MOST_LISTED]


@rpc("challenge")
async def challenge(
    gateway: Gateway, tab: Tab, parlor: str, who: str, terms: dict[str, Value]
) -> str:
    """Answers with the id of a new table, at which a seat is kept for them."""
    visitor, wanted = tab.visitor, Terms.parse(terms)
    account = await _addressee(gateway, tab, who)
    name, is_guest = gateway.names.of(account), gateway.names.is_guest
    if not (_here(gateway, account) or (wanted.is_slow and gateway.club.person(account).joined)):
        raise Denied(f"{name} is not on the site just now. A slow game can wait for a member.")
    if terms.get("rated") and (is_guest(account) or is_guest(visitor.jid)):
        raise Denied("A guest cannot play a rated game.")
    table = await gateway.matchmaker.open_table(tab, parlor, wanted.dump(), [account])
    game = await gateway.parlors.describe(parlor)
    for each in _here(gateway, account):
        each.tell_invitation(visitor.jid, table, game["name"], terms=wanted.dump())
    return table


@rpc("decline_challenge")
async def decline_challenge(gateway: Gateway, tab: Tab, table_id: str) -> None:
    async with gateway.matchmaker.at_table(tab.visitor, table_id) as session:
        await session.ask("frivolity.decline_seat")


@rpc("invitable")
def invitable(gateway: Gateway, tab: Tab) -> Value:
    """Those who are looking at the lobby."""
    me, tabs = tab.visitor, islice(gateway.lobby.tabs, 5 * MOST_LISTED)
    others = (each.identity for each in tabs if each.identity and each.identity.hears(me.jid))
    accounts = {jids.bare(each.jid) for each in others} - {jids.bare(me.jid), *me.blocks}
    return [gateway.names.describe(each) for each in sorted(accounts)[:MOST_LISTED]]


@rpc("invite")
async def invite(gateway: Gateway, tab: Tab, who: str, text: str = "") -> str:
    """Answers with a sentence that says how far the invitation is known to have got."""
    visitor, table = tab.visitor, await own_session(gateway, tab)
    if len(text) > MAX_LINE:
        raise Denied(f"A message has at most {MAX_LINE} characters.")
    account = await _addressee(gateway, tab, who)
    name, here = gateway.names.of(account), _here(gateway, account)
    if any(jids.bare(each) == account for each in table.room.occupants):
        raise Denied(f"{name} is at this table already.")
    is_site_address = gateway.config.is_site_address
    # A guest or member would be writing to strangers in the name of the operator's domain.
    if not (here or (isinstance(visitor, AccountVisitor) and not is_site_address(account))):
        raise Denied(f"{name} is not on the site just now. Send them the link instead.")
    addresses = [each.jid for each in here] or [who.strip() if "/" in who else account]
    for jid in addresses:
        await table.ask("volity.invite_player", jid, text, timeout=90)
    if jids.resource(addresses[0]):
        return f"{name} is invited."
    return (
        f"{name} is not on the site just now. A message has gone to that address,"
        " but XMPP does not say whether anyone is there to read it."
    )


async def _addressee(gateway: Gateway, tab: Tab, who: str) -> str:
    gateway.spend_on_chat(tab)
    person, me = await gateway.club.find(who), jids.bare(tab.visitor.jid)
    if not person or person.kind == Kind.DELETED:
        raise Denied(f"No member is called {who[:40]}. An XMPP address needs its @ and domain.")
    if person.account == me:
        raise Denied("That is you.")
    blocks = await gateway.club.read(lambda store: store.people.blocked_by(person.account))
    if me in blocks or gateway.club.is_banned(person.account):
        raise Denied(f"{gateway.names.of(person.account)} cannot be asked to play.")
    return person.account


def _here(gateway: Gateway, account: str) -> list[Visitor]:
    return [each for each in gateway.visitors_of(account) if each.tabs]
