"""The games and their open tables: one bounded view, made once for all who look at it."""

from itertools import chain, islice, zip_longest

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from frivolity.protocol.values import Value, as_json
from frivolity.runtime.pacing import Alarm
from frivolity.web.names import Names
from frivolity.web.parlors import Parlors
from frivolity.web.tab import Tab

REFRESH_SECONDS = 1
NAMES_SHOWN = 4
TABLES_SHOWN = 24

_SHOWN_OF_A_GAME = ("name", "description", "has_bots", "icon", "rules_of", "terms")


class Lobby:
    def __init__(self, parlors: Parlors, names: Names, clock: IReactorTime) -> None:
        self.tabs: set[Tab] = set()
        self._parlors = parlors
        self._names = names
        self._alarm = Alarm(clock)
        self._message = b""
        self._is_polling = False

    async def enter(self, tab: Tab) -> None:
        self.tabs.add(tab)
        if not self._is_polling:
            self._message = b""
            await self._poll()
        elif self._message:
            tab.write(self._message)

    def stop(self) -> None:
        self.tabs.clear()
        self._alarm.cancel()

    def games(self) -> list[Value]:
        groups = self._parlors.groups()
        return [self._game(each) for each in groups if all(it["visible"] for it in each.values())]

    def summary(self, table: Value) -> Value:
        return {
            **{key: table[key] for key in ("id", "state", "bots", "free")},
            "game": table["name"],
            "people": [self._names.marked(jid) for jid in table["people"][:NAMES_SHOWN]],
            "others": len(table["people"][NAMES_SHOWN:]),
        }

    async def _poll(self) -> None:
        if self.tabs:
            self._is_polling = True
            await self._parlors.refresh()
        self._is_polling = bool(self.tabs)
        if not self.tabs:
            return
        self._alarm.set(REFRESH_SECONDS, lambda: Deferred.fromCoroutine(self._poll()))
        message = as_json({"event": "lobby", "games": self.games()})
        if message != self._message:
            self._message = message
            for tab in list(self.tabs):
                tab.write(message)

    def _game(self, offers: dict[str, Value]) -> Value:
        """The first parlor stands for all, and each has its turn in the list of tables."""
        parlor = next(iter(offers))
        described = self._parlors.description(parlor, offers[parlor])
        online = [offer for offer in offers.values() if offer["online"]]
        lists = (offer["tables"] for offer in online or offers.values())
        tables = islice(filter(None, chain(*zip_longest(*lists))), TABLES_SHOWN)
        return {
            **{key: described[key] for key in _SHOWN_OF_A_GAME},
            "parlor": parlor,
            "parlors": list(offers),
            "seat_count": len(described["seats"]),
            "is_open": bool(online),
            "tables": [self.summary(each) for each in tables],
        }
