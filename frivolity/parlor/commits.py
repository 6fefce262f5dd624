"""Storing tables' turns: one commit for all that have changed, before any says so."""

import json
from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from frivolity.game.ruleset import load_ruleset
from frivolity.notices.occasions import notices_of, unaware_of_end
from frivolity.parlor import listing
from frivolity.protocol.listings import Challenge
from frivolity.protocol.records import Record
from frivolity.protocol.table_spec import TOURNAMENT
from frivolity.protocol.values import Value, w3c
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm
from frivolity.store.database import StoreError
from frivolity.store.notices import Notice
from frivolity.store.outbox import TOURNAMENT_RESULTS, Item
from frivolity.store.records import players_in
from frivolity.store.seats import SeatRow
from frivolity.store.tables import Store, TableRow, dump
from frivolity.store.transactions import Transactions
from frivolity.table import effects, snapshot
from frivolity.table.match import Entry
from frivolity.table.table import Policy, Table

log = Logger()


# One table as the store has it.


_FULL_SAVE = effects.Save()
_RECORD = Record[list[str]]


class EndedGame(NamedTuple):
    record: dict[str, Value]
    is_recorded: bool

    def record_for(self, account: str) -> Record[list[str]] | None:
        """As `frivolity.get_replay` would give it."""
        has_played = account in players_in(self.record)
        return msgspec.convert(self.record, _RECORD) if self.is_recorded or has_played else None


class Changes(NamedTuple):
    """All that one turn of a table puts in the store."""

    games: list[effects.Append | effects.Conclude]
    snapshot: str | None
    """JSON."""
    seats: list[SeatRow] | None
    notices: list[Notice] | None
    unaware: dict[str, str]
    """If a game has ended, its id for each player who may not have seen that."""
    epoch: float
    date: float
    has_bookkeeper: bool
    challenges: list[Challenge] | None
    is_only_progress: bool
    """Whether the game has gone on and nothing else has happened."""
    records: dict[str, EndedGame]
    """The games that the turn has ended, by id. `StoredTable.write` fills it in."""


