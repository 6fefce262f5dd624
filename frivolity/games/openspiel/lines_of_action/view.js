import { drawSpielGrid } from "/static/grid/openspiel.js";

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  return drawSpielGrid(table, { columns: 8, look: "checks" });
}
