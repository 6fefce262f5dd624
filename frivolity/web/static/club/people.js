// Showing who someone is, and blocking, reporting or removing them.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { button, checkbox, dialog, tag } from "../parts.js";
import { pathOf } from "../router.js";
import { ask, session } from "../session.js";
import { toast } from "../toast.js";
import { rowOf } from "./layout.js";
import { actionButton, askFor, muted, textField } from "./widgets.js";

/** @returns {any} Whom the site greeted this tab as, if anyone. */
export const me = () => session.me;

/** A guest's name is not unique, so their page is found by address. @param {Person} person */
export const pageOf = ({ account, name, kind }) =>
  pathOf("player", kind === "guest" ? account : name);

/** @param {Person} person */
export function personLink(person) {
  const name = h("bdi", {}, person.kind === "deleted" ? t("Deleted member") : person.name);
  if (["bot", "deleted"].includes(person.kind)) return name;
  const link = h("a", { href: pageOf(person), "data-key": person.account }, name);
  return h("span", {}, link, markOf(person) && [" ", tag(markOf(person))]);
}

/** The word that always stands beside their name, if any. @param {{kind: string}} person */
export const markOf = ({ kind }) => ({ guest: t("guest"), bot_member: t("bot") })[kind];

/** @param {Profile} person */
export const personTags = ({ is_here: isHere, is_moderator: isModerator }) => [
  isModerator && tag(t("moderator")),
  " ",
  isHere && tag(t("here"), "good"),
];

/** For running text. @param {Person} person */
export const markedName = ({ name, kind }) =>
  ({
    guest: t("{name} (guest)", { name }),
    bot_member: t("{name} (bot)", { name }),
    deleted: t("Deleted member"),
  })[kind] ?? name;

/** The lobby's names are marked in English, since all its readers share them. @param {string} text */
export function markedAgain(text) {
  const [, name = text, mark] = text.match(/^(.+) \((guest|bot)\)$/) ?? [];
  return markedName({ account: "", name, kind: mark === "bot" ? "bot_member" : mark });
}

/** @param {string} account */
export const isBlocked = (account) => Boolean(me()?.blocks.includes(account));

/** @param {Person} person @param {() => unknown} [then] */
export function blockButton({ account, name }, then) {
  const isOn = isBlocked(account);
  const [verb, spoken] = isOn
    ? [t("Unblock"), t("Unblock {name}", { name })]
    : [t("Block"), t("Block {name}", { name })];
  const toggle = () => ask("block", { account, is_blocked: !isOn }).then(then);
  const attributes = { "data-key": `block ${account}`, "aria-label": spoken };
  return actionButton(verb, toggle, attributes);
}

/**
 * Their name, as a button that says who they are and offers to block, report or remove them.
 * @param {any} table
 * @param {Person} person
 * @param {string} [words] The line of chat that the name stands before.
 */
export function personButton(table, person, words) {
  const name = h("bdi", {}, person.name);
  if (!person.account || person.kind === "bot" || person.account === me()?.account) return name;
  const onclick = () => showPerson(table, person, words);
  const attributes = { class: "link", "data-key": person.account, "aria-haspopup": "dialog" };
  return h("button", { type: "button", onclick, ...attributes }, name);
}

/** For whoever opened the table. @param {any} table */
export function privacyField(table) {
  const set = (/** @type {boolean} */ isOn) => table.tell("frivolity.set_private", isOn);
  const box = checkbox("private", table.isPrivate, set);
  const words = t("Private: only those here now, and those invited by name");
  return table.creator === me().account && h("label", { class: "inline check" }, box, words);
}

/** @param {any} table @param {Person} person @param {string} [words] */
function showPerson(table, person, words) {
  const { account, name, kind } = person;
  const close = () => box.close();
  const report = () => {
    close();
    askToReport(person, table.id, words);
  };
  const there = table.people.find((/** @type {Person} */ each) => each.account === account);
  const mayRemove = there && table.creator === me().account && !(table.isAfoot && there.seat);
  const remove = () => table.call("frivolity.remove_player", there.jid).then(close);
  const what =
    { guest: t("A guest."), member: t("A member."), bot_member: t("A bot.") }[kind] ??
    t("The XMPP account {account}.", { account });
  const box = dialog(
    name,
    muted(what, " ", h("a", { href: pageOf(person), target: "_blank" }, t("Their page"))),
    words && h("blockquote", {}, words),
    rowOf(
      button(words ? t("Report this line") : t("Report"), report),
      blockButton(person, close),
      mayRemove && actionButton(t("Remove from the table"), remove),
    ),
  );
}

/** A line at a table, a player at a table, or a player anywhere.
 * @param {Person} person @param {string} [table] @param {string} [words]
 * @param {(reason: string) => Promise<unknown>} [send] For a line of some other chat. */
export function askToReport({ account, name }, table, words = "", send = undefined) {
  const seen = words
    ? t("The moderators will see this line, the chat around it, and your name.")
    : table
      ? t("The moderators will see your reason, this table's latest chat, and your name.")
      : t("The moderators will see your reason and your name.");
  askFor(
    t("Report {name}", { name }),
    t("Send the report"),
    async ({ reason }) => {
      if (send) await send(reason);
      else if (table) await ask("report", { table, account, words, reason });
      else await ask("report_player", { account, reason });
      toast(t("The moderators have your report."));
    },
    words && h("blockquote", {}, words),
    muted(seen),
    textField(t("What is wrong?"), "reason", { required: !words, maxlength: 500, autofocus: true }),
  );
}
