"""Opening a table: for anyone, or for certain people, by a challenge or an invitation."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2s
from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta

from frivolity.protocol import jids
from frivolity.protocol.listings import TableDetails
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


class NewChallenge(AtParlor):
    who: str | Annotated[list[str], Meta(min_length=1, max_length=100)]
    """Each opponent's name or address."""
    terms: dict[str, Value]
    seat: str = ""
    """The challenger's. Seats that are not asked for are drawn by lot."""
    options: dict[str, Value] = {}
    visibility: Literal["listed", "hidden", "private"] = "listed"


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
    async def challenge(self, caller: Caller, request: NewChallenge) -> str:
        """Answers with the id of a new table, at which a seat is kept for each of them."""
        people, terms = self._people, Terms.parse(request.terms)
        game = await self._parlors.describe(request.parlor)
        names = [request.who] if isinstance(request.who, str) else request.who
        if len(names) >= len(game["seats"]):
            raise Problem("too_many_opponents", {"most": len(game["seats"]) - 1})
        accounts = [await self._addressee(caller, each) for each in names]
        for account in accounts:
            if not (self._visitors.here(account) or people.person(account).joined):
                raise Problem("challenged_is_away", {"name": people.name(account)})
        if terms.rated and any(map(people.is_guest, (*accounts, caller.account))):
            raise Problem("guest_unrated")
        seats = [NamedSeat(caller.account, request.seat, True), *map(NamedSeat, accounts)]
        fewest = self._parlors.offers()[request.parlor]["fewest_players"]
        spec = TableSpec.fresh(
            "challenge",
            seats=secrets.SystemRandom().sample(seats, len(seats)),
            has_open_seats=len(accounts) + 1 < fewest,
            terms=terms.dump(),
            options=request.options,
            visibility=request.visibility,
        )
        table = await self.open_table(caller, request.parlor, spec)
        for account in accounts:
            for each in self._visitors.here(account):
                each.tell_invitation(caller.account, table, game["name"], terms=terms.dump())
        return table

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def accept_challenge(self, caller: Caller, request: AtTable) -> None:
        """The last to accept starts the game, though none of its players has the table open."""
        if (await self._answer(caller, request.table, agreed=True))["slow"]:
            return
        me = self._visitors.of(caller)
        async with self._tables.at_table(me, request.table) as session:
            reserved = list(session.view.reserved.values()) if session.view else []
        for account in filter(self._people.is_site_address, reserved):
            with suppress(Problem):
                await self._tables.own_session(Caller(account), request.table)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def decline_challenge(self, caller: Caller, request: AtTable) -> None:
        table = await self._answer(caller, request.table, agreed=False)
        for account in {*map(jids.bare, table["people"])} - {caller.account}:
            for each in self._visitors.here(account):
                each.tell(Declined(self._people.marked_name(caller.account)))

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def withdraw_challenge(self, caller: Caller, request: AtTable) -> None:
        await self._answer(caller, request.table, agreed=False)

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

    async def _answer(self, caller: Caller, table_id: str, agreed: bool) -> TableDetails:
        me = self._visitors.of(caller)
        with me.kept():
            if not (table := await self._parlors.table(me, table_id)):
                raise Problem("table_closed")
            parlor = self._parlors.jid_of(jids.bare(table["referee"]))
            await me.ask(parlor, "frivolity.answer_seat", table_id, agreed)
        return table

    async def _addressee(self, caller: Caller, who: str) -> str:
        people, person = self._people, await self._people.find(who)
        if not person or person.kind == Kind.DELETED:
            raise Problem("no_such_addressee", {"name": who[:40]})
        if (account := person.account) == caller.account:
            raise Problem("addressee_is_you")
        if caller.account in await people.blocked_by(account) or people.is_banned(account):
            raise Problem("cannot_be_asked", {"name": people.name(account)})
        return account
