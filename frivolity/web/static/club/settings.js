// A visitor's own settings: password, blocks, notices, and downloading or deleting their data.

import { seatWarning, submit, submitAndGo } from "../account.js";
import { h } from "../dom.js";
import { formatList, t, tn } from "../i18n.js";
import { languagePicker } from "../language.js";
import { button, card, checkbox } from "../parts.js";
import { ask, patiently } from "../session.js";
import { attempt, toast } from "../toast.js";
import { holidaySettings } from "./holiday.js";
import { columnsOf, entry, rowOf, stackOf } from "./layout.js";
import { listOf, liveBox, pagedList } from "./loading.js";
import { page, signInNotice } from "./page.js";
import { blockButton, me, personLink } from "./people.js";
import { pushRow } from "./push-settings.js";
import { tokenSettings } from "./tokens.js";
import {
  actionButton,
  actionForm,
  askFor,
  muted,
  passwordField,
  textField,
  warning,
} from "./widgets.js";

export const settingsPage = page(t("Settings"), (signal) => {
  if (!me()) return signInNotice(t("Settings"));
  const isMember = ["member", "bot_member"].includes(me().kind);
  const left = stackOf(
    card(t("Language"), languagePicker(signal)),
    isMember && password(),
    !me().is_guest && holidaySettings(signal),
    blocks(signal),
    isMember && tokenSettings(signal),
  );
  const right = stackOf(!me().is_guest && noticeSettings(signal), data(signal, isMember));
  return [h("h1", {}, t("Settings")), columnsOf(left, right)];
});

function password() {
  const form = actionForm(
    t("Change the password"),
    async (fields) => {
      await submit("/change-password", fields);
      form.reset();
      toast(t("Your password is changed, and your other devices are signed out."));
    },
    passwordField(t("Present password"), "old", "current"),
    passwordField(t("New password"), "new", "new"),
  );
  return card(t("Password"), form);
}

/** @param {AbortSignal} signal */
function blocks(signal) {
  /** @param {Person} person */
  const row = (person) => entry(personLink(person), blockButton(person));
  return card(
    t("Blocked players"),
    h(
      "p",
      {},
      t("You do not see their chat, and are neither paired with them nor invited by them."),
    ),
    pagedList(signal, "blocks", () => ask("blocked"), listOf(row, t("You block nobody."))).box,
  );
}

/** @param {AbortSignal} signal @param {boolean} isMember */
const data = (signal, isMember) =>
  card(
    t("Your data"),
    h("p", {}, t("Your details, games and ratings, as one JSON file.")),
    rowOf(
      actionButton(t("Download"), () => download(signal)),
      isMember && button(t("Delete my membership"), askToDelete),
    ),
  );

/** @param {AbortSignal} signal */
async function download(signal) {
  const { account } = me();
  const all = await ask("my_data");
  const lists = { tables: "my_games", games: "games_of", ratings: "ratings" };
  for (const [key, operation] of Object.entries(lists)) {
    all[key] = [];
    for (let after = 0; after !== null; ) {
      const found = await patiently(signal, operation, {
        after,
        ...(key !== "tables" && { account }),
      });
      if (found && !found.is_complete) all[`${key}_are_incomplete`] = true;
      all[key].push(...(found?.items ?? []));
      after = found?.next ?? null;
    }
  }
  for (const each of all.ratings) {
    const ladder = { account, ruleset: each.ruleset, pace: each.pace };
    each.history = (await patiently(signal, "rating_history", ladder)).items;
  }
  const file = new Blob([JSON.stringify(all, null, 2)], { type: "application/json" });
  h("a", { href: URL.createObjectURL(file), download: "my-data.json" }).click();
}

async function askToDelete() {
  askFor(
    t("Delete your membership"),
    t("Delete it for good"),
    (fields) => submitAndGo("/delete-membership", fields, t("Your membership is deleted.")),
    warning(
      t(
        "This cannot be undone. Your name and your place on the ladders go. Your opponents keep their games, against “Deleted member”.",
      ),
    ),
    await seatWarning((games) =>
      tn(
        "You will lose your seat in {count} game in progress.",
        "You will lose your seat in {count} games in progress.",
        games,
      ),
    ),
    passwordField(t("Your password"), "password", "current"),
  );
}

