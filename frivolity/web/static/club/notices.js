// Where a player's notices go.

import { h } from "../dom.js";
import { button, card, checkbox } from "../parts.js";
import { ask } from "../session.js";
import { attempt } from "../toast.js";
import { entry } from "./layout.js";
import { liveBox } from "./loading.js";
import { askFor, muted, passwordField, textField, warning } from "./widgets.js";

/**
 * @typedef {{offered: string[], webhook_hosts: string[], xmpp: boolean, webhook: string,
 *   email: string, email_confirmed: boolean, email_notices: boolean, new_email: string,
 *   troubles: {email?: string, new_email?: string, webhook?: string}}} Choices
 */

/** It is empty if the host has no way to reach this player. @param {AbortSignal} signal */
export function noticeSettings(signal) {
  /** @param {Choices} choices */
  const draw = (choices) => {
    const rows = Object.entries({ xmpp, email, webhook })
      .filter(([medium]) => choices.offered.includes(medium))
      .map(([, row]) => row(choices));
    const words = "Be told when it is your turn, time is short, you are challenged or a game ends.";
    return rows.length > 0 && card("Notices", h("p", {}, words), h("ul", { class: "rows" }, rows));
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
const xmpp = (choices) => entry(toggle("By XMPP message", "notify_by_xmpp", choices.xmpp));

/** @param {Choices} choices */
function email(choices) {
  const { email: address, email_confirmed: isConfirmed, new_email: next, troubles } = choices;
  const change = () =>
    askFor(
      "Your email address",
      "Save",
      (fields) => ask("set_email", fields),
      removable("Address, or nothing to remove it", "address", "email", address),
      passwordField("Your password", "password", "current"),
      muted("No other player sees it. Once it is confirmed, you can reset your password by it."),
    );
  const state = [
    isConfirmed ? toggle("By email", "notify_by_email", choices.email_notices) : "By email",
    isConfirmed && muted(address),
    troubles.email && warning("The mail server refused the last notice to this address."),
    next && confirmation(next, troubles.new_email),
    next && isConfirmed && muted(`Until you confirm it, mail goes to ${address}.`),
  ];
  return entry(state, button(address ? "Change the address" : "Add an address", change));
}

/** @param {string} address @param {string | undefined} trouble */
function confirmation(address, trouble) {
  if (!trouble) return muted(`Open the link in the mail to ${address}.`);
  return warning(
    trouble === "expired"
      ? `The link to ${address} has expired. Give the address again for a new one.`
      : `The mail to ${address} could not be sent. Check the address, and give it again.`,
  );
}

/** @param {string} trouble */
const whyOff = (trouble) =>
  trouble === "unlisted"
    ? "Your webhook is off, because this site no longer posts to its host."
    : `Your webhook is off, because it answered HTTP ${trouble}. Save it to turn it on again.`;

/** @param {Choices} choices */
function webhook({ webhook: url, webhook_hosts: hosts, troubles }) {
  const change = () =>
    askFor(
      "Your webhook",
      "Save",
      (fields) => ask("notify_by_webhook", fields),
      removable("URL, or nothing to remove it", "url", "url", url),
      muted(`It must be on ${hosts.join(" or ")}.`),
    );
  const trouble = troubles.webhook && warning(whyOff(troubles.webhook));
  const state = ["By webhook", url && muted(new URL(url).host), trouble];
  return entry(state, button(url ? "Change the webhook" : "Add a webhook", change));
}
