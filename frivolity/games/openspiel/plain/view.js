import { h } from "/static/dom.js";
import { classes, drawStatus } from "/static/duel.js";
import { wordsOf } from "/static/i18n.js";
import { drawRecent, movesOf, scoreOf, statusOf } from "/static/openspiel.js";
import { drawPicker } from "./picker.js";

const { t } = await wordsOf(import.meta.url);

/** @import { Table } from "/static/types.js" */
/** @typedef {import("/static/openspiel.js").Common & {text: string}} View */

/** A longer line is prose, and wraps. */
const WIDEST = 76;

/** @param {Table<View>} table */
export function draw(table) {
  const { text, chosen } = table.view;
  return h(
    "div",
    { class: "openspiel" },
    drawStatus(table, statusOf(table)),
    text.trim() && drawText(text),
    chosen && h("p", {}, t("You chose {move}.", { move: h("bdi", {}, chosen) })),
    drawPicker(table, movesOf(table)),
    h(
      "ul",
      { class: "seats" },
      table.seats.map((seat, number) => drawSeat(table, seat, number)),
    ),
    drawRecent(table),
  );
}

/** @param {string} text */
function drawText(text) {
  const lines = text
    .replace(/^\n+/, "")
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd());
  const widths = lines.map((line) => line.length).filter((width) => width <= WIDEST);
  const style = { "--columns": Math.max(1, ...widths) };
  return h("pre", { style, dir: "ltr", lang: "en" }, lines.join("\n"));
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
