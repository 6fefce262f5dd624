import { svg } from "/static/dom.js";
import { drawSpielGrid } from "/static/grid/openspiel.js";
import { wordsOf } from "/static/i18n.js";

const { t } = await wordsOf(import.meta.url);

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  const { cells, recent } = table.view;
  const side = table.options.board_size;
  const corners = [0, side - 1, side * side - 1, side * (side - 1)];
  return drawSpielGrid(table, {
    class: "hex-game",
    hex: "rhombus",
    side,
    ranks: Array.from({ length: side }, (_, row) => row + 1),
    ghost: table.seat,
    // A swap names no cell, and leaves one stone.
    ...(recent.at(-1)?.[1] === "swap" && { last: [cells.indexOf("white")] }),
    button: ([, text]) => text === "swap" && t("Swap"),
    backdrop: (centre) => drawSides(corners.map(centre)),
  });
}

/** Four triangles that meet in the middle, of which the rims show. @param {number[][]} corners */
function drawSides(corners) {
  const outwards = [
    [-1.3, -0.75],
    [0.45, -0.75],
    [1.3, 0.75],
    [-0.45, 0.75],
  ];
  const points = corners.map(([x, y], index) => [x + outwards[index][0], y + outwards[index][1]]);
  const middle = corners[2].map((far, axis) => (far + corners[0][axis]) / 2);
  return points.map((point, index) =>
    svg("path", {
      class: `line ${index % 2 ? "white" : "black"}`,
      d: `M${middle} ${point} ${points[(index + 1) % 4]}z`,
    }),
  );
}
