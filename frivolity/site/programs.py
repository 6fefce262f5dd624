"""The programs that call with tokens: who each is, and keeping it present between its requests."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from twisted.internet.interfaces import IReactorTime

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.listings import TableChange
from frivolity.protocol.problems import Problem
from frivolity.protocol.states import State
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Loop
from frivolity.site.connections import Connection
from frivolity.site.operations import Address, Caller, Rate, Scope
from frivolity.site.table_session import TableSession
from frivolity.site.tables import POLL_SECONDS, Tables
from frivolity.site.visitors import Feature, Identity
from frivolity.store.database import StoreError
from frivolity.store.people import Kind, Person
from frivolity.store.tokens import Token

MOST_STREAMS = 50
"""For each token."""
REVIEW_SECONDS = 10


@dataclass(eq=False)
class Program:
    """A token in use. It lasts while it has a stream, and for `POLL_SECONDS` after a request."""

    token: Token
    heard: float
    connection: Connection = field(init=False)
    """It stands for the program as a tab does for a person. Its events go to `listeners`."""
    streams: set[Connection] = field(default_factory=set)
    listeners: set[Connection] = field(default_factory=set)
    slow_tables: set[str] = field(default_factory=set)

    @property
    def plays(self) -> bool:
        return Scope.PLAY in self.token.scopes

    def write(self, message: bytes) -> None:
        for each in list(self.listeners):
            each.write(message)


@dataclass(eq=False)
class Programs(Feature, Loop):
    _tables: Tables
    _clock: IReactorTime
    _most_streams: int
    """Of all tokens together."""
    _connect: Callable[[Connection, Identity], None]
    _disconnect: Callable[[Connection], None]

    def __post_init__(self) -> None:
        Loop.__init__(self, "programs", self._clock, self._review)
        self._by_account: dict[str, dict[str, Program]] = {}
        self._by_stream: dict[Connection, Program] = {}
        self._attended: set[TableSession] = set()
        self._peers = peers = self._people.store.peers
        self._playing = peers.replica("playing programs", bool)
        self._attend_at_holder = peers.at_holder("a program's arrival", self._attend)
        self._people.on_change.append(self._person_changed)
        self._parlors.directory.on_table_change.append(self._table_changed)

    def stopService(self) -> Any:
        for program in self._all():
            self._end(program)
        return super().stopService()

    async def identify(self, secret: str, network: str) -> Program:
        """Call it for each request, which it counts."""
        token = await self._people.read(lambda it: it.tokens.find(secret)) if secret else None
        self._limits.spend(Rate.REQUEST, Address(network, token.id if token else ""))
        if not token:
            raise Problem("token_unknown" if secret else "token_needed")
        if not self._of(token):
            blocks = await self._people.blocked_by(token.account)
            await self._people.refresh()
            if not self._of(token):
                self._start(token, set(blocks))
        program = self._by_account[token.account][token.id]
        program.heard = self._clock.seconds()
        return program

    def caller(self, program: Program, network: str, connection: Connection | None) -> Caller:
        account, scopes = program.token.account, frozenset(program.token.scopes)
        return Caller(account, Address(network, account), connection=connection, scopes=scopes)

    def open_stream(self, program: Program, stream: Connection) -> None:
        """It is hung up on if the token ends."""
        if len(program.streams) >= MOST_STREAMS:
            raise Problem("too_many_streams", {"most": MOST_STREAMS}, retry_after=5)
        if len(self._by_stream) >= self._most_streams:
            raise Problem("host_full", retry_after=60)
        if self._of(program.token) is not program:
            raise Problem("token_unknown")
        stream.account, stream.hears = program.token.account, program.connection.hears
        program.streams.add(stream)
        self._by_stream[stream] = program

    def close_stream(self, stream: Connection) -> None:
        if program := self._by_stream.pop(stream, None):
            program.streams.remove(stream)
            program.listeners.discard(stream)
            program.heard = self._clock.seconds()
        stream.look_at(None)

    def pass_events_to(self, stream: Connection) -> None:
        """Those that the site sends to its program, as it would to a tab."""
        if program := self._by_stream.get(stream):
            program.listeners.add(stream)

    async def attend(self, account: str, table_id: str) -> None:
        """If a program plays for this account, bring it to a live table for the whole game."""
        players = self._players(account)
        if self._is_playing(account) and not (players and table_id in players[0].slow_tables):
            with suppress(Fault):
                if await self._attend_at_holder(table_id, account) and players:
                    players[0].slow_tables.add(table_id)

    async def _attend(self, table_id: str, account: str) -> bool:
        """Says whether the table is a slow one, at which nobody need stay."""
        visitor = self._visitors.of(Caller(account))
        if not (session := visitor.sessions().get(table_id)):
            with suppress(Problem, Refusal, Fault):
                if (table := await self._parlors.table(visitor, table_id)) and table["slow"]:
                    return True
                async with self._tables.at_table(visitor, table_id) as session:
                    pass
        if session and not session.is_slow and session not in self._attended:
            self._attended.add(session)
            session.keep_for(POLL_SECONDS)
        return False

    def _players(self, account: str) -> list[Program]:
        return [each for each in self._by_account.get(account, {}).values() if each.plays]

    def _is_playing(self, account: str) -> bool:
        return bool(self._players(account) or self._playing.elsewhere(account))

    def _all(self) -> list[Program]:
        return [each for programs in self._by_account.values() for each in programs.values()]

    def _of(self, token: Token) -> Program | None:
        return self._by_account.get(token.account, {}).get(token.id)

    def _is_shut_out(self, account: str) -> bool:
        return self._people.is_banned(account) or self._people.person(account).kind != Kind.MEMBER

    def _start(self, token: Token, blocks: set[str]) -> None:
        if self._is_shut_out(token.account):
            raise Problem("token_unknown")
        program = Program(token, self._clock.seconds())
        # It is in no session, and so is not hung up on: it ends with its token.
        program.connection = Connection(program.write, lambda: None, token.account, is_program=True)
        self._by_account.setdefault(token.account, {})[token.id] = program
        self._visitors.of(Caller(token.account)).blocks = blocks
        if program.plays:
            self._playing.put(token.account, True)
            self._connect(program.connection, Identity(token.account, "", blocks))

    def _end(self, program: Program) -> None:
        if self._of(token := program.token) is not program:
            return
        del self._by_account[token.account][token.id]
        if not self._by_account[token.account]:
            del self._by_account[token.account]
        for stream in list(program.streams):
            stream.hang_up()
        program.connection.look_at(None)
        if program.plays:
            self._playing.put(token.account, bool(self._players(token.account)) or None)
            self._disconnect(program.connection)

    async def _review(self) -> float:
        oldest = self._clock.seconds() - POLL_SECONDS
        for program in self._all():
            if not program.streams and program.heard < oldest:
                self._end(program)
        for session in list(self._attended):
            if self._must_stay(session):
                session.keep_for(POLL_SECONDS)
            else:
                self._attended.remove(session)
                session.keep_for(0)
        return REVIEW_SECONDS

    def _must_stay(self, session: TableSession) -> bool:
        """Where there is a clock, it alone judges a program that has fallen silent."""
        if not (session in session.peers and (view := session.view)):
            return False
        if view.state is State.SETUP:
            return bool(view.reserved)
        account = jids.bare(session.player.jid)
        is_here = account in self._by_account or self._is_playing(account)
        return bool(view.seat and (view.terms or is_here))

    def _table_changed(self, parlor: str, change: TableChange) -> None:
        has_any = self._by_account or self._playing.others
        for it in change.seats if has_any and self._peers.holds(change.table) else ():
            if it.seat and not (it.challenged or change.ended) and self._is_playing(it.account):
                self.attend_soon(it.account, change.table)

    def attend_soon(self, account: str, table_id: str) -> None:
        scheduling.start("a program's arrival", self.attend(account, table_id))

    def _person_changed(self, person: Person) -> None:
        if person.account in self._by_account:
            scheduling.start("token review", self._end_revoked(person.account), StoreError)

    async def _end_revoked(self, account: str) -> None:
        programs = list(self._by_account[account].values())
        tokens = await self._people.read(lambda store: store.tokens.of(account))
        for program in programs:
            if program.token not in tokens or self._is_shut_out(account):
                self._end(program)
