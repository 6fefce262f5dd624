import { h } from "/static/dom.js";
import { classes, drawStatus } from "/static/duel.js";
import { wordsOf } from "/static/i18n.js";
import { drawRecent, movesOf, scoreOf, statusOf } from "/static/openspiel.js";
import { cellsOf, drawCells, drawPoints, pointsOf } from "./board.js";
import { drawPicker } from "./picker.js";

const { t } = await wordsOf(import.meta.url);

/** @import { Table } from "/static/types.js" */
/** @typedef {import("/static/openspiel.js").Common & {text: string, point?: string}} Text */
/** @typedef {Text & {grid?: import("./board.js").Grid}} View */

/** A longer line is prose, and wraps. */
const WIDEST = 76;
const NARROWEST = 20;

/** @param {Table<View>} table */
export function draw(table) {
  const { text, chosen, grid, point } = table.view;
  const isOnBoard = (/** @type {string} */ move) =>
    (grid ? cellsOf(grid, move) : point ? pointsOf(move) : []).length > 0;
  const others = movesOf(table).filter((move) => !isOnBoard(move));
  return h(
    "div",
    { class: "openspiel" },
    drawStatus(table, statusOf(table)),
    grid && drawCells(table, grid),
    text.trim() && drawText(table),
    chosen && h("p", {}, t("You chose {move}.", { move: h("bdi", {}, chosen) })),
    drawPicker(table, others),
    h(
      "ul",
      { class: "seats" },
      table.seats.map((seat, number) => drawSeat(table, seat, number)),
    ),
    drawRecent(table),
  );
}

/** @param {Table<View>} table */
function drawText(table) {
  const { text, point } = table.view;
  const lines = text
    .replace(/^\n+/, "")
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd());
  const widths = lines.map((line) => line.length).filter((width) => width <= WIDEST);
  const style = { "--columns": Math.max(NARROWEST, ...widths) };
  const shown = point ? drawPoints(table, lines.join("\n"), point) : lines.join("\n");
  return h("pre", { style, dir: "ltr", lang: "en" }, shown);
}

/** OpenSpiel's texts number the players from 0.
 * @param {Table<View>} table @param {string} seat @param {number} number */
function drawSeat(table, seat, number) {
  const isToMove = !table.over && table.view.turn.includes(seat);
  return h(
    "li",
    { class: classes({ "to-move": isToMove }) },
    t("Player {number}: {name}", { number, name: h("bdi", {}, table.names[seat]) }),
    " ",
    h("b", {}, scoreOf(table, seat)),
  );
}
