// What has happened at a table, in sentences that say who and why.

import { forfeited, label, list, outcome } from "../sentences.js";
import { duration, hasClock, paceName } from "./pace.js";

/** @import { Table } from "./model.js" */
/**
 * An item of the referee's `news`, in which the gateway has put names for addresses.
 * @typedef {Record<string, any>} Item
 */

/** @type {Record<string, string>} */
const SUSPENDED = {
  agreed: "Everyone agreed to suspend the game.",
  absent: "The game was suspended, because a player stayed away.",
  no_bot: "The game was suspended, because no bot could take over.",
  rules_failed: "The game was stopped, because its rules failed.",
};

/** @type {Record<string, string>} */
const CUT_SHORT = {
  stalled: "The game was ended, because nobody moved.",
  unattended: "The game was ended, because only bots were left.",
  closed: "The game was ended, because the host closed the table.",
};

/** @type {Record<string, string>} */
const REACTIONS = {
  suspend: "be suspended",
  bot: "go on with a bot",
  throw: "end unfinished",
};

/** @type {Record<string, (value: any) => string>} */
const SETTINGS = {
  show_table: (on) => (on ? "listed the table in the lobby" : "hid the table from the lobby"),
  record_games: (on) => `turned the recording of games ${on ? "on" : "off"}`,
  kill_game: (on) => (on ? "proposed to end the game" : "wants to keep the game"),
  timeout: (seconds) => `set the wait for a player who leaves to ${duration(seconds)}`,
  timeout_reaction: (reaction) =>
    `chose that a game ${REACTIONS[reaction]} when a player stays away`,
  language: (code) => `set the table's language to ${languageName(code)}`,
};

/** @type {Record<string, (item: Item, table: Table) => string>} */
const SENTENCES = {
  terms: ({ by, terms }) => {
    const pace = `${paceName(terms)}${terms.rated ? ", rated" : ""}`;
    // The referee repeats them for newcomers, who here have the settings to look at.
    if (!by) return "";
    if (terms.takebacks) return `${by} set the pace to ${pace}, with takebacks.`;
    return hasClock(terms) ? `${by} set the pace to ${pace}.` : `${by} turned the clock off.`;
  },
  option: ({ by, key, value }, { rules }) => {
    const name = rules.options.find((/** @type {Item} */ each) => each.key === key)?.label;
    const spelled = typeof value === "boolean" ? (value ? "yes" : "no") : label(value);
    return `${by} set “${name ?? label(key)}” to ${spelled}.`;
  },
  setting: ({ by, key, value }) => `${by} ${SETTINGS[key]?.(value) ?? "changed a setting"}.`,
  forfeit: ({ who, reason }) => forfeited(who, reason),
  stand_in: ({ name, who, seat, reason }) =>
    `${name} took over from ${who || label(seat)}, who ${reason === "absent" ? "stayed away" : "forfeited"}.`,
  gave_way: ({ name, by }) => `${by} is back, and took the seat from ${name}.`,
  suspension_asked: ({ by }) => `${by} asked to suspend the game.`,
  suspension_declined: ({ by }) => `${by} wants to play on.`,
  takeback_asked: ({ by }) => `${by} asked to take back a move.`,
  takeback_declined: ({ by }) => `${by} wants the move to stand.`,
  taken_back: ({ who, seat }) => `${who || label(seat)} took back a move.`,
  suspended: ({ by, reason }) => SUSPENDED[reason] ?? `${by} suspended the game.`,
  resumed: () => "The suspension has run out, and play goes on.",
  mended: () => "The rules have been repaired, and the game can go on.",
  ended: (item) => ending({ ...item, forfeits: [] }),
  share_declined: ({ name, by }) => `${by} would rather not share the seat with ${name}.`,
  reserved: ({ name, seat, by }) =>
    name ? `${by} kept ${label(seat)} for ${name}.` : `${by} freed ${label(seat)}.`,
  seat_declined: ({ name }) => `${name} declined the challenge.`,
  rematch: ({ by }) => `${by} asked for a rematch.`,
  removed: ({ name, by }) => `${by} removed ${name} from the table.`,
  private: (item) => `${item.by} made the table ${item.private ? "private" : "public"}.`,
};

/** @type {(item: Item, table: Table) => string | undefined} */
export const news = (item, table) => SENTENCES[item.kind]?.(item, table);

/** @param {Item} item Of the kind `ended` */
export function ending({ reason, by, winners, names, forfeits, absent }) {
  /** @param {string} seat */
  const nameOf = (seat) => names[seat] ?? label(seat);
  if (reason === "discarded") return `${by} discarded the game.`;
  if (reason === "killed") return `The game was ended early, as ${by || "a player"} proposed.`;
  if (reason === "absent") {
    return `The game was ended, because ${list(absent.map(nameOf)) || "its players"} stayed away.`;
  }
  const aborted = reason === "aborted";
  return CUT_SHORT[reason] ?? outcome({ winners, finished: !aborted, aborted, forfeits }, nameOf);
}

/** @param {string} code */
export const languageName = (code) => new Intl.DisplayNames("en", { type: "language" }).of(code);
