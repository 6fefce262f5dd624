// Tokens, faults and identifiers, in words.

const VOLITY = {
  offline: "This game is closed to new tables for now.",
  referee_not_ready: "The table is still being set up.",
  game_in_progress: "That has to wait until the game is suspended or over.",
  game_not_in_progress: "No game is being played.",
  authorizing_in_progress: "The game is about to start.",
  jid_present: "That player is already here.",
  jid_not_present: "That player is not at the table.",
  jid_not_ready: "That player is still arriving.",
  not_seated: "Take a seat first.",
  are_seated: "Stand up first.",
  no_seat: "Every seat is taken.",
  seat_not_available: "That seat is not part of this game.",
  empty_seats: "A seat that the game needs is empty.",
  bad_config: "These options do not make a game.",
  not_your_turn: "It is not your turn.",
  relay_failed: "{0} could not be reached.",
  no_bots_provided: "This game has no bots.",
  bot_not_available: "That bot is not available.",
  not_bot: "That player is not a bot.",
  bot_seated: "The bot has to leave its seat first.",
  players_not_responding: "The game cannot start, because these players did not answer: {0}.",
  players_not_authorized: "The game cannot start, because these players did not agree: {0}.",
  game_record_conflict: "The bookkeeper has another game open at this table.",
  game_record_missing: "The bookkeeper has no record of this game.",
  prepare_game_failure: "The game cannot start: {0}.",
};

const FAULTS = {
  600: "The host cannot be reached just now. Try again in a moment.",
  603: "That cannot be done here.",
};

export function explain(refused, game) {
  if (refused.tokens) return translate(refused.tokens, game);
  const limit = /^limit (\w+) \((.*)\) reached/.exec(refused.message);
  if (limit) return `This host allows no more than ${limit[2]} ${limit[1].replaceAll("_", " ")}.`;
  return FAULTS[refused.params?.code] ?? asSentence(refused.message);
}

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
  const known = token.startsWith("volity.") ? VOLITY : (game?.sentences ?? {});
  return Object.hasOwn(known, name) ? known[name] : undefined;
}

const nameOf = (token) => token.slice(token.indexOf(".") + 1);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const asSentence = (text) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");
