// A tournament's format, state and rules, in words. docs/pairings.md has the rules in full.

import { when } from "../club/widgets.js";
import { tag } from "../parts.js";
import { count, label } from "../sentences.js";
import { paceName } from "../table/pace.js";

/** @import { Summary, Tournament } from "./types.js" */

/** @type {Record<string, string>} */
export const FORMATS = {
  swiss: "Swiss",
  "round-robin": "Round robin",
  knockout: "Knockout",
  arena: "Arena",
};

/** @type {Record<string, [string, string]>} */
const STATES = {
  coming: ["Coming", "accent"],
  running: ["In play", "good"],
  paused: ["Paused", "warn"],
  finished: ["Finished", ""],
  cancelled: ["Cancelled", "bad"],
};

/** A column's heading, and what it stands for. @type {Record<string, [string, string]>} */
export const TIE_BREAKS = {
  buchholz_cut: ["BH-1", "BH-1 is the opponents' points, without the weakest."],
  buchholz: ["BH", "BH (Buchholz) is the points of all opponents."],
  sonneborn_berger: ["SB", "SB (Sonneborn-Berger) weighs each result by the opponent's points."],
  direct: ["Direct", "Direct is the points scored against those on the same score."],
  wins: ["Wins", ""],
  score: ["Score", "Score is the sum of the game's own scores, negative where less is better."],
  opponents: ["Opp.", "Opp. is the points of all opponents."],
};

/** @type {Record<string, string>} */
export const ENDINGS = {
  complete: "The event is over.",
  time_up: "Time is up, and the event is over.",
  too_few: "The event ended early, because too few players were left.",
  no_pairing: "The event ended early, because the players who were left could not be paired.",
};

/** @type {Record<string, string>} */
const METHODS = {
  dutch: "The latest round was paired by FIDE's Dutch system.",
  quick:
    "The latest round was paired by the quick method: each score's top half meets its bottom half.",
  tables: "Tables are filled so that players meet again as seldom as can be.",
  rotation: "The rounds follow Berger's tables.",
  bracket: "The bracket is seeded by rating.",
  nearby: "Whoever is free is paired with those nearest in points.",
};

/** @type {Record<string, string>} */
const BOTS = { no: "", also: "Bots may enter too.", only: "Only bots may enter." };

/** @param {Summary} event */
export const stateTag = ({ state }) => tag(...STATES[state]);

/** @param {Summary} event */
export const outline = ({ game, format, terms, players }) =>
  [game, FORMATS[format], paceName(terms), count(players, "player")].join(" · ");

/** 1.5 is "1½". @param {number} [points] */
export function pointsText(points = 0) {
  const isHalf = points > 0 && points % 1 === 0.5;
  return isHalf ? `${Math.floor(points) || ""}½` : String(Number(points.toFixed(2)));
}

/** @param {Tournament} event @returns {string[]} */
export function rulesOf(event) {
  const { entry, settings, ends } = event;
  const minutes = Math.ceil(event.game_minutes);
  const limit = minutes > 2880 ? count(Math.ceil(minutes / 1440), "day") : count(minutes, "minute");
  const sentences = [
    ...formatRules(event),
    event.method && METHODS[event.method],
    ...Object.entries(event.options).map(([key, value]) => `${label(key)}: ${value}.`),
    event.terms.rated ? "The games are rated." : "The games are not rated.",
    "One who does not come forfeits that game, and is not paired again until they return.",
    settings.unfinished === "draw"
      ? `A game that is not over after ${limit} is a draw.`
      : `A game that is not over after ${limit} scores nothing.`,
    ends && `The event ends on ${when(ends)} at the latest.`,
    event.repeat_days && `It is held again every ${count(event.repeat_days, "day")}.`,
    entry.is_by_invitation && "Only those on the organiser's list may enter.",
    entry.needs_code && "Entering takes a code from the organiser.",
    entry.least_rating !== null && `It is for ratings from ${entry.least_rating}.`,
    entry.most_rating !== null && `It is for ratings up to ${entry.most_rating}.`,
    BOTS[entry.bots],
    event.code && `The code to enter is ${event.code}.`,
  ];
  return sentences.filter(Boolean).map(String);
}

/** @param {Tournament} event */
function formatRules({ settings, minutes }) {
  const { seats, late_draws: draws, playoff_games: playoffs } = settings;
  const scoring =
    seats > 2 && `First place at a table scores ${seats - 1}, and last place scores nothing.`;
  const bye = seats > 2 ? "A bye scores half as much as a win." : "A bye scores as a win.";
  switch (settings.format) {
    case "swiss":
      return [
        `It has ${count(settings.rounds, "round")}.`,
        scoring,
        bye,
        draws
          ? `A late entrant scores a draw for up to ${count(draws, "missed round")}.`
          : "A late entrant scores nothing for the rounds that they missed.",
      ];
    case "round-robin":
      return [
        settings.cycles > 1 ? "Everyone meets everyone twice." : "Everyone meets everyone.",
        scoring,
        scoring && bye,
      ];
    case "knockout":
      return [
        `A match has ${count(settings.match_games, "game")}.`,
        playoffs
          ? `A tie goes to the first win in ${count(playoffs, "more game")}, then to the better seed.`
          : "A tie goes to the better seed.",
      ];
    default:
      return [
        `It lasts ${count(minutes, "minute")}. Join and pause whenever you like.`,
        scoring,
        "After two wins in a row, games count double until one is not won.",
      ];
  }
}
