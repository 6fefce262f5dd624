// Tokens and identifiers, in words.

import { declared, formatList, t, tc } from "./i18n.js";

export function translate([first, ...rest], game) {
  const args = rest.map((token) => lookUp(token, game) ?? nameOf(token).replaceAll("_", " "));
  const template = lookUp(first, game);
  if (template === undefined) {
    return asSentence(label(nameOf(first), game) + (args.length ? `: ${args.join(", ")}` : ""));
  }
  return template.replace(/\{(\d+)\}/g, (slot, index) => args[index] ?? slot);
}

/** `Seat_1` and `seat1` are both "Seat 1". A game's own word for it comes first. */
export function label(identifier, game = undefined) {
  const english = capital(String(identifier).replaceAll("_", " ").replace(/([a-z]{2})(\d)/i, "$1 $2"));
  return game?.labels && Object.hasOwn(game.labels, english) ? game.labels[english] : declared("label", english);
}

/** An option's value. */
export const spelled = (value, game = undefined) => (typeof value === "boolean" ? (value ? t("yes") : t("no")) : label(value, game));

export function forfeited(name, reason) {
  if (reason === "time") return t("{name} ran out of time.", { name });
  return reason === "absent" ? t("{name} stayed away too long.", { name }) : t("{name} resigned.", { name });
}

/** Who won and who forfeited, from a game's record. */
export function outcome(record, nameOfSeat) {
  const forfeits = (record.forfeits ?? []).map(({ seat, reason }) => forfeited(nameOfSeat(seat), reason));
  return [...forfeits, result(record, nameOfSeat)].join(" ");
}

function result({ winners, finished, aborted }, nameOfSeat) {
  if (aborted) return t("Not everyone had played, so the game does not count.");
  if (!finished) return t("The game was ended early.");
  if (winners.length === 1 && winners[0].length > 1) return t("It was a draw.");
  const names = formatList(winners[0].map(nameOfSeat));
  return winners[0].length > 1 ? tc("several", "{names} won.", { names }) : t("{name} won.", { name: names });
}

function lookUp(token, game) {
  const name = nameOf(token);
  if (token.startsWith("literal.")) return name;
  if (token.startsWith("seat.")) return label(name, game);
  const [known, key] = [game?.sentences ?? {}, token.startsWith("volity.") ? token : name];
  return Object.hasOwn(known, key) ? known[key] : undefined;
}

const nameOf = (token) => token.slice(token.indexOf(".") + 1);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const asSentence = (text) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");
