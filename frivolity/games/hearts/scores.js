// The last trick, and the score sheet.

/** @import { Hearts } from "./types.js" */

import { h } from "/static/dom.js";
import { nameOrYou } from "/static/duel.js";
import { drawCard } from "./cards.js";

/** @param {number} points */
export const signed = (points) => (points < 0 ? `${points}` : `+${points}`);

/** @param {Hearts} table @param {boolean} isCleared Whether its cards have left the felt */
export function drawLastTrick(table, isCleared) {
  if (!table.view.last_trick) return null;
  const { deal, plays, winner, points } = table.view.last_trick;
  const cards = plays.map(([seat, card]) =>
    h(
      "li",
      { class: seat === winner && "best", "data-motion": isCleared && `${deal}-${card}` },
      drawCard(card),
      h("bdi", {}, nameOrYou(table, seat)),
    ),
  );
  const caption = `Last trick: ${nameOrYou(table, winner)} took ${points} point${points === 1 ? "" : "s"}`;
  return h("figure", { class: "previous" }, h("figcaption", {}, caption), h("ol", {}, cards));
}

/** @param {Hearts} table */
export function drawScores(table) {
  const { seats, options, view } = table;
  /** @param {string} title @param {Record<string, number>} points */
  const row = (title, points, moon = "") =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, title),
      seats.map((seat) =>
        h("td", {}, seat === moon && [h("span", { class: "moon" }, "moon"), " "], points[seat]),
      ),
    );
  return h(
    "table",
    { class: "scores" },
    h("caption", {}, `Lowest wins, once someone has ${options.game_end_score}`),
    h(
      "tr",
      {},
      h("td"),
      seats.map((seat) => h("th", { scope: "col" }, nameOrYou(table, seat))),
    ),
    view.recent_deals.map(({ deal, points, moon }) => row(`Deal ${deal}`, points, moon)),
    row("Total", view.totals),
  );
}
