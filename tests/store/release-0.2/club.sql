BEGIN TRANSACTION;
CREATE TABLE acts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        time REAL NOT NULL,
        moderator TEXT NOT NULL, -- empty for the operator's commands
        act TEXT NOT NULL,
        subject TEXT NOT NULL,   -- empty if it is about no one person
        detail TEXT NOT NULL
    );
INSERT INTO "acts" VALUES(1,1.79871966954691553117e+09,'','promote','guest-36b9cf77de2a897bf647@games.localhost','');
INSERT INTO "acts" VALUES(2,1.7987196697602095604e+09,'','mute','guest-e3a84fff3b835641bdb1@games.localhost','with no end: Spam');
INSERT INTO "acts" VALUES(3,1.79871966993150091173e+09,'','invite','','1 use(s), for 14 day(s)');
INSERT INTO "acts" VALUES(4,1.79871967008182024952e+09,'','remove','guest-d99dc0c72db2ab6a4b75@games.localhost','');
CREATE TABLE blocks (
        blocker TEXT NOT NULL,
        blocked TEXT NOT NULL,
        PRIMARY KEY (blocker, blocked)
    );
INSERT INTO "blocks" VALUES('guest-159a5ada8ebb35368c17@games.localhost','guest-58f4160b1bbf4b835671@games.localhost');
CREATE TABLE bookkeeper_outbox (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        method TEXT NOT NULL,
        args TEXT NOT NULL       -- JSON
    );
CREATE TABLE links (
        token_hash TEXT PRIMARY KEY,
        account TEXT NOT NULL,       -- whose password it resets; empty for an invitation
        uses INTEGER NOT NULL,       -- how many are left
        expires REAL NOT NULL
    );
INSERT INTO "links" VALUES('251724ff0c243b4242ad955934e6c9d991ec7179fe0ddc2365121afc15a8cd54','',1,1.79992926993150091172e+09);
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
INSERT INTO "people" VALUES('guest-159a5ada8ebb35368c17@games.localhost','member','Ann',1.79871965322091269495e+09,0,0.0,0.0,'ann','ann','$argon2id$v=19$m=8,t=1,p=1$yP1lGq4VAC8$dz2KGA',2);
INSERT INTO "people" VALUES('guest-36b9cf77de2a897bf647@games.localhost','member','Björn',1.79871965325688385958e+09,1,0.0,0.0,'björn','bjöm','$argon2id$v=19$m=8,t=1,p=1$SU/E7FY18b4$xezLWg',9);
INSERT INTO "people" VALUES('guest-d99dc0c72db2ab6a4b75@games.localhost','deleted','',0.0,0,0.0,0.0,NULL,NULL,NULL,12);
INSERT INTO "people" VALUES('guest-e3a84fff3b835641bdb1@games.localhost','member','Di',1.79871965328646016115e+09,0,100000000000.0,0.0,'di','dl','$argon2id$v=19$m=8,t=1,p=1$z3/T/gAdbLA$jdGjyg',10);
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
INSERT INTO "reports" VALUES(1,1.79871966887191534045e+09,'guest-159a5ada8ebb35368c17@games.localhost','guest-c93ed3519d72287bacb0@games.localhost','Rude','7yqr6rtrocnxfgrs','[["guest-c93ed3519d72287bacb0@games.localhost", "You are slow", true]]',1);
CREATE TABLE sessions (
        token_hash TEXT PRIMARY KEY,
        account TEXT NOT NULL,
        expires REAL NOT NULL
    );
INSERT INTO "sessions" VALUES('8dc709209a5c6da84324c963d9736a153daff30555c50a4111ae9c12deb41152','guest-159a5ada8ebb35368c17@games.localhost',1.83025565322091269496e+09);
INSERT INTO "sessions" VALUES('5dbaf7094dc92743d64643257ae887371bef7eb95a6a7a93a95a765de5d4163a','guest-36b9cf77de2a897bf647@games.localhost',1.83025565325688385955e+09);
INSERT INTO "sessions" VALUES('d9d18ead0575128f64016cd8b396030ba1ec6863b68e604b16f2f6b714964f3a','guest-e3a84fff3b835641bdb1@games.localhost',1.8302556532864601612e+09);
CREATE INDEX people_by_change ON people (change);
CREATE INDEX sessions_by_account ON sessions (account, expires);
CREATE INDEX open_reports ON reports (is_open, id);
CREATE INDEX reports_by_reporter ON reports (reporter);
CREATE INDEX acts_by_subject ON acts (subject, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('reports',1);
INSERT INTO "sqlite_sequence" VALUES('acts',4);
INSERT INTO "sqlite_sequence" VALUES('bookkeeper_outbox',1);
COMMIT;
PRAGMA user_version = 1;
