// Stepping, skipping time, and the buttons that open dialogs.

import { h } from "/static/dom.js";
import { button, Panel } from "/static/parts.js";
import { openCheck, openSave } from "./dialogs.js";

/** @import { Model } from "./model.js" */

export class Toolbar {
  #model;
  #title = h("h1", {});
  #count = h("span", { class: "muted countdown step-count" });
  #slider;
  #time = new Panel({ class: "row", role: "group", "aria-label": "Skip time" });

  /** @param {HTMLElement} box @param {Model} model */
  constructor(box, model) {
    this.#model = model;
    const oninput = () => model.goTo(() => this.#slider.valueAsNumber);
    this.#slider = h("input", { type: "range", min: 0, "aria-label": "Step", oninput });
    /** @param {string} sign @param {string} name @param {() => number} step */
    const jump = (sign, name, step) =>
      button(sign, () => model.goTo(step), { "aria-label": name, "data-repeat": true });
    box.append(
      h("img", { src: "/static/logo.svg", alt: "", width: 28, height: 28 }),
      this.#title,
      h(
        "div",
        { class: "stepper" },
        jump("«", "First step", () => 0),
        jump("‹", "Previous step", () => model.at - 1),
        jump("›", "Next step", () => model.at + 1),
        jump("»", "Last step", () => Infinity),
        this.#slider,
        this.#count,
      ),
      this.#time.box,
      button("Save as test", () => openSave(model)),
      button("Check", () => openCheck(model), { class: "primary" }),
    );
  }

  show() {
    const { answer, at, line } = this.#model;
    this.#title.textContent = answer?.game.name;
    this.#count.textContent = `Step ${at} of ${line.steps.length}`;
    Object.assign(this.#slider, { max: line.steps.length, value: at });
    const position = answer?.position;
    const isRunning = position && !position.record;
    const timers = Object.entries(position?.timers ?? {}).sort((a, b) => a[1] - b[1]);
    /** @param {string} text @param {number} wait @param {string} key */
    const skip = (text, wait, key = text) =>
      button(text, () => this.#model.take({ wait }), {
        disabled: !isRunning,
        "data-key": key,
        "data-repeat": true,
      });
    this.#time.show([isRunning, timers], () => [
      skip("+1 s", 1),
      skip("+10 s", 10),
      // The table gives a timer's time to the millisecond, perhaps rounded down.
      timers
        .slice(0, 1)
        .map(([name, left]) => skip(`Skip to timer ${name}`, +(left + 0.001).toFixed(3), "timer")),
    ]);
  }
}
