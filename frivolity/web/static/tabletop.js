// What views of many kinds share: a frame, buttons, dice, a log and a score sheet. See docs/views.md.

/** @import { Table } from "./types.js" */

import { h, svg } from "./dom.js";
import { drawStatus } from "./duel.js";
import { t } from "./i18n.js";

/** For each face of a die, the cells of a three-by-three grid that have a pip. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * A view's root, within which tabletop.css applies.
 * @param {Table} table @param {string} name Its class
 * @param {string | (string | Node)[]} status @param {unknown[]} children
 */
export const drawTabletop = (table, name, status, ...children) =>
  h("div", { class: `tabletop ${name}` }, drawStatus(table, status), children);

/** The arguments of each move of this name that the game waits for.
 * @param {Table} table @param {string} name */
export const offered = ({ moves }, name) =>
  moves.expected.filter(([each]) => each === name).map(([, ...args]) => args);

/** Note something in `ui`, and draw again.
 * @template Ui @param {Table<any, Ui>} table @param {Partial<Ui>} changes */
export function remember(table, changes) {
  Object.assign(table.ui, changes);
  table.redraw();
}

/**
 * Without an action it cannot be pressed, but keeps its place and the focus.
 * @param {string} key @param {unknown} content
 * @param {(() => unknown) | false | undefined} action @param {object} [attributes]
 */
export function drawButton(key, content, action, attributes) {
  const state = { "data-key": key, "aria-disabled": String(!action), onclick: action };
  return h("button", { ...state, ...attributes }, content);
}

/** Something that a screen reader takes as one picture.
 * @param {string} name Its class @param {string} label @param {unknown} content
 * @param {string | false} [motion] */
export const drawPicture = (name, label, content, motion) =>
  h("span", { class: name, role: "img", "aria-label": label, "data-motion": motion }, content);

/** A decoration of one path. @param {string} name Its class
 * @param {string} viewBox @param {string} d */
export const drawShape = (name, viewBox, d) =>
  svg("svg", { class: name, viewBox, "aria-hidden": "true" }, svg("path", { d }));

/** @param {number} face Or 0, for a die that cannot be seen @param {string} [look] A class */
export function drawDie(face, look = "") {
  const pip = (/** @type {number} */ cell) =>
    svg("circle", { cx: 8 + (cell % 3) * 7, cy: 8 + Math.floor(cell / 3) * 7, r: 2.7 });
  return svg(
    "svg",
    { class: `die ${face ? look : "unseen"}`, viewBox: "0 0 30 30", "aria-hidden": "true" },
    svg("rect", { x: 0.5, y: 0.5, width: 29, height: 29, rx: 6 }),
    PIPS[face].map(pip),
  );
}

/** A player or a role: its badge, then its title over a note, then anything else.
 * @param {string} name Its class @param {unknown} badge @param {string} title
 * @param {unknown} note @param {unknown} [aside] */
export function drawPlate(name, badge, title, note, aside) {
  const words = h("div", {}, h("strong", {}, h("bdi", {}, title)), note && h("p", {}, note));
  return h("div", { class: `plate ${name}` }, badge, words, aside);
}

/** What has happened, latest first, or nothing if nothing has.
 * @template Entry @param {Entry[]} entries Oldest first
 * @param {(entry: Entry) => [title: string, content: unknown]} describe */
export function drawLog(entries, describe) {
  const items = entries
    .map(describe)
    .map(([title, content]) => h("li", {}, h("bdi", {}, title), h("span", {}, content)));
  const attributes = { "aria-label": t("Events, latest first"), tabindex: 0, "data-key": "log" };
  return items.length > 0 && h("ol", { class: "log", ...attributes }, items.toReversed());
}

/**
 * A table of scores. Each row begins with its title.
 * @param {{caption: unknown, titles: unknown[], rows: unknown[][], totals?: unknown[]}} sheet
 */
export function drawSheet({ caption, titles, rows, totals }) {
  const heading = (/** @type {unknown} */ title) =>
    title ? h("th", { scope: "col" }, title) : h("td");
  const cell = (/** @type {unknown} */ content, /** @type {number} */ column) =>
    column ? h("td", {}, content) : h("th", { scope: "row" }, content);
  return h(
    "table",
    { class: "sheet" },
    h("caption", {}, caption),
    h("tr", {}, titles.map(heading)),
    rows.map((row) => h("tr", {}, row.map(cell))),
    totals && h("tr", { class: "totals" }, totals.map(cell)),
  );
}
