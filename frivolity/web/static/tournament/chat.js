// A tournament's talk.

import { liveBox } from "../club/loading.js";
import { askToReport, me, personLink } from "../club/people.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { button, card, form } from "../parts.js";
import { ask } from "../session.js";
import { attempt } from "../toast.js";

/** @typedef {{id: number, speaker: Person, words: string}} Line */

/** @param {AbortSignal} signal @param {string} id */
export function chatCard(signal, id) {
  /** @param {Line} line */
  const said = ({ id: line, speaker, words }) => {
    const file = (/** @type {string} */ reason) =>
      ask("report_in_tournament", { id, line, reason });
    const attributes = { class: "link", "data-key": `report ${line}` };
    const report = button(t("Report"), () => askToReport(speaker, "", words, file), attributes);
    const name = h("span", { class: "speaker" }, personLink(speaker));
    const mayReport = me() && speaker.account !== me().account;
    return h("p", {}, name, " ", h("bdi", {}, words), mayReport && [" ", report]);
  };
  const fetch = () => ask("tournament_chat", { id });
  const lines = liveBox(signal, "tournament_chat", fetch, ({ items }) => items.map(said));
  const log = { class: "event-chat", tabindex: 0, role: "group", "aria-label": t("Messages") };
  const input = h("input", {
    name: "words",
    required: true,
    maxlength: 1000,
    autocomplete: "off",
    placeholder: t("Say something"),
    "aria-label": t("Message"),
  });
  /** @param {Fields} fields */
  const send = async ({ words }) => {
    input.value = "";
    if (!(await attempt(ask("say_in_tournament", { id, words })))) input.value ||= words;
  };
  const sender = form({ class: "inline" }, send, input, h("button", {}, t("Send")));
  return card(t("Chat"), h("div", log, lines.box), sender);
}
