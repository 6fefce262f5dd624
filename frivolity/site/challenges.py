"""Opening a table: for anyone, or for certain people, by a challenge or an invitation."""

import secrets
from dataclasses import dataclass, field
from hashlib import blake2s
from itertools import islice

from frivolity.protocol import jids
from frivolity.protocol.messages import MAX_LINE, Event, Message, Page, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.table_spec import NamedSeat, TableSpec
from frivolity.protocol.values import Value
from frivolity.site.lobby import Lobby
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import Named
from frivolity.site.table_session import AtTable
from frivolity.site.tables import Tables
from frivolity.site.visitor import AccountVisitor
from frivolity.site.visitors import Feature
from frivolity.store.people import Kind
from frivolity.table.table import Terms

MOST_LISTED = 20


class AtParlor(Request):
    parlor: str


class Challenge(AtParlor):
    who: str
    terms: dict[str, Value]


class Invite(AtTable):
    who: str
    text: str = ""


class Invited(Message):
    name: str
    has_arrived: bool
    """XMPP does not say whether a message to a bare address is read."""


class Declined(Event, tag="declined"):
    name: str


@dataclass(eq=False)
class Challenges(Feature):
    _tables: Tables
    _lobby: Lobby
    _tables_per_address: int
    _salt: bytes = field(default_factory=secrets.token_bytes, repr=False)

    @operation(Who.VISITOR, Rate.REQUEST)
    async def new_table(self, caller: Caller, request: AtParlor) -> str:
        return await self.open_table(caller, request.parlor, TableSpec())

    @operation(Who.SPEAKER, Rate.CHAT)
    async def challenge(self, caller: Caller, request: Challenge) -> str:
        """Answers with the id of a new table, at which a seat is kept for them."""
        people, terms = self._people, Terms.parse(request.terms)
        account = await self._addressee(caller, request.who)
        if not (self._visitors.here(account) or (terms.is_slow and people.person(account).joined)):
            raise Problem("challenged_is_away", {"name": people.name(account)})
        if request.terms.get("rated") and any(map(people.is_guest, (account, caller.account))):
            raise Problem("guest_unrated")
        seats = [NamedSeat(caller.account, agreed=True), NamedSeat(account)]
        spec = TableSpec.fresh("challenge", seats=seats, has_open_seats=True, terms=terms.dump())
        table = await self.open_table(caller, request.parlor, spec)
        game = await self._parlors.describe(request.parlor)
        for each in self._visitors.here(account):
            each.tell_invitation(caller.account, table, game["name"], terms=terms.dump())
        return table

    @operation(Who.VISITOR, Rate.REQUEST)
    async def decline_challenge(self, caller: Caller, request: AtTable) -> None:
        me = self._visitors.of(caller)
        if not (table := await self._parlors.table(me, request.table)):
            raise Problem("table_closed")
        parlor = self._parlors.jid_of(jids.bare(table["referee"]))
        await me.ask(parlor, "frivolity.answer_seat", request.table, False)
        for account in {*map(jids.bare, table["people"])} - {caller.account}:
            for each in self._visitors.here(account):
                each.tell(Declined(self._people.marked_name(caller.account)))

    @operation(Who.VISITOR, Rate.REQUEST)
    def invitable(self, caller: Caller, request: Request) -> Page[Named]:
        """Those who are looking at the lobby."""
        me, tabs = self._visitors.of(caller), islice(self._lobby.tabs, 5 * MOST_LISTED)
        accounts = {it.account for it in tabs if it.hears(me.jid)} - {caller.account, *me.blocks}
        return Page([self._people.named(each) for each in sorted(accounts)[:MOST_LISTED]])

    @operation(Who.SPEAKER, Rate.CHAT)
    async def invite(self, caller: Caller, request: Invite) -> Invited:
        table, who = await self._tables.own_session(caller, request.table), request.who.strip()
        if len(request.text) > MAX_LINE:
            raise Problem("message_length", {"most": MAX_LINE})
        account = await self._addressee(caller, who)
        name, here = self._people.name(account), self._visitors.here(account)
        if any(jids.bare(each) == account for each in table.room.occupants):
            raise Problem("invited_is_here", {"name": name})
        # A guest or member would be writing to strangers in the name of the operator's domain.
        has_account = isinstance(self._visitors.of(caller), AccountVisitor)
        if not (here or (has_account and not self._people.is_site_address(account))):
            raise Problem("invited_is_away", {"name": name})
        addresses = [each.jid for each in here] or [who if "/" in who else account]
        for jid in addresses:
            await table.ask("volity.invite_player", jid, request.text, timeout=90)
        return Invited(name, bool(jids.resource(addresses[0])))

    async def open_table(self, caller: Caller, parlor: str, spec: TableSpec) -> str:
        """It counts against the caller's limits, and their address's, which no parlor learns."""
        self._limits.spend(Rate.NEW_TABLE, caller.address)
        spec.creator = caller.account
        for key, share in caller.address.shares:
            hidden = blake2s(key.encode(), key=self._salt).hexdigest()
            spec.quotas[hidden] = share * self._tables_per_address
        return await self._parlors.new_table(parlor, spec)

    async def _addressee(self, caller: Caller, who: str) -> str:
        people, person = self._people, await self._people.find(who)
        if not person or person.kind == Kind.DELETED:
            raise Problem("no_such_addressee", {"name": who[:40]})
        if (account := person.account) == caller.account:
            raise Problem("addressee_is_you")
        if caller.account in await people.blocked_by(account) or people.is_banned(account):
            raise Problem("cannot_be_asked", {"name": people.name(account)})
        return account
