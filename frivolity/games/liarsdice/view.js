// Liar's Dice: each seat's cup and bid, the viewer's dice and controls, and the last showdown.

/** @import { Bid, LiarsDice, Showdown } from "./types.js" */

import { h } from "/static/dom.js";
import { drawStatus, nameOrYou } from "/static/duel.js";
import { drawBidding } from "./bidding.js";
import { drawDie, inWords } from "./dice.js";

/** @param {LiarsDice} table */
export function draw(table) {
  const { view, seats, over } = table;
  const inPlay = Object.values(view.dice_left).reduce((sum, count) => sum + count);
  const heading = `Round ${view.round} · ${inPlay} dice${view.wild_ones ? " · ones are wild" : ""}`;
  return h(
    "div",
    { class: "liarsdice" },
    drawStatus(table, status(table)),
    view.turn &&
      h(
        "div",
        { class: "felt" },
        h("p", {}, heading),
        h(
          "ol",
          { "aria-label": "The players" },
          seats.map((seat) => drawSeat(table, seat)),
        ),
        view.cup.length > 0 && drawCup(view.cup, `cup-${view.round}`, "Your dice"),
      ),
    view.cup.length > 0 && !over && drawBidding(table),
    view.showdown && drawShowdown(table, view.showdown),
  );
}

/** @param {LiarsDice} table */
function status(table) {
  const { turn, bids, dice_left, showdown, round } = table.view;
  if (!turn) {
    const winner = table.seats.find((seat) => dice_left[seat]) ?? "";
    return winner === table.seat ? "You win!" : `${table.names[winner]} wins.`;
  }
  if (table.over) return "The game is over.";
  const isMine = table.moves.expected.length > 0;
  const bid = bids.at(-1);
  if (bid) {
    const next = isMine ? "Raise, or challenge." : `${table.names[turn]} to answer.`;
    return `${nameOrYou(table, bid.seat)} bid ${inWords(bid)}. ${next}`;
  }
  const next = isMine ? "Open the bidding." : `${table.names[turn]} to bid.`;
  return showdown?.round === round - 1 ? `${loss(table, showdown)} ${next}` : next;
}

/** @param {LiarsDice} table @param {Showdown} showdown */
function loss(table, { loser, cups }) {
  return `${nameOrYou(table, loser)} lost a die${cups[loser].length > 1 ? "" : " and went out"}.`;
}

/** @param {LiarsDice} table @param {string} seat */
function drawSeat(table, seat) {
  const { dice_left, bids, turn, round } = table.view;
  const count = dice_left[seat];
  const bid = bids.find((each) => each.seat === seat);
  return h(
    "li",
    { class: seat === turn && !table.over && "active" },
    h("bdi", {}, table.names[seat]),
    count
      ? drawCup(Array(count).fill(0), `cup-${round}-${seat}`, count > 1 ? `${count} dice` : "1 die")
      : h("span", {}, "out"),
    bid && drawBid(bid, bid === bids.at(-1)),
  );
}

/** The mark of the standing bid glides from seat to seat.
 * @param {Bid} bid @param {boolean} stands */
function drawBid(bid, stands) {
  return h(
    "span",
    {
      class: stands ? "bid stands" : "bid",
      role: "img",
      "aria-label": `bid ${inWords(bid)}`,
      "data-motion": stands && "bid",
    },
    `${bid.count} ×`,
    drawDie(bid.face),
  );
}

/** @param {number[]} faces @param {string} id @param {string} title
 * @param {(face: number) => string} look */
function drawCup(faces, id, title, look = () => "") {
  const label = faces[0] ? `${title}: ${faces.join(", ")}` : title;
  return h(
    "span",
    { class: "cup", role: "img", "aria-label": label, "data-motion": id },
    faces.map((face) => drawDie(face, look(face))),
  );
}

/** @param {LiarsDice} table @param {Showdown} showdown */
function drawShowdown(table, showdown) {
  const { round, cups, bid, challenger, found } = showdown;
  /** @param {number} face */
  const look = (face) =>
    face === bid.face || (face === 1 && table.view.wild_ones) ? "hit" : "miss";
  const rows = table.seats
    .filter((seat) => seat in cups)
    .map((seat) =>
      h(
        "li",
        {},
        h("bdi", {}, nameOrYou(table, seat)),
        drawCup(cups[seat], `shown-${round}-${seat}`, "had", look),
      ),
    );
  return h(
    "figure",
    { class: "showdown" },
    h(
      "figcaption",
      {},
      h("b", {}, `Round ${round}. `),
      `${nameOrYou(table, bid.seat)} bid ${inWords(bid)}. ${nameOrYou(table, challenger)} challenged, `,
      `and there ${found === 1 ? "was" : "were"} ${found}. ${loss(table, showdown)}`,
    ),
    h("ul", {}, rows),
  );
}
