// Elements that count down by themselves, except while the page is cut off.

import { h } from "./dom.js";
import { t } from "./i18n.js";
import { on } from "./session.js";

const readings = new WeakMap();
let isCutOff = false;
on("offline", () => (isCutOff = true));
on("connected", () => (isCutOff = false));

/** `secondsLeft` is asked again several times a second. */
export function countdown(secondsLeft) {
  const element = h("span", { class: "countdown", role: "timer" });
  readings.set(element, secondsLeft);
  update(element);
  return element;
}

function update(element) {
  const seconds = Math.max(0, Math.ceil(readings.get(element)?.() ?? 0));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  const text = hours >= 24 ? t("{days} d {hours} h", { days: Math.floor(hours / 24), hours: hours % 24 })
    : `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
  if (element.textContent !== text) element.textContent = text;
}

setInterval(() => isCutOff || document.querySelectorAll(".countdown[role=timer]").forEach(update), 200);
