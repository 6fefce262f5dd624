"""Making and revoking API tokens, and the members that are added for programs to play as."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from msgspec import Meta, field

from frivolity.config.basics import GUEST_PREFIX
from frivolity.protocol import jids
from frivolity.protocol.messages import Message, Page, Request
from frivolity.protocol.problems import Problem
from frivolity.site import members, names
from frivolity.site.operations import Caller, Rate, Scope, Who, operation
from frivolity.site.people import Named, People
from frivolity.store.people import Kind, Person
from frivolity.store.tables import Store

T = TypeVar("T")

MOST_TOKENS = 20
MOST_BOTS = 5
"""That a member can add for themselves. The operator can give them more."""


class OfMember(Request, kw_only=True):
    who: str = ""
    """The name of one of the caller's bots. By default, the caller."""


class MakeToken(OfMember):
    label: Annotated[str, Meta(max_length=60)] = ""
    scopes: list[Scope] = field(default_factory=lambda: [Scope.PLAY])
    """Every token can also read."""


class RevokeToken(OfMember):
    id: str


class BotName(Request):
    name: str


class NewMember(BotName):
    is_bot: bool = False
    owner: str = ""
    """Of a bot, by name. By default it is the operator's."""


class Added(Message):
    name: str
    link: str
    """It sets a password, once."""


class MadeToken(Message):
    token: str


class ListedToken(Message):
    id: str
    label: str
    scopes: list[str]
    made: float


class Holder(Named):
    tokens: list[ListedToken]


@dataclass(eq=False)
class Tokens:
    """These need only the store, so the command has them too."""

    _people: People
    _site_url: str
    _domain: str
    """The component's, if there is one."""

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def tokens(self, caller: Caller, request: OfMember) -> Page[Holder]:
        """A member's tokens, and then those of each of their bots. No secret is shown again."""
        self._people.topics.watch(caller.connection, "tokens", caller.account)
        account = (await self._holder(caller, request)).account
        held = await self._people.read(
            lambda it: {x: it.tokens.of(x) for x in (account, *it.tokens.bots_of(account))}
        )
        holders = []
        for named, tokens in zip(map(self._people.named, held), held.values(), strict=True):
            listed = [ListedToken(it.id, it.label, it.scopes, it.made) for it in tokens]
            holders.append(Holder(named.account, named.name, named.kind, listed))
        return Page(holders)

    @operation(Who.MEMBER, Rate.COMPLAINT, by_token=False)
    async def make_token(self, caller: Caller, request: MakeToken) -> MadeToken:
        account, now = (await self._holder(caller, request)).account, self._people.now
        scopes = [each.value for each in Scope if each in (Scope.READ, *request.scopes)]

        def make(store: Store) -> str:
            person = store.people.get(account)
            if not (person and person.kind == Kind.MEMBER):
                raise Problem("not_a_member")
            if person.banned_until > now:
                raise Problem("banned_already")
            if len(store.tokens.of(account)) >= MOST_TOKENS:
                raise Problem("too_many_tokens", {"most": MOST_TOKENS})
            return store.tokens.add(account, request.label.strip(), scopes, now)

        return MadeToken(await self._write(caller, make))

    @operation(Who.MEMBER, Rate.LOOKUP, by_token=False)
    async def revoke_token(self, caller: Caller, request: RevokeToken) -> None:
        account = (await self._holder(caller, request)).account

        def revoke(store: Store) -> None:
            found = [each for each in store.tokens.of(account) if each.id == request.id]
            if not found:
                raise Problem("no_such_token")
            store.tokens.revoke(found[0])

        await self._write(caller, revoke)

    @operation(Who.MEMBER, Rate.JOIN, by_token=False)
    async def add_bot_member(self, caller: Caller, request: BotName) -> Named:
        """A bot member that the caller owns."""
        if self._people.is_muted(caller.account):
            raise Problem("muted")
        owner = await self._holder(caller, OfMember())

        def add(store: Store) -> Person:
            if len(store.tokens.bots_of(owner.account)) >= MOST_BOTS:
                raise Problem("too_many_bots", {"most": MOST_BOTS})
            return self._add(store, request.name, True, owner)

        return self._people.named((await self._write(caller, add)).account)

    @operation(Who.MEMBER, Rate.LOOKUP, by_token=False)
    async def delete_bot_member(self, caller: Caller, request: BotName) -> None:
        bot = await self._holder(caller, OfMember(who=request.name))
        if bot.account == caller.account:
            raise Problem("not_your_bot")
        await self._write(caller, lambda store: members.delete(store, bot.account))

    @operation(Who.OPERATOR, Rate.LOOKUP)
    async def add_member(self, caller: Caller, request: NewMember) -> Added:
        owner = await self._member(request.owner) if request.owner else None

        def add(store: Store) -> Added:
            person = self._add(store, request.name, request.is_bot or bool(owner), owner)
            path = members.reset_path(store, person.account, self._people.now)
            return Added(person.name, self._site_url + path)

        return await self._people.write(add)

    @operation(Who.VISITOR, Rate.LOOKUP, reads=True)
    async def bot_owner(self, caller: Caller, request: BotName) -> Named | None:
        """None for a bot of the operator's."""
        bot = (await self._member(request.name)).account
        owner = await self._people.read(lambda store: store.tokens.owner_of(bot))
        return self._people.named(owner) if owner else None

    async def _write(self, caller: Caller, work: Callable[[Store], T]) -> T:
        result = await self._people.write(work)
        self._people.topics.changed("tokens", caller.account)
        return result

    def _add(self, store: Store, name: str, is_bot: bool, owner: Person | None) -> Person:
        if not self._domain:
            raise Problem("needs_component")
        if owner and jids.is_bot_member(owner.account):
            raise Problem("bot_owns_bot")
        prefix = jids.BOT_MEMBER_PREFIX if is_bot else GUEST_PREFIX
        person = members.add(store, prefix, self._domain, names.checked(name), self._people.now)
        if owner:
            store.tokens.set_owner(person.account, owner.account)
        return person

    async def _holder(self, caller: Caller, request: OfMember) -> Person:
        """The member whose tokens are meant, if the caller may manage them."""
        person = await self._member(request.who or caller.account)
        if not (caller.is_command or person.account == caller.account):
            owner = await self._people.read(lambda store: store.tokens.owner_of(person.account))
            if owner != caller.account:
                raise Problem("not_your_bot")
        return person

    async def _member(self, who: str) -> Person:
        if not (person := await self._people.find(who)):
            raise Problem("no_such_player", {"name": who[:40]})
        if person.kind != Kind.MEMBER:
            raise Problem("not_a_member")
        return person
