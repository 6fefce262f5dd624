// What a game has done to its players' ratings.

import { h } from "../dom.js";
import { ask } from "../session.js";
import { liveBox } from "./loading.js";

/** By seat, before and after. @typedef {Record<string, number[]>} Changes */

/** @param {Changes | undefined} changes @param {(seat: string) => string} nameOf */
export function ratingChanges(changes, nameOf) {
  const each = Object.entries(changes ?? {}).map(([seat, [before, after]], n) => [
    n > 0 && " · ",
    h("bdi", {}, nameOf(seat)),
    ` ${before} → ${after} (${after < before ? "−" : "+"}${Math.abs(after - before)})`,
  ]);
  return each.length > 0 && h("p", { class: "muted rating-changes" }, each);
}

/** By game, for as long as its page lasts. @type {Map<string, HTMLElement>} */
const boxes = new Map();

/**
 * For a game that the bookkeeper may have yet to rate.
 * @param {AbortSignal} signal @param {string} parlor @param {string} id
 * @param {(seat: string) => string} nameOf
 */
export function awaitedChanges(signal, parlor, id, nameOf) {
  /** @type {Changes} */
  let known = {};
  const fetch = async () => {
    if (!Object.keys(known).length) known = await ask("rating_changes", { parlor, game_id: id });
    return known;
  };
  if (!boxes.has(id)) {
    boxes.set(id, liveBox(signal, "results", fetch, (it) => ratingChanges(it, nameOf)).box);
    signal.addEventListener("abort", () => boxes.delete(id));
  }
  return boxes.get(id);
}

/** For a record from its parlor, which knows no ratings.
 * @param {AbortSignal} signal @param {PastGame} game */
export const changesOf = (signal, { terms, finished, parlor, game_id: id, seats }) =>
  terms?.rated && finished && awaitedChanges(signal, parlor, id, (seat) => seats[seat].name);
