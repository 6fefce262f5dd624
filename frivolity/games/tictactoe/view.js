import { svg } from "/static/dom.js";
import { drawGridGame } from "/static/grid.js";
import { wordsOf } from "/static/i18n.js";

const { t } = await wordsOf(import.meta.url);

const PLACES = [
  ...[t("top left"), t("top"), t("top right")],
  ...[t("left"), t("centre"), t("right")],
  ...[t("bottom left"), t("bottom"), t("bottom right")],
];

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  const { cells, turn, last, line } = table.view;
  return drawGridGame(table, {
    ...{ cells, turn, last, winner: cells[line[0]], isDraw: cells.every(Boolean) },
    class: "tictactoe",
    columns: 3,
    coordinates: false,
    piece,
    ghost: table.seat,
    marks: (cell) => ({ winning: line.includes(cell) }),
    label: (cell) => `${PLACES[cell]}: ${cells[cell].toUpperCase() || t("empty")}`,
  });
}

/** @param {string} seat */
function piece(seat) {
  const d = seat === "x" ? "M4 4l6 6M10 4l-6 6" : "M7 3.7a3.3 3.3 0 1 0 0.01 0z";
  const picture = svg("svg", { viewBox: "0 0 14 14", class: `mark-${seat}` }, svg("path", { d }));
  return { label: seat.toUpperCase(), picture };
}
