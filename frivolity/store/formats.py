"""The database's formats. To add a table or a column, append a step to the last one.

Each step runs on SQLite and on PostgreSQL. Once a format is released, begin the next.
"""

import json

from frivolity.store import released_formats
from frivolity.store.database import Migration
from frivolity.store.separate_files import join_separate_stores
from frivolity.store.sql import Connection


def _join_outboxes(database: Connection) -> None:
    query = "SELECT method, args FROM bookkeeper_outbox ORDER BY id"
    for method, args in database.execute(query).fetchall():
        *parlor, subject = json.loads(args)
        database.execute(
            "INSERT INTO outbox (queue, kind, subject, detail) VALUES ('corrections', ?, ?, ?)"
            " ON CONFLICT DO NOTHING",
            (method.removeprefix("admin."), subject, "".join(parlor)),
        )
    database.execute("DROP TABLE bookkeeper_outbox")


def _store_blockers(database: Connection) -> None:
    """Blocks travel with their maker's row, which a guest did not have."""
    query = "SELECT DISTINCT blocker FROM blocks WHERE blocker NOT IN (SELECT account FROM people)"
    for (blocker,) in database.execute(query).fetchall():
        database.execute(
            "INSERT INTO people (account, kind, name, joined, is_moderator, muted_until,"
            " banned_until, change) SELECT ?, 'guest', '', 0, 0, 0, 0,"
            " coalesce(max(change), 0) + 1 FROM people",
            (blocker,),
        )


