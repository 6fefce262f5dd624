// Taking a player to their tournament game, from whichever page they are on.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { go, pathOf } from "../router.js";
import { on } from "../session.js";
import { toast } from "../toast.js";

/** Each table takes this tab there once, so that the player can leave it again. */
const visited = new Set();

/** @param {string} table */
export function goToGame(table) {
  const path = pathOf("table", table);
  if (visited.has(table) || document.querySelector(".projector")) return;
  visited.add(table);
  if (location.pathname !== path) go(path);
}

export function followTournamentGames() {
  /** @param {{name: string, table: string, is_slow: boolean}} game */
  const begin = ({ name, table, is_slow: isSlow }) => {
    const link = h("a", { class: "button primary", href: pathOf("table", table) }, t("Play"));
    if (isSlow) toast(t("You have a new game in {tournament}.", { tournament: name }), link);
    else goToGame(table);
  };
  on("tournament_game", begin);
}
