// A table's terms in a player's words, and choosing them. docs/terms.md has the rules.

import { me } from "../club/people.js";
import { h } from "../dom.js";
import { gameText, t, tn } from "../i18n.js";
import { checkbox, dialog, field, form, select } from "../parts.js";

/** @import { Table } from "./model.js" */

const [MINUTE, HOUR, DAY] = [60, 3600, 86400];
export const USUAL = { bank: 10 * MINUTE, increment: 10 };
/** For more seats than this, a game is mostly talk. */
const SMALL_GAME = 6;
const LEISURELY = { bank: 30 * MINUTE, increment: 30 };
/** @type {Terms[]} */
export const PACES = [
  { bank: 3 * MINUTE, increment: 2 },
  { bank: 5 * MINUTE, increment: 5 },
  USUAL,
  LEISURELY,
  { per_move: DAY },
  { per_move: 3 * DAY },
  { per_move: 7 * DAY },
  {},
];

/** @param {Terms} terms */
export const hasClock = (terms) => Boolean(terms.bank || terms.per_move);

/** @param {Terms} terms */
export function paceName({ bank, increment, per_move: perMove }) {
  if (perMove) return t("{time} a move", { time: duration(perMove) });
  if (!bank) return t("No clock");
  return increment
    ? t("{time} + {seconds} s", { time: duration(bank), seconds: increment })
    : duration(bank);
}

/** All that a player agrees to. @param {Terms} terms */
export const termsName = (terms) =>
  [paceName(terms), terms.rated && t("rated"), terms.takebacks && t("takebacks")]
    .filter(Boolean)
    .join(", ");

/**
 * @param {Offer} game
 * @param {(terms: Terms) => void} open
 * @param {{title?: string, verb?: string, note?: Node, usual?: Terms, isAmongStrangers?: boolean}} [purpose]
 * Among strangers there is always a clock, and no choice of whether the game is rated.
 */
export function askForPace(game, open, purpose = {}) {
  const {
    title = t("New {game} table", { game: gameText(game.name) }),
    verb = t("Open the table"),
    isAmongStrangers,
  } = purpose;
  const usual = game.seat_count > SMALL_GAME ? LEISURELY : USUAL;
  const first = purpose.usual ?? (hasClock(game.terms) ? game.terms : usual);
  const paces = pacesWith(first);
  /** @param {Terms} pace */
  const choice = (pace) => {
    const checked = paceName(pace) === paceName(first);
    const radio = h("input", { type: "radio", name: "pace", value: paces.indexOf(pace), checked });
    return h("label", {}, radio, paceName(pace));
  };
  /** @type {(title: string, hint: string, belongs: (pace: Terms) => unknown) => HTMLElement} */
  const group = (title, hint, belongs) =>
    h(
      "fieldset",
      { class: "paces" },
      h("legend", {}, h("strong", {}, title), " ", h("span", { class: "muted" }, hint)),
      paces.filter(belongs).map(choice),
    );
  /** @param {{pace: string, rated?: string}} chosen */
  const submit = ({ pace, rated }) => {
    box.close();
    open(withRating(paces[Number(pace)], Boolean(rated)));
  };
  const rated = h("input", { type: "checkbox", name: "rated", checked: game.terms.rated });
  const box = dialog(
    title,
    form(
      { class: "stack" },
      submit,
      purpose.note,
      group(t("Live"), t("Time for each player, plus seconds for each move."), (pace) => pace.bank),
      group(t("Slow"), t("Move whenever you like, and come back."), (pace) => pace.per_move),
      !isAmongStrangers &&
        group(t("Among friends"), t("Nobody can lose on time."), (pace) => !hasClock(pace)),
      !isAmongStrangers &&
        !me().is_guest &&
        h("label", { class: "row" }, rated, t("Rated, if there is a clock")),
      h("button", { class: "primary", autofocus: true }, verb),
    ),
  );
}

/**
 * For the table's settings.
 * @param {Table} table
 * @param {boolean} hasOwnClock Whether another client has turned on the game's own clock
 */
export function paceFields(table, hasOwnClock) {
  const { terms } = table;
  const paces = pacesWith(terms);
  const chosen = paces.findIndex((pace) => paceName(pace) === paceName(terms));
  const set = (/** @type {Terms} */ wanted) => table.tell("frivolity.set_terms", wanted);
  const menu = select(
    paces.map((pace, n) => [n, hasOwnClock && n === chosen ? t("As set below") : paceName(pace)]),
    chosen,
    async (/** @type {number} */ n) => {
      if (!(await set(withRating(paces[n], terms.rated)))) menu.selectedIndex = chosen;
    },
    { "data-key": "table pace" },
  );
  const rate = (/** @type {boolean} */ isOn) => set(withRating(terms, isOn));
  const mayBeRated = terms.rated || (hasClock(terms) && !me()?.is_guest);
  return [
    field(t("Pace"), menu),
    mayBeRated && field(t("Rated"), checkbox("table rated", terms.rated, rate)),
    terms.rated &&
      field(
        t("Allow takebacks"),
        checkbox("table takebacks", terms.takebacks, (/** @type {boolean} */ takebacks) =>
          set({ ...terms, takebacks }),
        ),
      ),
  ];
}

/** @type {(terms: Terms, rated?: boolean) => Terms} */
export const withRating = (terms, rated) => ({ ...terms, rated: hasClock(terms) && !!rated });

/** @param {Terms} terms */
const pacesWith = (terms) =>
  PACES.some((pace) => paceName(pace) === paceName(terms)) ? PACES : [terms, ...PACES];

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds % DAY === 0) return tn("{count} day", "{count} days", seconds / DAY);
  if (seconds % HOUR === 0) return tn("{count} hour", "{count} hours", seconds / HOUR);
  return seconds % MINUTE === 0
    ? t("{minutes} min", { minutes: seconds / MINUTE })
    : t("{seconds} s", { seconds });
}
