// The game's options and the table's settings.

import { h } from "../dom.js";
import { gameText, t } from "../i18n.js";
import { card, field, select } from "../parts.js";
import { label } from "../sentences.js";
import { languageName } from "./news.js";
import { hasClock, paceFields } from "./pace.js";
import { soundSwitch } from "./sound.js";

const REACTIONS = [["suspend", t("Suspend")], ["bot", t("Seat a bot")], ["throw", t("End the game")]];
const LANGUAGES = "ar zh nl en fr de hi it ja ko pl pt ru es sv tr uk".split(" ");

let isUnfolded = false;

export function settings(table) {
  const { rules, settings: values, me } = table;
  const option = (declared) => {
    const [name, ...leading] = declared.set_by;
    const set = (value) => table.tell(`game.${name}`, ...leading, value);
    return field(gameText(declared.label), control({ ...declared, named: declared.choices?.map((each) => [each, label(each, rules)]) }, table.options[declared.key], set));
  };
  const setting = (text, key, call, declared) =>
    field(text, control({ key: `table ${key}`, ...declared }, values[key], (value) => table.tell(`volity.${call}`, value)));
  const group = (title, isOpen, ...fields) =>
    h("fieldset", { class: "settings", disabled: !(isOpen && me.seat) || table.isChallenge }, h("legend", { class: "visually-hidden" }, title), fields);
  // The pace is the one clock on offer, but another client may have set the game's own.
  const hasOwnClock = rules.options.some((each) => each.clock && table.options[each.key] !== each.default);
  const options = rules.options.filter((each) => hasOwnClock || !each.clock);
  const languages = [...new Set([...LANGUAGES, values.language])].map((code) => [code, languageName(code)]);

  return card(t("Settings"),
    table.isAtRest && !me.seat && !table.isChallenge && h("p", { class: "muted" }, t("Seated players can change these.")),
    group(t("Game"), table.state === "setup", paceFields(table, hasOwnClock), options.map(option)),
    h("div", { class: "settings" }, soundSwitch()),
    h("details", { open: isUnfolded, ontoggle: ({ target }) => (isUnfolded = target.open) },
      h("summary", { "data-key": "more settings" }, t("More settings")),
      group(t("Table"), table.canReseat,
        setting(t("Show in the lobby"), "show_table", "show_table", { type: "boolean" }),
        setting(t("Keep a record of games"), "record_games", "record_games", { type: "boolean" }),
        !table.isSlow && setting(t("Seconds to wait for a player who leaves"), "timeout", "set_timeout", { type: "int", min: 1, max: rules.max_timeout }),
        !hasClock(table.terms) && setting(t("After that"), "timeout_reaction", "set_timeout_reaction", { named: REACTIONS }),
        setting(t("Language spoken here"), "language", "set_language", { named: languages }))));
}

/** A change that is refused is undone, so the control never shows what the table does not have. */
function control({ key, type, named, min, max, step }, value, set) {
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
    : input({}, () => element.value);
  restore();
  return element;
}
