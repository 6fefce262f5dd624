"""What all sockets share: who is here, and under which names."""

import secrets
from typing import Any

from twisted.internet.defer import Deferred, gatherResults
from twisted.words.protocols.jabber.jid import JID, InvalidFormat

from frivolity.config.basics import GUEST_PREFIX, Account, Secret
from frivolity.host.host import Host
from frivolity.protocol import jids
from frivolity.protocol.values import is_text
from frivolity.web.directory import Directory
from frivolity.web.door import Door
from frivolity.web.limits import Denied, Quota
from frivolity.web.lobby import Lobby
from frivolity.web.names import Names
from frivolity.web.visitor import Guest, Member, Visitor


class Gateway:
    def __init__(self, host: Host) -> None:
        assert host.config.web
        self.host = host
        self.clock = host.reactor
        self.settings = settings = host.config.web
        self.door = Door(settings, host.config.state_dir)
        self.names = Names(host.config.state_dir)
        self.directory = Directory(host, self.names)
        self.lobby = Lobby(self.directory, self.clock)
        self.messages = Quota(self.clock, 5 * settings.messages_per_second, 5, "requests")
        self.chat = Quota(self.clock, 15, 10, "messages")
        self.replays = Quota(self.clock, 30, 10, "replays")
        self.new_tables = Quota(self.clock, settings.tables_per_minute, 60, "new tables")
        self.sign_ins = Quota(self.clock, settings.sign_ins_per_minute, 60, "sign-ins")
        self.visitors: dict[str, Visitor] = {}
        """By full JID."""
        self.members: dict[str, Member] = {}
        """Those who have signed in, by the token in their cookie."""

    def guest(self, guest_id: str) -> Visitor:
        component = self.host.networks.component
        assert component
        jid = f"{GUEST_PREFIX}{guest_id}@{component.domain}/web"
        return self.visitors.get(jid) or self._admit(Guest(jid, component, self))

    async def sign_in(self, typed: str, password: str) -> Member:
        if not (password and is_text(password)):
            raise Denied("Enter your password.")
        if len(self.members) >= self.settings.sessions:
            raise Denied("This host is full. Try again later.", is_passing=True)
        jid = f"{self._account(typed)}/web-{secrets.token_hex(4)}"
        config = self.host.config
        account = Account(jid, Secret(password), server=config.server, limits=config.limits)
        member = Member(jid, self.host.networks.of(account), self)
        self._admit(member)
        await member.first_login
        self.members[member.token] = member
        return member

    def dismiss(self, visitor: Visitor) -> Deferred[Any]:
        del self.visitors[visitor.jid]
        if isinstance(visitor, Member):
            self.members.pop(visitor.token, None)
        return visitor.stopService()

    def close(self) -> Deferred[Any]:
        self.lobby.stop()
        gone = [self.dismiss(visitor) for visitor in list(self.visitors.values())]
        return gatherResults(gone).addCallback(lambda _: self.names.close())

    def _admit(self, visitor: Visitor) -> Visitor:
        self.visitors[visitor.jid] = visitor
        visitor.startService()
        return visitor

    def _account(self, typed: str) -> str:
        domains = self.directory.domains()
        if not domains:
            raise Denied("This host has no accounts to sign in to.")
        account = jids.bare(jids.normalize(typed.strip()))
        account = account if "@" in account else f"{account}@{domains[0]}"
        if not (jids.is_valid(account) and jids.domain(account) in domains):
            raise Denied(f"Use an account on {' or '.join(domains)}.")
        try:
            return str(JID(account).userhost())
        except (InvalidFormat, UnicodeError):
            raise Denied("That name has characters that an account's cannot.") from None
