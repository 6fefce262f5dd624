// Tokens and identifiers, in words.

export function translate([first, ...rest], game) {
  const args = rest.map((token) => lookUp(token, game) ?? nameOf(token).replaceAll("_", " "));
  const template = lookUp(first, game);
  if (template === undefined) {
    return asSentence(label(nameOf(first)) + (args.length ? `: ${args.join(", ")}` : ""));
  }
  return template.replace(/\{(\d+)\}/g, (slot, index) => args[index] ?? slot);
}

/** `Seat_1` and `seat1` are both "Seat 1". */
export function label(identifier) {
  return capital(String(identifier).replaceAll("_", " ").replace(/([a-z]{2})(\d)/i, "$1 $2"));
}

export const list = (names) => new Intl.ListFormat("en").format(names);

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

const FORFEITS = { time: "ran out of time", absent: "stayed away too long", resigned: "resigned" };

export const forfeited = (name, reason) => `${name} ${FORFEITS[reason]}.`;

/** Who won and who forfeited, from a game's record. */
export function outcome(record, nameOfSeat) {
  const forfeits = (record.forfeits ?? []).map(({ seat, reason }) => forfeited(nameOfSeat(seat), reason));
  return [...forfeits, result(record, nameOfSeat)].join(" ");
}

function result({ winners, finished, aborted }, nameOfSeat) {
  if (aborted) return "Not everyone had played, so the game does not count.";
  if (!finished) return "The game was ended early.";
  if (winners.length === 1 && winners[0].length > 1) return "It was a draw.";
  return `${list(winners[0].map(nameOfSeat))} won.`;
}

function lookUp(token, game) {
  const name = nameOf(token);
  if (token.startsWith("literal.")) return name;
  if (token.startsWith("seat.")) return label(name);
  const [known, key] = [game?.sentences ?? {}, token.startsWith("volity.") ? token : name];
  return Object.hasOwn(known, key) ? known[key] : undefined;
}

const nameOf = (token) => token.slice(token.indexOf(".") + 1);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const asSentence = (text) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");