/**
 * @typedef {{offered: string[], webhook_hosts: string[], xmpp: boolean, webhook: string,
 *   email: string, email_confirmed: boolean, email_notices: boolean, new_email: string,
 *   troubles: {email?: string, new_email?: string, webhook?: string}}} Choices
 */

/** It is empty if the host has no way to reach this player. @param {AbortSignal} signal */
function noticeSettings(signal) {
  const push = pushRow(signal);
  /** @param {Choices} choices */
  const draw = (choices) => {
    const rows = Object.entries({ push, xmpp, email, webhook })
      .filter(([medium]) => choices.offered.includes(medium))
      .map(([, row]) => row(choices));
    const words = t(
      "Be told when it is your turn, time is short, you are challenged or a game ends.",
    );
    return (
      rows.length > 0 && card(t("Notices"), h("p", {}, words), h("ul", { class: "rows" }, rows))
    );
  };
  return liveBox(signal, "notices", () => ask("notices"), draw).box;
}

/** @type {(label: string, request: string, isOn: boolean) => HTMLElement} */
function toggle(label, request, isOn) {
  const set = (/** @type {boolean} */ wanted) => attempt(ask(request, { is_on: wanted }));
  return h("label", { class: "row" }, checkbox(request, isOn, set), label);
}

/** @type {(label: string, name: string, type: string, value: string) => HTMLElement} */
const removable = (label, name, type, value) =>
  textField(label, name, { type, value, required: false });

/** @param {Choices} choices */
const xmpp = (choices) => entry(toggle(t("By XMPP message"), "notify_by_xmpp", choices.xmpp));

/** @param {Choices} choices */
function email(choices) {
  const { email: address, email_confirmed: isConfirmed, new_email: next, troubles } = choices;
  const change = () =>
    askFor(
      t("Your email address"),
      t("Save"),
      (fields) => ask("set_email", fields),
      removable(t("Address, or nothing to remove it"), "address", "email", address),
      passwordField(t("Your password"), "password", "current"),
      muted(t("No other player sees it. Once it is confirmed, you can reset your password by it.")),
    );
  const state = [
    isConfirmed ? toggle(t("By email"), "notify_by_email", choices.email_notices) : t("By email"),
    isConfirmed && muted(address),
    troubles.email && warning(t("The mail server refused the last notice to this address.")),
    next && confirmation(next, troubles.new_email),
    next && isConfirmed && muted(t("Until you confirm it, mail goes to {address}.", { address })),
  ];
  return entry(state, button(address ? t("Change the address") : t("Add an address"), change));
}

/** @param {string} address @param {string | undefined} trouble */
function confirmation(address, trouble) {
  if (!trouble) return muted(t("Open the link in the mail to {address}.", { address }));
  return warning(
    trouble === "expired"
      ? t("The link to {address} has expired. Give the address again for a new one.", { address })
      : t("The mail to {address} could not be sent. Check the address, and give it again.", {
          address,
        }),
  );
}

/** @param {string} trouble */
const whyOff = (trouble) =>
  trouble === "unlisted"
    ? t("Your webhook is off, because this site no longer posts to its host.")
    : t("Your webhook is off, because it answered HTTP {status}. Save it to turn it on again.", {
        status: trouble,
      });

/** @param {Choices} choices */
function webhook({ webhook: url, webhook_hosts: hosts, troubles }) {
  const change = () =>
    askFor(
      t("Your webhook"),
      t("Save"),
      (fields) => ask("notify_by_webhook", fields),
      removable(t("URL, or nothing to remove it"), "url", "url", url),
      muted(t("It must be on {hosts}.", { hosts: formatList(hosts, "disjunction") })),
    );
  const trouble = troubles.webhook && warning(whyOff(troubles.webhook));
  const state = [t("By webhook"), url && muted(new URL(url).host), trouble];
  return entry(state, button(url ? t("Change the webhook") : t("Add a webhook"), change));
}
