// Spades, on the card table.

/** @import { Table } from "/static/types.js" */

import { drawCardTable } from "/static/cards.js";
import { h } from "/static/dom.js";
import { nameOrYou } from "/static/duel.js";
import { formatList, formatNumber, wordsOf } from "/static/i18n.js";
import { drawSheet } from "/static/tabletop.js";

/**
 * @typedef {{contract: number, tricks: number, nils: boolean[], penalty: number, points: number}} Score
 * @typedef {{deal: number, sides: Score[]}} Scored
 */

const { t, tn } = await wordsOf(import.meta.url);
const NIL = 0;

export const offersPremoves = true;

/** @param {Table} table */
export function draw(table) {
  const { deal, bids, turn, trick, last_trick, hand, winners } = table.view;
  const isBidding = table.seats.some((seat) => !(seat in bids));
  return drawCardTable(table, {
    name: "spades",
    deal,
    status: winners.length ? result(table) : isBidding && !table.over ? bidding(table) : undefined,
    headline: drawStandings(table, isBidding),
    active: table.over ? winners : [turn],
    chair: (seat) => ({ notes: notes(table, seat, isBidding), team: sideOf(table, seat) }),
    trick: isBidding ? undefined : trick,
    centre: isBidding && drawNews(table),
    lastTrick: last_trick,
    hand,
    label: ([, tricks]) => (tricks === NIL ? t("Nil") : formatNumber(tricks)),
    premove: (card) => ["play_card", card],
    below: drawScores(table),
  });
}

/** @param {Table} table @param {string | null} seat A watcher sits behind the first */
const sideOf = ({ seats }, seat) => Math.max(seats.indexOf(seat ?? ""), 0) % 2;
/** The viewer's first. @param {Table} table */
const sides = (table) => [sideOf(table, table.seat), 1 - sideOf(table, table.seat)];
/** @param {Table} table @param {number} side */
const members = (table, side) => table.seats.filter((seat) => sideOf(table, seat) === side);
/** @param {number} points */
const signed = (points) => formatNumber(points, { signDisplay: "exceptZero" });

/** @param {Table} table */
function result({ view: { winners, totals }, seat, names }) {
  const score = { won: Math.max(...totals), lost: Math.min(...totals) };
  if (winners.includes(seat)) return t("Your side won, with {won} to {lost}.", score);
  const [one, other] = winners.map((/** @type {string} */ each) => names[each]);
  return t("{one} and {other} won, with {won} to {lost}.", { one, other, ...score });
}

/** @param {Table} table */
function bidding({ view: { bids, turn }, moves, names, seats }) {
  if (!moves.expected.length) return t("{name} to bid.", { name: names[turn] });
  const tricks = bids[seats[(seats.indexOf(turn) + 2) % seats.length]];
  if (tricks === undefined) return t("Your bid: how many tricks will you take?");
  if (tricks === NIL) return t("Your partner bid nil. How many tricks will you take?");
  return t("Your partner bid {tricks}. How many tricks will you take?", { tricks });
}

/** Each side's points and bags, and how its contract stands.
 * @param {Table} table @param {boolean} isBidding */
function drawStandings(table, isBidding) {
  const { totals, bags, bids, won } = table.view;
  return sides(table).map((side, index) => {
    const sum = (/** @type {Record<string, number>} */ counts) =>
      members(table, side).reduce((total, seat) => total + counts[seat], 0);
    const titles = table.seat ? [t("We"), t("They")] : [t("North–South"), t("East–West")];
    const progress = !isBidding && t("{tricks} of {bid}", { tricks: sum(won), bid: sum(bids) });
    const held = tn("{count} bag", "{count} bags", bags[side]);
    return h(
      "span",
      { "data-team": side },
      h("b", {}, titles[index], " ", formatNumber(totals[side])),
      h("span", {}, " ", progress ? `${progress} · ${held}` : held, " "),
    );
  });
}

/** What the last deal gave each side, or else what there is to do. @param {Table} table */
function drawNews(table) {
  /** @type {Scored | undefined} */
  const scored = table.view.recent_deals.at(-1);
  if (!scored) return t("Spades are trumps");
  const added = (/** @type {number} */ side) =>
    h("b", { "data-team": side }, " ", signed(scored.sides[side].points));
  const title = h("span", {}, t("Deal {deal} is over.", { deal: scored.deal }));
  return h("p", { class: "scored" }, title, sides(table).map(added));
}

/** @param {Table} table @param {string} seat @param {boolean} isBidding */
function notes({ view: { bids, won, dealer } }, seat, isBidding) {
  const [bid, tricks] = [bids[seat], won[seat]];
  if (bid === undefined) return [seat === dealer ? t("dealer") : t("to bid")];
  if (bid !== NIL && isBidding) return [h("b", {}, t("bid {bid}", { bid }))];
  if (bid !== NIL) return [t("{tricks} of {bid}", { tricks, bid })];
  return [tricks ? h("em", {}, t("nil, but took {tricks}", { tricks })) : h("b", {}, t("bid nil"))];
}

/** @param {Score} score */
function drawScore({ contract, tricks, nils, penalty, points }) {
  const reasons = [
    t("{tricks} of {bid}", { tricks, bid: contract }),
    ...nils.map((isMade) => (isMade ? t("nil made") : t("nil failed"))),
    ...(penalty ? [t("too many bags")] : []),
  ];
  return [signed(points), " ", h("small", { class: "muted" }, reasons.join(" · "))];
}

/** @param {Table} table */
function drawScores(table) {
  const { recent_deals, totals } = table.view;
  const title = (/** @type {number} */ side) =>
    formatList(members(table, side).map((seat) => nameOrYou(table, seat)));
  return drawSheet({
    caption: t("First to {target} wins; a side at −200 loses", { target: table.options.target }),
    titles: ["", ...sides(table).map(title)],
    rows: recent_deals.map((/** @type {Scored} */ scored) => [
      t("Deal {deal}", { deal: scored.deal }),
      ...sides(table).map((side) => drawScore(scored.sides[side])),
    ]),
    totals: [t("Total"), ...sides(table).map((side) => formatNumber(totals[side]))],
  });
}
