// Showing who someone is, and blocking them.

import { h } from "../dom.js";
import { tag } from "../parts.js";
import { pathOf } from "../router.js";
import { ask, session } from "../session.js";
import { actionButton } from "./widgets.js";

/**
 * @typedef {{account: string, name: string, kind: string}} Person
 * `kind` is member, account, guest, bot or deleted.
 * @typedef {Person & {joined: number, is_moderator: boolean, is_here: boolean}} Profile
 */

/** @returns {any} Whom the site greeted this tab as, if anyone. */
export const me = () => session.me;

/** A guest's name is not unique, so their page is found by address. @param {Person} person */
export const pageOf = ({ account, name, kind }) =>
  pathOf("player", kind === "guest" ? account : name);

/** @param {Person} person */
export function personLink(person) {
  const name = h("bdi", {}, person.name);
  if (["bot", "deleted"].includes(person.kind)) return name;
  const link = h("a", { href: pageOf(person), "data-key": person.account }, name);
  return h("span", {}, link, person.kind === "guest" && [" ", tag("guest")]);
}

/** @param {Profile} person */
export const personTags = ({ is_here: isHere, is_moderator: isModerator }) => [
  isModerator && tag("moderator"),
  " ",
  isHere && tag("here", "good"),
];

/** For running text. @param {Person} person */
export const markedName = ({ name, kind }) => (kind === "guest" ? `${name} (guest)` : name);

/** @param {string} account */
export const isBlocked = (account) => Boolean(me()?.blocks.includes(account));

/** @param {Person} person @param {() => unknown} [then] */
export function blockButton({ account, name }, then) {
  const verb = isBlocked(account) ? "Unblock" : "Block";
  return actionButton(
    verb,
    () => ask("block", { account, is_blocked: verb === "Block" }).then(then),
    {
      "data-key": `block ${account}`,
      "aria-label": `${verb} ${name}`,
    },
  );
}
