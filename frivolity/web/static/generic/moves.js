// Offering moves: a button for each that is listed, and a form for each of the others.

import { h } from "../dom.js";
import { t, tn } from "../i18n.js";
import { button, field, form } from "../parts.js";
import { label } from "../sentences.js";
import { toast } from "../toast.js";
import { moveText } from "./text.js";

/** @import { Call, Declaration, Parameter, Table } from "../types.js" */

const MOST_BUTTONS = 24;

/** @param {Table} table @param {Call[]} moves */
export function drawMoves(table, moves) {
  if (moves.length <= MOST_BUTTONS) return drawButtons(table, moves, "");
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    table.ui.search = target.value;
    target.nextSibling?.replaceWith(drawButtons(table, moves, target.value));
  };
  const { search = "" } = table.ui;
  const words = { placeholder: t("Find a move"), "aria-label": t("Find a move") };
  return [
    h("input", { type: "search", value: search, ...words, "data-key": "search", oninput }),
    drawButtons(table, moves, search),
  ];
}

/** @param {Table} table @param {Call[]} moves @param {string} search */
function drawButtons(table, moves, search) {
  const words = search.toLowerCase().split(/[\s,]+/);
  const found = moves.filter((move) =>
    words.every((word) => moveText(move).toLowerCase().includes(word)),
  );
  const draw = (/** @type {Call} */ move) =>
    button(moveText(move), () => table.play(...move), {
      class: table.moves.optional.includes(move) && "quiet",
    });
  const more = found.length - MOST_BUTTONS;
  return h(
    "div",
    { class: "row", role: "group", "aria-label": t("Moves") },
    found.slice(0, MOST_BUTTONS).map(draw),
    more > 0 &&
      h(
        "span",
        { class: "muted" },
        tn(
          "and {count} more: type to narrow them down",
          "and {count} more: type to narrow them down",
          more,
        ),
      ),
    moves.length > 0 && !found.length && h("span", { class: "muted" }, t("No move matches.")),
  );
}

/** @type {Record<string, Record<string, string>>} */
const INPUTS = {
  // A number input would not say where its caret is, so a redraw could not put it back.
  int: { pattern: "\\s*-?\\d+\\s*", title: t("A whole number") },
  double: { pattern: "\\s*-?(\\d+\\.?\\d*|\\.\\d+)\\s*", title: t("A number, such as 2.5") },
  array: { placeholder: '["a", "b"]' },
  struct: { placeholder: '{"key": 1}' },
};

/** @param {Table} table @param {Declaration} game */
export function drawForms(table, game) {
  const { complete = true, examples = [] } = table.moves;
  // A list that is missing, or was cut short, leaves it to the game to judge a move.
  const isUnlisted = table.can_move && !(game.lists_moves && complete);
  const names = isUnlisted ? Object.keys(game.moves) : examples;
  return names.map((name) => drawForm(table, name, game.moves[name]));
}

/** What is typed is kept in `ui` until the move is made.
 * @param {Table} table @param {string} name @param {Parameter[]} parameters */
function drawForm(table, name, parameters) {
  const { expected, optional } = table.moves;
  const [, ...example] = [...expected, ...optional].find(([each]) => each === name) ?? [];
  const keys = parameters.map((each) => `${name}.${each.name}`);
  const submit = async (/** @type {Record<string, string>} */ typed) => {
    const texts = keys.map((key) => typed[key]);
    let args;
    try {
      args = parseAll(parameters, texts);
    } catch (error) {
      return toast(/** @type {Error} */ (error).message);
    }
    if (!(await table.play(name, ...args))) return;
    for (const key of keys) delete table.ui[key];
    table.redraw();
  };
  const fields = parameters.map((each, index) =>
    field(
      each.required ? label(each.name) : t("{field} (optional)", { field: label(each.name) }),
      drawControl(table.ui, keys[index], each, example[index]),
    ),
  );
  const send = h("button", { class: "primary", "data-key": name }, label(name));
  return form({ class: "move", "aria-label": label(name) }, submit, fields, send);
}

/** @param {Record<string, any>} ui @param {string} key @param {Parameter} parameter
 * @param {unknown} example */
function drawControl(ui, key, { type, required, choices }, example) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    ui[key] = target.value;
  };
  const shared = { name: key, "data-key": key, oninput };
  const listed = choices ?? (type === "boolean" ? [true, false] : null);
  if (listed) {
    const texts = [...(required ? [] : [""]), ...listed.map(String)];
    const options = texts.map((text) =>
      h("option", { value: text, selected: text === ui[key] }, text),
    );
    return h("select", shared, options);
  }
  const placeholder = typeof example === "string" ? example : JSON.stringify(example);
  return h("input", {
    ...shared,
    ...INPUTS[type],
    ...(placeholder && { placeholder }),
    value: ui[key],
    required: required && type !== "string",
    autocomplete: "off",
  });
}

/** Arguments go by position, so only the last ones can be left out.
 * @param {Parameter[]} parameters @param {string[]} texts */
function parseAll(parameters, texts) {
  const last = parameters.findLastIndex((each, index) => each.required || texts[index].trim());
  return parameters.slice(0, last + 1).map((each, index) => {
    if (each.required || texts[index].trim()) return parse(each, texts[index]);
    throw new Error(
      t("To give {later}, give {earlier} too.", {
        later: label(parameters[last].name),
        earlier: label(each.name),
      }),
    );
  });
}

/** @param {Parameter} parameter @param {string} text */
function parse({ name, type }, text) {
  if (type === "string") return text;
  if (type === "int" || type === "double") return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    if (/string|value/.test(type)) return text;
    throw new Error(t("{field} must be written in JSON.", { field: label(name) }));
  }
}
