// OpenSpiel's turn is three moves. The first two are sent together, so a choice can be undone.

import { h } from "/static/dom.js";
import { CHESSMEN, drawChessman } from "/static/grid/chessmen.js";
import { drawSpielGrid } from "/static/grid/openspiel.js";
import { wordsOf } from "/static/i18n.js";

const { t } = await wordsOf(import.meta.url);
/** @type {Record<string, string>} */
const NAMES = { white: t("white amazon"), black: t("black amazon"), arrow: t("arrow") };
const WAYS = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => [down, across]));

/** @import { Call, Table } from "/static/types.js" */

/** None: the page's own would send a third of a turn. */
export const offersPremoves = true;

/** @param {Table} table */
export function draw(table) {
  const size = table.options.board_size;
  const { cells, recent } = table.view;
  const placeOf = (/** @type {string} */ text) => (text.match(/\d+/g) ?? []).map(Number);
  const cellAt = (/** @type {number[]} */ [row, column]) => (row - 1) * size + column - 1;
  const cellOf = (/** @type {string} */ text) => cellAt(placeOf(text));

  /** @param {number[]} from @param {number[]} way @returns {number[][]} */
  function slide(from, way) {
    const to = [from[0] + way[0], from[1] + way[1]];
    const isFree = to.every((each) => each >= 1 && each <= size) && !cells[cellAt(to)];
    return isFree ? [to, ...slide(to, way)] : [];
  }

  /** @param {Call} move @returns {Call[]} */
  function withDestinations([name, text]) {
    if (!/^From/.test(text)) return [[name, text]];
    return WAYS.flatMap((way) => slide(placeOf(text), way)).map((to) => [
      name,
      text,
      `To (${to.join(", ")})`,
    ]);
  }

  /** @type {Table["play"]} */
  const play = async (name, ...parts) => {
    table.ui.isSending = true;
    for (const part of parts) if ((await table.play(name, part)) === false) break;
    table.ui.isSending = false;
    table.redraw();
  };
  /** @type {string[]} */
  const texts = recent.map((/** @type {string[]} */ [, text]) => text);
  const last = texts.slice(texts.findLastIndex((text) => /^From/.test(text))).map(cellOf);
  const isShooting = /^Shoot/.test(table.moves.expected[0]?.[1]);
  return drawSpielGrid(
    { ...table, play },
    {
      class: "amazons",
      columns: size,
      look: "checks",
      flipped: table.seat === "black",
      piece,
      status: isShooting ? t("Shoot an arrow.") : "",
      ghost: isShooting ? "arrow" : null,
      hints: true,
      last,
      moves: table.ui.isSending ? [] : table.moves.expected.flatMap(withDestinations),
      path: ([, ...parts]) => [...(/^To/.test(parts[0]) ? last : []), ...parts.map(cellOf)],
    },
  );
}

/** @param {string} content */
function piece(content) {
  const picture =
    content === "arrow" ? h("span", { class: "arrow" }) : drawChessman(CHESSMEN.q, content);
  return { label: NAMES[content], picture };
}
