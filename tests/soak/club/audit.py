"""Holding the database against what the players were told, and against itself.

It reads rows with plain SQL and judges Tic-tac-toe by itself, so it shares no code with the hosts.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

TRIGGERS = """
CREATE TABLE writers (
    table_id TEXT, host TEXT, may_write BOOLEAN, PRIMARY KEY (table_id, host, may_write)
);
CREATE TABLE double_leases (shard TEXT, host TEXT);

CREATE FUNCTION note_writer() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    written TEXT;
    writer TEXT := substr(current_setting('application_name'), length('frivolity ') + 1);
BEGIN
    IF TG_TABLE_NAME = 'journal' THEN
        written := (SELECT table_id FROM games WHERE id = NEW.game_id);
    ELSE
        written := coalesce(NEW.id, OLD.id);
    END IF;
    INSERT INTO writers VALUES (written, writer, EXISTS (
        SELECT FROM hosts WHERE id = writer AND strpos(shards, left(written, 1)) > 0
    )) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
CREATE TRIGGER note_writer AFTER INSERT OR UPDATE OR DELETE ON tables
    FOR EACH ROW EXECUTE FUNCTION note_writer();
CREATE TRIGGER note_writer AFTER INSERT ON journal FOR EACH ROW EXECUTE FUNCTION note_writer();

CREATE FUNCTION note_lease() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO double_leases SELECT shard, id FROM hosts, string_to_table(NEW.shards, NULL) shard
    WHERE id <> NEW.id AND strpos(shards, shard) > 0;
    RETURN NULL;
END $$;
CREATE TRIGGER note_lease AFTER UPDATE OF shards ON hosts
    FOR EACH ROW EXECUTE FUNCTION note_lease();
"""
"""PostgreSQL itself notes who commits to each table, and whether that host held its shard then."""

LINES = [{*map(int, line)} for line in ["012", "345", "678", "036", "147", "258", "048", "246"]]
SEATS = "xo"


class Move(NamedTuple):
    table: str
    ply: int
    """How many marks there were before it."""
    seat: str
    cell: int


@dataclass
class Testimony:
    sent: list[Move] = field(default_factory=list)
    answered: list[tuple[Move, float]] = field(default_factory=list)
    """Each with the time of its answer."""
    refused: list[tuple[Move, str]] = field(default_factory=list)
    """Each with the code of a problem that is not temporary."""
    shown: set[tuple[str, tuple]] = field(default_factory=set)
    """Each table's positions."""
    seats: set[tuple[str, str, str]] = field(default_factory=set)
    """The table, the seat, and the account that played in it."""
    troubles: Counter = field(default_factory=Counter)


@dataclass
class Evidence:
    games: dict[str, str]
    """Each one's table."""
    moves: dict[str, list[Move]]
    """By table."""
    records: list[str]
    """The games that the bookkeeper has."""
    writers: list[tuple[str, str, bool]]
    double_leases: list[str]
    rounds: dict[str, int]
    """As planned, by tournament."""
    journals: dict[str, list[dict]]

    @classmethod
    def read(cls, ask):
        moves, journals = defaultdict(list), defaultdict(list)
        query = "SELECT table_id, entry FROM journal JOIN games ON id = game_id WHERE number > 0"
        for table, entry in ask(f"{query} ORDER BY number"):
            _, seat, name, args, *_ = json.loads(entry)
            cell = args[0] if name == "mark" else name
            moves[table].append(Move(table, len(moves[table]), seat, cell))
        for event, entry in ask("SELECT tournament, entry FROM tournament_journal ORDER BY number"):
            journals[event].append(json.loads(entry))
        plans = ask("SELECT id, plan FROM tournaments")
        return cls(
            games=dict(ask("SELECT id, table_id FROM games")),
            moves=moves,
            records=[game for (game,) in ask("SELECT game_id FROM records")],
            writers=ask("SELECT table_id, host, may_write FROM writers"),
            double_leases=[shard for (shard,) in ask("SELECT shard FROM double_leases")],
            rounds={event: json.loads(plan)["settings"]["rounds"] for event, plan in plans},
            journals=journals,
        )


def audit(evidence, testimony):
    """Yield the findings."""
    yield from _moves(evidence, testimony)
    yield from _owners(evidence)
    unclaimed, records = dict(evidence.games), Counter(evidence.records)
    for game in evidence.games:
        if records[game] != 1:
            yield f"game {game}: it has {records[game]} records"
    for event, planned in evidence.rounds.items():
        journal = evidence.journals[event]
        found = [*_rounds(journal, planned), *_results(journal, evidence, testimony, unclaimed)]
        yield from (f"tournament {event}: {each}" for each in found)
    yield from (f"game {game}: it is of no tournament's board" for game in unclaimed)


