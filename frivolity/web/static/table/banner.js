// What is happening at the table, and what the visitor can do about it.

import { countdown } from "../countdown.js";
import { h } from "../dom.js";
import { button } from "../parts.js";
import { pathOf } from "../router.js";
import { list, outcome } from "../sentences.js";
import { startWithBots } from "./bots.js";

const AT_ZERO = {
  suspend: "the game is suspended",
  throw: "the game ends unfinished",
  bot: "a bot takes over",
};

export function banner(table) {
  const [tone, words, ...actions] = { setup, suspended, authorizing, active }[table.state]?.(table) ?? troubled(table);
  return words && h("div", { class: `banner ${tone}` }, h("p", {}, words), h("div", { class: "row" }, actions));
}

const active = () => ["", null];
const authorizing = () => ["", "Starting…"];

function setup(table) {
  const { game, me, rules } = table;
  const lacksPlayers = table.required.some((seat) => !table.occupants(seat).length);
  const mayNeedMore = lacksPlayers || (!table.required.length && !game);
  const canSit = !me.seat && rules.seats.some((seat) => !table.occupants(seat).length);
  const result = game && (game.record ? outcome(game.record, (seat) => table.nameOf(seat)) : "The game is over.");
  const advice = !me.seat ? (canSit ? "Take a seat to play, or stay and watch." : "You are watching.")
    : me.ready ? waitingFor(table)
    : lacksPlayers ? "Waiting for players. Invite a friend, or bring in bots."
    : !game && "The game starts when everyone is ready.";
  return [game ? "done" : "", [result && h("strong", {}, result, " "), advice],
    canSit && button("Take a seat", () => table.tell("volity.sit", me.jid), { class: "primary" }),
    me.seat && !lacksPlayers && readiness(table, game ? "Play again" : "Ready"),
    me.seat && !me.ready && mayNeedMore && rules.has_bots && button("Start with bots", () => startWithBots(table), { class: lacksPlayers && "primary" }),
    game?.record && h("a", { class: "button", href: pathOf("replay", rules.parlor, game.facts.id) }, "Replay")];
}

function suspended(table) {
  const { me, settings } = table;
  const vacant = table.game?.facts.vacant ?? [];
  const kill = async () => (await table.tell("volity.kill_game", true)) && table.tell("volity.ready");
  if (settings.kill_game) {
    return ["warn", ["The game ends unfinished if everyone agrees. ", waitingFor(table)],
      me.seat && [readiness(table, "Agree to end it"), button("Keep the game", () => table.tell("volity.kill_game", false))]];
  }
  const advice = vacant.length ? `It can resume when ${absent(table)} ${vacant.length > 1 ? "are" : "is"} back, or replaced.`
    : me.ready ? waitingFor(table) : "It resumes when everyone is ready.";
  return ["warn", [h("strong", {}, "The game is suspended. "), advice],
    me.seat && [!vacant.length && readiness(table, "Resume"), button("End the game", kill)]];
}

function troubled(table) {
  const { timers, settings, rules } = table;
  const vacant = table.game?.facts.vacant ?? [];
  const who = vacant.length ? `${absent(table)} ${vacant.length > 1 ? "have" : "has"} left. ` : "Only bots are playing. ";
  const reaction = settings.timeout_reaction === "bot" && !rules.has_bots ? "suspend" : settings.timeout_reaction;
  return ["warn", [h("strong", {}, who), "departure" in timers &&
    ["Unless they are back in ", countdown(() => table.left(table.timers.departure ?? 0)), `, ${AT_ZERO[reaction]}.`]]];
}

function readiness(table, verb) {
  return table.me.ready
    ? button("Not ready", () => table.tell("volity.unready"), { "data-key": "ready" })
    : button(verb, () => table.tell("volity.ready"), { class: "primary", "data-key": "ready" });
}

function waitingFor(table) {
  const slow = table.people.filter((person) => person.seat && !person.ready);
  return slow.length ? `Waiting for ${list(slow.map((person) => person.name))}.` : "";
}

const absent = (table) => list(table.game.facts.vacant.map((seat) => table.nameOf(seat)));
