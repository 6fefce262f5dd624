// Finding games by what is typed, in the reader's language or by their English names.

import { gameText, locale, t, tc } from "../i18n.js";

/** @typedef {{name: string, description?: string, kind?: string, on_front_page?: boolean}} Listed */

/** A list that is longer than this is not read through. */
export const MANY = 18;

/** @type {Record<string, string>} */
export const KINDS = {
  board: tc("kind of game", "Board"),
  cards: tc("kind of game", "Cards"),
  dice: tc("kind of game", "Dice"),
  party: tc("kind of game", "Party"),
  other: tc("kind of game", "Other"),
  research: tc("kind of game", "Research"),
};

export const FIND = t("Find a game");

/** Without case, accents, width or punctuation, and with katakana as hiragana.
 * @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .toUpperCase()
    .replace(/[\p{M}\p{P}]/gu, "")
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));

/**
 * Those that have every word, the best matches first.
 * @template {Listed} Game @param {Game[]} games @param {string} text
 */
export function search(games, text) {
  const words = plain(text).split(/\s+/).filter(Boolean);
  if (!words.length) return games;
  const rank = (/** @type {Game} */ { name, description = "", kind = "" }) => {
    const names = [gameText(name), name].map((each) => plain(each).replace(/\s/g, ""));
    const all = plain([...names, gameText(description), KINDS[kind]].join(" "));
    return [
      names.includes(words.join("")),
      names.some((each) => each.startsWith(words.join(""))),
      names.some((each) => words.every((word) => each.includes(word))),
      words.every((word) => all.includes(word)),
    ].indexOf(true);
  };
  return games
    .map((game) => ({ game, rank: rank(game) }))
    .filter(({ rank }) => rank >= 0)
    .sort((one, other) => one.rank - other.rank)
    .map(({ game }) => game);
}

/**
 * A short menu keeps the site's order. A long one is alphabetical, and ends with the games that
 * are off the front page.
 * @template {Listed} Game @param {Game[]} games
 */
export function inMenuOrder(games) {
  if (games.length <= MANY) return games;
  const { compare } = new Intl.Collator(locale);
  return games.toSorted(
    (one, other) =>
      Number(other.on_front_page) - Number(one.on_front_page) ||
      compare(gameText(one.name), gameText(other.name)),
  );
}
