import { drawSpielGrid } from "/static/grid/openspiel.js";

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  const { size } = table.options;
  return drawSpielGrid(table, { columns: size, look: "lines", ghost: table.seat }, (text) => {
    const [row, column] = text.split(",").map(Number);
    return [row * size + column];
  });
}
