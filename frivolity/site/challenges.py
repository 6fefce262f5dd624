"""Opening a table: for anyone, or for certain people, by a challenge or an invitation."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2s
from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta

from frivolity.protocol import jids
from frivolity.protocol.listings import Challenge, ChallengeState, TableDetails
from frivolity.protocol.messages import MAX_LINE, Event, Message, Page, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.table_spec import NamedSeat, TableSpec
from frivolity.protocol.values import INTS, Value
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
    partner: str = ""
    """In a game of partners, one more to challenge, who is to be on the challenger's side."""


class Invite(AtTable):
    who: str
    text: str = ""


class Invited(Message):
    name: str
    has_arrived: bool
    """XMPP does not say whether a message to a bare address is read."""


class Withdraw(AtTable):
    who: str = ""
    """The account whose invitation it is, unless it is the table's own challenge."""


class DismissChallenge(AtTable):
    parlor: str


class ShownChallenge(Message):
    table: str
    parlor: str
    game: str
    kind: str
    state: ChallengeState
    maker: Named | None
    players: list[Named]
    awaited: list[Named]
    terms: dict[str, int | bool]
    options: dict[str, Value]
    """By their labels."""


class ChallengeChanged(Event, tag="challenge_changed"):
    challenge: ShownChallenge


