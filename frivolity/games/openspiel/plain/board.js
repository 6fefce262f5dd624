// The boards that can be pressed: a grid, or a diagram in text whose points are numbered.

import { h } from "/static/dom.js";
import { drawGrid, stone } from "/static/grid.js";
import { wordsOf } from "/static/i18n.js";
import { movesOf } from "/static/openspiel.js";
import { drawButton, remember } from "/static/tabletop.js";

const { t } = await wordsOf(import.meta.url);

/** @import { Table } from "/static/types.js" */
/** @import { Common } from "/static/openspiel.js" */
/**
 * @typedef {object} Grid
 * @property {string[]} cells
 * @property {string[]} files
 * @property {string[]} ranks
 * @property {"plain" | "checks" | "lines" | "hex"} look
 * @property {boolean} flipped
 */

/** The cells that a move's text names, such as `e2e4` or `(0,1)`.
 * @param {Grid} grid @param {string} move */
export function cellsOf({ files, ranks }, move) {
  const name = /\d/.test(files[0]) ? /(?<rank>\d+), ?(?<file>\d+)/g : /(?<file>[a-z])(?<rank>\d+)/g;
  const places = [...move.matchAll(name)].map(({ groups = {} }) => groups);
  return places
    .filter(({ file, rank }) => files.includes(file) && ranks.includes(rank))
    .map(({ file, rank }) => ranks.indexOf(rank) * files.length + files.indexOf(file));
}

/** Of moves with the same cells, the player then picks one by its text.
 * @param {Table<Common>} table @param {Grid} grid */
export function drawCells(table, grid) {
  const { cells, files, ranks, look, flipped } = grid;
  const paths = movesOf(table).map((move) => String(cellsOf(grid, move)));
  const path = (/** @type {any[]} */ [, move]) => {
    const named = cellsOf(grid, move);
    const isShared = paths.indexOf(String(named)) !== paths.lastIndexOf(String(named));
    return named.length ? [...named, ...(isShared ? [move] : [])] : null;
  };
  const shape =
    look === "hex"
      ? { hex: /** @type {const} */ ("rhombus"), side: files.length }
      : { columns: files.length, rows: ranks.length, look };
  const last = cellsOf(grid, table.view.recent.at(-1)?.[1] ?? "");
  return drawGrid(table, { ...shape, cells, files, ranks, flipped, last, path, piece });
}

/** @param {string} content */
function piece(content) {
  if (content === "black" || content === "white") return stone(content);
  const style = { "--length": Math.min(content.length, 8) };
  const text = content.replace("♟", "♟\ufe0e");
  return { label: content, picture: h("span", { class: "sign" }, h("span", { style }, text)) };
}

/** @param {string} move */
export const pointsOf = (move) => (move.match(/\d+/g) ?? []).map(Number);

/** A move is made by pressing the points that it names, in order.
 * @param {Table<unknown, {point?: number}>} table @param {string} text @param {string} pattern */
export function drawPoints(table, text, pattern) {
  const moves = movesOf(table);
  const begun = moves.filter((move) => pointsOf(move)[0] === table.ui.point);
  const drawPoint = (/** @type {string} */ mark, /** @type {number} */ point) => {
    const move =
      begun.find((each) => pointsOf(each)[1] === point) ??
      moves.find((each) => String(pointsOf(each)) === String(point));
    const press = () => {
      remember(table, { point: move || point === table.ui.point ? undefined : point });
      if (move) table.play("play", move);
    };
    const isOpen = Boolean(move) || moves.some((each) => pointsOf(each)[0] === point);
    if (!isOpen) return mark;
    return drawButton(`point-${point}`, mark, press, {
      class: move || !begun.length ? "open" : "",
      "aria-label": t("Point {point}", { point }),
      "aria-pressed": String(point === table.ui.point),
    });
  };
  const parts = text.split(new RegExp(`(${pattern})`));
  return parts.map((part, place) => (place % 2 ? drawPoint(part, (place - 1) / 2) : part));
}
