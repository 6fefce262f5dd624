// The card table, for OpenSpiel's games. See docs/openspiel.md.

/** @import { Layout } from "../cards.js" */
/** @import { Table } from "../types.js" */

import { drawCardTable } from "../cards.js";
import { t, tc } from "../i18n.js";
import { scoreOf, statusOf } from "../openspiel.js";

/** @type {Record<string, string>} */
export const SUITS = {
  C: `♣ ${tc("suit", "Clubs")}`,
  D: `♦ ${tc("suit", "Diamonds")}`,
  H: `♥ ${tc("suit", "Hearts")}`,
  S: `♠ ${tc("suit", "Spades")}`,
};

/**
 * @param {Table} table
 * @param {Layout & {prompt?: string | false, notes?: (seat: string) => unknown[], hasPartners?: boolean,
 *   words?: (move: string) => unknown}} layout `prompt` is the status on the viewer's turn, and
 *   `words` labels a move's button
 */
export function drawSpielCards(table, { prompt, notes, hasPartners, words, ...layout }) {
  const { hand, counts, open, turn, places, scores, last_trick: lastTrick } = table.view;
  const isTrick = layout.trick && !table.over && !places;
  return drawCardTable(table, {
    hand,
    lastTrick,
    status: (table.moves.expected.length && prompt) || (isTrick ? undefined : statusOf(table)),
    active: places?.[0] ?? turn,
    chair: (seat) => ({
      notes: [
        ...(notes?.(seat) ?? []),
        scores && t("Score: {score}", { score: scoreOf(table, seat) }),
      ],
      count: !layout.trick && !open[seat] && seat !== table.seat ? counts[seat] : 0,
      cards: layout.openHands || (seat === table.seat && !table.over) ? [] : open[seat],
      team: hasPartners ? table.seats.indexOf(seat) % 2 : undefined,
    }),
    cardsOf: ([, move]) => move.split(" "),
    label: ([, move]) => words?.(move) ?? move,
    ...layout,
  });
}

/** One of the viewer's moves, by its name.
 * @param {Table} table @param {(move: string) => boolean} isWanted */
export const offer = (table, isWanted) => table.moves.expected.find(([, move]) => isWanted(move));
