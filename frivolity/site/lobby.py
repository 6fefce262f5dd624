"""The games and their open tables: one bounded view, made once for all who look at it."""

from itertools import chain, islice, zip_longest

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from frivolity.protocol.messages import Page, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Value, as_json
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service
from frivolity.site import game_files
from frivolity.site.connections import Connection
from frivolity.site.limits import Rate
from frivolity.site.operations import Caller, Who, operation
from frivolity.site.parlors import Parlors
from frivolity.site.people import People

REFRESH_SECONDS = 1
NAMES_SHOWN = 4
TABLES_SHOWN = 24

_SHOWN_OF_A_GAME = ("name", "description", "has_bots", "icon", "rules_of", "terms")


class RulesOf(Request):
    game: str


class Lobby(Service):
    def __init__(self, parlors: Parlors, people: People, clock: IReactorTime) -> None:
        self.tabs: set[Connection] = set()
        self._parlors = parlors
        self._people = people
        self._alarm = Alarm(clock)
        self._messages: dict[bool, bytes] = {}
        """By whether they have names, which only those who can play here may see."""
        self._is_polling = False

    def stopService(self) -> None:
        self.tabs.clear()
        self._alarm.cancel()

    @operation(Who.ANYONE, Rate.REQUEST)
    async def watch_lobby(self, caller: Caller, request: Request) -> None:
        caller.listener.look_at(self.tabs.discard)
        self.tabs.add(tab := caller.listener)
        if not self._is_polling:
            self._messages = {}
            await self._poll()
        elif self._messages:
            tab.write(self._messages[bool(tab.account)])

    @operation(Who.ANYONE, Rate.REQUEST)
    def look_away(self, caller: Caller, request: Request) -> None:
        caller.listener.look_at(None)

    @operation(Who.ANYONE, Rate.REQUEST)
    def games(self, caller: Caller, request: Request) -> Page[Value]:
        return Page(self._games(has_names=bool(caller.account)))

    @operation(Who.ANYONE, Rate.REQUEST)
    def rules(self, caller: Caller, request: RulesOf) -> list[Value]:
        folder = self._parlors.folder(request.game)
        if not (folder and (folder / "rules.md").is_file()):
            raise Problem("no_rules_page")
        return game_files.read_rules(folder / "rules.md", game_files.base_url(request.game))

    def _games(self, has_names: bool) -> list[Value]:
        shown = (it for it in self._parlors.groups() if all(x["visible"] for x in it.values()))
        return [self._game(each, NAMES_SHOWN if has_names else 0) for each in shown]

    def _summary(self, table: Value, names: int) -> Value:
        return {
            **{key: table[key] for key in ("id", "state", "bots", "free")},
            "game": table["name"],
            "people": [self._people.marked_name(jid) for jid in table["people"][:names]],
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
            has_names: as_json({"event": "lobby", "games": self._games(has_names)})
            for has_names in (False, True)
        }
        for has_names, message in self._messages.items():
            if message != before.get(has_names):
                for tab in [each for each in self.tabs if bool(each.account) == has_names]:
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
