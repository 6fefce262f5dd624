"""The games and their open tables: one bounded view, made once for all who look at it."""

from collections.abc import Iterable
from itertools import chain, islice, zip_longest

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from frivolity.protocol.listings import Offer, TableSummary
from frivolity.protocol.messages import Event, Message, Page, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Value, encode
from frivolity.runtime.scheduling import Loop
from frivolity.site import game_files
from frivolity.site.connections import Connection
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.parlors import Parlors
from frivolity.site.people import People

REST_SECONDS = 1
TABS_AT_ONCE, PAUSE_SECONDS = 100, 0.005
"""Writing to all tabs in one turn of the reactor would hold up every game."""
NAMES_SHOWN = 4
TABLES_SHOWN = 24


class RulesOf(Request):
    game: str


class OpenTable(Message):
    id: str
    game: str
    state: str
    people: list[str]
    others: int
    bots: int
    free: int
    terms: dict[str, int | bool]


class OfferedGame(Message):
    name: str
    description: str
    has_bots: bool
    icon: str | None
    rules_of: str | None
    terms: dict[str, int | bool]
    parlor: str
    parlors: list[str]
    seat_count: int
    is_open: bool
    tables: list[OpenTable]
    kind: str
    usual_minutes: int
    """0 if the game does not say."""
    on_front_page: bool
    """If not, the front page shows it only to those who look for it, or while it has a table."""


class OfGame(Request):
    parlor: str


class GameChoices(Message):
    seats: list[str]
    options: list[dict[str, Value]]
    has_partners: bool


class LobbyChanged(Event, tag="lobby"):
    games: list[OfferedGame]


class Lobby(Loop):
    def __init__(self, parlors: Parlors, people: People, clock: IReactorTime) -> None:
        super().__init__("lobby", clock, self._push, rest=REST_SECONDS)
        self.tabs: set[Connection] = set()
        self._parlors = parlors
        self._people = people
        self._clock = clock
        self._messages: dict[bool, bytes] = {}
        """By whether they have names, which only those who can play here may see."""
        self._looking = people.store.peers.replica("in the lobby", bool)
        parlors.directory.on_offer.append(self.wake)
        people.on_guest_named = self.wake
        people.on_change.append(lambda person: self.wake())

    @operation(Who.ANYONE, Rate.REQUEST)
    async def watch_lobby(self, caller: Caller, request: Request) -> None:
        (tab := caller.listener).look_at(self._leave)
        looks = tab.looks
        await self._parlors.refresh()
        if tab.looks != looks:
            return
        if not self.tabs:
            self._messages = self._encode()
        self.tabs.add(tab)
        self._looking.put(tab.account, True)
        tab.write(self._messages[bool(tab.account)])

    @operation(Who.ANYONE, Rate.REQUEST)
    def look_away(self, caller: Caller, request: Request) -> None:
        caller.listener.look_at(None)

    @operation(Who.ANYONE, Rate.REQUEST, reads=True)
    def game_choices(self, caller: Caller, request: OfGame) -> GameChoices:
        """The seats and options that a game declares."""
        if not (offer := self._parlors.offers().get(request.parlor)):
            raise Problem("game_not_offered")
        ruleset = offer["ruleset"]
        return GameChoices(ruleset["seats"], ruleset["options"], "partner_seats" in ruleset)

    @operation(Who.ANYONE, Rate.REQUEST)
    async def games(self, caller: Caller, request: Request) -> Page[OfferedGame]:
        is_complete = await self._parlors.refresh()
        return Page(self._games(has_names=bool(caller.account)), is_complete=is_complete)

    @operation(Who.ANYONE, Rate.REQUEST, reads=True)
    def rules(self, caller: Caller, request: RulesOf) -> list[Value]:
        folder = self._parlors.folder(request.game)
        if not (folder and (folder / "rules.md").is_file()):
            raise Problem("no_rules_page")
        return game_files.read_rules(
            folder / "rules.md", game_files.base_url(request.game), caller.words.language
        )

    def accounts(self) -> Iterable[str]:
        """Of those who are looking at it, on any host. One may come twice."""
        return filter(None, chain((it.account for it in self.tabs), self._looking.keys_elsewhere()))

    def _leave(self, tab: Connection) -> None:
        self.tabs.discard(tab)
        if tab.account and self.tabs.isdisjoint(self._people.connections.get(tab.account, ())):
            self._looking.put(tab.account, None)

    def _games(self, has_names: bool) -> list[OfferedGame]:
        shown = (it for it in self._parlors.groups() if all(x["visible"] for x in it.values()))
        return [self._game(each, NAMES_SHOWN if has_names else 0) for each in shown]

    def _encode(self) -> dict[bool, bytes]:
        return {names: encode(LobbyChanged(self._games(names))) for names in (False, True)}

    async def _push(self) -> None:
        before, self._messages = self._messages, self._encode() if self.tabs else {}
        changed = {names: it for names, it in self._messages.items() if it != before[names]}
        for count, tab in enumerate(list(self.tabs) if changed else (), 1):
            if tab in self.tabs and bool(tab.account) in changed:
                tab.write(self._messages[bool(tab.account)])
            if not count % TABS_AT_ONCE:
                await deferLater(self._clock, PAUSE_SECONDS)

    def _game(self, offers: dict[str, Offer], names: int) -> OfferedGame:
        """The first parlor stands for all, and each has its turn in the list of tables."""
        parlor = next(iter(offers))
        it = self._parlors.description(parlor, offers[parlor])
        online = [offer for offer in offers.values() if offer["online"]]
        lists = (offer["tables"] for offer in online or offers.values())
        tables = islice(filter(None, chain(*zip_longest(*lists))), TABLES_SHOWN)
        shown = it["name"], it["description"], it["has_bots"], it["icon"], it["rules_of"]
        listed = [self._table(each, names) for each in tables]
        return OfferedGame(
            *(*shown, it["terms"], parlor, [*offers], len(it["seats"]), bool(online), listed),
            kind=it.get("kind", "other"),
            usual_minutes=it.get("usual_minutes", 0),
            on_front_page=offers[parlor].get("front_page", True),
        )

    def _table(self, it: TableSummary, names: int) -> OpenTable:
        people = [self._people.marked_name(jid) for jid in it["people"][:names]]
        others = len(it["people"]) - len(people)
        return OpenTable(
            it["id"],
            it["name"],
            it["state"],
            people,
            others,
            it["bots"],
            it["free"],
            it.get("pace", {}),
        )
