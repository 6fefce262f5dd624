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
        self._messages: dict[bool, bytes] = {}
        """By whether they have names, which only those who can play here may see."""
        self._is_polling = False

    async def enter(self, tab: Tab) -> None:
        self.tabs.add(tab)
        if not self._is_polling:
            self._messages = {}
            await self._poll()
        elif self._messages:
            tab.write(self._messages[bool(tab.identity)])

    def stop(self) -> None:
        self.tabs.clear()
        self._alarm.cancel()

    def games(self, has_names: bool) -> list[Value]:
        shown = (it for it in self._parlors.groups() if all(x["visible"] for x in it.values()))
        return [self._game(each, NAMES_SHOWN if has_names else 0) for each in shown]

    def _summary(self, table: Value, names: int) -> Value:
        return {
            **{key: table[key] for key in ("id", "state", "bots", "free")},
            "game": table["name"],
            "people": [self._names.marked(jid) for jid in table["people"][:names]],
            "others": len(table["people"][names:]),
        }

    async def _poll(self) -> None:
        if self.tabs:
            self._is_polling = True
            await self._parlors.refresh()
        self._is_polling = bool(self.tabs)
        if not self.tabs:
            return
        self._alarm.set(REFRESH_SECONDS, lambda: Deferred.fromCoroutine(self._poll()))
        before = self._messages
        self._messages = {
            has_names: as_json({"event": "lobby", "games": self.games(has_names)})
            for has_names in (False, True)
        }
        for has_names, message in self._messages.items():
            if message != before.get(has_names):
                for tab in [each for each in self.tabs if bool(each.identity) == has_names]:
                    tab.write(message)

    def _game(self, offers: dict[str, Value], names: int) -> Value:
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
            "tables": [self._summary(each, names) for each in tables],
        }
