"""Opening a table: for anyone, or for certain people, by a challenge or an invitation."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from frivolity.protocol import jids
from frivolity.protocol.errors import Refusal
from frivolity.protocol.messages import Message, Page, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Value
from frivolity.site.limits import Limits, Rate
from frivolity.site.lobby import Lobby
from frivolity.site.opened_tables import OpenedTables
from frivolity.site.operations import Caller, Who, operation
from frivolity.site.parlors import Parlors
from frivolity.site.people import Named, People
from frivolity.site.table_session import MAX_LINE
from frivolity.site.tables import AtTable, Tables
from frivolity.site.visitor import AccountVisitor
from frivolity.site.visitors import Visitors
from frivolity.store.people import Kind
from frivolity.table.terms import Terms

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


class Challenges:
    def __init__(
        self,
        people: People,
        visitors: Visitors,
        parlors: Parlors,
        tables: Tables,
        lobby: Lobby,
        limits: Limits,
        tables_per_address: int,
    ) -> None:
        self._people = people
        self._visitors = visitors
        self._parlors = parlors
        self._tables = tables
        self._lobby = lobby
        self._limits = limits
        self._opened = OpenedTables(tables_per_address)

    @operation(Who.VISITOR, Rate.REQUEST)
    async def new_table(self, caller: Caller, request: AtParlor) -> str:
        visitor, _ = self._visitors.of(caller), self._parlors.settings(request.parlor)
        self._limits.spend(Rate.NEW_TABLE, caller.address)
        await self._opened.make_room(caller.address, partial(self._parlors.is_open, visitor))
        table_id, parlor = await self._parlors.new_table(visitor, request.parlor)
        self._opened.add(caller.address, table_id, parlor)
        return table_id

    @operation(Who.SPEAKER, Rate.CHAT)
    async def challenge(self, caller: Caller, request: Challenge) -> str:
        """Answers with the id of a new table, at which a seat is kept for them."""
        people, terms = self._people, Terms.parse(request.terms)
        account = await self._addressee(caller, request.who)
        if not (self._visitors.here(account) or (terms.is_slow and people.person(account).joined)):
            raise Problem("challenged_is_away", {"name": people.name(account)})
        if request.terms.get("rated") and any(map(people.is_guest, (account, caller.account))):
            raise Problem("guest_unrated")
        table = await self.open_table(caller, request.parlor, terms.dump(), [account])
        game = await self._parlors.describe(request.parlor)
        for each in self._visitors.here(account):
            each.tell_invitation(caller.account, table, game["name"], terms=terms.dump())
        return table

    @operation(Who.VISITOR, Rate.REQUEST)
    async def decline_challenge(self, caller: Caller, request: AtTable) -> None:
        async with self._tables.at_table(self._visitors.of(caller), request.table) as session:
            await session.ask("frivolity.decline_seat")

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

    async def open_table(
        self, caller: Caller, parlor: str, terms: dict[str, Value], others: Sequence[str]
    ) -> str:
        """The caller is seated, and a seat is kept for each of the other accounts.

        For a slow game they are ready too, so that it can start after they have left.
        """
        opener, table_id = self._visitors.of(caller), await self.new_table(caller, AtParlor(parlor))
        async with self._tables.at_table(opener, table_id, parlor) as session:
            seats = list(
                dict.fromkeys(
                    [
                        *(await session.current_view(1)).required,
                        *session.summary["ruleset"]["seats"],
                    ]
                )
            )
            await session.ask("volity.sit", opener.jid, seats[0])
            await session.ask("frivolity.set_terms", terms)
            for seat, account in zip(seats[1:], others, strict=False):
                await session.ask("frivolity.reserve", seat, account)
            if "per_move" in terms:
                with suppress(Refusal):
                    await session.ask("volity.ready")
        return table_id

    async def _addressee(self, caller: Caller, who: str) -> str:
        people, person = self._people, await self._people.find(who)
        if not person or person.kind == Kind.DELETED:
            raise Problem("no_such_addressee", {"name": who[:40]})
        if (account := person.account) == caller.account:
            raise Problem("addressee_is_you")
        if caller.account in await people.blocked_by(account) or people.is_banned(account):
            raise Problem("cannot_be_asked", {"name": people.name(account)})
        return account
