// In Settings: a member's API tokens, and the bot members that they own.

import { h } from "../dom.js";
import { formatDate, t, tc } from "../i18n.js";
import { button, card, checkbox, dialog, tag } from "../parts.js";
import { ask } from "../session.js";
import { entry, rowOf } from "./layout.js";
import { liveBox } from "./loading.js";
import { me, personLink } from "./people.js";
import { actionButton, askFor, muted, textField, warning } from "./widgets.js";

/** @typedef {{id: string, label: string, scopes: string[], made: number}} Token */
/** @typedef {Person & {tokens: Token[]}} Holder */

/** @type {Record<string, string>} */
const SCOPE_NAMES = {
  read: tc("a token can", "read"),
  play: tc("a token can", "play"),
  organise: tc("a token can", "organise"),
  moderate: tc("a token can", "moderate"),
};

const SCOPES = {
  play: t("Play, challenge and chat"),
  organise: t("Run tournaments, if the member may"),
  moderate: t("Moderate, if the member may"),
};

/** @param {AbortSignal} signal */
export function tokenSettings(signal) {
  /** @param {{items: Holder[]}} page */
  const draw = ({ items }) => items.map(holder);
  return card(
    t("Programs"),
    h("p", {}, t("With a token, a program can use this site as you, or as a bot of yours.")),
    liveBox(signal, "tokens", () => ask("tokens"), draw).box,
    me().kind === "member" && rowOf(button(t("Add a bot"), askForBot)),
  );
}

/** @param {Holder} person */
function holder(person) {
  const isMine = person.account === me().account;
  /** @param {Token} token */
  const row = ({ id, label, scopes, made }) =>
    entry(
      [
        h("bdi", {}, label || id),
        scopes.map((scope) => tag(SCOPE_NAMES[scope] ?? scope)),
        muted(formatDate(1000 * made)),
      ],
      actionButton(t("Revoke"), () => ask("revoke_token", { who: person.name, id }), {
        "aria-label": t("Revoke {token}", { token: label || id }),
      }),
    );
  return h(
    "section",
    { "aria-label": t("Tokens of {name}", { name: person.name }) },
    h("h3", {}, personLink(person)),
    h("ul", { class: "rows" }, person.tokens.map(row)),
    rowOf(
      button(t("Make a token"), () => askForToken(person)),
      !isMine && button(t("Delete this bot"), () => askToDelete(person)),
    ),
  );
}

/** @param {Person} person */
function askForToken({ name }) {
  const chosen = new Set(["play"]);
  /** @param {string[]} scope */
  const choice = ([scope, words]) => {
    const set = (/** @type {boolean} */ isOn) => (isOn ? chosen.add(scope) : chosen.delete(scope));
    return h("label", { class: "inline check" }, checkbox(scope, chosen.has(scope), set), words);
  };
  askFor(
    t("A token for {name}", { name }),
    t("Make the token"),
    async ({ label }) => show(await ask("make_token", { who: name, label, scopes: [...chosen] })),
    textField(t("What is it for?"), "label", { required: false, maxlength: 60, autofocus: true }),
    muted(t("Every token can read. Choose what else this one can do.")),
    ...Object.entries(SCOPES).map(choice),
  );
}

/** @param {{token: string}} made */
const show = ({ token }) =>
  dialog(
    t("Your new token"),
    textField(t("Token"), "token", { value: token, readonly: true, autofocus: true }),
    warning(t("Copy it now: it is not shown again. Keep it as secret as a password.")),
  );

const askForBot = () =>
  askFor(
    t("Add a bot"),
    t("Add the bot"),
    ({ name }) => ask("add_bot_member", { name }),
    textField(t("Its name"), "name", { autofocus: true }),
    muted(t("Everyone sees that it is a bot, and that it is yours.")),
  );

/** @param {Person} bot */
const askToDelete = ({ name }) =>
  askFor(
    t("Delete {name}", { name }),
    t("Delete it for good"),
    () => ask("delete_bot_member", { name }),
    warning(t("This cannot be undone. Its name, its tokens and its place on the ladders go.")),
  );
