"""Who is on the site, at any of the club's hosts, and telling them of something."""

from collections.abc import Iterable
from itertools import chain

from frivolity.protocol.messages import Event
from frivolity.protocol.values import encode
from frivolity.site.connections import Connection
from frivolity.store.peers import Peers

PRESENT = "present"
"""The replica of each account that is here, with the addresses of its visitors."""


class Presence:
    def __init__(self, connections: dict[str, set[Connection]], peers: Peers) -> None:
        """`connections` are this host's, by account."""
        self._connections = connections
        self.addresses = peers.replica(PRESENT, list[str])
        self._shown: dict[Connection, str] = {}
        """The table of each page that can be seen."""
        self._seen = peers.replica("tables seen", list[str])
        self._tell_others = peers.to_others("event", self._write)

    def __contains__(self, account: str) -> bool:
        return account in self._connections or bool(self.addresses.elsewhere(account))

    def accounts(self) -> Iterable[str]:
        return filter(None, chain(self._connections, self.addresses.keys_elsewhere()))

    def addresses_elsewhere(self, account: str) -> list[str]:
        return [jid for jids in self.addresses.elsewhere(account).values() for jid in jids]

    def show(self, connection: Connection, table_id: str) -> None:
        """With no id, that page shows nobody a table."""
        before = self._shown.pop(connection, "")
        if table_id:
            self._shown[connection] = table_id
        if table_id != before:
            self._seen.put(connection.account, self._seen_here(connection.account) or None)

    def tables_seen_by(self, account: str) -> list[str]:
        return [*chain(self._seen_here(account), *self._seen.elsewhere(account).values())]

    def _seen_here(self, account: str) -> list[str]:
        pages = self._connections.get(account, ())
        return sorted({self._shown[each] for each in pages if each in self._shown})

    def tell(self, account: str, event: Event) -> None:
        for connection in list(self._connections.get(account, ())):
            connection.send(event)
        self.tell_elsewhere(account, event)

    def tell_elsewhere(self, account: str, event: Event) -> None:
        if self.addresses.elsewhere(account):
            self._tell_others(account, encode(event).decode())

    def _write(self, account: str, message: str) -> None:
        for connection in list(self._connections.get(account, ())):
            connection.write(message.encode())
