"""A store full of sleeping games of chess: two that are really played, and copies of them."""

from contextlib import closing
from pathlib import Path
from random import Random

from tqdm import tqdm

from frivolity.config.parlor import ParlorSettings
from frivolity.game.ruleset import load_ruleset
from frivolity.parlor import sleep
from frivolity.parlor.commits import StoredTable
from frivolity.protocol import jids
from frivolity.protocol.values import Value
from frivolity.store.copies import FIRST, SECOND, TABLES_PER_PLAYER, Copier, Original
from frivolity.store.tables import Store, TableFacts, TableRow, dump
from frivolity.table import effects, events, snapshot
from frivolity.table.handling import handle
from frivolity.table.table import Policy, Table, Terms

PER_MOVE = 86400
"""Also the uptime at which the first deadlines fall."""
LONG_PLIES, SHORT_PLIES = 80, 4
BATCH = 100
"""Of so many copies, the last is of the long game."""
OWN = range(TABLES_PER_PLAYER)
"""The numbers of the long games in which the benchmark's own account has a seat."""

_CHUNK = 200 * BATCH


def fill(folder: Path, parlor: ParlorSettings, account: str, games: int, due: int) -> None:
    """`due` of the games have one deadline, and the others a later one."""
    with closing(Store.open(folder)) as store, store.transaction():
        long, short = (_play(store, parlor, plies) for plies in (LONG_PLIES, SHORT_PLIES))
    with closing(Copier(folder)) as copier:
        copier.copy(long, OWN, PER_MOVE, account)
        starts = [*range(0, due, _CHUNK), *range(due, games, _CHUNK), games]
        for index in tqdm(range(len(starts) - 1), "fill", leave=False, disable=None):
            numbers = range(len(OWN) + starts[index], len(OWN) + starts[index + 1])
            later = 0 if starts[index] < due else PER_MOVE
            cut = len(numbers) - len(numbers) // BATCH
            copier.copy(short, numbers[:cut], later)
            copier.copy(long, numbers[cut:], later)
    with closing(Store.open(folder)) as store, store.transaction():
        for original in (long, short):
            store.delete_table(original.table_id)


def _play(store: Store, parlor: ParlorSettings, plies: int) -> Original:
    account, table_id = jids.bare(parlor.jid), f"plies{plies}"
    facts = TableFacts(table_id, account, parlor.game, f"{table_id}@{parlor.muc}", FIRST, 0)
    policy = Policy(parlor=parlor.jid, terms=Terms.parse({"per_move": PER_MOVE}))
    table = Table(facts.referee, load_ruleset(parlor.game), policy, FIRST)
    empty, players, chance = dump(snapshot.take(table)), (f"{FIRST}/a", f"{SECOND}/a"), Random(1)
    turn: list[effects.Effect] = []

    def call(jid: str, method: str, *args: Value) -> Value:
        turn.extend(outcome := handle(table, events.Called(jid, method, args), 0))
        return next(each.outcome for each in outcome if isinstance(each, effects.Reply))

    for jid in players:
        handle(table, events.Arrived(jid), 0)
        call(jid, "volity.send_state")
        call(jid, "volity.sit", jid)
        call(jid, "volity.ready")
    turn += handle(table, events.Allowed(seed="bench"), 0)
    for ply in range(plies):
        name, *args = chance.choice(call(players[ply % 2], "frivolity.get_moves")["expected"])
        call(players[ply % 2], f"game.{name}", *args)
    for jid in players:
        turn += handle(table, events.Departed(jid), 0)
    assert table.playing
    store.add_table(facts, empty)
    stored = StoredTable(store, TableRow(facts, empty, False, None))
    stored.write(store, stored.changes(table, turn, 0, 0, has_bookkeeper=False))
    store.put_to_sleep(table_id, sleep.due(table, 0, 0))
    return Original(table_id, table.playing.id)
