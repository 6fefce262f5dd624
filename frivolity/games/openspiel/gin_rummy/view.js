/** @import { Table } from "/static/types.js" */

import { drawSpielCards, offer } from "/static/cards/openspiel.js";
import { nameOrYou } from "/static/duel.js";
import { wordsOf } from "/static/i18n.js";

const { t, tc } = await wordsOf(import.meta.url);

/** @type {Record<string, string>} */
const PROMPTS = {
  FirstUpcard: t("Take the upcard, or pass."),
  Draw: t("Draw a card."),
  Discard: t("Discard a card."),
  Knock: t("Lay down your melds."),
  Layoff: t("Lay off any cards that fit, and press Done."),
  Wall: t("Take the upcard to knock, or pass."),
};

/** @param {Table} table */
export function draw(table) {
  const { limit, stock, upcard, knocker, laid, deadwood } = table.view;
  const piles = [
    {
      label: t("Stock"),
      cards: [""],
      count: stock,
      move: offer(table, (move) => move === "Draw stock"),
    },
    {
      label: t("Upcard"),
      cards: upcard ? [upcard] : [],
      move: offer(table, (move) => move === "Draw upcard"),
    },
  ];
  const meld = (/** @type {[string, string[]]} */ [seat, cards]) => ({
    label: nameOrYou(table, seat),
    cards,
  });
  /** @type {Record<string, string>} */
  const words = { Knock: t("Knock"), Pass: knocker ? t("Done") : tc("verb", "Pass") };
  return drawSpielCards(table, {
    prompt: promptOf(table),
    headline: t("Knock with {limit} or less", { limit }),
    piles: knocker ? laid.map(meld) : piles,
    notes: (seat) => [
      seat === knocker && t("knocked"),
      seat === table.seat && t("Deadwood: {points}", { points: deadwood }),
    ],
    words: (move) => words[move] ?? t("Lay down"),
  });
}

/** Some of OpenSpiel's phases have two parts. @param {Table} table */
function promptOf(table) {
  const { phase, hand = [], has_laid_off: hasLaidOff } = table.view;
  if (offer(table, (move) => move === "Draw stock")) return PROMPTS.Draw;
  if (hand.length > 10) return PROMPTS.Discard;
  return hasLaidOff ? PROMPTS.Knock : PROMPTS[phase];
}
