// A tournament's format, state and rules, in words. docs/pairings.md has the rules in full.

import { when } from "../club/widgets.js";
import { formatNumber, gameText, t, tc, tn } from "../i18n.js";
import { tag } from "../parts.js";
import { label, spelled } from "../sentences.js";
import { paceName } from "../table/pace.js";

/** @import { Summary, Tournament } from "./types.js" */

/** @type {Record<string, string>} */
export const FORMATS = {
  swiss: t("Swiss"),
  "round-robin": t("Round robin"),
  knockout: t("Knockout"),
  arena: t("Arena"),
};

/** @type {Record<string, [string, string]>} */
const STATES = {
  coming: [t("Coming"), "accent"],
  running: [t("In play"), "good"],
  paused: [t("Paused"), "warn"],
  finished: [t("Finished"), ""],
  cancelled: [t("Cancelled"), "bad"],
};

/** A column's heading, and what it stands for. @type {Record<string, [string, string]>} */
export const TIE_BREAKS = {
  buchholz_cut: [tc("tie-break", "BH-1"), t("BH-1 is the opponents' points, without the weakest.")],
  buchholz: [tc("tie-break", "BH"), t("BH (Buchholz) is the points of all opponents.")],
  sonneborn_berger: [
    tc("tie-break", "SB"),
    t("SB (Sonneborn-Berger) weighs each result by the opponent's points."),
  ],
  direct: [t("Direct"), t("Direct is the points scored against those on the same score.")],
  wins: [t("Wins"), ""],
  score: [
    t("Score"),
    t("Score is the sum of the game's own scores, negative where less is better."),
  ],
  opponents: [t("Opp."), t("Opp. is the points of all opponents.")],
};

/** @type {Record<string, string>} */
export const ENDINGS = {
  complete: t("The event is over."),
  time_up: t("Time is up, and the event is over."),
  too_few: t("The event ended early, because too few players were left."),
  no_pairing: t("The event ended early, because the players who were left could not be paired."),
};

/** @type {Record<string, string>} */
const METHODS = {
  dutch: t("The latest round was paired by FIDE's Dutch system."),
  quick: t(
    "The latest round was paired by the quick method: each score's top half meets its bottom half.",
  ),
  tables: t("Tables are filled so that players meet again as seldom as can be."),
  rotation: t("The rounds follow Berger's tables."),
  bracket: t("The bracket is seeded by rating."),
  nearby: t("Whoever is free is paired with those nearest in points."),
};

/** @type {Record<string, string>} */
const BOTS = { no: "", also: t("Bots may enter too."), only: t("Only bots may enter.") };

/** @param {Summary} event */
export const stateTag = ({ state }) => tag(...STATES[state]);

/** @param {Summary} event */
export const outline = ({ game, format, terms, players }) =>
  [
    gameText(game),
    FORMATS[format],
    paceName(terms),
    tn("{count} player", "{count} players", players),
  ].join(" · ");

/** 1.5 is "1½". @param {number} [points] */
export function pointsText(points = 0) {
  const isHalf = points > 0 && points % 1 === 0.5;
  return isHalf ? `${Math.floor(points) || ""}½` : formatNumber(Number(points.toFixed(2)));
}

/** @param {Tournament} event @returns {string[]} */
export function rulesOf(event) {
  const { entry, settings, ends } = event;
  const minutes = Math.ceil(event.game_minutes);
  const limit =
    minutes > 2880
      ? tc("after", "{days} days", { days: Math.ceil(minutes / 1440) })
      : tn("{count} minute", "{count} minutes", minutes);
  const sentences = [
    ...formatRules(event),
    event.method && METHODS[event.method],
    ...Object.entries(event.options).map(([key, value]) => `${label(key)}: ${spelled(value)}.`),
    event.terms.rated ? t("The games are rated.") : t("The games are not rated."),
    t("One who does not come forfeits that game, and is not paired again until they return."),
    settings.unfinished === "draw"
      ? t("A game that is not over after {limit} is a draw.", { limit })
      : t("A game that is not over after {limit} scores nothing.", { limit }),
    ends && t("The event ends on {time} at the latest.", { time: when(ends) }),
    event.repeat_days &&
      tn("It is held again every day.", "It is held again every {count} days.", event.repeat_days),
    entry.is_by_invitation && t("Only those on the organiser's list may enter."),
    entry.needs_code && t("Entering takes a code from the organiser."),
    entry.least_rating !== null &&
      t("It is for ratings from {rating}.", { rating: entry.least_rating }),
    entry.most_rating !== null &&
      t("It is for ratings up to {rating}.", { rating: entry.most_rating }),
    BOTS[entry.bots],
    event.code && t("The code to enter is {code}.", { code: event.code }),
  ];
  return sentences.filter(Boolean).map(String);
}

/** @param {Tournament} event */
function formatRules({ settings, minutes }) {
  const { seats, late_draws: draws, playoff_games: playoffs } = settings;
  const scoring =
    seats > 2 &&
    t("First place at a table scores {points}, and last place scores nothing.", {
      points: seats - 1,
    });
  const bye = seats > 2 ? t("A bye scores half as much as a win.") : t("A bye scores as a win.");
  switch (settings.format) {
    case "swiss":
      return [
        tn("It has {count} round.", "It has {count} rounds.", settings.rounds),
        scoring,
        bye,
        draws
          ? tn(
              "A late entrant scores a draw for up to {count} missed round.",
              "A late entrant scores a draw for up to {count} missed rounds.",
              draws,
            )
          : t("A late entrant scores nothing for the rounds that they missed."),
      ];
    case "round-robin":
      return [
        settings.cycles > 1 ? t("Everyone meets everyone twice.") : t("Everyone meets everyone."),
        scoring,
        scoring && bye,
      ];
    case "knockout":
      return [
        tn("A match has {count} game.", "A match has {count} games.", settings.match_games),
        playoffs
          ? tn(
              "A tie goes to the first win in {count} more game, then to the better seed.",
              "A tie goes to the first win in {count} more games, then to the better seed.",
              playoffs,
            )
          : t("A tie goes to the better seed."),
      ];
    default:
      return [
        tn(
          "It lasts {count} minute. Join and pause whenever you like.",
          "It lasts {count} minutes. Join and pause whenever you like.",
          minutes,
        ),
        scoring,
        t("After two wins in a row, games count double until one is not won."),
      ];
  }
}
