// Starts the page, and says which module draws which path.

import { showAccount } from "./account.js";
import { followAttention, showTable } from "./attention.js";
import { followAnnouncements } from "./club/announcement.js";
import { showChallenges } from "./club/challenges.js";
import { t } from "./i18n.js";
import { fetchedPage, followUpgrades, install } from "./installation.js";
import { followMembersLanguage } from "./language.js";
import { route } from "./router.js";
import { connect, on } from "./session.js";
import { followGamesElsewhere } from "./table/elsewhere.js";
import { tablePage } from "./table/page.js";
import { followTournamentGames } from "./tournament/summons.js";

const offline = document.getElementById("offline");
on("offline", ({ reason, failures, wasSilent }) => {
  if (!failures && !wasSilent) return; // After a close the first retry is quick, and most often enough.
  offline.textContent = t("{trouble} Trying again…", { trouble: reason || t("The connection is lost.") });
  offline.hidden = false;
});
on("connected", () => (offline.hidden = true));

followMembersLanguage();
showChallenges();
followAnnouncements();
followTournamentGames();
followGamesElsewhere();
followAttention();
showAccount(document.getElementById("account"));
route({
  table(main, context) {
    showTable(context.parts[0], context.signal);
    tablePage(main, context);
  },
  "": fetchedPage(() => import("./lobby.js"), "frontPage"),
  game: fetchedPage(() => import("./lobby.js"), "gamePage"),
  replay: fetchedPage(() => import("./replay.js"), "replayPage"),
  admin: fetchedPage(() => import("./admin/page.js"), "adminPage"),
  join: fetchedPage(() => import("./club/joining.js"), "joinPage"),
  reset: fetchedPage(() => import("./club/joining.js"), "resetPage"),
  settings: fetchedPage(() => import("./club/settings.js"), "settingsPage"),
  players: fetchedPage(() => import("./club/players.js"), "playersPage"),
  player: fetchedPage(() => import("./club/player.js"), "playerPage"),
  tournaments: fetchedPage(() => import("./tournament/lists.js"), "tournamentsPage"),
  tournament: fetchedPage(() => import("./tournament/page.js"), "tournamentPage"),
});
connect();
followUpgrades();
install();
