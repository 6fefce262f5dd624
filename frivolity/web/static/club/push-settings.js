// The row of the settings that turns push on and off in this browser.

import { t } from "../i18n.js";
import { Panel } from "../parts.js";
import { isOn, obstacle, turnOff, turnOn } from "../push.js";
import { entry, rowOf } from "./layout.js";
import { actionButton, muted, warning } from "./widgets.js";

/** @param {AbortSignal} signal @returns {() => HTMLElement} */
export function pushRow(signal) {
  const panel = new Panel({ class: "stack" });
  const change = () => (isOn() ? turnOff() : turnOn()).finally(draw);
  const draw = () => {
    const [why, is] = [obstacle(), isOn()];
    const words = is
      ? t("It is on. You hear of live games too, unless you are looking at the table.")
      : t("It is off. Turn it on to hear of live games and new rounds too.");
    const label = is ? t("Turn push off") : t("Turn push on");
    panel.show([why, is], () => [
      t("By push, on this device"),
      why
        ? warning(why)
        : [muted(words), rowOf(actionButton(label, change, { "data-key": "push" }))],
    ]);
  };
  // Permission is given outside the page.
  addEventListener("focus", draw, { signal });
  document.addEventListener("visibilitychange", draw, { signal });
  draw();
  return () => entry(panel.box);
}
