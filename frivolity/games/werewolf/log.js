// What has happened in the village: the public events, and the viewer's own visions.

/** @import { Table } from "/static/types.js" */
/** @typedef {{day: number, kind?: string, seat: string, role: string, cause?: string,
 *   votes?: Record<string, string>}} Entry A vision has no `kind`, and only a hanging has `votes` */

import { h } from "/static/dom.js";
import { formatList, wordsOf } from "/static/i18n.js";
import { drawLog } from "/static/tabletop.js";
import { roleName } from "./roles.js";

const { t } = await wordsOf(import.meta.url);

/** The last hanging and what followed it: a night can be over before anyone has seen it.
 * @param {Table} table */
export function drawNews(table) {
  const news = entries(table).filter(({ day }, _, log) => day === log.at(-1)?.day);
  const sentences = news.map((entry) => account(table, entry));
  return news.length > 0 && h("p", { class: "news" }, sentences.join(" "));
}

/** @param {Table} table */
export const drawEvents = (table) =>
  drawLog(entries(table), (entry) => [when(entry), [account(table, entry), tally(table, entry)]]);

/** Oldest first. A night's visions come after that day's hanging and before the night's deaths.
 * @param {Table} table @returns {Entry[]} */
const entries = ({ view: { visions, events } }) =>
  [...visions, ...events].sort((a, b) => a.day - b.day || Number(!a.votes) - Number(!b.votes));

/** @param {Entry} entry */
const when = ({ day, votes }) =>
  !day ? t("Start") : votes ? t("Day {day}", { day }) : t("Night {day}", { day });

/** @param {Table} table @param {Entry} entry */
function account({ names }, { kind, cause, seat, role }) {
  const who = { name: names[seat], role: roleName(role) };
  if (kind === "quiet") return t("The wolves killed nobody.");
  if (kind === "sanctuary") return t("{name} was given sanctuary.", who);
  if (cause === "villager") return t("{name}, {role}, was hanged.", who);
  if (cause === "werewolf") return t("{name}, {role}, was killed by the wolves.", who);
  if (cause === "slayer") return t("{name}, {role}, was slain by the slayers.", who);
  return t("You saw {name} as {role}.", who);
}

/** Who voted for whom, starting with the most votes. @param {Table} table @param {Entry} entry */
function tally({ names, seats }, { votes = {} }) {
  return seats
    .map((target) => ({ name: names[target], voters: seats.filter((it) => votes[it] === target) }))
    .filter(({ voters }) => voters.length)
    .sort((a, b) => b.voters.length - a.voters.length)
    .map(({ name, voters }) => ({ name, voters: formatList(voters.map((it) => names[it])) }))
    .map((camp) => h("small", { class: "muted" }, " ", t("{voters} voted for {name}.", camp)));
}
