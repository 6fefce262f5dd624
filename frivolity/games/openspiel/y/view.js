import { drawSpielGrid } from "/static/grid/openspiel.js";

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  const side = table.options.board_size;
  const ranks = Array.from({ length: side }, (_, row) => row + 1);
  return drawSpielGrid(table, { hex: "triangle", side, ranks, ghost: table.seat });
}