def figures_of(evidence, testimony):
    hosts, times = Counter(table for table, _, _ in evidence.writers), defaultdict(list)
    for move, time in testimony.answered:
        times[move.table].append(time)
    pauses = [later - earlier for each in times.values() for earlier, later in pairwise(each)]
    entries = [each["kind"] for journal in evidence.journals.values() for each in journal]
    return {
        "tournaments": len(evidence.rounds),
        "rounds": entries.count("paired"),
        "games": len(evidence.games),
        "answered moves compared": len(testimony.answered),
        "moves sent and not answered": len(testimony.sent) - len(testimony.answered),
        "moves sent again": len(testimony.sent) - len(set(testimony.sent)),
        "positions compared": len(testimony.shown),
        "tables that changed hosts": sum(count > 1 for count in hosts.values()),
        "longest between two answers at a table, in seconds": round(max(pauses, default=0), 1),
    }


def _moves(evidence, testimony):
    stored = {move for moves in evidence.moves.values() for move in moves}
    for move, times in Counter(move for move, _ in testimony.answered).items():
        if move not in stored:
            yield f"{move}: it was answered, and is lost"
        elif times > 1:
            yield f"{move}: it was answered, and then asked for again"
    for move, code in testimony.refused:
        if code == "stale_move":
            yield f"{move}: it answered its player's latest view, and was refused as stale"
    yield from (f"{move}: nobody made it" for move in stored.difference(testimony.sent))
    for table, cells in testimony.shown:
        marks = {(seat, cell) for cell, seat in enumerate(cells) if seat}
        if marks != {(it.seat, it.cell) for it in evidence.moves.get(table, [])[: len(marks)]}:
            yield f"table {table}: it showed {cells}, which its journal never had"


def _owners(evidence):
    for table, host, may_write in evidence.writers:
        if not may_write:
            yield f"table {table}: {host} wrote to it with no lease"
    for table in set(evidence.games.values()) - {table for table, _, _ in evidence.writers}:
        yield f"table {table}: the triggers saw no writer"
    yield from (f"shard {shard}: it had two holders" for shard in evidence.double_leases)


def _rounds(journal, planned):
    rounds, playing, met = 0, set(), Counter()
    for entry in journal:
        if entry["kind"] == "paired":
            if playing:
                yield f"round {rounds + 1} was paired while {sorted(playing)} were being played"
            boards = entry["round"]["games"]
            rounds, playing = rounds + 1, {(rounds + 1, n + 1) for n in range(len(boards))}
            met.update(frozenset(each["players"]) for each in boards)
        elif entry["kind"] == "ended":
            if (board := tuple(entry["board"])) not in playing:
                yield f"board {board} ended twice"
            playing.discard(board)
    if rounds != planned:
        yield f"it had {rounds} rounds of {planned}"
    if playing or journal[-1]["kind"] != "finished":
        yield "it did not finish"
    yield from (f"{sorted(pair)} met twice" for pair, times in met.items() if times > 1)


def _results(journal, evidence, testimony, unclaimed):
    """It takes the games of its boards out of `unclaimed`."""
    rounds = [each["round"]["games"] for each in journal if each["kind"] == "paired"]
    for entry in (each for each in journal if each["kind"] == "ended"):
        number, place = board = tuple(entry["board"])
        if not (table := unclaimed.pop(entry.get("game_id"), None)):
            yield f"board {board} has no game of its own"
            continue
        players = dict(zip(SEATS, rounds[number - 1][place - 1]["players"], strict=True))
        if not {(table, *each) for each in players.items()} <= testimony.seats:
            yield f"board {board} was not played by those who were paired"
        if not (places := _places(evidence.moves.get(table, []))):
            yield f"board {board} was not played to its end"
        elif [{*it} for it in entry["result"]["places"]] != [
            {players[seat] for seat in it} for it in places
        ]:
            yield f"board {board} has another result than its moves"


def _places(moves):
    for seat in SEATS:
        if any(line <= {it.cell for it in moves if it.seat == seat} for line in LINES):
            return [seat, SEATS.replace(seat, "")]
    return [SEATS] if len(moves) == 9 else None
