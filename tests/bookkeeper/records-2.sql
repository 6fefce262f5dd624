BEGIN TRANSACTION;
CREATE TABLE anonymous_players (player TEXT PRIMARY KEY) WITHOUT ROWID

    ;
INSERT INTO "anonymous_players" VALUES('di@example.org');
CREATE TABLE ladders (
        game_uri TEXT PRIMARY KEY,
        ruleset TEXT NOT NULL,
        games INTEGER NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "ladders" VALUES('http://example.org/game','http://example.org/game',7);
INSERT INTO "ladders" VALUES('http://volity.org/games/werewolf/?werewolf=1','http://volity.org/games/werewolf/',4);
CREATE TABLE open_records (
        referee TEXT PRIMARY KEY,
        players TEXT NOT NULL,  -- JSON: the full JIDs that have consented
        opened REAL NOT NULL,
        touched REAL NOT NULL   -- the latest start or resume
    ) WITHOUT ROWID;
INSERT INTO "open_records" VALUES('parlor@example.org/table','["ann@example.org/home"]',1772600000.0,1772600000.0);
CREATE TABLE pace_ladders (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        ruleset TEXT NOT NULL,          -- base URI
        pace TEXT NOT NULL,             -- live or slow
        state TEXT NOT NULL,            -- shown, building or discarded
        rated_through INTEGER NOT NULL, -- the id of the latest record in it
        size INTEGER NOT NULL           -- how many players are listed on it
    );
INSERT INTO "pace_ladders" VALUES(1,'http://example.org/game','live','shown',7,2);
INSERT INTO "pace_ladders" VALUES(2,'http://example.org/game','slow','shown',8,2);
INSERT INTO "pace_ladders" VALUES(3,'http://volity.org/games/werewolf/','live','shown',12,4);
INSERT INTO "pace_ladders" VALUES(4,'http://volity.org/games/werewolf/','live','building',10,4);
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
INSERT INTO "pace_ratings" VALUES(1,'bob@example.org',1.42061511874630605227e+03,2.3727208143466208413e+02,1,1.0,'[[1782907200.0, ["cy@example.org"]]]',9.98579384881253703538e+05);
INSERT INTO "pace_ratings" VALUES(1,'cy@example.org',1.57938488125369394772e+03,2.3727208143466208413e+02,1,1.0,'[[1782907200.0, ["bob@example.org"]]]',9.98420615118746296486e+05);
INSERT INTO "pace_ratings" VALUES(2,'ann@example.org',1.57938488125369394772e+03,2.3727208143466208413e+02,1,1.0,'[[1785585600.0, ["bob@example.org"]]]',9.98420615118746296486e+05);
INSERT INTO "pace_ratings" VALUES(2,'bob@example.org',1.42061511874630605227e+03,2.3727208143466208413e+02,1,1.0,'[[1785585600.0, ["ann@example.org"]]]',9.98579384881253703538e+05);
INSERT INTO "pace_ratings" VALUES(3,'ann@example.org',1.72727441084120914632e+03,2.35958363022551907304e+02,4,4.0,'[[1796126400.0, ["bob@example.org", "cy@example.org", "di@example.org", "ed@example.org"]]]',9.98272725589158828329e+05);
INSERT INTO "pace_ratings" VALUES(3,'bob@example.org',1.4503959464625145302e+03,2.28072609041255702777e+02,4,4.0,'[[1796126400.0, ["ann@example.org", "cy@example.org", "di@example.org", "ed@example.org"]]]',9.98549604053537477772e+05);
INSERT INTO "pace_ratings" VALUES(3,'cy@example.org',1.4503959464625145302e+03,2.28072609041255702777e+02,4,4.0,'[[1796126400.0, ["ann@example.org", "bob@example.org", "di@example.org", "ed@example.org"]]]',9.98549604053537477772e+05);
INSERT INTO "pace_ratings" VALUES(3,'di@example.org',1.4503959464625145302e+03,2.28072609041255702777e+02,4,4.0,'[[1796126400.0, ["ann@example.org", "bob@example.org", "cy@example.org", "ed@example.org"]]]',NULL);
INSERT INTO "pace_ratings" VALUES(3,'ed@example.org',1.42778485749155970548e+03,2.28072609041255702777e+02,4,4.0,'[[1796126400.0, ["ann@example.org", "bob@example.org", "cy@example.org", "di@example.org"]]]',9.9857221514250838661e+05);
INSERT INTO "pace_ratings" VALUES(4,'ann@example.org',1.65753625683871359799e+03,2.43578478902345381125e+02,2,2.0,'[[1790856000.0, ["bob@example.org", "cy@example.org", "di@example.org", "ed@example.org"]]]',9.98342463743161293715e+05);
INSERT INTO "pace_ratings" VALUES(4,'bob@example.org',1.46121329049757241592e+03,2.36590935010903365316e+02,2,2.0,'[[1790856000.0, ["ann@example.org", "cy@example.org", "di@example.org", "ed@example.org"]]]',9.98538786709502455742e+05);
INSERT INTO "pace_ratings" VALUES(4,'cy@example.org',1.46121329049757241592e+03,2.36590935010903365316e+02,2,2.0,'[[1790856000.0, ["ann@example.org", "bob@example.org", "di@example.org", "ed@example.org"]]]',9.98538786709502455742e+05);
INSERT INTO "pace_ratings" VALUES(4,'di@example.org',1.46121329049757241592e+03,2.36590935010903365316e+02,2,2.0,'[[1790856000.0, ["ann@example.org", "bob@example.org", "cy@example.org", "ed@example.org"]]]',NULL);
INSERT INTO "pace_ratings" VALUES(4,'ed@example.org',1.46121329049757241592e+03,2.36590935010903365316e+02,2,2.0,'[[1790856000.0, ["ann@example.org", "bob@example.org", "cy@example.org", "di@example.org"]]]',9.98538786709502455742e+05);
CREATE TABLE participants (
        player TEXT NOT NULL,   -- bare JID
        record_id INTEGER NOT NULL,
        PRIMARY KEY (player, record_id)
    ) WITHOUT ROWID;
INSERT INTO "participants" VALUES('ann@example.org',1);
INSERT INTO "participants" VALUES('ann@example.org',3);
INSERT INTO "participants" VALUES('ann@example.org',5);
INSERT INTO "participants" VALUES('ann@example.org',6);
INSERT INTO "participants" VALUES('ann@example.org',8);
INSERT INTO "participants" VALUES('ann@example.org',9);
INSERT INTO "participants" VALUES('ann@example.org',10);
INSERT INTO "participants" VALUES('ann@example.org',11);
INSERT INTO "participants" VALUES('ann@example.org',12);
INSERT INTO "participants" VALUES('bob@example.org',1);
INSERT INTO "participants" VALUES('bob@example.org',2);
INSERT INTO "participants" VALUES('bob@example.org',4);
INSERT INTO "participants" VALUES('bob@example.org',5);
INSERT INTO "participants" VALUES('bob@example.org',6);
INSERT INTO "participants" VALUES('bob@example.org',7);
INSERT INTO "participants" VALUES('bob@example.org',8);
INSERT INTO "participants" VALUES('bob@example.org',9);
INSERT INTO "participants" VALUES('bob@example.org',10);
INSERT INTO "participants" VALUES('bob@example.org',11);
INSERT INTO "participants" VALUES('bob@example.org',12);
INSERT INTO "participants" VALUES('cy@example.org',2);
INSERT INTO "participants" VALUES('cy@example.org',3);
INSERT INTO "participants" VALUES('cy@example.org',7);
INSERT INTO "participants" VALUES('cy@example.org',9);
INSERT INTO "participants" VALUES('cy@example.org',10);
INSERT INTO "participants" VALUES('cy@example.org',11);
INSERT INTO "participants" VALUES('cy@example.org',12);
INSERT INTO "participants" VALUES('di@example.org',4);
INSERT INTO "participants" VALUES('di@example.org',9);
INSERT INTO "participants" VALUES('di@example.org',10);
INSERT INTO "participants" VALUES('di@example.org',11);
INSERT INTO "participants" VALUES('di@example.org',12);
INSERT INTO "participants" VALUES('ed@example.org',9);
INSERT INTO "participants" VALUES('ed@example.org',10);
INSERT INTO "participants" VALUES('ed@example.org',11);
INSERT INTO "participants" VALUES('ed@example.org',12);
CREATE TABLE rating_history (
        ladder INTEGER NOT NULL,
        player TEXT NOT NULL,
        record_id INTEGER NOT NULL,
        ended REAL NOT NULL,
        rating REAL NOT NULL,
        deviation REAL NOT NULL,
        PRIMARY KEY (ladder, player, record_id)
    ) WITHOUT ROWID;
INSERT INTO "rating_history" VALUES(1,'bob@example.org',7,1782907200.0,1.42061511874630605227e+03,2.3727208143466208413e+02);
INSERT INTO "rating_history" VALUES(1,'cy@example.org',7,1782907200.0,1.57938488125369394772e+03,2.3727208143466208413e+02);
INSERT INTO "rating_history" VALUES(2,'ann@example.org',8,1785585600.0,1.57938488125369394772e+03,2.3727208143466208413e+02);
INSERT INTO "rating_history" VALUES(2,'bob@example.org',8,1785585600.0,1.42061511874630605227e+03,2.3727208143466208413e+02);
INSERT INTO "rating_history" VALUES(3,'ann@example.org',9,1788264000.0,1.58033185169397620483e+03,2.46954850936065327003e+02);
INSERT INTO "rating_history" VALUES(3,'ann@example.org',10,1790856000.0,1.65753625683871359799e+03,2.43578478902345381125e+02);
INSERT INTO "rating_history" VALUES(3,'ann@example.org',11,1793534400.0,1.73114149294179219397e+03,2.39898370308611333704e+02);
INSERT INTO "rating_history" VALUES(3,'ann@example.org',12,1796126400.0,1.72727441084120914632e+03,2.35958363022551907304e+02);
INSERT INTO "rating_history" VALUES(3,'bob@example.org',9,1788264000.0,1.47991703707650594881e+03,243.096916042461);
INSERT INTO "rating_history" VALUES(3,'bob@example.org',10,1790856000.0,1.46121329049757241592e+03,2.36590935010903365316e+02);
INSERT INTO "rating_history" VALUES(3,'bob@example.org',11,1793534400.0,1.44385084513532160593e+03,2.30460575674004161336e+02);
INSERT INTO "rating_history" VALUES(3,'bob@example.org',12,1796126400.0,1.4503959464625145302e+03,2.28072609041255702777e+02);
INSERT INTO "rating_history" VALUES(3,'cy@example.org',9,1788264000.0,1.47991703707650594881e+03,243.096916042461);
INSERT INTO "rating_history" VALUES(3,'cy@example.org',10,1790856000.0,1.46121329049757241592e+03,2.36590935010903365316e+02);
INSERT INTO "rating_history" VALUES(3,'cy@example.org',11,1793534400.0,1.44385084513532160593e+03,2.30460575674004161336e+02);
INSERT INTO "rating_history" VALUES(3,'cy@example.org',12,1796126400.0,1.4503959464625145302e+03,2.28072609041255702777e+02);
INSERT INTO "rating_history" VALUES(3,'di@example.org',9,1788264000.0,1.47991703707650594881e+03,243.096916042461);
INSERT INTO "rating_history" VALUES(3,'di@example.org',10,1790856000.0,1.46121329049757241592e+03,2.36590935010903365316e+02);
INSERT INTO "rating_history" VALUES(3,'di@example.org',11,1793534400.0,1.44385084513532160593e+03,2.30460575674004161336e+02);
INSERT INTO "rating_history" VALUES(3,'di@example.org',12,1796126400.0,1.4503959464625145302e+03,2.28072609041255702777e+02);
INSERT INTO "rating_history" VALUES(3,'ed@example.org',9,1788264000.0,1.47991703707650594881e+03,243.096916042461);
INSERT INTO "rating_history" VALUES(3,'ed@example.org',10,1790856000.0,1.46121329049757241592e+03,2.36590935010903365316e+02);
INSERT INTO "rating_history" VALUES(3,'ed@example.org',11,1793534400.0,1.44385084513532160593e+03,2.30460575674004161336e+02);
INSERT INTO "rating_history" VALUES(3,'ed@example.org',12,1796126400.0,1.42778485749155970548e+03,2.28072609041255702777e+02);
INSERT INTO "rating_history" VALUES(4,'ann@example.org',9,1788264000.0,1.58033185169397620483e+03,2.46954850936065327003e+02);
INSERT INTO "rating_history" VALUES(4,'ann@example.org',10,1790856000.0,1.65753625683871359799e+03,2.43578478902345381125e+02);
INSERT INTO "rating_history" VALUES(4,'bob@example.org',9,1788264000.0,1.47991703707650594881e+03,243.096916042461);
INSERT INTO "rating_history" VALUES(4,'bob@example.org',10,1790856000.0,1.46121329049757241592e+03,2.36590935010903365316e+02);
INSERT INTO "rating_history" VALUES(4,'cy@example.org',9,1788264000.0,1.47991703707650594881e+03,243.096916042461);
INSERT INTO "rating_history" VALUES(4,'cy@example.org',10,1790856000.0,1.46121329049757241592e+03,2.36590935010903365316e+02);
INSERT INTO "rating_history" VALUES(4,'di@example.org',9,1788264000.0,1.47991703707650594881e+03,243.096916042461);
INSERT INTO "rating_history" VALUES(4,'di@example.org',10,1790856000.0,1.46121329049757241592e+03,2.36590935010903365316e+02);
INSERT INTO "rating_history" VALUES(4,'ed@example.org',9,1788264000.0,1.47991703707650594881e+03,243.096916042461);
INSERT INTO "rating_history" VALUES(4,'ed@example.org',10,1790856000.0,1.46121329049757241592e+03,2.36590935010903365316e+02);
CREATE TABLE ratings (
        game_uri TEXT NOT NULL,
        players TEXT NOT NULL,  -- JSON: sorted bare JIDs
        rating REAL NOT NULL,
        games INTEGER NOT NULL,
        PRIMARY KEY (game_uri, players)
    ) WITHOUT ROWID;
INSERT INTO "ratings" VALUES('http://example.org/game','["ann@example.org"]',1.52573381125643959426e+03,4);
INSERT INTO "ratings" VALUES('http://example.org/game','["bob@example.org"]',1.44483584362877149937e+03,6);
INSERT INTO "ratings" VALUES('http://example.org/game','["cy@example.org"]',1.51440240327737024022e+03,3);
INSERT INTO "ratings" VALUES('http://example.org/game','["di@example.org"]',1.51502794183741866613e+03,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=1','["ann@example.org"]',1.63140953848076037495e+03,4);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=1','["bob@example.org"]',1.48589761537980984944e+03,4);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=1','["cy@example.org"]',1.48589761537980984944e+03,4);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=1','["di@example.org"]',1.48589761537980984944e+03,4);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=1','["ed@example.org"]',1.41089761537980984936e+03,4);
CREATE TABLE records (
        id INTEGER PRIMARY KEY,
        parlor TEXT NOT NULL,   -- bare JID
        game_id TEXT,           -- the parlor's own name for the game, if it gave one
        ruleset TEXT NOT NULL,  -- base URI
        game_uri TEXT NOT NULL, -- full URI
        ended REAL NOT NULL,    -- Unix time, as are the others
        record TEXT NOT NULL, hidden INTEGER NOT NULL DEFAULT 0, void INTEGER NOT NULL DEFAULT 0, rated_pace TEXT,   -- JSON
        UNIQUE (parlor, game_id)
    );
