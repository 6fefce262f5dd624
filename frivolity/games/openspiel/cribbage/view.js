/** @import { Table } from "/static/types.js" */

import { drawSpielCards, offer } from "/static/cards/openspiel.js";
import { drawCard } from "/static/cards.js";
import { h } from "/static/dom.js";
import { nameOrYou } from "/static/duel.js";
import { wordsOf } from "/static/i18n.js";
import { drawSheet } from "/static/tabletop.js";

const { t, tc } = await wordsOf(import.meta.url);

/** @param {Table} table */
export function draw(table) {
  const { deal, dealer, pegs, starter, played, total } = table.view;
  const toCrib =
    dealer === table.seat ? t("Put two cards in your crib.") : t("Put two cards in their crib.");
  const standing = (/** @type {number[]} */ [before, score]) =>
    t("{score} of 121 (last +{gain})", { score, gain: score - before });
  return drawSpielCards(table, {
    name: "cribbage",
    deal,
    prompt: starter
      ? offer(table, (move) => move === "Pass") && t("You have no card to play.")
      : toCrib,
    piles: [
      { label: t("Starter"), cards: [starter] },
      { label: tc("cribbage", "Count"), cards: played, count: total },
    ],
    notes: (seat) => [seat === dealer && t("dealer"), !table.view.places && standing(pegs[seat])],
    words: (move) => (move === "Pass" ? tc("cribbage", "Go") : t("Put in the crib")),
    below: deal > 0 && drawShow(table),
  });
}

/** @param {Table} table */
function drawShow(table) {
  const { starter, hands, crib } = table.view.last_show;
  const fan = (/** @type {string[]} */ cards) =>
    h(
      "span",
      { class: "fan" },
      cards.map((card) => drawCard(card)),
    );
  return drawSheet({
    caption: t("Counted in the last deal"),
    titles: [t("Starter"), fan([starter])],
    rows: [
      ...table.seats.map((seat) => [nameOrYou(table, seat), fan(hands[seat])]),
      [t("Crib"), fan(crib)],
    ],
  });
}