class StoredTable:
    """It keeps what was last committed, so that undoing a turn needs no store that works."""

    __slots__ = (
        "_challenges",
        "_damage",
        "_has_notices",
        "_indexed",
        "_journal",
        "_snapshot",
        "epoch",
        "facts",
    )

    def __init__(self, store: Store, row: TableRow) -> None:
        self.facts, self._snapshot, self.epoch = row.facts, row.snapshot, row.epoch
        self._journal: list[Entry] = []
        self._damage: Exception | None = None
        try:
            if game_id := snapshot.game_of(json.loads(self._snapshot)):
                self._journal = [Entry.load(each) for each in store.journal(game_id)]
        except (ValueError, LookupError, TypeError) as error:
            self._damage = error
        self._indexed: list[str] | None = None
        """The accounts that the index has for this table, if we know and none is challenged.

        After a restart the index answers until the table is back, so it must hear of an acceptance.
        """
        self._has_notices = True
        self._challenges: list[Challenge] = []

    def restore(self, policy: Policy) -> Table:
        """Raises if the table is damaged, or its ruleset is not installed."""
        if self._damage:
            raise self._damage
        ruleset, stored = load_ruleset(self.facts.ruleset), json.loads(self._snapshot)
        journal = map(Entry.dump, self._journal)
        table = snapshot.restore(self.facts.referee, ruleset, policy, stored, journal)
        table.access.creator = self.facts.creator
        return table

    def time_of(self, table: Table, uptime: float) -> float:
        """A slow table's time goes on while it is asleep, or out of its room."""
        if table.terms.is_slow and self.epoch is not None:
            return max(table.now, uptime - self.epoch)
        return table.now

    def changes(
        self,
        table: Table,
        turn: Sequence[effects.Effect],
        epoch: float,
        date: float,
        has_bookkeeper: bool,
    ) -> Changes:
        """A live table's turn is looked up in memory, so only push makes its moves write more."""
        games = [each for each in turn if isinstance(each, (effects.Append, effects.Conclude))]
        kinds = set(map(type, turn))
        saved = seats = notices = challenges = None
        has_ended = effects.Conclude in kinds
        is_only_progress = _FULL_SAVE not in turn
        unaware = unaware_of_end(table, turn) if has_ended else {}
        if effects.Save in kinds:
            saved = dump(snapshot.take(table))
            may_have_other_people = not (is_only_progress and self._indexed is not None)
            has_other_people = may_have_other_people and listing.accounts_at(table) != self._indexed
            if table.terms.is_slow or has_ended or has_other_people:
                seats = listing.rows_of(self.facts, table, epoch)
            if table.terms.is_slow or table.reserved or table.access.invited or unaware:
                notices = notices_of(self.facts.id, table, epoch, unaware)
            if not notices:
                notices = [] if self._has_notices else None
            if (current := listing.challenges_at(self.facts, table)) != self._challenges:
                challenges = current
        if (saved or games) and table.has_push and not table.terms.is_slow:
            seats = listing.rows_of(self.facts, table, epoch)
            notices = notices_of(self.facts.id, table, epoch, unaware)
        return Changes(
            *(games, saved, seats, notices, unaware, epoch, date, has_bookkeeper, challenges),
            is_only_progress,
            records={},
        )

    def write(self, store: Store, changes: Changes) -> None:
        for effect in changes.games:
            if isinstance(effect, effects.Conclude):
                self._conclude(store, effect, changes)
                continue
            if not effect.number:
                store.begin_game(effect.game_id, self.facts, changes.date)
            store.append(effect.game_id, effect.number, effect.entry.dump())
        if changes.snapshot is not None:
            store.save_table(self.facts.id, changes.snapshot, changes.epoch)
        if changes.seats is not None:
            store.seats.replace(self.facts.id, changes.seats)
        if changes.notices is not None:
            store.notices.replace(self.facts.parlor, self.facts.id, changes.notices)
        if changes.challenges is not None:
            store.challenges.keep(
                self.facts.parlor, self.facts.id, changes.challenges, changes.date
            )
        for account, game_id in changes.unaware.items():
            store.seats.add_result(account, game_id)

    def committed(self, changes: Changes) -> None:
        for effect in changes.games:
            if isinstance(effect, effects.Append):
                self._journal[effect.number :] = [effect.entry]
            else:
                self._journal = []
        if changes.snapshot is not None:
            self._snapshot, self.epoch = changes.snapshot, changes.epoch
        if changes.seats is not None:
            is_settled = not any(row.challenged for row in changes.seats)
            self._indexed = sorted(row.account for row in changes.seats) if is_settled else None
        if changes.notices is not None:
            self._has_notices = bool(changes.notices)
        if changes.challenges is not None:
            self._challenges = changes.challenges

    def _conclude(self, store: Store, game: effects.Conclude, changes: Changes) -> None:
        record: dict[str, Value] = {
            **game.record,
            "parlor": self.facts.parlor,
            "start_time": w3c(store.started(game.game_id)),
            "end_time": w3c(changes.date),
        }
        store.end_game(game.game_id, changes.date, game.recorded, record)
        changes.records[game.game_id] = EndedGame(record, game.recorded)
        seats = {} if record.get("aborted") else record["seats"]
        for account, seat in sorted((at[0], seat) for seat, at in seats.items() if at):
            if account != self.facts.parlor:
                store.challenges.note_seat(account, self.facts.parlor, seat, changes.date)
        if game.recorded and changes.has_bookkeeper:
            store.post(game.game_id)
        if (origin := record.get("origin")) and origin["kind"] == TOURNAMENT:
            store.outbox.post(Item(TOURNAMENT_RESULTS, "ended", game.game_id, origin["id"]))


# One commit for all.


STALL_SECONDS = 2


Write = Callable[[Store], None]
Action = Callable[[], object]


class Participant(Protocol):
    @property
    def has_changes(self) -> bool:
        """Whether its turn has anything to store."""

    def prepare(self) -> Write:
        """What puts this turn's changes in a transaction. It may run twice, and in a thread."""

    def committed(self) -> None: ...

    def not_committed(self) -> None: ...