INSERT INTO "records" VALUES(1,'parlor@example.org','game-1','http://example.org/game','http://example.org/game',1767268800.0,'{"game_uri":"http://example.org/game","parlor":"parlor@example.org","seats":{"s00":["ann@example.org"],"s10":["bob@example.org"]},"winners":[["s00"],["s10"]],"end_time":"2026-01-01T12:00:00Z","finished":true,"game_id":"game-1"}',0,0,NULL);
INSERT INTO "records" VALUES(2,'parlor@example.org','game-2','http://example.org/game','http://example.org/game',1769947200.0,'{"game_uri":"http://example.org/game","parlor":"parlor@example.org","seats":{"s00":["bob@example.org"],"s10":["cy@example.org"]},"winners":[["s00"],["s10"]],"end_time":"2026-02-01T12:00:00Z","finished":true,"game_id":"game-2"}',0,0,NULL);
INSERT INTO "records" VALUES(3,'parlor@example.org','game-3','http://example.org/game','http://example.org/game',1772366400.0,'{"game_uri":"http://example.org/game","parlor":"parlor@example.org","seats":{"s00":["cy@example.org"],"s10":["ann@example.org"]},"winners":[["s00"],["s10"]],"end_time":"2026-03-01T12:00:00Z","finished":true,"game_id":"game-3"}',0,1,NULL);
INSERT INTO "records" VALUES(4,'parlor@example.org','game-4','http://example.org/game','http://example.org/game',1775044800.0,'{"game_uri":"http://example.org/game","parlor":"parlor@example.org","seats":{"s00":["di@example.org"],"s10":["bob@example.org"]},"winners":[["s00"],["s10"]],"end_time":"2026-04-01T12:00:00Z","finished":true,"game_id":"game-4"}',0,0,NULL);
INSERT INTO "records" VALUES(5,'parlor@example.org','game-5','http://example.org/game','http://example.org/game',1777636800.0,'{"game_uri":"http://example.org/game","parlor":"parlor@example.org","seats":{"s00":["ann@example.org"],"s10":["bob@example.org"]},"winners":[["s00"],["s10"]],"end_time":"2026-05-01T12:00:00Z","finished":true,"terms":{"bank":300,"increment":2},"game_id":"game-5"}',0,0,NULL);
INSERT INTO "records" VALUES(6,'parlor@example.org','game-6','http://example.org/game','http://example.org/game',1780315200.0,'{"game_uri":"http://example.org/game","parlor":"parlor@example.org","seats":{"s00":["ann@example.org"],"s10":["bob@example.org"]},"winners":[["s00"],["s10"]],"end_time":"2026-06-01T12:00:00Z","finished":false,"game_id":"game-6"}',0,0,NULL);
INSERT INTO "records" VALUES(7,'parlor@example.org','game-7','http://example.org/game','http://example.org/game',1782907200.0,'{"game_uri":"http://example.org/game","parlor":"parlor@example.org","seats":{"s00":["cy@example.org"],"s10":["bob@example.org"]},"winners":[["s00"],["s10"]],"end_time":"2026-07-01T12:00:00Z","finished":true,"terms":{"bank":300,"increment":2,"rated":true},"game_id":"game-7"}',0,0,'live');
INSERT INTO "records" VALUES(8,'parlor@example.org','game-8','http://example.org/game','http://example.org/game',1785585600.0,'{"game_uri":"http://example.org/game","parlor":"parlor@example.org","seats":{"s00":["ann@example.org"],"s10":["bob@example.org"]},"winners":[["s00"],["s10"]],"end_time":"2026-08-01T12:00:00Z","finished":true,"terms":{"per_move":86400,"rated":true},"game_id":"game-8"}',0,0,'slow');
INSERT INTO "records" VALUES(9,'parlor@example.org','game-9','http://volity.org/games/werewolf/','http://volity.org/games/werewolf/?werewolf=1',1788264000.0,'{"game_uri":"http://volity.org/games/werewolf/?werewolf=1","parlor":"parlor@example.org","seats":{"s00":["ann@example.org"],"s10":["bob@example.org"],"s11":["cy@example.org"],"s12":["di@example.org"],"s13":["ed@example.org"]},"winners":[["s00"],["s10","s11","s12","s13"]],"end_time":"2026-09-01T12:00:00Z","finished":true,"terms":{"bank":300,"increment":2,"rated":true},"game_id":"game-9"}',0,0,'live');
INSERT INTO "records" VALUES(10,'parlor@example.org','game-10','http://volity.org/games/werewolf/','http://volity.org/games/werewolf/?werewolf=1',1790856000.0,'{"game_uri":"http://volity.org/games/werewolf/?werewolf=1","parlor":"parlor@example.org","seats":{"s00":["ann@example.org"],"s10":["bob@example.org"],"s11":["cy@example.org"],"s12":["di@example.org"],"s13":["ed@example.org"]},"winners":[["s00"],["s10","s11","s12","s13"]],"end_time":"2026-10-01T12:00:00Z","finished":true,"terms":{"bank":300,"increment":2,"rated":true},"game_id":"game-10"}',0,0,'live');
INSERT INTO "records" VALUES(11,'parlor@example.org','game-11','http://volity.org/games/werewolf/','http://volity.org/games/werewolf/?werewolf=1',1793534400.0,'{"game_uri":"http://volity.org/games/werewolf/?werewolf=1","parlor":"parlor@example.org","seats":{"s00":["ann@example.org"],"s10":["bob@example.org"],"s11":["cy@example.org"],"s12":["di@example.org"],"s13":["ed@example.org"]},"winners":[["s00"],["s10","s11","s12","s13"]],"end_time":"2026-11-01T12:00:00Z","finished":true,"terms":{"bank":300,"increment":2,"rated":true},"game_id":"game-11"}',0,0,'live');
INSERT INTO "records" VALUES(12,'parlor@example.org','game-12','http://volity.org/games/werewolf/','http://volity.org/games/werewolf/?werewolf=1',1796126400.0,'{"game_uri":"http://volity.org/games/werewolf/?werewolf=1","parlor":"parlor@example.org","seats":{"s00":["ann@example.org"],"s01":["bob@example.org"],"s02":["cy@example.org"],"s03":["di@example.org"],"s10":["ed@example.org"]},"winners":[["s00","s01","s02","s03"],["s10"]],"end_time":"2026-12-01T12:00:00Z","finished":true,"terms":{"bank":300,"increment":2,"rated":true},"game_id":"game-12"}',0,0,'live');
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
CREATE INDEX public_records_by_end ON records (ended) WHERE hidden = 0;
CREATE INDEX public_records_by_ruleset ON records (ruleset, ended) WHERE hidden = 0;
CREATE INDEX rated_records ON records (ruleset, rated_pace, id) WHERE rated_pace IS NOT NULL;
CREATE INDEX stances_by_player ON stances (player);
CREATE INDEX pace_ladders_by_state ON pace_ladders (state, ruleset, pace);
CREATE INDEX pace_ratings_by_position ON pace_ratings (ladder, position, player);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('pace_ladders',4);
COMMIT;
PRAGMA user_version = 2;
