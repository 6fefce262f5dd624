BEGIN TRANSACTION;
CREATE TABLE ladders (
        game_uri TEXT PRIMARY KEY,
        ruleset TEXT NOT NULL,
        games INTEGER NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "ladders" VALUES('http://games.staticcling.org:8088/hearts?game_end_score=45&variant=omnibus','http://games.staticcling.org:8088/hearts',1);
INSERT INTO "ladders" VALUES('http://volity.org/games/rps?no_ties=0&best_of=7','http://volity.org/games/rps',1);
INSERT INTO "ladders" VALUES('http://volity.org/games/tictactoe','http://volity.org/games/tictactoe',1);
INSERT INTO "ladders" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','http://volity.org/games/werewolf/',1);
INSERT INTO "ladders" VALUES('urn:frivolity:games:backgammon?match_length=3&doubling=1','urn:frivolity:games:backgammon',1);
INSERT INTO "ladders" VALUES('urn:frivolity:games:backgammon?match_length=5&doubling=1','urn:frivolity:games:backgammon',1);
INSERT INTO "ladders" VALUES('urn:frivolity:games:chess?minutes=0&increment=0','urn:frivolity:games:chess',1);
INSERT INTO "ladders" VALUES('urn:frivolity:games:chess?minutes=1&increment=0','urn:frivolity:games:chess',1);
CREATE TABLE open_records (
        referee TEXT PRIMARY KEY,
        players TEXT NOT NULL,  -- JSON: the full JIDs that have consented
        opened REAL NOT NULL,
        touched REAL NOT NULL   -- the latest start or resume
    ) WITHOUT ROWID;
INSERT INTO "open_records" VALUES('backgammon@localhost/pfxd3qf2ear2l7hx','["guest-8af36772ea98fd40dca1@games.localhost/web","guest-ace87ac9d3bb1efe22c5@games.localhost/web"]',1.79827610093502926824e+09,1.79827611603173351285e+09);
INSERT INTO "open_records" VALUES('chess@localhost/4czknldnh475ue4b','["guest-4c3f74f885d71b23aa91@games.localhost/web","guest-5897aac660505a42c5f5@games.localhost/web"]',1.798276105938051939e+09,1.79827611047768735888e+09);
INSERT INTO "open_records" VALUES('hearts@localhost/bosy3hwfrbuug2fr','["guest-5dc328b0eb1abf7a4de7@games.localhost/web","guest-7e8f6c47ab0860723d4d@games.localhost/web","guest-c83d5f12871e2dd9b5b9@games.localhost/web","guest-e77dc24e86b987139e89@games.localhost/web"]',1.79827609907418346398e+09,1.79827610753827476499e+09);
INSERT INTO "open_records" VALUES('rps@localhost/vkulc5v5fin32ef4','["guest-1e97ee7a30c21f5d1ca0@games.localhost/web","guest-e1a481e606ed94598598@games.localhost/web"]',1.79827610166321134564e+09,1.79827610365123438836e+09);
INSERT INTO "open_records" VALUES('tictactoe@localhost/q6dqv3png7chg74x','["guest-a46fafa05f2374073dba@games.localhost/web","tictactoe@localhost/q6dqv3png7chg74x-bot1"]',1.79827610359741449355e+09,1.79827610359741449355e+09);
INSERT INTO "open_records" VALUES('tictactoe@localhost/segsh5u5bdm37bt7','["guest-080a21e417774dcd9880@games.localhost/web","guest-968a6234bf9d302f303d@games.localhost/web"]',1.79827610035776901242e+09,1.79827610035776901242e+09);
INSERT INTO "open_records" VALUES('werewolf@localhost/ai722ogckbtibivs','["guest-278f90bfeed1de0d54a6@games.localhost/web","guest-4cac57432594b3b9a251@games.localhost/web","guest-4e7433a10c194ba3844a@games.localhost/web","guest-66d5fb65feb0d46d04bb@games.localhost/web","guest-6838aa75b39702032a9e@games.localhost/web","guest-6e94d135c633dc7eb846@games.localhost/web","guest-702dda708c495f401897@games.localhost/web","guest-732af1b8dbefcdf107fd@games.localhost/web","guest-7deb909d8917d7872d3c@games.localhost/web","guest-953e941df242dd12b550@games.localhost/web","guest-a3bf5e8276ac1dd046f8@games.localhost/web","guest-d95fae484e321908bbd8@games.localhost/web","guest-de2913ddcea65b6fdc4d@games.localhost/web"]',1.79827610152302622796e+09,1.79827610384616637232e+09);
CREATE TABLE participants (
        player TEXT NOT NULL,   -- bare JID
        record_id INTEGER NOT NULL,
        PRIMARY KEY (player, record_id)
    ) WITHOUT ROWID;
INSERT INTO "participants" VALUES('guest-087f115ce3e5c2817424@games.localhost',5);
INSERT INTO "participants" VALUES('guest-1475dbdaca29de6d92a9@games.localhost',8);
INSERT INTO "participants" VALUES('guest-1d4aa56944e45027f5a7@games.localhost',7);
INSERT INTO "participants" VALUES('guest-2b3d13612dc81ce5b2c4@games.localhost',3);
INSERT INTO "participants" VALUES('guest-35584f407b408b19738e@games.localhost',2);
INSERT INTO "participants" VALUES('guest-3bb621399e90c1c3eeb5@games.localhost',7);
INSERT INTO "participants" VALUES('guest-3e183948bc95c1cc3788@games.localhost',4);
INSERT INTO "participants" VALUES('guest-420cf1f537e789e02917@games.localhost',5);
INSERT INTO "participants" VALUES('guest-4f54b8ba00d5781171ea@games.localhost',9);
INSERT INTO "participants" VALUES('guest-5134442922c4e7573250@games.localhost',6);
INSERT INTO "participants" VALUES('guest-5d7158949730a7203fc3@games.localhost',6);
INSERT INTO "participants" VALUES('guest-619f4ab356c166507e4f@games.localhost',5);
INSERT INTO "participants" VALUES('guest-747b3b6a0dd33ed7a387@games.localhost',7);
INSERT INTO "participants" VALUES('guest-75059d29a2e3b843fe67@games.localhost',5);
INSERT INTO "participants" VALUES('guest-7968b2de6858037c5904@games.localhost',1);
INSERT INTO "participants" VALUES('guest-898b8e07998951e28e77@games.localhost',5);
INSERT INTO "participants" VALUES('guest-9573ffcad440cabf7ea3@games.localhost',2);
INSERT INTO "participants" VALUES('guest-a87134046a8721c7f147@games.localhost',5);
INSERT INTO "participants" VALUES('guest-c34a46faf12a3d5b8404@games.localhost',5);
INSERT INTO "participants" VALUES('guest-c53e82955a3a18ec65a8@games.localhost',5);
INSERT INTO "participants" VALUES('guest-cc31e357aae5c3aa2621@games.localhost',3);
INSERT INTO "participants" VALUES('guest-ccc9541d8f57261d2d17@games.localhost',9);
INSERT INTO "participants" VALUES('guest-d1a10cf914245680e2be@games.localhost',5);
INSERT INTO "participants" VALUES('guest-d29403b3f34d271b7a5e@games.localhost',4);
INSERT INTO "participants" VALUES('guest-d36a91ed6180b0c84176@games.localhost',5);
INSERT INTO "participants" VALUES('guest-ddc9206aaf0fdd12ffdf@games.localhost',5);
INSERT INTO "participants" VALUES('guest-dde2a49ba7da026f9c7a@games.localhost',8);
INSERT INTO "participants" VALUES('guest-e03ea5b386bb6f808b72@games.localhost',7);
INSERT INTO "participants" VALUES('guest-e092532e56c27a92860e@games.localhost',5);
INSERT INTO "participants" VALUES('guest-ec279241864925d94dac@games.localhost',1);
INSERT INTO "participants" VALUES('hearts@localhost',7);
CREATE TABLE ratings (
        game_uri TEXT NOT NULL,
        players TEXT NOT NULL,  -- JSON: sorted bare JIDs
        rating REAL NOT NULL,
        games INTEGER NOT NULL,
        PRIMARY KEY (game_uri, players)
    ) WITHOUT ROWID;
INSERT INTO "ratings" VALUES('http://games.staticcling.org:8088/hearts?game_end_score=45&variant=omnibus','["guest-1d4aa56944e45027f5a7@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('http://games.staticcling.org:8088/hearts?game_end_score=45&variant=omnibus','["guest-3bb621399e90c1c3eeb5@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('http://games.staticcling.org:8088/hearts?game_end_score=45&variant=omnibus','["guest-747b3b6a0dd33ed7a387@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('http://games.staticcling.org:8088/hearts?game_end_score=45&variant=omnibus','["guest-e03ea5b386bb6f808b72@games.localhost"]',1455.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/rps?no_ties=0&best_of=7','["guest-2b3d13612dc81ce5b2c4@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/rps?no_ties=0&best_of=7','["guest-cc31e357aae5c3aa2621@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/tictactoe','["guest-7968b2de6858037c5904@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/tictactoe','["guest-ec279241864925d94dac@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-087f115ce3e5c2817424@games.localhost"]',1365.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-420cf1f537e789e02917@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-619f4ab356c166507e4f@games.localhost"]',1365.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-75059d29a2e3b843fe67@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-898b8e07998951e28e77@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-a87134046a8721c7f147@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-c34a46faf12a3d5b8404@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-c53e82955a3a18ec65a8@games.localhost"]',1365.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-d1a10cf914245680e2be@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-d36a91ed6180b0c84176@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-ddc9206aaf0fdd12ffdf@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2','["guest-e092532e56c27a92860e@games.localhost"]',1545.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:backgammon?match_length=3&doubling=1','["guest-1475dbdaca29de6d92a9@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:backgammon?match_length=3&doubling=1','["guest-dde2a49ba7da026f9c7a@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:backgammon?match_length=5&doubling=1','["guest-35584f407b408b19738e@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:backgammon?match_length=5&doubling=1','["guest-9573ffcad440cabf7ea3@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:chess?minutes=0&increment=0','["guest-3e183948bc95c1cc3788@games.localhost"]',1515.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:chess?minutes=0&increment=0','["guest-d29403b3f34d271b7a5e@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:chess?minutes=1&increment=0','["guest-4f54b8ba00d5781171ea@games.localhost"]',1485.0,1);
INSERT INTO "ratings" VALUES('urn:frivolity:games:chess?minutes=1&increment=0','["guest-ccc9541d8f57261d2d17@games.localhost"]',1515.0,1);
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
INSERT INTO "records" VALUES(1,'tictactoe@localhost','2ee629f73b9f432f3855','http://volity.org/games/tictactoe','http://volity.org/games/tictactoe',1798276099.0,'{"game_uri":"http://volity.org/games/tictactoe","parlor":"tictactoe@localhost","seats":{"x":["guest-ec279241864925d94dac@games.localhost"],"o":["guest-7968b2de6858037c5904@games.localhost"]},"winners":[["x"],["o"]],"end_time":"2026-12-26T09:08:19Z","finished":true,"start_time":"2026-12-26T09:08:18Z","game_id":"2ee629f73b9f432f3855"}');
INSERT INTO "records" VALUES(2,'backgammon@localhost','baa971d8b8f2f357017a','urn:frivolity:games:backgammon','urn:frivolity:games:backgammon?match_length=5&doubling=1',1798276100.0,'{"game_uri":"urn:frivolity:games:backgammon?match_length=5&doubling=1","parlor":"backgammon@localhost","seats":{"white":["guest-9573ffcad440cabf7ea3@games.localhost"],"black":["guest-35584f407b408b19738e@games.localhost"]},"winners":[["black"],["white"]],"end_time":"2026-12-26T09:08:20Z","finished":true,"start_time":"2026-12-26T09:08:18Z","game_id":"baa971d8b8f2f357017a","notes":"A player resigned.","history":[]}');
INSERT INTO "records" VALUES(3,'rps@localhost','134857ddb83e39a66c33','http://volity.org/games/rps','http://volity.org/games/rps?no_ties=0&best_of=7',1798276100.0,'{"game_uri":"http://volity.org/games/rps?no_ties=0&best_of=7","parlor":"rps@localhost","seats":{"white":["guest-2b3d13612dc81ce5b2c4@games.localhost"],"black":["guest-cc31e357aae5c3aa2621@games.localhost"]},"winners":[["white"],["black"]],"end_time":"2026-12-26T09:08:20Z","finished":true,"start_time":"2026-12-26T09:08:18Z","game_id":"134857ddb83e39a66c33"}');
INSERT INTO "records" VALUES(4,'chess@localhost','30daab49f3d0ee2d02a3','urn:frivolity:games:chess','urn:frivolity:games:chess?minutes=0&increment=0',1798276104.0,'{"game_uri":"urn:frivolity:games:chess?minutes=0&increment=0","parlor":"chess@localhost","seats":{"white":["guest-3e183948bc95c1cc3788@games.localhost"],"black":["guest-d29403b3f34d271b7a5e@games.localhost"]},"winners":[["white"],["black"]],"end_time":"2026-12-26T09:08:24Z","finished":true,"start_time":"2026-12-26T09:08:18Z","game_id":"30daab49f3d0ee2d02a3","notes":"A player resigned.","history":"[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"?\"]\n[Black \"?\"]\n[Result \"1-0\"]\n[TimeControl \"-\"]\n[Termination \"normal\"]\n\n1. h3 e5 2. d4 Bb4+ 3. c3 Nc6 4. a4 Ke7 5. d5 Nh6 6. f3 e4 7. fxe4 Ke8 8. Qb3\nb6 9. g3 g6 10. dxc6 Bxc3+ 11. Qxc3 Qg5 12. Qc5 f5 13. Qxf5 Rg8 14. Na3 Qxc1+\n15. Rxc1 Nxf5 16. Rc2 Kd8 17. Bg2 Ke8 18. cxd7+ Kxd7 19. b4 a6 20. Rc1 Nh4 21.\nNb5 h5 22. Kd2 Ke8 1-0"}');
INSERT INTO "records" VALUES(5,'werewolf@localhost','22190cacd57dc8299a32','http://volity.org/games/werewolf/','http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2',1798276107.0,'{"game_uri":"http://volity.org/games/werewolf/?werewolf=2&seer=1&warlock=1&fool=1&wolfsbane=1&herbalist=1&slayer=1&priest=1&granger=2","parlor":"werewolf@localhost","seats":{"seat1":["guest-d1a10cf914245680e2be@games.localhost"],"seat2":["guest-d36a91ed6180b0c84176@games.localhost"],"seat3":["guest-898b8e07998951e28e77@games.localhost"],"seat4":["guest-e092532e56c27a92860e@games.localhost"],"seat5":["guest-a87134046a8721c7f147@games.localhost"],"seat6":["guest-ddc9206aaf0fdd12ffdf@games.localhost"],"seat7":["guest-087f115ce3e5c2817424@games.localhost"],"seat8":["guest-420cf1f537e789e02917@games.localhost"],"seat9":["guest-619f4ab356c166507e4f@games.localhost"],"seat10":["guest-75059d29a2e3b843fe67@games.localhost"],"seat11":["guest-c53e82955a3a18ec65a8@games.localhost"],"seat12":["guest-c34a46faf12a3d5b8404@games.localhost"]},"winners":[["seat1","seat2","seat3","seat4","seat5","seat6","seat8","seat10","seat12"],["seat7","seat9","seat11"]],"end_time":"2026-12-26T09:08:27Z","finished":true,"start_time":"2026-12-26T09:08:21Z","game_id":"22190cacd57dc8299a32"}');
INSERT INTO "records" VALUES(6,'rps@localhost','20531fe7f96a1177c7c5','http://volity.org/games/rps','http://volity.org/games/rps?no_ties=1&best_of=9',1798276108.0,'{"game_uri":"http://volity.org/games/rps?no_ties=1&best_of=9","parlor":"rps@localhost","seats":{"white":["guest-5134442922c4e7573250@games.localhost"],"black":["guest-5d7158949730a7203fc3@games.localhost"]},"winners":[["white","black"]],"end_time":"2026-12-26T09:08:28Z","finished":false,"start_time":"2026-12-26T09:08:26Z","game_id":"20531fe7f96a1177c7c5"}');
INSERT INTO "records" VALUES(7,'hearts@localhost','358251bbac3fe82b9f81','http://games.staticcling.org:8088/hearts','http://games.staticcling.org:8088/hearts?game_end_score=45&variant=omnibus',1798276115.0,'{"game_uri":"http://games.staticcling.org:8088/hearts?game_end_score=45&variant=omnibus","parlor":"hearts@localhost","seats":{"Seat_1":["guest-1d4aa56944e45027f5a7@games.localhost"],"Seat_2":["guest-e03ea5b386bb6f808b72@games.localhost"],"Seat_3":["guest-747b3b6a0dd33ed7a387@games.localhost"],"Seat_4":["guest-3bb621399e90c1c3eeb5@games.localhost","hearts@localhost"]},"winners":[["Seat_4"],["Seat_1"],["Seat_3"],["Seat_2"]],"end_time":"2026-12-26T09:08:35Z","finished":true,"start_time":"2026-12-26T09:08:19Z","game_id":"358251bbac3fe82b9f81"}');
INSERT INTO "records" VALUES(8,'backgammon@localhost','8ad2a37f28945b433192','urn:frivolity:games:backgammon','urn:frivolity:games:backgammon?match_length=3&doubling=1',1798276141.0,'{"game_uri":"urn:frivolity:games:backgammon?match_length=3&doubling=1","parlor":"backgammon@localhost","seats":{"white":["guest-dde2a49ba7da026f9c7a@games.localhost"],"black":["guest-1475dbdaca29de6d92a9@games.localhost"]},"winners":[["white"],["black"]],"end_time":"2026-12-26T09:09:01Z","finished":true,"start_time":"2026-12-26T09:08:18Z","game_id":"8ad2a37f28945b433192","notes":"The match was won on points.","history":[["black",2,"dropped",{"white":0,"black":2}],["white",1,"single",{"white":1,"black":2}],["white",6,"backgammon",{"white":7,"black":2}]]}');
INSERT INTO "records" VALUES(9,'chess@localhost','4891160efa97f30609e7','urn:frivolity:games:chess','urn:frivolity:games:chess?minutes=1&increment=0',1798276162.0,'{"game_uri":"urn:frivolity:games:chess?minutes=1&increment=0","parlor":"chess@localhost","seats":{"white":["guest-4f54b8ba00d5781171ea@games.localhost"],"black":["guest-ccc9541d8f57261d2d17@games.localhost"]},"winners":[["black"],["white"]],"end_time":"2026-12-26T09:09:22Z","finished":true,"start_time":"2026-12-26T09:08:18Z","game_id":"4891160efa97f30609e7","notes":"A player ran out of time.","history":"[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"?\"]\n[Black \"?\"]\n[Result \"0-1\"]\n[TimeControl \"60+0\"]\n[Termination \"time forfeit\"]\n\n1. c3 a5 2. Na3 f5 3. e3 Nh6 4. Rb1 g5 5. Qf3 Na6 6. Qd1 f4 7. c4 d6 8. Qb3 Bf5\n9. Be2 b6 10. e4 Nc5 11. Qc2 c6 12. g4 Nf7 13. b3 Nb7 14. Qc3 Be6 0-1"}');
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
COMMIT;
PRAGMA user_version = 1;
