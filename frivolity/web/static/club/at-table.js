// What a player can do about someone else at the table.

import { h } from "../dom.js";
import { button, dialog } from "../parts.js";
import { ask } from "../session.js";
import { toast } from "../toast.js";
import { rowOf } from "./layout.js";
import { blockButton, me, pageOf } from "./people.js";
import { actionButton, askFor, muted, textField } from "./widgets.js";

/** @import { Person } from "./people.js" */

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
  const onchange = async () => {
    if (!(await table.tell("frivolity.set_private", box.checked))) box.checked = !box.checked;
  };
  const box = h("input", { type: "checkbox", checked: table.isPrivate, onchange });
  const words = "Private: only those here now, and those invited by name";
  return table.creator === me().account && h("label", { class: "inline check" }, box, words);
}

/** @param {any} table @param {Person} person @param {string} [words] */
function showPerson(table, person, words) {
  const { account, name, kind } = person;
  const close = () => box.close();
  const report = () => {
    close();
    askToReport(table.id, person, words ?? "");
  };
  const there = table.people.find((/** @type {Person} */ each) => each.account === account);
  const mayRemove = there && table.creator === me().account && !(table.isAfoot && there.seat);
  const remove = () => table.call("frivolity.remove_player", there.jid).then(close);
  const what = { guest: "A guest.", member: "A member." }[kind] ?? `The XMPP account ${account}.`;
  const box = dialog(
    name,
    muted(what, " ", h("a", { href: pageOf(person), target: "_blank" }, "Their page")),
    words && h("blockquote", {}, words),
    rowOf(
      words && button("Report this line", report),
      blockButton(person, close),
      mayRemove && actionButton("Remove from the table", remove),
    ),
  );
}

/** @param {string} table @param {Person} person @param {string} words */
function askToReport(table, { account, name }, words) {
  askFor(
    `Report ${name}`,
    "Send the report",
    async ({ reason }) => {
      await ask("report", { table, account, words, reason });
      toast("The moderators have your report.");
    },
    h("blockquote", {}, words),
    muted("The moderators will see this line, the chat around it, and your name."),
    textField("What is wrong?", "reason", { required: false, maxlength: 500, autofocus: true }),
  );
}
