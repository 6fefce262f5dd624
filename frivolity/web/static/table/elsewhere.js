// A live game goes on while its player is on another page: saying so, and warning before they go.

import { h } from "../dom.js";
import { gameText, t } from "../i18n.js";
import { pathOf } from "../router.js";
import { ask, on } from "../session.js";
import { swap } from "../swap.js";
import { toast } from "../toast.js";

/** @import { Table } from "./model.js" */
/** @typedef {{table: string, is_playing: boolean, game: string, is_due: boolean}} Elsewhere */

/** By table. @type {Map<string, Elsewhere>} */
const games = new Map();

export function followGamesElsewhere() {
  const bar = h("div", { id: "elsewhere", role: "status", hidden: true });
  document.getElementById("main")?.before(bar);
  const draw = () => {
    bar.hidden = !games.size;
    swap(bar, [...games.values()].map(row));
  };
  on("elsewhere", (/** @type {Elsewhere} */ it) => {
    if (it.is_playing) games.set(it.table, it);
    else games.delete(it.table);
    draw();
  });
  on("connected", () => {
    for (const table of games.keys()) returnToRoom(table);
    games.clear();
    draw();
  });
  addEventListener("beforeunload", (event) => games.size && event.preventDefault());
}

/** To be on any page is to be there, for one who has come back to the site. @param {string} table */
export const returnToRoom = (table) => ask("table", { table }).catch(console.warn);

/** @param {Elsewhere} it */
function row({ table, game, is_due: isDue }) {
  const words = isDue
    ? t("It is your move in {game}, and your clock is running.", { game: gameText(game) })
    : t("Your game of {game} goes on.", { game: gameText(game) });
  return h("p", {}, words, " ", h("a", { href: pathOf("table", table) }, t("Back to the game")));
}

/** Leaving the site is absence in a live game, and so is leaving a table that has no clock.
 * @param {AbortSignal} signal @param {Table} table */
export function warnOfAbsence(signal, table) {
  const isAtStake = () => table.isPlaying && table.isInPlay && !table.isSlow;
  const warn = (/** @type {Event} */ event) =>
    isAtStake() && table.terms.bank && event.preventDefault();
  addEventListener("beforeunload", warn, { signal });
  signal.addEventListener("abort", () => {
    if (!isAtStake() || table.terms.bank) return;
    toast(t("This game has no clock, so you count as absent until you return to its table."));
  });
}
