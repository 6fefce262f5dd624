BEGIN TRANSACTION;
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
INSERT INTO "games" VALUES('table0-1','table0','tictactoe@games.example.org','tictactoe',1798000010.0,NULL,NULL,NULL);
INSERT INTO "games" VALUES('table1-1','table1','rps@games.example.org','rps',1798000010.0,NULL,NULL,NULL);
INSERT INTO "games" VALUES('table2-1','table2','chess@games.example.org','chess',1798000010.0,NULL,NULL,NULL);
INSERT INTO "games" VALUES('table3-1','table3','backgammon@games.example.org','backgammon',1798000010.0,NULL,NULL,NULL);
INSERT INTO "games" VALUES('table4-1','table4','hearts@games.example.org','hearts',1798000010.0,NULL,NULL,NULL);
INSERT INTO "games" VALUES('table5-1','table5','werewolf@games.example.org','werewolf',1798000010.0,NULL,NULL,NULL);
CREATE TABLE journal (
        game_id TEXT NOT NULL,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,    -- JSON: time, seat, name, arguments, digest
        PRIMARY KEY (game_id, number)
    ) WITHOUT ROWID;
INSERT INTO "journal" VALUES('table0-1',0,'[0.0,"","start",[{},["x","o"],"seed"],1551185598]');
INSERT INTO "journal" VALUES('table0-1',1,'[1.5,"x","mark",[2],792034605]');
INSERT INTO "journal" VALUES('table0-1',2,'[3.0,"o","mark",[1],3520012676]');
INSERT INTO "journal" VALUES('table0-1',3,'[4.5,"x","mark",[4],4097350553]');
INSERT INTO "journal" VALUES('table1-1',0,'[0.0,"","start",[{"no_ties":true,"best_of":1},["white","black"],"seed"],223132457]');
INSERT INTO "journal" VALUES('table1-1',1,'[1.5,"white","choose_hand",["rock"],223132457]');
INSERT INTO "journal" VALUES('table2-1',0,'[0.0,"","start",[{"minutes":0,"increment":0},["white","black"],"seed"],2363810149]');
INSERT INTO "journal" VALUES('table2-1',1,'[1.5,"white","move_piece",["e2e4"],4022276639]');
INSERT INTO "journal" VALUES('table2-1',2,'[3.0,"black","move_piece",["f7f5"],3991512678]');
INSERT INTO "journal" VALUES('table2-1',3,'[4.5,"white","move_piece",["e4f5"],3796243432]');
INSERT INTO "journal" VALUES('table2-1',4,'[6.0,"black","move_piece",["h7h5"],3846078437]');
INSERT INTO "journal" VALUES('table2-1',5,'[7.5,"white","move_piece",["f2f4"],4153051348]');
INSERT INTO "journal" VALUES('table2-1',6,'[9.0,"black","move_piece",["b8a6"],4252818797]');
INSERT INTO "journal" VALUES('table2-1',7,'[10.5,"white","move_piece",["f1a6"],2957267129]');
INSERT INTO "journal" VALUES('table2-1',8,'[12.0,"black","move_piece",["d7d5"],801284637]');
INSERT INTO "journal" VALUES('table3-1',0,'[0.0,"","start",[{"match_length":3,"doubling":true},["white","black"],"seed"],2532795773]');
INSERT INTO "journal" VALUES('table3-1',1,'[1.5,"white","move_checker",[24,23],3282812699]');
INSERT INTO "journal" VALUES('table3-1',2,'[3.0,"white","move_checker",[13,8],302274048]');
INSERT INTO "journal" VALUES('table3-1',3,'[4.5,"black","double",[],238619905]');
INSERT INTO "journal" VALUES('table3-1',4,'[6.0,"white","take",[],1850328627]');
INSERT INTO "journal" VALUES('table3-1',5,'[7.5,"black","move_checker",[6,4],1359510306]');
INSERT INTO "journal" VALUES('table3-1',6,'[9.0,"black","move_checker",[8,6],456275215]');
INSERT INTO "journal" VALUES('table3-1',7,'[10.5,"black","move_checker",[13,11],2837854296]');
INSERT INTO "journal" VALUES('table3-1',8,'[12.0,"black","move_checker",[6,4],1402838936]');
INSERT INTO "journal" VALUES('table3-1',9,'[13.5,"white","roll",[],965282891]');
INSERT INTO "journal" VALUES('table3-1',10,'[15.0,"white","move_checker",[13,8],912742264]');
INSERT INTO "journal" VALUES('table4-1',0,'[0.0,"","start",[{"game_end_score":100,"variant":"standard"},["Seat_1","Seat_2","Seat_3","Seat_4"],"seed"],1292892069]');
INSERT INTO "journal" VALUES('table4-1',1,'[1.5,"Seat_1","pass_cards",[["2C","KC","2S"]],101232373]');
INSERT INTO "journal" VALUES('table4-1',2,'[3.0,"Seat_2","pass_cards",[["3C","5C","9C"]],1962024849]');
INSERT INTO "journal" VALUES('table4-1',3,'[4.5,"Seat_3","pass_cards",[["10C","2D","QD"]],1873853112]');
INSERT INTO "journal" VALUES('table4-1',4,'[6.0,"Seat_4","pass_cards",[["3H","6H","QH"]],2826486796]');
INSERT INTO "journal" VALUES('table4-1',5,'[7.5,"Seat_3","play_card",["3C"],3379224868]');
INSERT INTO "journal" VALUES('table4-1',6,'[9.0,"Seat_4","play_card",["7C"],1648097187]');
INSERT INTO "journal" VALUES('table4-1',7,'[10.5,"Seat_1","play_card",["8C"],3094370210]');
INSERT INTO "journal" VALUES('table4-1',8,'[12.0,"Seat_1","play_card",["8D"],4289912869]');
INSERT INTO "journal" VALUES('table4-1',9,'[13.5,"Seat_2","play_card",["5D"],3523055244]');
INSERT INTO "journal" VALUES('table4-1',10,'[15.0,"Seat_3","play_card",["9D"],2886083498]');
INSERT INTO "journal" VALUES('table4-1',11,'[16.5,"Seat_4","play_card",["QD"],726443492]');
INSERT INTO "journal" VALUES('table4-1',12,'[18.0,"Seat_4","play_card",["QS"],570994233]');
INSERT INTO "journal" VALUES('table5-1',0,'[0.0,"","start",[{"werewolf":1,"seer":0,"warlock":0,"fool":0,"wolfsbane":0,"herbalist":0,"slayer":0,"priest":0,"granger":0},["seat1","seat2","seat3","seat4","seat5"],"seed"],1266517724]');
INSERT INTO "journal" VALUES('table5-1',1,'[1.5,"seat1","select",["seat3"],671685519]');
INSERT INTO "journal" VALUES('table5-1',2,'[3.0,"seat2","select",["seat4"],542367124]');
CREATE TABLE outbox (game_id TEXT PRIMARY KEY) WITHOUT ROWID
    ;
CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        parlor TEXT NOT NULL,   -- bare JID
        ruleset TEXT NOT NULL,  -- as `game:` names it
        room TEXT NOT NULL,
        creator TEXT NOT NULL,  -- bare JID
        opened REAL NOT NULL,   -- Unix time, as are the others
        snapshot TEXT NOT NULL  -- JSON
    );
INSERT INTO "tables" VALUES('table0','tictactoe@games.example.org','tictactoe','table0@conference.example.org','player0@example.org',1798000000.0,'{"now":0,"options":{},"deadlines":{},"closed":"","games_started":1,"games_completed":0,"bots_started":0,"invitations":0,"state":"active","settings":{"language":"en","show_table":true,"record_games":true,"timeout":180,"timeout_reaction":"suspend","kill_game":false},"players":[{"jid":"player0@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"x","ready":false,"held":null},{"jid":"player1@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"o","ready":false,"held":null}],"bots":{},"playing":{"id":"table0-1","history":{"x":["player0@example.org"],"o":["player1@example.org"]},"epoch":0.0,"paused_at":0.0,"confirmed":false,"reacted":false}}');
INSERT INTO "tables" VALUES('table1','rps@games.example.org','rps','table1@conference.example.org','player0@example.org',1798000000.0,'{"now":0,"options":{"no_ties":true,"best_of":1},"deadlines":{},"closed":"","games_started":1,"games_completed":0,"bots_started":0,"invitations":0,"state":"active","settings":{"language":"en","show_table":true,"record_games":true,"timeout":180,"timeout_reaction":"suspend","kill_game":false},"players":[{"jid":"player0@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"white","ready":false,"held":null},{"jid":"player1@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"black","ready":false,"held":null}],"bots":{},"playing":{"id":"table1-1","history":{"white":["player0@example.org"],"black":["player1@example.org"]},"epoch":0.0,"paused_at":0.0,"confirmed":false,"reacted":false}}');
INSERT INTO "tables" VALUES('table2','chess@games.example.org','chess','table2@conference.example.org','player0@example.org',1798000000.0,'{"now":0,"options":{"minutes":0,"increment":0},"deadlines":{},"closed":"","games_started":1,"games_completed":0,"bots_started":0,"invitations":0,"state":"active","settings":{"language":"en","show_table":true,"record_games":true,"timeout":180,"timeout_reaction":"suspend","kill_game":false},"players":[{"jid":"player0@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"white","ready":false,"held":null},{"jid":"player1@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"black","ready":false,"held":null}],"bots":{},"playing":{"id":"table2-1","history":{"white":["player0@example.org"],"black":["player1@example.org"]},"epoch":0.0,"paused_at":0.0,"confirmed":false,"reacted":false}}');
INSERT INTO "tables" VALUES('table3','backgammon@games.example.org','backgammon','table3@conference.example.org','player0@example.org',1798000000.0,'{"now":0,"options":{"match_length":3,"doubling":true},"deadlines":{},"closed":"","games_started":1,"games_completed":0,"bots_started":0,"invitations":0,"state":"active","settings":{"language":"en","show_table":true,"record_games":true,"timeout":180,"timeout_reaction":"suspend","kill_game":false},"players":[{"jid":"player0@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"white","ready":false,"held":null},{"jid":"player1@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"black","ready":false,"held":null}],"bots":{},"playing":{"id":"table3-1","history":{"white":["player0@example.org"],"black":["player1@example.org"]},"epoch":0.0,"paused_at":0.0,"confirmed":false,"reacted":false}}');
INSERT INTO "tables" VALUES('table4','hearts@games.example.org','hearts','table4@conference.example.org','player0@example.org',1798000000.0,'{"now":0,"options":{"game_end_score":100,"variant":"standard"},"deadlines":{},"closed":"","games_started":1,"games_completed":0,"bots_started":0,"invitations":0,"state":"active","settings":{"language":"en","show_table":true,"record_games":true,"timeout":180,"timeout_reaction":"suspend","kill_game":false},"players":[{"jid":"player0@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"Seat_1","ready":false,"held":null},{"jid":"player1@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"Seat_2","ready":false,"held":null},{"jid":"player2@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"Seat_3","ready":false,"held":null},{"jid":"player3@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"Seat_4","ready":false,"held":null}],"bots":{},"playing":{"id":"table4-1","history":{"Seat_1":["player0@example.org"],"Seat_2":["player1@example.org"],"Seat_3":["player2@example.org"],"Seat_4":["player3@example.org"]},"epoch":0.0,"paused_at":0.0,"confirmed":false,"reacted":false}}');
INSERT INTO "tables" VALUES('table5','werewolf@games.example.org','werewolf','table5@conference.example.org','player0@example.org',1798000000.0,'{"now":0,"options":{"werewolf":1,"seer":0,"warlock":0,"fool":0,"wolfsbane":0,"herbalist":0,"slayer":0,"priest":0,"granger":0},"deadlines":{},"closed":"","games_started":1,"games_completed":0,"bots_started":0,"invitations":0,"state":"active","settings":{"language":"en","show_table":true,"record_games":true,"timeout":180,"timeout_reaction":"suspend","kill_game":false},"players":[{"jid":"player0@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"seat1","ready":false,"held":null},{"jid":"player1@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"seat2","ready":false,"held":null},{"jid":"player2@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"seat3","ready":false,"held":null},{"jid":"player3@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"seat4","ready":false,"held":null},{"jid":"player4@example.org/home","is_bot":false,"present":true,"listening":true,"seat":"seat5","ready":false,"held":null}],"bots":{},"playing":{"id":"table5-1","history":{"seat1":["player0@example.org"],"seat2":["player1@example.org"],"seat3":["player2@example.org"],"seat4":["player3@example.org"],"seat5":["player4@example.org"]},"epoch":0.0,"paused_at":0.0,"confirmed":false,"reacted":false}}');
CREATE INDEX games_by_end ON games (ended) WHERE ended IS NOT NULL;
COMMIT;
PRAGMA user_version = 1;
