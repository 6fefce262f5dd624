// What most games for two show around the board. See docs/views.md.

import { h } from "./dom.js";
import { t } from "./i18n.js";

/** @import { Table } from "./types.js" */

/** @param {Table} table @param {string} seat */
export const nameOrYou = (table, seat) => (seat === table.seat ? t("You") : table.names[seat]);

/** Such as "Ada resigned". @param {Table} table @param {string} seat @param {string} reason */
export function forfeit(table, seat, reason) {
  const name = table.names[seat];
  /** @type {Record<string, string[]>} */
  const words = {
    resignation: [t("You resigned"), t("{name} resigned", { name })],
    flag_fall: [t("You ran out of time"), t("{name} ran out of time", { name })],
    absence: [t("You stayed away too long"), t("{name} stayed away too long", { name })],
  };
  return words[reason][seat === table.seat ? 0 : 1];
}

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
  const name = table.names[winner || turn];
  if (winner) return winner === table.seat ? t("You win!") : t("{name} wins.", { name });
  if (isDraw) return t("A draw.");
  if (table.over) return t("The game is over.");
  return table.moves.expected.length ? t("Your move.") : t("{name} to move.", { name });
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
