// A game's ladder at one pace.

import { h } from "../dom.js";
import { card } from "../parts.js";
import { pathOf } from "../router.js";
import { ask } from "../session.js";
import { liveBox, pagedList } from "./loading.js";
import { me, personLink } from "./people.js";
import { muted } from "./widgets.js";

/** @import { Person } from "./people.js" */
/**
 * @typedef {{rating: number, deviation: number, games: number, provisional: boolean}} Rating
 * @typedef {Rating & {rank: number, player: Person}} Rung
 * @typedef {import("./loading.js").Page<Rung>} Ladder
 */

export const PACES = { live: "Live", slow: "Slow", open: "No clock" };
const LEADERS = 5;

/** @param {Rating} rating */
export const ratingText = ({ rating, provisional }) => `${rating}${provisional ? "?" : ""}`;

/** The top of each ladder, for a game's page. @param {AbortSignal} signal @param {string} parlor */
export function leaders(signal, parlor) {
  const paces = Object.entries(PACES);
  /** @param {Ladder} ladder @param {number} n */
  const top = ({ total: size, items: entries }, n) =>
    Boolean(size) && [
      h("h3", {}, h("a", { href: pathOf("players", parlor, paces[n][0]) }, paces[n][1])),
      rungs(entries.slice(0, LEADERS)),
    ];
  return liveBox(
    signal,
    "results",
    () => Promise.all(paces.map(([pace]) => ask("ladder", { parlor, pace }))),
    (ladders) =>
      ladders.every(Boolean) &&
      card("Ladder", ladders.some((each) => each.total) ? ladders.map(top) : nobody()),
  ).box;
}

/** @param {AbortSignal} signal @param {{parlor: string, pace: string}} chosen It may change. */
export function wholeLadder(signal, chosen) {
  const none = { items: [], next: null, is_complete: true };
  /** @type {(after: number, search: string) => Promise<Ladder>} */
  const fetch = async (after, search) =>
    (await ask("ladder", { ...chosen, after, search })) ?? none;
  return pagedList(signal, "results", fetch, draw);
}

/** @type {(ladder: Ladder, pager: unknown) => unknown} */
function draw({ total, items }, pager) {
  if (total === undefined) return muted("There are no ratings here.");
  if (!items.length) return [total ? muted("Nobody of that name is on it.") : nobody(), pager];
  const words = `${total} in all. A rating with ? is provisional, and is listed after the others.`;
  return [rungs(items), pager, muted(words)];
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
  const parts = [h("thead", {}, h("tr", {}, head)), h("tbody", {}, entries.map(row))];
  return h("table", { class: "grid ladder" }, parts);
}
