// What an organiser can do to a tournament, and the log of what they have done.

import { entry, rowOf } from "../club/layout.js";
import { pagedList, rows } from "../club/loading.js";
import { actionButton, askFor, muted, textField, warning, when } from "../club/widgets.js";
import { t, tc } from "../i18n.js";
import { button, card } from "../parts.js";
import { ask } from "../session.js";
import { menu } from "./form.js";

/** @import { Act, Board, Tournament } from "./types.js" */

/** @type {Record<string, (by: string, names: string[], act: Act) => string>} */
const ACTS = {
  entered: (by, [name]) => t("{by} added {name}.", { by, name }),
  withdrew: (by, [name]) => t("{by} withdrew {name}.", { by, name }),
  started: (by) => t("{by} started the event.", { by }),
  paused: (by) => t("{by} paused the event.", { by }),
  resumed: (by) => t("{by} resumed the event.", { by }),
  forbade: (by, [one, other]) =>
    t("{by} forbade the pairing of {one} and {other}.", { by, one, other }),
  ended: (by, _, { round, board }) =>
    t("{by} set the result of round {round}, board {board}.", { by, round, board }),
  cancelled: (by) => t("{by} cancelled the event.", { by }),
};

/** @param {Tournament} event */
export function organiserCard({ id, state, format }) {
  /** @type {(title: string, verb: string, operation: string, ...fields: unknown[]) => unknown} */
  const asking = (title, verb, operation, ...fields) =>
    button(title, () => askFor(title, verb, (given) => ask(operation, { id, ...given }), fields));
  /** @type {(text: string, operation: string) => HTMLElement} */
  const direct = (text, operation) =>
    actionButton(text, () => ask(operation, { id }), { class: "primary" });
  const player = () => textField(t("Player"), "who", { autofocus: true });
  const stays = muted(t("A game in play goes on. Only an organiser can bring them back."));
  const caution = warning(
    t("Its games are ended, and nobody gets a place. This cannot be undone."),
  );
  const other = textField(t("Must not meet"), "other");
  return card(
    t("Organiser"),
    rowOf(
      state === "coming" && direct(t("Start now"), "start_tournament"),
      state === "running" && direct(t("Pause the event"), "pause_tournament"),
      state === "paused" && direct(t("Resume the event"), "resume_tournament"),
      asking(t("Add a player"), t("Add"), "add_entrant", player()),
      asking(
        t("Withdraw a player"),
        tc("a player from an event", "Withdraw"),
        "withdraw_entrant",
        player(),
        stays,
      ),
      format !== "knockout" &&
        asking(t("Forbid a pairing"), t("Forbid"), "forbid_pairing", player(), other),
      asking(t("Cancel the event"), t("Yes, cancel it"), "cancel_tournament", caution),
    ),
  );
}

/** @param {Tournament} event @param {Board} board */
export function askForResult({ id }, { round, board, seats, result }) {
  const people = Object.values(seats);
  const accounts = people.map((each) => each.account);
  /** @type {(places: string[][], absent: string[]) => Promise<unknown>} */
  const save = (places, absent) =>
    ask("set_result", { id, round, board, places, absent, scores: result?.scores ?? {} });
  const title = t("Round {round}, board {board}", { round, board });
  const note = !result && muted(t("This closes the game's table."));
  if (people.length === 2) {
    /** @type {[string, string[][], string[]][]} */
    const outcomes = [
      [t("{name} won", { name: people[0].name }), [[accounts[0]], [accounts[1]]], []],
      [t("{name} won", { name: people[1].name }), [[accounts[1]], [accounts[0]]], []],
      [tc("result", "Draw"), [accounts], []],
      [t("{name} did not come", { name: people[0].name }), [], [accounts[0]]],
      [t("{name} did not come", { name: people[1].name }), [], [accounts[1]]],
      [t("Neither came"), [], accounts],
    ];
    const choices = outcomes.map(([text], n) => [n, text]);
    /** @param {Fields} fields */
    const submit = ({ outcome }) => save(outcomes[+outcome][1], outcomes[+outcome][2]);
    return askFor(title, t("Save the result"), submit, menu(t("Result"), "outcome", choices), note);
  }
  const choices = [
    ...people.map((_, n) => [n, t("Place {rank}", { rank: n + 1 })]),
    [-1, t("Did not come")],
  ];
  /** @type {(person: Person, seat: number) => HTMLElement} */
  const placeField = ({ account, name }, seat) =>
    menu(name, account, choices, result?.places?.findIndex((it) => it.includes(account)) ?? seat);
  /** @param {Fields} fields */
  const submit = (fields) => {
    /** @param {number} place */
    const at = (place) => accounts.filter((each) => Number(fields[each]) === place);
    const places = people.map((_, place) => at(place));
    return save(places, at(-1));
  };
  return askFor(title, t("Save the result"), submit, people.map(placeField), note);
}

/** @param {AbortSignal} signal @param {string} id */
export function logOf(signal, id) {
  /** @param {Act} act */
  const row = (act) => {
    const names = act.players.map((each) => each.name);
    return entry([
      ACTS[act.act](act.by?.name ?? t("The operator"), names, act),
      muted(when(act.time)),
    ]);
  };
  /** @type {(page: Page<Act>, pager: unknown) => unknown} */
  const draw = (page, pager) => page.items.length > 0 && card(t("Log"), rows(page, row, ""), pager);
  return pagedList(signal, "tournaments", (after) => ask("tournament_log", { id, after }), draw)
    .box;
}
