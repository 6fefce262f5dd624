"""Joining, signing in and out, and all else that changes who a browser is."""

from dataclasses import dataclass

from frivolity.protocol import jids
from frivolity.protocol.messages import Message, Request
from frivolity.protocol.problems import Problem
from frivolity.site import members, names
from frivolity.site.operations import Address, Caller, Rate, Who, operation
from frivolity.site.passwords import Passwords
from frivolity.site.visitors import Feature
from frivolity.store.people import Kind, Person
from frivolity.store.tables import Store


class Session(Message):
    """For a door to keep from scripts, in place of the one that the caller had."""

    account: str = ""
    token: str = ""
    lasts: bool = True
    """Whether it outlasts the host's restart."""


class WithPassword(Request):
    password: str


class SignUp(WithPassword):
    name: str
    invitation: str = ""


class SignIn(WithPassword):
    account: str
    """A member's name, or else an XMPP account."""


class ResetPassword(WithPassword):
    token: str


class ChangePassword(Request):
    old: str
    new: str


@dataclass(eq=False)
class Sessions(Feature):
    _passwords: Passwords

    @operation(Who.ANYONE, Rate.JOIN)
    async def sign_up(self, caller: Caller, request: SignUp) -> Session:
        if (joining := self._visitors.joining) == "closed":
            raise Problem("joining_closed")
        people, now = self._people, self._people.now
        name, guest = names.checked(request.name), people.person(caller.guest)
        earlier = self._sanctioned_here(caller)
        for person in earlier:
            members.require_not_banned(person, now)
        if joining == "invitation":
            await people.read(lambda it: members.require_invitation(it, request.invitation, now))
        await people.read(lambda store: members.require_free_name(store, name))
        hashed = await self._passwords.hash(request.password)

        def join(store: Store) -> str:
            if joining == "invitation":
                members.require_invitation(store, request.invitation, now)
                store.people.use_link(request.invitation, now)
            token = members.join(store, guest, name, hashed, now)
            members.inherit_mute(store, guest.account, earlier)
            return token

        token = await people.write(join)
        await people.forget_guest(guest.account)
        return Session(guest.account, token)

    @operation(Who.ANYONE, Rate.REQUEST)
    async def sign_in(self, caller: Caller, request: SignIn) -> Session:
        person = await self._people.find(request.account)
        is_member = person and person.kind == Kind.MEMBER
        account = person.account if person else request.account
        account = account if is_member else self._xmpp_account(account)
        address = Address(caller.address.network, account if caller.has_been(account) else "")
        with self._limits.signing_in(address):
            self._limits.spend_on_guess(address, account)
            if is_member:
                start = members.start_session
                return Session(account, await self._passwords.do(account, request.password, start))
            return Session(account, await self._visitors.log_in(account, request.password), False)

    @operation(Who.ANYONE, Rate.REQUEST)
    async def sign_out(self, caller: Caller, request: Request) -> Session:
        if visitor := self._visitors.logged_in.get(token := caller.token):
            self._visitors.dismiss(visitor)
        elif token:
            await self._people.write(lambda store: store.people.end_session(token))
        return Session()

    @operation(Who.MEMBER, Rate.REQUEST)
    async def change_password(self, caller: Caller, request: ChangePassword) -> Session:
        self._limits.spend_on_guess(caller.address, account := caller.account)
        hashed = await self._passwords.hash(request.new)
        token = await self._passwords.do(
            account, request.old, lambda it, _, now: members.set_password(it, account, hashed, now)
        )
        return Session(account, token)

    @operation(Who.ANYONE, Rate.REQUEST)
    async def reset_password(self, caller: Caller, request: ResetPassword) -> Session:
        people, now = self._people, self._people.now

        def whose(store: Store) -> str:
            return members.account_to_reset(store, request.token, now)

        with self._limits.signing_in(Address(caller.address.network)):
            members.require_not_banned(people.person(account := await people.read(whose)), now)
            hashed = await self._passwords.hash(request.password)
            token = await people.write(lambda it: members.set_password(it, whose(it), hashed, now))
        return Session(account, token)

    @operation(Who.MEMBER, Rate.REQUEST)
    async def delete_membership(self, caller: Caller, request: WithPassword) -> Session:
        self._limits.spend_on_guess(caller.address, caller.account)
        await self._passwords.do(
            caller.account, request.password, lambda it, account, _: members.delete(it, account)
        )
        return Session()

    def _sanctioned_here(self, caller: Caller) -> list[Person]:
        """The muted or banned whom this browser is signed in as, or last was."""
        now = self._people.now
        return [
            it
            for it in map(self._people.person, self._people.standings.by_account)
            if (it.muted_until > now or it.banned_until > now)
            and (it.account == caller.account or caller.has_been(it.account))
        ]

    def _xmpp_account(self, typed: str) -> str:
        """Its bare JID. A name alone is on the first of the domains."""
        if not (domains := self._visitors.domains):
            raise Problem("wrong_password")
        account = jids.bare(jids.normalize(typed.strip()))
        account = account if "@" in account else f"{account}@{domains[0]}"
        if not (jids.local(account) and jids.domain(account) in domains):
            raise Problem("wrong_domain", {"domains": domains})
        if not jids.is_valid(account):
            raise Problem("account_characters")
        return account
