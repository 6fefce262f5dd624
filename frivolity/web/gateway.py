"""What all sockets share: who is here, and under which names."""

import secrets
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime

from frivolity.club import members
from frivolity.club.club import Club
from frivolity.club.errors import Denied
from frivolity.config.basics import GUEST_PREFIX, Account, Secret
from frivolity.config.bookkeeper import BookkeeperSettings
from frivolity.config.host import Config
from frivolity.config.parlor import FactorySettings, ParlorSettings
from frivolity.notices.channels import Channels
from frivolity.protocol import jids
from frivolity.protocol.values import Value, is_text
from frivolity.store.database import StoreError
from frivolity.store.people import Kind, Person
from frivolity.store.stores import Stores
from frivolity.web import xmpp_accounts
from frivolity.web.books import Books
from frivolity.web.cookies import Cookies
from frivolity.web.limits import Limits
from frivolity.web.lobby import Lobby
from frivolity.web.matchmaker import Matchmaker
from frivolity.web.name_eraser import NameEraser
from frivolity.web.names import Names
from frivolity.web.opened_tables import OpenedTables
from frivolity.web.parlors import Parlors
from frivolity.web.remote_parlors import RemoteParlors
from frivolity.web.site_client import SiteClient
from frivolity.web.tab import Tab
from frivolity.web.table_session import TableSession
from frivolity.web.visitor import AccountVisitor, Visitor, VisitorNeeds
from frivolity.xmpp.links import Network

_ROLES = {ParlorSettings: "parlor", FactorySettings: "factory", BookkeeperSettings: "bookkeeper"}


class Identity(NamedTuple):
    """Who a browser's cookies say that it is. With no account, it is nobody."""

    account: str
    token: str
    blocks: set[str]


