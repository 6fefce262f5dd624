import { h, svg } from "/static/dom.js";
import { classes, drawPlayers, drawStatus, turnOrResult } from "/static/duel.js";

/** @import { Table } from "/static/types.js" */
/** @typedef {{cells: string[], turn: string, last: number[], line: number[]}} View */

const PLACES = [
  ...["top left", "top", "top right"],
  ...["left", "centre", "right"],
  ...["bottom left", "bottom", "bottom right"],
];

/** @param {Table<View>} table */
export function draw(table) {
  const { cells, turn, line } = table.view;
  const position = { turn, winner: cells[line[0]], isDraw: cells.every(Boolean) };
  const grid = cells.map((_, cell) => drawCell(table, cell));
  return h(
    "div",
    { class: "tictactoe" },
    drawStatus(table, turnOrResult(table, position)),
    h("div", { class: "ttt-cells" }, grid),
    drawPlayers(table, turn, drawMark),
  );
}

/** @param {Table<View>} table @param {number} cell */
function drawCell({ view, moves, play }, cell) {
  const owner = view.cells[cell];
  const open = moves.expected.some(([, each]) => each === cell);
  return h(
    "button",
    {
      class: classes({ open, last: view.last.includes(cell), winning: view.line.includes(cell) }),
      "data-key": `cell-${cell}`,
      "data-motion": `${owner}-${cell}`,
      "aria-label": `${PLACES[cell]}: ${owner.toUpperCase() || "empty"}`,
      "aria-disabled": String(!open),
      onclick: () => open && play("mark", cell),
    },
    (owner || open) && drawMark(owner || view.turn),
  );
}

/** @param {string} seat */
function drawMark(seat) {
  const shape =
    seat === "x"
      ? svg("path", { d: "M2 2l6 6M8 2l-6 6" })
      : svg("circle", { cx: 5, cy: 5, r: 3.3 });
  return svg("svg", { viewBox: "0 0 10 10", class: `mark-${seat}`, "aria-hidden": "true" }, shape);
}
