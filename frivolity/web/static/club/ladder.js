// A game's ladder at one pace.

import { h } from "../dom.js";
import { button, card, Panel } from "../parts.js";
import { pathOf } from "../router.js";
import { ask } from "../session.js";
import { me, personLink } from "./people.js";
import { keepFresh, muted } from "./widgets.js";

/** @import { Person } from "./people.js" */
/**
 * @typedef {{rating: number, deviation: number, games: number, provisional: boolean}} Rating
 * @typedef {Rating & {rank: number, player: Person}} Rung
 * @typedef {{total: number, items: Rung[]}} Ladder
 */

export const PACES = { live: "Live", slow: "Slow", open: "No clock" };
const PAGE = 25;
const LEADERS = 5;

/** @param {Rating} rating */
export const ratingText = ({ rating, provisional }) => `${rating}${provisional ? "?" : ""}`;

/** The top of each ladder, for a game's page. @param {AbortSignal} signal @param {string} parlor */
export function leaders(signal, parlor) {
  const panel = new Panel();
  const paces = Object.entries(PACES);
  /** @param {Ladder} ladder @param {number} n */
  const top = ({ total: size, items: entries }, n) =>
    size > 0 && [
      h("h3", {}, h("a", { href: pathOf("players", parlor, paces[n][0]) }, paces[n][1])),
      rungs(entries.slice(0, LEADERS)),
    ];
  keepFresh(
    signal,
    () => Promise.all(paces.map(([pace]) => ask("ladder", { parlor, pace }))),
    (/** @type {Ladder[]} */ ladders) =>
      panel.show(
        ladders,
        () =>
          ladders.every(Boolean) &&
          card("Ladder", ladders.some((each) => each.total) ? ladders.map(top) : nobody()),
      ),
  );
  return panel.box;
}

/**
 * The whole ladder, a page at a time.
 * @param {AbortSignal} signal @param {string} parlor @param {string} pace
 */
export function wholeLadder(signal, parlor, pace) {
  const panel = new Panel({ class: "stack" });
  let [start, search] = [0, ""];
  /** @param {number} to @param {string} text */
  const turn = (to, text = search) => {
    [start, search] = [to, text.trim()];
    refresh();
  };
  /** @param {Ladder | null} ladder */
  const draw = (ladder) => {
    if (!ladder) return muted("There are no ratings here just now.");
    const { total: size, items: entries } = ladder;
    if (!entries.length) return size ? muted("Nobody of that name is on it.") : nobody();
    const last = Math.floor((size - 1) / PAGE) * PAGE;
    /** @type {(text: string, to: number) => HTMLElement} */
    const pager = (text, to) =>
      button(text, () => turn(to), { disabled: to === start || to < 0 || to > last });
    return [
      rungs(entries),
      !search &&
        size > PAGE &&
        h(
          "div",
          { class: "row" },
          pager("First", 0),
          pager("Previous", start - PAGE),
          pager("Next", start + PAGE),
          pager("Last", last),
        ),
      muted(`${size} in all. A rating with ? is provisional, and is listed after the others.`),
    ];
  };
  const refresh = keepFresh(
    signal,
    () => ask("ladder", { parlor, pace, after: start, search }),
    (ladder) => panel.show([ladder, search], () => draw(ladder)),
  );
  return { box: panel.box, search: (/** @type {string} */ text) => turn(0, text) };
}

const nobody = () =>
  muted("Nobody has a rating yet. A game with a clock counts only if it is rated.");

/** @param {Rung[]} entries */
function rungs(entries) {
  const titles = ["#", "Player", "Games", "Rating"];
  /** @param {Rung} rung */
  const row = (rung) =>
    h(
      "tr",
      { class: rung.player.account === me().account && "mine" },
      h("td", {}, rung.rank),
      h("td", { class: "wide" }, personLink(rung.player)),
      h("td", {}, rung.games),
      h("td", { title: `± ${rung.deviation}` }, ratingText(rung)),
    );
  const head = titles.map((title) => h("th", {}, title));
  return h(
    "table",
    { class: "grid ladder" },
    h("thead", {}, h("tr", {}, head)),
    h("tbody", {}, entries.map(row)),
  );
}
