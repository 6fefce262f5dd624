// What the board says: whose turn it is, and the latest rolls and plays in standard notation.

/** @import { Table } from "/static/types.js" */
/** @import { Turn } from "./turn.js" */
/** @typedef {{start: number, end: number, hit?: boolean}} Moved */
/** @typedef {{seat: string, event: string, value: number, roll?: number[], steps?: Moved[],
 *   unplayed?: number[], reason?: string}} Entry One of the view's `story` */

import { h } from "/static/dom.js";
import { forfeit, nameOrYou } from "/static/duel.js";
import { wordsOf } from "/static/i18n.js";
import { drawDie, drawLog, drawPicture } from "/static/tabletop.js";
import { BAR, OFF } from "./steps.js";

export const { t, tn } = await wordsOf(import.meta.url);

/** @type {Record<string, string>} */
export const COLOURS = { white: t("white"), black: t("black") };

/** @param {Turn} turn */
export function status({ table, from, steps }) {
  const { winner, reason, turn, decision, cube, score, offered } = table.view;
  const other = (winner ?? turn) === "white" ? "black" : "white";
  if (winner) {
    const result = { name: table.names[winner], won: score[winner], lost: score[other] };
    const yours = t("You won the match, {won}–{lost}.", result);
    if (reason === "points")
      return winner === table.seat ? yours : t("{name} won the match, {won}–{lost}.", result);
    const won =
      winner === table.seat ? t("You won the match.") : t("{name} won the match.", result);
    return `${forfeit(table, other, reason)}. ${won}`;
  }
  if (table.over) return t("The match is over.");
  const [mover, rival] = [{ name: table.names[turn] }, { name: table.names[other] }];
  const next = steps.length ? t("Your move: choose a checker.") : t("Your move: confirm or undo.");
  /** @type {Record<string, string[]>} */
  const prompts = {
    roll: [t("Your turn: roll or double."), t("{name} to roll or double.", mover)],
    move: [from ? t("Your move: choose its place.") : next, t("{name} to move.", mover)],
    answer: [
      t("{name} doubles to {value}. Take or drop?", { ...rival, value: cube.value * 2 }),
      t("{name} to take or drop.", mover),
    ],
    accept: [
      tn("{name} resigns for {count} point.", "{name} resigns for {count} points.", offered, rival),
      t("{name} to accept or decline the resignation.", mover),
    ],
  };
  return [news(table), " ", h("span", {}, prompts[decision][table.moves.expected.length ? 0 : 1])];
}

/** A lost turn is easy to miss, so it is told during the turn that follows it, and no longer.
 * @param {Table} table */
function news({ view: { story, decision, offered }, seat: viewer, names }) {
  if (offered && decision !== "answer") return decision === "accept" ? "" : t("Offer declined.");
  const { seat, roll, steps, unplayed } = story.at(decision === "move" ? -2 : -1) ?? {};
  if (!unplayed?.length || steps.length) return "";
  const lost = { name: names[seat], roll: roll.join("-") };
  if (seat === viewer) return t("You had no play for the last {roll}.", lost);
  return t("{name} had no play for the last {roll}.", lost);
}

/** @param {Table} table @param {Entry} entry */
export function account(table, { event, seat, value, reason, steps = [], unplayed = [] }) {
  if (event === "doubled") return t("Doubled to {value}.", { value });
  if (event === "took") return t("Took the cube at {value}.", { value });
  if (reason) {
    const name = table.names[seat];
    const yours = tn("You won {count} point.", "You won {count} points.", value);
    const theirs = tn("{name} won {count} point.", "{name} won {count} points.", value, { name });
    return `${seat === table.seat ? yours : theirs} ${table.sentence(reason)}`;
  }
  if (!steps.length) return unplayed.length ? t("no legal move") : "";
  const place = (/** @type {number} */ at) => (at === BAR ? t("bar") : at === OFF ? t("off") : at);
  const played = steps.map((it) => `${place(it.start)}/${place(it.end)}${it.hit ? "*" : ""}`);
  if (unplayed.length) played.push(t("(no play for the {die})", { die: unplayed[0] }));
  return played.join(" ");
}

/** A seat's roll, with the dice that are not among those `left` marked as used.
 * @param {string} seat @param {number[]} roll @param {string} [motion] */
export function drawDice(seat, roll, left = roll, motion) {
  const count = (/** @type {number[]} */ dice, die = 0) => dice.filter((it) => it === die).length;
  const used = roll.map((die, index) => count(roll.slice(index), die) > count(left, die));
  const faces = roll.map((die, index) => (used[index] ? t("{die} (used)", { die }) : die));
  const dice = roll.map((die, index) => drawDie(die, used[index] ? "faded" : ""));
  return drawPicture(`dice ${seat}`, t("Dice: {faces}", { faces: faces.join(", ") }), dice, motion);
}

/** @param {Table} table */
export const drawStory = (table) =>
  drawLog(table.view.story, (/** @type {Entry} */ entry) => [
    nameOrYou(table, entry.seat),
    [entry.roll && drawDice(entry.seat, entry.roll), " ", account(table, entry)],
  ]);
