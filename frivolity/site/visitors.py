"""Who is on the site: telling who a connection is, and keeping a Volity player for each."""

import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
from twisted.internet.defer import Deferred, gatherResults

from frivolity.config.basics import GUEST_PREFIX, Account, Secret
from frivolity.config.host import Config
from frivolity.i18n import languages
from frivolity.protocol import jids
from frivolity.protocol.messages import Event
from frivolity.protocol.problems import Problem
from frivolity.runtime import scheduling
from frivolity.runtime.services import Service
from frivolity.site import members
from frivolity.site.connections import Connection
from frivolity.site.operations import Caller, Limits
from frivolity.site.parlors import Parlors
from frivolity.site.people import People, Profile
from frivolity.site.visitor import NOBODY, AccountVisitor, Visitor, VisitorNeeds
from frivolity.store.database import StoreError
from frivolity.store.people import Kind, Person
from frivolity.xmpp.links import Network


class Me(Profile):
    jid: str
    is_guest: bool
    administers: dict[str, str]
    blocks: list[str]
    language: str
    """The one that a member has chosen, if any."""


class Hello(Event, tag="hello"):
    """A connection's first event. It comes again after a change of name, role or blocks."""

    me: Me | None
    guests: bool
    domains: list[str]
    joining: str
    has_mail: bool
    languages: list[str]
    has_lapsed: bool
    is_banned: bool
    banned_until: float | None
    """Unix time, if the ban has an end."""


class Identity(NamedTuple):
    """Who a browser's cookies say that it is. With no account, it is nobody."""

    account: str
    token: str
    blocks: Collection[str]