@dataclass(eq=False)
class Challenges(Feature):
    _tables: Tables
    _lobby: Lobby
    _tables_per_address: int
    _salt: bytes = field(repr=False)

    def __post_init__(self) -> None:
        self._parlors.directory.on_challenge.append(self._tell)

    @operation(Who.VISITOR, Rate.REQUEST)
    async def new_table(self, caller: Caller, request: AtParlor) -> str:
        return await self.open_table(caller, request.parlor, TableSpec())

    @operation(Who.SPEAKER, Rate.CHAT)
    async def challenge(self, caller: Caller, request: NewChallenge) -> str:
        """Answers with the id of a new table, at which a seat is kept for each of them."""
        people, terms = self._people, Terms.parse(request.terms)
        game = await self._parlors.describe(request.parlor)
        names = [request.who] if isinstance(request.who, str) else request.who
        names = [request.partner, *names] if request.partner else names
        if len(names) >= len(game["seats"]):
            raise Problem("too_many_opponents", {"most": len(game["seats"]) - 1})
        accounts = [await self._addressee(caller, each) for each in names]
        for account in accounts:
            if not (account in people.presence or people.person(account).joined):
                raise Problem("challenged_is_away", {"name": people.name(account)})
        if terms.rated and any(map(people.is_guest, (*accounts, caller.account))):
            raise Problem("guest_unrated")
        seats = [NamedSeat(caller.account, request.seat, True), *map(NamedSeat, accounts)]
        if request.partner:
            mine, theirs = _side(game, request.seat)
            seats[:2] = NamedSeat(caller.account, mine, True), NamedSeat(accounts[0], theirs)
        fewest = self._parlors.offers()[request.parlor]["fewest_players"]
        spec = TableSpec.fresh(
            "challenge",
            seats=seats,
            is_by_lot=True,
            has_open_seats=len(accounts) + 1 < fewest,
            terms=terms.dump(),
            options=request.options,
            visibility=request.visibility,
        )
        table = await self.open_table(caller, request.parlor, spec)
        if made := await self._find(caller, table):
            self._parlors.directory.announce(*made)
        return table

    @operation(Who.VISITOR, Rate.LOOKUP, reads=True)
    async def challenge_at(self, caller: Caller, request: AtTable) -> ShownChallenge | None:
        """The caller's challenge or invitation at a table, even once that has closed."""
        found = await self._find(caller, request.table)
        return self.shown(*found) if found else None

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def accept_challenge(self, caller: Caller, request: AtTable) -> None:
        """The last to accept starts the game, though none of its players has the table open."""
        table = await self._answer(caller, request.table, "frivolity.answer_seat", True)
        found = None if table["slow"] else await self._find(caller, request.table)
        for account in found[1].players if found and not found[1].awaited else ():
            goes_by_page = account == caller.account and caller.connection
            if self._people.is_site_address(account) and not goes_by_page:
                with suppress(Problem):
                    await self._tables.own_session(Caller(account), request.table)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def decline_challenge(self, caller: Caller, request: AtTable) -> None:
        await self._answer(caller, request.table, "frivolity.answer_seat", False)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def withdraw_challenge(self, caller: Caller, request: Withdraw) -> None:
        if request.who:
            await self._answer(caller, request.table, "frivolity.withdraw_invitation", request.who)
        else:
            await self._answer(caller, request.table, "frivolity.answer_seat", False)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def dismiss_challenge(self, caller: Caller, request: DismissChallenge) -> None:
        """Take one that is over off the caller's list."""
        people, jid = self._people, self._parlors.settings(request.parlor).jid
        await self._visitors.of(caller).ask(jid, "frivolity.dismiss_challenge", request.table)
        people.games_changed_everywhere(caller.account)

    @operation(Who.VISITOR, Rate.REQUEST)
    def invitable(self, caller: Caller, request: Request) -> Page[Named]:
        """Those who are looking at the lobby."""
        people, me = self._people, caller.account
        looking = set(islice(self._lobby.accounts(), 5 * MOST_LISTED)) - {me, *people.blocks_of(me)}
        accounts = [it for it in looking if not (people.is_muted(me) or me in people.blocks_of(it))]
        return Page([self._people.named(each) for each in sorted(accounts)[:MOST_LISTED]])

    @operation(Who.SPEAKER, Rate.CHAT)
    async def invite(self, caller: Caller, request: Invite) -> Invited:
        table, who = await self._tables.own_session(caller, request.table), request.who.strip()
        if len(request.text) > MAX_LINE:
            raise Problem("message_length", {"most": MAX_LINE})
        account = await self._addressee(caller, who)
        name, here = self._people.name(account), self._visitors.addresses(account)
        if any(jids.bare(each) == account for each in table.room.occupants):
            raise Problem("invited_is_here", {"name": name})
        # A guest or member would be writing to strangers in the name of the operator's domain.
        has_account = isinstance(self._visitors.of(caller), AccountVisitor)
        if not here and self._people.person(account).kind == Kind.MEMBER:
            await table.ask("frivolity.keep_invitation", account)
            return Invited(name, has_arrived=True)
        if not (here or (has_account and not self._people.is_site_address(account))):
            raise Problem("invited_is_away", {"name": name})
        addresses = here or [who if "/" in who else account]
        for jid in addresses:
            await table.ask("volity.invite_player", jid, request.text, timeout=90)
        return Invited(name, bool(jids.resource(addresses[0])))

    async def open_table(self, caller: Caller, parlor: str, spec: TableSpec) -> str:
        """It counts against the caller's limits, and their address's, which no parlor learns."""
        self._limits.spend(Rate.NEW_TABLE, caller.address)
        spec.creator = caller.account
        for key, share in caller.address.shares:
            hidden = blake2s(key.encode(), key=self._salt).hexdigest()
            spec.quotas[hidden] = min(share * self._tables_per_address, INTS[-1])
        return await self._parlors.new_table(parlor, spec)

    def shown(self, parlor: str, it: Challenge) -> ShownChallenge:
        named, offer = self._people.named, self._parlors.directory.offers.get(parlor)
        declared = offer["ruleset"]["options"] if offer else []
        labels = {each["key"]: each.get("label") for each in declared}
        return ShownChallenge(
            it.table,
            parlor,
            offer["ruleset"]["name"] if offer else "",
            it.kind,
            it.state,
            named(it.maker) if it.maker else None,
            [*map(named, it.players)],
            [*map(named, it.awaited)],
            dict(it.terms),
            {labels.get(key) or key: value for key, value in it.options.items()},
        )

    def is_wanted(self, challenge: Challenge, account: str) -> bool:
        """Nothing is heard of the challenge of someone who is blocked, not even its end."""
        return challenge.maker not in self._people.blocks_of(account)

    def _tell(self, parlor: str, challenge: Challenge) -> None:
        people, event = self._people, ChallengeChanged(self.shown(parlor, challenge))
        for account in challenge.players:
            people.games_changed(account)
            for each in self._visitors.here(account) if self.is_wanted(challenge, account) else ():
                each.tell(event)

    async def _find(self, caller: Caller, table_id: str) -> tuple[str, Challenge] | None:
        question = "frivolity.get_challenge_of", caller.account, table_id
        answers, _ = await self._parlors.ask_each(self._parlors.client, list[Challenge], *question)
        return next(((parlor, each[0]) for parlor, each in answers.items() if each), None)

    async def _answer(
        self, caller: Caller, table_id: str, method: str, answer: Value
    ) -> TableDetails:
        me = self._visitors.of(caller)
        with me.kept():
            if not (table := await self._parlors.table(me, table_id)):
                raise Problem("table_closed")
            parlor = self._parlors.jid_of(jids.bare(table["referee"]))
            await me.ask(parlor, method, table_id, answer)
        return table

    async def _addressee(self, caller: Caller, who: str) -> str:
        people, person = self._people, await self._people.find(who)
        if not person or person.kind == Kind.DELETED:
            raise Problem("no_such_addressee", {"name": who[:40]})
        if (account := person.account) == caller.account:
            raise Problem("addressee_is_you")
        if people.standings.obstacle([caller.account, account]):
            raise Problem("cannot_be_asked", {"name": people.name(account)})
        return account


def _side(game: Mapping[str, Value], seat: str) -> tuple[str, str]:
    """The challenger's seat, by lot unless they asked for one, and their partner's."""
    seat = seat or secrets.choice(game["seats"])
    for side in game.get("partner_seats", ()):
        if seat in side and len(side) > 1:
            return seat, next(each for each in side if each != seat)
    raise Problem("seat_has_no_partner")
