// What is happening at the table, and what the visitor can do about it.

import { seek } from "../club/meeting.js";
import { countdown } from "../countdown.js";
import { h } from "../dom.js";
import { formatList, t, tn } from "../i18n.js";
import { button } from "../parts.js";
import { pathOf } from "../router.js";
import { outcome, translate } from "../sentences.js";
import { session } from "../session.js";
import { startWithBots } from "./bots.js";
import { ending } from "./news.js";
import { hasClock } from "./pace.js";

const AT_ZERO = {
  suspend: (time) => t("Unless they are back in {time}, the game is suspended.", { time }),
  throw: (time) => t("Unless they are back in {time}, the game ends unfinished.", { time }),
  bot: (time) => t("Unless they are back in {time}, a bot takes over.", { time }),
};

export function banner(table, ratingChanges) {
  const [tone, words, ...actions] = table.isHeld ? held(table) : { setup, suspended, authorizing, active }[table.state]?.(table) ?? troubled(table);
  return words && h("div", { class: `banner ${tone}` }, h("p", {}, words), ratingChanges, h("div", { class: "row" }, actions));
}

/** Why the last game ended, and who won. */
export function result(table) {
  const { game } = table;
  if (game.ending) return ending(game.ending);
  return game.record ? outcome(game.record, (seat) => table.nameOf(seat)) : t("The game is over.");
}

const active = () => ["", null];
const authorizing = () => ["", t("Starting…")];

function setup(table) {
  const { game, me, rules } = table;
  const isFree = (seat) => !table.occupants(seat).length && !(seat in table.reserved);
  if (game?.record?.origin?.kind === "tournament") return afterTournamentGame(table);
  const lacksPlayers = table.required.some(isFree);
  const expected = Object.keys(table.reserved).filter((seat) => !table.occupants(seat).length && seat !== table.keptSeat);
  // The challenge's own panel says all that there is to say.
  if (table.keptSeat && table.isChallenge && !game && !lacksPlayers && !table.objection) return ["", null];
  const isBarred = table.terms.rated && session.me?.is_guest;
  const mayNeedMore = lacksPlayers || (!table.required.length && (!game || table.objection));
  const canSit = !me.seat && !isBarred && (Boolean(table.keptSeat) || rules.seats.some(isFree));
  const objection = table.objection && translate(table.objection, rules);
  const lacking = lacksPlayers ? t("Waiting for players.") : objection;
  const awaited = expected.length > 0 && t("Waiting for {names}.", { names: formatList(expected.map((seat) => table.reserved[seat])) });
  const isRematch = Boolean(game?.seat);
  const advice = !me.seat ? (canSit ? t("Take a seat to play, or stay and watch.") : isBarred ? t("You are watching. Only members play rated games.") : t("You are watching."))
    : me.ready ? waitingFor(table) || lacking || awaited
    : lacking ? [lacking, mayNeedMore && [" ", rules.has_bots ? t("Invite a friend, or bring in bots.") : t("Invite a friend.")]]
    : !game && t("The game starts when everyone is ready.");
  return [game ? "done" : "", [game && h("strong", {}, result(table), " "), advice],
    canSit && button(t("Take a seat"), () => table.tell("volity.sit", me.jid), { class: "primary" }),
    // In a slow game one can be ready, and leave, before the others have come.
    me.seat && (!lacking || me.ready || table.isSlow) && (isRematch ? readiness(table, t("Rematch"), "frivolity.rematch") : readiness(table, t("Ready"))),
    me.seat && !me.ready && mayNeedMore && rules.has_bots && button(t("Start with bots"), () => startWithBots(table), { class: lacking && "primary" }),
    isRematch && game.ending?.reason === "aborted" && hasClock(table.terms) && button(t("Find another opponent"), () => seek(rules, table.terms)),
    game?.record && h("a", { class: "button", href: pathOf("replay", rules.parlor, game.id) }, t("Replay"))];
}

function afterTournamentGame(table) {
  const { game, rules } = table;
  return ["done", h("strong", {}, result(table)),
    h("a", { class: "button primary", href: pathOf("tournament", game.record.origin.id) }, t("Back to the tournament")),
    h("a", { class: "button", href: pathOf("replay", rules.parlor, game.id) }, t("Replay"))];
}

function suspended(table) {
  const { me, settings } = table;
  const vacant = table.game?.vacant ?? [];
  const end = "suspension" in table.timers && [" ", t("Otherwise play goes on by itself in {time}.", { time: countdown(() => table.suspensionLeft) })];
  if (settings.kill_game) {
    return ["warn", [t("The game ends unfinished if everyone agrees."), " ", waitingFor(table), end],
      table.isPlaying && [canKill(table) && readiness(table, t("Agree to end it")), button(t("Keep the game"), () => table.tell("volity.kill_game", false))]];
  }
  const advice = vacant.length ? whenBack(table)
    : me.ready ? waitingFor(table) : t("It resumes when everyone is ready.");
  return ["warn", [h("strong", {}, t("The game is suspended."), " "), advice, end],
    table.isPlaying && [!vacant.length && readiness(table, t("Resume")), killButton(table)]];
}

function whenBack(table) {
  const [count, names] = [table.game.vacant.length, absent(table)];
  return table.canReseat
    ? tn("It can resume when {names} is back, or replaced.", "It can resume when {names} are back, or replaced.", count, { names })
    : tn("It can resume when {names} is back.", "It can resume when {names} are back.", count, { names });
}

function held(table) {
  if (table.settings.kill_game) return suspended(table);
  return ["warn", [h("strong", {}, t("This game cannot go on for now."), " "),
    t("Its rules have failed or changed. It is kept, and can resume once the host's operator has mended them.")],
    table.isPlaying && killButton(table)];
}

/** Under terms it takes the consent of the absent too. */
const canKill = (table) => !(hasClock(table.terms) && table.game.vacant.length);

const killButton = (table) => canKill(table) &&
  button(t("End the game"), async () => (await table.tell("volity.kill_game", true)) && table.tell("volity.ready"));

function troubled(table) {
  const { timers, settings, rules } = table;
  const vacant = table.game?.vacant ?? [];
  const who = vacant.length ? tn("{names} has left.", "{names} have left.", vacant.length, { names: absent(table) }) : t("Only bots are playing.");
  const reaction = settings.timeout_reaction === "bot" && !rules.has_bots ? "suspend" : settings.timeout_reaction;
  const absences = Object.keys(timers.absent ?? {}).map((seat) =>
    [t("{name} forfeits in {time}.", { name: table.nameOf(seat), time: countdown(() => table.left(table.timers.absent?.[seat] ?? 0)) }), " "]);
  return ["warn", [h("strong", {}, who, " "), absences, !hasClock(table.terms) && "departure" in timers &&
    AT_ZERO[reaction](countdown(() => table.left(table.timers.departure ?? 0)))]];
}

function readiness(table, verb, call = "volity.ready") {
  return table.me.ready
    ? button(t("Not ready"), () => table.tell("volity.unready"), { "data-key": "ready" })
    : button(verb, () => table.tell(call), { class: "primary", "data-key": "ready" });
}

function waitingFor(table) {
  const slow = table.people.filter((person) => person.seat && !person.ready && !(table.isAfoot && table.game.eliminated.includes(person.seat)));
  return slow.length ? t("Waiting for {names}.", { names: formatList(slow.map((person) => person.name)) }) : "";
}

const absent = (table) => formatList(table.game.vacant.map((seat) => table.nameOf(seat)));
