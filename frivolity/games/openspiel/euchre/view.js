/** @import { Table } from "/static/types.js" */

import { drawSpielCards, SUITS } from "/static/cards/openspiel.js";
import { wordsOf } from "/static/i18n.js";

const { t, tn, tc } = await wordsOf(import.meta.url);

/** @type {Record<string, string>} */
const WORDS = { Pass: tc("verb", "Pass"), Alone: t("Go alone"), Partner: t("Play with partner") };

/** @param {Table} table */
export function draw(table) {
  const { phase, dealer, upcard, passes, trumps, maker, alone, trick, won } = table.view;
  const isUp = passes < 4;
  /** @type {Record<string, string>} */
  const prompts = {
    bid: isUp ? t("Make the upcard's suit trumps?") : t("Name another suit as trumps?"),
    discard: t("You take the upcard. Discard one."),
    alone: t("Will you play alone?"),
  };
  return drawSpielCards(table, {
    hasPartners: true,
    prompt: prompts[phase],
    headline: trumps && t("Trumps: {suit}", { suit: SUITS[trumps] }),
    trick: phase === "play" ? trick : undefined,
    piles:
      phase === "play" ? [] : [{ label: isUp ? t("Upcard") : t("Turned down"), cards: [upcard] }],
    notes: (seat) => [
      seat === dealer && t("dealer"),
      seat === maker && t("maker"),
      alone.includes(seat) && t("alone"),
      phase === "play" && tn("{count} trick", "{count} tricks", won[seat]),
    ],
    words: (move) => WORDS[move] ?? SUITS[move[0]],
  });
}
