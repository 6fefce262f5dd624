// The game's options and the table's settings.

import { h } from "../dom.js";
import { card, field, select } from "../parts.js";
import { label } from "../sentences.js";

const REACTIONS = [["suspend", "Suspend"], ["bot", "Seat a bot"], ["throw", "End the game"]];

export function settings(table) {
  const { rules, settings: values, me } = table;
  const option = (declared) => {
    const [name, ...leading] = declared.set_by;
    const set = (value) => table.tell(`game.${name}`, ...leading, value);
    return field(declared.label, control(declared, table.options[declared.key], set));
  };
  const setting = (text, key, call, declared) =>
    field(text, control({ key: `table ${key}`, ...declared }, values[key], (value) => table.tell(`volity.${call}`, value)));
  const group = (title, isOpen, ...fields) =>
    h("fieldset", { class: "settings", disabled: !(isOpen && me.seat) }, h("legend", {}, title), fields);

  return card("Settings",
    table.isAtRest && !me.seat && h("p", { class: "muted" }, "Seated players can change these."),
    rules.options.length > 0 && group("Game", table.state === "setup", rules.options.map(option)),
    group("Table", table.isAtRest,
      setting("Show in the lobby", "show_table", "show_table", { type: "boolean" }),
      setting("Record and rate games", "record_games", "record_games", { type: "boolean" }),
      setting("Seconds to wait for a player who leaves", "timeout", "set_timeout", { type: "int", min: 1, max: rules.max_timeout }),
      setting("After that", "timeout_reaction", "set_timeout_reaction", { named: REACTIONS }),
      setting("Language code", "language", "set_language", { type: "string", maxlength: 2 })));
}

/** A change that is refused is undone, so the control never shows what the table does not have. */
function control({ key, type, choices, named = choices?.map((each) => [each, label(each)]), min, max, step, maxlength }, value, set) {
  const change = async (wanted) => {
    if (!(element.reportValidity() && (await set(wanted)))) restore();
  };
  const restore = () => {
    if (named) element.selectedIndex = named.findIndex(([each]) => each === value);
    else if (type === "boolean") element.checked = value;
    else element.value = value ?? "";
  };
  const input = (attributes, read) => h("input", { "data-key": key, ...attributes, onchange: () => change(read()) });
  const element = named ? select(named, value, change, { "data-key": key })
    : type === "boolean" ? input({ type: "checkbox" }, () => element.checked)
    : type === "int" ? input({ type: "number", required: true, min, max, step }, () => element.valueAsNumber)
    : input({ maxlength }, () => element.value);
  restore();
  return element;
}
