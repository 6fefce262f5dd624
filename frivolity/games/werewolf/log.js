// What has happened in the village: the public events, and the viewer's own visions.

/** @import { Happening, Vision, Werewolf } from "./types.js" */
/** @typedef {Happening | Vision & {kind: "vision"}} Entry */

import { h } from "/static/dom.js";

/** @type {Record<string, string>} */
export const FATES = {
  villager: "hanged",
  werewolf: "killed by the wolves",
  slayer: "slain by the slayers",
};
const list = new Intl.ListFormat("en");

/** The last hanging and what followed it: a night can be over before anyone has seen it.
 * @param {Werewolf} table */
export function drawNews(table) {
  const log = entries(table);
  const news = log.filter(({ day }) => day === log.at(-1)?.day);
  const sentences = news.map((entry) => account(table, entry));
  return news.length > 0 && h("p", { class: "news" }, sentences.join(" "));
}

/** @param {Werewolf} table */
export function drawLog(table) {
  const items = entries(table).map((entry) =>
    h("li", {}, h("b", {}, when(entry)), h("span", {}, account(table, entry), tally(table, entry))),
  );
  const attributes = { class: "events", "aria-label": "Events, latest first" };
  return items.length > 0 && h("ol", attributes, items.toReversed());
}

/** Oldest first. A night's visions come after that day's hanging and before the night's deaths.
 * @param {Werewolf} table @returns {Entry[]} */
function entries({ view }) {
  /** @type {Entry[]} */
  const visions = view.visions.map((vision) => ({ ...vision, kind: "vision" }));
  const isNight = (/** @type {Entry} */ entry) => Number(!votesOf(entry));
  return [...visions, ...view.events].sort((a, b) => a.day - b.day || isNight(a) - isNight(b));
}

/** @param {Entry} entry */
const votesOf = (entry) => (entry.kind === "death" ? entry.votes : undefined);

/** @param {Entry} entry */
function when(entry) {
  if (!entry.day) return "Start";
  return `${votesOf(entry) ? "Day" : "Night"} ${entry.day}`;
}

/** @param {Werewolf} table @param {Entry} entry */
function account({ names }, entry) {
  if (entry.kind === "quiet") return "The wolves killed nobody.";
  const name = names[entry.seat];
  if (entry.kind === "sanctuary") return `${name} was given sanctuary.`;
  if (entry.kind === "vision") return `You saw ${name} as a ${entry.role}.`;
  return `${name}, a ${entry.role}, was ${FATES[entry.cause]}.`;
}

/** Who voted for whom, starting with the most votes.
 * @param {Werewolf} table @param {Entry} entry */
function tally({ names, seats }, entry) {
  const votes = votesOf(entry) ?? {};
  return seats
    .map((target) => ({ target, voters: seats.filter((seat) => votes[seat] === target) }))
    .filter(({ voters }) => voters.length)
    .sort((a, b) => b.voters.length - a.voters.length)
    .map(({ target, voters }) => {
      const backers = list.format(voters.map((seat) => names[seat]));
      return h("span", { class: "tally muted" }, ` ${backers} voted for ${names[target]}.`);
    });
}
