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
import { gameText, t, tc } from "../i18n.js";
import { button, card, field, tag } from "../parts.js";
import { pathOf } from "../router.js";
import { ask } from "../session.js";
import { importPage } from "./member-import.js";
import { membersPage } from "./members.js";
import { services } from "./services.js";

export const adminPage = page(t("Admin"), (signal, [part]) => {
  const isOperator = Object.keys(me()?.administers ?? {}).length > 0;
  if (part && !isOperator) return signInNotice(t("For admins"), t("Sign in as one of the admins."));
  if (part) return part === "import" ? importPage(signal) : membersPage(signal);
  if (!me()?.is_moderator) {
    return signInNotice(t("For moderators"), t("Sign in as a moderator, or as one of the admins."));
  }
  return [
    headingOf(
      h("h1", {}, t("Admin")),
      isOperator && h("a", { class: "button", href: "/admin/members" }, t("Members")),
      button(t("Announce to everyone"), askToAnnounce),
      button(t("Invite members"), askToInvite),
    ),
    moderation(signal),
    isOperator && services(signal),
  ];
});

function askToAnnounce() {
  askFor(
    t("Announce to everyone"),
    t("Announce"),
    ({ words }) => ask("announce", { words }),
    textField(t("Message"), "words", { required: false, maxlength: 500, autofocus: true }),
    muted(t("It shows across the top of every page. An empty message takes the last one down.")),
  );
}

function askToInvite() {
  const number = { type: "number", min: 1 };
  askFor(
    t("Invite members"),
    t("Make a link"),
    async ({ uses, days }) => {
      const link = await ask("invitation_link", { uses: Number(uses), days: Number(days) });
      showLink(t("Invitation"), link, t("Whoever has this link can join. It is shown only now."));
    },
    textField(t("For how many people"), "uses", { ...number, value: 1, max: 1000 }),
    textField(t("For how many days"), "days", { ...number, value: 14, max: 3650 }),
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

const SPANS = [
  [1, t("A day")],
  [7, t("A week")],
  [30, t("A month")],
  [0, t("With no end")],
];
/** @type {Record<string, (who: {by: Node | string, name: Node | string}) => unknown>} */
const ACTS = {
  mute: (who) => t("{by} muted {name}", who),
  unmute: (who) => t("{by} ended the mute of {name}", who),
  ban: (who) => t("{by} banned {name}", who),
  unban: (who) => t("{by} ended the ban of {name}", who),
  promote: (who) => t("{by} made a moderator of {name}", who),
  demote: (who) => t("{by} took the moderator's powers from {name}", who),
  make_organiser: (who) => t("{by} made an organiser of {name}", who),
  unmake_organiser: (who) => t("{by} took the organiser's powers from {name}", who),
  reset: (who) => t("{by} made a password link for {name}", who),
  remove: (who) => t("{by} deleted the membership of {name}", who),
  dismiss: (who) => t("{by} dismissed a report about {name}", who),
  void: (who) => t("{by} voided a game", who),
  invite: (who) => t("{by} made an invitation link", who),
  import: (who) => t("{by} imported a list of members", who),
  first_links: (who) => t("{by} made links for the members without a password", who),
  rename: (who) => t("{by} renamed {name}", who),
  announce: (who) => t("{by} changed the announcement", who),
};

/** @param {AbortSignal} signal */
function moderation(signal) {
  const topic = "moderation";
  const reports = pagedList(signal, topic, () => ask("reports"), reportList);
  const none = t("Nobody is a moderator, an organiser, muted or banned.");
  const statusList = listOf(statusRow, none, t("Nobody is called that."));
  const people = pagedList(signal, topic, (_, search) => ask("statuses", { search }), statusList);
  const acts = listOf(actRow, t("Nothing has been done."));
  const log = pagedList(signal, topic, (after) => ask("moderation_log", { after }), acts);
  const finder = searchField(t("Find a player"), people.search);
  return columnsOf(
    stackOf(card(t("Reports"), reports.box), ratedGames(signal)),
    stackOf(card(t("People"), finder, people.box), card(t("Log"), log.box)),
  );
}

/** @param {Page<Report>} open @param {unknown} pager */
function reportList(open, pager) {
  const { total = 0, items } = open;
  const more = total > items.length && muted(t("These are the oldest of {total}.", { total }));
  return [rows(open, reportRow, t("No report is waiting.")), more, pager];
}

/** @param {Report} report */
function reportRow({ id, time, reporter, subject, reason, lines }) {
  const who = t("{by} reported {name}", {
    by: personLink(reporter),
    name: personLink(subject.person),
  });
  const key = { "data-key": `dismiss ${id}` };
  const dismiss = actionButton(tc("a report", "Dismiss"), () => ask("dismiss_report", { id }), key);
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
  const { muted: muteEnd, banned: banEnd } = status;
  const marks = [
    personTags(person),
    muteEnd &&
      tag(muteEnd === true ? t("muted") : t("muted until {time}", { time: when(muteEnd) }), "bad"),
    banEnd &&
      tag(banEnd === true ? t("banned") : t("banned until {time}", { time: when(banEnd) }), "bad"),
  ];
  const links = tables.map(({ id, game }) => [
    " · ",
    h("a", { href: pathOf("table", id) }, gameText(game)),
  ]);
  return h(
    "li",
    { class: "report" },
    rowOf(personLink(person), marks),
    muted(h("span", { translate: "no" }, person.account), links),
    rowOf(sanctions(status), operatorsActs(person)),
  );
}

/** @param {Status} status */
function sanctions({ person, muted: isMuted, banned }) {
  if (person.account === me().account) return [];
  /** @type {(verb: string, text: string, title: string) => HTMLElement | null} */
  const impose = (verb, text, title) => {
    if (person.kind === "deleted") return null;
    const spans = SPANS.map(([value, span]) => h("option", { value }, span));
    const askHow = () =>
      askFor(
        title,
        text,
        ({ days, reason }) =>
          ask("moderate", { verb, who: person.account, days: Number(days), reason }),
        field(t("For how long"), h("select", { name: "days" }, spans)),
        textField(t("Reason, for the log"), "reason", { required: false, maxlength: 500 }),
      );
    return button(text, askHow, named(text, person));
  };
  return [
    isMuted
      ? direct("unmute", t("Unmute"), person)
      : impose("mute", t("Mute"), t("Mute {name}", { name: person.name })),
    banned
      ? direct("unban", t("Unban"), person)
      : impose("ban", t("Ban"), t("Ban {name}", { name: person.name })),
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
    showLink(
      t("Password link"),
      link,
      t("Give this to {name} alone. It works once, for two days.", { name }),
    );
  };
  const remove = () => ask("moderate", { verb: "remove", who: account });
  const caution = t("This cannot be undone. The name is free again in 30 days.");
  const askToRemove = () =>
    askFor(t("Delete {name}", { name }), t("Delete the membership"), remove, warning(caution));
  return [
    person.is_moderator
      ? direct("demote", t("Demote"), person)
      : direct("promote", t("Make moderator"), person),
    person.is_organiser
      ? direct("unmake_organiser", t("No longer organiser"), person)
      : direct("make_organiser", t("Make organiser"), person),
    kind !== "account" && [
      actionButton(t("Password link"), reset, named(t("Password link"), person)),
      button(t("Delete"), askToRemove, named(t("Delete"), person)),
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
  const by = moderator ? personLink(moderator) : t("The operator");
  const note = muted(when(time), detail && ` · ${detail}`);
  return entry([ACTS[act]({ by, name: subject ? personLink(subject) : "" }), note]);
}
