// A card table: the seats around a trick or piles, and the viewer's hand. See docs/views.md.

/** @import { Call, Table } from "./types.js" */

import { cardName, drawCard } from "./cards/faces.js";
import { Hands } from "./cards/hand.js";
import { h } from "./dom.js";
import { classes, nameOrYou } from "./duel.js";
import { t, tn } from "./i18n.js";
import { drawButton, drawPicture, drawTabletop } from "./tabletop.js";

export { cardName, drawCard };

/**
 * @typedef {[seat: string, card: string]} Play
 * @typedef {{plays: Play[], winner: string, deal?: number}} Trick One that has been taken
 * @typedef {{label: string, cards: string[], count?: number, move?: Call}} Pile
 * @typedef {{notes?: unknown[], cards?: string[], count?: number, team?: number}} Chair
 * @typedef {Table<any, {picked: string[], held: string, hands: Hands}>} CardsTable
 *
 * @typedef {object} Layout As docs/views.md gives it
 * @property {string} [name]
 * @property {string} [status]
 * @property {number} [deal]
 * @property {unknown} [headline]
 * @property {string} [news]
 * @property {string[]} [active]
 * @property {(seat: string) => Chair} [chair]
 * @property {Play[]} [trick]
 * @property {Trick} [lastTrick]
 * @property {string} [lastTrickCaption]
 * @property {Pile[]} [piles]
 * @property {unknown} [centre]
 * @property {string[]} [hand]
 * @property {{label: string, hand: string[]}[]} [openHands]
 * @property {Record<string, string>} [received]
 * @property {(move: Call) => string[]} [cardsOf]
 * @property {(move: Call) => unknown} [label]
 * @property {(card: string) => Call} [premove]
 * @property {unknown} [below]
 */

/** Where each seat is, from the viewer's round to the left. More than four sit in a row. */
const SIDES = [
  [],
  ["near"],
  ["near", "across"],
  ["near", "left", "right"],
  ["near", "left", "across", "right"],
];

/** @param {Table} table @param {Layout} given */
export function drawCardTable(table, given) {
  const layout = { deal: 0, ...given };
  const { hand, trick, lastTrick, openHands = [] } = layout;
  const hands = new Hands(table, layout);
  table.ui.hands = hands;
  // A finished trick stays on the cloth until the next is led.
  const isLingering = !trick?.length && (lastTrick?.deal ?? layout.deal) === layout.deal;
  const isHolding = table.seat && !table.over;
  return drawTabletop(
    table,
    `card-table sideways ${layout.name ?? ""}`,
    layout.status ?? trickStatus(table, layout),
    drawCloth(table, layout, isLingering ? lastTrick : undefined),
    openHands.map((open) => [
      h("p", { class: "muted owner" }, open.label),
      hands.draw(open.label, open.hand),
    ]),
    isHolding && hand && hands.draw(t("Your hand"), hand),
    isHolding &&
      !hand &&
      h("p", { class: "muted" }, t("Your cards are hidden until play resumes.")),
    hands.drawButtons(),
    h(
      "div",
      { class: "records" },
      lastTrick && drawLastTrick(table, layout, lastTrick, !isLingering),
      layout.below,
    ),
  );
}

/** What was led or who took the trick, and who is to play.
 * @param {Table} table @param {Layout} layout */
function trickStatus(table, { trick, lastTrick, deal, active: [turn] = [] }) {
  if (table.over) return t("The game is over.");
  const isMine = table.moves.expected.length > 0;
  const name = table.names[turn];
  if (!trick || trick.length) {
    const next = isMine ? t("Your turn.") : t("{name} to play.", { name });
    if (!trick) return next;
    const [leader, card] = [trick[0][0], cardName(trick[0][1])];
    const theirs = t("{name} led the {card}.", { name: table.names[leader], card });
    return `${leader === table.seat ? t("You led the {card}.", { card }) : theirs} ${next}`;
  }
  const next = isMine ? t("Your lead.") : t("{name} to lead.", { name });
  if (!lastTrick || (lastTrick.deal ?? deal) !== deal) return next;
  const theirs = t("{name} took the trick.", { name: table.names[lastTrick.winner] });
  return `${lastTrick.winner === table.seat ? t("You took the trick.") : theirs} ${next}`;
}

