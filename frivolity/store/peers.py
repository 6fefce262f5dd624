"""The other hosts of a club, as a part of this one sees them. This default has none.

A table's shard is the first letter of its id. Each shard is held by one host, which alone has those
tables in memory, and one host leads. `store/postgres/peers.py` has the form for several hosts.
Arguments and results cross between hosts as JSON, so a handler gets plain lists and dicts.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

import msgspec

from frivolity.runtime.limits import RateLimit
from frivolity.runtime.services import Service

SHARDS = "abcdefghijklmnopqrstuvwxyz234567"

V = TypeVar("V")
Handler = TypeVar("Handler", bound=Callable[..., object])
Answerer = TypeVar("Answerer", bound=Callable[..., Awaitable[Any]])


class Replica(Generic[V]):
    """A dict that each host keeps for the others to read. A host's entries end with it."""

    def __init__(self, kind: Any, send: Callable[[dict[str, V | None]], None] | None) -> None:
        self.own: dict[str, V] = {}
        """Not kept if there can be no others."""
        self.others: dict[str, dict[str, V]] = {}
        """By host."""
        self.on_change: list[Callable[[str], object]] = []
        """Each is given a key whose entry has changed at another host."""
        self._kind = kind
        self._send = send

    def put(self, key: str, value: V | None) -> None:
        """`None` takes the entry away."""
        if self._send and self.own.get(key) != value:
            _update(self.own, {key: value})
            self._send({key: value})

    def elsewhere(self, key: str) -> dict[str, V]:
        """By host."""
        return {host: entries[key] for host, entries in self.others.items() if key in entries}

    def keys_elsewhere(self) -> Iterable[str]:
        return (key for entries in self.others.values() for key in entries)

    def hear(self, host: str, changes: Mapping[str, object]) -> None:
        typed = msgspec.convert(changes, dict[str, self._kind | None])  # type: ignore[name-defined]
        _update(self.others.setdefault(host, {}), typed)
        self._tell(changes)

    def forget(self, host: str) -> None:
        self._tell(self.others.pop(host, {}))

    def _tell(self, keys: Iterable[str]) -> None:
        for key in keys:
            for listener in self.on_change:
                listener(key)


class Peers:
    is_cluster = False
    """Whether there can be other hosts."""
    me = ""
    """This host's id."""
    is_leading = True
    shards = SHARDS
    foreign = ""
    """The shards that this host does not hold."""
    seconds_to_return = 0
    """For which a live table's clocks wait once it is back, since its players may have to move."""

    def __init__(self) -> None:
        self.on_move: list[Callable[[], object]] = []
        """Told when a host has come or gone, or a shard has moved. News may have been missed."""
        self.heard: dict[str, float] = {}
        """The other hosts, each with the time at which it last said anything."""

    def holds(self, table_id: str) -> bool:
        return not (self.foreign and table_id and table_id[0] in self.foreign)

    async def locate(self, table_id: str) -> str:
        """The id of its host. It waits for a shard that is moving, and may raise `Fault`."""
        return self.me

    def least_loaded(self) -> str:
        """The shard in which to make the next table. Empty if that is to be done here."""
        return ""

    def when_leading(self, service: Service) -> Service:
        """Run the result in place of work that only one host may do."""
        return service

    def replica(self, name: str, kind: type[V]) -> Replica[V]:
        return Replica(kind, None)

    def share_limit(self, name: str, limit: RateLimit) -> None:
        """What any host charges to the limit of this name soon counts at all."""

    def to_others(self, name: str, handler: Callable[..., object]) -> Callable[..., None]:
        """A function that has the other hosts' handlers of this name called, if they hear of it."""
        return lambda *args: None

    def everywhere(self, name: str, handler: Handler) -> Handler:
        """Like `to_others`, and this host's is called too."""
        return handler

    def at_holder(self, name: str, handler: Answerer) -> Answerer:
        """A function that runs at the host of the table whose id is its first argument.

        It raises what that handler does, or a `Fault` if there is no answer.
        """
        return handler

    def at_one_host(self, name: str, handler: Answerer) -> Answerer:
        """Like `at_holder`, for any key, such as an account. A lock in memory then holds for it.

        A key moves with a shard and no call is waited for, so the store must still guard its rows.
        """
        return handler

    def ask_others(self, name: str, handler: Answerer) -> Callable[..., Awaitable[list[Any]]]:
        """A function that gives the answers of those other hosts that are quick to give one."""

        async def nobody(*args: object) -> list[Any]:
            return []

        return nobody


def _update(entries: dict[str, V], changes: Mapping[str, V | None]) -> None:
    for key, value in changes.items():
        if value is None:
            entries.pop(key, None)
        else:
            entries[key] = value
