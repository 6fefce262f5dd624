// A board of squares, crossings or hexagons, for any game. See docs/views.md.

import { h } from "./dom.js";
import { drawPlayers, drawStatus, turnOrResult } from "./duel.js";
import { Drawing, stone } from "./grid/drawing.js";

/** @import { Table } from "./types.js" */
/** @import { GridBoard, Surroundings } from "./grid/types.js" */

export { stone };

/** The board alone. @param {Table<any, any>} table @param {GridBoard} board */
export const drawGrid = (table, board) => new Drawing(table, board).draw();

/** A whole view: the status, the board, the players, and buttons for moves that are not on it.
 * @param {Table<any, any>} table @param {GridBoard & Surroundings} game */
export function drawGridGame(table, game) {
  const drawing = new Drawing(table, game);
  const { width, height } = drawing.geometry;
  const ratio = width / (height + (game.reserves ? 2.2 : 0));

  /** @param {string} seat */
  function drawBadge(seat) {
    const { label, picture } = drawing.piece(seat);
    return h("span", { role: "img", "aria-label": label }, picture);
  }

  const buttons = [...table.moves.expected, ...table.moves.optional].map((move) => {
    const label = game.button?.(move);
    const onclick = () => table.play(...move);
    return label && h("button", { "data-key": move.join("-"), onclick }, label);
  });
  return h(
    "div",
    {
      class: `grid-game ${ratio > 2 ? "wide" : "upright"} ${game.class ?? ""}`,
      style: { "--ratio": ratio, "--columns": width },
    },
    drawStatus(table, game.status || turnOrResult(table, game)),
    drawing.draw(),
    drawPlayers(table, game.turn, game.badge ?? drawBadge),
    (game.button || game.extra) && h("div", { class: "extra" }, buttons, game.extra),
  );
}
