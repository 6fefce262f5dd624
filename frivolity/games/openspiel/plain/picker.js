// Buttons for a list of moves. A long list is narrowed down, one part of a move's text at a time.

import { h } from "/static/dom.js";
import { wordsOf } from "/static/i18n.js";
import { drawButton, remember } from "/static/tabletop.js";

const { t } = await wordsOf(import.meta.url);

/** @import { Table } from "/static/types.js" */

const MOST_BUTTONS = 30;
/** A word such as `a1`; or, if there are too many of those, its letters or its number. */
const PARTS = [/^[^\p{L}\p{N}]*(\p{L}*\d+|\p{L}+|$)/u, /^[^\p{L}\p{N}]*(\d+|\p{L}|$)/u];

/** @param {Table<unknown, {parts?: string[]}>} table @param {string[]} moves */
export function drawPicker(table, moves) {
  const chosen = table.ui.parts?.join("") ?? "";
  const fitting = moves.filter((move) => move.startsWith(chosen));
  const parts = fitting.length ? (table.ui.parts ?? []) : [];
  const choose = (/** @type {string[]} */ parts) => remember(table, { parts });
  const start = parts.join("");

  const drawGroup = (/** @type {[string, string[]]} */ [text, [move, other]]) =>
    other
      ? drawButton(`part-${text}`, `${text}…`, () => choose([...parts, text.slice(start.length)]))
      : drawButton(`move-${move}`, move, () => {
          table.ui.parts = [];
          table.play("play", move);
        });
  return h(
    "div",
    { class: "picker", role: "group", "aria-label": t("Your moves") },
    [...grouped(fitting.length ? fitting : moves, start)].map(drawGroup),
    parts.length > 0 &&
      drawButton("back", t("Back"), () => choose(parts.slice(0, -1)), { class: "quiet" }),
  );
}

/**
 * By their text up to the first part, after `start`, in which they differ.
 * @param {string[]} moves @param {string} start @returns {Map<string, string[]>}
 */
function grouped(moves, start) {
  if (moves.length <= MOST_BUTTONS) return new Map(moves.map((move) => [move, [move]]));
  const [coarse, fine] = PARTS.map((part) => {
    const groups = new Map();
    for (const move of moves) {
      const text = start + move.slice(start.length).match(part)?.[0];
      groups.set(text, [...(groups.get(text) ?? []), move]);
    }
    return groups;
  });
  const groups = [...(coarse.size <= MOST_BUTTONS ? coarse : fine)];
  groups.sort(([one], [other]) => one.localeCompare(other, "en", { numeric: true }));
  return groups.length > 1 ? new Map(groups) : grouped(moves, groups[0][0]);
}
