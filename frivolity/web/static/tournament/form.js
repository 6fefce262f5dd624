// /tournaments/new: an organiser's form.

import { headingOf } from "../club/layout.js";
import { signInNotice } from "../club/page.js";
import { me } from "../club/people.js";
import { actionForm, textField, warning } from "../club/widgets.js";
import { h } from "../dom.js";
import { inMenuOrder } from "../finder/search.js";
import { gameText, t } from "../i18n.js";
import { field } from "../parts.js";
import { go, pathOf } from "../router.js";
import { label } from "../sentences.js";
import { ask, patiently } from "../session.js";
import { swap } from "../swap.js";
import { hasClock, PACES, paceName, USUAL, withRating } from "../table/pace.js";
import { FORMATS } from "./words.js";

/** @import { Option } from "../types.js" */
/** @typedef {{options: (Option & {clock?: boolean})[], seats: string[]}} Choices */

/** The fields that are sent as numbers, unless they are empty or not on the form. */
const NUMBERS = [
  ...["rounds", "late_draws", "cycles", "at_once", "match_games", "playoff_games", "minutes"],
  ...["seats", "least_seats", "break_seconds", "repeat_days"],
];

/** @param {AbortSignal} signal */
export function newTournament(signal) {
  if (!me().is_organiser) {
    return signInNotice(t("For organisers"), t("An admin can make you an organiser."));
  }
  const box = h("section", { class: "card event-form" });
  patiently(signal, "games").then(
    ({ items }) => swap(box, formFor(items.filter((/** @type {Offer} */ it) => it.seat_count > 1))),
    (error) => swap(box, warning(error.message)),
  );
  return [headingOf(h("h1", {}, t("New tournament"))), box];
}

/** @param {Offer[]} games */
function formFor(games) {
  if (!games.length) return warning(t("No game for two or more is offered here just now."));
  const [ofGame, ofFormat] = [h("div", { class: "fields" }), h("div", { class: "fields" })];
  /** @type {Option[]} */
  let options = [];
  /** @param {string} parlor */
  const chooseGame = async (parlor) => {
    options = [];
    swap(ofGame);
    /** @type {Choices} */
    const choices = await ask("game_choices", { parlor }).catch((error) =>
      swap(ofGame, warning(error.message)),
    );
    if (!choices || form.elements.game.value !== parlor) return;
    options = choices.options.filter((each) => !each.clock);
    swap(ofGame, sizeFields(choices.seats.length), options.map(optionField));
  };
  /** @param {string} format */
  const chooseFormat = (format) => swap(ofFormat, formatFields(format));
  /** @param {Fields} fields */
  const create = async (fields) =>
    go(pathOf("tournament", (await ask("create_tournament", requestOf(fields, options))).id));
  const offered = inMenuOrder(games).map((each) => [each.parlor, gameText(each.name)]);
  const paces = PACES.filter(hasClock).map((each) => [PACES.indexOf(each), paceName(each)]);
  /** @type {any} */
  const form = actionForm(
    t("Create the tournament"),
    create,
    textField(t("Name"), "name", { maxlength: 80, autofocus: true }),
    optional(t("Description"), "description", { maxlength: 2000 }),
    group(
      t("The games"),
      fieldsOf(
        menu(t("Game"), "game", offered, null, chooseGame),
        menu(t("Pace"), "pace", paces, PACES.indexOf(USUAL)),
        menu(t("Rated"), "rated", Object.entries({ no: t("No"), yes: t("Yes") })),
      ),
      ofGame,
    ),
    group(
      t("The format"),
      fieldsOf(menu(t("Format"), "format", Object.entries(FORMATS), null, chooseFormat)),
      ofFormat,
    ),
    group(t("When"), timeFields()),
    group(t("Who"), entryFields()),
  );
  chooseGame(offered[0][0]);
  chooseFormat("swiss");
  return form;
}

/** @param {number} most */
const sizeFields = (most) =>
  most > 2 && [
    number(t("Players at a table"), "seats", { min: 2, max: most, placeholder: t("The fewest") }),
    number(t("Fewest at a table"), "least_seats", {
      min: 2,
      max: most,
      placeholder: t("The same"),
    }),
  ];

/** @param {Option} option */
function optionField({ key, label: english, type, default: value, choices, min, max, step }) {
  const [name, text] = [`option ${key}`, gameText(english)];
  if (type === "boolean") {
    return menu(text, name, Object.entries({ false: t("No"), true: t("Yes") }), String(value));
  }
  const named = choices?.map((each) => [each, label(each)]);
  if (named) return menu(text, name, named, value);
  return optional(
    text,
    name,
    type === "int" ? { type: "number", min, max, step, value } : { value },
  );
}

