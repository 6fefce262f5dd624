// A member's holidays from slow games.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { card } from "../parts.js";
import { ask } from "../session.js";
import { rowOf } from "./layout.js";
import { liveBox } from "./loading.js";
import { actionButton, actionForm, muted, textField, when } from "./widgets.js";

const IN_TOURNAMENTS = t("In a tournament's games your clock keeps running.");

/** @param {AbortSignal} signal */
export function holidaySettings(signal) {
  /** @type {(operation: string, request?: object) => Promise<unknown>} */
  const change = (operation, request) => ask(operation, request).finally(live.refresh);
  /** @param {number} ends */
  const during = (ends) => [
    h(
      "p",
      {},
      t("You are on holiday until {time}. Your clocks in slow games stand still.", {
        time: when(ends),
      }),
    ),
    h("p", {}, IN_TOURNAMENTS),
    rowOf(actionButton(t("End my holiday"), () => change("end_holiday"))),
  ];
  /** @param {number} left */
  const before = (left) =>
    actionForm(
      t("Go on holiday"),
      ({ days }) => change("take_holiday", { days: Number(days) }),
      h("p", {}, t("Stop your clocks in your slow games. You can still move, or end it early.")),
      h("p", {}, IN_TOURNAMENTS),
      textField(t("Days"), "days", { type: "number", min: 1, max: left, value: Math.min(left, 7) }),
    );
  /** @param {{days_left: number, days_a_year: number, ends: number | null}} allowance */
  const draw = ({ days_left: left, days_a_year: all, ends }) =>
    card(
      t("Holiday"),
      ends ? during(ends) : left > 0 && before(left),
      muted(t("Days left this year: {left} of {all}.", { left, all })),
    );
  const live = liveBox(signal, null, () => ask("holiday"), draw);
  return live.box;
}