class Visitors(Service):
    def __init__(
        self,
        config: Config,
        people: People,
        parlors: Parlors,
        network: Network,
        network_of: Callable[[Account], Network],
    ) -> None:
        """`network` is the component's, on which guests and members have their addresses."""
        assert config.web
        self._config = config
        self._settings = config.web
        self._people = people
        self._network = network
        self._network_of = network_of
        self.by_account: dict[str, list[Visitor]] = {}
        self.logged_in: dict[str, AccountVisitor] = {}
        """By their session's token."""
        self.needs = VisitorNeeds(people, parlors, config.web.grace_seconds, self.dismiss)
        self._peers = peers = people.store.peers
        self.introduce_everywhere = peers.everywhere("introduction", self.introduce)
        people.on_change.append(self._person_changed)
        people.presence.addresses.on_change.append(self._presence_changed)

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        everyone = [each for visitors in self.by_account.values() for each in visitors]
        return gatherResults([self.dismiss(each) for each in everyone])

    @property
    def joining(self) -> str:
        return self._settings.club.joining if self._config.component else "closed"

    @property
    def domains(self) -> list[str]:
        """Those whose XMPP accounts can sign in."""
        config, remote = self._config, self._people.remote_parlors
        own = (each for jid, each in self._people.accounts.items() if jid not in remote)
        accounts = filter(None, [config.operator, *own])
        ours = (jids.domain(each.jid) for each in accounts if each.server == config.server)
        listed = dict.fromkeys(self._settings.domains or ours)
        return [domain for domain in listed if not config.is_on_component(domain)]

    # Who a browser is.

    def guest_account(self, guest_id: str) -> str:
        component = self._config.component
        return f"{GUEST_PREFIX}{guest_id}@{component.domain}" if component else ""

    def has_joined(self, guest_id: str) -> bool:
        """If so, the guest's cookie no longer opens that address. But it keeps a ban."""
        people, account = self._people, self.guest_account(guest_id)
        return bool(account) and not (people.is_guest(account) or people.is_banned(account))

    async def account_of(self, token: str) -> str:
        """Nothing, if the session has ended."""
        if visitor := self.logged_in.get(token):
            return jids.bare(visitor.jid)
        if not (token and self._config.component):
            return ""
        people, now = self._people, self._people.now
        account, is_old = await people.read(lambda store: store.people.find_session(token, now))
        if is_old:
            # Nobody need wait: if this is lost, the next visit does it.
            extension = people.write(lambda store: store.people.extend_session(token, now))
            scheduling.start("session extension", extension, StoreError)
        return account

    async def identify(self, guest_id: str, token: str) -> Identity:
        guest = self.guest_account(guest_id) if self._settings.guests else ""
        account = await self.account_of(token) if token else guest
        if token and account and self._people.is_guest(account):
            await self._people.refresh()  # They have just joined, at another host.
        blocks = await self._people.blocked_by(account)
        has_just_joined = not token and self.has_joined(guest_id)
        return Identity("" if has_just_joined else account, token, blocks)

    def connect(self, connection: Connection, who: Identity) -> None:
        is_banned = self._people.is_banned(who.account)
        visitor: Visitor | None = self.logged_in.get(who.token)
        if self._people.is_site_address(who.account) and not is_banned:
            visitor = self._site_visitor(who.account)
        if visitor:
            connection.account, connection.token = who.account, who.token
            connection.hears, visitor.blocks = visitor.hears, frozenset(who.blocks) or NOBODY
            visitor.tab_opened(connection)
        self._people.connections.setdefault(connection.account, set()).add(connection)
        self._share_presence(connection.account)
        has_lapsed = bool(who.token and not (visitor or is_banned))
        connection.send(self._hello(visitor, has_lapsed, who.account if is_banned else ""))

    def disconnect(self, connection: Connection) -> None:
        _remove(self._people.connections, connection.account, connection)
        connection.look_at(None)
        for visitor in list(self.by_account.get(connection.account, ())):
            visitor.tab_closed(connection)
        self._share_presence(connection.account)

    # Their players.

    def of(self, caller: Caller) -> Visitor:
        if visitor := self.logged_in.get(caller.token):
            return visitor
        if not self._people.is_site_address(caller.account):
            raise Problem("sign_in_first")
        return self._site_visitor(caller.account)

    def here(self, account: str) -> list[Visitor]:
        return [each for each in self.by_account.get(account, ()) if each.tabs]

    def addresses(self, account: str) -> list[str]:
        """Of its visitors that have tabs, on any host."""
        own = (each.jid for each in self.here(account))
        return list(dict.fromkeys([*own, *self._people.presence.addresses_elsewhere(account)]))

    def introduce(self, account: str) -> None:
        """Show a new name or role to its owner, and to all who are at a table with them."""
        for visitor in list(self.by_account.get(account, ())):
            visitor.tell(self._hello(visitor))
            for session in visitor.sessions().values():
                session.peers.refresh()

    async def log_in(self, account: str, password: str) -> str:
        """To an XMPP account. Returns the token of a session that lasts while its link does."""
        if not password:
            raise Problem("password_missing")
        if len(self.logged_in) >= self._settings.sessions:
            raise Problem("host_full", retry_after=300)
        jid, config = f"{account}/web-{secrets.token_hex(4)}", self._config
        login = Account(jid, Secret(password), server=config.server, limits=config.limits)
        self._admit(visitor := AccountVisitor(jid, self._network_of(login), self.needs))
        await visitor.first_login
        now = self._people.now
        try:
            await self._people.write(lambda store: members.register_account(store, account, now))
        except (Problem, StoreError):
            self.dismiss(visitor)
            raise
        self.logged_in[visitor.token] = visitor
        return visitor.token

    def dismiss(self, visitor: Visitor) -> Deferred[Any]:
        _remove(self.by_account, jids.bare(visitor.jid), visitor)
        if isinstance(visitor, AccountVisitor):
            self.logged_in.pop(visitor.token, None)
        return visitor.stopService()

    def _share_presence(self, account: str) -> None:
        if self._peers.is_cluster:
            addresses = [each.jid for each in self.here(account)]
            self._people.presence.addresses.put(account, addresses or None)

    def _presence_changed(self, account: str) -> None:
        for visitor in self.by_account.get(account, ()):
            visitor.review_live_games()

    def _review_blocks(self, account: str) -> None:
        blocks = frozenset(self._people.blocks_of(account))
        if behind := [each for each in self.by_account.get(account, ()) if each.blocks != blocks]:
            for visitor in behind:
                visitor.blocks = blocks
            self.introduce(account)

    def _site_visitor(self, account: str) -> Visitor:
        if account not in self.by_account:
            self._admit(Visitor(f"{account}/web", self._network, self.needs))
        return self.by_account[account][0]

    def _admit(self, visitor: Visitor) -> None:
        self.by_account.setdefault(jids.bare(visitor.jid), []).append(visitor)
        visitor.startService()

    def _hello(self, it: Visitor | None, has_lapsed: bool = False, banned: str = "") -> Hello:
        people, me = self._people, None
        if it:
            roles = people.is_guest(it.jid), people.administered_by(it.jid)
            profile = msgspec.structs.astuple(people.profile(it.jid))
            me = Me(*(*profile, it.jid, *roles, sorted(it.blocks), people.person(it.jid).language))
        offer = self._settings.guests, self.domains, self.joining, bool(self._config.notices.smtp)
        until = people.person(banned).banned_until if banned else members.FOR_EVER
        end = None if until == members.FOR_EVER else until
        return Hello(me, *offer, [*languages()], has_lapsed, bool(banned), end)

    def _person_changed(self, person: Person) -> None:
        if person.account in self.by_account:
            self._review_blocks(person.account)
            scheduling.start("visitor review", self._review(person))

    async def _review(self, person: Person) -> None:
        """Act on a change in someone's sanctions or sessions, whoever made it."""
        account = person.account
        if person.kind == Kind.DELETED or self._people.is_banned(account):
            for visitor in list(self.by_account[account]):
                self.dismiss(visitor)
        elif person.kind == Kind.MEMBER:
            for connection in list(self._people.connections.get(account, ())):
                if await self.account_of(connection.token) != account:
                    connection.hang_up()
        self.introduce(account)


@dataclass(eq=False)
class Feature:
    """What the operations that act as a visitor are handed. Each adds what else it needs."""

    _people: People
    _visitors: Visitors
    _parlors: Parlors
    _limits: Limits


def _remove(groups: dict[str, list[Any]] | dict[str, set[Any]], key: str, member: object) -> None:
    groups[key].remove(member)
    if not groups[key]:
        del groups[key]
