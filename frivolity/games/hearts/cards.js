// Playing cards. A card is a string such as "10H": its rank, then its suit.

import { svg } from "/static/dom.js";

const RANK_NAMES = { J: "jack", Q: "queen", K: "king", A: "ace" };

// Each shape is 20 units across, around the origin.
const SUITS = {
  C: {
    name: "clubs",
    shape:
      "M-3-1.6a4.8 4.8 0 1 1 6 0A4.8 4.8 0 1 1 1 4.6Q1.3 8 4 10h-8Q-1.3 8-1 4.6" +
      "A4.8 4.8 0 1 1-3-1.6z",
  },
  D: { name: "diamonds", shape: "M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z" },
  S: {
    name: "spades",
    shape:
      "M0-10C3-5 9-3 9 2.5c0 4.5-6 5.5-8 2Q1.3 8 4 10h-8" +
      "Q-1.3 8-1 4.5c-2 3.5-8 2.5-8-2C-9-3-3-5 0-10z",
  },
  H: {
    name: "hearts",
    shape: "M0 10C-3 5-9.5 1-9.5-4.2-9.5-10-2-11 0-5 2-11 9.5-10 9.5-4.2 9.5 1 3 5 0 10z",
  },
};

// What the court cards wear over their suit.
const CROWNS = {
  J: "M-8 0l-2-9 6 3 4-6 4 6 6-3-2 9z",
  Q: "M-9 0l-4-12 6 5 1-7 4 6 2-8 2 8 4-6 1 7 6-5-4 12z",
  K: "M-11 0l-2-13 7 5 4.5-5v-2h-2v-2.5h2v-2h3v2h2v2.5h-2v2l4.5 5 7-5-2 13z",
};

const rankOf = (card) => card.slice(0, -1);
const suitOf = (card) => card.at(-1);

export function nameOf(card) {
  return `${RANK_NAMES[rankOf(card)] ?? rankOf(card)} of ${SUITS[suitOf(card)].name}`;
}

export function drawCard(card) {
  const rank = rankOf(card);
  const shape = (d, x, y, size) =>
    svg("path", { d, transform: `translate(${x} ${y}) scale(${size})` });
  const suit = (...where) => shape(SUITS[suitOf(card)].shape, ...where);
  return svg(
    "svg",
    {
      class: "DH".includes(suitOf(card)) ? "face red" : "face",
      viewBox: "0 0 60 84",
      role: "img",
      "aria-label": nameOf(card),
    },
    svg("rect", { x: 0.5, y: 0.5, width: 59, height: 83, rx: 5 }),
    svg("text", { x: 14, y: 21, "letter-spacing": rank === "10" && -2 }, rank),
    suit(14, 33, 0.72),
    rank in CROWNS && svg("g", { class: "crown" }, shape(CROWNS[rank], 39, 46, 1)),
    suit(39, 63, 1.45),
  );
}
