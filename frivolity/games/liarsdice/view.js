// Liar's Dice: each seat's cup and bid, the viewer's dice and controls, and the last showdown.

/** @import { Table } from "/static/types.js" */
/** @typedef {{seat: string, count: number, face: number}} Bid */

import { h } from "/static/dom.js";
import { classes, nameOrYou, turnOrResult } from "/static/duel.js";
import { formatList, wordsOf } from "/static/i18n.js";
import { drawDie, drawPicture, drawTabletop } from "/static/tabletop.js";
import { drawBidding, inWords } from "./bidding.js";

const { t, tn } = await wordsOf(import.meta.url);

/** @param {Table} table */
export function draw(table) {
  const { view, over } = table;
  return drawTabletop(table, "liarsdice sideways", status(table), [
    view.turn && drawCloth(table),
    view.cup.length > 0 && !over && drawBidding(table),
    view.showdown && drawShowdown(table),
  ]);
}

/** @param {Table} table */
function status(table) {
  const { turn, bids, dice_left, showdown, round } = table.view;
  const winner = !turn && table.seats.find((seat) => dice_left[seat]);
  if (winner || table.over) return turnOrResult(table, { turn, winner });
  const [isMine, name] = [table.moves.expected.length > 0, table.names[turn]];
  if (bids.length) {
    const next = isMine ? t("Raise, or challenge.") : t("{name} to answer.", { name });
    return `${whoBid(table, bids.at(-1))} ${next}`;
  }
  const next = isMine ? t("Open the bidding.") : t("{name} to bid.", { name });
  return showdown?.round === round - 1 ? `${loss(table)} ${next}` : next;
}

/** @param {Table} table @param {Bid} bid */
function whoBid({ seat, names }, bid) {
  const values = { name: names[bid.seat], claim: inWords(bid) };
  return bid.seat === seat ? t("You bid {claim}.", values) : t("{name} bid {claim}.", values);
}

/** @param {Table} table */
function loss({ view, seat, names }) {
  const { loser, cups } = view.showdown;
  const [isOut, name] = [cups[loser].length === 1, names[loser]];
  if (loser === seat) return isOut ? t("You lost a die and went out.") : t("You lost a die.");
  return isOut ? t("{name} lost a die and went out.", { name }) : t("{name} lost a die.", { name });
}

/** @param {number} count */
const diceCount = (count) => tn("{count} die", "{count} dice", count);
/** @param {number[]} faces */
const listed = (faces) => ({ faces: formatList(faces.map(String), "unit") });

/** @param {Table} table */
function drawCloth(table) {
  const { round, dice_left, wild_ones, cup } = table.view;
  const inPlay = table.seats.reduce((sum, seat) => sum + dice_left[seat], 0);
  const facts = [t("Round {round}", { round }), diceCount(inPlay), wild_ones && t("ones are wild")];
  const chairs = table.seats.map((seat) => drawChair(table, seat));
  const own = cup.map((/** @type {number} */ face) => drawDie(face));
  return h("div", { class: "cloth" }, [
    h("p", {}, facts.filter(Boolean).join(" · ")),
    h("ol", { "aria-label": t("The players") }, chairs),
    own.length > 0 &&
      drawPicture("dice", t("Your dice: {faces}", listed(cup)), own, `cup-${round}`),
  ]);
}

/** @param {Table} table @param {string} seat */
function drawChair(table, seat) {
  const { dice_left, bids, turn, round } = table.view;
  const cup = Array.from({ length: dice_left[seat] }, () => drawDie(0));
  const bid = bids.find((/** @type {Bid} */ each) => each.seat === seat);
  return h("li", { class: classes({ chair: true, active: seat === turn && !table.over }) }, [
    h("bdi", {}, table.names[seat]),
    cup.length
      ? drawPicture("dice", diceCount(cup.length), cup, `cup-${round}-${seat}`)
      : h("span", {}, t("out")),
    bid && drawBid(bid, bid === bids.at(-1)),
  ]);
}

/** The mark of the standing bid glides from seat to seat. @param {Bid} bid @param {boolean} stands */
function drawBid(bid, stands) {
  const label = t("bid {claim}", { claim: inWords(bid) });
  const content = [`${bid.count} ×`, drawDie(bid.face)];
  return drawPicture(classes({ bid: true, stands }), label, content, stands && "bid");
}

/** @param {Table} table */
function drawShowdown(table) {
  const { round, cups, bid, challenger, found } = table.view.showdown;
  /** @param {number} face */
  const drawShown = (face) =>
    drawDie(face, face === bid.face || (face === 1 && table.view.wild_ones) ? "hit" : "faded");
  /** @param {string} seat */
  function drawRow(seat) {
    const label = t("had {faces}", listed(cups[seat]));
    const dice = drawPicture("dice", label, cups[seat].map(drawShown), `shown-${round}-${seat}`);
    return h("li", {}, h("bdi", {}, nameOrYou(table, seat)), dice);
  }
  const name = table.names[challenger];
  const account = [
    whoBid(table, bid),
    challenger === table.seat ? t("You challenged.") : t("{name} challenged.", { name }),
    tn("There was {count}.", "There were {count}.", found),
    loss(table),
  ];
  return h("figure", { class: "showdown" }, [
    h("figcaption", {}, h("b", {}, t("Round {round}", { round })), " · ", account.join(" ")),
    h("ul", {}, table.seats.filter((seat) => seat in cups).map(drawRow)),
  ]);
}
