// A rating over time, with a band for its uncertainty.

import { h, svg } from "../dom.js";
import { day } from "./widgets.js";

const [WIDTH, HEIGHT] = [100, 40];

/** @param {number[][]} points The time, rating and deviation after each game, oldest first. */
export function ratingGraph(points) {
  const times = points.map(([time]) => time);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const low = Math.floor(Math.min(...points.map(([, r, d]) => r - d)) / 50) * 50;
  const high = Math.ceil(Math.max(...points.map(([, r, d]) => r + d)) / 50) * 50;
  /** @param {number} deviations */
  const line = (deviations) => {
    const heights = points.map(([, r, d]) => (HEIGHT * (high - r - deviations * d)) / (high - low));
    if (first === last) return [`0,${heights.at(-1)}`, `${WIDTH},${heights.at(-1)}`];
    return heights.map((y, n) => `${(WIDTH * (times[n] - first)) / (last - first)},${y}`);
  };
  const [began, now] = [points[0][1], points[points.length - 1][1]];
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `Rating over time: from ${began} on ${day(first)} to ${now} on ${day(last)}`,
    },
    svg("polygon", { points: [...line(1), ...line(-1).reverse()].join(" ") }),
    svg("polyline", { points: line(0).join(" ") }),
  );
  /** @type {(axis: string, ...labels: unknown[]) => HTMLElement} */
  const labels = (axis, ...labels) =>
    h(
      "div",
      { class: axis, "aria-hidden": "true" },
      labels.map((each) => h("span", {}, each)),
    );
  return h(
    "div",
    { class: "rating-graph" },
    labels("y", high, (high + low) / 2, low),
    picture,
    labels("x", day(first), day(last)),
  );
}
