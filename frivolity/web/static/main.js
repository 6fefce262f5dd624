// Starts the page, and says which module draws which path.

import { showAccount } from "./account.js";
import { adminPage } from "./admin.js";
import { h } from "./dom.js";
import { frontPage, gamePage } from "./lobby.js";
import { replayPage } from "./replay.js";
import { route } from "./router.js";
import { connect, on } from "./session.js";
import { tablePage } from "./table/page.js";
import { toast } from "./toast.js";

const offline = document.getElementById("offline");
on("offline", ({ reason, failures }) => {
  if (!failures) return; // The first retry is quick, and most often enough.
  offline.textContent = `${reason || "The connection is lost."} Trying again…`;
  offline.hidden = false;
});
on("connected", () => (offline.hidden = true));

on("invitation", ({ table, game, from, message }) => {
  const link = h("a", { class: "button primary", href: `/table/${table}`, "data-intent": "sit" }, "Join");
  toast(`${from} invites you to ${game}${message ? `: ${message}` : "."}`, link);
});

showAccount(document.getElementById("account"));
route({ "": frontPage, game: gamePage, table: tablePage, replay: replayPage, admin: adminPage });
connect();
