"""Sharing the XMPP connections that a server lets only one host have.

Those are the component's, and the login of each service. The leading host has them, and passes each
stanza to the host whose table or request it is about. A referee with a login needs none of this.
"""

import re
import secrets
from collections.abc import Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any
from xml.etree.ElementTree import Element

from frivolity.config.basics import Account
from frivolity.config.host import Config
from frivolity.config.parlor import FactorySettings, ParlorSettings
from frivolity.host.networks import Networks
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.protocol.problems import Problem
from frivolity.site.presence import PRESENT
from frivolity.store.peers import SHARDS
from frivolity.store.postgres.peers import ClusterPeers
from frivolity.xmpp.connection import Connection, Sharing
from frivolity.xmpp.entity import run_of

_TABLE = re.compile(rf"[{SHARDS}]{{16}}(?=$|-bot)")


class StanzaRelay(Sharing):
    def __init__(
        self,
        peers: ClusterPeers,
        config: Config,
        accounts: Mapping[str, Account],
        networks: Networks,
    ) -> None:
        """`accounts` has the settings of each running service, by bare JID, and may change."""
        self._peers = peers
        self._config = config
        self._accounts = accounts
        self._connections: dict[str, Connection] = {}
        self._borrowed: dict[str, str] = {}
        self._logins = peers.replica("logins", str)
        """The lead's connections that are up. A new value says that stanzas may have been lost."""
        self._present = peers.replica(PRESENT, list[str])
        self._logins.on_change.append(self._follow)
        peers.on_lead.append(self._stop_borrowing)
        self._send_out = peers.to_one("stanzas out", self._write)
        self._send_in = peers.to_one("stanza in", self._receive)
        networks.permit.sharing = self
        networks.local.run = peers.me
        networks.local.may_receive = self._may_receive

    def add(self, connection: Connection) -> None:
        label, config = connection.label, self._config
        account = self._accounts.get(jids.bare(label))
        if not jids.local(label) or label in (config.site_jid, account and account.jid):
            self._connections[label] = connection
            self._follow(label)

    def remove(self, connection: Connection) -> None:
        if self._is_shared(connection):
            del self._connections[connection.label]
            self._borrowed.pop(connection.label, None)

    def is_borrowed(self, connection: Connection) -> bool:
        return self._is_shared(connection) and not self._peers.is_leading

    def note_change(self, connection: Connection) -> None:
        if self._is_shared(connection) and self._peers.is_leading:
            self._logins.put(connection.label, secrets.token_hex(4) if connection.is_up else None)

    def pass_on(self, connection: Connection, stanza: Element, excess: Fault | None) -> bool:
        if not (self._peers.heard and self._is_shared(connection)):
            return False
        if host := self._host_for(stanza):
            self._send_in(host, connection.label, _dumped(stanza), excess and excess.problem.dump())
        return bool(host)

    def _is_shared(self, connection: Connection) -> bool:
        return self._connections.get(connection.label) is connection

    def _may_receive(self, jid: str) -> bool:
        """A factory's bots follow no shard, so they all run on the lead."""
        is_factory = isinstance(self._accounts.get(jids.bare(jid)), FactorySettings)
        return self._peers.is_leading or not is_factory

    # On the others.

    def _follow(self, label: str) -> None:
        if self._peers.is_leading or not (connection := self._connections.get(label)):
            return
        lead, login = [("", ""), *self._logins.elsewhere(label).items()][-1]
        if login != self._borrowed.get(label, ""):
            self._borrowed[label] = login
            outlet = SimpleNamespace(write=partial(self._pass_out, lead, label))
            connection.borrow(outlet if login else None)

    def _pass_out(self, lead: str, label: str, data: bytes) -> None:
        self._send_out(lead, label, data.decode())

    def _receive(self, label: str, stanza: list[Any], excess: str | None) -> None:
        if (connection := self._connections.get(label)) and connection.is_up:
            fault = Fault.carrying(Problem.load(excess)) if excess else None
            connection.received(_loaded(*stanza), fault)

    def _stop_borrowing(self) -> None:
        for connection in list(self._connections.values()):
            connection.borrow(None)

    # On the lead.

    def _write(self, label: str, text: str) -> None:
        if connection := self._connections.get(label):
            connection.write(text.encode())

    def _host_for(self, stanza: Element) -> str | None:
        """`None` for this one."""
        to, sender = stanza.get("to", ""), stanza.get("from", "")
        is_answer = stanza.tag == "iq" and stanza.get("type") in ("result", "error")
        if is_answer and (asker := run_of(stanza.get("id", ""))) in self._peers.heard:
            return asker
        if is_answer and asker == self._peers.me:
            return None
        if isinstance(self._accounts.get(jids.bare(to)), ParlorSettings):
            return self._holder_of(jids.resource(to))
        if not self._config.is_site_address(to):
            return None
        # A visitor is in a table's room, and is asked about its game, at that table's host.
        method = stanza.findtext("query/methodName", "").strip()
        if method == "volity.verify_game":
            first = stanza.find("query/params/param/value")
            sender = "" if first is None else "".join(first.itertext()).strip()
        is_from_room = _TABLE.match(jids.table_id(sender))
        is_invitation = method == "volity.receive_invitation" or stanza.tag == "message"
        if is_from_room or (_TABLE.match(jids.resource(sender)) and not is_invitation):
            return self._holder_of(jids.table_id(sender) if is_from_room else jids.resource(sender))
        if jids.bare(to) in self._present.own:
            return None
        return next(iter(self._present.elsewhere(jids.bare(to))), None)

    def _holder_of(self, name: str) -> str | None:
        return self._peers.holders.get(name[0]) if _TABLE.match(name) else None


def _dumped(it: Element) -> list[Any]:
    return [it.tag, it.attrib, it.text, it.tail, *map(_dumped, it)]


def _loaded(tag: str, attributes: dict[str, str], text: str, tail: str, *children: Any) -> Element:
    it = Element(tag, attributes)
    it.text, it.tail = text, tail
    it.extend([_loaded(*each) for each in children])
    return it
