// The game's state, its steps so far, and how it was set up.

import { h } from "/static/dom.js";
import { button, card, field, Panel, select } from "/static/parts.js";
import { randomSeed } from "./model.js";
import { stepText } from "./text.js";

/**
 * @import { Option } from "/static/types.js"
 * @import { Model } from "./model.js"
 */

/** Those that the checker plays under are among them. */
const TERMS = [
  ["{}", "Open table"],
  ['{"bank":30}', "30 s each"],
  ['{"bank":600}', "10 min each"],
  ['{"per_move":600}', "10 min a move"],
];

export class Sidebar {
  #model;
  #state = new Panel({ class: "data state", tabindex: 0 });
  #steps = new Panel({ class: "data steps" });
  #setup = new Panel({ class: "settings" });
  /** @type {Record<string, string> | undefined} */
  #lastState;

  /** @param {HTMLElement} box @param {Model} model */
  constructor(box, model) {
    this.#model = model;
    box.append(
      card("State", this.#state.box),
      card("Steps", this.#steps.box),
      card("Setup", this.#setup.box),
    );
  }

  show() {
    const { answer, line, at } = this.#model;
    const state = answer?.position?.state ?? this.#lastState ?? {};
    this.#state.show(state, () => this.#drawState(state));
    this.#lastState = state;
    this.#steps.show([line.steps, at, answer?.reached], () => this.#drawSteps());
    const current = this.#steps.box.querySelector("[aria-current]");
    this.#steps.box.scrollTop = (current?.offsetTop ?? 0) - this.#steps.box.clientHeight / 2;
    this.#setup.show([line.setup, answer?.game], () => this.#drawSetup());
  }

  /** @param {Record<string, string>} state */
  #drawState(state) {
    const rows = Object.entries(state).map(([name, value]) => {
      const hasChanged = this.#lastState && this.#lastState[name] !== value;
      return h("div", { class: hasChanged && "changed" }, h("dt", {}, name), h("dd", {}, value));
    });
    return h("dl", {}, rows);
  }

  #drawSteps() {
    const { answer, line, at } = this.#model;
    const reached = answer?.reached ?? at;
    const items = ["start", ...line.steps.map(stepText)].map((text, number) => {
      const hasFailed = reached < at && number === reached + 1;
      const step = button(text, () => this.#model.goTo(() => number), {
        class: hasFailed ? "failed" : number > reached && "later",
        "aria-current": number === at && "step",
        "data-key": number,
        "data-repeat": true,
      });
      return h("li", {}, step);
    });
    return h("ol", { start: 0 }, items);
  }

  #drawSetup() {
    const model = this.#model;
    const { seed, seats, options, terms } = model.line.setup;
    const { seats: allSeats = [], options: declared = [] } = model.answer?.game ?? {};
    const seatButton = (/** @type {string} */ seat) => {
      const toggled = allSeats.filter((each) => seats.includes(each) !== (each === seat));
      const attributes = { class: "chip", "aria-pressed": String(seats.includes(seat)) };
      return button(seat, () => model.restart({ seats: toggled }), attributes);
    };
    const optionField = (/** @type {Option} */ option) => {
      const set = (/** @type {unknown} */ value) =>
        model.restart({ options: { ...options, [option.key]: value } });
      return field(option.label, control(option, options[option.key] ?? option.default, set));
    };
    const seedOption = { key: "seed", label: "Seed", type: "int", default: 0 };
    const setTerms = (/** @type {string} */ json) => model.restart({ terms: JSON.parse(json) });
    const setSeed = (/** @type {number} */ seed) => model.restart({ seed });
    return [
      h("div", { role: "group", "aria-label": "Seats" }, allSeats.map(seatButton)),
      declared.map(optionField),
      field("Terms", select(TERMS, JSON.stringify(terms), setTerms, { "data-key": "terms" })),
      field("Seed", control(seedOption, seed, setSeed)),
      h(
        "div",
        { class: "row" },
        button("Start again", () => model.restart({})),
        button("New seed", () => setSeed(randomSeed())),
      ),
    ];
  }
}

/** @param {Option} option @param {any} value @param {(value: any) => unknown} set */
function control({ key, type, choices, min, max, step }, value, set) {
  const shared = { "data-key": `option ${key}` };
  if (choices) {
    const named = choices.map((each) => [each, String(each)]);
    return select(named, value, set, shared);
  }
  const kinds = {
    boolean: { type: "checkbox", checked: value },
    int: { type: "number", value, min, max, step, required: true },
  };
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    target.reportValidity() &&
    set({ boolean: target.checked, int: target.valueAsNumber }[type] ?? target.value);
  return h("input", { ...shared, ...(kinds[/** @type {"int"} */ (type)] ?? { value }), onchange });
}
