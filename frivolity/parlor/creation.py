"""Putting a new table in the store: whole, in one transaction, and once for each key."""

import secrets
from base64 import b32encode

from frivolity.game.ruleset import load_ruleset
from frivolity.parlor.commits import StoredTable
from frivolity.parlor.context import ParlorContext
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, over_limit
from frivolity.protocol.problems import Problem
from frivolity.protocol.table_spec import TOURNAMENT, TableSpec
from frivolity.runtime.scheduling import date
from frivolity.store.bookings import KeyRow
from frivolity.store.outbox import TOURNAMENT_RESULTS, Item
from frivolity.store.records import players_in
from frivolity.store.tables import Store, TableFacts, TableRow, dump
from frivolity.table import booking, effects, snapshot
from frivolity.table.table import Table


async def store_table(context: ParlorContext, spec: TableSpec, caller: str) -> StoredTable | KeyRow:
    """The new table, or else the one that has this key already."""
    settings, now = context.settings, date(context.account.network.clock)
    is_exempt = bool(spec.origin and spec.origin.exempt)
    creator = jids.bare(jids.normalize(spec.creator) if spec.creator and not is_exempt else caller)
    quotas = {} if is_exempt else spec.quotas
    peers = context.commits.store.peers
    if not peers.shards:
        raise Fault.of("game_out_of_reach")
    drawn = b32encode(secrets.token_bytes(10)).decode().lower()
    table_id = secrets.choice(peers.shards) + drawn[1:]
    room = f"{table_id}@{settings.muc}"
    facts = TableFacts(table_id, jids.bare(settings.jid), settings.game, room, creator, now)
    table = Table(facts.referee, load_ruleset(settings.game), context.policy, creator)
    accounts = [jids.normalize(each.account) for each in spec.seats]

    def recent_seats(store: Store) -> booking.RecentSeats:
        return {each: store.challenges.recent_seats(each, facts.parlor) for each in accounts}

    recent = await context.commits.store.read(recent_seats) if spec.is_by_lot else {}
    booking.arrange(table, spec, recent)
    row, epoch = TableRow(facts, dump(snapshot.take(table)), False, None), context.uptime.seconds()

    def write(store: Store) -> StoredTable | KeyRow:
        if not peers.holds(table_id):
            raise Fault.of("game_out_of_reach")
        for name in sorted([creator, *quotas]):
            store.locking(f"tables of {name}")
        if known := spec.key and store.bookings.find(facts.parlor, spec.key):
            return known
        most = settings.limits.tables_per_player
        if not is_exempt and store.tables_opened_by(facts.parlor, creator) >= most:
            raise over_limit("tables_per_player", most)
        for name, most in quotas.items():
            if store.bookings.open_under(name) >= most:
                raise Fault.carrying(Problem("too_many_open_tables", {"most": most}))
        store.add_table(facts, row.snapshot)
        store.bookings.add(table_id, facts.parlor, spec.key, quotas)
        stored = StoredTable(store, row)
        if table.booking:  # The index of seats and the notices are part of a whole table.
            stored.write(store, stored.changes(table, [effects.Save()], epoch, now, False))
        return stored

    return await context.commits.store.run(write)


def delete_table(store: Store, table_id: str, table: Table, now: float) -> None:
    """Its key stays, with whoever kept its game from starting."""
    store.bookings.note_closed(table_id, now, table.booking.missing if table.booking else [])
    store.challenges.note_closed(table_id, now)
    store.delete_table(table_id)
    # The last game's players can read a closed table's chat, which was not for the shut out.
    game = store.last_game(table_id) if table.access.private or table.access.removed else None
    if game and any(map(table.access.objection, players_in(game.record) - {game.parlor})):
        store.seats.forget_chat(table_id)
    if table.booking and table.booking.origin.get("kind") == TOURNAMENT:
        store.outbox.post(Item(TOURNAMENT_RESULTS, "closed", table_id, table.booking.origin["id"]))