/** @param {Table} table @param {Layout} layout @param {Trick} [finished] */
function drawCloth(table, layout, finished) {
  const { news, trick, piles, centre, deal } = layout;
  const from = Math.max(table.seats.indexOf(table.seat ?? ""), 0);
  const seats = [...table.seats.slice(from), ...table.seats.slice(0, from)];
  const sides = SIDES[seats.length];
  const sideOf = (/** @type {string} */ seat) =>
    sides?.[seats.indexOf(seat)] ?? (seat === seats[0] ? "near" : "far");
  const [near, ...others] = seats.map((seat) => drawChair(table, layout, seat, sideOf(seat)));
  const drawPlay = (/** @type {Play} */ [seat, card]) =>
    h(
      "li",
      {
        class: classes({ [sideOf(seat)]: true, best: seat === finished?.winner }),
        "data-motion": `${deal}-${card}`,
        "data-motion-from": seat,
      },
      h("bdi", { class: sides && "visually-hidden" }, nameOrYou(table, seat)),
      drawCard(card),
    );
  const plays = (finished?.plays ?? trick)?.map(drawPlay);
  return h(
    "div",
    { class: `cloth ${sides?.includes("left") ? "square" : "long"}`, "data-key": "cloth" },
    news
      ? h("p", { class: "headline news", "data-motion": `news-${deal}` }, news)
      : h("p", { class: "headline" }, layout.headline),
    others,
    h(
      "div",
      { class: "centre", "data-motion": "deck" },
      plays && h("ol", { class: sides ? "trick" : "plays", "aria-label": t("The trick") }, plays),
      piles?.map((pile, index) => drawPile(table, layout, pile, index)),
      centre,
    ),
    near,
  );
}

/** @param {Table} table @param {Layout} layout @param {string} seat @param {string} side */
function drawChair(table, layout, seat, side) {
  const { notes = [], cards, count, team } = layout.chair?.(seat) ?? {};
  const active = layout.active?.includes(seat);
  const held = count && tn("{count} card", "{count} cards", count);
  return h(
    "div",
    {
      class: classes({ chair: true, [side]: true, active }),
      "data-team": team,
      "data-motion": seat,
    },
    h("bdi", {}, table.names[seat]),
    notes.map((note) => note && h("span", {}, note)),
    held ? drawPicture("count", held, [drawCard(""), count]) : null,
    cards?.length ? drawFan(cards, layout) : null,
  );
}

/** @param {string[]} cards @param {Layout} layout */
function drawFan(cards, { deal }) {
  const faces = cards.map((card) => drawCard(card, Boolean(card) && `${deal}-${card}`));
  return h("span", { class: "fan" }, faces);
}

/** @param {Table} table @param {Layout} layout @param {Pile} pile @param {number} index */
function drawPile(table, layout, { label, cards, count, move }, index) {
  const caption = count === undefined ? label : t("{pile}: {count}", { pile: label, count });
  const content = [drawFan(cards, layout), h("span", {}, caption)];
  if (!move) return h("div", { class: "pile", role: "group", "aria-label": label }, content);
  return drawButton(`pile-${index}`, content, () => table.play(...move), { class: "pile" });
}

/** @param {Table} table @param {Layout} layout @param {Trick} trick
 * @param {boolean} isCleared Whether its cards have left the cloth */
function drawLastTrick(table, layout, { plays, winner, deal = layout.deal }, isCleared) {
  const cards = plays.map(([seat, card]) =>
    h(
      "li",
      { class: seat === winner && "best", "data-motion": isCleared && `${deal}-${card}` },
      drawCard(card),
      h("bdi", {}, nameOrYou(table, seat)),
    ),
  );
  const caption = h("figcaption", {}, layout.lastTrickCaption ?? t("Last trick"));
  return h("figure", { class: "previous" }, caption, h("ol", {}, cards));
}
