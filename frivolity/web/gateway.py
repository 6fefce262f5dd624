"""What all sockets share: who is here, and under which names."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime

from frivolity.client.player import Player
from frivolity.config.basics import GUEST_PREFIX, Account, Secret
from frivolity.config.bookkeeper import BookkeeperSettings
from frivolity.config.host import Config
from frivolity.config.parlor import FactorySettings, ParlorSettings
from frivolity.protocol import jids
from frivolity.protocol.values import Value, is_text
from frivolity.web.cookies import Cookies
from frivolity.web.limits import Denied, RequestLimit
from frivolity.web.lobby import Lobby
from frivolity.web.names import Names
from frivolity.web.opened_tables import OpenedTables
from frivolity.web.parlors import Parlors
from frivolity.web.tab import Tab
from frivolity.web.visitor import AccountVisitor, Visitor, VisitorNeeds
from frivolity.xmpp.links import Network

_ROLES = {ParlorSettings: "parlor", FactorySettings: "factory", BookkeeperSettings: "bookkeeper"}


class Gateway:
    def __init__(
        self,
        clock: IReactorTime,
        config: Config,
        accounts: Mapping[str, Account],
        network_of: Callable[[Account], Network],
    ) -> None:
        assert config.web
        self.clock = clock
        self.config = config
        self.settings = settings = config.web
        self._accounts = accounts
        self._network_of = network_of
        if config.component:
            own = Account(self._guest_jid("site"))
        else:
            first = next(iter(accounts.values()))
            own = replace(first, jid=f"{jids.bare(first.jid)}/web-site")
        self.client = Player(own.jid, network_of(own))
        """The site's own address, which asks for what every visitor is shown."""
        self.cookies = Cookies(settings, config.state_dir)
        self.names = Names(config, accounts)
        self.parlors = Parlors(accounts, self.client)
        self.lobby = Lobby(self.parlors, self.names, clock)
        self.messages = RequestLimit(clock, 5 * settings.messages_per_second, 5, "requests")
        self._chat = RequestLimit(clock, 15, 10, "messages")
        self._chat_by_address = RequestLimit(clock, 150, 10, "messages")
        self.replays = RequestLimit(clock, 100, 10, "replays")
        self.opened_tables = OpenedTables(settings.tables_per_address)
        self.new_tables = RequestLimit(clock, settings.tables_per_minute, 60, "new tables")
        self.sign_ins = RequestLimit(clock, settings.sign_ins_per_minute, 60, "sign-ins")
        self._guesses = RequestLimit(clock, 10, 60, "sign-ins")
        self.visitors: dict[str, Visitor] = {}
        """By full JID."""
        self.signed_in: dict[str, AccountVisitor] = {}
        """By the token in their cookie."""
        self._needs = VisitorNeeds(self.names, self.parlors, settings.grace_seconds, self.dismiss)

    def hello(self, visitor: Visitor | None, has_lapsed: bool = False) -> Value:
        """`has_lapsed`: the browser was once signed in."""
        me = visitor and {
            "jid": visitor.jid,
            "name": self.names.of(visitor.jid),
            "is_guest": self.names.is_guest(visitor.jid),
            "administers": self.administered_by(visitor.jid),
        }
        offer = {"guests": self.settings.guests, "domains": self._domains()}
        return {"event": "hello", "me": me, "has_lapsed": has_lapsed, **offer}

    def administered_by(self, jid: str) -> dict[str, str]:
        """The role of each service, by JID, that lists this account as an admin."""
        services = self._accounts.values()
        return {each.jid: _ROLES[type(each)] for each in services if jids.bare(jid) in each.admins}

    def look_away(self, tab: Tab) -> None:
        """A tab looks at one thing at a time."""
        self.lobby.tabs.discard(tab)
        if tab.watching:
            tab.watching.unwatch(tab)
        tab.watching = None
        tab.views += 1

    def spend_on_chat(self, tab: Tab) -> None:
        self._chat.spend(tab.visitor.jid)
        self._chat_by_address.spend(tab.address)

    def guest(self, guest_id: str) -> Visitor:
        jid = self._guest_jid(guest_id)
        return self.visitors.get(jid) or self._admit(Visitor(jid, self.client.network, self._needs))

    async def sign_in(self, typed: str, password: str, address: str) -> AccountVisitor:
        if not (password and is_text(password)):
            raise Denied("Enter your password.")
        if len(self.signed_in) >= self.settings.sessions:
            raise Denied("This host is full. Try again later.", is_passing=True)
        jid = f"{self._account(typed)}/web-{secrets.token_hex(4)}"
        self._guesses.spend(f"{address} {jids.bare(jid)}")
        config = self.config
        account = Account(jid, Secret(password), server=config.server, limits=config.limits)
        visitor = AccountVisitor(jid, self._network_of(account), self._needs)
        self._admit(visitor)
        await visitor.first_login
        self.signed_in[visitor.token] = visitor
        return visitor

    def dismiss(self, visitor: Visitor) -> Deferred[Any]:
        del self.visitors[visitor.jid]
        if isinstance(visitor, AccountVisitor):
            self.signed_in.pop(visitor.token, None)
        return visitor.stopService()

    def close(self) -> Deferred[Any]:
        self.lobby.stop()
        gone = [self.dismiss(visitor) for visitor in list(self.visitors.values())]
        gone.append(self.client.stopService())
        return gatherResults(gone).addCallback(lambda _: self.names.guests.close())

    def _admit(self, visitor: Visitor) -> Visitor:
        self.visitors[visitor.jid] = visitor
        visitor.startService()
        return visitor

    def _guest_jid(self, guest_id: str) -> str:
        assert self.config.component
        return f"{GUEST_PREFIX}{guest_id}@{self.config.component.domain}/web"

    def _domains(self) -> list[str]:
        """Where those who sign in may have their accounts."""
        accounts = filter(None, [self.config.operator, *self._accounts.values()])
        ours = (jids.domain(each.jid) for each in accounts if each.server == self.config.server)
        listed = dict.fromkeys(self.settings.domains or ours)
        return [domain for domain in listed if not self.config.is_on_component(domain)]

    def _account(self, typed: str) -> str:
        domains = self._domains()
        if not domains:
            raise Denied("This host has no accounts to sign in to.")
        account = jids.bare(jids.normalize(typed.strip()))
        account = account if "@" in account else f"{account}@{domains[0]}"
        if not (jids.local(account) and jids.domain(account) in domains):
            raise Denied(f"Use an account on {' or '.join(domains)}.")
        if not jids.is_valid(account):
            raise Denied("That name has characters that an account's cannot.")
        return account
