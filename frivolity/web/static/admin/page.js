// /admin: reports, acts on players and their log; and for an account under `admins`, the services.

import { ratedGames } from "../club/games.js";
import { columnsOf, entry, headingOf, rowOf, stackOf } from "../club/layout.js";
import { listOf, pagedList, rows } from "../club/loading.js";
import { page, signInNotice } from "../club/page.js";
import { markedName, me, personLink, personTags } from "../club/people.js";
import {
  actionButton,
  askFor,
  muted,
  searchField,
  showLink,
  textField,
  warning,
  when,
} from "../club/widgets.js";
import { h } from "../dom.js";
import { button, card, field, tag } from "../parts.js";
import { pathOf } from "../router.js";
import { ask } from "../session.js";
import { services } from "./services.js";

export const adminPage = page("Admin", (signal) => {
  if (!me()?.is_moderator) {
    return signInNotice("For moderators", "Sign in as a moderator, or as one of the admins.");
  }
  return [
    headingOf(
      h("h1", {}, "Admin"),
      button("Announce to everyone", askToAnnounce),
      button("Invite members", askToInvite),
    ),
    moderation(signal),
    Object.keys(me().administers).length > 0 && services(signal),
  ];
});

function askToAnnounce() {
  askFor(
    "Announce to everyone",
    "Announce",
    ({ words }) => ask("announce", { words }),
    textField("Message", "words", { required: false, maxlength: 500, autofocus: true }),
    muted("It shows across the top of every page. An empty message takes the last one down."),
  );
}

function askToInvite() {
  const number = { type: "number", min: 1 };
  askFor(
    "Invite members",
    "Make a link",
    async ({ uses, days }) => {
      const link = await ask("invitation_link", { uses: Number(uses), days: Number(days) });
      showLink("Invitation", link, "Whoever has this link can join. It is shown only now.");
    },
    textField("For how many people", "uses", { ...number, value: 1, max: 1000 }),
    textField("For how many days", "days", { ...number, value: 14, max: 3650 }),
  );
}

/**
 * @typedef {{person: Profile, muted: number | boolean, banned: number | boolean,
 *   tables: {id: string, game: string}[]}} Status
 * @typedef {{id: number, time: number, reporter: Person, subject: Status, reason: string,
 *   lines: {speaker: Person, words: string, is_reported: boolean}[]}} Report
 * @typedef {{id: number, time: number, moderator: Person | null, act: string,
 *   subject: Person | null, detail: string}} Act
 */

const SPANS = { "A day": 1, "A week": 7, "A month": 30, "With no end": 0 };
/** @type {Record<string, string>} */
const ACTS = {
  mute: "muted",
  unmute: "ended the mute of",
  ban: "banned",
  unban: "ended the ban of",
  promote: "made a moderator of",
  demote: "took the moderator's powers from",
  make_organiser: "made an organiser of",
  unmake_organiser: "took the organiser's powers from",
  reset: "made a password link for",
  remove: "deleted the membership of",
  dismiss: "dismissed a report about",
  void: "voided a game",
  invite: "made an invitation link",
  announce: "changed the announcement",
};

/** @param {AbortSignal} signal */
function moderation(signal) {
  const topic = "moderation";
  const reports = pagedList(signal, topic, () => ask("reports"), reportList);
  const none = "Nobody is a moderator, an organiser, muted or banned.";
  const statusList = listOf(statusRow, none, "Nobody is called that.");
  const people = pagedList(signal, topic, (_, search) => ask("statuses", { search }), statusList);
  const acts = listOf(actRow, "Nothing has been done.");
  const log = pagedList(signal, topic, (after) => ask("moderation_log", { after }), acts);
  const finder = searchField("Find a player", people.search);
  return columnsOf(
    stackOf(card("Reports", reports.box), ratedGames(signal)),
    stackOf(card("People", finder, people.box), card("Log", log.box)),
  );
}

/** @param {Page<Report>} open @param {unknown} pager */
function reportList(open, pager) {
  const { total = 0, items } = open;
  const more = total > items.length && muted(`These are the oldest of ${total}.`);
  return [rows(open, reportRow, "No report is waiting."), more, pager];
}

