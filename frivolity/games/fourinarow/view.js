import { h } from "/static/dom.js";
import { classes, drawPlayers, drawStatus, turnOrResult } from "/static/duel.js";

/** @import { Table } from "/static/types.js" */
/** @typedef {{columns: string[][], turn: string, last: number[], line: number[][]}} View */

const ROWS = 6;

/** @param {Table<View>} table */
export function draw(table) {
  const { columns, turn, line } = table.view;
  const winner = line.length > 0 && columns[line[0][0]][line[0][1]];
  const isDraw = columns.every((discs) => discs.length === ROWS);
  const grid = columns.map((_, column) => drawColumn(table, column));
  return h(
    "div",
    { class: "fourinarow" },
    drawStatus(table, turnOrResult(table, { turn, winner, isDraw })),
    h("div", { class: classes({ grid: true, won: winner }), onkeydown: steer }, grid),
    drawPlayers(table, turn, (seat) =>
      h("span", { class: `disc ${seat}`, role: "img", "aria-label": seat }),
    ),
  );
}

/** @param {Table<View>} table @param {number} column */
function drawColumn({ view, moves, play }, column) {
  const discs = view.columns[column];
  const open = moves.expected.some(([, each]) => each === column);

  /** @param {number} row */
  function drawDisc(row) {
    if (row === discs.length && open) return h("span", { class: `disc next ${view.turn}` });
    if (!discs[row]) return null;
    const isHere = (/** @type {number[]} */ cell) => cell[0] === column && cell[1] === row;
    const marks = classes({ last: isHere(view.last), winning: view.line.some(isHere) });
    return h("span", {
      class: `disc ${discs[row]} ${marks}`,
      "data-motion": `${column}-${row}`,
      style: { "--fall": ROWS - row },
    });
  }

  const last = view.last[0] === column ? ", last move" : "";
  return h(
    "button",
    {
      "data-key": `column-${column}`,
      "aria-label": `Column ${column + 1}: ${discs.join(", ") || "empty"}${last}`,
      "aria-disabled": String(!open),
      onclick: () => open && play("drop", column),
    },
    Array.from({ length: ROWS }, (_, row) => h("span", { class: "hole" }, drawDisc(row))),
  );
}

/** @param {KeyboardEvent & {target: HTMLElement}} event */
function steer({ key, target }) {
  const next = { ArrowLeft: target.previousSibling, ArrowRight: target.nextSibling }[key];
  if (next instanceof HTMLElement) next.focus();
}
