// What an organiser can do to a tournament, and the log of what they have done.

import { entry, rowOf } from "../club/layout.js";
import { pagedList, rows } from "../club/loading.js";
import { actionButton, askFor, muted, textField, warning, when } from "../club/widgets.js";
import { button, card } from "../parts.js";
import { ask } from "../session.js";
import { menu } from "./form.js";

/** @import { Act, Board, Tournament } from "./types.js" */

/** @type {Record<string, (by: string, names: string[], act: Act) => string>} */
const ACTS = {
  entered: (by, [name]) => `${by} added ${name}.`,
  withdrew: (by, [name]) => `${by} withdrew ${name}.`,
  started: (by) => `${by} started the event.`,
  paused: (by) => `${by} paused the event.`,
  resumed: (by) => `${by} resumed the event.`,
  forbade: (by, [one, other]) => `${by} forbade the pairing of ${one} and ${other}.`,
  ended: (by, _, { round, board }) => `${by} set the result of round ${round}, board ${board}.`,
  cancelled: (by) => `${by} cancelled the event.`,
};

/** @param {Tournament} event */
export function organiserCard({ id, state, format }) {
  /** @type {(title: string, verb: string, operation: string, ...fields: unknown[]) => unknown} */
  const asking = (title, verb, operation, ...fields) =>
    button(title, () => askFor(title, verb, (given) => ask(operation, { id, ...given }), fields));
  /** @type {(text: string, operation: string) => HTMLElement} */
  const direct = (text, operation) =>
    actionButton(text, () => ask(operation, { id }), { class: "primary" });
  const player = () => textField("Player", "who", { autofocus: true });
  const stays = muted("A game in play goes on. Only an organiser can bring them back.");
  const caution = warning("Its games are ended, and nobody gets a place. This cannot be undone.");
  const other = textField("Must not meet", "other");
  return card(
    "Organiser",
    rowOf(
      state === "coming" && direct("Start now", "start_tournament"),
      state === "running" && direct("Pause the event", "pause_tournament"),
      state === "paused" && direct("Resume the event", "resume_tournament"),
      asking("Add a player", "Add", "add_entrant", player()),
      asking("Withdraw a player", "Withdraw", "withdraw_entrant", player(), stays),
      format !== "knockout" &&
        asking("Forbid a pairing", "Forbid", "forbid_pairing", player(), other),
      asking("Cancel the event", "Yes, cancel it", "cancel_tournament", caution),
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
  const title = `Round ${round}, board ${board}`;
  const note = !result && muted("This closes the game's table.");
  if (people.length === 2) {
    /** @type {[string, string[][], string[]][]} */
    const outcomes = [
      [`${people[0].name} won`, [[accounts[0]], [accounts[1]]], []],
      [`${people[1].name} won`, [[accounts[1]], [accounts[0]]], []],
      ["Draw", [accounts], []],
      [`${people[0].name} did not come`, [], [accounts[0]]],
      [`${people[1].name} did not come`, [], [accounts[1]]],
      ["Neither came", [], accounts],
    ];
    const choices = outcomes.map(([text], n) => [n, text]);
    /** @param {Fields} fields */
    const submit = ({ outcome }) => save(outcomes[+outcome][1], outcomes[+outcome][2]);
    return askFor(title, "Save the result", submit, menu("Result", "outcome", choices), note);
  }
  const choices = [...people.map((_, n) => [n, `Place ${n + 1}`]), [-1, "Did not come"]];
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
  return askFor(title, "Save the result", submit, people.map(placeField), note);
}

/** @param {AbortSignal} signal @param {string} id */
export function logOf(signal, id) {
  /** @param {Act} act */
  const row = (act) => {
    const names = act.players.map((each) => each.name);
    return entry([
      ACTS[act.act](act.by?.name ?? "The operator", names, act),
      muted(when(act.time)),
    ]);
  };
  /** @type {(page: Page<Act>, pager: unknown) => unknown} */
  const draw = (page, pager) => page.items.length > 0 && card("Log", rows(page, row, ""), pager);
  return pagedList(signal, "tournaments", (after) => ask("tournament_log", { id, after }), draw)
    .box;
}
