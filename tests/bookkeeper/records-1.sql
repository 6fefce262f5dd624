BEGIN TRANSACTION;
CREATE TABLE ladders (
        game_uri TEXT PRIMARY KEY,
        ruleset TEXT NOT NULL,
        games INTEGER NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "ladders" VALUES('http://example.org/game','http://example.org/game',1);
INSERT INTO "ladders" VALUES('http://example.org/game?rounds=3','http://example.org/game',1);
CREATE TABLE open_records (
        referee TEXT PRIMARY KEY,
        players TEXT NOT NULL,  -- JSON: the full JIDs that have consented
        opened REAL NOT NULL,
        touched REAL NOT NULL   -- the latest start or resume
    ) WITHOUT ROWID;
INSERT INTO "open_records" VALUES('parlor@example.org/table','["ann@example.org/home","bob@example.org/work"]',1772600000.0,1772700000.0);
CREATE TABLE participants (
        player TEXT NOT NULL,   -- bare JID
        record_id INTEGER NOT NULL,
        PRIMARY KEY (player, record_id)
    ) WITHOUT ROWID;
INSERT INTO "participants" VALUES('ann@example.org',1);
INSERT INTO "participants" VALUES('ann@example.org',3);
INSERT INTO "participants" VALUES('bob@example.org',1);
INSERT INTO "participants" VALUES('bob@example.org',2);
INSERT INTO "participants" VALUES('cy@example.org',2);
INSERT INTO "participants" VALUES('cy@example.org',3);
INSERT INTO "participants" VALUES('di@example.org',2);
CREATE TABLE ratings (
        game_uri TEXT NOT NULL,
        players TEXT NOT NULL,  -- JSON: sorted bare JIDs
        rating REAL NOT NULL,
        games INTEGER NOT NULL,
        PRIMARY KEY (game_uri, players)
    ) WITHOUT ROWID;
INSERT INTO "ratings" VALUES('http://example.org/game','["bob@example.org","cy@example.org"]',1515.0,1);
INSERT INTO "ratings" VALUES('http://example.org/game','["di@example.org"]',1485.0,1);
INSERT INTO "ratings" VALUES('http://example.org/game?rounds=3','["ann@example.org"]',1515.0,1);
INSERT INTO "ratings" VALUES('http://example.org/game?rounds=3','["bob@example.org"]',1485.0,1);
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
INSERT INTO "records" VALUES(1,'parlor@example.org','table-1','http://example.org/game','http://example.org/game?rounds=3',1772366400.0,'{"game_uri":"http://example.org/game?rounds=3","parlor":"parlor@example.org","seats":{"s00":["ann@example.org"],"s10":["bob@example.org"]},"winners":[["s00"],["s10"]],"end_time":"2026-03-01T12:00:00Z","finished":true,"start_time":"2026-03-01T11:00:00Z","game_id":"table-1","notes":"Close.","history":[1,{"a":2}]}');
INSERT INTO "records" VALUES(2,'parlor@example.org',NULL,'http://example.org/game','http://example.org/game',1772452800.0,'{"game_uri":"http://example.org/game","parlor":"parlor@example.org","seats":{"s00":["bob@example.org","cy@example.org"],"s10":["di@example.org"]},"winners":[["s00"],["s10"]],"end_time":"2026-03-02T12:00:00Z","finished":true}');
INSERT INTO "records" VALUES(3,'parlor@example.org',NULL,'http://example.org/game','http://example.org/game',1772539200.0,'{"game_uri":"http://example.org/game","parlor":"parlor@example.org","seats":{"s00":["ann@example.org"],"s01":["cy@example.org"]},"winners":[["s00","s01"]],"end_time":"2026-03-03T12:00:00Z","finished":false}');
CREATE TABLE stances (
        subject TEXT NOT NULL,  -- bare JID or URL
        player TEXT NOT NULL,   -- bare JID
        stance INTEGER NOT NULL,
        reason TEXT NOT NULL,
        PRIMARY KEY (subject, player)
    ) WITHOUT ROWID
    ;
INSERT INTO "stances" VALUES('bob@example.org','ann@example.org',1,'Fair.');
CREATE INDEX records_by_end ON records (ended);
CREATE INDEX records_by_ruleset ON records (ruleset, ended);
CREATE INDEX open_records_by_age ON open_records (touched);
CREATE INDEX ladders_by_ruleset ON ladders (ruleset, games DESC);
CREATE INDEX ratings_by_rank ON ratings (game_uri, rating DESC);
COMMIT;
PRAGMA user_version = 1;