class CommitBatcher:
    """A participant does not change while its commit is under way: it does so in `when_idle`.

    Whatever has waited for one commit is in the next, so nothing waits for more than two.
    """

    def __init__(self, store: Transactions[Store], clock: IReactorTime) -> None:
        self.store = store
        self._clock = clock
        self._alarm = Alarm(clock)
        self._failure = ""
        self._began: float | None = None
        self._enlisted: dict[Participant, list[Action]] = {}
        """Those who are ahead of the store and in no commit yet, each with its readers."""
        self._busy: dict[Participant, list[Action]] = {}
        """Those who may not change now, each with the changes that wait."""
        self._readers_of_all: list[Action] = []
        self._are_all_busy = False

    @property
    def is_stalled(self) -> bool:
        return self._began is not None and self._clock.seconds() - self._began > STALL_SECONDS

    @property
    def problem(self) -> str:
        """Why the store is away, this commit is late or the last one failed, if any is so."""
        late = "the database does not answer" if self.is_stalled else ""
        return self.store.problem or late or self._failure

    def when_idle(self, who: Participant, change: Action) -> None:
        if who in self._busy or self._are_all_busy:
            self._busy.setdefault(who, []).append(change)
        else:
            change()

    def when_stored(self, who: Participant, read: Action) -> None:
        """Run this once each earlier change of theirs has been committed or undone."""
        self.when_idle(
            who, lambda: self._enlisted[who].append(read) if who in self._enlisted else read()
        )

    def when_all_stored(self, read: Action) -> None:
        """The same for every participant. None changes during the commit that this waits for."""
        if self._enlisted or self._busy or self._began is not None:
            self._readers_of_all.append(read)
            self._schedule()
        else:
            read()

    def flush(self, who: Participant | None = None) -> Deferred[None]:
        """`when_stored` as a Deferred or, for nobody in particular, `when_all_stored`."""
        flushed: Deferred[None] = Deferred()
        wait = partial(self.when_stored, who) if who else self.when_all_stored
        wait(lambda: flushed.callback(None))
        return flushed

    def enlist(self, who: Participant) -> None:
        self._enlisted.setdefault(who, [])
        self._schedule()

    def _schedule(self) -> None:
        if not self._alarm.is_set:
            self._alarm.set(0, self._end_turn)

    def _end_turn(self) -> None:
        """A turn with nothing to store waits for no commit, unless it can show the store works."""
        if not self._failure:
            unchanged = self._take([each for each in self._enlisted if not each.has_changes])
            self._settle(unchanged, failed=())
            self._release(unchanged)
        if self._began is None and (self._enlisted or self._readers_of_all):
            scheduling.start("commit", self._commit())

    async def _commit(self) -> None:
        batch = self._take(list(self._enlisted))
        readers, self._readers_of_all = self._readers_of_all, []
        self._began, self._are_all_busy = self._clock.seconds(), bool(readers)
        self._settle(batch, await self._store_all(batch) if batch else ())
        for read in readers:
            _run(read)
        self._began, self._are_all_busy = None, False
        self._release(list(self._busy))
        if self._enlisted or self._readers_of_all:
            self._schedule()

    def _take(self, participants: list[Participant]) -> dict[Participant, list[Action]]:
        self._busy |= {each: [] for each in participants}
        return {each: self._enlisted.pop(each) for each in participants}

    def _settle(
        self, batch: dict[Participant, list[Action]], failed: Container[Participant]
    ) -> None:
        for participant, readers in batch.items():
            _run(participant.not_committed if participant in failed else participant.committed)
            for read in readers:
                _run(read)

    def _release(self, participants: Iterable[Participant]) -> None:
        for participant in participants:
            for change in self._busy.pop(participant):
                _run(change)

    async def _store_all(self, batch: Iterable[Participant]) -> set[Participant]:
        """Returns those whose changes could not be stored."""
        writes = {each: _prepare(each) for each in batch}
        problems = dict.fromkeys(writes, problem := await self._write(writes.values()))
        if problem and len(writes) > 1:
            # One table's failure must not be every table's.
            tries = {each: Deferred.fromCoroutine(self._write([writes[each]])) for each in writes}
            problems = {each: await attempt for each, attempt in tries.items()}
            problem = problem if all(problems.values()) else ""
        if problem and problem != self._failure:
            log.error("Moves are being refused: {problem}", problem=problem)
        self._failure = problem
        return {each for each, failed in problems.items() if failed}

    async def _write(self, writes: Iterable[Write | Failure]) -> str:
        def write_all(store: Store) -> None:
            for write in writes:
                write.raiseException() if isinstance(write, Failure) else write(store)

        try:
            await self.store.run(write_all)
        except StoreError as error:
            return str(error)
        except Exception:
            log.failure("A commit failed")
            return "a commit failed; see the log"
        return ""


def _prepare(participant: Participant) -> Write | Failure:
    try:
        return participant.prepare()
    except Exception:
        return Failure()


def _run(action: Action) -> None:
    try:
        action()
    except Exception:
        log.failure("A table could not finish its turn")
