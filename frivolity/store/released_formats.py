"""The formats that releases 0.1 and 0.2 stored. Never edit them."""

from frivolity.store.database import Migration, SqliteOnly

TABLES: list[Migration] = [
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
]

_RECORDS = [
    """
    CREATE TABLE records (
        id INTEGER PRIMARY KEY,
        parlor TEXT NOT NULL,   -- bare JID
        game_id TEXT,           -- the parlor's own name for the game, if it gave one
        ruleset TEXT NOT NULL,  -- base URI
        game_uri TEXT NOT NULL, -- full URI
        ended REAL NOT NULL,    -- Unix time, as are the others
        record TEXT NOT NULL,   -- JSON
        UNIQUE (parlor, game_id)
    );
    CREATE INDEX records_by_end ON records (ended);
    CREATE INDEX records_by_ruleset ON records (ruleset, ended);
    CREATE TABLE participants (
        player TEXT NOT NULL,   -- bare JID
        record_id INTEGER NOT NULL,
        PRIMARY KEY (player, record_id)
    ) WITHOUT ROWID;
    CREATE TABLE open_records (
        referee TEXT PRIMARY KEY,
        players TEXT NOT NULL,  -- JSON: the full JIDs that have consented
        opened REAL NOT NULL,
        touched REAL NOT NULL   -- the latest start or resume
    ) WITHOUT ROWID;
    CREATE INDEX open_records_by_age ON open_records (touched);
    CREATE TABLE ladders (
        game_uri TEXT PRIMARY KEY,
        ruleset TEXT NOT NULL,
        games INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE INDEX ladders_by_ruleset ON ladders (ruleset, games DESC);
    CREATE TABLE ratings (
        game_uri TEXT NOT NULL,
        players TEXT NOT NULL,  -- JSON: sorted bare JIDs
        rating REAL NOT NULL,
        games INTEGER NOT NULL,
        PRIMARY KEY (game_uri, players)
    ) WITHOUT ROWID;
    CREATE INDEX ratings_by_rank ON ratings (game_uri, rating DESC);
    CREATE TABLE stances (
        subject TEXT NOT NULL,  -- bare JID or URL
        player TEXT NOT NULL,   -- bare JID
        stance INTEGER NOT NULL,
        reason TEXT NOT NULL,
        PRIMARY KEY (subject, player)
    ) WITHOUT ROWID
    """,
    """
    ALTER TABLE records ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE records ADD COLUMN void INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE records ADD COLUMN rated_pace TEXT;  -- live or slow; NULL if unrated or void
    CREATE INDEX public_records_by_end ON records (ended) WHERE hidden = 0;
    CREATE INDEX public_records_by_ruleset ON records (ruleset, ended) WHERE hidden = 0;
    CREATE INDEX rated_records ON records (ruleset, rated_pace, id) WHERE rated_pace IS NOT NULL;
    CREATE INDEX stances_by_player ON stances (player);
    CREATE TABLE pace_ladders (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        ruleset TEXT NOT NULL,          -- base URI
        pace TEXT NOT NULL,             -- live, slow or open
        state TEXT NOT NULL,            -- shown, building or discarded
        rated_through INTEGER NOT NULL, -- the id of the last record that its rebuild has read
        size INTEGER NOT NULL           -- how many players are listed on it
    );
    CREATE INDEX pace_ladders_by_state ON pace_ladders (state, ruleset, pace);
    CREATE TABLE pace_ratings (
        ladder INTEGER NOT NULL,
        player TEXT NOT NULL,           -- bare JID
        rating REAL NOT NULL,
        deviation REAL NOT NULL,
        games INTEGER NOT NULL,
        experience REAL NOT NULL,
        meetings TEXT NOT NULL,         -- JSON: [[Unix time, [bare JIDs]]]
        position REAL,                  -- lowest first on the ladder; NULL if not listed
        PRIMARY KEY (ladder, player)
    ) WITHOUT ROWID;
    CREATE INDEX pace_ratings_by_position ON pace_ratings (ladder, position, player);
    CREATE TABLE rating_history (
        ladder INTEGER NOT NULL,
        player TEXT NOT NULL,
        record_id INTEGER NOT NULL,
        ended REAL NOT NULL,
        rating REAL NOT NULL,
        deviation REAL NOT NULL,
        PRIMARY KEY (ladder, player, record_id)
    ) WITHOUT ROWID;
    CREATE TABLE anonymous_players (player TEXT PRIMARY KEY) WITHOUT ROWID
    """,
]

_CLUB = """
    CREATE TABLE people (
        account TEXT PRIMARY KEY,    -- bare JID
        kind TEXT NOT NULL,          -- member, account, guest or deleted
        name TEXT NOT NULL,          -- empty if the club keeps none for them
        joined REAL NOT NULL,        -- Unix time, as are the others
        is_moderator INTEGER NOT NULL,
        muted_until REAL NOT NULL,
        banned_until REAL NOT NULL,
        folded_name TEXT UNIQUE,     -- what is typed to find them
        skeleton TEXT UNIQUE,        -- the same for names that look alike
        password_hash TEXT,
        change INTEGER               -- above all others whenever the row or its sessions change
    );
    CREATE INDEX people_by_change ON people (change);
    CREATE TABLE sessions (
        token_hash TEXT PRIMARY KEY,
        account TEXT NOT NULL,
        expires REAL NOT NULL
    );
    CREATE INDEX sessions_by_account ON sessions (account, expires);
    CREATE TABLE links (
        token_hash TEXT PRIMARY KEY,
        account TEXT NOT NULL,       -- whose password it resets; empty for an invitation
        uses INTEGER NOT NULL,       -- how many are left
        expires REAL NOT NULL
    );
    CREATE TABLE blocks (
        blocker TEXT NOT NULL,
        blocked TEXT NOT NULL,
        PRIMARY KEY (blocker, blocked)
    );
    CREATE TABLE reports (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        time REAL NOT NULL,      -- Unix time
        reporter TEXT NOT NULL,  -- bare JID, as are the others
        subject TEXT NOT NULL,
        reason TEXT NOT NULL,
        table_id TEXT NOT NULL,
        lines TEXT NOT NULL,     -- JSON: [[account, text, whether it is the one reported]]
        is_open INTEGER NOT NULL
    );
    CREATE INDEX open_reports ON reports (is_open, id);
    CREATE INDEX reports_by_reporter ON reports (reporter);
    CREATE TABLE acts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        time REAL NOT NULL,
        moderator TEXT NOT NULL, -- empty for the operator's commands
        act TEXT NOT NULL,
        subject TEXT NOT NULL,   -- empty if it is about no one person
        detail TEXT NOT NULL
    );
    CREATE INDEX acts_by_subject ON acts (subject, id);
    CREATE TABLE bookkeeper_outbox (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        method TEXT NOT NULL,
        args TEXT NOT NULL       -- JSON
    )
"""

_GUESTS = """
    CREATE TABLE names (serial INTEGER PRIMARY KEY AUTOINCREMENT, jid TEXT UNIQUE, name TEXT)
"""

SEPARATE = {"records": _RECORDS, "club": [_CLUB], "guests": [_GUESTS]}
"""The stores that then had a file and a format number of their own."""
