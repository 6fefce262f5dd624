"""One table as the store has it."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from frivolity.game.ruleset import load_ruleset
from frivolity.notices.occasions import notices_of, unaware_of_end
from frivolity.parlor import seat_index
from frivolity.protocol.values import Value, w3c
from frivolity.store.notices import Notice
from frivolity.store.seats import SeatRow
from frivolity.store.tables import Store, TableRow, dump
from frivolity.table import effects, snapshot
from frivolity.table.match import Entry
from frivolity.table.settings import Policy
from frivolity.table.table import Table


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


class StoredTable:
    """It keeps what was last committed, so that undoing a turn needs no store that works."""

    __slots__ = ("_damage", "_has_notices", "_indexed", "_journal", "_snapshot", "epoch", "facts")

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
        """The accounts that the index of seats has for this table, if we know."""
        self._has_notices = True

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
        """A live table's turn is looked up in memory, so its moves need not rewrite the index."""
        games = [each for each in turn if isinstance(each, effects.Append | effects.Conclude)]
        saved = seats = notices = None
        unaware = unaware_of_end(table, turn)
        if any(isinstance(each, effects.Save) for each in turn):
            saved = dump(snapshot.take(table))
            if table.terms.is_slow or seat_index.accounts_at(table) != self._indexed:
                seats = seat_index.rows_of(self.facts, table, epoch)
            notices = notices_of(self.facts.id, table, epoch, unaware)
            if not (notices or self._has_notices):
                notices = None
        return Changes(games, saved, seats, notices, unaware, epoch, date, has_bookkeeper)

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
            self._indexed = sorted(row.account for row in changes.seats)
        if changes.notices is not None:
            self._has_notices = bool(changes.notices)

    def _conclude(self, store: Store, game: effects.Conclude, changes: Changes) -> None:
        record: dict[str, Value] = {
            **game.record,
            "parlor": self.facts.parlor,
            "start_time": w3c(store.started(game.game_id)),
            "end_time": w3c(changes.date),
        }
        store.end_game(game.game_id, changes.date, game.recorded, record)
        if game.recorded and changes.has_bookkeeper:
            store.post(game.game_id)
