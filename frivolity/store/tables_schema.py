"""The formats of `tables.sqlite`."""

from frivolity.store.database import Migration, SqliteOnly

MIGRATIONS: list[Migration] = [
    """
    CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        parlor TEXT NOT NULL,   -- bare JID
        ruleset TEXT NOT NULL,  -- as `game:` names it
        room TEXT NOT NULL,
        creator TEXT NOT NULL,  -- bare JID
        opened REAL NOT NULL,   -- Unix time, as are the others
        snapshot TEXT NOT NULL  -- JSON
    );
    CREATE TABLE games (
        id TEXT PRIMARY KEY,
        table_id TEXT NOT NULL,
        parlor TEXT NOT NULL,
        ruleset TEXT NOT NULL,
        started REAL NOT NULL,
        ended REAL,
        recorded INTEGER,       -- whether the table was recording
        record TEXT             -- JSON
    );
    CREATE INDEX games_by_end ON games (ended) WHERE ended IS NOT NULL;
    CREATE TABLE journal (
        game_id TEXT NOT NULL,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,    -- JSON: time, seat, name, arguments, digest
        PRIMARY KEY (game_id, number)
    ) WITHOUT ROWID;
    CREATE TABLE outbox (game_id TEXT PRIMARY KEY) WITHOUT ROWID
    """,
    (
        """
    ALTER TABLE tables ADD COLUMN asleep INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tables ADD COLUMN epoch REAL; -- the parlor's uptime less the table's time
    ALTER TABLE tables ADD COLUMN due REAL;   -- asleep: its next deadline, in uptime
    ALTER TABLE tables ADD COLUMN seeking INTEGER NOT NULL DEFAULT 0; -- asleep: wants players
    CREATE INDEX tables_by_creator ON tables (parlor, creator);
    CREATE INDEX tables_awake ON tables (parlor, opened) WHERE asleep = 0;
    CREATE INDEX tables_by_due ON tables (parlor, due) WHERE due IS NOT NULL;
    CREATE INDEX tables_seeking ON tables (parlor, opened) WHERE seeking = 1;
    CREATE INDEX games_by_table ON games (table_id, ended) WHERE ended IS NOT NULL;
    CREATE TABLE seats (
        table_id TEXT NOT NULL,
        account TEXT NOT NULL,  -- bare JID
        parlor TEXT NOT NULL,
        seat TEXT NOT NULL,
        state TEXT NOT NULL,
        challenged INTEGER NOT NULL,
        waited_for INTEGER NOT NULL,
        due REAL,               -- when the running clock ends, in uptime
        players TEXT NOT NULL,  -- JSON: bare JIDs
        PRIMARY KEY (table_id, account)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_account ON seats (account, parlor);
    CREATE TABLE results (      -- games that ended while one of their players was away
        account TEXT NOT NULL,
        game_id TEXT NOT NULL,
        PRIMARY KEY (account, game_id)
    ) WITHOUT ROWID;
    CREATE INDEX results_by_game ON results (game_id);
    CREATE TABLE chat (
        table_id TEXT NOT NULL,
        number INTEGER NOT NULL,
        time REAL NOT NULL,
        speaker TEXT NOT NULL,  -- full JID
        words TEXT NOT NULL,
        PRIMARY KEY (table_id, number)
    ) WITHOUT ROWID;
    CREATE TABLE channels (
        account TEXT NOT NULL,
        medium TEXT NOT NULL,   -- xmpp, email or webhook
        address TEXT NOT NULL,
        is_on INTEGER NOT NULL,
        token TEXT NOT NULL,
        challenge TEXT NOT NULL,
        asked REAL NOT NULL,
        PRIMARY KEY (account, medium)
    ) WITHOUT ROWID;
    CREATE INDEX channels_by_token ON channels (token) WHERE medium = 'email';
    CREATE INDEX channels_by_address ON channels (lower(address)) WHERE medium = 'email';
    CREATE TABLE notices (
        table_id TEXT NOT NULL,
        account TEXT NOT NULL,
        kind TEXT NOT NULL,
        medium TEXT NOT NULL,
        occasion TEXT NOT NULL,
        hidden INTEGER NOT NULL,
        due REAL,               -- in uptime, or NULL once it has been sent
        expires REAL NOT NULL,  -- in uptime
        parlor TEXT NOT NULL,
        attempts INTEGER NOT NULL,
        PRIMARY KEY (table_id, account, kind, medium)
    ) WITHOUT ROWID;
    CREATE INDEX notices_by_due ON notices (parlor, due) WHERE due IS NOT NULL;
    CREATE INDEX notices_by_account ON notices (account) WHERE due IS NOT NULL;
    CREATE TABLE services (
        account TEXT PRIMARY KEY, -- bare JID
        online INTEGER NOT NULL,
        uptime REAL NOT NULL      -- seconds in which its players could act
    ) WITHOUT ROWID
    """,
        SqliteOnly("""
    WITH held AS (
        SELECT DISTINCT tables.id, parlor, json_extract(snapshot, '$.state') AS state,
            json_extract(value, '$.seat') AS seat,
            substr(
                json_extract(value, '$.jid'), 1, instr(json_extract(value, '$.jid') || '/', '/') - 1
            ) AS account,
            json_extract(value, '$.is_bot') AS is_bot
        FROM tables, json_each(snapshot, '$.players')
        WHERE json_extract(value, '$.seat') IS NOT NULL
            AND json_extract(snapshot, '$.closed') = ''
    ), players AS (SELECT id, json_group_array(account) AS accounts FROM held GROUP BY id)
    INSERT OR IGNORE INTO seats
    SELECT id, account, parlor, seat, state, 0, 0, NULL, accounts
    FROM held JOIN players USING (id) WHERE NOT is_bot
    """),
    ),
    (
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
    ),
]
