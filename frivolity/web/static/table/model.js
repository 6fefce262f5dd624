// A table as the site last showed it, and the calls that can be made on it.

import { label } from "../sentences.js";
import { ask, pause, session } from "../session.js";
import { attempt } from "../toast.js";
import { hasClock } from "./pace.js";

const IN_PLAY = ["active", "disrupted", "abandoned"];
/** After these, a move may or may not have been made. */
const UNANSWERED = ["offline", "unanswered", "table_out_of_reach", "no_answer", "link_down", "referee_absent"];

export class Table {
  calls = [];
  people = [];
  id;
  rules;
  game;
  terms;
  asking;
  /** @type {string[]} */
  mayTakeBack = [];
  hasSecrets = false;
  hasChance = false;
  followers = 0;
  #members = {};
  #heard = {};
  #movesInFlight = new Set();
  #lastMove = Promise.resolve();

  /** `rules` is the ruleset's declaration. `game` is the game being played, or the last one. */
  constructor(id, rules, room) {
    Object.assign(this, { id, rules, room });
  }

  /** `members` are those of the numbered view: all of them, or those that have changed. */
  update({ more_calls: moreCalls, ...members }) {
    const it = Object.assign(this.#members, members);
    if (moreCalls) it.calls = [...(it.calls ?? []), ...moreCalls];
    for (const name of ["turn", "timers"]) if (name in members) this.#heard[name] = performance.now();
    const { number, state, followers, required, settings, options, view, moves, terms, timers, creator, calls, names, seats } = it;
    Object.assign(this, { number, state, followers, required, settings, options, view, moves, terms, timers, creator, calls, names: seats });
    this.turn = { ...it.turn, clocks: it.clocks };
    this.isPrivate = it.is_private;
    this.objection = it.objection.length ? it.objection : undefined;
    this.asking = { share: it.asking_to_share, suspend: it.asking_to_suspend, takeBack: it.asking_to_take_back };
    Object.assign(this, { mayTakeBack: it.may_take_back, hasSecrets: it.has_secrets, hasChance: it.has_chance });
    this.reserved = Object.fromEntries(Object.entries(it.reserved).map(([seat, account]) => [seat, names[account].name]));
    this.keptSeat = Object.keys(it.reserved).find((seat) => it.reserved[seat] === session.me?.account);
    // Only in a slow game does someone who has left keep a seat.
    this.people = it.people.filter((each) => this.isSlow || !each.is_away).map((each) => ({ ...each, ...names[each.jid] }));
    const { game } = it;
    const seat = game?.ending ? Object.keys(seats).find((each) => it.holders[each].includes(this.me.jid)) : it.seat;
    const ending = game?.ending && { ...game.ending, by: names[game.ending.by]?.name, names: seats, absent: game.vacant };
    this.game = calls && game && { ...game, seat: seat ?? null, ending, over: Boolean(ending), record: it.record };
  }

  get me() {
    return this.people.find((person) => person.jid === session.me?.jid) ?? { jid: session.me?.jid };
  }

  get isInPlay() {
    return IN_PLAY.includes(this.state);
  }

  get isAtRest() {
    return this.state === "setup" || this.state === "suspended";
  }

  get isSlow() {
    return Boolean(this.terms.per_move);
  }

  /** Whether the visitor holds a seat that is still in a game. */
  get isPlaying() {
    return this.isAfoot && Boolean(this.me.seat) && !this.game.eliminated.includes(this.me.seat);
  }

  get isMyTurn() {
    const isWaitedFor = !this.turn.secret && this.turn.waiting.includes(this.me.seat);
    return this.isInPlay && (isWaitedFor || this.moves.expected.length > 0);
  }

  /** Terms keep everyone in their seats from a game's start to its end. */
  get canReseat() {
    return this.isAtRest && !(this.isAfoot && hasClock(this.terms));
  }

  get isAfoot() {
    return Boolean(this.game && !this.game.over);
  }

  /** Whether its rules fail on this game, so that there is no position to show. */
  get isHeld() {
    return this.isAfoot && Boolean(this.game.is_held);
  }

  occupants(seat) {
    return this.people.filter((person) => person.seat === seat);
  }

  nameOf(seat) {
    return this.names[seat] ?? label(seat, this.rules);
  }

  /** What is left now of a time that the last update gave. Clocks stand still out of play. */
  left(seconds) {
    return seconds - Math.max(this.age("timers") - (this.timers.starts_in ?? 0), 0);
  }

  /** For how many seconds of play `timers` or `turn` has been running since the referee sent it. */
  age(member) {
    return this.isInPlay ? (performance.now() - this.#heard[member]) / 1000 : 0;
  }

  /** What is left of an agreed suspension. */
  get suspensionLeft() {
    return (this.timers.suspension ?? 0) - (performance.now() - this.#heard.timers) / 1000;
  }

  /** Rejects if it is refused. */
  call(method, ...args) {
    return ask("call", { table: this.id, method, args });
  }

  /** It answers the view that follows the visitor's move before, and is sent until it is answered. */
  async move(move, signal) {
    const key = JSON.stringify(move);
    if (this.#movesInFlight.has(key)) return false; // A double click makes one move.
    this.#movesInFlight.add(key);
    const send = async (after, wasSent) => {
      const isSent = wasSent || session.isConnected;
      try {
        return await ask("move", { table: this.id, move, after });
      } catch (error) {
        if (!(isSent && UNANSWERED.includes(error.code))) throw error;
        await pause(0);
        if (!signal.aborted) return send(after, true);
      }
    };
    const made = this.#lastMove.then(() => send(this.number, false));
    this.#lastMove = made.catch(() => {});
    return attempt(made.finally(() => this.#movesInFlight.delete(key)));
  }

  /** Shows why if it is refused, and resolves to whether it succeeded. */
  tell(method, ...args) {
    return attempt(this.call(method, ...args));
  }
}
