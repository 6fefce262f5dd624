// Starts the page, and says which module draws which path.

import { showAccount } from "./account.js";
import { adminPage } from "./admin/page.js";
import { followAnnouncements } from "./club/announcement.js";
import { showChallenges } from "./club/challenges.js";
import { joinPage, resetPage } from "./club/joining.js";
import { playerPage } from "./club/player.js";
import { playersPage } from "./club/players.js";
import { settingsPage } from "./club/settings.js";
import { frontPage, gamePage } from "./lobby.js";
import { replayPage } from "./replay.js";
import { route } from "./router.js";
import { connect, on } from "./session.js";
import { followGamesElsewhere } from "./table/elsewhere.js";
import { tablePage } from "./table/page.js";
import { tournamentsPage } from "./tournament/lists.js";
import { tournamentPage } from "./tournament/page.js";
import { followTournamentGames } from "./tournament/summons.js";

const offline = document.getElementById("offline");
on("offline", ({ reason, failures, wasSilent }) => {
  if (!failures && !wasSilent) return; // After a close the first retry is quick, and most often enough.
  offline.textContent = `${reason || "The connection is lost."} Trying again…`;
  offline.hidden = false;
});
on("connected", () => (offline.hidden = true));

showChallenges();
followAnnouncements();
followTournamentGames();
followGamesElsewhere();
showAccount(document.getElementById("account"));
route({
  "": frontPage, game: gamePage, table: tablePage, replay: replayPage, admin: adminPage,
  join: joinPage, reset: resetPage, settings: settingsPage, players: playersPage, player: playerPage,
  tournaments: tournamentsPage, tournament: tournamentPage,
});
connect();