class Gateway:
    def __init__(
        self,
        clock: IReactorTime,
        config: Config,
        accounts: Mapping[str, Account],
        network_of: Callable[[Account], Network],
        stores: Stores,
        club: Club,
        channels: Channels,
    ) -> None:
        assert config.web
        self.clock = clock
        self.config = config
        self.club = club
        self.channels = channels
        channels.screens = club.screens
        self.settings = settings = config.web
        self._accounts = accounts
        self._network_of = network_of
        first = next(iter(accounts.values()), None)
        own = (
            Account(config.site_jid)
            if config.component or not first
            else replace(first, jid=config.site_jid)
        )
        self.client = SiteClient(
            own.jid, network_of(own), club, [*settings.parlors, config.bookkeeper_jid]
        )
        self._remote = RemoteParlors(config, self.client)
        self._services: Mapping[str, Account] = ChainMap(self._remote.settings, accounts)  # type: ignore[arg-type]
        self.cookies = Cookies(settings, stores.cookie_key())
        self.names = Names(stores.guests(), club, self._services)
        self.parlors = Parlors(accounts, self._remote, self.client)
        self.lobby = Lobby(self.parlors, self.names, clock)
        self.books = Books(self.client, config.bookkeeper_jid, club)
        self.matchmaker = Matchmaker(self.parlors, clock, self.new_table)
        self._eraser = NameEraser(club, stores.tables, self._sessions, clock)
        self.limits = Limits(clock, settings)
        self.opened_tables = OpenedTables(settings.tables_per_address)
        self.visitors: dict[str, Visitor] = {}
        """By full JID."""
        self.signed_in: dict[str, AccountVisitor] = {}
        """By the token in their cookie."""
        self._by_account: dict[str, set[Visitor]] = {}
        self._tabs: set[Tab] = set()
        self._announcement: Value = None
        self._needs = VisitorNeeds(
            self.names, self.parlors, club.is_muted, settings.grace_seconds, self.dismiss
        )

    def start(self) -> None:
        self.client.startService()
        self.books.start()
        self._eraser.wake()
        self._remote.start()
        self.club.on_change.append(self._person_changed)
        Deferred.fromCoroutine(self.read_announcement())

    @property
    def joining(self) -> str:
        """Members' addresses are on the component, as guests' are."""
        return self.settings.club.joining if self.config.component else "closed"

    def hello(self, visitor: Visitor | None, **more: Value) -> Value:
        me = visitor and {
            **self.profile(visitor.jid),
            "jid": visitor.jid,
            "is_guest": self.names.is_guest(visitor.jid),
            "administers": self.administered_by(visitor.jid),
            "blocks": sorted(visitor.blocks),
        }
        offer = {
            "guests": self.settings.guests,
            "domains": self._domains,
            "joining": self.joining,
            "has_mail": bool(self.channels.mailer),
        }
        return {
            "event": "hello",
            "me": me,
            "has_lapsed": False,
            "is_banned": False,
            **offer,
            **more,
        }

    def profile(self, jid: str) -> dict[str, Value]:
        return {
            **self.names.describe(jid),
            "joined": self.club.person(jid).joined,
            "is_moderator": self.is_moderator(jid),
            "is_here": any(each.tabs for each in self.visitors_of(jids.bare(jid))),
        }

    def introduce(self, visitor: Visitor) -> None:
        """Show a new name or standing to the visitor, and to all who are at a table with them."""
        visitor.tell(self.hello(visitor))
        for session in visitor.sessions().values():
            session.crowd.refresh()

    async def read_announcement(self) -> None:
        act = await self.club.read(lambda store: store.moderation.latest("announce"))
        self._announcement = act and {"event": "announcement", "id": act.id, "words": act.detail}
        for tab in list(self._tabs):
            self._announce_to(tab)

    def _announce_to(self, tab: Tab) -> None:
        if self._announcement and (tab.identity or self.settings.guests):
            tab.send(self._announcement)

    def is_moderator(self, jid: str) -> bool:
        return self.club.person(jid).is_moderator or bool(self.administered_by(jid))

    def administered_by(self, jid: str) -> dict[str, str]:
        """The role of each service, by JID, that lists this account as an admin."""
        services = self._services.values()
        return {each.jid: _ROLES[type(each)] for each in services if jids.bare(jid) in each.admins}

    def look_away(self, tab: Tab) -> None:
        """A tab looks at one thing at a time."""
        self.lobby.tabs.discard(tab)
        if tab.watching:
            tab.watching.unwatch(tab)
        tab.watching = None
        tab.views += 1

    async def new_table(self, tab: Tab, parlor: str) -> str:
        visitor, _ = tab.visitor, self.parlors.settings(parlor)
        self.limits.new_tables.spend(tab.address)
        await self.opened_tables.make_room(tab.address, partial(self.parlors.is_open, visitor))
        table_id, parlor = await self.parlors.new_table(visitor, parlor)
        self.opened_tables.add(tab.address, table_id, parlor)
        return table_id

    def require_voice(self, visitor: Visitor) -> None:
        if self.club.is_muted(visitor.jid):
            raise Denied("A moderator has muted you.")

    def spend_on_chat(self, tab: Tab) -> None:
        self.require_voice(tab.visitor)
        self.limits.spend_on_chat(tab.address, tab.visitor.jid)

    # Who a browser is.

    def guest_id(self, cookies: str) -> str:
        """The cookie of a guest who has joined no longer opens that address. It keeps a ban."""
        guest_id = self.cookies.guest_id(cookies)
        account = self.guest_account(guest_id) if self.config.component else ""
        has_joined = account and not (self.club.is_guest(account) or self.club.is_banned(account))
        return self.cookies.guest_id("") if has_joined else guest_id

    def guest_account(self, guest_id: str) -> str:
        assert self.config.component
        return f"{GUEST_PREFIX}{guest_id}@{self.config.component.domain}"

    async def account_of(self, token: str) -> str:
        """Nothing, if the token is no longer good."""
        if visitor := self.signed_in.get(token):
            return jids.bare(visitor.jid)
        return await self.club.resume_session(token) if self.config.component else ""

    async def identify(self, guest_id: str, token: str) -> Identity:
        if token:
            account = await self.account_of(token)
        else:
            account = self.guest_account(guest_id) if self.settings.guests else ""
        blocks = await self.club.read(lambda store: store.people.blocked_by(account))
        if not (token or self.club.is_guest(account) or self.club.is_banned(account)):
            account = ""  # They have joined since the cookie was read.
        return Identity(account, token, set(blocks))

    def greet(self, tab: Tab, who: Identity) -> None:
        is_banned, visitor = self.club.is_banned(who.account), self.signed_in.get(who.token)
        if self.config.is_site_address(who.account) and not is_banned:
            jid, network = f"{who.account}/web", self.client.network
            tab.identity = self.visitors.get(jid) or self._admit(Visitor(jid, network, self._needs))
        else:
            tab.identity = visitor
        if tab.identity:
            tab.identity.blocks = who.blocks
            tab.identity.tab_opened(tab)
        self._tabs.add(tab)
        has_lapsed = bool(who.token and not (tab.identity or is_banned))
        tab.send(self.hello(tab.identity, has_lapsed=has_lapsed, is_banned=is_banned))
        self._announce_to(tab)

    def forget(self, tab: Tab) -> None:
        self._tabs.discard(tab)
        self.look_away(tab)
        self.matchmaker.withdraw(tab)
        if tab.identity:
            tab.identity.tab_closed(tab)

    def visitors_of(self, account: str) -> list[Visitor]:
        return list(self._by_account.get(account, ()))

    async def sign_out(self, token: str) -> None:
        if visitor := self.signed_in.get(token):
            self.dismiss(visitor)
        elif token:
            await self.club.write(lambda store: members.end_session(store, token))

    def xmpp_account(self, typed: str) -> str:
        return xmpp_accounts.parse(typed, self._domains)

    async def sign_in(self, bare_jid: str, password: str) -> AccountVisitor:
        if not (password and is_text(password)):
            raise Denied("Enter your password.")
        if len(self.signed_in) >= self.settings.sessions:
            raise Denied("This host is full. Try again later.", retry_after=300)
        jid = f"{bare_jid}/web-{secrets.token_hex(4)}"
        config = self.config
        account = Account(jid, Secret(password), server=config.server, limits=config.limits)
        visitor = AccountVisitor(jid, self._network_of(account), self._needs)
        self._admit(visitor)
        await visitor.first_login
        now = self.club.now
        try:
            await self.club.write(lambda store: members.register_account(store, bare_jid, now))
        except (Denied, StoreError):
            self.dismiss(visitor)
            raise
        self.signed_in[visitor.token] = visitor
        return visitor

    def dismiss(self, visitor: Visitor) -> Deferred[Any]:
        del self.visitors[visitor.jid]
        (others := self._by_account[jids.bare(visitor.jid)]).remove(visitor)
        if not others:
            del self._by_account[jids.bare(visitor.jid)]
        if isinstance(visitor, AccountVisitor):
            self.signed_in.pop(visitor.token, None)
        return visitor.stopService()

    def close(self) -> Deferred[Any]:
        self.lobby.stop()
        self.books.stop()
        self._eraser.stop()
        self._remote.stop()
        self.matchmaker.stop()
        gone = [self.dismiss(visitor) for visitor in list(self.visitors.values())]
        gone.append(self.client.stopService())
        return gatherResults(gone).addCallback(lambda _: self.names.close())

    def _admit(self, visitor: Visitor) -> Visitor:
        self.visitors[visitor.jid] = visitor
        self._by_account.setdefault(jids.bare(visitor.jid), set()).add(visitor)
        visitor.startService()
        return visitor

    def _sessions(self) -> list[TableSession]:
        everyone = (each for crowd in self._needs.crowds.values() for each in crowd.sessions)
        return [each for each in everyone if isinstance(each, TableSession)]

    def _person_changed(self, person: Person) -> None:
        if person.kind == Kind.DELETED:
            self._eraser.wake()
        if person.account in self._by_account:
            Deferred.fromCoroutine(self._review(person))

    async def _review(self, person: Person) -> None:
        """Act on a change in someone's standing or sessions, whoever made it."""
        for visitor in self.visitors_of(person.account):
            if person.kind == Kind.DELETED or self.club.is_banned(person.account):
                self.dismiss(visitor)
                continue
            if person.kind == Kind.MEMBER:
                for tab in [each for each in visitor.tabs if isinstance(each, Tab)]:
                    if await self.club.resume_session(tab.token) != person.account:
                        tab.hang_up()
            self.introduce(visitor)

    @property
    def _domains(self) -> list[str]:
        return xmpp_accounts.domains(self.config, self._accounts.values())
