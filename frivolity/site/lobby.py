"""The games and their open tables: one bounded view, made once for all who look at it."""

from collections.abc import Iterable
from functools import cached_property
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
TABLES_SHOWN, TABLES_IN_ALL = 24, 200
"""For one game, and for all of them."""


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
    fewest_players: int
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
    is_whole: bool
    """If not, it has only the games that have changed."""
    icons: dict[str, str] = {}
    """In a whole one, the small icons as `data:` URLs, by their paths."""


class _Listing:
    """The lobby at one moment."""

    def __init__(self, games: list[OfferedGame], icons: dict[str, str]) -> None:
        self._games, self._icons = games, icons
        self._outline = [each.parlor for each in games], icons

    @cached_property
    def whole(self) -> bytes:
        return encode(LobbyChanged(self._games, True, self._icons))

    def news_since(self, before: "_Listing") -> bytes | None:
        if self._outline != before._outline:
            return self.whole
        changed = [new for new, old in zip(self._games, before._games, strict=True) if new != old]
        return encode(LobbyChanged(changed, False)) if changed else None


class Lobby(Loop):
    def __init__(self, parlors: Parlors, people: People, clock: IReactorTime) -> None:
        super().__init__("lobby", clock, self._push, rest=REST_SECONDS)
        self.tabs: set[Connection] = set()
        self._parlors = parlors
        self._people = people
        self._clock = clock
        self._listings: dict[bool, _Listing] = {}
        """By whether they have names, which only those who can play here may see."""
        self._behind: set[Connection] = set()
        """The tabs that have yet to be told of the latest listing."""
        self._described: dict[str, tuple[Offer, dict[str, Value]]] = {}
        """By parlor, since a description reads the disk."""
        self._icons: dict[str, str] = {}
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
            self._listings = self._list()
        self.tabs.add(tab)
        self._behind.discard(tab)
        self._looking.put(tab.account, True)
        tab.write(self._listings[bool(tab.account)].whole)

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
        self._behind.discard(tab)
        if tab.account and self.tabs.isdisjoint(self._people.connections.get(tab.account, ())):
            self._looking.put(tab.account, None)

    def _games(self, has_names: bool) -> list[OfferedGame]:
        groups = [it for it in self._parlors.groups() if all(x["visible"] for x in it.values())]
        tables = _shared_out([_tables_of(each) for each in groups])
        names = NAMES_SHOWN if has_names else 0
        return [
            self._game(group, [self._table(each, names) for each in listed])
            for group, listed in zip(groups, tables, strict=True)
        ]

    def _list(self) -> dict[bool, _Listing]:
        games = {names: self._games(names) for names in (False, True)}
        icons = {it.icon: self._icons[it.icon] for it in games[False] if it.icon in self._icons}
        return {names: _Listing(each, icons) for names, each in games.items()}

    async def _push(self) -> None:
        before, self._listings = self._listings, self._list() if self.tabs else {}
        news = {names: it.news_since(before[names]) for names, it in self._listings.items()}
        self._behind = set(self.tabs) if any(news.values()) else set()
        while self._behind:
            tab = self._behind.pop()
            if message := news[bool(tab.account)]:
                tab.write(message)
            if self._behind and not len(self._behind) % TABS_AT_ONCE:
                await deferLater(self._clock, PAUSE_SECONDS)

    def _game(self, offers: dict[str, Offer], tables: list[OpenTable]) -> OfferedGame:
        """The first parlor stands for all."""
        parlor, offer = next(iter(offers.items()))
        it = self._description(parlor, offer)
        shown = it["name"], it["description"], it["has_bots"], it["icon"], it["rules_of"]
        return OfferedGame(
            *(*shown, it["terms"], parlor, [*offers], offer["fewest_players"], len(it["seats"])),
            is_open=any(each["online"] for each in offers.values()),
            tables=tables,
            kind=it.get("kind", "other"),
            usual_minutes=it.get("usual_minutes", 0),
            on_front_page=offer.get("front_page", True),
        )

    def _description(self, parlor: str, offer: Offer) -> dict[str, Value]:
        if parlor not in self._described or self._described[parlor][0] is not offer:
            it = self._parlors.description(parlor, offer)
            self._described[parlor] = offer, it
            if it["icon"] and (folder := self._parlors.folder(offer["game"])):
                self._icons[it["icon"]] = game_files.inline_icon(folder, it["icon"])
        return self._described[parlor][1]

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


def _tables_of(offers: dict[str, Offer]) -> list[TableSummary]:
    """Each parlor has its turn in the list."""
    online = [offer for offer in offers.values() if offer["online"]]
    lists = (offer["tables"] for offer in online or offers.values())
    return list(islice(filter(None, chain(*zip_longest(*lists))), TABLES_SHOWN))


def _shared_out(lists: list[list[TableSummary]]) -> list[list[TableSummary]]:
    """The longest are cut until all fit, but each game keeps a table."""
    most = TABLES_SHOWN
    while most > 1 and sum(min(len(each), most) for each in lists) > TABLES_IN_ALL:
        most -= 1
    return [each[:most] for each in lists]
