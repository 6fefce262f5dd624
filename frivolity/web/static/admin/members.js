// /admin/members: finding and renaming members, their roles, and the files made from their list.

import { headingOf, rowOf } from "../club/layout.js";
import { pagedList, rows } from "../club/loading.js";
import { me, personLink } from "../club/people.js";
import { actionButton, askFor, muted, searchField, showLink, textField } from "../club/widgets.js";
import { h } from "../dom.js";
import { t, tn } from "../i18n.js";
import { button, checkbox, tag } from "../parts.js";
import { ask } from "../session.js";
import { attempt } from "../toast.js";
import { exportButton, sheetButton } from "./member-files.js";

/**
 * @typedef {{person: Profile & {is_organiser: boolean}, muted: number | boolean,
 *   banned: number | boolean, email: string, is_confirmed: boolean, has_password: boolean}} Listed
 */

/** @param {AbortSignal} signal */
export function membersPage(signal) {
  const list = pagedList(
    signal,
    "moderation",
    (after, search) => ask("members", { after, search }),
    (/** @type {Page<Listed>} */ page, pager, search) => [
      page.total ? muted(tn("{count} person", "{count} people", page.total)) : null,
      rows(page, memberRow, search ? t("Nobody is called that.") : t("There are no members yet.")),
      pager,
    ],
  );
  return [
    headingOf(
      h("h1", {}, t("Members")),
      h("a", { class: "button primary", href: "/admin/import" }, t("Import a list")),
      exportButton(),
      sheetButton(),
    ),
    h(
      "section",
      { class: "card", "aria-label": t("Members") },
      searchField(t("Find by name or email address"), list.search),
      list.box,
    ),
  ];
}

/** @param {Listed} listed */
function memberRow(listed) {
  const { person, email } = listed;
  const isMember = ["member", "bot_member"].includes(person.kind);
  const marks = [
    person.kind === "member" && !listed.has_password && tag(t("no password yet"), "warn"),
    listed.muted && tag(t("muted"), "bad"),
    listed.banned && tag(t("banned"), "bad"),
  ];
  const address = email && !listed.is_confirmed ? t("{email} (not confirmed)", { email }) : email;
  return h(
    "li",
    { class: "member" },
    h("div", {}, rowOf(personLink(person), marks), address && muted(address)),
    person.kind !== "guest" && person.account !== me().account && rowOf(roles(person)),
    isMember && rowOf(renameButton(person), linkButton(person)),
  );
}

/** @param {Listed["person"]} person */
function roles({ account, is_moderator: isModerator, is_organiser: isOrganiser }) {
  /** @type {(text: string, hasIt: boolean, give: string, take: string) => HTMLElement} */
  const role = (text, hasIt, give, take) => {
    const set = (/** @type {boolean} */ isOn) =>
      attempt(ask("moderate", { verb: isOn ? give : take, who: account }));
    return h("label", { class: "inline check" }, checkbox(`${give} ${account}`, hasIt, set), text);
  };
  return [
    role(t("Moderator"), isModerator, "promote", "demote"),
    role(t("Organiser"), isOrganiser, "make_organiser", "unmake_organiser"),
  ];
}

/** @param {Person} person */
function renameButton({ account, name }) {
  const title = t("Rename {name}", { name });
  const askName = () =>
    askFor(
      title,
      t("Rename"),
      (fields) => ask("rename_member", { who: account, name: fields.name }),
      textField(t("New name"), "name", { value: name, maxlength: 24, autofocus: true }),
      muted(t("Tell them: from now on they sign in with the new name.")),
    );
  return button(t("Rename"), askName, { "data-key": `rename ${account}`, "aria-label": title });
}

/** @param {Person} person */
function linkButton({ account, name }) {
  const title = t("Password link for {name}", { name });
  const make = async () => {
    const { link } = await ask("moderate", { verb: "reset", who: account });
    showLink(title, link, t("Give this to {name} alone. It works once, for two days.", { name }));
  };
  const attributes = { "data-key": `link ${account}`, "aria-label": title };
  return actionButton(t("Password link"), make, attributes);
}
