"""Holding the database against what the players were told, and against itself."""

import json
from collections import Counter, defaultdict

WITNESS = """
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


def audit(ask, sent, answered):
    """The figures and the findings. `ask` runs a query, and a move is a table, seat and cell."""
    query = "SELECT table_id, entry FROM journal JOIN games ON id = game_id WHERE number > 0"
    entries = [(table, json.loads(entry)) for table, entry in ask(query)]
    stored = Counter((table, it[1], *it[3][:1]) for table, it in entries)
    found = [f"{move}: it was answered, and is lost" for move in answered - stored.keys()]
    found += [f"{move}: nobody made it" for move in stored.keys() - sent]
    found += [f"{move}: it is stored twice" for move, times in stored.items() if times > 1]
    strangers = ask("SELECT table_id, host FROM writers WHERE NOT may_write")
    found += [f"{table}: {host} wrote to it with no lease" for table, host in strangers]
    found += [f"shard {it}: it had two holders" for it, _ in ask("SELECT * FROM double_leases")]
    games = dict(ask("SELECT id, table_id FROM games"))
    recorded = Counter(game for (game,) in ask("SELECT game_id FROM records"))
    found += [f"{game}: it has {recorded[game]} records" for game in games if recorded[game] != 1]
    journals = defaultdict(list)
    for event, entry in ask("SELECT tournament, entry FROM tournament_journal ORDER BY number"):
        journals[event].append(json.loads(entry))
    for event, plan in ask("SELECT id, plan FROM tournaments"):
        rounds = json.loads(plan)["settings"]["rounds"]
        found += [f"tournament {event}: {it}" for it in _examine(journals[event], rounds, games)]
    found += [f"{game}: it is of no tournament's board" for game in games]
    moved = ask("SELECT table_id FROM writers GROUP BY table_id HAVING count(*) > 1")
    return {
        "tournaments": len(journals),
        "rounds": sum(each["kind"] == "paired" for it in journals.values() for each in it),
        "games": len(recorded),
        "answered moves compared": len(answered),
        "tables that changed hosts": len(moved),
    }, found


def _examine(journal, planned, games):
    """It takes the games of its boards out of `games`."""
    rounds, playing, met = 0, set(), Counter()
    for entry in journal:
        if entry["kind"] == "paired":
            if playing:
                yield f"round {rounds + 1} was paired while {playing} were being played"
            boards = entry["round"]["games"]
            rounds, playing = rounds + 1, {(rounds + 1, n + 1) for n in range(len(boards))}
            met.update(frozenset(each["players"]) for each in boards)
        elif entry["kind"] == "ended":
            if (board := tuple(entry["board"])) not in playing:
                yield f"board {board} ended twice"
            playing.discard(board)
            if games.pop(entry.get("game_id"), None) is None:
                yield f"board {board} has no game of its own"
    if rounds != planned or playing:
        yield f"it had {rounds} rounds of {planned}, and left {playing}"
    yield from (f"{set(pair)} met twice" for pair, times in met.items() if times > 1)
