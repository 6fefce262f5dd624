// Dice, as pictures and in words.

import { svg } from "/static/dom.js";

export const FACES = [1, 2, 3, 4, 5, 6];
const NAMES = ["one", "two", "three", "four", "five", "six"];
/** For each face, the cells of a three-by-three grid that have a pip. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {number} face */
export const plural = (face) => `${NAMES[face - 1]}${face === 6 ? "es" : "s"}`;

/** Such as "3 fours". @param {{count: number, face: number}} claim */
export const inWords = ({ count, face }) =>
  `${count} ${count === 1 ? NAMES[face - 1] : plural(face)}`;

/** @param {number} face Or 0, for a die that cannot be seen */
export function drawDie(face, look = "") {
  const pips = (PIPS[face - 1] ?? []).map((cell) =>
    svg("circle", { cx: 6.5 + 5.5 * (cell % 3), cy: 6.5 + 5.5 * Math.floor(cell / 3), r: 2.1 }),
  );
  return svg(
    "svg",
    { class: `die ${face ? look : "unseen"}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("rect", { x: 0.5, y: 0.5, width: 23, height: 23, rx: 5 }),
    pips,
  );
}
