// The view of a game that has none: its position, its timers, its moves and what it has said.

import { h } from "./dom.js";
import { drawStatus } from "./duel.js";
import { drawForms, drawMoves } from "./generic/moves.js";
import { drawPosition } from "./generic/position.js";
import { spell } from "./generic/text.js";
import { t } from "./i18n.js";
import { label } from "./sentences.js";

/** @import { Call, Declaration, Table } from "./types.js" */

const MOST_CALLS = 200;

/** @param {Table} table @param {Declaration} game */
export function draw(table, game) {
  const { expected, optional, examples = [] } = table.moves;
  const listed = [...expected, ...optional].filter(([name]) => !examples.includes(name));
  const { element: position, offered } = drawPosition(table, game, listed);
  const others = listed.filter((move) => !offered.has(move));
  return h(
    "div",
    { class: "generic stack" },
    drawStatus(table, status(table, game)),
    drawTimers(table),
    position,
    drawMoves(table, others),
    drawForms(table, game),
    drawCalls(table),
  );
}

/** @param {Table} table @param {Declaration} game */
function status(table, game) {
  if (table.over) return t("The game is over.");
  if (table.moves.expected.length) return t("Your move.");
  if (!table.seat) return t("You are watching.");
  return table.can_move && !game.lists_moves ? t("Move when it is your turn.") : t("Waiting.");
}

/** @param {Table} table */
function drawTimers({ timers = [], clock }) {
  const draw = (/** @type {string} */ name) =>
    h("span", { class: "tag warn" }, `${label(name)} `, clock(name));
  return h("div", { class: "row" }, timers.map(draw));
}

/** @param {Table} table */
function drawCalls({ calls, names }) {
  const draw = (/** @type {Call} */ [name, ...args]) =>
    h("li", {}, h("strong", {}, label(name)), " ", args.map((arg) => spell(arg, names)).join(", "));
  const attributes = { class: "calls", reversed: true, start: calls.length, tabindex: 0 };
  const name = { "aria-label": t("What has happened, latest first") };
  const items = calls.slice(-MOST_CALLS).reverse().map(draw);
  return items.length > 0 && h("ol", { ...attributes, ...name }, items);
}
