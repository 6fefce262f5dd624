// What every OpenSpiel game's view has in common. See docs/openspiel.md.

import { h } from "./dom.js";
import { formatList, formatNumber, t } from "./i18n.js";

/** @import { Table } from "./types.js" */
/**
 * @typedef {object} Common The keys that the adapter gives every view
 * @property {string[]} turn The seats that are waited for
 * @property {[string, string][]} recent The latest moves that the viewer saw, each after its seat
 * @property {string} [chosen] The viewer's move in a simultaneous turn
 * @property {string[][]} [places] At the end, best first
 * @property {Record<string, number>} [scores] At the end, OpenSpiel's returns
 */

/** Whose turn it is, or how the game ended. @param {Table<Common>} table */
export function statusOf({ view, seat, names, moves, over }) {
  const named = (/** @type {string[]} */ seats) => formatList(seats.map((each) => names[each]));
  if (view.places?.length === 1) return t("The game is over, and everyone is level.");
  if (view.places) {
    const [first] = view.places;
    if (seat && first.includes(seat)) return t("You win!");
    if (first.length === 1) return t("{name} wins.", { name: named(first) });
    return t("{names} win.", { names: named(first) });
  }
  if (over) return t("The game is over.");
  if (moves.expected.length) return t("Your move.");
  if (view.turn.length === 1) return t("{name} to move.", { name: named(view.turn) });
  return t("Waiting for {names}.", { names: named(view.turn) });
}

/** The text of each move that the viewer can make. @param {Table} table @returns {string[]} */
export const movesOf = (table) => table.moves.expected.map(([, text]) => String(text));

/** The latest moves, newest first. @param {Table<Common>} table */
export function drawRecent({ view, names }) {
  const drawMove = (/** @type {[string, string]} */ [seat, text]) =>
    h("li", {}, h("bdi", { class: "muted" }, names[seat]), " ", h("bdi", {}, text));
  return (
    view.recent.length > 0 &&
    h(
      "ul",
      { class: "recent", "aria-label": t("Latest moves") },
      view.recent.map(drawMove).reverse(),
    )
  );
}

/** A seat's score, once there is one. @param {Table<Common>} table @param {string} seat */
export function scoreOf({ view }, seat) {
  return view.scores ? formatNumber(view.scores[seat]) : "";
}
