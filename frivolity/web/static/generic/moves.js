// A button for each listed move, and a search box if there are many.

import { h } from "../dom.js";
import { button } from "../parts.js";
import { moveText } from "./text.js";

/** @import { Call, Table } from "../types.js" */

const MOST_BUTTONS = 24;

/** @param {Table} table @param {Call[]} moves */
export function drawMoves(table, moves) {
  if (moves.length <= MOST_BUTTONS) return drawButtons(table, moves, "");
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    table.ui.search = target.value;
    target.nextSibling?.replaceWith(drawButtons(table, moves, target.value));
  };
  const { search = "" } = table.ui;
  const words = { placeholder: "Find a move", "aria-label": "Find a move" };
  return [
    h("input", { type: "search", value: search, ...words, "data-key": "search", oninput }),
    drawButtons(table, moves, search),
  ];
}

/** @param {Table} table @param {Call[]} moves @param {string} search */
function drawButtons(table, moves, search) {
  const words = search.toLowerCase().split(/[\s,]+/);
  const found = moves.filter((move) =>
    words.every((word) => moveText(move).toLowerCase().includes(word)),
  );
  const draw = (/** @type {Call} */ move) =>
    button(moveText(move), () => table.play(...move), {
      class: table.moves.optional.includes(move) && "quiet",
    });
  const more = found.length - MOST_BUTTONS;
  return h(
    "div",
    { class: "row", role: "group", "aria-label": "Moves" },
    found.slice(0, MOST_BUTTONS).map(draw),
    more > 0 && h("span", { class: "muted" }, `and ${more} more: type to narrow them down`),
    moves.length > 0 && !found.length && h("span", { class: "muted" }, "No move matches."),
  );
}
