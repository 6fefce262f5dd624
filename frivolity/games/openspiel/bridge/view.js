/** @import { Table } from "/static/types.js" */

import { drawSpielCards } from "/static/cards/openspiel.js";
import { nameOrYou } from "/static/duel.js";
import { wordsOf } from "/static/i18n.js";
import { drawSheet } from "/static/tabletop.js";

const { t, tn, tc } = await wordsOf(import.meta.url);

/** @type {Record<string, string>} */
const CALLS = { Pass: tc("verb", "Pass"), Dbl: tc("bridge", "Double"), RDbl: t("Redouble") };

/** @param {string} call */
const wordsFor = (call) => CALLS[call] ?? call.replace("NT", tc("no trumps", "NT"));

/** @param {Table} table */
export function draw(table) {
  const { declarer, contract, trick, won, open, last_trick: last } = table.view;
  const [dummy] = Object.keys(open);
  const after = (/** @type {string} */ seat) => table.seats[(table.seats.indexOf(seat) + 1) % 4];
  const next = trick?.length ? after(trick.at(-1)[0]) : last?.winner;
  const isDummys = dummy && next === dummy;
  return drawSpielCards(table, {
    name: "bridge",
    hasPartners: true,
    prompt: declarer ? isDummys && t("Play a card from the dummy.") : t("Your call."),
    headline: declarer && contractText(contract),
    trick,
    openHands:
      open[dummy]?.length && dummy !== table.seat ? [{ label: t("Dummy"), hand: open[dummy] }] : [],
    notes: (seat) => [
      seat === declarer && t("declarer"),
      declarer && tn("{count} trick", "{count} tricks", won[seat]),
      !declarer && lastCall(table, seat),
    ],
    words: wordsFor,
    below: drawAuction(table),
  });
}

/** @param {[string, number]} contract */
function contractText([call, doubling]) {
  const bid = wordsFor(call);
  return [
    t("Contract: {bid}", { bid }),
    t("{bid} doubled", { bid }),
    t("{bid} redoubled", { bid }),
  ][doubling];
}

/** @param {Table} table @param {string} seat */
function lastCall({ view, seats }, seat) {
  const call = view.calls.findLast(
    (/** @type {string} */ _, /** @type {number} */ n) => seats[n % 4] === seat,
  );
  return call && wordsFor(call);
}

/** @param {Table} table */
function drawAuction(table) {
  const calls = table.view.calls.map(wordsFor);
  const round = (/** @type {unknown} */ _, /** @type {number} */ n) => [
    n + 1,
    ...calls.slice(4 * n, 4 * n + 4),
  ];
  return drawSheet({
    caption: t("The auction"),
    titles: ["", ...table.seats.map((seat) => nameOrYou(table, seat))],
    rows: Array.from({ length: Math.ceil(calls.length / 4) }, round),
  });
}
