BEGIN TRANSACTION;
CREATE TABLE anonymous_players (player TEXT PRIMARY KEY) WITHOUT ROWID

    ;
INSERT INTO "anonymous_players" VALUES('guest-d99dc0c72db2ab6a4b75@games.localhost');
CREATE TABLE ladders (
        game_uri TEXT PRIMARY KEY,
        ruleset TEXT NOT NULL,
        games INTEGER NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "ladders" VALUES('http://games.staticcling.org:8088/hearts?game_end_score=100&variant=standard','http://games.staticcling.org:8088/hearts',1);
INSERT INTO "ladders" VALUES('http://volity.org/games/rps?no_ties=1&best_of=1','http://volity.org/games/rps',1);
INSERT INTO "ladders" VALUES('http://volity.org/games/tictactoe','http://volity.org/games/tictactoe',4);
INSERT INTO "ladders" VALUES('http://volity.org/games/werewolf/?werewolf=1&seer=0&warlock=0&fool=0&wolfsbane=0&herbalist=0&slayer=0&priest=0&granger=0','http://volity.org/games/werewolf/',1);
INSERT INTO "ladders" VALUES('urn:frivolity:games:backgammon?match_length=3&doubling=1','urn:frivolity:games:backgammon',1);
INSERT INTO "ladders" VALUES('urn:frivolity:games:chess?minutes=0&increment=0','urn:frivolity:games:chess',1);
INSERT INTO "ladders" VALUES('urn:frivolity:games:fourinarow','urn:frivolity:games:fourinarow',1);
INSERT INTO "ladders" VALUES('urn:frivolity:games:liarsdice?dice_each=5&wild_ones=1','urn:frivolity:games:liarsdice',1);
CREATE TABLE open_records (
        referee TEXT PRIMARY KEY,
        players TEXT NOT NULL,  -- JSON: the full JIDs that have consented
        opened REAL NOT NULL,
        touched REAL NOT NULL   -- the latest start or resume
    ) WITHOUT ROWID;
INSERT INTO "open_records" VALUES('backgammon@games.localhost/y3sw3xvpysdjoke6','["guest-4181fd9afb9033bd7413@games.localhost/web","guest-6aa84f3f5bc366703512@games.localhost/web"]',1.79871965850052571299e+09,1.79871965850052571299e+09);
INSERT INTO "open_records" VALUES('chess@games.localhost/j6yudcnjuyjz37ev','["guest-493f1275c53cbb74bd75@games.localhost/web","guest-d642f67fb1d3a34ab881@games.localhost/web"]',1798719657.46065,1798719657.46065);
INSERT INTO "open_records" VALUES('fourinarow@games.localhost/wmkxad23e24rnag2','["guest-0c5077fb52ac5a5fafdb@games.localhost/web","guest-5d6e5768d015919519f6@games.localhost/web"]',1.79871965982560706133e+09,1.79871965982560706133e+09);
INSERT INTO "open_records" VALUES('hearts@games.localhost/doflxlyz3rfifuoh','["guest-4a336c58a4e5c01baf30@games.localhost/web","guest-b186b72d9d41a8671bab@games.localhost/web","guest-c5c96b6f24ccf9c23d1f@games.localhost/web","guest-cd0231b548c6a0ed63ed@games.localhost/web"]',1.79871966337947607043e+09,1.79871966337947607043e+09);
INSERT INTO "open_records" VALUES('liarsdice@games.localhost/vcyzn7zahgrarr2g','["guest-7b0ac8baab8a1a516af4@games.localhost/web","guest-b7299aa070668b3d81cf@games.localhost/web"]',1.79871966165911626811e+09,1.79871966165911626811e+09);
INSERT INTO "open_records" VALUES('rps@games.localhost/yaihnst4srumxnoc','["guest-66e28689911e642c5d71@games.localhost/web","guest-f921e3adbf86041bfbca@games.localhost/web"]',1.79871965643195772174e+09,1.79871965643195772174e+09);
INSERT INTO "open_records" VALUES('tictactoe@games.localhost/ln35xvwctbwx3svg','["guest-58f4160b1bbf4b835671@games.localhost/web","guest-c93ed3519d72287bacb0@games.localhost/web"]',1.79871967284564280515e+09,1.79871967284564280515e+09);
INSERT INTO "open_records" VALUES('tictactoe@games.localhost/mrybwvv4uxa2ogzz','["guest-36b9cf77de2a897bf647@games.localhost/web","guest-e3a84fff3b835641bdb1@games.localhost/web"]',1.79871966913168764108e+09,1.79871966913168764108e+09);
INSERT INTO "open_records" VALUES('werewolf@games.localhost/ggarlgzczsqfu3p7','["guest-252c24faed4ed71d6e38@games.localhost/web","guest-92c4a40a3317192dc5f8@games.localhost/web","guest-ba241ff6f4348e3650c8@games.localhost/web","guest-d4c99bdefe1cb804acd2@games.localhost/web","guest-f2f57ce01c133e6c4ab3@games.localhost/web"]',1.79871966524414920811e+09,1.79871966524414920811e+09);
CREATE TABLE pace_ladders (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        ruleset TEXT NOT NULL,          -- base URI
        pace TEXT NOT NULL,             -- live or slow
        state TEXT NOT NULL,            -- shown, building or discarded
        rated_through INTEGER NOT NULL, -- the id of the latest record in it
        size INTEGER NOT NULL           -- how many players are listed on it
    );
INSERT INTO "pace_ladders" VALUES(1,'http://volity.org/games/tictactoe','live','shown',4,3);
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
INSERT INTO "pace_ratings" VALUES(1,'guest-159a5ada8ebb35368c17@games.localhost',1.47116365170393055454e+03,2.21194297613336146915e+02,3,2.5,'[[1798719653.0, ["guest-36b9cf77de2a897bf647@games.localhost"]], [1798719654.0, ["guest-36b9cf77de2a897bf647@games.localhost"]], [1798719655.0, ["guest-d99dc0c72db2ab6a4b75@games.localhost"]]]',998528.836348296);
INSERT INTO "pace_ratings" VALUES(1,'guest-36b9cf77de2a897bf647@games.localhost',1.66922713248909713006e+03,2.21194297613336146915e+02,3,2.5,'[[1798719653.0, ["guest-159a5ada8ebb35368c17@games.localhost"]], [1798719654.0, ["guest-159a5ada8ebb35368c17@games.localhost"]], [1798719655.0, ["guest-e3a84fff3b835641bdb1@games.localhost"]]]',9.98330772867510910124e+05);
INSERT INTO "pace_ratings" VALUES(1,'guest-d99dc0c72db2ab6a4b75@games.localhost',1.40670385062513560118e+03,2.36751642081450029307e+02,1,1.0,'[[1798719655.0, ["guest-159a5ada8ebb35368c17@games.localhost"]]]',NULL);
INSERT INTO "pace_ratings" VALUES(1,'guest-e3a84fff3b835641bdb1@games.localhost',1.4298078214844169906e+03,2.36751642081450029307e+02,1,1.0,'[[1798719655.0, ["guest-36b9cf77de2a897bf647@games.localhost"]]]',9.98570192178515600965e+05);
CREATE TABLE participants (
        player TEXT NOT NULL,   -- bare JID
        record_id INTEGER NOT NULL,
        PRIMARY KEY (player, record_id)
    ) WITHOUT ROWID;
INSERT INTO "participants" VALUES('guest-159a5ada8ebb35368c17@games.localhost',1);
INSERT INTO "participants" VALUES('guest-159a5ada8ebb35368c17@games.localhost',2);
INSERT INTO "participants" VALUES('guest-159a5ada8ebb35368c17@games.localhost',3);
INSERT INTO "participants" VALUES('guest-2321629d4504193dece0@games.localhost',11);
INSERT INTO "participants" VALUES('guest-243d1596b07b6814ee70@games.localhost',10);
INSERT INTO "participants" VALUES('guest-2ded7b7b674b7a344dc7@games.localhost',9);
INSERT INTO "participants" VALUES('guest-3085d8186e9036249a9c@games.localhost',6);
INSERT INTO "participants" VALUES('guest-348d578de64e0b9cf90b@games.localhost',7);
INSERT INTO "participants" VALUES('guest-36b9cf77de2a897bf647@games.localhost',1);
INSERT INTO "participants" VALUES('guest-36b9cf77de2a897bf647@games.localhost',2);
INSERT INTO "participants" VALUES('guest-36b9cf77de2a897bf647@games.localhost',4);
INSERT INTO "participants" VALUES('guest-38a1c1e789cfb2d09149@games.localhost',6);
INSERT INTO "participants" VALUES('guest-3f0c5e69355b1d3e8ff5@games.localhost',7);
INSERT INTO "participants" VALUES('guest-51850d50172b901ec3ba@games.localhost',10);
INSERT INTO "participants" VALUES('guest-5d60be35fc80185e5477@games.localhost',9);
INSERT INTO "participants" VALUES('guest-988a321cb4de7c2e9b0f@games.localhost',8);
INSERT INTO "participants" VALUES('guest-9d133334a7e0c124a053@games.localhost',11);
INSERT INTO "participants" VALUES('guest-a9faa8c9e3fb26cb7d7b@games.localhost',11);
INSERT INTO "participants" VALUES('guest-b8feaa69d79a716cc464@games.localhost',10);
INSERT INTO "participants" VALUES('guest-c3f9bbdafc68ae403868@games.localhost',10);
INSERT INTO "participants" VALUES('guest-cc943a037d88fbc2fced@games.localhost',5);
INSERT INTO "participants" VALUES('guest-d0f0a037ab2d6f64b728@games.localhost',11);
INSERT INTO "participants" VALUES('guest-d19d2e1af0ec18cd957c@games.localhost',11);
INSERT INTO "participants" VALUES('guest-d7d83ab777b1fdc0bf5e@games.localhost',5);
INSERT INTO "participants" VALUES('guest-d99dc0c72db2ab6a4b75@games.localhost',3);
INSERT INTO "participants" VALUES('guest-dbf9c86b3227db93c7d7@games.localhost',8);
INSERT INTO "participants" VALUES('guest-e3a84fff3b835641bdb1@games.localhost',4);
INSERT INTO "participants" VALUES('hearts@games.localhost',10);
CREATE TABLE rating_history (
        ladder INTEGER NOT NULL,
        player TEXT NOT NULL,
        record_id INTEGER NOT NULL,
        ended REAL NOT NULL,
        rating REAL NOT NULL,
        deviation REAL NOT NULL,
        PRIMARY KEY (ladder, player, record_id)
    ) WITHOUT ROWID;
INSERT INTO "rating_history" VALUES(1,'guest-159a5ada8ebb35368c17@games.localhost',1,1798719653.0,1.42061511874630605227e+03,2.3727208143466208413e+02);
INSERT INTO "rating_history" VALUES(1,'guest-159a5ada8ebb35368c17@games.localhost',2,1798719654.0,1.39104833251304671644e+03,2.31637443896022205075e+02);
INSERT INTO "rating_history" VALUES(1,'guest-159a5ada8ebb35368c17@games.localhost',3,1798719655.0,1.47116365170393055454e+03,2.21194297613336146915e+02);
INSERT INTO "rating_history" VALUES(1,'guest-36b9cf77de2a897bf647@games.localhost',1,1798719653.0,1.57938488125369394772e+03,2.3727208143466208413e+02);
INSERT INTO "rating_history" VALUES(1,'guest-36b9cf77de2a897bf647@games.localhost',2,1798719654.0,1.60895166748695328355e+03,2.31637443896022205075e+02);
INSERT INTO "rating_history" VALUES(1,'guest-36b9cf77de2a897bf647@games.localhost',4,1798719655.0,1.66922713248909713006e+03,2.21194297613336146915e+02);
INSERT INTO "rating_history" VALUES(1,'guest-d99dc0c72db2ab6a4b75@games.localhost',3,1798719655.0,1.40670385062513560118e+03,2.36751642081450029307e+02);
INSERT INTO "rating_history" VALUES(1,'guest-e3a84fff3b835641bdb1@games.localhost',4,1798719655.0,1.4298078214844169906e+03,2.36751642081450029307e+02);
CREATE TABLE ratings (
        game_uri TEXT NOT NULL,
        players TEXT NOT NULL,  -- JSON: sorted bare JIDs
        rating REAL NOT NULL,
        games INTEGER NOT NULL,
        PRIMARY KEY (game_uri, players)
    ) WITHOUT ROWID;
INSERT INTO "ratings" VALUES('http://games.staticcling.org:8088/hearts?game_end_score=100&variant=standard','["guest-243d1596b07b6814ee70@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('http://games.staticcling.org:8088/hearts?game_end_score=100&variant=standard','["guest-51850d50172b901ec3ba@games.localhost"]',1455.0,1);
INSERT INTO "ratings" VALUES('http://games.staticcling.org:8088/hearts?game_end_score=100&variant=standard','["guest-b8feaa69d79a716cc464@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('http://games.staticcling.org:8088/hearts?game_end_score=100&variant=standard','["guest-c3f9bbdafc68ae403868@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/rps?no_ties=1&best_of=1','["guest-cc943a037d88fbc2fced@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/rps?no_ties=1&best_of=1','["guest-d7d83ab777b1fdc0bf5e@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/tictactoe','["guest-159a5ada8ebb35368c17@games.localhost"]',1.4875286059646089143e+03,3);
INSERT INTO "ratings" VALUES('http://volity.org/games/tictactoe','["guest-36b9cf77de2a897bf647@games.localhost"]',1.54247139403539108566e+03,3);
INSERT INTO "ratings" VALUES('http://volity.org/games/tictactoe','["guest-d99dc0c72db2ab6a4b75@games.localhost"]',1.48376338879605737018e+03,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/tictactoe','["guest-e3a84fff3b835641bdb1@games.localhost"]',1.48623661120394262979e+03,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=1&seer=0&warlock=0&fool=0&wolfsbane=0&herbalist=0&slayer=0&priest=0&granger=0','["guest-2321629d4504193dece0@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=1&seer=0&warlock=0&fool=0&wolfsbane=0&herbalist=0&slayer=0&priest=0&granger=0','["guest-9d133334a7e0c124a053@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=1&seer=0&warlock=0&fool=0&wolfsbane=0&herbalist=0&slayer=0&priest=0&granger=0','["guest-a9faa8c9e3fb26cb7d7b@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=1&seer=0&warlock=0&fool=0&wolfsbane=0&herbalist=0&slayer=0&priest=0&granger=0','["guest-d0f0a037ab2d6f64b728@games.localhost"]',1560.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=1&seer=0&warlock=0&fool=0&wolfsbane=0&herbalist=0&slayer=0&priest=0&granger=0','["guest-d19d2e1af0ec18cd957c@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:backgammon?match_length=3&doubling=1','["guest-348d578de64e0b9cf90b@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:backgammon?match_length=3&doubling=1','["guest-3f0c5e69355b1d3e8ff5@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:chess?minutes=0&increment=0','["guest-3085d8186e9036249a9c@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:chess?minutes=0&increment=0','["guest-38a1c1e789cfb2d09149@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:fourinarow','["guest-988a321cb4de7c2e9b0f@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:fourinarow','["guest-dbf9c86b3227db93c7d7@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:liarsdice?dice_each=5&wild_ones=1','["guest-2ded7b7b674b7a344dc7@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:liarsdice?dice_each=5&wild_ones=1','["guest-5d60be35fc80185e5477@games.localhost"]',1485.0,1);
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
INSERT INTO "records" VALUES(1,'tictactoe@games.localhost','fb6d8a9375cf9d75a806','http://volity.org/games/tictactoe','http://volity.org/games/tictactoe',1798719653.0,'{"game_uri":"http://volity.org/games/tictactoe","parlor":"tictactoe@games.localhost","seats":{"x":["guest-159a5ada8ebb35368c17@games.localhost"],"o":["guest-36b9cf77de2a897bf647@games.localhost"]},"winners":[["o"],["x"]],"end_time":"2026-12-31T12:20:53Z","finished":true,"start_time":"2026-12-31T12:20:53Z","game_id":"fb6d8a9375cf9d75a806","aborted":false,"terms":{"bank":600,"increment":0,"rated":true},"forfeits":[]}',0,0,'live');
INSERT INTO "records" VALUES(2,'tictactoe@games.localhost','6afae5a33145187d6c5c','http://volity.org/games/tictactoe','http://volity.org/games/tictactoe',1798719654.0,'{"game_uri":"http://volity.org/games/tictactoe","parlor":"tictactoe@games.localhost","seats":{"x":["guest-36b9cf77de2a897bf647@games.localhost"],"o":["guest-159a5ada8ebb35368c17@games.localhost"]},"winners":[["x"],["o"]],"end_time":"2026-12-31T12:20:54Z","finished":true,"start_time":"2026-12-31T12:20:54Z","game_id":"6afae5a33145187d6c5c","aborted":false,"terms":{"bank":600,"increment":0,"rated":true},"forfeits":[]}',0,0,'live');
INSERT INTO "records" VALUES(3,'tictactoe@games.localhost','650bede9b351006127fa','http://volity.org/games/tictactoe','http://volity.org/games/tictactoe',1798719655.0,'{"game_uri":"http://volity.org/games/tictactoe","parlor":"tictactoe@games.localhost","seats":{"x":["guest-159a5ada8ebb35368c17@games.localhost"],"o":["guest-d99dc0c72db2ab6a4b75@games.localhost"]},"winners":[["x"],["o"]],"end_time":"2026-12-31T12:20:55Z","finished":true,"start_time":"2026-12-31T12:20:54Z","game_id":"650bede9b351006127fa","aborted":false,"terms":{"bank":600,"increment":0,"rated":true},"forfeits":[]}',0,0,'live');
INSERT INTO "records" VALUES(4,'tictactoe@games.localhost','af6b2d33254f45dc3a7a','http://volity.org/games/tictactoe','http://volity.org/games/tictactoe',1798719655.0,'{"game_uri":"http://volity.org/games/tictactoe","parlor":"tictactoe@games.localhost","seats":{"x":["guest-e3a84fff3b835641bdb1@games.localhost"],"o":["guest-36b9cf77de2a897bf647@games.localhost"]},"winners":[["o"],["x"]],"end_time":"2026-12-31T12:20:55Z","finished":true,"start_time":"2026-12-31T12:20:55Z","game_id":"af6b2d33254f45dc3a7a","aborted":false,"terms":{"bank":600,"increment":0,"rated":true},"forfeits":[]}',0,0,'live');
INSERT INTO "records" VALUES(5,'rps@games.localhost','b4ea8ebb115291873f0b','http://volity.org/games/rps','http://volity.org/games/rps?no_ties=1&best_of=1',1798719656.0,'{"game_uri":"http://volity.org/games/rps?no_ties=1&best_of=1","parlor":"rps@games.localhost","seats":{"white":["guest-cc943a037d88fbc2fced@games.localhost"],"black":["guest-d7d83ab777b1fdc0bf5e@games.localhost"]},"winners":[["white"],["black"]],"end_time":"2026-12-31T12:20:56Z","finished":true,"start_time":"2026-12-31T12:20:55Z","game_id":"b4ea8ebb115291873f0b"}',0,0,NULL);
INSERT INTO "records" VALUES(6,'chess@games.localhost','1f24dd9e99a792510652','urn:frivolity:games:chess','urn:frivolity:games:chess?minutes=0&increment=0',1798719657.0,'{"game_uri":"urn:frivolity:games:chess?minutes=0&increment=0","parlor":"chess@games.localhost","seats":{"white":["guest-3085d8186e9036249a9c@games.localhost"],"black":["guest-38a1c1e789cfb2d09149@games.localhost"]},"winners":[["black"],["white"]],"end_time":"2026-12-31T12:20:57Z","finished":true,"start_time":"2026-12-31T12:20:56Z","game_id":"1f24dd9e99a792510652","forfeits":[{"seat":"white","reason":"resigned"}],"notes":"A player resigned.","history":"[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"?\"]\n[Black \"?\"]\n[Result \"0-1\"]\n[TimeControl \"-\"]\n[Termination \"normal\"]\n\n1. f3 e5 2. Nh3 Nf6 3. Rg1 d5 0-1"}',0,0,NULL);
INSERT INTO "records" VALUES(7,'backgammon@games.localhost','bec0bea2b21342f295af','urn:frivolity:games:backgammon','urn:frivolity:games:backgammon?match_length=3&doubling=1',1798719658.0,'{"game_uri":"urn:frivolity:games:backgammon?match_length=3&doubling=1","parlor":"backgammon@games.localhost","seats":{"white":["guest-348d578de64e0b9cf90b@games.localhost"],"black":["guest-3f0c5e69355b1d3e8ff5@games.localhost"]},"winners":[["black"],["white"]],"end_time":"2026-12-31T12:20:58Z","finished":true,"start_time":"2026-12-31T12:20:57Z","game_id":"bec0bea2b21342f295af","forfeits":[{"seat":"white","reason":"resigned"}],"notes":"A player resigned.","history":[]}',0,0,NULL);
INSERT INTO "records" VALUES(8,'fourinarow@games.localhost','342a846f6ef4b64e3815','urn:frivolity:games:fourinarow','urn:frivolity:games:fourinarow',1798719659.0,'{"game_uri":"urn:frivolity:games:fourinarow","parlor":"fourinarow@games.localhost","seats":{"red":["guest-988a321cb4de7c2e9b0f@games.localhost"],"yellow":["guest-dbf9c86b3227db93c7d7@games.localhost"]},"winners":[["red"],["yellow"]],"end_time":"2026-12-31T12:20:59Z","finished":true,"start_time":"2026-12-31T12:20:58Z","game_id":"342a846f6ef4b64e3815"}',0,0,NULL);
INSERT INTO "records" VALUES(9,'liarsdice@games.localhost','6ebd17adbf97776b35fb','urn:frivolity:games:liarsdice','urn:frivolity:games:liarsdice?dice_each=5&wild_ones=1',1798719661.0,'{"game_uri":"urn:frivolity:games:liarsdice?dice_each=5&wild_ones=1","parlor":"liarsdice@games.localhost","seats":{"seat1":["guest-2ded7b7b674b7a344dc7@games.localhost"],"seat2":["guest-5d60be35fc80185e5477@games.localhost"]},"winners":[["seat1"],["seat2"]],"end_time":"2026-12-31T12:21:01Z","finished":true,"start_time":"2026-12-31T12:21:00Z","game_id":"6ebd17adbf97776b35fb"}',0,0,NULL);
INSERT INTO "records" VALUES(10,'hearts@games.localhost','ddb7f4f5b20e3e5e9c33','http://games.staticcling.org:8088/hearts','http://games.staticcling.org:8088/hearts?game_end_score=100&variant=standard',1798719662.0,'{"game_uri":"http://games.staticcling.org:8088/hearts?game_end_score=100&variant=standard","parlor":"hearts@games.localhost","seats":{"Seat_1":["guest-51850d50172b901ec3ba@games.localhost","hearts@games.localhost"],"Seat_2":["guest-c3f9bbdafc68ae403868@games.localhost","hearts@games.localhost"],"Seat_3":["guest-b8feaa69d79a716cc464@games.localhost"],"Seat_4":["guest-243d1596b07b6814ee70@games.localhost"]},"winners":[["Seat_4"],["Seat_3"],["Seat_2"],["Seat_1"]],"end_time":"2026-12-31T12:21:02Z","finished":true,"start_time":"2026-12-31T12:21:02Z","game_id":"ddb7f4f5b20e3e5e9c33","forfeits":[{"seat":"Seat_1","reason":"resigned"},{"seat":"Seat_2","reason":"resigned"},{"seat":"Seat_3","reason":"resigned"}],"notes":"Seat_1 resigned. Seat_2 resigned. Seat_3 resigned."}',0,0,NULL);
INSERT INTO "records" VALUES(11,'werewolf@games.localhost','a4c195c46dc64e6a2bc0','http://volity.org/games/werewolf/','http://volity.org/games/werewolf/?werewolf=1&seer=0&warlock=0&fool=0&wolfsbane=0&herbalist=0&slayer=0&priest=0&granger=0',1798719664.0,'{"game_uri":"http://volity.org/games/werewolf/?werewolf=1&seer=0&warlock=0&fool=0&wolfsbane=0&herbalist=0&slayer=0&priest=0&granger=0","parlor":"werewolf@games.localhost","seats":{"seat1":["guest-a9faa8c9e3fb26cb7d7b@games.localhost"],"seat2":["guest-2321629d4504193dece0@games.localhost"],"seat3":["guest-9d133334a7e0c124a053@games.localhost"],"seat4":["guest-d0f0a037ab2d6f64b728@games.localhost"],"seat5":["guest-d19d2e1af0ec18cd957c@games.localhost"]},"winners":[["seat4"],["seat1","seat2","seat3","seat5"]],"end_time":"2026-12-31T12:21:04Z","finished":true,"start_time":"2026-12-31T12:21:04Z","game_id":"a4c195c46dc64e6a2bc0"}',0,0,NULL);
CREATE TABLE stances (
        subject TEXT NOT NULL,  -- bare JID or URL
        player TEXT NOT NULL,   -- bare JID
        stance INTEGER NOT NULL,
        reason TEXT NOT NULL,
        PRIMARY KEY (subject, player)
    ) WITHOUT ROWID
    ;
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
INSERT INTO "sqlite_sequence" VALUES('pace_ladders',1);
COMMIT;
PRAGMA user_version = 2;
