// A whole column is one tall cell, since that is what a player chooses.

import { h } from "/static/dom.js";
import { classes } from "/static/duel.js";
import { drawGridGame } from "/static/grid.js";
import { formatList, wordsOf } from "/static/i18n.js";

/** @typedef {{columns: string[][], turn: string, last: number[], line: number[][]}} View */

const { t } = await wordsOf(import.meta.url);
const ROWS = 6;
/** @type {Record<string, string>} */
const COLOURS = { red: t("red"), yellow: t("yellow") };

/** @param {import("/static/types.js").Table<View>} table */
export function draw(table) {
  const { columns, turn, last, line } = table.view;
  const winner = line.length > 0 && columns[line[0][0]][line[0][1]];
  /** @param {number} column */
  function label(column) {
    const discs =
      formatList(
        columns[column].map((seat) => COLOURS[seat]),
        "unit",
      ) || t("empty");
    const words = t("Column {number}: {discs}", { number: column + 1, discs });
    return last[0] === column ? `${words}, ${t("last move")}` : words;
  }
  return drawGridGame(table, {
    ...{ turn, winner, isDraw: columns.flat().length === ROWS * columns.length },
    ...{ columns: columns.length, rows: 1, aspect: ROWS, coordinates: false, label },
    class: classes({ fourinarow: true, won: winner }),
    cells: Object.keys(columns),
    piece: (column) => ({ label: "", picture: drawColumn(table.view, Number(column)) }),
    badge: (seat) => h("span", { class: `disc ${seat}`, role: "img", "aria-label": COLOURS[seat] }),
  });
}

/** @param {View} view @param {number} column */
function drawColumn({ columns, turn, last, line }, column) {
  const discs = columns[column].map((seat, row) => {
    const isHere = (/** @type {number[]} */ cell) => cell[0] === column && cell[1] === row;
    return h("span", {
      class: `disc ${seat} ${classes({ last: isHere(last), winning: line.some(isHere) })}`,
      "data-motion": `disc-${column}-${row}`,
      style: { "--fall": ROWS - row },
    });
  });
  discs.push(h("span", { class: `disc next ${turn}` }));
  const holes = Array.from({ length: ROWS }, (_, row) => h("span", { class: "hole" }, discs[row]));
  return h("span", { class: "column" }, holes);
}
