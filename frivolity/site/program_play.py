"""Playing as a program does: games and people by their names, and streams in place of pages."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.defer import TimeoutError as TimedOut

from frivolity.protocol import jids
from frivolity.protocol.listings import SeatChange, TableChange
from frivolity.protocol.messages import Message, Page, Paged, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.states import State
from frivolity.protocol.values import Value, encode
from frivolity.runtime import scheduling
from frivolity.site.challenges import Challenges, NewChallenge
from frivolity.site.connections import Connection
from frivolity.site.my_games import MyGames
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.profiles import Block, OwnProfile
from frivolity.site.programs import Programs
from frivolity.site.table_session import AtTable, NamedView
from frivolity.site.tables import Tables
from frivolity.site.visitors import Feature
from frivolity.store.people import Kind

START_PATIENCE = 5
_BEFORE_PLAY = ("", State.SETUP, State.AUTHORIZING)


class Identity(Message):
    name: str
    bot: bool


class ByName(Request):
    name: str


class ChallengeByName(Request):
    game: str
    """As the configuration names it, such as `chess`."""
    opponents: Annotated[list[str], msgspec.Meta(min_length=1, max_length=100)]
    terms: dict[str, Value] = {}
    seat: str = ""
    """The challenger's. Seats that are not asked for are drawn by lot."""
    options: dict[str, Value] = {}
    visibility: Literal["listed", "hidden", "private"] = "listed"
    partner: str = ""
    """In a game of partners, one more to challenge, who is to be on the challenger's side."""


class OwnTable(Message):
    table: str
    game: str
    state: str
    your_turn: bool
    challenged: bool
    """Whether the caller has yet to accept or decline."""
    seat: str
    opponents: list[str]


class GameEvent(Message):
    """`cancel` is for a game that will not start. Other events of the site may come between."""

    event: Literal["challenge", "start", "turn", "end", "cancel"]
    table: str
    game: str
    seat: str


class _Tagged(Message):
    event: str


class _Follower:
    """Turns the changes in one account's seats into the events of its stream."""

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.told: dict[str, GameEvent] = {}
        """For each table, its `challenge` or `start`; or `cancel`, not yet sent, while it waits."""
        self.asking: list[set[str]] = []
        """For each reading of its games that is under way, the tables that have since changed."""

    def hear(self, table: str, game: str, seat: SeatChange, has_ended: bool = False) -> None:
        before = self.told.pop(table, None)
        was = before.event if before else ""
        if was == "start" and seat.seat and seat.state in _BEFORE_PLAY and not has_ended:
            # The game is being resumed, or this was published late and is from before its start.
            self.told[table] = GameEvent("start", table, game, seat.seat)
            return
        if was == "start" and (has_ended or seat.state in _BEFORE_PLAY):
            self._send(GameEvent("end", table, game, before.seat if before else seat.seat))
            was, has_ended = "", True
        elif before and not seat.seat:
            self._send(msgspec.structs.replace(before, event="cancel"))
        if not seat.seat:
            return
        if seat.state not in _BEFORE_PLAY or seat.challenged:
            kind: Literal["challenge", "start"] = "challenge" if seat.challenged else "start"
            self.told[table] = event = GameEvent(kind, table, game, seat.seat)
            if kind != was:
                self._send(event)
            if kind == "start" and seat.your_turn:
                self._send(GameEvent("turn", table, game, seat.seat))
        elif before and not has_ended:
            self.told[table] = GameEvent("cancel", table, game, seat.seat)

    def _send(self, event: GameEvent) -> None:
        self.caller.listener.write(encode(event))


