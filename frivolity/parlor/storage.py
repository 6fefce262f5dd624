"""Loading a table from the store, and writing its effects there."""

from collections.abc import Iterable
from datetime import UTC, datetime

from frivolity.game.ruleset import load_ruleset
from frivolity.store.tables import Store, TableFacts
from frivolity.table import effects, snapshot
from frivolity.table.settings import Policy
from frivolity.table.table import Table


def load(store: Store, facts: TableFacts, policy: Policy) -> Table:
    stored = store.snapshot(facts.id)
    game_id = snapshot.game_of(stored)
    journal = store.journal(game_id) if game_id else []
    return snapshot.restore(facts.referee, load_ruleset(facts.ruleset), policy, stored, journal)


def write(
    store: Store,
    facts: TableFacts,
    table: Table,
    turn: Iterable[effects.Effect],
    now: float,
    has_bookkeeper: bool,
) -> None:
    changed = False
    for effect in turn:
        if isinstance(effect, effects.Append):
            if not effect.number:
                store.begin_game(effect.game_id, facts, now)
            store.append(effect.game_id, effect.number, effect.entry.dump())
        elif isinstance(effect, effects.Conclude):
            times = {"start_time": _w3c(store.started(effect.game_id)), "end_time": _w3c(now)}
            record = {**effect.record, "parlor": facts.parlor, **times}
            store.end_game(effect.game_id, now, effect.recorded, record)
            if effect.recorded and has_bookkeeper:
                store.post(effect.game_id)
        elif isinstance(effect, effects.Save):
            changed = True
    if changed:
        store.save_table(facts.id, snapshot.take(table))


def _w3c(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
