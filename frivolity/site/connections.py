"""Where the site pushes events: a browser's tab, or a program's stream; and what each watches."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal
from weakref import WeakKeyDictionary

from twisted.internet.interfaces import IReactorTime

from frivolity.i18n import Words
from frivolity.protocol.messages import Event
from frivolity.protocol.values import encode
from frivolity.runtime.scheduling import Alarm
from frivolity.store.peers import Peers

TELL_SECONDS, TOLD_AT_ONCE = 0.25, 10
"""For each topic. All who are told ask again, so this bounds what any rate of changes costs."""
MOST_KEYS = 64

Topic = Literal[
    "games",
    "results",
    "people",
    "moderation",
    "blocks",
    "notices",
    "services",
    "tokens",
    "tournaments",
    "tournament_chat",
]


class Changed(Event, tag="changed"):
    topic: Topic


@dataclass(eq=False, slots=True, weakref_slot=True)
class Connection:
    write: Callable[[bytes], None]
    hang_up: Callable[[], None]
    account: str = ""
    """Without one, it can only look at the lobby."""
    token: str = ""
    """Of the session in which it was opened, if any."""
    hears: Callable[[str], bool] = lambda account: False
    """Whether it is shown that player's chat."""
    is_program: bool = False
    """If so, it stands for an API token, and is on no page."""
    words: Words = field(default_factory=Words)
    looks: int = 0
    """How often it has looked away, so that a slow request can tell that it is out of date."""
    _leave: Callable[["Connection"], object] | None = None

    def send(self, event: Event) -> None:
        self.write(encode(event, self.words))

    def look_at(self, leave: Callable[["Connection"], object] | None) -> None:
        """It looks at one thing at a time. `leave` is called when it turns to another."""
        before, self._leave = self._leave, leave
        self.looks += 1
        if before:
            before(self)


class Topics:
    """To ask is to watch: a connection is told once that its answer has changed, and asks again."""

    def __init__(self, clock: IReactorTime, peers: Peers | None = None) -> None:
        self._watching: dict[Topic, WeakKeyDictionary[Connection, deque[str]]]
        self._watching = defaultdict(WeakKeyDictionary)
        self._due: dict[Topic, dict[Connection, None]] = defaultdict(dict)
        self._alarm, self._next_sharing = Alarm(clock), Alarm(clock)
        self._peers = peers or Peers()
        self._unshared: dict[Topic, set[str] | None] = {}
        """`None` stands for all keys."""
        self._tell_other_hosts = self._peers.to_others("topics", self._hear_from_other_host)

    def watch(self, connection: Connection | None, topic: Topic, *keys: str) -> None:
        """Call it before reading, so that no change is missed."""
        if connection:
            watched = self._watching[topic].setdefault(connection, deque(maxlen=MOST_KEYS))
            watched.extend(keys)

    def changed(self, topic: Topic, *keys: str, among: Iterable[Connection] | None = None) -> None:
        """With no keys, it has changed for all who watch it. `among` saves looking at the rest.

        The club's other hosts are told too, unless `among` is given.
        """
        if among is None and self._peers.heard:
            if not self._unshared:
                self._next_sharing.set(TELL_SECONDS, self._share)
            known = self._unshared.setdefault(topic, set())
            if known is not None and keys:
                known.update(keys)
            else:
                self._unshared[topic] = None
        self._changed(topic, keys, among)

    def _share(self) -> None:
        self._tell_other_hosts(self._unshared)
        self._unshared = {}

    def _hear_from_other_host(self, changes: dict[Topic, list[str] | None]) -> None:
        for topic, keys in changes.items():
            self._changed(topic, set(keys or ()), None)

    def _changed(
        self, topic: Topic, keys: Collection[str], among: Iterable[Connection] | None
    ) -> None:
        watching = self._watching[topic]
        for connection in list(watching if among is None else among):
            watched = watching.get(connection)
            if watched is not None and (not keys or any(key in keys for key in watched)):
                del watching[connection]
                self._due[topic][connection] = None
        if self._due[topic] and not self._alarm.is_set:
            self._alarm.set(TELL_SECONDS, self._tell)

    def _tell(self) -> None:
        for topic, due in list(self._due.items()):
            for connection in list(due)[:TOLD_AT_ONCE]:
                del due[connection]
                connection.send(Changed(topic))
        if any(self._due.values()):
            self._alarm.set(TELL_SECONDS, self._tell)