/** @param {Report} report */
function reportRow({ id, time, reporter, subject, reason, lines }) {
  const who = [personLink(reporter), " reported ", personLink(subject.person)];
  const key = { "data-key": `dismiss ${id}` };
  const dismiss = actionButton("Dismiss", () => ask("dismiss_report", { id }), key);
  return h(
    "li",
    { class: "report" },
    h("p", {}, who, reason && `: ${reason}`),
    muted(when(time)),
    lines.length > 0 && h("blockquote", {}, lines.map(quoted)),
    rowOf(sanctions(subject), dismiss),
  );
}

/** @param {Report["lines"][0]} line */
function quoted({ speaker, words, is_reported: isReported }) {
  const name = h("strong", {}, h("bdi", {}, markedName(speaker)));
  return h("p", {}, name, " ", h(isReported ? "mark" : "span", {}, h("bdi", {}, words)));
}

/** @param {Status} status */
function statusRow(status) {
  const { person, tables } = status;
  /** @type {(word: string, end: number | boolean) => unknown} */
  const mark = (word, end) => end && tag(end === true ? word : `${word} until ${when(end)}`, "bad");
  const marks = [personTags(person), mark("muted", status.muted), mark("banned", status.banned)];
  const links = tables.map(({ id, game }) => [" · ", h("a", { href: pathOf("table", id) }, game)]);
  return h(
    "li",
    { class: "report" },
    rowOf(personLink(person), marks),
    muted(person.account, links),
    rowOf(sanctions(status), operatorsActs(person)),
  );
}

/** @param {Status} status */
function sanctions({ person, muted: isMuted, banned }) {
  if (person.account === me().account) return [];
  /** @type {(verb: string, text: string) => HTMLElement | null} */
  const impose = (verb, text) => {
    if (person.kind === "deleted") return null;
    const spans = Object.entries(SPANS).map(([span, value]) => h("option", { value }, span));
    const askHow = () =>
      askFor(
        `${text} ${person.name}`,
        text,
        ({ days, reason }) =>
          ask("moderate", { verb, who: person.account, days: Number(days), reason }),
        field("For how long", h("select", { name: "days" }, spans)),
        textField("Reason, for the log", "reason", { required: false, maxlength: 500 }),
      );
    return button(text, askHow, named(text, person));
  };
  return [
    isMuted ? direct("unmute", "Unmute", person) : impose("mute", "Mute"),
    banned ? direct("unban", "Unban", person) : impose("ban", "Ban"),
  ];
}

/** @param {Profile} person */
function operatorsActs(person) {
  const { account, name, kind } = person;
  const isOperator = Object.keys(me().administers).length > 0;
  if (
    !isOperator ||
    account === me().account ||
    !["member", "bot_member", "account"].includes(kind)
  )
    return [];
  const reset = async () => {
    const { link } = await ask("moderate", { verb: "reset", who: account });
    showLink("Password link", link, `Give this to ${name} alone. It works once, for two days.`);
  };
  const remove = () => ask("moderate", { verb: "remove", who: account });
  const caution = "This cannot be undone. The name is free again in 30 days.";
  const askToRemove = () =>
    askFor(`Delete ${name}`, "Delete the membership", remove, warning(caution));
  return [
    person.is_moderator
      ? direct("demote", "Demote", person)
      : direct("promote", "Make moderator", person),
    person.is_organiser
      ? direct("unmake_organiser", "No longer organiser", person)
      : direct("make_organiser", "Make organiser", person),
    kind !== "account" && [
      actionButton("Password link", reset, named("Password link", person)),
      button("Delete", askToRemove, named("Delete", person)),
    ],
  ];
}

/** @type {(text: string, person: Person) => Record<string, string>} */
const named = (text, { account, name }) => ({
  "data-key": `${text} ${account}`,
  "aria-label": `${text}: ${name}`,
});

/** @type {(verb: string, text: string, person: Person) => HTMLElement} */
const direct = (verb, text, person) =>
  actionButton(text, () => ask("moderate", { verb, who: person.account }), named(text, person));

/** @param {Act} act */
function actRow({ time, moderator, act, subject, detail }) {
  const who = moderator ? personLink(moderator) : "The operator";
  const note = muted(when(time), detail && ` · ${detail}`);
  return entry([who, ` ${ACTS[act]} `, subject && personLink(subject), note]);
}
