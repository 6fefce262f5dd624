// The view of a game that has none: what the game has said, and the moves that it declares.

import { h } from "./dom.js";
import { button, field, form } from "./parts.js";
import { label } from "./sentences.js";
import { toast } from "./toast.js";

const MOST_BUTTONS = 24;
const MOST_CALLS = 200;

export function draw(table, game) {
  const { expected, optional, complete = true } = table.moves;
  const listed = [...expected, ...optional];
  // A list that is missing, or was cut short, leaves it to the game to judge a move.
  const needsForms = table.can_move && !(game.lists_moves && complete);
  return h("div", { class: "generic stack" },
    h("p", { class: `status ${expected.length ? "yours" : ""}`, role: "status" }, status(table, game)),
    listed.length > MOST_BUTTONS && search(table),
    buttons(table, listed),
    needsForms && Object.entries(game.moves).map(([name, parameters]) => moveForm(table, name, parameters)),
    h("ol", { class: "calls", reversed: true, start: table.calls.length, tabindex: 0, "aria-label": "What has happened, latest first" },
      table.calls.slice(-MOST_CALLS).reverse().map(([name, ...args]) =>
        h("li", {}, h("strong", {}, label(name)), " ", args.map((arg) => spell(arg, table.names)).join(", ")))));
}

function status(table, game) {
  if (table.over) return "The game is over.";
  if (table.moves.expected.length) return "Your move.";
  if (!table.seat) return "You are watching.";
  return table.can_move && !game.lists_moves ? "Move when it is your turn." : "Waiting.";
}

function search(table) {
  const oninput = ({ target }) => {
    table.ui.search = target.value;
    // The field itself is left alone, to keep the caret where it is.
    const { expected, optional } = table.moves;
    target.nextSibling.replaceWith(buttons(table, [...expected, ...optional]));
  };
  return h("input", { type: "search", value: table.ui.search, placeholder: "Find a move", "aria-label": "Find a move", "data-key": "search", oninput });
}

function buttons(table, moves) {
  const words = moves.length > MOST_BUTTONS ? (table.ui.search ?? "").toLowerCase().split(/[\s,]+/) : [];
  const found = moves.filter((move) => words.every((word) => describe(move).toLowerCase().includes(word)));
  return h("div", { class: "row", role: "group", "aria-label": "Moves" },
    found.slice(0, MOST_BUTTONS).map((move) =>
      button(describe(move), () => table.play(...move), { class: table.moves.optional.includes(move) && "quiet" })),
    found.length > MOST_BUTTONS && h("span", { class: "muted" }, `and ${found.length - MOST_BUTTONS} more: type to narrow them down`),
    moves.length > 0 && !found.length && h("span", { class: "muted" }, "No move matches."));
}

function moveForm(table, name, parameters) {
  const submit = (typed) => {
    const count = parameters.findLastIndex((each) => each.required || typed[each.name]) + 1;
    try {
      table.play(name, ...parameters.slice(0, count).map((each) => parse(each, typed[each.name])));
    } catch (error) {
      toast(error.message);
    }
  };
  return form({ class: "move", "aria-label": label(name) }, submit,
    parameters.map((each) => field(label(each.name), control(table.ui, `${name}.${each.name}`, each))),
    h("button", { class: "primary", "data-key": name }, label(name)));
}

function control(ui, key, { name, type, required, choices = type === "boolean" && [true, false] }) {
  const shared = { name, "data-key": key, oninput: ({ target }) => (ui[key] = target.value) };
  if (choices) {
    const texts = [...(required ? [] : [""]), ...choices.map(String)];
    return h("select", shared, texts.map((text) => h("option", { value: text, selected: text === ui[key] }, text)));
  }
  const number = { int: { type: "number" }, double: { type: "number", step: "any" } }[type];
  const placeholder = { array: '["a", "b"]', struct: '{"key": 1}' }[type];
  return h("input", { ...shared, ...number, placeholder, value: ui[key], required: required && type !== "string" });
}

function parse({ name, type }, text) {
  if (type === "string") return text;
  if (type === "int" || type === "double") return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    if (/string|value/.test(type)) return text;
    throw new Error(`${label(name)} must be written in JSON.`);
  }
}

const describe = ([name, ...args]) => `${label(name)} ${args.map((arg) => spell(arg, {})).join(", ")}`.trim();

function spell(value, names) {
  if (Array.isArray(value)) return `(${value.map((each) => spell(each, names)).join(" ")})`;
  if (typeof value === "object") return JSON.stringify(value);
  return typeof value === "string" && Object.hasOwn(names, value) ? `${value} (${names[value]})` : String(value);
}
