// Hearts: four seats around the trick, with the viewer's at the bottom, then the hand and scores.

/** @import { Hearts, Play } from "./types.js" */

import { h, svg } from "/static/dom.js";
import { drawStatus, nameOrYou } from "/static/duel.js";
import { drawCard, nameOf } from "./cards.js";
import { drawHand } from "./hand.js";
import { drawLastTrick, drawScores, signed } from "./scores.js";

const SIDES = ["near", "left", "across", "right"];
/** @type {Record<string, string>} */
const WAYS = { left: "to the left", right: "to the right", across: "across" };
const list = new Intl.ListFormat("en");

/** @param {Hearts} table */
export function draw(table) {
  const { view } = table;
  const isPassing = view.yet_to_pass.length > 0;
  // A finished trick stays on the felt until the next is led.
  const lingering = isPassing || view.trick.length ? undefined : view.last_trick;
  return h(
    "div",
    { class: "hearts" },
    drawStatus(table, status(table)),
    h(
      "div",
      { class: "felt" },
      drawHeadline(table),
      table.seats.map((seat) => drawSeat(table, seat)),
      isPassing ? drawPassing(table) : drawTrick(table, lingering),
    ),
    drawHand(table),
    h("div", { class: "records" }, drawLastTrick(table, !lingering), drawScores(table)),
  );
}

/** @param {Hearts} table @param {string} seat */
function sideOf({ seats, seat: viewer }, seat) {
  const near = Math.max(seats.indexOf(viewer ?? ""), 0);
  return SIDES.at(seats.indexOf(seat) - near);
}

/** The deal that has just been scored, until a trick of the next is taken.
 * @param {Hearts} table */
function justScored({ view }) {
  const latest = view.recent_deals.at(-1);
  return latest?.deal === view.last_trick?.deal ? latest : undefined;
}

/** @param {Hearts} table */
function news(table) {
  const scored = justScored(table);
  if (!scored) return "";
  return scored.moon
    ? `${nameOrYou(table, scored.moon)} shot the moon!`
    : `Deal ${scored.deal} is over.`;
}

/** @param {Hearts} table */
function status(table) {
  const { winners, totals, yet_to_pass, pass_count, direction, turn, trick, last_trick } =
    table.view;
  const names = (/** @type {string[]} */ seats) =>
    list.format(seats.map((s) => nameOrYou(table, s)));
  const isMine = table.moves.expected.length > 0;
  if (winners.length) return `${names(winners)} won, with a score of ${totals[winners[0]]}.`;
  if (table.over) return "The game is over.";
  if (yet_to_pass.length) {
    if (isMine) return `${news(table)} Pick ${pass_count} cards to pass ${WAYS[direction]}.`.trim();
    return `Waiting for ${list.format(yet_to_pass.map((seat) => table.names[seat]))} to pass.`;
  }
  if (trick.length) {
    const [[leader, card]] = trick;
    const next = isMine ? "Your turn." : `${table.names[turn]} to play.`;
    return `${nameOrYou(table, leader)} led the ${nameOf(card)}. ${next}`;
  }
  const lead = isMine ? "Your lead." : `${table.names[turn]} to lead.`;
  return last_trick ? `${nameOrYou(table, last_trick.winner)} took the trick. ${lead}` : lead;
}

/** @param {Hearts} table */
function drawHeadline(table) {
  const { deal, hearts_broken } = table.view;
  const scored = justScored(table);
  if (!scored) {
    const hearts = hearts_broken ? "hearts are broken" : "no heart played yet";
    return h("p", { class: "headline" }, `Deal ${deal} · ${hearts}`);
  }
  return h(
    "p",
    { class: `headline ${scored.moon ? "moon" : "ended"}`, "data-motion": `end-${scored.deal}` },
    news(table),
  );
}

/** @param {Hearts} table @param {string} seat */
function drawSeat(table, seat) {
  const { winners, turn, yet_to_pass, taken, totals } = table.view;
  const active = table.over ? winners : [turn, ...yet_to_pass];
  const scored = justScored(table);
  const passing = yet_to_pass.includes(seat) ? "picking" : "passed";
  return h(
    "div",
    {
      class: `chair ${sideOf(table, seat)}${active.includes(seat) ? " active" : ""}`,
      "data-motion": seat,
    },
    h("bdi", { class: "name" }, table.names[seat]),
    h(
      "span",
      {},
      `score ${totals[seat]}`,
      scored && [" ", h("b", { class: "added" }, `(${signed(scored.points[seat])})`)],
    ),
    !table.over &&
      h(
        "span",
        { class: taken[seat] !== 0 && "taken" },
        yet_to_pass.length ? passing : `took ${taken[seat]}`,
      ),
  );
}

/** @param {Hearts} table */
function drawPassing({ view: { direction } }) {
  return h(
    "div",
    { class: "passing", "data-motion": "deck" },
    svg(
      "svg",
      { class: `towards-${direction}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
      svg("path", { d: "M12 20V4M5 11l7-7 7 7" }),
    ),
    `Pass ${direction}`,
  );
}

/** @param {Hearts} table @param {{plays: Play[], winner: string}} [finished] */
function drawTrick(table, finished) {
  const { deal, trick } = table.view;
  const plays = (finished?.plays ?? trick).map(([seat, card]) =>
    h(
      "li",
      {
        class: `${sideOf(table, seat)}${seat === finished?.winner ? " best" : ""}`,
        "data-motion": `${deal}-${card}`,
        "data-motion-from": seat,
      },
      h("span", { class: "visually-hidden" }, nameOrYou(table, seat)),
      drawCard(card),
    ),
  );
  return h("ol", { class: "trick", "aria-label": "The trick", "data-motion": "deck" }, plays);
}
