// Where a player's notices go, and asking by email for a new password.

import { h } from "../dom.js";
import { button, card, Panel } from "../parts.js";
import { ask } from "../session.js";
import { attempt, toast } from "../toast.js";
import { askFor, keepFresh, muted, passwordField, textField } from "./widgets.js";

/**
 * @typedef {{offered: string[], webhook_hosts: string[], xmpp: boolean, webhook: string,
 *   email: string, email_confirmed: boolean, email_notices: boolean}} Choices
 * @typedef {() => Promise<void>} Refresh
 */

/** It is empty if the host has no way to reach this player. @param {AbortSignal} signal */
export function noticeSettings(signal) {
  const panel = new Panel();
  /** @param {Choices} choices */
  const draw = (choices) => {
    const rows = Object.entries({ xmpp, email, webhook })
      .filter(([medium]) => choices.offered.includes(medium))
      .map(([, row]) => h("li", {}, row(choices, refresh)));
    const words = "Be told when it is your turn, time is short, you are challenged or a game ends.";
    return rows.length > 0 && card("Notices", h("p", {}, words), h("ul", { class: "rows" }, rows));
  };
  /** @param {Choices} choices */
  const show = (choices) => panel.show(choices, () => draw(choices));
  const refresh = keepFresh(signal, () => ask("notices"), show);
  return panel.box;
}

export function askForResetLink() {
  askFor(
    "Forgotten password",
    "Send the link",
    async ({ address }) => {
      await ask("forgot_password", address);
      toast("If a member has confirmed that address, a link is on its way to it.");
    },
    textField("Your email address", "address", { type: "email", autofocus: true }),
  );
}

/** @type {(label: string, request: string, isOn: boolean, refresh: Refresh) => HTMLElement} */
function toggle(label, request, isOn, refresh) {
  const onchange = async () => {
    if (!(await attempt(ask(request, box.checked)))) box.checked = isOn;
    await refresh();
  };
  const box = h("input", { type: "checkbox", checked: isOn, "data-key": request, onchange });
  return h("label", { class: "row" }, box, label);
}

/** @param {Choices} choices @param {Refresh} refresh */
const xmpp = (choices, refresh) =>
  h("div", {}, toggle("By XMPP message", "notify_by_xmpp", choices.xmpp, refresh));

/** @param {Choices} choices @param {Refresh} refresh */
function email({ email: address, email_confirmed: isConfirmed, email_notices: isOn }, refresh) {
  const change = () =>
    askFor(
      "Your email address",
      "Save",
      (fields) => ask("set_email", fields.address, fields.password).then(refresh),
      textField("Address, or nothing to remove it", "address", {
        type: "email",
        value: address,
        required: false,
      }),
      passwordField("Your password", "password", "current"),
      muted("No other player sees it. Once it is confirmed, you can reset your password by it."),
    );
  return [
    h(
      "div",
      {},
      isConfirmed ? toggle("By email", "notify_by_email", isOn, refresh) : "By email",
      muted(address && !isConfirmed ? `Open the link in the mail to ${address}.` : address),
    ),
    button(address ? "Change the address" : "Add an address", change),
  ];
}

/** @param {Choices} choices @param {Refresh} refresh */
function webhook({ webhook: url, webhook_hosts: hosts }, refresh) {
  const change = () =>
    askFor(
      "Your webhook",
      "Save",
      (fields) => ask("notify_by_webhook", fields.url).then(refresh),
      textField("URL, or nothing to remove it", "url", {
        type: "url",
        value: url,
        required: false,
      }),
      muted(`It must be on ${hosts.join(" or ")}.`),
    );
  return [
    h("div", {}, "By webhook", url && muted(new URL(url).host)),
    button(url ? "Change the webhook" : "Add a webhook", change),
  ];
}
