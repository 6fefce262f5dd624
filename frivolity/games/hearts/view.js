// Hearts, on the card table.

/** @import { Table } from "/static/types.js" */

import { drawCardTable } from "/static/cards.js";
import { h } from "/static/dom.js";
import { nameOrYou } from "/static/duel.js";
import { formatList, formatNumber, wordsOf } from "/static/i18n.js";
import { drawShape, drawSheet } from "/static/tabletop.js";

/** @typedef {{deal: number, points: Record<string, number>, moon: string}} Scored */

const { t, tn } = await wordsOf(import.meta.url);

/** `giver` is how many seats on, round the table, sits the one who passes to the viewer.
 * @type {Record<string, {giver: number, title: string, prompt: string, button: string}>} */
const PASSES = {
  left: {
    giver: 3,
    title: t("Pass left"),
    prompt: t("Pick 3 cards to pass to the left."),
    button: t("Pass 3 cards left"),
  },
  right: {
    giver: 1,
    title: t("Pass right"),
    prompt: t("Pick 3 cards to pass to the right."),
    button: t("Pass 3 cards right"),
  },
  across: {
    giver: 2,
    title: t("Pass across"),
    prompt: t("Pick 3 cards to pass across."),
    button: t("Pass 3 cards across"),
  },
};

export const offersPremoves = true;

/** @param {Table} table */
export function draw(table) {
  const { deal, direction, hand, trick, last_trick, yet_to_pass, turn, winners } = table.view;
  const isPassing = yet_to_pass.length > 0;
  const arrow = drawShape(`towards-${direction}`, "0 0 24 24", "M12 20V4M5 11l7-7 7 7");
  return drawCardTable(table, {
    name: "hearts",
    deal,
    status: status(table),
    headline: table.view.hearts_broken
      ? t("Deal {deal} · hearts are broken", { deal })
      : t("Deal {deal} · no heart played yet", { deal }),
    news: news(table),
    active: table.over ? winners : isPassing ? yet_to_pass : [turn],
    chair: (seat) => ({ notes: notes(table, seat) }),
    trick: isPassing ? undefined : trick,
    centre: isPassing && h("div", { class: "passing" }, arrow, PASSES[direction].title),
    lastTrick: last_trick,
    lastTrickCaption: last_trick && lastTrickCaption(table),
    hand,
    received: received(table),
    label: () => PASSES[direction].button,
    premove: (card) => ["play_card", card],
    below: drawScores(table),
  });
}

/** The deal that has just been scored, until a trick of the next is taken.
 * @param {Table} table @returns {Scored | undefined} */
function justScored({ view }) {
  const latest = view.recent_deals.at(-1);
  return latest?.deal === view.last_trick?.deal ? latest : undefined;
}

/** @param {Table} table */
function news(table) {
  const { deal, moon } = justScored(table) ?? {};
  if (!moon) return deal ? t("Deal {deal} is over.", { deal }) : "";
  if (moon === table.seat) return t("You shot the moon!");
  return t("{name} shot the moon!", { name: table.names[moon] });
}

/** While tricks are played, the card table has its own words. @param {Table} table */
function status(table) {
  const { winners, totals, yet_to_pass, direction } = table.view;
  const list = (/** @type {string[]} */ seats) => formatList(seats.map((it) => table.names[it]));
  const [names, score] = [list(winners), totals[winners[0]]];
  if (winners.length > 1) return t("{names} tied for the win, on {score}.", { names, score });
  if (winners[0] === table.seat) return t("You won, with a score of {score}.", { score });
  if (winners.length) return t("{name} won, with a score of {score}.", { name: names, score });
  if (table.over || !yet_to_pass.length) return;
  if (table.moves.expected.length) return `${news(table)} ${PASSES[direction].prompt}`.trim();
  return t("Waiting for {names} to pass.", { names: list(yet_to_pass) });
}

/** @param {Table} table @param {string} seat */
function notes(table, seat) {
  const { yet_to_pass, taken, totals } = table.view;
  const added = justScored(table)?.points[seat];
  const score = [t("score {score}", { score: totals[seat] })];
  if (added !== undefined) {
    score.push(" ", h("b", {}, `(${formatNumber(added, { signDisplay: "always" })})`));
  }
  if (table.over) return [score];
  if (yet_to_pass.length) return [score, yet_to_pass.includes(seat) ? t("picking") : t("passed")];
  const took = t("took {points}", { points: taken[seat] });
  return [score, taken[seat] ? h("em", { class: "taken" }, took) : took];
}

/** Who passed each of the viewer's new cards, until a trick is taken. @param {Table} table */
function received({ view, seats, seat }) {
  if (view.last_trick?.deal === view.deal) return {};
  const giver = seats[(seats.indexOf(seat ?? "") + PASSES[view.direction]?.giver) % seats.length];
  return Object.fromEntries(view.received?.map((/** @type {string} */ it) => [it, giver]) ?? []);
}

/** @param {Table} table */
function lastTrickCaption({ view, seat, names }) {
  const { winner, points } = view.last_trick;
  const name = names[winner];
  return winner === seat
    ? tn("Last trick: you took {count} point", "Last trick: you took {count} points", points)
    : tn(
        "Last trick: {name} took {count} point",
        "Last trick: {name} took {count} points",
        points,
        {
          name,
        },
      );
}

/** @param {Table} table */
function drawScores(table) {
  const { seats, options, view } = table;
  const moonMark = () => [h("span", { class: "moon" }, t("moon")), " "];
  return drawSheet({
    caption: t("Lowest wins, once someone has {score}", { score: options.game_end_score }),
    titles: ["", ...seats.map((seat) => nameOrYou(table, seat))],
    rows: view.recent_deals.map((/** @type {Scored} */ { deal, points, moon }) => [
      t("Deal {deal}", { deal }),
      ...seats.map((seat) => [seat === moon && moonMark(), points[seat]]),
    ]),
    totals: [t("Total"), ...seats.map((seat) => view.totals[seat])],
  });
}
