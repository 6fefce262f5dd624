// Playing cards, as pictures and in words. A card is a string such as "10H": rank, then suit.

import { svg } from "../dom.js";
import { t, tc } from "../i18n.js";

/** @type {Record<string, string>} */
const RANKS = {
  J: tc("card", "jack"),
  Q: tc("card", "queen"),
  K: tc("card", "king"),
  A: tc("card", "ace"),
};

/** Each is 20 units across, around the origin. @type {Record<string, string>} */
const SHAPES = {
  C: "M-3-1.6a4.8 4.8 0 1 1 6 0A4.8 4.8 0 1 1 1 4.6Q1.3 8 4 10h-8Q-1.3 8-1 4.6A4.8 4.8 0 1 1-3-1.6z",
  D: "M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z",
  S: "M0-10C3-5 9-3 9 2.5c0 4.5-6 5.5-8 2Q1.3 8 4 10h-8Q-1.3 8-1 4.5c-2 3.5-8 2.5-8-2C-9-3-3-5 0-10z",
  H: "M0 10C-3 5-9.5 1-9.5-4.2-9.5-10-2-11 0-5 2-11 9.5-10 9.5-4.2 9.5 1 3 5 0 10z",
};

/** What the court cards wear over their suit. @type {Record<string, string>} */
const CROWNS = {
  J: "M-8 0l-2-9 6 3 4-6 4 6 6-3-2 9z",
  Q: "M-9 0l-4-12 6 5 1-7 4 6 2-8 2 8 4-6 1 7 6-5-4 12z",
  K: "M-11 0l-2-13 7 5 4.5-5v-2h-2v-2.5h2v-2h3v2h2v2.5h-2v2l4.5 5 7-5-2 13z",
};

/** @param {string} card */
export const suitOf = (card) => card.slice(-1);

/** Such as "queen of spades". @param {string} card Or "", for one that lies face down */
export function cardName(card) {
  const rank = RANKS[card.slice(0, -1)] ?? card.slice(0, -1);
  /** @type {Record<string, string>} */
  const names = {
    C: t("{rank} of clubs", { rank }),
    D: t("{rank} of diamonds", { rank }),
    S: t("{rank} of spades", { rank }),
    H: t("{rank} of hearts", { rank }),
  };
  return names[suitOf(card)] ?? t("a hidden card");
}

/** @param {string} card Or "", for a card's back @param {string | false} [motion] */
export function drawCard(card, motion) {
  const [rank, suit] = [card.slice(0, -1), suitOf(card)];
  /** @type {(d: string, x: number, y: number, size: number, name?: string) => Element} */
  const shape = (d, x, y, size, name) =>
    svg("path", { class: name, d, transform: `translate(${x} ${y}) scale(${size})` });
  const look = !card ? "back" : "DH".includes(suit) ? "red" : "";
  const attributes = { viewBox: "0 0 60 84", role: "img", "aria-label": cardName(card) };
  return svg(
    "svg",
    { class: `face ${look}`, "data-motion": motion, ...attributes },
    svg("rect", { x: 0.5, y: 0.5, width: 59, height: 83, rx: 5 }),
    card
      ? [
          svg("text", { x: 14, y: 21, "letter-spacing": rank === "10" && -2 }, rank),
          shape(SHAPES[suit], 14, 33, 0.72),
          rank in CROWNS && shape(CROWNS[rank], 39, 46, 1, "crown"),
          shape(SHAPES[suit], 39, 63, 1.45),
        ]
      : svg("path", { d: "M5 5h50v74H5zM9 9h42v66H9zM11 11h38v62H11z" }),
  );
}
