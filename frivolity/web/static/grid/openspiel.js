// The grid board, for a game whose moves are OpenSpiel's texts.

import { drawGridGame } from "../grid.js";
import { Geometry } from "./geometry.js";

/** @import { Table } from "../types.js" */
/** @import { GridBoard, Step, Surroundings } from "./types.js" */

/**
 * @param {Table} table
 * @param {Partial<GridBoard & Surroundings>} board
 * @param {(text: string, named: number[]) => Step[]} [stepsOf] A move's path, given the cells that
 *   its text names as the board's coordinates do
 */
export function drawSpielGrid(table, board, stepsOf = (_, named) => named) {
  const { cells, recent, turn, places, chain = [] } = table.view;
  const geometry = new Geometry(board);
  const byName = new Map(geometry.order.map((cell) => [geometry.name(cell), cell]));
  /** @param {string} text */
  const pathOf = (text) =>
    stepsOf(
      text,
      (text.match(/[a-z]\d+/g) ?? []).flatMap((name) => byName.get(name) ?? []),
    );
  const last = recent.length ? pathOf(recent.at(-1)[1]) : [];
  return drawGridGame(table, {
    cells,
    turn: turn[0],
    winner: places?.length > 1 && places[0][0],
    isDraw: places?.length === 1,
    last: last.filter((step) => typeof step === "number"),
    path: ([, text]) => pathOf(text),
    marks: (cell) => ({ chain: chain.includes(cell) }),
    ...board,
  });
}
