import { drawSpielGrid } from "/static/grid/openspiel.js";

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  const { columns, rows } = table.options;
  return drawSpielGrid(table, { columns, rows, look: "checks" });
}
