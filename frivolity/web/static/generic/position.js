// A game's `view`, laid out by the shapes of its values. docs/views.md lists the shapes.

import { h } from "../dom.js";
import { button } from "../parts.js";
import { label } from "../sentences.js";
import { moveText, spell } from "./text.js";

/** @import { Call, Declaration, Table } from "../types.js" */

const BOARD = /board|grid|cells|squares/;
const HAND = /hand|cards/;
const BLANKS = ["", " ", "."];

const isScalar = (/** @type {unknown} */ value) => typeof value !== "object";
const isRecord = (/** @type {unknown} */ value) => !isScalar(value) && !Array.isArray(value);

/** `offered` are those of the moves that can be made by clicking a cell or a card.
 * @param {Table} table @param {Declaration} game @param {Call[]} moves */
export function drawPosition(table, game, moves) {
  /** @type {Set<Call>} */
  const offered = new Set();
  const hasView = Object.keys(table.view ?? {}).length > 0;
  return { element: hasView && drawEntries(table.view), offered };

  /** @param {Record<string, any>} record */
  function drawEntries(record) {
    const draw = (/** @type {[string, any]} */ [key, value]) =>
      h(
        "div",
        { class: isScalar(value) ? "fact" : "part" },
        h("dt", {}, heading(key)),
        h("dd", {}, drawValue(value, key)),
      );
    return h("dl", { class: "position" }, Object.entries(record).map(draw));
  }

  /** @param {any} value @param {string} key @returns {Node | string} */
  function drawValue(value, key) {
    if (isScalar(value)) return value === "" ? "–" : spell(value, table.names);
    const members = Object.values(value);
    if (!members.length) return "–";
    if (members.every(isRecord)) return drawRecords(value);
    if (!Array.isArray(value)) return drawEntries(value);
    const rows = rowsOf(value, BOARD.test(key));
    if (rows) return drawGrid(rows, BOARD.test(key));
    const item = (/** @type {any} */ each) => {
      const move = HAND.test(key) && moveWith((args) => args.length === 1 && args[0] === each);
      const shown = move ? offer(String(each), move) : drawValue(each, "");
      return h("li", { class: move && "playable" }, shown);
    };
    return h("ul", { class: "items" }, value.map(item));
  }

  /** @param {Record<string, any>} records A list of them, or a dict */
  function drawRecords(records) {
    const columns = [...new Set(Object.values(records).flatMap(Object.keys))];
    const isKeyed = !Array.isArray(records);
    const titles = columns.map((key) => h("th", { scope: "col" }, heading(key)));
    const rows = Object.entries(records).map(([name, record]) =>
      h(
        "tr",
        {},
        isKeyed && h("th", { scope: "row" }, heading(name)),
        columns.map((key) => h("td", {}, drawValue(record[key] ?? "", key))),
      ),
    );
    return h("table", { class: "grid" }, h("tr", {}, isKeyed && h("td", {}), titles), rows);
  }

  /** @param {any[][]} rows @param {boolean} isBoard */
  function drawGrid(rows, isBoard) {
    const width = rows[0].length;
    const cell = (/** @type {any} */ value, /** @type {number} */ y, /** @type {number} */ x) => {
      /** @type {Record<string, number>} */
      const place = { row: y, y, column: x, col: x, x, cell: y * width + x, square: y * width + x };
      const move =
        isBoard &&
        moveWith((args, names) => args.every((arg, index) => arg === place[names[index]]));
      const seat = table.seats.indexOf(value);
      // In a cell a seat is a coloured piece, with as much of its name as tells it apart.
      const text = seat < 0 ? spell(value) : initials(value, table.seats);
      const shown = BLANKS.includes(value) ? "" : text;
      const style = { "--hue": seat >= 0 && (265 + seat * 137) % 360 };
      const attributes = { class: seat >= 0 && "piece", title: seat >= 0 && value, style };
      return h("td", attributes, move ? offer(shown, move, `${y} ${x}`) : shown);
    };
    const cells = rows.map((row, y) => row.map((value, x) => cell(value, y, x)));
    const lines = cells.map((row) => h("tr", {}, row));
    return h("table", { class: "cells", style: { "--columns": width } }, lines);
  }

  /** The only move with such arguments, if there is just one.
   * @param {(args: any[], names: string[]) => boolean} fits */
  function moveWith(fits) {
    const namesIn = (/** @type {string} */ move) => game.moves[move]?.map((p) => p.name) ?? [];
    const found = moves.filter(([name, ...args]) => args.length && fits(args, namesIn(name)));
    return found.length === 1 && found[0];
  }

  /** @param {string} text @param {Call} move */
  function offer(text, move, key = moveText(move)) {
    offered.add(move);
    const attributes = { "aria-label": moveText(move), "data-key": key };
    return button(text, () => table.play(...move), attributes);
  }

  /** @param {string} key */
  function heading(key) {
    return table.seats.includes(key) ? spell(key, table.names) : label(key);
  }
}

/** A list as the rows of a grid, if it is one.
 * @param {any[]} list @param {boolean} isBoard @returns {any[][] | null} */
function rowsOf(list, isBoard) {
  const width = list[0].length;
  const isRow = (/** @type {any} */ row) =>
    row.length === width &&
    (Array.isArray(row) ? row.every(isScalar) : isBoard && typeof row === "string");
  if (list.length > 1 && width > 2 && list.every(isRow)) return list.map((row) => [...row]);
  const side = Math.sqrt(list.length);
  if (!(isBoard && side > 2 && Number.isInteger(side) && list.every(isScalar))) return null;
  return Array.from({ length: side }, (_, y) => list.slice(y * side, (y + 1) * side));
}

/** @param {string} seat @param {string[]} seats */
function initials(seat, seats) {
  const isUnique = seats.every((other) => other === seat || other[0] !== seat[0]);
  return isUnique ? [...seat][0].toUpperCase() : String(seats.indexOf(seat) + 1);
}
