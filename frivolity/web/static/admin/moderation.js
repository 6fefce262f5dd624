// Reports, finding a player, the acts on them, and the log of those.

import { markedName, me, personLink } from "../club/people.js";
import {
  actionButton,
  askFor,
  keepFresh,
  muted,
  pageTurners,
  searchField,
  showLink,
  textField,
  when,
} from "../club/widgets.js";
import { h } from "../dom.js";
import { button, card, field, Panel, tag } from "../parts.js";
import { pathOf } from "../router.js";
import { ask } from "../session.js";

/** @import { Person, Profile } from "../club/people.js" */
/** @import { Page } from "../club/widgets.js" */
/**
 * @typedef {{person: Profile, muted: number | boolean, banned: number | boolean,
 *   tables: {id: string, game: string}[]}} Status
 * @typedef {{id: number, time: number, reporter: Person, subject: Status, reason: string,
 *   lines: {speaker: Person, words: string, is_reported: boolean}[]}} Report
 * @typedef {{id: number, time: number, moderator: Person | null, act: string,
 *   subject: Person | null, detail: string}} Act
 * @typedef {() => Promise<unknown>} Refresh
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
  reset: "made a password link for",
  remove: "deleted the membership of",
  dismiss: "dismissed a report about",
  void: "voided a game",
  invite: "made an invitation link",
  announce: "changed the announcement",
};

/** @param {AbortSignal} signal */
export function moderation(signal) {
  const [reports, people, log] = [new Panel(), new Panel(), new Panel({ class: "stack" })];
  let search = "";
  /** The cursor of each page of the log that has been turned to. */
  const pages = [0];
  /** @type {Refresh} */
  const refresh = keepFresh(
    signal,
    () =>
      Promise.all([
        ask("reports"),
        ask("statuses", { search }),
        ask("moderation_log", { after: pages.at(-1) }),
      ]),
    ([open, found, acts]) => {
      reports.show(open, () => reportList(open, refresh));
      people.show([found, !search], () => statusList(found.items, search, refresh));
      log.show(acts, () => logPage(acts, pages, refresh));
    },
  );
  const finder = searchField("Find a player", (text) => {
    search = text;
    refresh();
  });
  return h(
    "div",
    { class: "columns" },
    card("Reports", reports.box),
    h("div", { class: "stack" }, card("People", finder, people.box), card("Log", log.box)),
  );
}

/** @param {Page<Report>} open @param {Refresh} refresh */
function reportList({ total: count = 0, items: reports }, refresh) {
  if (!count) return muted("No report is waiting.");
  /** @param {Report} report */
  const row = ({ id, time, reporter, subject, reason, lines }) =>
    h(
      "li",
      { class: "report" },
      h(
        "p",
        {},
        personLink(reporter),
        " reported ",
        personLink(subject.person),
        reason && `: ${reason}`,
      ),
      muted(when(time)),
      h(
        "blockquote",
        {},
        lines.map(({ speaker, words, is_reported: isReported }) =>
          h(
            "p",
            {},
            h("strong", {}, h("bdi", {}, markedName(speaker))),
            " ",
            h(isReported ? "mark" : "span", {}, h("bdi", {}, words)),
          ),
        ),
      ),
      h(
        "div",
        { class: "row" },
        sanctions(subject, refresh),
        actionButton("Dismiss", () => ask("dismiss_report", { id }).then(refresh), {
          "data-key": `dismiss ${id}`,
        }),
      ),
    );
  return [
    h("ul", { class: "rows" }, reports.map(row)),
    count > reports.length && muted(`These are the oldest of ${count}.`),
  ];
}

/** @param {Status[]} found @param {string} search @param {Refresh} refresh */
function statusList(found, search, refresh) {
  /** @type {(word: string, end: number | boolean) => unknown} */
  const mark = (word, end) => end && tag(end === true ? word : `${word} until ${when(end)}`, "bad");
  /** @type {(status: Status, person?: Profile) => HTMLElement} */
  const row = (status, person = status.person) =>
    h(
      "li",
      { class: "report" },
      h(
        "div",
        { class: "row" },
        personLink(person),
        person.is_here && tag("here", "good"),
        person.is_moderator && tag("moderator"),
        mark("muted", status.muted),
        mark("banned", status.banned),
      ),
      muted(
        person.account,
        status.tables.map(({ id, game }) => [" · ", h("a", { href: pathOf("table", id) }, game)]),
      ),
      h("div", { class: "row" }, sanctions(status, refresh), operatorsActs(person, refresh)),
    );
  if (found.length)
    return h(
      "ul",
      { class: "rows" },
      found.map((each) => row(each)),
    );
  return muted(search ? "Nobody is called that." : "Nobody is a moderator, muted or banned.");
}

/** @param {Status} status @param {Refresh} refresh */
function sanctions({ person, muted: isMuted, banned }, refresh) {
  if (person.account === me().account || person.kind === "deleted") return [];
  /** @type {(verb: string, text: string) => HTMLElement} */
  const impose = (verb, text) => {
    const spans = Object.entries(SPANS).map(([span, value]) => h("option", { value }, span));
    const askHow = () =>
      askFor(
        `${text} ${person.name}`,
        text,
        ({ days, reason }) =>
          ask("moderate", { verb, who: person.account, days: Number(days), reason }).then(refresh),
        field("For how long", h("select", { name: "days" }, spans)),
        textField("Reason, for the log", "reason", { required: false, maxlength: 500 }),
      );
    return button(text, askHow, named(text, person));
  };
  return [
    isMuted ? direct("unmute", "Unmute", person, refresh) : impose("mute", "Mute"),
    banned ? direct("unban", "Unban", person, refresh) : impose("ban", "Ban"),
  ];
}

/** @param {Profile} person @param {Refresh} refresh */
function operatorsActs(person, refresh) {
  const { account, name, kind } = person;
  const isOperator = Object.keys(me().administers).length > 0;
  if (!isOperator || account === me().account || !["member", "account"].includes(kind)) return [];
  const reset = async () => {
    const { link } = await ask("moderate", { verb: "reset", who: account });
    showLink("Password link", link, `Give this to ${name} alone. It works once, for two days.`);
    await refresh();
  };
  const askToRemove = () =>
    askFor(
      `Delete ${name}`,
      "Delete the membership",
      () => ask("moderate", { verb: "remove", who: account }).then(refresh),
      h("p", { class: "warning" }, "This cannot be undone, and frees the name for anyone."),
    );
  return [
    person.is_moderator
      ? direct("demote", "Demote", person, refresh)
      : direct("promote", "Make moderator", person, refresh),
    kind === "member" && [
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

/** @type {(verb: string, text: string, person: Person, refresh: Refresh) => HTMLElement} */
const direct = (verb, text, person, refresh) =>
  actionButton(
    text,
    () => ask("moderate", { verb, who: person.account }).then(refresh),
    named(text, person),
  );

/** @param {Page<Act>} page @param {number[]} pages @param {Refresh} refresh */
function logPage({ items: acts, next }, pages, refresh) {
  /** @param {Act} act */
  const row = ({ time, moderator, act, subject, detail }) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        moderator ? personLink(moderator) : "The operator",
        ` ${ACTS[act]} `,
        subject && personLink(subject),
        muted(when(time), detail && ` · ${detail}`),
      ),
    );
  return [
    acts.length ? h("ul", { class: "rows" }, acts.map(row)) : muted("Nothing has been done."),
    pageTurners(pages, next, refresh),
  ];
}