/** @param {string} format */
function formatFields(format) {
  const rest = number(t("Seconds between rounds"), "break_seconds", { value: 30 });
  const unfinished = Object.entries({ draw: t("Is a draw"), loss: t("Scores nothing") });
  return {
    swiss: [
      number(t("Rounds"), "rounds", { min: 1, max: 30, value: 5 }),
      rest,
      number(t("Draws given to a late entrant"), "late_draws", { max: 30, value: 1 }),
    ],
    "round-robin": [
      menu(t("Everyone meets"), "cycles", Object.entries({ 1: t("Once"), 2: t("Twice") })),
      number(t("Rounds at once (0 for all)"), "at_once", { max: 100, value: 1 }),
      rest,
      optional(t("Last day"), "last_day", { type: "datetime-local" }),
      menu(t("An unfinished game"), "unfinished", unfinished),
    ],
    knockout: [
      number(t("Games in a match"), "match_games", { min: 1, max: 20, value: 1 }),
      number(t("Most games to break a tie"), "playoff_games", { max: 10, value: 2 }),
      rest,
    ],
    arena: [number(t("Minutes"), "minutes", { min: 1, value: 60 })],
  }[format];
}

const timeFields = () =>
  fieldsOf(
    optional(t("Start (or leave empty, and start it yourself)"), "starts", {
      type: "datetime-local",
    }),
    number(t("Repeat after this many days"), "repeat_days", { max: 366, placeholder: t("Never") }),
  );

const entryFields = () => [
  optional(t("Players to enter now, with commas between"), "players"),
  h(
    "label",
    { class: "inline check" },
    h("input", { type: "checkbox", name: "everyone" }),
    t("Enter every member now"),
  ),
  fieldsOf(
    menu(
      t("Who else may enter"),
      "who",
      Object.entries({ anyone: t("Any member"), list: t("Nobody") }),
    ),
    optional(t("Code that they need"), "code", { maxlength: 100, autocomplete: "off" }),
    number(t("Lowest rating"), "least_rating"),
    number(t("Highest rating"), "most_rating"),
    menu(
      t("Bots"),
      "bots",
      Object.entries({ no: t("No bots"), also: t("Bots too"), only: t("Only bots") }),
    ),
  ),
];

/** @param {Fields} fields @param {Option[]} options */
function requestOf(fields, options) {
  const { name, description, game, format, unfinished, code, bots } = fields;
  /** @param {string[]} keys */
  const numbers = (keys) =>
    Object.fromEntries(keys.filter((key) => fields[key]).map((key) => [key, Number(fields[key])]));
  /** @param {string} local */
  const time = (local) => (local ? new Date(local).getTime() / 1000 : undefined);
  const chosen = options.flatMap(({ key, type, default: usual }) => {
    const text = fields[`option ${key}`];
    if (!text || text === String(usual)) return [];
    return [[key, { int: Number(text), boolean: text === "true" }[type] ?? text]];
  });
  const invited = fields.who === "list" ? [] : undefined;
  return {
    ...{ name, description, game, format, unfinished, ...numbers(NUMBERS) },
    terms: withRating(PACES[Number(fields.pace)], fields.rated === "yes"),
    options: Object.fromEntries(chosen),
    players: fields.players.split(",").flatMap((each) => each.trim() || []),
    everyone: Boolean(fields.everyone),
    admission: { invited, code, bots, ...numbers(["least_rating", "most_rating"]) },
    starts: time(fields.starts),
    last_day: time(fields.last_day),
    time_zone: fields.repeat_days ? Intl.DateTimeFormat().resolvedOptions().timeZone : "",
  };
}

/** @param {...unknown} fields */
const fieldsOf = (...fields) => h("div", { class: "fields" }, fields);

/** @type {(title: string, ...children: unknown[]) => HTMLElement} */
const group = (title, ...children) =>
  h("fieldset", { class: "stack" }, h("legend", {}, title), children);

/** @type {(text: string, name: string, attributes?: object) => HTMLElement} */
const optional = (text, name, attributes) =>
  textField(text, name, { required: false, ...attributes });

/** @type {(text: string, name: string, attributes?: object) => HTMLElement} */
const number = (text, name, attributes) =>
  optional(text, name, { type: "number", min: 0, ...attributes });

/**
 * @param {string} text @param {string} name @param {unknown[][]} choices Each is `[value, text]`.
 * @param {unknown} [chosen] @param {(value: string) => unknown} [then]
 */
export function menu(text, name, choices, chosen, then) {
  const options = choices.map(([value, words]) =>
    h("option", { value, selected: value === chosen }, words),
  );
  /** @type {HTMLSelectElement} */
  const select = h("select", { name, onchange: () => then?.(select.value) }, options);
  return field(text, select);
}
