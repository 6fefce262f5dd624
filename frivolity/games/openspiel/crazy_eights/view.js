/** @import { Table } from "/static/types.js" */

import { drawSpielCards, offer, SUITS } from "/static/cards/openspiel.js";
import { wordsOf } from "/static/i18n.js";

const { t, tc } = await wordsOf(import.meta.url);

/** @param {Table} table */
export function draw(table) {
  const { stock, top, suit } = table.view;
  return drawSpielCards(table, {
    prompt: offer(table, (move) => move === "Nominate suit C") && t("Name a suit."),
    headline: t("Suit to follow: {suit}", { suit: SUITS[suit] }),
    piles: [
      {
        label: t("Stock"),
        cards: stock ? [""] : [],
        count: stock,
        move: offer(table, (move) => move === "Draw"),
      },
      { label: t("Discards"), cards: [top] },
    ],
    words: (move) => (move === "Pass" ? tc("verb", "Pass") : SUITS[move.slice(-1)]),
  });
}
