// Chessmen, and pieces in their style, drawn on a square of 100 units.

import { svg } from "../dom.js";

/** @typedef {{parts: string[], marks?: string}} Outline Each part is filled over the one before */

/** @param {number} x @param {number} y @param {number} r */
export const ball = (x, y, r) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
/** @param {number} y @param {number} width */
const collar = (y, width) =>
  `M${50 - width / 2} ${y}h${width}a3 3 0 0 1 0 7h${-width}a3 3 0 0 1 0-7z`;
const BAND = "M31 68h38l-2 9H33z";
const BASE = "M24 88v-4q0-7 7-7h38q7 0 7 7v4z";

/** By their letters. @type {Record<string, Outline>} */
export const CHESSMEN = {
  p: {
    parts: ["M34 77c7-7 10-15 10-25h12c0 10 3 18 10 25z", ball(50, 34, 12), collar(45, 22)],
  },
  r: {
    parts: ["M33 77l4-37h26l4 37z", "M29 18h10v8h6v-8h10v8h6v-8h10v15l-7 7H36l-7-7z"],
    marks: "M40 40h20",
  },
  n: {
    parts: [
      "M31 77c0-12 13-17 17-30-4 3-8 4-12 5l-7 7c-5 1-11-3-12-9l14-21c1-3 4-6 8-8l1-10 9 8" +
        "c19 1 27 22 23 58z",
    ],
    marks: "M38 32l-2 2M54 27c9 7 12 22 11 42",
  },
  b: {
    parts: [
      "M33 77c6-4 9-9 9-15h16c0 6 3 11 9 15z",
      "M50 19c11 8 17 17 17 26 0 5-3 9-7 12H40c-4-3-7-7-7-12 0-9 6-18 17-26z",
      ball(50, 15, 5),
      collar(56, 26),
    ],
    marks: "M56 32l-8 12",
  },
  q: {
    parts: [
      "M31 68 17 32l18 18-2-29 12 26 5-30 5 30 12-26-2 29 18-18-14 36z",
      ...[
        [17, 31],
        [33, 20],
        [50, 15],
        [67, 20],
        [83, 31],
      ].map(([x, y]) => ball(x, y, 4.5)),
      BAND,
    ],
    marks: "M35 68h30",
  },
  k: {
    parts: [
      "M47 7h6v6h6v6h-6v11h-6V19h-6v-6h6z",
      "M50 54c-13-15-10-27 0-27s13 12 0 27z",
      "M31 68C15 53 18 37 32 37c8 0 14 5 18 13 4-8 10-13 18-13 14 0 17 16 1 31z",
      BAND,
    ],
    marks: "M50 52v16M35 68h30",
  },
};

/** @param {Outline} outline @param {string} colour `white`, `black` or `red` */
export function drawChessman({ parts, marks }, colour) {
  return svg(
    "svg",
    { class: `chessman ${colour}`, viewBox: "0 0 100 100", "aria-hidden": "true" },
    [...parts, BASE].map((d) => svg("path", { d })),
    marks && svg("path", { class: "marks", d: marks }),
  );
}
