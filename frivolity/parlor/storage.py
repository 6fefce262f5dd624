"""One table as the store has it."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime

from frivolity.game.ruleset import load_ruleset
from frivolity.store.tables import Store
from frivolity.table import effects, snapshot
from frivolity.table.match import Entry
from frivolity.table.settings import Policy
from frivolity.table.table import Table


class StoredTable:
    """It keeps what was last committed, so that undoing a turn needs no store that works."""

    __slots__ = ("_journal", "_snapshot", "_written", "facts")

    def __init__(self, store: Store, table_id: str) -> None:
        """Raises `KeyError` if there is no such table."""
        self.facts, self._snapshot = store.table(table_id)
        game_id = snapshot.game_of(json.loads(self._snapshot))
        self._journal = [Entry.load(each) for each in store.journal(game_id)] if game_id else []
        self._written = self._snapshot

    def restore(self, policy: Policy) -> Table:
        ruleset, stored = load_ruleset(self.facts.ruleset), json.loads(self._snapshot)
        journal = map(Entry.dump, self._journal)
        return snapshot.restore(self.facts.referee, ruleset, policy, stored, journal)

    def write(
        self,
        store: Store,
        table: Table,
        turn: Iterable[effects.Effect],
        date: float,
        has_bookkeeper: bool,
    ) -> None:
        changed = False
        for effect in turn:
            if isinstance(effect, effects.Append):
                if not effect.number:
                    store.begin_game(effect.game_id, self.facts, date)
                store.append(effect.game_id, effect.number, effect.entry.dump())
            elif isinstance(effect, effects.Conclude):
                self._conclude(store, effect, date, has_bookkeeper)
            elif isinstance(effect, effects.Save):
                changed = True
        if changed:
            self._written = store.save_table(self.facts.id, snapshot.take(table))

    def committed(self, effect: effects.Append | effects.Conclude | effects.Save) -> None:
        if isinstance(effect, effects.Append):
            self._journal[effect.number :] = [effect.entry]
        elif isinstance(effect, effects.Conclude):
            self._journal = []
        else:
            self._snapshot = self._written

    def _conclude(
        self, store: Store, game: effects.Conclude, date: float, has_bookkeeper: bool
    ) -> None:
        times = {"start_time": w3c(store.started(game.game_id)), "end_time": w3c(date)}
        record = {**game.record, "parlor": self.facts.parlor, **times}
        store.end_game(game.game_id, date, game.recorded, record)
        if game.recorded and has_bookkeeper:
            store.post(game.game_id)


def w3c(date: float) -> str:
    return datetime.fromtimestamp(date, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
