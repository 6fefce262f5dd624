// Hearts: four seats around the trick, with the viewer's at the bottom, then the hand and scores.

import { h, svg } from "/static/dom.js";
import { drawCard, nameOf, pointsIn } from "./cards.js";
import { read } from "./deal.js";
import { drawHand } from "./hand.js";

const SIDES = ["near", "left", "across", "right"];
const WAYS = { left: "to the left", right: "to the right", across: "across" };
const list = new Intl.ListFormat("en");

export function draw(table) {
  const deal = read(table.calls, table.seats);
  return h(
    "div",
    { class: "hearts" },
    h(
      "p",
      { class: table.moves.expected.length ? "status yours" : "status", role: "status" },
      status(table, deal),
    ),
    h(
      "div",
      { class: "felt" },
      table.seats.map((seat) => drawSeat(table, deal, seat)),
      deal.yetToPass.length ? drawPassing(deal) : drawTrick(table, deal),
    ),
    drawHand(table, deal),
    h("div", { class: "records" }, drawPrevious(table, deal), drawScores(table, deal)),
  );
}

const who = (table, seat) => (seat === table.seat ? "You" : table.names[seat]);
const points = (table, cards) => pointsIn(cards, table.options.variant === "omnibus");

function sideOf({ seats, seat: viewer }, seat) {
  const near = Math.max(seats.indexOf(viewer), 0);
  return SIDES.at(seats.indexOf(seat) - near);
}

function status(table, { winners, totals, yetToPass, count, direction, turn, trick, previous }) {
  const names = (seats) => list.format(seats.map((seat) => who(table, seat)));
  if (winners) return `${names(winners)} won, with a score of ${totals[winners[0]].at(-1)}.`;
  if (table.over) return "The game ended without a result.";
  if (yetToPass.length && table.moves.expected.length)
    return `Pick ${count} cards to pass ${WAYS[direction]}.`;
  if (yetToPass.length) return `Waiting for ${names(yetToPass)} to pass.`;
  if (!turn) return "The cards are being dealt.";
  if (trick.length) {
    const next = turn === table.seat ? "Your turn." : `${who(table, turn)} to play.`;
    return `${who(table, trick[0].seat)} led the ${nameOf(trick[0].card)}. ${next}`;
  }
  const lead = turn === table.seat ? "Your lead." : `${who(table, turn)} to lead.`;
  return previous ? `${who(table, previous.winner)} took the trick. ${lead}` : lead;
}

function drawSeat(table, deal, seat) {
  const active = table.over ? deal.winners : [deal.turn, ...deal.yetToPass];
  const taken = points(table, deal.taken[seat] ?? []);
  const passing = deal.yetToPass.includes(seat) ? "choosing" : "passed";
  const tally = `${deal.heardAll ? "took" : "seen to take"} ${taken}`;
  return h(
    "div",
    { class: `chair ${sideOf(table, seat)}${active?.includes(seat) ? " active" : ""}` },
    h("bdi", { class: "name" }, table.names[seat]),
    h("span", {}, `score ${deal.totals[seat].at(-1) ?? 0}`),
    !table.over && h("span", { class: taken && "taken" }, deal.yetToPass.length ? passing : tally),
  );
}

function drawPassing({ direction }) {
  return h(
    "div",
    { class: "passing" },
    svg(
      "svg",
      { class: `towards-${direction}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
      svg("path", { d: "M12 20V4M5 11l7-7 7 7" }),
    ),
    `Pass ${direction}`,
  );
}

/** A finished trick stays on the felt until the next is led. */
function drawTrick(table, deal) {
  const { trick, winner } = deal.trick.length ? deal : (deal.previous ?? deal);
  const drawPlay = ({ seat, card }) =>
    h(
      "li",
      { class: `${sideOf(table, seat)}${seat === winner ? " best" : ""}` },
      h("span", { class: "visually-hidden" }, who(table, seat)),
      drawCard(card),
    );
  return h("ol", { class: "trick", "aria-label": "The trick" }, trick.map(drawPlay));
}

function drawPrevious(table, { previous }) {
  if (!previous) return null;
  const { trick, winner } = previous;
  const worth = points(
    table,
    trick.map(({ card }) => card),
  );
  const drawPlay = ({ seat, card }) =>
    h("li", { class: seat === winner && "best" }, drawCard(card), h("bdi", {}, who(table, seat)));
  return h(
    "figure",
    { class: "previous" },
    h(
      "figcaption",
      {},
      `Last trick: ${who(table, winner)} took ${worth} point${worth === 1 ? "" : "s"}`,
    ),
    h("ol", {}, trick.map(drawPlay)),
  );
}

/** The totals, under what the last deal added to them. */
function drawScores(table, { totals }) {
  const { seats, options } = table;
  const row = (title, cell) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, title),
      seats.map((seat) => h("td", {}, cell(totals[seat]))),
    );
  const scored = seats.every((seat) => totals[seat].length > 1);
  return h(
    "table",
    { class: "scores" },
    h("caption", {}, `Lowest wins, once someone has ${options.game_end_score}`),
    h(
      "tr",
      {},
      h("td"),
      seats.map((seat) => h("th", { scope: "col" }, who(table, seat))),
    ),
    scored && row("Last deal", (column) => column.at(-1) - column.at(-2)),
    row("Total", (column) => column.at(-1) ?? 0),
  );
}