MIGRATIONS: list[Migration] = [
    *released_formats.TABLES,
    (
        join_separate_stores,
        # The rules of rating are not SQL, so this leaves each ladder for the bookkeeper to rebuild.
        """
    DROP TABLE ratings;
    DROP TABLE ladders;
    CREATE INDEX unrated_records ON records (ruleset, id) WHERE rated_pace IS NULL AND void = 0;
    ALTER TABLE pace_ladders ADD COLUMN games INTEGER NOT NULL DEFAULT 0;
    UPDATE pace_ladders SET state = 'discarded' WHERE state = 'building';
    INSERT INTO pace_ladders (ruleset, pace, state, rated_through, size)
        SELECT ruleset, pace, 'building', 0, 0 FROM pace_ladders WHERE state = 'shown'
        UNION SELECT ruleset, 'open', 'building', 0, 0 FROM records
        WHERE rated_pace IS NULL AND void = 0
    """,
        """
    CREATE TABLE waiting_records AS
        SELECT parlor, id, table_id, ended FROM outbox JOIN games ON id = game_id;
    DROP TABLE outbox;
    CREATE TABLE outbox (
        id INTEGER PRIMARY KEY,
        queue TEXT NOT NULL,
        kind TEXT NOT NULL,
        subject TEXT NOT NULL,
        detail TEXT NOT NULL,
        UNIQUE (subject, queue, kind, detail)
    );
    CREATE INDEX outbox_in_order ON outbox (queue, id);
    INSERT INTO outbox (queue, kind, subject, detail)
        SELECT parlor, 'record', id, table_id FROM waiting_records ORDER BY ended;
    DROP TABLE waiting_records
    """,
        _join_outboxes,
        # Release 0.2 deleted these after the member, and so may have stopped in between.
        """
    DELETE FROM channels WHERE account IN (SELECT account FROM people WHERE kind = 'deleted');
    DELETE FROM names WHERE jid IN (SELECT account FROM people WHERE kind = 'deleted')
    """,
        """
    ALTER TABLE channels ADD COLUMN trouble TEXT NOT NULL DEFAULT '';
    ALTER TABLE channels ADD COLUMN not_before REAL NOT NULL DEFAULT 0; -- Unix time
    UPDATE channels SET medium = 'new_email' WHERE medium = 'email' AND challenge <> '';
    CREATE INDEX channels_by_new_token ON channels (token) WHERE medium = 'new_email';
    CREATE TABLE notice_reviews ( -- tables at which a player has since turned a medium on
        parlor TEXT NOT NULL,
        table_id TEXT NOT NULL,
        asked REAL NOT NULL,
        PRIMARY KEY (parlor, table_id)
    ) WITHOUT ROWID;
    CREATE INDEX notice_reviews_in_order ON notice_reviews (parlor, asked);
    INSERT INTO notice_reviews SELECT DISTINCT parlor, table_id, 0 FROM seats
    WHERE account IN (SELECT account FROM channels WHERE is_on = 1)
    """,
        """
    CREATE TABLE table_keys (   -- they outlast their tables
        table_id TEXT PRIMARY KEY,
        parlor TEXT NOT NULL,
        spec_key TEXT NOT NULL,
        closed REAL,            -- Unix time
        missing TEXT NOT NULL   -- JSON: the seats for which the game never started
    ) WITHOUT ROWID;
    CREATE UNIQUE INDEX table_keys_by_key ON table_keys (parlor, spec_key);
    CREATE INDEX table_keys_by_closing ON table_keys (closed) WHERE closed IS NOT NULL;
    CREATE TABLE table_quotas (
        table_id TEXT NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (table_id, name)
    ) WITHOUT ROWID;
    CREATE INDEX table_quotas_by_name ON table_quotas (name)
    """,
        """
    CREATE TABLE challenges (   -- a row for each person concerned; they outlast their tables
        table_id TEXT NOT NULL,
        invitee TEXT NOT NULL,  -- empty for the table's own challenge
        account TEXT NOT NULL,
        parlor TEXT NOT NULL,
        state TEXT NOT NULL,
        changed REAL NOT NULL,  -- Unix time
        is_seen INTEGER NOT NULL,
        details TEXT NOT NULL,  -- JSON
        PRIMARY KEY (table_id, invitee, account)
    ) WITHOUT ROWID;
    CREATE INDEX challenges_by_account ON challenges (account, parlor) WHERE is_seen = 0;
    CREATE INDEX challenges_by_change ON challenges (changed);
    CREATE TABLE recent_seats (
        account TEXT NOT NULL,
        parlor TEXT NOT NULL,
        changed REAL NOT NULL,  -- Unix time
        seats TEXT NOT NULL,    -- JSON, oldest first
        PRIMARY KEY (account, parlor)
    ) WITHOUT ROWID;
    CREATE INDEX recent_seats_by_change ON recent_seats (changed)
    """,
        _store_blockers,
        """
    ALTER TABLE people ADD COLUMN is_organiser INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE tournaments (
        id TEXT PRIMARY KEY,
        organiser TEXT NOT NULL,
        state TEXT NOT NULL,
        time REAL NOT NULL,     -- Unix time
        players INTEGER NOT NULL,
        journal_length INTEGER NOT NULL,
        plan TEXT NOT NULL      -- JSON
    );
    CREATE INDEX open_tournaments ON tournaments (time)
        WHERE state NOT IN ('finished', 'cancelled');
    CREATE TABLE tournament_journal (
        tournament TEXT NOT NULL,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,    -- JSON
        PRIMARY KEY (tournament, number)
    );
    CREATE TABLE tournament_places (
        account TEXT NOT NULL,
        tournament TEXT NOT NULL,
        rank INTEGER NOT NULL,
        points REAL NOT NULL,
        PRIMARY KEY (account, tournament)
    ) WITHOUT ROWID;
    CREATE INDEX tournament_places_by_tournament ON tournament_places (tournament);
    CREATE TABLE tournament_chat (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        tournament TEXT NOT NULL,
        time REAL NOT NULL,
        account TEXT NOT NULL,
        words TEXT NOT NULL
    );
    CREATE INDEX tournament_chat_in_order ON tournament_chat (tournament, id)
    """,
        """
    CREATE TABLE tokens (
        id TEXT PRIMARY KEY,
        account TEXT NOT NULL,
        label TEXT NOT NULL,
        scopes TEXT NOT NULL,   -- with spaces between
        made REAL NOT NULL,     -- Unix time
        token_hash TEXT NOT NULL UNIQUE
    ) WITHOUT ROWID;
    CREATE INDEX tokens_by_account ON tokens (account);
    CREATE TABLE bot_owners (   -- a bot member that is not here is the operator's
        bot TEXT PRIMARY KEY,
        owner TEXT NOT NULL
    ) WITHOUT ROWID;
    CREATE INDEX bot_owners_by_owner ON bot_owners (owner);
    CREATE INDEX running_games ON games (table_id) WHERE ended IS NULL
    """,
        """
    CREATE TABLE held_names (   -- of members who were deleted lately
        digest TEXT PRIMARY KEY,
        since REAL              -- Unix time
    ) WITHOUT ROWID
    """,
        """
    CREATE TABLE holidays (
        account TEXT NOT NULL,
        begins REAL NOT NULL,   -- Unix time
        ends REAL NOT NULL,
        PRIMARY KEY (account, begins)
    ) WITHOUT ROWID;
    ALTER TABLE seats ADD COLUMN asked TEXT NOT NULL DEFAULT '';
    ALTER TABLE chat ADD COLUMN after_news INTEGER NOT NULL DEFAULT 0
    """,
        """
    ALTER TABLE people ADD COLUMN import_id TEXT;
    CREATE INDEX people_by_import ON people (import_id, change) WHERE import_id IS NOT NULL;
    CREATE TABLE member_imports (   -- only those that are not finished
        id TEXT PRIMARY KEY,
        state TEXT NOT NULL,
        size INTEGER NOT NULL,
        touched REAL NOT NULL   -- Unix time
    ) WITHOUT ROWID;
    CREATE TABLE import_parts (
        import_id TEXT NOT NULL,
        start INTEGER NOT NULL,
        content TEXT NOT NULL,  -- Base64
        PRIMARY KEY (import_id, start)
    );
    CREATE INDEX links_by_account ON links (account);
    CREATE INDEX links_by_expiry ON links (expires)
    """,
        "ALTER TABLE people ADD COLUMN language TEXT NOT NULL DEFAULT ''",
        """
    ALTER TABLE sessions ADD COLUMN push_url TEXT NOT NULL DEFAULT '';
    ALTER TABLE sessions ADD COLUMN push_key TEXT NOT NULL DEFAULT '';
    ALTER TABLE sessions ADD COLUMN push_secret TEXT NOT NULL DEFAULT '';
    CREATE INDEX sessions_by_push_url ON sessions (push_url) WHERE push_url <> '';
    CREATE TABLE push_key (name TEXT PRIMARY KEY, hex TEXT NOT NULL) WITHOUT ROWID
    """,
    ),
]
