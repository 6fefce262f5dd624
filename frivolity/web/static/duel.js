// What most games for two show around the board. See docs/views.md.

import { h } from "./dom.js";

/** @import { Table } from "./types.js" */

/** @type {Record<string, string>} */
const FORFEITS = {
  resignation: "resigned",
  flag_fall: "ran out of time",
  absence: "stayed away too long",
};

/** @param {Table} table @param {string} seat */
export const nameOrYou = (table, seat) => (seat === table.seat ? "You" : table.names[seat]);

/** Such as "Ada resigned". @param {Table} table @param {string} seat @param {string} reason */
export const forfeit = (table, seat, reason) => `${nameOrYou(table, seat)} ${FORFEITS[reason]}`;

/** @param {Table} table @param {string | (string | Node)[]} words */
export function drawStatus(table, words) {
  const isYours = table.moves.expected.length > 0;
  return h("p", { class: isYours ? "status yours" : "status", role: "status" }, words);
}

/**
 * Whose move it is, or how the game ended.
 * @param {Table} table
 * @param {{turn: string, winner?: string | false, isDraw?: boolean}} position
 */
export function turnOrResult(table, { turn, winner, isDraw }) {
  if (winner) return winner === table.seat ? "You win!" : `${table.names[winner]} wins.`;
  if (isDraw) return "A draw.";
  if (table.over) return "The game is over.";
  return table.moves.expected.length ? "Your move." : `${table.names[turn]} to move.`;
}

/**
 * The players' names, each after its mark, with the one to move in bold.
 * @param {Table} table @param {string} turn @param {(seat: string) => Element} drawMark
 */
export function drawPlayers(table, turn, drawMark) {
  const drawPlayer = (/** @type {string} */ seat) =>
    h(
      "span",
      { class: !table.over && seat === turn && "to-move" },
      drawMark(seat),
      h("bdi", {}, table.names[seat]),
    );
  return h("div", { class: "duel-players" }, table.seats.map(drawPlayer));
}

/** A `class` attribute, from whether each class applies. @param {Record<string, unknown>} flags */
export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
