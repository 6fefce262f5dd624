// A member's holidays from slow games.

import { h } from "../dom.js";
import { card } from "../parts.js";
import { ask } from "../session.js";
import { rowOf } from "./layout.js";
import { liveBox } from "./loading.js";
import { actionButton, actionForm, muted, textField, when } from "./widgets.js";

const IN_TOURNAMENTS = "In a tournament's games your clock keeps running.";

/** @param {AbortSignal} signal */
export function holidaySettings(signal) {
  /** @type {(operation: string, request?: object) => Promise<unknown>} */
  const change = (operation, request) => ask(operation, request).finally(live.refresh);
  /** @param {number} ends */
  const during = (ends) => [
    h("p", {}, `You are on holiday until ${when(ends)}. Your clocks in slow games stand still.`),
    h("p", {}, IN_TOURNAMENTS),
    rowOf(actionButton("End my holiday", () => change("end_holiday"))),
  ];
  /** @param {number} left */
  const before = (left) =>
    actionForm(
      "Go on holiday",
      ({ days }) => change("take_holiday", { days: Number(days) }),
      h("p", {}, "Stop your clocks in your slow games. You can still move, or end it early."),
      h("p", {}, IN_TOURNAMENTS),
      textField("Days", "days", { type: "number", min: 1, max: left, value: Math.min(left, 7) }),
    );
  /** @param {{days_left: number, days_a_year: number, ends: number | null}} allowance */
  const draw = ({ days_left: left, days_a_year: all, ends }) =>
    card(
      "Holiday",
      ends ? during(ends) : left > 0 && before(left),
      muted(`Days left this year: ${left} of ${all}.`),
    );
  const live = liveBox(signal, null, () => ask("holiday"), draw);
  return live.box;
}