@dataclass(eq=False)
class ProgramPlay(Feature):
    _programs: Programs
    _tables: Tables
    _challenges: Challenges
    _my_games: MyGames
    _profile: OwnProfile

    def __post_init__(self) -> None:
        self._followers: dict[str, set[_Follower]] = {}
        self._parlors.directory.on_table_change.append(self._table_changed)
        self._parlors.directory.on_gap.append(self._catch_all_up)

    @operation(Who.VISITOR, Rate.REQUEST, reads=True)
    def me(self, caller: Caller, request: Request) -> Identity:
        """Whose token this is."""
        return Identity(self._people.name(caller.account), jids.is_bot_member(caller.account))

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def my_tables(self, caller: Caller, request: Paged) -> Page[OwnTable]:
        """The caller's games and challenges. Those that wait for the caller come first."""
        page, tables = await self._my_games.my_games(caller, request), []
        for it in page.items:
            is_due = it.your_turn and it.state not in _BEFORE_PLAY
            game, others = self.name_of(it.parlor), [each.name for each in it.others]
            tables.append(OwnTable(it.id, game, it.state, is_due, it.challenged, it.seat, others))
            if it.state not in _BEFORE_PLAY:
                self._programs.attend_soon(caller.account, it.id)
        return Page(tables, page.next, page.total, page.is_complete)

    @operation(Who.VISITOR, Rate.LOOKUP, streams=GameEvent)
    async def follow_me(self, caller: Caller, request: Request) -> None:
        """Challenges, starts, turns and endings, beginning with those that hold now."""
        follower, account = _Follower(caller), caller.account

        def leave(stream: Connection) -> None:
            self._followers[account].remove(follower)
            if not self._followers[account]:
                del self._followers[account]

        caller.listener.look_at(leave)
        self._followers.setdefault(account, set()).add(follower)
        await self._catch_up(follower)
        self._programs.pass_events_to(caller.listener)

    @operation(Who.VISITOR, Rate.LOOKUP, streams=NamedView)
    async def follow_table(self, caller: Caller, request: AtTable) -> None:
        """The table as it is now, and then at each change. It ends with the game."""
        stream, shown = caller.listener, -1
        session = await self._tables.own_session(caller, request.table)

        def hear(message: bytes) -> None:
            nonlocal shown
            event, view = msgspec.json.decode(message, type=_Tagged).event, session.view
            if event == "closed":
                stream.hang_up()
            elif event in ("table", "change") and view and view.number != shown:
                shown = view.number
                stream.write(encode(session.named_view()))
                if view.game and view.game.ending and not view.reserved:
                    stream.hang_up()

        tab = Connection(hear, stream.hang_up, caller.account)
        stream.look_at(lambda _: session.unwatch(tab))
        session.watch(tab)

    @operation(Who.SPEAKER, Rate.LOOKUP)
    async def challenge_by_name(self, caller: Caller, request: ChallengeByName) -> AtTable:
        """A new table, with a seat for the caller and for each opponent."""
        parlor = self.parlor_named(request.game)
        details = request.options, request.visibility, request.partner
        challenge = NewChallenge(parlor, request.opponents, request.terms, request.seat, *details)
        table = await self._challenges.challenge(caller, challenge)
        for each in self._followers.get(caller.account, ()):
            each.told.setdefault(table, GameEvent("cancel", table, self.name_of(parlor), ""))
            for changed in each.asking:
                changed.add(table)
        return AtTable(table)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def accept(self, caller: Caller, request: AtTable) -> None:
        """The last to accept is answered once the game has started."""
        await self._challenges.accept_challenge(caller, request)
        session = await self._tables.own_session(caller, request.table)
        settled: Deferred[None] = Deferred()

        def hear(message: bytes) -> None:
            if not settled.called and session.view and session.view.state is not State.AUTHORIZING:
                settled.callback(None)

        session.watch(tab := Connection(hear, lambda: None))
        with suppress(TimedOut):
            await settled.addTimeout(START_PATIENCE, session.player.network.clock)
        session.unwatch(tab)
        await self._programs.attend(caller.account, request.table)

    @operation(Who.VISITOR, Rate.COMPLAINT)
    async def block_by_name(self, caller: Caller, request: ByName) -> None:
        """They can no longer challenge the caller, and their chat is not shown."""
        await self._profile.block(caller, Block(await self.account_named(request.name), True))

    @operation(Who.VISITOR, Rate.COMPLAINT)
    async def unblock_by_name(self, caller: Caller, request: ByName) -> None:
        """Ends a block, if there is one."""
        await self._profile.block(caller, Block(await self.account_named(request.name), False))

    # Names.

    async def with_addresses(self, fields: dict[str, Value]) -> dict[str, Value]:
        """A request in which a `parlor` may be a game's name, and an `account` a person's."""
        parlor, account = fields.get("parlor"), fields.get("account")
        if parlor and isinstance(parlor, str) and "@" not in parlor:
            fields = fields | {"parlor": self.parlor_named(parlor)}
        if account and isinstance(account, str) and "@" not in account:
            fields = fields | {"account": await self.account_named(account)}
        return fields

    def name_of(self, parlor: str) -> str:
        """Its game's. A second parlor for a game, on other terms, goes by its address."""
        running, offers = self._parlors.running(), self._parlors.directory.offers
        games = {
            jid: offers[jid]["game"] if jid in offers else running[jid].game for jid in running
        }
        first = next((jid for jid in games if games[jid] == games.get(parlor)), "")
        is_first = first == parlor or first in self._parlors.group_of(parlor)
        return games[parlor] if is_first else parlor

    def parlor_named(self, game: str) -> str:
        names = {jid: self.name_of(jid) for jid in self._parlors.running()}
        if not (found := [jid for jid, name in names.items() if game in (jid, name)]):
            raise Problem("no_such_game", {"name": game[:40], "games": sorted({*names.values()})})
        return found[0]

    async def account_named(self, name: str) -> str:
        person = await self._people.find(name)
        if not person or person.kind == Kind.DELETED:
            raise Problem("no_such_player", {"name": name[:40]})
        return person.account

    # Following.

    def _table_changed(self, parlor: str, change: TableChange) -> None:
        for seat in change.seats:
            for follower in list(self._followers.get(seat.account, ())):
                for changed in follower.asking:
                    changed.add(change.table)
                follower.hear(change.table, self.name_of(parlor), seat, bool(change.ended))

    def _catch_all_up(self, parlor: str) -> None:
        for follower in [each for some in self._followers.values() for each in some]:
            scheduling.start("a stream's games", self._catch_up(follower), Problem)

    async def _catch_up(self, follower: _Follower) -> None:
        """What is published meanwhile is newer than the answer, and has been passed on."""
        caller, is_complete = follower.caller, True
        found: dict[str, OwnTable] = {}
        changed: set[str] = set()
        follower.asking.append(changed)
        after: int | None = 0
        try:
            while after is not None:
                page = await self.my_tables(caller, Paged(after=after))
                found |= {each.table: each for each in page.items}
                after, is_complete = page.next, is_complete and page.is_complete
        finally:
            follower.asking = [each for each in follower.asking if each is not changed]
        for table in follower.told.keys() - found.keys() - changed if is_complete else ():
            follower.hear(table, follower.told[table].game, SeatChange(caller.account))
        for it in (each for table, each in found.items() if table not in changed):
            seat = SeatChange(caller.account, it.seat, it.state, it.your_turn, it.challenged)
            has_started = it.table in follower.told and follower.told[it.table].event == "start"
            follower.hear(it.table, it.game, seat, has_started and it.state == State.SETUP)
