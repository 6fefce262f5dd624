// What has happened at a table, in sentences that say who and why.

import { formatList, gameText, language, t, tn } from "../i18n.js";
import { forfeited, label, outcome, spelled } from "../sentences.js";
import { duration, hasClock, termsName } from "./pace.js";

/** @import { Table } from "./model.js" */
/**
 * An item of the referee's `news`, in which the gateway has put names for addresses.
 * @typedef {Record<string, any>} Item
 */

/** @type {Record<string, string>} */
const SUSPENDED = {
  agreed: t("Everyone agreed to suspend the game."),
  absent: t("The game was suspended, because a player stayed away."),
  no_bot: t("The game was suspended, because no bot could take over."),
  rules_failed: t("The game was stopped, because its rules failed."),
};

/** @type {Record<string, string>} */
const CUT_SHORT = {
  stalled: t("The game was ended, because nobody moved."),
  unattended: t("The game was ended, because only bots were left."),
  closed: t("The game was ended, because the host closed the table."),
};

/** @type {Record<string, (by: string) => string>} */
const REACTIONS = {
  suspend: (by) => t("{by} chose that a game be suspended when a player stays away.", { by }),
  bot: (by) => t("{by} chose that a game go on with a bot when a player stays away.", { by }),
  throw: (by) => t("{by} chose that a game end unfinished when a player stays away.", { by }),
};

/** @type {Record<string, (by: string, value: any) => string>} */
const SETTINGS = {
  show_table: (by, on) =>
    on
      ? t("{by} listed the table in the lobby.", { by })
      : t("{by} hid the table from the lobby.", { by }),
  record_games: (by, on) =>
    on
      ? t("{by} turned the recording of games on.", { by })
      : t("{by} turned the recording of games off.", { by }),
  kill_game: (by, on) =>
    on ? t("{by} proposed to end the game.", { by }) : t("{by} wants to keep the game.", { by }),
  timeout: (by, seconds) =>
    t("{by} set the wait for a player who leaves to {time}.", { by, time: duration(seconds) }),
  timeout_reaction: (by, reaction) => REACTIONS[reaction](by),
  language: (by, code) =>
    t("{by} set the table's language to {language}.", { by, language: languageName(code) }),
};

/** @type {Record<string, (item: Item, table: Table) => string>} */
const SENTENCES = {
  terms: ({ by, terms }) => {
    const pace = termsName({ ...terms, takebacks: false });
    // The referee repeats them for newcomers, who here have the settings to look at.
    if (!by) return "";
    if (terms.takebacks) return t("{by} set the pace to {pace}, with takebacks.", { by, pace });
    return hasClock(terms)
      ? t("{by} set the pace to {pace}.", { by, pace })
      : t("{by} turned the clock off.", { by });
  },
  option: ({ by, key, value }, { rules }) => {
    const name = rules.options.find((/** @type {Item} */ each) => each.key === key)?.label;
    const option = name ? gameText(name) : label(key, rules);
    return t("{by} set “{option}” to {value}.", { by, option, value: spelled(value, rules) });
  },
  setting: ({ by, key, value }) =>
    SETTINGS[key]?.(by, value) ?? t("{by} changed a setting.", { by }),
  forfeit: ({ who, reason }) => forfeited(who, reason),
  stand_in: ({ name, who, seat, reason }, { rules }) => {
    const values = { name, player: who || label(seat, rules) };
    return reason === "absent"
      ? t("{name} took over from {player}, who stayed away.", values)
      : t("{name} took over from {player}, who forfeited.", values);
  },
  gave_way: ({ name, by }) => t("{by} is back, and took the seat from {name}.", { by, name }),
  suspension_asked: ({ by }) => t("{by} asked to suspend the game.", { by }),
  suspension_declined: ({ by }) => t("{by} wants to play on.", { by }),
  takeback_asked: ({ by }) => t("{by} asked to take back a move.", { by }),
  takeback_declined: ({ by }) => t("{by} wants the move to stand.", { by }),
  taken_back: ({ who, seat }, { rules }) =>
    t("{name} took back a move.", { name: who || label(seat, rules) }),
  suspended: ({ by, reason }) => SUSPENDED[reason] ?? t("{by} suspended the game.", { by }),
  resumed: () => t("The suspension has run out, and play goes on."),
  mended: () => t("The rules have been repaired, and the game can go on."),
  ended: (item) => ending({ ...item, forfeits: [] }),
  share_declined: ({ name, by }) =>
    t("{by} would rather not share the seat with {name}.", { by, name }),
  reserved: ({ name, seat, by }, { rules }) => {
    const values = { by, name, seat: label(seat, rules) };
    return name ? t("{by} kept {seat} for {name}.", values) : t("{by} freed {seat}.", values);
  },
  seat_declined: ({ name }) => t("{name} declined the challenge.", { name }),
  rematch: ({ by }) => t("{by} asked for a rematch.", { by }),
  removed: ({ name, by }) => t("{by} removed {name} from the table.", { by, name }),
  private: ({ by, private: isPrivate }) =>
    isPrivate
      ? t("{by} made the table private.", { by })
      : t("{by} made the table public.", { by }),
};

/** @type {(item: Item, table: Table) => string | undefined} */
export const news = (item, table) => SENTENCES[item.kind]?.(item, table);

/** @param {Item} item Of the kind `ended` */
export function ending({ reason, by, winners, names, forfeits, absent }) {
  /** @param {string} seat */
  const nameOf = (seat) => names[seat] ?? label(seat);
  if (reason === "discarded") return t("{by} discarded the game.", { by });
  if (reason === "killed")
    return by
      ? t("The game was ended early, as {by} proposed.", { by })
      : t("The game was ended early, as a player proposed.");
  if (reason === "absent") {
    if (!absent.length) return t("The game was ended, because its players stayed away.");
    return tn(
      "The game was ended, because {names} stayed away.",
      "The game was ended, because {names} stayed away.",
      absent.length,
      { names: formatList(absent.map(nameOf)) },
    );
  }
  const aborted = reason === "aborted";
  return CUT_SHORT[reason] ?? outcome({ winners, finished: !aborted, aborted, forfeits }, nameOf);
}

/** @param {string} code */
export const languageName = (code) =>
  new Intl.DisplayNames(language, { type: "language" }).of(code);
